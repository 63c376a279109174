-- Which reader found a page's results. Null for the site's rules.

alter table derived_pages add column reader text;

drop view pages;
create view pages as
select id, task_id, opened_at, site, surface, query, page_number, source_id, status, intent,
    scroll_depth, attended_seconds, cards_passed, reader
from derived_pages;
