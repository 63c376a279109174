-- The history index: one document for each page or video that was opened, kept or played.
create table derived_documents (
    id integer primary key,
    url_key text not null unique,
    url text not null,
    host text not null,
    title text not null,
    snippet text not null,
    used_at real not null,
    video_id text,
    kept integer not null,
    stems text not null default ''
);

-- Each distinct text is stored and encoded once. `digest` is a hash of `text`.
create table derived_texts (
    id integer primary key,
    digest integer not null unique,
    text text not null,
    encoded integer not null default 0
);
create index texts_to_encode on derived_texts (id) where not encoded;

-- `source` is `content`, `query:` and a query key, or `task:` and a task id.
create table derived_passages (
    document_id integer not null,
    source text not null,
    text_id integer not null,
    at real not null,
    primary key (document_id, source)
) without rowid;
create index passages_by_text on derived_passages (text_id);

-- Filled in the background. Rows are only appended, so a reader can load them incrementally.
create table derived_vectors (
    id integer primary key,
    text_id integer not null unique,
    vector blob not null
);

create virtual table derived_document_stems using fts5 (
    stems, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#'"
);

-- The documents' words, for prefix and typo expansion.
create table derived_vocabulary (
    word text primary key
) without rowid;

-- Opened pages and played videos are now documents. Queries, notes and names keep an event index.
drop table derived_words_used;
create virtual table derived_words_typed using fts5 (
    terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#'"
);

-- An empty `url_key` stands for the resumed thread.
create table derived_card_entries (
    page_id text not null,
    url_key text not null,
    url text,
    position integer,
    shown_at real,
    dismissed integer not null default 0,
    primary key (page_id, url_key)
) without rowid;
create index card_entries_dismissed on derived_card_entries (url_key) where dismissed;

create view history_card_entries as
select c.page_id, c.shown_at, iif(c.url_key = '', 'thread', 'page') as kind, c.position, c.url,
    count(v.id) > 0 as clicked, sum(v.attended_seconds) as attended_seconds, c.dismissed
from derived_card_entries c left join derived_visits v
    on v.page_id = c.page_id and v.url_key = c.url_key and v.how = 'history'
group by c.page_id, c.url_key;

insert into pending_rebuild values ('013_history_index');
