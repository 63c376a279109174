alter table derived_pages add column tentative integer not null default 0;

-- Finds the thread that a query resumes, however long ago it was left.
create table derived_query_terms (
    term text not null,
    at integer not null,
    page_id text not null,
    primary key (term, at, page_id)
) without rowid;

-- A null intent withdraws a correction.
create table derived_corrections (
    event_id integer primary key,
    page_id text not null,
    at real not null,
    intent text
);

-- A task with nothing to measure yet has no row.
create table derived_berry_picking (
    task_id text primary key,
    dqt real, dqs real, aart real,
    afrt_repeat real, afrt_add real, afrt_remove real, afrt_replace real, afrt_new real,
    qrpl real, avti real, anrpt real,
    udp real, udv real
) without rowid;

create view berry_picking_tasks as
select t.id as task_id,
    ifnull(dqt, 0) as dqt, ifnull(dqs, 0) as dqs, ifnull(aart, 0) as aart,
    ifnull(afrt_repeat, 0) as afrt_repeat, ifnull(afrt_add, 0) as afrt_add,
    ifnull(afrt_remove, 0) as afrt_remove, ifnull(afrt_replace, 0) as afrt_replace,
    ifnull(afrt_new, 0) as afrt_new,
    ifnull(qrpl, 0) as qrpl, ifnull(avti, 0) as avti, ifnull(anrpt, 0) as anrpt,
    ifnull(udp, 0) as udp, ifnull(udv, 0) as udv
from derived_tasks t left join derived_berry_picking on task_id = t.id;

-- The paper's features of a query: the mean over the tasks that contain its terms.
create view berry_picking as
select min(query) as query, count(*) as tasks,
    avg(dqt) as dqt, avg(dqs) as dqs, avg(aart) as aart,
    avg(afrt_repeat) as afrt_repeat, avg(afrt_add) as afrt_add, avg(afrt_remove) as afrt_remove,
    avg(afrt_replace) as afrt_replace, avg(afrt_new) as afrt_new,
    avg(qrpl) as qrpl, avg(avti) as avti, avg(anrpt) as anrpt,
    avg(udp) as udp, avg(udv) as udv
from (
    select query_key, task_id, min(query) as query from derived_pages
    where query_key is not null group by query_key, task_id
) join berry_picking_tasks using (task_id)
group by query_key;
