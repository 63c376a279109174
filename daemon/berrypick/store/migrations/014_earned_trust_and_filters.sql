-- The variance of `surplus` if clicks depended on position alone.
alter table derived_trust add column variance real not null default 0;
insert into pending_rebuild values ('014_earned_trust_and_filters');

-- One row for each line of an imported uBlacklist list, other than blank lines and comments.
create table filter_rules (
    list text not null,
    line integer not null,
    text text not null,
    action text,
    error text,
    host text,
    path_prefix text not null,
    condition text,
    primary key (list, line)
) without rowid;
create index filter_rules_by_url on filter_rules (host, path_prefix);

-- `revision` changes with every import, and invalidates the compiled expressions.
create table filter_lists (
    name text primary key,
    imported_at real not null,
    revision text not null
) without rowid;
