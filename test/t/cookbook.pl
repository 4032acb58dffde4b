#!/usr/bin/perl
# Each recipe in examples/ agrees with exact SQL over the raw events.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use PostgreSQL::Test::Utils;
use Sketches qw(start_server);
use Test::More;

# An automatic ANALYZE would hold back the watermark. A prepared transaction is a slow writer.
my $node = start_server('main', conf => "autovacuum = off\nmax_prepared_transactions = 1");

sub sql
{
	my ($script) = @_;

	return $node->safe_psql('postgres', $script);
}

# The recipes must not depend on the session's time zone, so they get an awkward one.
sub run_example
{
	my ($name) = @_;

	local $ENV{PGTZ} = 'Pacific/Chatham';
	return sql(slurp_file("examples/$name.sql"));
}

# The query has so many rows, and the condition is true for each.
sub holds
{
	my ($name, $rows, $condition, $query) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql("SELECT count(*), count(*) FILTER (WHERE $condition) FROM $query"),
		"$rows|$rows", $name);
}

# The exact figures for each value of an expression over a table of events, as "exact".
sub exact_by
{
	my ($key, $table) = @_;

	return "(SELECT $key AS key, count(*) AS views, count(DISTINCT user_id) AS visitors FROM "
	  . ($table // 'events')
	  . ' GROUP BY 1) AS exact';
}

# Three standard errors of a default hll.
sql(q{CREATE FUNCTION near(estimate bigint, truth bigint) RETURNS boolean
	  RETURN abs(estimate - truth) <= greatest(1, 0.025 * truth)});
my $counts_agree = 'got.views = exact.views AND near(got.visitors, exact.visitors)';
my $sketches_agree = 'got.views = exact.views AND near(hll_count(got.visitors), exact.visitors)'
  . ' AND tdigest_count(got.latency) = exact.views';

run_example($_) for qw(events daily);
sql(q{CALL rebuild_days('2026-02-10', '2026-02-20')});
holds('daily, with days rebuilt twice',
	59, $sketches_agree, 'daily AS got FULL JOIN ' . exact_by('ts::date') . ' ON day = key');

run_example('periods');
my %periods = (day => 59, week => 10, month => 2);
holds("traffic by $_", $periods{$_}, $counts_agree,
	"traffic('$_') AS got FULL JOIN " . exact_by("date_trunc('$_', ts)::date") . ' ON start = key')
  for sort keys %periods;

run_example('sliding');
holds(
	"visitors over $_ days", 12, "near(last_${_}_days, exact)", qq{
	active_visitors, LATERAL (SELECT count(DISTINCT user_id) AS exact FROM events
	                          WHERE ts >= day + 1 - $_ AND ts < day + 1) AS truth
	WHERE (day - '2026-02-01') % 5 = 0}) for 7, 30;

run_example('time_zones');
holds("days in $_", 60, $counts_agree,
	"local_days('$_') AS got FULL JOIN " . exact_by("(ts AT TIME ZONE '$_')::date") . ' ON day = key')
  for qw(America/New_York Asia/Kathmandu);

run_example('retention');
holds(
	'retention', 7, 'abs(returned - exact) <= 1 AND exact BETWEEN at_least AND at_most', q{
	retention, LATERAL (
		SELECT count(*) AS exact
		FROM (SELECT user_id FROM events WHERE ts >= day AND ts < day + 1
		      INTERSECT
		      SELECT user_id FROM events
		      WHERE ts >= day + days_later AND ts < day + days_later + 1) AS both_days) AS truth
	WHERE day = '2026-03-01'});

run_example('slo');
holds(
	'the SLO report', 59, q{
	abs(p50 / exact[1] - 1) < 0.03 AND p99 BETWEEN exact[2] AND exact[3]
	AND abs(in_time - exact_in_time) < 0.003 AND abs(budget_used - exact_budget) < 0.1}, q{
	slo,
	LATERAL (SELECT percentile_cont('{0.5, 0.988, 0.992}'::float8[]) WITHIN GROUP (ORDER BY ms),
	                avg((ms <= 750)::int)
	         FROM events WHERE ts >= day AND ts < day + 1) AS one_day (exact, exact_in_time),
	LATERAL (SELECT avg((ms > 750)::int) / 0.01
	         FROM events WHERE ts >= day - 27 AND ts < day + 1) AS period (exact_budget)});

like(run_example('trending'), qr{\A/launch\|}, 'the new page trends');
holds(
	'trending pages', 10, 'views = today AND round(7 * usual) BETWEEN before AND before + 7', q{
	trending('2026-03-31') JOIN (
		SELECT url, count(*) FILTER (WHERE ts >= '2026-03-31') AS today,
		       count(*) FILTER (WHERE ts < '2026-03-31') AS before
		FROM events WHERE ts >= '2026-03-24' GROUP BY url) AS exact USING (url)});

run_example('tiers');
my $tiers = q{history AS got, LATERAL (
	SELECT count(*) AS views, count(DISTINCT user_id) AS visitors FROM events
	WHERE ts >= start AND ts < start + ('1 ' || grain)::interval) AS exact};
holds('hours, days and months', 48 + 29 + 1, $sketches_agree, $tiers);
sql(q{
	INSERT INTO events VALUES ('2026-02-03 10:30+00', 30000, '/', 1);
	INSERT INTO history VALUES ('hour', '2026-02-03 10:00+00', 1, hll_add(NULL, 30000), tdigest_add(NULL, 1));
	CALL age_history('2026-06-01');
	CALL age_history('2026-06-01')});
holds('a late hour joins its month, once', 2, $sketches_agree, $tiers);
is(sql(q{CALL age_history('2028-02-15'); SELECT start::date FROM history}),
	'2026-03-01', 'old months expire');

run_example('late_events');
sql(q{
	BEGIN;
	INSERT INTO events VALUES ('2026-02-03 23:59+00', 30001, '/', 1);
	PREPARE TRANSACTION 'slow';
	INSERT INTO events VALUES ('2026-02-03 23:59+00', 30002, '/', 1);
	CALL rebuild_stale_days();
	COMMIT PREPARED 'slow';
	CALL rebuild_stale_days()});
holds('late events, one of them committed after a rebuild',
	59, $sketches_agree, 'daily AS got FULL JOIN ' . exact_by('ts::date') . ' ON day = key');

run_example('incremental');
my $running = 'running AS got FULL JOIN ' . exact_by('ts::date', 'requests') . ' ON day = key';
my $write = q{INSERT INTO requests SELECT * FROM events WHERE ts < '2026-02-03' AND ms = };
sql(qq{
	BEGIN; $write 50; PREPARE TRANSACTION 'slow';
	$write 60;
	CALL catch_up();
	COMMIT PREPARED 'slow';
	BEGIN; CALL catch_up(); ROLLBACK;
	CALL catch_up();
	CALL catch_up()});
holds('incremental, with a slow writer, a failed run and a repeated one',
	2, $sketches_agree, $running);
$node->pgbench(
	'--no-vacuum --client=8 --transactions=50 --random-seed=1',
	0, [], [],
	'writers beside runs',
	{
		write => "\\set ms random(30, 90)\nBEGIN;\n$write :ms;\n\\sleep 1 ms\nCOMMIT;",
		catch_up => 'CALL catch_up()'
	});
sql('CALL catch_up()');
holds('incremental, under concurrent writers and runs', 2, $sketches_agree, $running);

run_example('materialized_view');
sql(q{DELETE FROM events WHERE user_id % 3 = 0; REFRESH MATERIALIZED VIEW CONCURRENTLY by_page});
holds('a materialized view', sql('SELECT count(DISTINCT url) FROM events'),
	$sketches_agree, 'by_page AS got FULL JOIN ' . exact_by('url') . ' ON url = key');

done_testing();
