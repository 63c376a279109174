-- A channel is stored as its card identified it: see `store/video_preferences.py`.
create table derived_channel_preferences (
    n integer primary key,
    name text not null,
    id text,
    handle text,
    level text not null
);
create index channel_preferences_by_name on derived_channel_preferences (name);
create index channel_preferences_by_id on derived_channel_preferences (id);
create index channel_preferences_by_handle on derived_channel_preferences (handle);

create table derived_video_filters (
    n integer primary key,
    kind text not null,
    words text,
    minutes integer,
    intent text
);

create view channel_preferences as select name, id, handle, level from derived_channel_preferences;

create view video_filters as select kind, words, minutes, intent from derived_video_filters;
