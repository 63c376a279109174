-- A study's log is asked on every page which questions have been answered.
create index answers_given on events (id) where type = 'answer';
