create table derived_pages (
    id text primary key,
    task_id text,
    thread_id text,
    opened_at real not null,
    active_at real not null,
    site text not null,
    surface text not null,
    query text,
    query_key text,
    page_number integer not null,
    source_id text,
    status text,
    intent text,
    verdict_id integer,
    scroll_depth real not null default 0,
    attended_seconds real not null default 0,
    cards_passed integer not null default 0
) without rowid;
create index pages_by_task on derived_pages (task_id, opened_at);
create index pages_by_query on derived_pages (query_key, opened_at) where query_key is not null;

-- Text stays in the list's event, at `position`: a copy here would double the database.
create table derived_results (
    page_id text not null,
    engine_rank integer not null,
    shown_rank integer,
    seen_seconds real not null default 0,
    event_id integer not null,
    position integer not null,
    primary key (page_id, engine_rank)
) without rowid;

create table derived_visits (
    page_id text not null,
    id text not null,
    opened_at real not null,
    engine_rank integer,
    url text not null,
    url_key text not null,
    host text not null,
    title text not null,
    how text not null,
    attended_seconds real,
    scroll_depth real,
    primary key (page_id, id)
) without rowid;

create table derived_hops (
    page_id text not null,
    visit_id text not null,
    hop integer not null,
    opened_at real not null,
    origin text not null,
    attended_seconds real not null default 0,
    scroll_depth real,
    primary key (page_id, visit_id, hop)
) without rowid;

create table derived_tasks (
    id text primary key,
    thread_id text not null,
    started_at real not null,
    ended_at real not null,
    intent text
) without rowid;
create index tasks_by_end on derived_tasks (ended_at);
create index tasks_by_thread on derived_tasks (thread_id, started_at);

create trigger page_activity_extends_task after update of active_at on derived_pages
when new.active_at > old.active_at
begin
    update derived_tasks set ended_at = new.active_at
    where id = new.task_id and ended_at < new.active_at;
end;

create view pages as
select id, task_id, opened_at, site, surface, query, page_number, source_id, status, intent,
    scroll_depth, attended_seconds, cards_passed
from derived_pages;

create view results as
select r.page_id, r.engine_rank, r.shown_rank,
    json_extract(e.body, '$.results[' || r.position || '].url') as url,
    coalesce(json_extract(e.body, '$.results[' || r.position || '].title'), '') as title,
    coalesce(json_extract(e.body, '$.results[' || r.position || '].snippet'), '') as snippet,
    r.seen_seconds
from derived_results r left join events e on e.id = r.event_id;

create view visits as
select id, page_id, opened_at, engine_rank, url, host, title, how, attended_seconds, scroll_depth
from derived_visits;

create view trail as
select page_id, visit_id, hop, opened_at, origin, attended_seconds, scroll_depth
from derived_hops;

-- What the user says of a task is filed under one of its pages, so it follows a merge or a split.
create view task_actions as
select p.task_id, e.id as event_id, e.at, e.type, e.body
from derived_pages p join events e on e.page_id = p.id
where e.type in ('correction', 'note', 'rename', 'keep');

create view tasks as
select t.id, t.thread_id, t.started_at, t.ended_at, t.intent,
    (select json_extract(body, '$.intent') from task_actions
        where task_id = t.id and type = 'correction' order by event_id desc limit 1) as correction,
    coalesce(
        (select nullif(json_extract(body, '$.name'), '') from task_actions
            where task_id = t.id and type = 'rename' order by event_id desc limit 1),
        (select query from derived_pages
            where task_id = t.id and query is not null order by opened_at limit 1)
    ) as name,
    (select json_extract(body, '$.note') from task_actions
        where task_id = t.id and type = 'note' order by event_id desc limit 1) as note
from derived_tasks t;

create view verdicts as
select e.id, e.at, e.page_id, p.task_id,
    json_extract(e.body, '$.intent') as intent,
    json_extract(e.body, '$.p.lookup') as p_lookup,
    json_extract(e.body, '$.p.exploratory') as p_exploratory,
    json_extract(e.body, '$.p.repeat') as p_repeat,
    json_extract(e.body, '$.uncertainty') as uncertainty,
    json_extract(e.body, '$.conflict') as conflict,
    coalesce(json_extract(e.body, '$.corrected'), 0) as corrected,
    json_extract(e.body, '$.observers') as observers,
    json_extract(e.body, '$.model') as model
from derived_pages p join events e on e.page_id = p.id
where e.type = 'verdict';
