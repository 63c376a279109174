-- Channels go by name, the one thing that every card, player and export tells of them.
create table derived_channels (
    name text primary key,
    id text,
    handle text,
    subscribed_at real
) without rowid;
create index channels_subscribed on derived_channels (subscribed_at) where subscribed_at is not null;

-- Videos that were played. Those only seen as cards are in `derived_cards`.
create table derived_videos (
    n integer primary key,
    id text not null unique,
    title text not null,
    channel text,
    duration real,
    category text,
    live integer not null,
    short integer not null
);

create table derived_video_stems (
    stem text not null,
    video integer not null,
    primary key (stem, video)
) without rowid;

-- The times are null for an imported watch, whose length is unknown.
create table derived_plays (
    id text primary key,
    page_id text,
    video integer not null,
    started_at real not null,
    media_seconds real,
    seconds real,
    background_seconds real,
    full_screen integer not null default 0,
    skips integer not null default 0,
    watched integer not null
) without rowid;
create index plays_watched on derived_plays (started_at, video) where watched;
create index plays_by_page on derived_plays (page_id) where page_id is not null;
create index plays_by_video on derived_plays (video, started_at);

-- Only the latest cards, as candidates for additions. `results` has them all.
create table derived_cards (
    n integer primary key,
    id text not null unique,
    seen_at real not null,
    title text not null,
    channel text not null,
    duration real,
    from_subscriptions integer not null
);
create index cards_by_channel on derived_cards (channel);

create table derived_video_offers (
    video_id text not null,
    page_id text not null,
    at real not null,
    dismissed integer not null,
    primary key (video_id, page_id)
) without rowid;

create view plays as
select p.id, p.page_id, p.started_at, v.id as video_id,
    'https://www.youtube.com/watch?v=' || v.id as url,
    v.title, v.channel, v.category, v.duration, v.live, v.short,
    p.media_seconds, p.seconds, p.background_seconds, p.full_screen, p.skips, p.watched
from derived_plays p join derived_videos v on v.n = p.video;

create view channels as
select c.name, c.id, c.handle, c.subscribed_at is not null as subscribed,
    coalesce(w.watches, 0) as watches, coalesce(w.days, 0) as days, w.seconds, w.last_watched_at
from derived_channels c left join (
    select channel, count(*) as watches, count(distinct cast(started_at / 86400 as integer)) as days,
        sum(seconds) as seconds, max(started_at) as last_watched_at
    from plays where watched group by channel
) w on w.channel = c.name;
