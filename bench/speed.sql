-- The speed cases of bench/run. Peers run at our precision, in the fastest form found for them.

INSERT INTO fixtures VALUES
	('members',        'SELECT 2 * i AS id FROM series(1, 1000000) AS i'),
	('url_counts',     'SELECT url, count(*) FROM events GROUP BY url'),
	('stored_bloom',   'SELECT bloom_agg(id, 0.01, 1000000) AS sized, bloom_agg(id) AS unsized FROM members'),
	('stored_cuckoo',  'SELECT cuckoo_agg(id, 0.01, 1000000) AS sized, cuckoo_agg(id) AS unsized FROM members'),
	('stored_cms',     'SELECT cms_agg(url) AS s FROM events'),
	('hll_days',       'SELECT day, hll_agg(user_id) AS s FROM events GROUP BY day'),
	('pghll_days',     'SELECT day, pghll.hll_add_agg(pghll.hll_hash_bigint(user_id), 14, 5) AS s FROM events GROUP BY day'),
	('ds_days',        'SELECT day, ds.hll_sketch_build(user_id, 14, 4) AS s FROM events GROUP BY day'),
	('hll_copies',     'SELECT s FROM series(1, 10), hll_days'),
	('pghll_copies',   'SELECT s FROM series(1, 10), pghll_days'),
	('ds_copies',      'SELECT s FROM series(1, 10), ds_days'),
	('tdigest_parts',  'SELECT tdigest_agg(ms) AS s FROM events GROUP BY day, site'),
	('tvondra_parts',  'SELECT tvondra.tdigest(ms, 100) AS s FROM events GROUP BY day, site'),
	('kll_parts',      'SELECT ds.kll_double_sketch_build(ms) AS s FROM events GROUP BY day, site');

INSERT INTO cases VALUES
	('rollup',              'Daily rollup: `hll`, `tdigest` and `topk`', 'ms', 1,     (3, 'floor'),                 (2, 'floor')),
	('hll_bigint',          '`hll_agg(bigint)`',                         'ns', :rows, (1/2.0, 'postgresql-hll'),    (1/4.0, 'postgresql-hll')),
	('hll_text',            '`hll_agg(text)`',                           'ns', :rows, (1/3.0, 'postgresql-hll'),    (1/8.0, 'postgresql-hll')),
	('hll_groups',          '`hll_agg` into 50,000 groups',              'ms', 1,     (1/2.0, 'postgresql-hll'),    (1.4, 'floor')),
	('hll_union',           '`hll_union_agg`, each dense sketch',        'µs', 3650,  (1/4.0, 'postgresql-hll'),    (1/6.0, 'postgresql-hll')),
	('hll_count',           '`hll_count`, each dense sketch',            'µs', 3650,  (1/5.0, 'postgresql-hll'),    (1/10.0, 'postgresql-hll')),
	('hll_sliding',         'Sliding 30-day count over a year',          'ms', 1,     (1/4.0, 'postgresql-hll'),    (1/10.0, 'postgresql-hll')),
	('tdigest_agg',         '`tdigest_agg`',                             'ns', :rows, (1/4.0, 'tvondra/tdigest'),   (1.4, 'floor')),
	('tdigest_union',       '`tdigest_union_agg`, each digest',          'µs', 7300,  (2/3.0, 'tvondra/tdigest'),   (1/3.0, 'tvondra/tdigest')),
	('topk_agg',            '`topk_agg(text, 100)`',                     'ns', :rows, (2.2, 'floor'),               (1.7, 'floor')),
	('cms_agg',             '`cms_agg(text)`',                           'ns', :rows, (1.6, 'floor'),               (1.3, 'floor')),
	('bloom_agg_sized',     '`bloom_agg` with a capacity',               'ns', :rows, (1.9, 'floor'),               (1.5, 'floor')),
	('bloom_agg',           '`bloom_agg` without a capacity',            'ns', :rows, (2.2, 'floor'),               (1.7, 'floor')),
	('cuckoo_agg',          '`cuckoo_agg`',                              'ns', :rows, (2.3, 'floor'),               (1.6, 'floor')),
	('bloom_probe_sized',   'Probing a 1M `bloom` with a capacity',      'ns', :rows, (2, 'floor'),                 (1.5, 'floor')),
	('bloom_probe',         'Probing a 1M `bloom` without a capacity',   'ns', :rows, (2, 'floor'),                 (1.5, 'floor')),
	('cuckoo_probe_sized',  'Probing a 1M `cuckoo` with a capacity',     'ns', :rows, (2, 'floor'),                 (1.5, 'floor')),
	('cuckoo_probe',        'Probing a 1M `cuckoo` without a capacity',  'ns', :rows, (2, 'floor'),                 (1.5, 'floor')),
	('cms_probe',           'Probing a `cms`',                           'ns', :rows, (2, 'floor'),                 (1.5, 'floor'));

-- 100 counters, as topk_agg keeps by default.
INSERT INTO trials VALUES
	('rollup', 'hll + tdigest + topn',
	 'SELECT pghll.hll_add_agg(pghll.hll_hash_bigint(user_id), 14, 5), tvondra.tdigest(ms, 100), topn.topn_add_agg(url)
	  FROM events GROUP BY day, site',
	 'SET topn.number_of_counters = 100');

INSERT INTO trials VALUES
	('rollup', 'DataSketches',
	 'SELECT ds.hll_sketch_build(user_id, 14), ds.kll_double_sketch_build(ms), ds.frequent_strings_sketch_build(8, url)
	  FROM events GROUP BY day, site'),
	('rollup', 'floor',    'SELECT count(user_id), count(ms), count(url) FROM events GROUP BY day, site'),
	('rollup', 'sketches', 'SELECT hll_agg(user_id), tdigest_agg(ms), topk_agg(url) FROM events GROUP BY day, site'),

	('hll_bigint', 'floor',          'SELECT count(user_id) FROM events'),
	('hll_bigint', 'sketches',       'SELECT hll_agg(user_id) FROM events'),
	('hll_bigint', 'postgresql-hll', 'SELECT pghll.hll_add_agg(pghll.hll_hash_bigint(user_id), 14, 5) FROM events'),
	('hll_bigint', 'DataSketches',   'SELECT ds.hll_sketch_build(user_id, 14, 8) FROM events'),

	('hll_text', 'floor',          'SELECT count(url) FROM events'),
	('hll_text', 'sketches',       'SELECT hll_agg(url) FROM events'),
	('hll_text', 'postgresql-hll', 'SELECT pghll.hll_add_agg(pghll.hll_hash_text(url), 14, 5) FROM events'),
	('hll_text', 'DataSketches',   'SELECT ds.hll_sketch_build(url, 14, 8) FROM events'),

	('hll_groups', 'floor',          'SELECT count(user_id) FROM events GROUP BY page'),
	('hll_groups', 'sketches',       'SELECT hll_agg(user_id) FROM events GROUP BY page'),
	('hll_groups', 'postgresql-hll', 'SELECT pghll.hll_add_agg(pghll.hll_hash_bigint(user_id), 14, 5) FROM events GROUP BY page'),
	('hll_groups', 'DataSketches',   'SELECT ds.hll_sketch_build(user_id, 14) FROM events GROUP BY page'),

	('hll_union', 'sketches',       'SELECT hll_union_agg(s) FROM hll_copies'),
	('hll_union', 'postgresql-hll', 'SELECT pghll.hll_union_agg(s) FROM pghll_copies'),
	('hll_union', 'DataSketches',   'SELECT ds.hll_sketch_union(s, 14, 8) FROM ds_copies'),

	('hll_count', 'sketches',       'SELECT hll_count(s) FROM hll_copies'),
	('hll_count', 'postgresql-hll', 'SELECT pghll.hll_cardinality(s) FROM pghll_copies'),
	('hll_count', 'DataSketches',   'SELECT ds.hll_sketch_get_estimate(s) FROM ds_copies'),

	-- DataSketches crashes the server when it is used as a window function.
	('hll_sliding', 'sketches',       'SELECT hll_count(hll_union_agg(s) OVER (ORDER BY day ROWS 29 PRECEDING)) FROM hll_days'),
	('hll_sliding', 'postgresql-hll', 'SELECT pghll.hll_cardinality(pghll.hll_union_agg(s) OVER (ORDER BY day ROWS 29 PRECEDING)) FROM pghll_days'),

	('tdigest_agg', 'floor',            'SELECT count(ms) FROM events'),
	('tdigest_agg', 'sketches',         'SELECT tdigest_agg(ms) FROM events'),
	('tdigest_agg', 'tvondra/tdigest',  'SELECT tvondra.tdigest(ms, 100) FROM events'),
	('tdigest_agg', 'DataSketches KLL', 'SELECT ds.kll_double_sketch_build(ms) FROM events'),

	('tdigest_union', 'sketches',         'SELECT tdigest_union_agg(s) FROM tdigest_parts'),
	('tdigest_union', 'tvondra/tdigest',  'SELECT tvondra.tdigest(s) FROM tvondra_parts'),
	('tdigest_union', 'DataSketches KLL', 'SELECT ds.kll_double_sketch_merge(s) FROM kll_parts'),

	('topk_agg', 'floor',        'SELECT count(url) FROM events'),
	('topk_agg', 'sketches',     'SELECT topk_agg(url, 100) FROM events'),
	('topk_agg', 'topn',         'SELECT topn.topn_add_agg(url) FROM events'),
	('topk_agg', 'DataSketches', 'SELECT ds.frequent_strings_sketch_build(11, url) FROM events'),

	('cms_agg', 'floor',          'SELECT count(url) FROM events'),
	('cms_agg', 'sketches',       'SELECT cms_agg(url) FROM events'),
	('cms_agg', 'exact GROUP BY', 'SELECT url, count(*) FROM events GROUP BY url'),

	('cms_probe', 'floor',           'SELECT count(url) FROM events'),
	('cms_probe', 'sketches',        'SELECT count(*) FROM events WHERE cms_count((SELECT s FROM stored_cms), url) > 5000'),
	('cms_probe', 'exact hash join', 'SELECT count(*) FROM events JOIN url_counts USING (url) WHERE count > 5000');

-- Half of the probes find their item.
INSERT INTO trials
SELECT name, contender, query
FROM (VALUES
	('bloom_agg_sized',    'SELECT bloom_agg(user_id, 0.01, 2000000) FROM events'),
	('bloom_agg',          'SELECT bloom_agg(user_id) FROM events'),
	('cuckoo_agg',         'SELECT cuckoo_agg(user_id) FROM events'),
	('bloom_probe_sized',  'SELECT count(*) FROM events WHERE (SELECT sized FROM stored_bloom) @> user_id'),
	('bloom_probe',        'SELECT count(*) FROM events WHERE (SELECT unsized FROM stored_bloom) @> user_id'),
	('cuckoo_probe_sized', 'SELECT count(*) FROM events WHERE (SELECT sized FROM stored_cuckoo) @> user_id'),
	('cuckoo_probe',       'SELECT count(*) FROM events WHERE (SELECT unsized FROM stored_cuckoo) @> user_id')
) AS filters (name, ours),
LATERAL (VALUES ('floor', 'SELECT count(user_id) FROM events'), ('sketches', ours)) AS _ (contender, query);

INSERT INTO trials VALUES
	('bloom_agg',    'exact GROUP BY',       'SELECT user_id FROM events GROUP BY user_id'),
	('cuckoo_agg',   'exact GROUP BY',       'SELECT user_id, count(*) FROM events GROUP BY user_id'),
	('bloom_probe',  'exact hash semi-join', 'SELECT count(*) FROM events WHERE user_id IN (SELECT id FROM members)'),
	('cuckoo_probe', 'exact hash semi-join', 'SELECT count(*) FROM events WHERE user_id IN (SELECT id FROM members)');
