-- Queries that other executor nodes have got wrong.  batch_random has many more, but less pointed.
CALL favor_batching();
CREATE SCHEMA awkward;
SET search_path = awkward, public;
CREATE TABLE t AS SELECT n AS id, n % 3 AS key, n % 5 AS x FROM generate_series(1, 600) AS n;
ALTER TABLE t ADD PRIMARY KEY (id), SET (parallel_workers = 2);
ANALYZE t;

-- Nothing is evaluated for a row that WHERE or FILTER has removed, not even a fixed value.
CALL both_give($$ hll_count(hll_agg(100 / x)) FROM t $$);
CALL both_give($$ hll_count(hll_agg(100 / x)) FROM t WHERE x <> 0 $$);
CALL both_give($$ hll_count(hll_agg(100 / x) FILTER (WHERE x <> 0)) FROM t $$);
CALL both_give($$ hll_count(hll_agg(100 / x) FILTER (WHERE x <> 0)) FROM (TABLE t OFFSET 0) AS t $$);
CALL both_give($$ hll_count(hll_agg(x)) FROM t WHERE x <> 0 AND 100 / x > 30 GROUP BY 10 / x $$);
CALL both_give($$ hll_count(hll_agg(1 / (SELECT 0)) FILTER (WHERE x > 9)) FROM t $$);
CALL both_give($$ hll_count(hll_agg(id, 99) FILTER (WHERE x > 9)) FROM t $$);
CALL both_give($$ cms_total(cms_weighted_agg(id, x - 1) FILTER (WHERE x > 0)) FROM t $$);
CREATE TABLE days AS SELECT date '2000-01-01' + n AS day, n FROM generate_series(0, 9) AS n;
CALL both_give($$ hll_count(hll_agg(100 / (day - '2000-01-06')) FILTER (WHERE n <> 5)) FROM days $$);

-- But what a subquery computes, it computes for every row.
CALL both_give($$ hll_count(hll_agg(CASE WHEN x <> 0 THEN y END)) FROM (SELECT x, 100 / x AS y FROM t OFFSET 0) AS t $$);
CALL both_give($$ hll_count(hll_agg(y) FILTER (WHERE x <> 0))
                  FROM (SELECT x, 100 / x AS y FROM t UNION ALL SELECT x, 200 / x FROM t) AS t $$);

-- An array that a subquery has built in memory is not changed in place by one of its readers.
CALL both_give($$ hll_count(hll_agg(a || 9)), max(a) FROM (SELECT ARRAY[key] || x AS a FROM t OFFSET 0) AS t $$);

-- Nor is a long one, which a batch does not copy, when long and short ones come by slot.
CALL both_give($$ hll_count(hll_agg(a || 9)), sum(cardinality(a)), cardinality(max(a)), hll_count(hll_agg(a))
                  FROM (SELECT array_fill(key, ARRAY[x * 1000]) || n AS a FROM t, generate_series(1, 2) AS n OFFSET 0) AS t $$);

-- A weight is used, be it fixed or not, and a negative one is refused in any row, with or without an item.
CALL both_give($$ cms_total(cms_weighted_agg(id, 3)), topk_total(topk_weighted_agg(id, 3, 5)),
                  tdigest_count(tdigest_weighted_agg(id, x)), exphist_count(exphist_weighted_agg(id, nullif(x, 4))) FROM t $$);
SELECT bool_and(is_batched(query)) AS is_batched, count(*), rows_of(query) AS error
FROM unnest('{cms,topk,tdigest,exphist}'::text[]) AS type,
     unnest(ARRAY['id, -1', 'id, 599 - id', 'nullif(id, 600), 599 - id']) AS arguments,
     format('%s_weighted_agg(%s) FROM t GROUP BY key', type, arguments) AS query
GROUP BY 3;

-- A remembered bucket or day does not assume that NULL gives NULL.
INSERT INTO days VALUES (NULL, 10);
CALL both_give($$ coalesce(day - '2000-01-01' < 3, true), num_nulls(date_trunc('day', day::timestamp)),
                  hll_count(hll_agg(n)) FROM days GROUP BY 1, 2 $$);
DELETE FROM days WHERE day IS NULL;

-- Keys that are not selected, fixed, repeated, or stand for a whole row; what is computed above.
CALL both_give($$ hll_count(hll_agg(x)), count(*) FROM t GROUP BY key $$);
CALL both_give($$ key, x, hll_count(hll_agg(id)) FROM t WHERE key = 1 AND x = 2 GROUP BY key, x $$);
CALL both_give($$ key, key, 'a'::text, hll_count(hll_agg(x)) FROM t GROUP BY 1, 2, 3 $$);
CALL both_give($$ id, x, hll_count(hll_agg(key)) FROM t, days GROUP BY id HAVING id + max(x) < 7 $$);
CALL both_give($$ key % 2 + 10, hll_count(hll_agg(x)) FROM t GROUP BY key % 2 $$);
CALL both_give($$ unnest(ARRAY[key, 7]), hll_count(hll_agg(id)) FROM t GROUP BY 1 $$);
CALL both_give($$ key, generate_series(4, hll_count(hll_agg(x))), sum(count(*)) OVER () FROM t GROUP BY key $$);
CALL both_give($$ key, (SELECT hll_count(hll_agg(t.x)) + t.key) FROM t GROUP BY key $$);
CALL both_give($$ one, hll_count(hll_agg(id)), count(one)
                  FROM t LEFT JOIN (SELECT n, 1 AS one FROM days) AS d ON n = id GROUP BY one $$);
CALL both_give($$ (r).f1, hll_count(hll_agg((r).f2)) FROM (SELECT (key, x) AS r FROM t OFFSET 0) AS s GROUP BY 1 $$);
CALL both_give($$ (r).f1, hll_count(hll_agg((r).f2)) FROM (SELECT (key, x) AS r FROM t ORDER BY id) AS s GROUP BY 1 $$);

-- Whole rows, system columns, no columns, and a sample.
CALL both_give($$ hll_count(hll_agg(t)), count(ctid), max(tableoid)::regclass FROM t $$);
CALL both_give($$ hll_count(hll_agg(1)), count(*) FROM t $$);
CALL both_give($$ hll_count(hll_agg(x)), count(*) FROM t TABLESAMPLE BERNOULLI (50) REPEATABLE (1) $$);
CALL both_give($$ hll_count(hll_agg(x)), count(*) FROM t TABLESAMPLE SYSTEM (0) $$);

-- A bitmap scan that needs no column may skip the pages that are all visible.
VACUUM (FREEZE) t;
SET enable_seqscan = off;
SET enable_indexscan = off;
CALL both_give($$ hll_count(hll_agg(1)), count(*) FROM t WHERE id <= 500 $$);
RESET enable_seqscan;

-- An index's condition is checked once for each row.
CREATE FUNCTION noted(id integer) RETURNS integer IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'checked %', id;
    RETURN id;
END $$;
SET client_min_messages = warning;
CREATE INDEX noted_index ON t USING hash (noted(id));
RESET client_min_messages;
SET enable_seqscan = off;
CALL both_give($$ hll_count(hll_agg(x)) FROM t WHERE noted(id) = ANY ('{7, 500}') $$);
RESET enable_seqscan;
DROP INDEX noted_index;

-- A volatile condition is called once for each row, even if it reads no column.
CREATE SEQUENCE calls;
CALL both_give($$ hll_count(hll_agg(1)), count(*) FROM t WHERE nextval('calls') % 2 = 0 $$);

-- Aggregates that share a state, and some that only look as if they could.
CALL both_give($$ hll_count(hll_agg(x)), approx_count_distinct(x), hll_count(hll_agg(x) FILTER (WHERE x > 2)),
                  sum(x::numeric), avg(x::numeric), var_pop(x::float8)::real, avg(x::float8), count(x) FROM t $$);

-- Once a strict transition function has returned NULL, the state stays NULL.
CREATE FUNCTION plus_unless_4(integer, integer) RETURNS integer STRICT IMMUTABLE RETURN $1 + nullif($2, 4);
CREATE AGGREGATE spoiled_by_4(integer) (STYPE = integer, SFUNC = plus_unless_4, COMBINEFUNC = int4pl, PARALLEL = SAFE);
CALL both_give($$ hll_count(hll_agg(x)), spoiled_by_4(x), spoiled_by_4(x) FILTER (WHERE x < 4) FROM t $$);

-- Different keys with one hash: groups.c hashes NULL as this number.
CALL both_give($$ CASE WHEN x = 0 THEN x'6A09E667F3BCC908'::bigint END, hll_count(hll_agg(id)) FROM t GROUP BY 1 $$);

-- Keys that are equal though their bytes differ, and the reverse.
CREATE DOMAIN code AS varchar(5);
CREATE TABLE keys AS
SELECT (ARRAY['0', '-0', 'NaN', '-NaN'])[1 + n % 4]::float8 AS f, (ARRAY[1.0, 1.00, NULL, 0])[1 + n % 4] AS num,
       (ARRAY['a', 'a ', 'A', ''])[1 + n % 4]::code AS code, n
FROM generate_series(1, 40) AS n;
CALL both_give($$ f + 0, hll_count(hll_agg(n)) FROM keys GROUP BY f $$);
CALL both_give($$ round(num), hll_count(hll_agg(n)) FROM keys GROUP BY num $$);
CALL both_give($$ code, hll_count(hll_agg(n)) FROM keys GROUP BY code $$);
CALL both_give($$ rtrim(code::bpchar), hll_count(hll_agg(n)) FROM keys GROUP BY code::bpchar $$);
CALL both_give($$ hll_count(hll_agg(n)) FROM keys WHERE code = 'a' GROUP BY code COLLATE "C" $$);

-- A collation that ignores case needs ICU.  Without it, one that heeds case gives these counts too.
SET client_min_messages = warning;
SELECT error_of($$ CREATE COLLATION anycase (provider = icu, locale = '@colStrength=secondary', deterministic = false) $$)
       IS NULL AS has_icu \gset
RESET client_min_messages;
\set ECHO none
\if :has_icu
CREATE TABLE words AS SELECT code::text COLLATE anycase AS word, n FROM keys;
\else
CREATE TABLE words AS SELECT lower(code) AS word, n FROM keys;
\endif
\set ECHO all
CALL both_give($$ lower(word COLLATE "C"), hll_count(hll_agg(n)), count(*) FILTER (WHERE word = 'a') FROM words GROUP BY word $$);

-- Columns that were added or dropped; values that are compressed or stored apart; children whose
-- columns are in another order.
CREATE TABLE parent (gone text, id integer, body text);
CREATE TABLE child (extra int2, body text, id integer, gone text);
ALTER TABLE child INHERIT parent, ALTER body SET STORAGE EXTERNAL;
INSERT INTO parent SELECT 'gone', n, repeat((n % 2)::text, 5000) FROM generate_series(1, 10) AS n;
INSERT INTO child SELECT 1, repeat((n % 3)::text, 5000), n, NULL FROM generate_series(11, 22) AS n;
ALTER TABLE parent DROP gone, ADD added text DEFAULT 'old', ADD blank integer;
INSERT INTO parent VALUES (23, NULL, 'new', 1), (24, '0', NULL, NULL);
CALL both_give($$ left(body, 2), hll_count(hll_agg(id)), count(blank) FROM parent GROUP BY body $$);
CALL both_give($$ added, hll_count(hll_agg(body)), count(*) FILTER (WHERE body = repeat('1', 5000))
                  FROM parent GROUP BY added $$);

-- A text of another length is unequal, and need not be fetched.
CREATE FUNCTION toast_reads() RETURNS bigint
RETURN (SELECT pg_stat_get_xact_blocks_fetched(reltoastrelid) FROM pg_class WHERE oid = 'child'::regclass);
BEGIN;
SELECT toast_reads() AS before \gset
CALL both_give($$ hll_count(hll_agg(id)) FROM child WHERE body <> '' $$);
SELECT toast_reads() - :before AS toast_reads;
COMMIT;

-- A column whose values end with a zero byte, and have no header.
SET client_min_messages = warning;
CREATE TYPE word;
CREATE FUNCTION word_in(cstring) RETURNS word STRICT IMMUTABLE LANGUAGE internal AS 'cstring_in';
CREATE FUNCTION word_out(word) RETURNS cstring STRICT IMMUTABLE LANGUAGE internal AS 'cstring_out';
CREATE TYPE word (INPUT = word_in, OUTPUT = word_out, LIKE = cstring);
RESET client_min_messages;
CREATE TABLE terminated AS SELECT repeat('a', nullif(n % 9, 5))::word AS word, n FROM generate_series(1, 100) AS n;
CALL both_give($$ hll_count(hll_agg(word::text)), sum(n) FROM terminated $$);

-- No rows.
CALL both_give($$ hll_count(hll_agg(id)), count(*), sum(x) FROM t WHERE x > 9 $$);
CALL both_give($$ hll_count(hll_agg(id)) FROM t WHERE x > 9 GROUP BY key $$);
CALL both_give($$ hll_count(hll_agg(id)) FROM t WHERE x + 0 > 9 AND key = 1 GROUP BY key $$);
CALL both_give($$ hll_count(hll_agg(id)), count(*) FROM t WHERE (SELECT false) $$);

-- Rescans, with a parameter in each place, and with none.
CALL both_give($$ n, (SELECT hll_count(hll_agg(id)) FROM t WHERE x < n) FROM generate_series(0, 2) AS n $$);
CALL both_give($$ n, (SELECT hll_count(hll_agg(id % n)) FROM t) FROM generate_series(1, 3) AS n $$);
CALL both_give($$ n, (SELECT hll_count(hll_agg(id) FILTER (WHERE x < n)) FROM t GROUP BY key ORDER BY key LIMIT 1)
                  FROM generate_series(0, 2) AS n $$);
CALL both_give($$ n, (SELECT sketch_info(hll_agg(id, n)) -> 'log2m' FROM t) FROM generate_series(10, 12) AS n $$);
CALL both_give($$ n, (SELECT hll_count(hll_agg(day)) + count(*) FROM events WHERE part = n)
                  FROM generate_series(3, 5) AS n $$);
CALL both_give($$ n, (SELECT n + hll_count(hll_agg(x)) FROM t) FROM generate_series(1, 3) AS n $$);

-- A generic plan, also after its table and a function in it have changed.
SET plan_cache_mode = force_generic_plan;
CREATE FUNCTION shifted(x integer) RETURNS integer IMMUTABLE RETURN x;
PREPARE below(integer, integer) AS SELECT hll_count(hll_agg(id % $2)), sum(shifted(x)) FROM t WHERE x < $1;
SELECT batch_node(explained('EXECUTE below(1, 1)')) IS NOT NULL AS is_batched;
EXECUTE below(2, 7);
EXECUTE below(NULL, 7);
CREATE OR REPLACE FUNCTION shifted(x integer) RETURNS integer IMMUTABLE RETURN x + 1;
EXECUTE below(2, 3);
RESET plan_cache_mode;

-- A cursor goes both ways, keeps its snapshot and outlives its transaction.
BEGIN;
SELECT batch_node(explained('DECLARE c SCROLL CURSOR FOR SELECT key, hll_agg(id) FROM t GROUP BY key')) IS NOT NULL
       AS is_batched;
DECLARE scrolling SCROLL CURSOR WITH HOLD FOR SELECT key, hll_count(hll_agg(id)) FROM t GROUP BY key ORDER BY key;
DELETE FROM t WHERE id > 300;
FETCH 2 FROM scrolling;
FETCH PRIOR FROM scrolling;
COMMIT;
FETCH LAST FROM scrolling;
CLOSE scrolling;

-- Workers of which some or all get no rows, and workers that are started again for each outer row.
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET cpu_tuple_cost = 1;
SET cpu_operator_cost = 0.0001;
SET parallel_leader_participation = off;
SELECT node -> 'Parallel Aware' AS is_parallel, node -> 'Groups' AS groups
FROM batch_node(explained('SELECT hll_agg(id) FROM t WHERE id + 0 <= 1', 'ANALYZE')) AS node;
CALL both_give($$ hll_count(hll_agg(id)), count(*) FROM t WHERE id + 0 <= 1 $$);
CALL both_give($$ hll_count(hll_agg(id)), count(*) FROM t WHERE x + 0 > 9 $$);
CALL both_give($$ key, hll_count(hll_agg(id % (SELECT 7))) FROM t WHERE x < (SELECT 2) GROUP BY key $$);
SET enable_material = off;
CALL both_give($$ * FROM (VALUES (1), (2)) AS v (n) LEFT JOIN (SELECT hll_count(hll_agg(id)) FROM t) AS s ON true $$);

SET client_min_messages = warning;
DROP SCHEMA awkward CASCADE;
