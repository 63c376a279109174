-- Lets "forget the last hour" be previewed without reading the whole log.
create index events_by_time on events (at);
