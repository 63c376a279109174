-- The record. Every other table is derived from `events`, and can be rebuilt from it.
create table events (
    id integer primary key,
    at real not null,
    type text not null,
    page_id text,
    client text,
    seq integer,
    body text not null
);
create index events_by_page on events (page_id);

-- The last event taken from each client. It outlives erasure, so a resend brings nothing back.
create table clients (
    id text primary key,
    seq integer not null
) without rowid;
