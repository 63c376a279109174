-- `derived_video_stems` now holds Snowball stems.
insert into pending_rebuild values ('012_snowball_stems');
