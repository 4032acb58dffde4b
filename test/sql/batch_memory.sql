-- Memory stays near the limit, whatever the statistics say and however large the items are.
SET max_parallel_workers_per_gather = 0;
SET jit = off;
SET work_mem = '512kB';
SET hash_mem_multiplier = 1;

-- Without statistics: one-row groups, and then busy ones whose states come to 16 times the limit.
CREATE TABLE skewed (key integer, item integer) PARTITION BY RANGE (key);
CREATE TABLE skewed_all PARTITION OF skewed DEFAULT WITH (autovacuum_enabled = off);
INSERT INTO skewed SELECT -n, n FROM generate_series(1, 500) AS n;
INSERT INTO skewed SELECT n % 80, n FROM generate_series(1, 200000) AS n;

SELECT (node ->> 'Peak Memory')::integer <= 2 * 512 AS near_limit, node @@ '$."Spilled Rows" > 0' AS spilled
FROM batch_node(run('cms_total(cms_agg(item)) FROM skewed GROUP BY key')) AS node;
SELECT cms_total, count(*) FROM result GROUP BY 1 ORDER BY 1;

SELECT jsonb_path_query_first(plan, '$.** ? (@.Strategy == "Hashed")."Peak Memory Usage"')::integer <= 8 * 512
       AS within_8_times
FROM run('cms_total(cms_agg(item)) FROM skewed GROUP BY key', 'sketches.enable_batch_agg=off', 'enable_sort=off') AS plan;
SELECT cms_total, count(*) FROM result GROUP BY 1 ORDER BY 1;

-- Groups that come in order need no disk, and no more memory when there is more to be had.
CALL favor_batching();
SELECT work_mem, group_rows, (node ->> 'Peak Memory')::integer <= most AS near_limit,
       node -> 'Spilled Rows' AS spilled, node @@ '$.Flushes > 0' AS flushed,
       (node ->> 'Groups')::integer < 1.1 * 200000 / group_rows AS few_came_back
FROM (VALUES ('4MB', 4096), ('1GB', 6000)) AS limits (work_mem, most), unnest('{50,2500}'::integer[]) AS group_rows,
     batch_node(run('cms_total(cms_agg(item)) FROM skewed WHERE key >= 0 GROUP BY item / ' || group_rows,
                    'work_mem=' || work_mem, 'hash_mem_multiplier=1')) AS node
ORDER BY 1, 2;

-- Each pass splits its rows further, so a hundred times the groups that fit take only a few passes.
SELECT (node ->> 'Spilled Rows')::integer BETWEEN 100000 AND 3 * 100000 AS few_passes
FROM batch_node(run('hll_agg(item) FROM skewed WHERE key >= 0 AND item <= 100000 GROUP BY hashint4(item) & 32767',
                    'work_mem=64kB', 'hash_mem_multiplier=1')) AS node;
DROP TABLE skewed;

-- Short items let batches grow long, and then come items of a megabyte, all on a page or two.
CREATE TABLE documents (id integer, body text) WITH (autovacuum_enabled = off);
INSERT INTO documents SELECT n, n FROM generate_series(1, 3000) AS n;
INSERT INTO documents SELECT n, repeat('x', 1000000) || n FROM generate_series(3001, 3040) AS n;
ANALYZE documents (id);

-- An aggregate that looks at the backend's memory for each long item.  It stands last in the query,
-- so the batch holds by then all that it will.
CREATE FUNCTION pg_temp.megabytes() RETURNS integer
RETURN (SELECT sum(total_bytes) / 1000000 FROM pg_backend_memory_contexts);
CREATE FUNCTION pg_temp.look(most integer, id integer) RETURNS integer
RETURN CASE WHEN id > 3000 THEN greatest(most, pg_temp.megabytes()) ELSE most END;
CREATE AGGREGATE pg_temp.peak(integer) (STYPE = integer, SFUNC = pg_temp.look, COMBINEFUNC = int4larger, PARALLEL = SAFE);

CREATE FUNCTION pg_temp.stays_small(item text, source text, OUT is_small boolean, OUT items bigint, OUT spilled boolean)
LANGUAGE plpgsql AS $$
DECLARE
    before integer := pg_temp.megabytes();
BEGIN
    spilled := batch_node(run(format('hll_agg(%s), count(*), pg_temp.peak(id) FROM %s', item, source), 'work_mem=64kB'))
               @@ '$."Spilled Rows" > 0';
    EXECUTE 'SELECT max(peak) < $1 + 15, sum(count) FROM result' INTO is_small, items USING before;
END $$;

SELECT item, source, outcome.*
FROM (VALUES ('body', 'documents'),
             ('md5(lower(body))', 'documents'),
             ('id', $$documents WHERE body <> '1'$$),
             ($$repeat('x', 1000000) || id$$, 'documents WHERE id > 3000'),
             ('body', '(TABLE documents OFFSET 0) AS d'),
             ('body', 'documents GROUP BY CASE WHEN id > 2500 THEN 0 ELSE 1 + id % 400 END')) AS q (item, source),
     pg_temp.stays_small(item, source) AS outcome;

-- A large value that a join repeats in every row is not copied.
SELECT * FROM pg_temp.stays_small('octet_length(large)', $$(SELECT repeat('x', (SELECT 10000000)) OFFSET 0) AS l (large)
                                                          LEFT JOIN documents ON id > 3000$$);

-- Batches grow though no row passes: the first condition gets far ahead of the second.
CREATE FUNCTION pg_temp.note(id integer) RETURNS boolean STABLE COST 0.001 LANGUAGE plpgsql
AS $$ BEGIN RETURN set_config('regress.latest', id::text, true) IS NOT NULL; END $$;
SELECT hll_count(hll_agg(id)) > 0 AS has_long_batches
FROM documents WHERE pg_temp.note(id) AND current_setting('regress.latest')::integer - id > 100;
DROP TABLE documents;

-- PostgreSQL keeps the hash table of a long IN list until the query ends, so a rescan must not make another.
CREATE TABLE few AS SELECT generate_series(1, 20) AS id;
ANALYZE few;
SELECT place, is_batched(query), rows_of(query) AS stays_small
FROM (SELECT string_agg(n::text, ',') FROM generate_series(1, 5000) AS n) AS l (list),
     (VALUES ('hll_agg(id) FROM few WHERE id + turn IN (%s)'),
             ('hll_agg(id) FILTER (WHERE id + turn IN (%s)) FROM few')) AS p (place),
     format('max(used) - min(used) < 5 AND count(s) = 100 FROM (SELECT (SELECT %s) AS s, pg_temp.megabytes() AS used
             FROM generate_series(1, 100) AS turn OFFSET 0) AS turns', format(place, list)) AS query;
DROP TABLE few;
