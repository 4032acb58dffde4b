#!/usr/bin/perl
# The guide's recipes for moving from tvondra/tdigest and from topn.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Migration qw(has_extension recipe database_beside check_load_orders);
use Sketches qw(start_server);
use Test::More;

my $node = start_server('main');
my $database;

sub query { my ($sql) = @_; return $node->safe_psql($database, $sql) }

SKIP:
{
	skip 'tvondra/tdigest is not installed', 6 unless has_extension('tdigest');
	$database = database_beside($node, 'tdigest', 'tdigest');

	# The values are so small that the old text form prints them as zeros.
	query($_) for q{
		CREATE TABLE events AS
		SELECT day, 1e-9 * exp(3 * (n * 0.6180339887 % 1)::float8) AS seconds
		FROM generate_series(0, 5) AS day, generate_series(1, (10 ^ day)::int) AS n;
		CREATE TABLE daily AS SELECT day, tdigest(seconds, 200) AS latency FROM events GROUP BY day;
		INSERT INTO daily VALUES (6, NULL)},
	  recipe('tdigest_from_centroids'),
	  "ALTER DATABASE $database SET search_path = public, sketches";

	is(query('SELECT array_agg(tdigest_count(latency) ORDER BY day) FROM daily'),
		'{1,10,100,1000,10000,100000,0}', 'counts are exact, and NULL becomes an empty digest');
	is(query("SELECT DISTINCT sketch_info(latency) -> 'compression' FROM daily WHERE day < 6"),
		200, 'the compression is kept');
	is( query(q{
			SELECT count(*) FROM daily, unnest('{0.01, 0.5, 0.9, 0.99}'::float8[]) AS q
			WHERE tdigest_quantile(latency, q) /
			      (SELECT percentile_cont(q) WITHIN GROUP (ORDER BY seconds)
			       FROM events WHERE day = daily.day) BETWEEN 0.99 AND 1.01}),
		6 * 4, 'quantiles are within 1% of those of the rows');
	is( query(q{
			SELECT tdigest_count(tdigest_union_agg(latency) || (SELECT tdigest_agg(seconds) FROM events))
			FROM daily}),
		2 * 111_111, 'the digests merge with new ones');

	check_load_orders(
		$node, $database,
		ours => q{SELECT s::text::sketches.tdigest, tdigest_count(s), tdigest_quantile(s, 0.9)
		          FROM (SELECT tdigest_agg(seconds) AS s FROM events) AS t},
		theirs => q{SELECT s::text::tdigest, s::float8[], tdigest_count(s)
		            FROM (SELECT tdigest(seconds, 100) AS s FROM events) AS t});
}

# topn's values are plain jsonb: these are as full as its default lets them be.
$database = database_beside($node, 'topn');
query($_) for q{
	CREATE TABLE counts AS
	SELECT day, '/"page" ' || n AS item, 10000000000 * day / n AS count
	FROM generate_series(1, 3) AS day, generate_series(1, 1000) AS n;
	CREATE TABLE popular AS SELECT day, jsonb_object_agg(item, count) AS pages FROM counts GROUP BY day;
	INSERT INTO popular VALUES (4, '{}'), (5, NULL)},
  recipe('topk_weighted_agg');

is( query(q{SELECT count(*) FROM popular, sketches.topk_items(pages, 1000) AS kept, counts
	        WHERE (popular.day, kept.item, kept.count, kept.max_count) =
	              (counts.day, counts.item, counts.count, counts.count)}),
	3000, 'every item of a topn value keeps its count');
is( query(q{SELECT item, count
	        FROM sketches.topk_items((SELECT sketches.topk_union_agg(pages) FROM popular))}),
	query('SELECT item, sum(count) FROM counts GROUP BY 1 ORDER BY 2 DESC LIMIT 10'),
	'the converted days merge, empty and NULL ones included');

done_testing();
