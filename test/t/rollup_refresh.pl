#!/usr/bin/perl
# A refresh of examples/rollup.sql uses the plan node, copes with a slow writer and with being
# stopped, can be read on a standby, and runs from pg_cron as docs/rollup.md says.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Markdown qw(sql_blocks);
use Migration qw(has_extension);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Sketches qw(start_server);
use Test::More;

my $node = start_server('main', allows_streaming => 1, conf => "max_prepared_transactions = 1\nclient_min_messages = warning");

sub sql { my ($script) = @_; return $node->safe_psql('postgres', $script) }

sub is_right
{
	my ($name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is(sql('SELECT (SELECT count(*) FROM differences), (SELECT count(*) FROM daily_rollup.backlog)'), '0|0', $name);
}

# The plans of all statements that the script runs.
sub plans_of
{
	my ($script) = @_;

	$node->psql(
		'postgres', qq{
		LOAD 'auto_explain';
		SET auto_explain.log_min_duration = 0;
		SET auto_explain.log_nested_statements = on;
		SET auto_explain.log_level = warning;
		$script}, stderr => \my $plans, on_error_die => 1);
	return $plans;
}

sub batched { my ($table) = @_; return qr/Custom Scan \(BatchAgg\).*\n.*Group Key.*\n.*Scan.* on $table\b/ }

sql(slurp_file($_)) for qw(examples/rollup.sql test/t/lib/ledger.sql);
my $refresh = q{CALL rollup.refresh('daily')};

sql(q{CALL attach(4, 20000); ANALYZE events});
like(plans_of($refresh), batched('p4'), 'BatchAgg reads a backfill');
sql(q{VACUUM ANALYZE daily_rollup.queue; CALL add('events', 1, 20000)});
like(plans_of($refresh), batched('queue'), 'BatchAgg reads the queue, though it was empty when last analyzed');
is_right('and their answers are right');

# A prepared transaction is a slow writer. A refresh does not wait for it.
sql(qq{
	BEGIN; CALL add('events', 1, 10); CALL remove('events', 'id % 7 = 0'); PREPARE TRANSACTION 'slow';
	CALL add('events', 1, 10); CALL remove('events', 'id % 7 = 1');
	$refresh;
	COMMIT PREPARED 'slow';
	$refresh});
is_right('a writer that commits after a refresh of its days');

# The second step fails after it has emptied its share of the queue.
sql(q{
	CALL add('events', 0, 100);
	ALTER TABLE daily_rollup.parts ADD CONSTRAINT fails CHECK (rollup_day <> '2026-03-02') NOT VALID});
like(($node->psql('postgres', $refresh))[2], qr/violates check constraint "fails"/, 'a refresh fails halfway');
is(sql(q{SELECT max(day), (SELECT count(*) FROM differences) FROM daily_rollup.backlog}),
	'2026-03-02|0', 'its first step is kept, and the view is right');
sql(qq{ALTER TABLE daily_rollup.parts DROP CONSTRAINT fails; $refresh; $refresh});
is_right('retries count nothing twice');

my $standby = PostgreSQL::Test::Cluster->new('standby');

sql(q{CALL add('events', 2, 10); CALL remove('events', 'id % 7 = 2')});
$node->backup('copy');
$standby->init_from_backup($node, 'copy', has_streaming => 1);
$standby->start;
is($standby->safe_psql('postgres', 'SELECT (SELECT count(*) FROM differences), EXISTS (TABLE daily_rollup.backlog)'),
	'0|t', 'a standby reads the view, with its backlog');
$standby->stop;

SKIP:
{
	skip 'pg_cron is not installed', 1 if !has_extension('pg_cron');

	# The job runs at the start of a minute, which is too long to wait, or else when the server starts.
	my ($schedule) = map { $_->{sql} } sql_blocks('docs/rollup.md', 'sql peer');

	$schedule =~ s/\Q* * * * *\E/\@reboot/ if !$ENV{ROLLUP_WAIT_FOR_CRON};
	$node->append_conf('postgresql.conf', "shared_preload_libraries = pg_cron\ncron.host = '" . $node->host . q{'});
	$node->restart;
	sql("CALL attach(3, 100); CALL add('events', 1, 10); $schedule");
	$node->restart;
	$node->poll_query_until('postgres', q{SELECT count(*) > 0 FROM cron.job_run_details WHERE status IN ('succeeded', 'failed')});
	note sql('SELECT command, status, return_message, start_time FROM cron.job_run_details');
	is_right('pg_cron runs the refresh');
}

done_testing();
