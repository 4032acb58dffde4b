-- One item in each statement, through pgbench, beside an exact B-tree of a million.

CREATE TABLE wal_written (trial int NOT NULL REFERENCES trials ON DELETE CASCADE, bytes float8 NOT NULL);

CREATE VIEW one_item_report AS
WITH results AS (
	SELECT figures.*, (SELECT with_unit(round(min(bytes)), 'B') FROM wal_written WHERE trial = id AND name ~ '^add') AS wal
	FROM figures WHERE section = 'one_item'
)
SELECT ours.title AS "Case", ours.shown AS sketches, btree.shown AS "B-tree", ratio(ours.figure, btree.figure) AS "× B-tree",
       ours.wal AS "WAL", btree.wal AS "WAL of the B-tree"
FROM results AS ours JOIN results AS btree USING (name)
WHERE ours.contender = 'sketches' AND btree.contender = 'B-tree' ORDER BY ours.place;

INSERT INTO sections VALUES ('one_item', 'One item at a time', 'latency', 'TABLE one_item_report',
	'One client runs a prepared statement. Each look-up is for an item that is there, which takes the most slices. '
	'The filters have a rate of 1%. WAL is for each add, between checkpoints: after one, the first change to a page '
	'also logs the whole page, of a B-tree as of a shard.');

INSERT INTO fixtures VALUES
	('exact_items', 'SELECT series(1, 1000000) AS item', 'ALTER TABLE exact_items SET LOGGED, ADD PRIMARY KEY (item)');

CREATE TEMPORARY TABLE look_ups (name, title, items, aggregate, question) AS VALUES
	('bloom_1m',     '`bloom` of 1M',                     1e6, 'bloom_agg(n, 0.01, 1000000)',   's @> %s'),
	('bloom_10m',    '`bloom` of 10M',                    1e7, 'bloom_agg(n, 0.01, 10000000)',  's @> %s'),
	('bloom_100m',   '`bloom` of 100M',                   1e8, 'bloom_agg(n, 0.01, 100000000)', 's @> %s'),
	('growing_10m',  '`bloom` of 10M without a capacity', 1e7, 'bloom_agg(n)',                  's @> %s'),
	('cuckoo_1m',    '`cuckoo` of 1M',                    1e6, 'cuckoo_agg(n)',                 's @> %s'),
	('cuckoo_10m',   '`cuckoo` of 10M',                   1e7, 'cuckoo_agg(n)',                 's @> %s'),
	('cuckoo_100m',  '`cuckoo` of 100M',                  1e8, 'cuckoo_agg(n)',                 's @> %s'),
	('cms_dense',    '`cms` of 3M, `epsilon` 1e-6',       3e6, 'cms_agg(n, 1e-6)',              'cms_count(s, %s)'),
	('cms_sparse',   '`cms` of 500,000, `epsilon` 1e-6',  5e5, 'cms_agg(n, 1e-6)',              'cms_count(s, %s)');

INSERT INTO fixtures
SELECT 'one_' || name, format('SELECT %s AS s FROM (SELECT series(1, %s) AS n) AS _', aggregate, items) FROM look_ups;
INSERT INTO cases SELECT 'one_item', 'find_' || name, 'Look-up in a ' || title, 'µs', 3000 FROM look_ups;
INSERT INTO trials
SELECT 'find_' || name, contender, format(E'\\set item random(1, %s)\n%s', most, query)
FROM look_ups, LATERAL (VALUES
	('B-tree',   1e6,   'SELECT EXISTS (SELECT FROM exact_items WHERE item = :item::bigint)'),
	('sketches', items, format('SELECT %s FROM one_%s', format(question, ':item::bigint'), name))
) AS _ (contender, most, query);

-- The shards are those of examples/add_unless_seen.sql. Each is filled with its share of the items
-- directly. A new item cannot tell, and grouping 100M of them by shard would take minutes.
CREATE TEMPORARY TABLE adds (name, size, items, shards) AS VALUES
	('1m', '1M', 1e6, 2048), ('10m', '10M', 1e7, 20480), ('100m', '100M', 1e8, 204800);

INSERT INTO fixtures
SELECT 'shards_' || name,
       format('SELECT shard, (SELECT bloom_agg(n, 0.01, 650) FROM (SELECT generate_series(shard + 1, %s, %s) AS n) AS _) AS s
               FROM generate_series(0, %2$s - 1) AS shard', items, shards),
       format('ALTER TABLE shards_%s SET (fillfactor = 70), SET LOGGED, ADD PRIMARY KEY (shard)', name)
FROM adds;
INSERT INTO fixtures VALUES
	('single_row', 'SELECT bloom_agg(n, 0.01, 1100000) AS s FROM series(1, 1000000) AS n', 'ALTER TABLE single_row SET LOGGED');

INSERT INTO cases
SELECT 'one_item', 'add_' || name, format('Add to a `bloom` of %s in %s rows', size, rounded(shards)), 'µs', 3000 FROM adds
UNION ALL VALUES ('one_item', 'add_single_row', 'Add to a `bloom` of 1M in one row', 'µs', 10);

WITH statements (name, ours) AS (
	SELECT 'add_' || name, format('UPDATE shards_%s SET s = bloom_add(s, :item::bigint) '
	                              'WHERE shard = sketch_shard(:item::bigint, %s) AND NOT s @> :item::bigint', name, shards)
	FROM adds
	UNION ALL VALUES ('add_single_row', 'UPDATE single_row SET s = bloom_add(s, :item::bigint)')
)
INSERT INTO trials
SELECT name, contender, E'\\set item random(1000000000, 1000000000000)\n' || query
FROM statements, LATERAL (VALUES
	('B-tree', 'INSERT INTO exact_items VALUES (:item::bigint) ON CONFLICT DO NOTHING'), ('sketches', ours)
) AS _ (contender, query);
