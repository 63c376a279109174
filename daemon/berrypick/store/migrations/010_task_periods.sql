-- A migration that changes what a projection computes inserts a row here. The projections are
-- then rebuilt from `events` once, after the last pending migration.
create table pending_rebuild (
    migration text primary key
) without rowid;

drop trigger page_activity_extends_task;
alter table derived_pages drop column active_at;

-- `periods` is a JSON array of [start, end]. A merged task can have more than one.
alter table derived_tasks add column periods text not null default '[]';
alter table derived_tasks add column active_seconds real not null default 0;

drop view tasks;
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
    (select nullif(json_extract(body, '$.note'), '{}') from task_actions
        where task_id = t.id and type = 'note' order by event_id desc limit 1) as note,
    t.active_seconds
from derived_tasks t;

-- Corrects stored task durations, and click rates that included YouTube clicks.
insert into pending_rebuild values ('010_task_periods');
