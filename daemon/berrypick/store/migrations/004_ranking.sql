create index visits_by_address on derived_visits (url_key, opened_at);
create index visits_by_title on derived_visits (host, title, opened_at);
create index visits_by_host on derived_visits (host, opened_at, attended_seconds);

create table derived_preferences (
    host text primary key,
    level text not null
) without rowid;

-- How often this person clicks each place of a list that is in the site's own order.
-- Habits are left out, since there the place explains nothing.
create table derived_places (
    exploring integer not null,
    place integer not null,
    exposures integer not null,
    clicks integer not null,
    primary key (exploring, place)
) without rowid;

-- `surplus` is the clicks an observer's votes won beyond what their places would have earned.
create table derived_trust (
    intent text not null,
    observer text not null,
    surplus real not null,
    misses real not null,
    primary key (intent, observer)
) without rowid;

-- One row a page whose advice changed the order, interleaved it, or offered what was not listed.
create table derived_advice (
    page_id text primary key,
    at real not null,
    intent text not null,
    reordered integer not null,
    interleaved integer not null,
    offered integer not null,
    offer_opened integer not null default 0,
    outcome text,
    clicked_engine_rank integer,
    clicked_shown_rank integer,
    our_clicks integer not null default 0,
    site_clicks integer not null default 0
) without rowid;

create view preferences as select host, level from derived_preferences;

create view advice as
select page_id, at, intent, reordered, interleaved, offered, offer_opened, outcome,
    clicked_engine_rank, clicked_shown_rank, our_clicks, site_clicks
from derived_advice;
