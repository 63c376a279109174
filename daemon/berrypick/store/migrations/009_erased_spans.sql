-- Stretches of time that were forgotten. A browser's outbox may still hold pages from them.
create table erased_spans (
    since real not null,
    until real not null
);
