-- The cases of bench/accuracy. Every input is seeded or a range of integers. Only DataSketches KLL,
-- which has its own random source, varies between runs.

-- An experiment runs once for each contender, whose fragments of SQL fill the %s in its query.
CREATE TABLE experiments (experiment text PRIMARY KEY, query text NOT NULL);
CREATE TABLE entrants (experiment text REFERENCES experiments, contender text, fragments text[], id serial);
-- A case's figure is a query on the rows of an experiment, which fill its %s.
CREATE TABLE scores (name text, title text, unit text, must float8, experiment text, query text, id serial);

-- Targets that allow for sampling noise allow three standard errors.
CREATE FUNCTION least_coverage(stated float8, samples int) RETURNS float8
RETURN 100 * (stated - 3 * sqrt(stated * (1 - stated) / samples));

CREATE FUNCTION merge_in_turn(union_function text, parts anyarray) RETURNS anyelement LANGUAGE plpgsql AS $$
DECLARE
	merged ALIAS FOR $0;
BEGIN
	merged := parts[1];
	FOR i IN 2 .. cardinality(parts) LOOP
		EXECUTE format('SELECT %s($1, $2)', union_function) INTO merged USING merged, parts[i];
	END LOOP;
	RETURN merged;
END $$;

-- Ranges that start at different bases share no item.
INSERT INTO fixtures VALUES
	('ranges', $$
		SELECT n, (trial << 48) + (n::bigint << 24) AS base
		FROM series(1, 100) AS trial,
		     unnest('{10, 30, 100, 300, 1000, 2000, 3000, 5000, 10000, 15000, 25000, 41000, 60000, 100000, 300000, 1000000}'::int[]) AS n $$),
	('blocks', $$
		SELECT id, (SELECT hll_agg(i) FROM series((id << 32) + 1, (id << 32) + 900000) AS i) AS own,
		       (SELECT hll_agg(i) FROM series((id << 32) + 900001, (id << 32) + 1000000) AS i) AS common
		FROM series(0, 99) AS id $$),
	-- Each block serves in several pairs, which gives ten times the samples for the same work.
	('million_pairs', $$
		SELECT x.own || z.common AS a, y.own || z.common AS b
		FROM blocks AS x, series(1, 10) AS step, blocks AS y, blocks AS z
		WHERE y.id = (x.id + step) % 100 AND z.id = (x.id + 11 * step) % 100 $$),
	('latencies', 'SELECT trial, i, exp(4 + normal()) AS ms FROM series(1, 10) AS trial, series(1, 1000000) AS i'),
	('quantiles', $$
		SELECT trial, unnest(qs) AS q, unnest(percentile_cont(qs) WITHIN GROUP (ORDER BY ms)) AS exact
		FROM latencies, CAST('{0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999}' AS float8[]) AS qs
		GROUP BY trial, qs $$),
	('zipf', $$
		SELECT (i - 1) / 5000000 AS trial, i % 100 AS part,
		       '/products/item-' || floor((1 + random() * (1000001 ^ 0.3 - 1)::float8) ^ (1 / 0.3))::int AS item
		FROM series(1, 4 * 5000000) AS i $$),
	('zipf_counts', $$
		SELECT trial, item, count(*) AS exact, rank() OVER (PARTITION BY trial ORDER BY count(*) DESC)
		FROM zipf GROUP BY trial, item $$),
	('zipf_sketches', $$
		SELECT topk_union_agg(top) AS top, cms_union_agg(counts) AS counts
		FROM (SELECT topk_agg(item, 100) AS top, cms_agg(item) AS counts FROM zipf WHERE trial = 0 GROUP BY part) AS _ $$);

INSERT INTO experiments VALUES
	('hll_errors', $$
		SELECT n, sqrt(avg(error ^ 2)) AS rms, avg(error) AS bias
		FROM ranges, LATERAL (SELECT %s::float8 / n - 1 FROM series(base + 1, base + n) AS i) AS _ (error) GROUP BY n $$),
	('hll_small', $$
		SELECT (SELECT round(%s) - n FROM series((n << 32) + 1, (n << 32) + n) AS i) AS error FROM series(1, 2000) AS n $$),
	('overlap', 'SELECT %s / 1e5 - 1 AS error FROM million_pairs'),
	('digest_errors', $$
		WITH parts AS (SELECT trial, %s AS s FROM latencies GROUP BY trial, (i - 1) * 365 / 1000000),
		     merged AS (SELECT trial, %s AS s FROM parts GROUP BY trial)
		SELECT q, avg(abs(%s / exact - 1)) AS error FROM merged JOIN quantiles USING (trial) GROUP BY q $$),
	('digest_chain', $$
		WITH parts AS (SELECT trial, (i - 1) / 200 AS part, %s AS s FROM latencies GROUP BY 1, 2),
		     merged AS MATERIALIZED (SELECT trial, merge_in_turn(%L, array_agg(s ORDER BY part)) AS s FROM parts GROUP BY trial)
		SELECT q, avg(abs(%s / exact - 1)) AS error FROM merged JOIN quantiles USING (trial) GROUP BY q $$),
	('top_items', $$
		WITH parts AS (SELECT trial, %s AS s FROM zipf GROUP BY trial, part),
		     merged AS (SELECT trial, %s AS s FROM parts GROUP BY trial)
		SELECT rank, abs(count::float8 / exact - 1) AS error
		FROM merged CROSS JOIN LATERAL (%s) AS _ (item, count) JOIN zipf_counts USING (trial, item) $$);

INSERT INTO entrants
SELECT experiment, contender, ARRAY[estimate]
FROM unnest('{hll_errors, hll_small}'::text[]) AS experiment, (VALUES
	('sketches',       'hll_count(hll_agg(i))'),
	('postgresql-hll', 'pghll.hll_cardinality(pghll.hll_add_agg(pghll.hll_hash_bigint(i), 14, 5))'),
	('DataSketches',   'ds.hll_sketch_get_estimate(ds.hll_sketch_build(i, 14, 8))')
) AS _ (contender, estimate);

INSERT INTO entrants VALUES
	('overlap', 'sketches',            ARRAY['(hll_overlap(a, b)).shared']),
	('overlap', 'inclusion-exclusion', ARRAY['(hll_count(a) + hll_count(b) - hll_count(a || b))']),
	('digest_errors', 'sketches',         ARRAY['tdigest_agg(ms)', 'tdigest_union_agg(s)', 'tdigest_quantile(s, q)']),
	('digest_errors', 'tvondra/tdigest',  ARRAY['tvondra.tdigest(ms, 100)', 'tvondra.tdigest(s)',
	                                            '(SELECT tvondra.tdigest_percentile(digest, share) FROM (SELECT s, q) AS _ (digest, share))']),
	('digest_errors', 'DataSketches KLL', ARRAY['ds.kll_double_sketch_build(ms)', 'ds.kll_double_sketch_merge(s)',
	                                            'ds.kll_double_sketch_get_quantile(s, q)']),
	('digest_chain', 'sketches',        ARRAY['tdigest_agg(ms)', 'tdigest_union', 'tdigest_quantile(s, q)']),
	('digest_chain', 'tvondra/tdigest', ARRAY['tvondra.tdigest(ms, 100)', 'tvondra.tdigest_union',
	                                          '(SELECT tvondra.tdigest_percentile(digest, share) FROM (SELECT s, q) AS _ (digest, share))']),
	('top_items', 'sketches',     ARRAY['topk_agg(item, 100)', 'topk_union_agg(s)', 'SELECT item, count FROM topk_items(s)']),
	('top_items', 'topn',         ARRAY['topn.topn_add_agg(item)', 'topn.topn_union_agg(s)', 'SELECT * FROM topn.topn(s, 100)']),
	('top_items', 'DataSketches', ARRAY['ds.frequent_strings_sketch_build(11, item)', 'ds.frequent_strings_sketch_merge(11, s)',
	                                    'SELECT str, lower_bound FROM ds.frequent_strings_sketch_result_no_false_negatives(s, 1) ORDER BY 2 DESC LIMIT 100']);

INSERT INTO scores VALUES
	('hll_rms', '`hll` RMS error, the worst of 16 counts with 100 sets each (0.81% and noise)', '%', 0.81 * (1 + 3 / sqrt(200)),
	 'hll_errors', 'SELECT max(rms) FROM %s'),
	('hll_rms_large', '`hll` RMS error of the 400 sets of 60,000 or more (0.81% and noise)', '%', 0.81 * (1 + 3 / sqrt(800)),
	 'hll_errors', 'SELECT sqrt(avg(rms ^ 2)) FROM %s WHERE n >= 60000'),
	('hll_bias', '`hll` mean error, the worst of those counts (0 and noise)', '%', 0.81 * 3 / sqrt(100),
	 'hll_errors', 'SELECT max(abs(bias)) FROM %s'),
	('hll_small', '`hll` of 1 to 2,000 items, the largest error', 'items', 1,
	 'hll_small', 'SELECT max(abs(error)) FROM %s'),
	('hll_overlap', '`hll_overlap` RMS error, 1,000 pairs of 1M sharing 100,000', '%', 5.5,
	 'overlap', 'SELECT sqrt(avg(error ^ 2)) FROM %s');

INSERT INTO scores
SELECT format('tdigest_%s_p%s', way, p), format('`tdigest` mean value error at p%s, 1M in %s', p, parts), '%', must,
       experiment, format('SELECT error FROM %%s WHERE q = %s', p / 100)
FROM (VALUES
	('parts', '365 parts',               'digest_errors', '{0.15, 0.15, 0.35, 0.35}'::float8[]),
	('chain', '5,000 successive unions', 'digest_chain',  '{0.6, 0.6, 0.6, 0.6}')
) AS ways (way, parts, experiment, musts), unnest('{50, 90, 99, 99.9}'::numeric[], musts) AS _ (p, must);

INSERT INTO scores VALUES
	('topk_recall', '`topk` recall, k = 100, 5M of Zipf 0.7 in 100 parts, mean of 4 sets', '% right', 99,
	 'top_items', 'SELECT count(*) / 400.0 FROM %s WHERE rank <= 100'),
	('topk_count', '`topk` mean count error, the same', '%', 1,
	 'top_items', 'SELECT avg(error) FROM %s');

-- Filters of 1M at 1%: grown and merged from 30 parts, each with and without a capacity.
-- A full Bloom filter errs only just under its rate, and it takes 10M probes to tell.
INSERT INTO fixtures
SELECT type || '_errors', format($$
	WITH parts AS (SELECT %1$s_agg(i) AS unsized, %1$s_agg(i, 0.01, 1000000) AS sized FROM series(1, 1000000) AS i GROUP BY i %% 30),
	     filters (s) AS MATERIALIZED (
	         SELECT unnest(ARRAY[%1$s_agg(i), %1$s_agg(i, 0.01, 1000000)]) FROM series(1, 1000000) AS i
	         UNION ALL SELECT unnest(ARRAY[%1$s_union_agg(unsized), %1$s_union_agg(sized) %2$s]) FROM parts)
	SELECT (SELECT avg((s @> i)::int) FROM series(-10000000, -1) AS i) AS false_positives,
	       (SELECT count(*) FROM series(1, 1000000) AS i WHERE NOT s @> i) AS lost
	FROM filters $$, type, frozen)
FROM (VALUES ('bloom', ', bloom_freeze(bloom_union_agg(unsized))'), ('cuckoo', '')) AS _ (type, frozen);

INSERT INTO scores
SELECT type || name, format(title, type), unit, must, NULL, format(query, type)
FROM unnest('{bloom, cuckoo}'::text[]) AS type, (VALUES
	('_rate', '`%s` false positives at 1%%, the worst after growth or union', '%', 1, 'SELECT max(false_positives) FROM %s_errors'),
	('_lost', '`%s` false negatives, the same', 'items', 0, 'SELECT sum(lost) FROM %s_errors')
) AS _ (name, title, unit, must, query) ORDER BY type, must DESC;

INSERT INTO scores VALUES
	('interval_hll', '`hll_bounds` at 95%, 1,000 sets of 3,000 to 100,000', '% right', least_coverage(0.95, 1000), NULL, $$
		SELECT avg((n BETWEEN low AND high)::int)
		FROM (SELECT trial << 32, (3000 * 1.0035 ^ trial)::int FROM series(1, 1000) AS trial) AS _ (base, n),
		     hll_bounds((SELECT hll_agg(i) FROM series(base + 1, base + n) AS i)) $$),
	('interval_overlap', '`hll_overlap` at 95%, the 1,000 pairs of 1M', '% right', least_coverage(0.95, 1000), NULL,
	 'SELECT avg((100000 BETWEEN shared_low AND shared_high)::int) FROM million_pairs, hll_overlap(a, b)');

INSERT INTO scores
SELECT 'interval_overlap_' || kind, format('`hll_overlap` at 95%%, 200 %s pairs', kind), '% right', least_coverage(0.95, 200), NULL, format($$
	SELECT avg((%3$s BETWEEN shared_low AND shared_high)::int)
	FROM (SELECT trial << 32 FROM series(1, 200) AS trial) AS _ (base),
	     hll_overlap((SELECT hll_agg(i) FROM series(base + 1, base + %1$s) AS i),
	                 (SELECT hll_agg(i) FROM series(base + %1$s - %3$s + 1, base + %1$s - %3$s + %2$s) AS i)) $$, a, b, common)
FROM (VALUES ('disjoint', 50000, 50000, 0), ('identical', 50000, 50000, 50000), ('unequal', 200000, 2000, 1000)) AS _ (kind, a, b, common);

INSERT INTO scores VALUES
	('interval_cms', '`cms_bounds` at 99%, every item of the Zipf data', '% right', 99, NULL,
	 'SELECT avg((exact BETWEEN low AND high)::int) FROM zipf_counts, cms_bounds((SELECT counts FROM zipf_sketches), item)
	  WHERE trial = 0'),
	('interval_topk', '`topk_bounds`, its 10,000 most frequent items', '% right', 100, NULL,
	 'SELECT avg((exact BETWEEN count AND max_count)::int)
	  FROM zipf_counts, topk_bounds((SELECT top FROM zipf_sketches), item) WHERE trial = 0 AND rank <= 10000');

-- In the terms of compare.sql. Each outcome is a fixture, so that several cases can read it.
CREATE VIEW outcomes AS
SELECT experiment, contender, id, format('outcome_%s', id) AS fixture, format(query, VARIADIC fragments) AS query
FROM experiments JOIN entrants USING (experiment);

INSERT INTO fixtures SELECT fixture, query FROM outcomes;
INSERT INTO cases SELECT name, title, unit, 1, (must, NULL)::target FROM scores ORDER BY id;
INSERT INTO trials
SELECT name, coalesce(contender, 'sketches'), format(scores.query, fixture)
FROM scores LEFT JOIN outcomes USING (experiment) ORDER BY scores.id, outcomes.id;

-- The points of a chart: two columns of an experiment's outcomes.
CREATE FUNCTION curves(experiment_name text, columns text) RETURNS TABLE (contender text, x float8, y float8)
LANGUAGE plpgsql AS $$
DECLARE
	outcome outcomes;
BEGIN
	FOR outcome IN SELECT * FROM outcomes WHERE experiment = experiment_name AND to_regclass(fixture) IS NOT NULL LOOP
		RETURN QUERY EXECUTE format('SELECT %L, x::float8, y FROM (SELECT %s FROM %I) AS _ (x, y) ORDER BY x',
		                            outcome.contender, columns, outcome.fixture);
	END LOOP;
END $$;
