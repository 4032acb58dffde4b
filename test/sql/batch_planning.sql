-- When the planner uses BatchAgg, and when it does not.

-- With default settings, in a connection's first query, which has yet to load the library.
EXPLAIN (COSTS OFF) SELECT day, hll_agg(item) FROM events_0 GROUP BY day;
\c
EXPLAIN (COSTS OFF) SELECT approx_percentile(item, 0.5) FROM events_0;

CALL holds($$ is_batched('day, X_agg(item), count(*) FROM events GROUP BY day') $$);
SELECT is_batched('hll_agg(n) FROM generate_series(1, 10) AS n') AS tiny_input;
SET sketches.enable_batch_agg = off;
SELECT is_batched('hll_agg(item) FROM events') AS turned_off;
RESET sketches.enable_batch_agg;

-- The first few groups come quicker from an index, also when the LIMIT stands outside a view.
CREATE TABLE visits AS SELECT n / 100 AS day, n AS visitor FROM generate_series(1, 20000) AS n;
CREATE INDEX ON visits (day);
ANALYZE visits;
CREATE VIEW daily AS SELECT day, hll_count(hll_agg(visitor)) AS visitors FROM visits GROUP BY day;
SELECT query, is_batched(query)
FROM (VALUES ('* FROM daily ORDER BY day'),
             ('* FROM daily ORDER BY visitors LIMIT 3'),
             ('* FROM daily ORDER BY day LIMIT 3'),
             ('*, lag(visitors) OVER (ORDER BY day) FROM daily ORDER BY day LIMIT 3'),
             ('* FROM (TABLE daily UNION ALL TABLE daily) AS d ORDER BY day LIMIT 3'),
             ('* FROM (SELECT day, hll_agg(visitor) FROM visits GROUP BY 1 ORDER BY 1) AS d ORDER BY day LIMIT 3'))
     AS q (query);
DROP VIEW daily;
DROP TABLE visits;

-- A query level without our aggregates gets the same plan, at the same cost.
CALL favor_batching();
CREATE FUNCTION pg_temp.unbatched_plan(statement text) RETURNS jsonb SET sketches.enable_batch_agg = off
RETURN explained(statement);
SELECT query, explained('SELECT ' || query) = pg_temp.unbatched_plan('SELECT ' || query) AS as_before
FROM (VALUES ('count(*), avg(item) FROM events GROUP BY day'),
             ('DISTINCT day FROM events'),
             ('max(hll_count(hll_add(NULL, item))) FROM events'),
             ('sum(item), (SELECT hll_agg(DISTINCT id) FROM events) FROM events')) AS q (query);

-- What is left to PostgreSQL, each beside a like query that is not.
CREATE AGGREGATE pg_temp.glued(text) (STYPE = text, SFUNC = textcat, COMBINEFUNC = textcat, PARALLEL = SAFE);
CREATE AGGREGATE pg_temp.from_ten(integer) (STYPE = integer, SFUNC = int4pl, COMBINEFUNC = int4pl, INITCOND = 10);
CREATE AGGREGATE pg_temp.unsplit(integer) (STYPE = integer, SFUNC = int4larger);
SELECT query, is_batched(query)
FROM (VALUES ('hll_agg(item) FROM events GROUP BY day'),
             ('hll_agg(item) OVER (ORDER BY day) FROM events'),
             ('hll_agg(item) FROM events GROUP BY ROLLUP (day)'),
             ('hll_agg(item), grouping(day) FROM events GROUP BY day'),
             ('hll_agg(DISTINCT item) FROM events'),
             ('hll_agg(item ORDER BY id) FROM events'),
             ('hll_agg(item), count(DISTINCT day) FROM events'),
             ('hll_agg(item), mode() WITHIN GROUP (ORDER BY day) FROM events'),
             ('hll_agg(item) FROM events WHERE random() < 0.5'),
             ('hll_agg(random()) FROM events'),
             ('hll_agg(item) FILTER (WHERE random() < 0.5) FROM events'),
             ('hll_agg(item) FROM events GROUP BY random() < 0.5'),
             ('hll_agg(item + (SELECT 1)) FROM events'),
             ('hll_agg((SELECT item)) FROM events'),
             ('hll_agg(item) FILTER (WHERE (SELECT day > 1)) FROM events'),
             ('hll_agg(item) FROM events GROUP BY (SELECT day)'),
             ('hll_agg(item), hll_union_agg(hll_add(NULL, id)) FROM events'),
             ('hll_agg(item), sum(theta_add(NULL, id)) FROM events'),
             ('hll_agg(item), theta_intersect_agg(theta_add(NULL, id)) FROM events'),
             ('hll_agg(item), pg_temp.from_ten(id) FROM events'),
             ('hll_agg(item), array_agg(id) FROM events'),
             ('hll_agg(item), array_agg(ARRAY[id]) FROM events'),
             ($$hll_agg(item), string_agg(id::text, ',') FROM events$$),
             ($$hll_agg(item), string_agg(int4send(id), ',') FROM events$$),
             ('hll_agg(item), pg_temp.unsplit(id) FROM events'),
             ('hll_agg(item), pg_temp.glued(id::text) FROM events'),
             ('hll_agg(item), pg_temp.glued(id::text) FROM (TABLE events ORDER BY id) AS e')) AS q (query);
SELECT source, is_batched(format('* FROM (WITH e AS MATERIALIZED (%s) SELECT * FROM (SELECT %s FROM e) AS a) AS b',
                                 source, 'hll_agg(item), pg_temp.glued(id::text)'))
FROM (VALUES ('TABLE events'), ('TABLE events ORDER BY id')) AS q (source);

-- A foreign server that can aggregate does, though the costs here favor the node.
CREATE EXTENSION postgres_fdw;
SELECT format('CREATE SERVER loopback FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host %L, port %L, dbname %L)',
              host, port, dbname) AS create_server FROM this_server() \gset
:create_server;
CREATE USER MAPPING FOR CURRENT_USER SERVER loopback;
CREATE TABLE shards (part integer, item integer) PARTITION BY LIST (part);
CREATE FOREIGN TABLE shard_0 PARTITION OF shards FOR VALUES IN (0) SERVER loopback OPTIONS (table_name 'events_0');
CREATE FOREIGN TABLE shard_1 PARTITION OF shards FOR VALUES IN (1) SERVER loopback OPTIONS (table_name 'events_1');
ANALYZE shards, shard_0, shard_1;
CALL both_give($$ part, hll_count(hll_agg(item % 10)), count(*) FROM shards GROUP BY part $$);
ALTER SERVER loopback OPTIONS (extensions 'sketches');
SET enable_partitionwise_aggregate = on;
SELECT query, jsonb_path_query_array(explained('SELECT ' || query), 'strict $.**."Remote SQL"') AS remote
FROM (VALUES ('hll_agg(item) FROM shard_0'),
             ('hll_agg(item) FROM shard_0 GROUP BY part'),
             ('hll_agg(item) FROM shards GROUP BY part')) AS q (query);
SET client_min_messages = warning;
DROP TABLE shards;
DROP EXTENSION postgres_fdw CASCADE;
RESET client_min_messages;

-- EXPLAIN runs nothing, and shows counts only with ANALYZE.
SELECT node ->> 'Group Key' AS keys, node ? 'Groups' AS has_counts
FROM batch_node(explained('SELECT hll_agg(1 / (id - id)) FROM events_0 GROUP BY day, id % 2')) AS node;
SELECT node -> 'Groups' AS groups, scan -> 'Actual Rows' = '2500' AS returned,
       scan -> 'Rows Removed by Filter' AS removed
FROM batch_node(explained('SELECT hll_agg(item) FROM events_0 WHERE id <= 10000 GROUP BY id % 3', 'ANALYZE')) AS node,
     jsonb_path_query(node, '$.Plans[0]') AS scan;
SELECT jsonb_path_query_array(node, 'strict $.Plans.**."Actual Rows".floor()') AS append_and_partitions
FROM batch_node(explained('SELECT hll_agg(item) FROM events WHERE id <= 400 AND part < 2', 'ANALYZE')) AS node;
