drop view channels;
drop table derived_channels;
drop table derived_cards;
-- Watched videos are found through the history index.
drop table derived_video_stems;

-- A channel is identified by its id, else its handle, else its name: see `store/channels.py`.
create table derived_channels (
    n integer primary key,
    name text not null,
    id text unique,
    handle text,
    subscribed_at real
);
create index channels_by_name on derived_channels (name);
create index channels_by_handle on derived_channels (handle) where handle is not null;
create index channels_subscribed on derived_channels (subscribed_at) where subscribed_at is not null;

alter table derived_videos add column channel_n integer;

-- The watches of one period, packed: see `store/watch_series.py`.
create table derived_watch_series (
    period real not null unique,
    watches blob not null
);

-- Only the latest cards, as candidates for additions. `results` has them all.
create table derived_cards (
    n integer primary key,
    id text not null unique,
    seen_at real not null,
    title text not null,
    channel text not null,
    channel_id text,
    channel_handle text,
    duration real,
    from_subscriptions integer not null,
    paywalled integer not null
);
create index cards_from_subscriptions on derived_cards (seen_at) where from_subscriptions;

create view channels as
select c.name, c.id, c.handle, c.subscribed_at is not null as subscribed,
    coalesce(w.watches, 0) as watches, coalesce(w.days, 0) as days, w.seconds, w.last_watched_at
from derived_channels c left join (
    select v.channel_n, count(*) as watches,
        count(distinct cast(p.started_at / 86400 as integer)) as days,
        sum(p.seconds) as seconds, max(p.started_at) as last_watched_at
    from derived_plays p join derived_videos v on v.n = p.video
    where p.watched group by v.channel_n
) w on w.channel_n = c.n;

insert into pending_rebuild values ('016_channel_model');
