-- A site can read its own layout, so everything that affects its order is keyed by that site.

alter table derived_visits add column site text;
update derived_visits set site = (select site from derived_pages where id = page_id);

create trigger visit_inherits_site after insert on derived_visits
begin
    update derived_visits set site = (select site from derived_pages where id = new.page_id)
    where page_id = new.page_id and id = new.id;
end;

create index visits_by_site_and_address on derived_visits (site, url_key, opened_at);
create index visits_by_site_and_title on derived_visits (site, host, title, opened_at);
create index visits_by_site_and_host on derived_visits (site, host, opened_at, attended_seconds);
create index pages_by_site on derived_pages (site, opened_at);
create index pages_by_site_and_query on derived_pages (site, query_key, opened_at)
where query_key is not null;

drop table derived_places;
-- The click rate of each position in a list shown in the site's own order.
-- Repeat searches are excluded, since position does not explain their clicks.
create table derived_places (
    site text not null,
    exploring integer not null,
    place integer not null,
    exposures integer not null,
    clicks integer not null,
    primary key (site, exploring, place)
) without rowid;

drop table derived_trust;
-- `surplus` is the clicks on an observer's votes beyond those expected from their positions.
create table derived_trust (
    site text not null,
    intent text not null,
    observer text not null,
    surplus real not null,
    misses real not null,
    primary key (site, intent, observer)
) without rowid;
