-- Finds the events that a forget may match: see `store/erasure_index.py`.
create virtual table derived_event_tokens using fts5 (
    tokens, content = '', detail = none, columnsize = 0, tokenize = 'ascii'
);

-- The distinct tokens, which are scanned for substrings.
create table derived_event_vocabulary (
    token text primary key
) without rowid;

-- The last event id of each indexed block.
create table derived_event_blocks (
    last_event_id integer primary key
);

-- See `store/channel_names.py`.
create table derived_channel_names (
    name_key text primary key
) without rowid;

insert into pending_rebuild values ('019_forget_index');
