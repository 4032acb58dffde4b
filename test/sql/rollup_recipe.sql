-- examples/rollup.sql, in one session and as an ordinary user. test/t/rollup_sessions.pl has the rest.
\set VERBOSITY terse
CREATE ROLE regress_rollup_owner;
CREATE ROLE regress_rollup_user;
SELECT current_database() AS database \gset
GRANT CREATE ON DATABASE :"database" TO regress_rollup_owner;
SET ROLE regress_rollup_owner;
CREATE SCHEMA recipe;
SET search_path = recipe, public;
SET client_min_messages = warning;
SET DateStyle = ISO;
SELECT FROM setseed(0.5);
\set ECHO none
\i examples/rollup.sql
\i test/t/lib/ledger.sql
\set ECHO all
SET TimeZone = 'UTC';

-- The rollup equals exact SQL over the ledger, before a refresh and after it.
CREATE PROCEDURE verify(INOUT is_right boolean DEFAULT NULL) LANGUAGE plpgsql AS $$
BEGIN
    is_right := NOT EXISTS (TABLE differences);
    CALL rollup.refresh('daily');
    is_right := is_right AND NOT EXISTS (TABLE differences) AND NOT EXISTS (TABLE daily_rollup.backlog)
                AND (SELECT sum(views) FROM daily_rollup.folded) = (SELECT count(*) FROM ledger);
END $$;

-- The backfill goes in steps, newest first. Meanwhile the view is whole, and what is unread cannot be lost.
SELECT leaf, day, reread FROM daily_rollup.backlog ORDER BY leaf::text;
SELECT 'p2'::regclass::oid AS p2 \gset
DROP TABLE p2;
BEGIN;
ALTER TABLE events DETACH PARTITION p2;
SELECT count(*) FROM daily;
ROLLBACK;
BEGIN;
DROP TABLE p2 CASCADE;
SELECT leaf = :p2 AS still_waits FROM daily_rollup.backlog WHERE day IS NOT NULL;
ROLLBACK;
RESET client_min_messages;
CALL rollup.refresh('daily', max_steps => 2);
SET client_min_messages = warning;
SELECT count(*) AS steps_left FROM daily_rollup.backlog;
DROP TABLE p0;
CALL verify();

-- Straight into a partition: an old one, one created later, and one attached with rows.
CALL add('p1', 1, 10);
CREATE TABLE p3 PARTITION OF events FOR VALUES FROM (start_of(3)) TO (start_of(4));
CALL add('p3', 3, 10);
CALL attach(4, 10);
CALL add('p4', 4, 10);
CALL verify();

-- A day whose events are deleted loses its rows. Updates move events between keys and partitions.
CALL remove('events', $$(ts AT TIME ZONE 'Asia/Kathmandu')::date = '2026-03-05'$$);
CALL change('site = 9, ts = ts + interval ''50 hours''', 'id % 2 = 0 AND ts < start_of(0.4)');
CALL verify();
SELECT count(*) FROM daily WHERE day = '2026-03-05';

-- History outlives a partition, with its queued events. Late events add to it, and can be deleted.
CALL add('events', 0, 10);
DROP TABLE p0;
CALL add('events', 0, 10);
CALL verify();
CALL remove('other', 'id % 2 = 0');
CALL verify();
CALL attach(0, 10);
CALL verify();

-- It outlives an expiring DELETE too, even if the rest of the day is then read again.
BEGIN;
SET LOCAL rollup.keep_history = on;
DELETE FROM events WHERE ts < start_of(2.3);
COMMIT;
CALL remove('events', 'id % 3 = 0');
CALL verify();

-- Changes that no trigger saw: while detached, while disabled, and as a replica.
ALTER TABLE events DETACH PARTITION p2;
CALL verify();
CALL remove('p2', 'ts::date = ''2026-03-07''');
CALL add('p2', 2, 1);
ALTER TABLE events ATTACH PARTITION p2 FOR VALUES FROM (start_of(2)) TO (start_of(3));
CALL verify();
ALTER TABLE p3 DISABLE TRIGGER USER;
CALL add('p3', 3, 10);
CALL rollup.refresh('daily');
CALL add('p3', 3, 10);
SELECT count(*) FROM differences;
ALTER TABLE p3 ENABLE TRIGGER USER;
CALL verify();
RESET ROLE;
SET session_replication_role = replica;
CALL add('p4', 4, 10);
RESET session_replication_role;
SET ROLE regress_rollup_owner;
CALL verify();

-- A partition that comes, is filled and leaves between two refreshes, and comes back; one that does not.
CREATE TABLE p5 PARTITION OF events FOR VALUES FROM (start_of(5)) TO (start_of(6));
CALL add('events', 5, 10);
ALTER TABLE events DETACH PARTITION p5;
CALL rollup.refresh('daily');
SELECT count(*) FROM differences;
ALTER TABLE events ATTACH PARTITION p5 FOR VALUES FROM (start_of(5)) TO (start_of(6));
ALTER TABLE p5 RENAME TO renamed;
CALL verify();
CREATE TABLE p7 PARTITION OF events FOR VALUES FROM (start_of(7)) TO (start_of(8));
CALL add('p7', 7, 10);
DROP TABLE p7;
CALL verify();

-- Partitions of a partition.
CREATE TABLE p8 PARTITION OF events FOR VALUES FROM (start_of(8)) TO (start_of(9)) PARTITION BY HASH (user_id);
CREATE TABLE p8_0 PARTITION OF p8 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE p8_1 PARTITION OF p8 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CALL add('p8', 8, 50);
CALL verify();
CALL change('user_id = user_id + 1', 'ts >= start_of(8)');
CALL verify();
CALL add('events', 8, 10);
DROP TABLE p8;
CALL verify();

-- The ends of a day and of time, and a column that comes later.
ALTER TABLE events ADD later int;
WITH added AS (
    INSERT INTO ledger SELECT nextval('ids'), ts, 1, 1, 1
    FROM unnest('{infinity, -infinity, 2026-01-01, 2026-01-01 23:59:59.999999, 0044-03-15 BC}'::timestamptz[]) AS ts
    RETURNING *)
INSERT INTO events TABLE added;
CALL verify();
CALL change('ms = 2', 'true');
CALL verify();

-- What cannot be known is an error: the meaning of TRUNCATE, and a day whose partition left too soon.
TRUNCATE p4;
TRUNCATE events;
INSERT INTO events VALUES (0, '2026-03-11 12:00+00', 1, 1, 1);
INSERT INTO ledger VALUES (0, '2026-03-11 12:00+00', 1, 1, 1);
DELETE FROM events WHERE id = 0;
ALTER TABLE events DETACH PARTITION p4;
CALL add('events', 3, 10);
SELECT count(*) FROM daily;
CALL rollup.refresh('daily');
SELECT DISTINCT leaf FROM daily_rollup.backlog;
CALL rollup.give_up('daily', 'p4'::regclass, emptied => false);
CALL verify();
SELECT 'p3'::regclass::oid AS p3 \gset
CALL add('p3', 3, 10);
SET rollup.keep_history = no;
CALL remove('p3', 'id % 2 = 0');
SET rollup.keep_history = 1;
DELETE FROM p3;
RESET rollup.keep_history;
DROP TABLE p3;
CALL rollup.give_up('daily', :p3, emptied => true);
CALL verify();
CREATE UNLOGGED TABLE p6 PARTITION OF events FOR VALUES FROM (start_of(6)) TO (start_of(7));
SELECT count(*) FROM daily;
CALL rollup.refresh('daily');
DROP TABLE p6;
\set VERBOSITY sqlstate
ALTER TABLE events DROP user_id;
\set VERBOSITY terse
BEGIN;
DROP TRIGGER daily_rollup ON events;
SELECT count(*) FROM daily;
ROLLBACK;
BEGIN;
CALL rollup.refresh('daily');
ROLLBACK;

-- Totals from elsewhere can be put in as history.
WITH added AS (INSERT INTO ledger VALUES (-1, '2026-03-04 12:00+00', 1, 5, 1) RETURNING *)
INSERT INTO daily_rollup.parts
SELECT 'history', '2026-03-04', '2026-03-04', 1, count(*), sum(ms), max(ms), hll_agg(user_id), cms_agg(user_id, 0.05),
       topk_agg(user_id % 5), tdigest_agg(ms)
FROM added;
CALL change('ms = 3', 'true');
CALL verify();

-- Writers and readers need no rights on the rollup's own tables.
GRANT USAGE ON SCHEMA recipe TO regress_rollup_user;
GRANT INSERT ON events TO regress_rollup_user;
GRANT SELECT ON daily TO regress_rollup_user;
SET ROLE regress_rollup_user;
INSERT INTO events VALUES (0, '2027-01-01 12:00+00', 1, 1, 1);
SELECT views FROM daily WHERE day = '2027-01-01';
SELECT count(*) FROM daily_rollup.unfolded();
SET ROLE regress_rollup_owner;

-- A query that pieces cannot answer is refused.
CREATE TABLE "Odd % table" ("When" date NOT NULL, at timestamp NOT NULL, maybe date, "a%b" int, tags text[], leaf theta);
CREATE AGGREGATE "Odd mean"(int) (SFUNC = int4_avg_accum, STYPE = int8[], FINALFUNC = int8_avg, INITCOND = '{0, 0}');
CREATE FUNCTION refusal(query text, time_column text DEFAULT 'When') RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    CALL rollup.define('trial', '"Odd % table"', time_column, replace(query, '@', '"Odd % table"'));
    RAISE 'accepted';
EXCEPTION WHEN raise_exception THEN
    RETURN split_part(SQLERRM, ':', 1);
END $$;
SELECT query, refusal(query) FROM (VALUES
    ('SELECT at, count(*) FROM @ GROUP BY 1'),
    ('SELECT at, count(*) FROM recipe.@ GROUP BY 1'),
    ('SELECT at, "a%b", 1 AS one, bool_or(maybe IS NULL) FROM @ WHERE "a%b" = 7 GROUP BY 1, 2, 3'),
    ('SELECT "a%b", theta_union_agg(leaf) FROM @ WHERE "a%b" = 7 GROUP BY 1'),
    ('SELECT at, theta_intersect_agg(leaf) FROM @ GROUP BY 1'),
    ('SELECT at, avg("a%b") FROM @ GROUP BY 1'),
    ('SELECT at, sum("a%b") / count(*) AS mean FROM @ GROUP BY 1'),
    ('SELECT at, count(DISTINCT "a%b") FROM @ GROUP BY 1'),
    ('SELECT at, cms_agg(DISTINCT "a%b") FROM @ GROUP BY 1'),
    ('SELECT at, hll_count(hll_agg("a%b")) FROM @ GROUP BY 1'),
    ('SELECT at, array_agg("a%b") FROM @ GROUP BY 1'),
    ('SELECT at, "Odd mean"("a%b") FROM @ GROUP BY 1'),
    ('SELECT count(*) FROM @'),
    ('SELECT at, count(*) FROM @ GROUP BY at, maybe'),
    ('SELECT at, count(*) FROM @ GROUP BY ROLLUP (at)'),
    ('SELECT at, count(*) FROM @ GROUP BY 1 HAVING count(*) > 1'),
    ('SELECT at, count(*) FROM @ GROUP BY 1 LIMIT 5'),
    ('SELECT at, sum(count(*)) OVER () FROM @ GROUP BY 1'),
    ('SELECT at, count(*) FROM @, ledger GROUP BY 1'),
    ('SELECT a.at, count(*) FROM @ AS a, @ AS b GROUP BY 1'),
    ('SELECT at, count(*) FROM (SELECT DISTINCT at, maybe FROM @) AS d GROUP BY 1'),
    ('SELECT n, count(*) FROM generate_series(1, 3) AS n LEFT JOIN @ ON true GROUP BY 1'),
    ('SELECT at, count(*) FROM @ WHERE at > now() GROUP BY 1')) AS queries (query);
SELECT refusal('SELECT at, count(*) FROM @ GROUP BY 1', name) FROM unnest('{maybe, tags, missing}'::text[]) AS name;

-- Two rollups of a table without partitions: the other time types, odd names, no day among the keys.
CALL rollup.define('By tag', '"Odd % table"', 'When', $$
    SELECT tag, count(*) FILTER (WHERE "a%b" > 1) AS "n%s", min(at), bloom_agg("a%b"), cuckoo_agg("a%b"),
           exphist_agg("a%b"), theta_agg("a%b")
    FROM "Odd % table", unnest(tags) AS tag GROUP BY tag;
$$);
CALL rollup.define('whole_rows', '"Odd % table"', 'at', $$
    SELECT "When", hll_agg(t::text) FROM "Odd % table" AS t GROUP BY 1 -- a comment$$);
INSERT INTO "Odd % table"
SELECT date '2026-01-01' + n % 2, timestamp '2026-01-01 23:00' + n % 2 * interval '1 hour', NULL, n, '{a, b}'
FROM generate_series(1, 10) AS n;
CALL rollup.refresh('By tag');
CALL rollup.refresh('whole_rows');
DELETE FROM "Odd % table" WHERE "a%b" = 10;
CALL rollup.refresh('By tag');
CALL rollup.refresh('whole_rows');
SELECT tag, "n%s", min, bloom_agg @> 9 AND cuckoo_agg @> 9 AS has_9, exphist_count(exphist_agg), theta_count(theta_agg)
FROM "By tag" ORDER BY 1;
SELECT "When", hll_count(hll_agg) FROM whole_rows ORDER BY 1;

-- The query means what it meant when it was defined, whoever refreshes it. A key may be named "leaf".
CREATE TABLE plain (ts timestamptz NOT NULL, leaf int);
CALL rollup.define('as_defined', 'plain', 'ts', $$
    SELECT ts::date::text AS day, leaf, count(*) FROM plain WHERE ts <= 'now' GROUP BY 1, 2$$);
INSERT INTO plain VALUES ('2020-01-05', 1), (now(), 1);
CALL rollup.refresh('as_defined');
INSERT INTO plain VALUES ('2020-01-05', 1);
SET DateStyle = German;
CALL rollup.refresh('as_defined');
SET DateStyle = ISO;
TABLE as_defined;

-- The limit on steps is for days that are read from the table, so new events cannot starve a backfill.
DELETE FROM plain WHERE ts = '2020-01-05';
INSERT INTO plain VALUES ('2019-12-01', 1), ('2020-01-01', 1), ('2020-01-09', 1);
UPDATE plain SET leaf = 2 WHERE ts = '2020-01-01';
CALL rollup.refresh('as_defined', max_steps => 1);
SELECT day, reread FROM as_defined_rollup.backlog;

-- A publication of every table stops no refresh, and a superuser's rollup stops no new partition.
RESET ROLE;
SET client_min_messages = error;
CREATE PUBLICATION everything FOR ALL TABLES;
CALL rollup.refresh('as_defined');
DROP PUBLICATION everything;
SET client_min_messages = warning;
CALL rollup.define('superusers', 'events', 'ts', 'SELECT site, count(*) FROM events GROUP BY 1');
SET ROLE regress_rollup_owner;
CREATE TABLE p9 PARTITION OF events FOR VALUES FROM (start_of(9)) TO (start_of(10));

CREATE TABLE heir () INHERITS ("Odd % table");
CALL rollup.refresh('whole_rows');
DROP TABLE heir;

-- Dropping its schema removes a rollup, with its triggers.
DROP SCHEMA "By tag_rollup", whole_rows_rollup CASCADE;
SELECT count(*) FROM pg_trigger WHERE tgrelid = '"Odd % table"'::regclass;

RESET ROLE;
DROP OWNED BY regress_rollup_owner, regress_rollup_user CASCADE;
DROP ROLE regress_rollup_owner, regress_rollup_user;
