-- The size and memory cases of bench/run.

CREATE FUNCTION bytes(sketch anyelement) RETURNS int LANGUAGE sql
AS 'SELECT pg_column_size(sketch) - 4'; -- less PostgreSQL's length word

INSERT INTO cases VALUES
	('size_hll_dense',   'Dense `hll`: the largest of 12, from 15,000 to 1.3M items', 'B',    1,   (7900, NULL)),
	('size_hll_small',   '`hll` of n ≤ 2,000 items: the most above 3n',               'B',    1,   (24, NULL)),
	('size_tdigest',     '`tdigest` of 1M values',                                    'B',    1,   (1200, NULL)),
	('size_bloom_sized', '`bloom` of 1M at 1% with that capacity, each item',         'bits', 1e6, (9.8, NULL)),
	('size_bloom',       '`bloom` of 1M at 1% without a capacity, each item',      'bits', 1e6, (21, NULL)),
	('size_cuckoo',      '`cuckoo` of 1M at 1% with that capacity, each item',        'bits', 1e6, (11, NULL)),
	('size_cms',         'Default `cms` of the URLs',                                 'B',    1,   (28000, NULL));

INSERT INTO trials
SELECT name, contender, format(query, aggregate)
FROM (VALUES
	('size_hll_dense', 'SELECT max((SELECT bytes(%s) FROM series(1, (10000 * 1.5 ^ n)::int) AS i)) FROM series(1, 12) AS n'),
	('size_hll_small', 'SELECT max((SELECT bytes(%s) FROM series(1, n) AS i) - 3 * n) FROM series(1, 2000) AS n')
) AS sizes (name, query),
(VALUES
	('sketches',         'hll_agg(i)'),
	('postgresql-hll',   'pghll.hll_add_agg(pghll.hll_hash_bigint(i), 14, 5)'),
	('DataSketches HLL', 'ds.hll_sketch_build(i, 14, 4)'),
	('DataSketches CPC', 'ds.cpc_sketch_build(i, 13)')
) AS aggregates (contender, aggregate);

INSERT INTO trials VALUES
	('size_tdigest',     'sketches',         'SELECT bytes(tdigest_agg(exp(4 + normal()))) FROM series(1, 1000000)'),
	('size_tdigest',     'tvondra/tdigest',  'SELECT bytes(tvondra.tdigest(exp(4 + normal()), 100)) FROM series(1, 1000000)'),
	('size_tdigest',     'DataSketches KLL', 'SELECT bytes(ds.kll_double_sketch_build(exp(4 + normal()))) FROM series(1, 1000000)'),
	('size_bloom_sized', 'sketches',         'SELECT bytes(bloom_agg(id, 0.01, 1000000)) FROM members'),
	('size_bloom',       'sketches',         'SELECT bytes(bloom_agg(id)) FROM members'),
	('size_cuckoo',      'sketches',         'SELECT bytes(cuckoo_agg(id, 0.01, 1000000)) FROM members'),
	('size_cms',         'sketches',         'SELECT bytes(cms_agg(url)) FROM events');

-- These groups all appear early and grow later, which hash aggregation does not notice.
CREATE TEMPORARY VIEW groupings AS
SELECT format('memory_%s_%s_%s', type, groups, work_mem) AS name, *
FROM unnest('{hll, tdigest, topk, cms}'::text[]) AS type,
     (VALUES (500, 4), (5000, 4), (5000, 64), (50000, 64)) AS _ (groups, work_mem);

INSERT INTO cases
SELECT name, format('`%s`, %s groups, `work_mem` %sMB', type, rounded(groups), work_mem), 'MB', 1,
       (8 * work_mem * current_setting('hash_mem_multiplier')::float8, NULL)::target
FROM groupings;

INSERT INTO trials
SELECT name, contender, format('SELECT %s FROM events GROUP BY page %% %s', aggregate, groups),
       format('SET work_mem = ''%sMB''', work_mem)
FROM groupings JOIN (VALUES
	('',        'floor',        'count(user_id)'),
	('hll',     'sketches',     'hll_agg(user_id)'),
	('hll',     'DataSketches', 'ds.hll_sketch_build(user_id, 14)'),
	('tdigest', 'sketches',     'tdigest_agg(ms)'),
	('topk',    'sketches',     'topk_agg(url)'),
	('topk',    'topn',         'topn.topn_add_agg(url)'),
	('cms',     'sketches',     'cms_agg(url)')
) AS aggregates (types, contender, aggregate) ON type ~ types
-- The peers are slow, so each gets one grouping, in which it grows large.
WHERE contender IN ('floor', 'sketches') OR (contender, groups, work_mem) IN (('DataSketches', 5000, 4), ('topn', 5000, 64));
