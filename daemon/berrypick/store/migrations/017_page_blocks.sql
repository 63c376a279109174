-- AI answers, their citations, and visits from outside the result list.

alter table derived_pages add column ai_answer_seconds real not null default 0;
alter table derived_visits add column block text;
-- The link of a visit without a rank hid its destination, so the landing page supplies `url`.
alter table derived_visits add column host_only integer not null default 0;

create table derived_citations (
    page_id text not null,
    position integer not null,
    url text not null,
    host text not null,
    title text not null,
    primary key (page_id, position)
) without rowid;

create view citations as
select page_id, position, url, host, title from derived_citations;

drop view pages;
create view pages as
select id, task_id, opened_at, site, surface, query, page_number, source_id, status, intent,
    scroll_depth, attended_seconds, cards_passed, reader, ai_answer_seconds
from derived_pages;

drop view visits;
create view visits as
select id, page_id, opened_at, engine_rank, url, host, title, how, attended_seconds, scroll_depth,
    block
from derived_visits;
