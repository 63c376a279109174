-- The history's full-text index: words the person typed, opened or watched, and words of results
-- that were only shown. It holds terms alone, made by text/matching.py; the text stays in `events`.
-- A rowid is the event's day, then its id, so that the newest match comes first even after an
-- import of older history.
create virtual table derived_words_used using fts5 (
    terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#'"
);
create virtual table derived_words_shown using fts5 (
    terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#'"
);

create index tasks_by_start on derived_tasks (started_at, id, intent);
create index pages_read_by_site on derived_pages (site, opened_at, status)
where status is not null;
