#!/usr/bin/perl
# examples/rollup.sql agrees with exact SQL at every moment, while sessions run seeded random
# scripts at once, through crashes and a dump. ROLLUP_SEED and ROLLUP_ROUNDS give other runs.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use IPC::Run;
use PostgreSQL::Test::Utils;
use Sketches qw(start_server new_database);
use Test::More;

my $SEED = $ENV{ROLLUP_SEED} // 1;
my $ROUNDS = $ENV{ROLLUP_ROUNDS} // 3;
my $STEPS = 30;

my $node = start_server('main', conf => "deadlock_timeout = 50ms\nclient_min_messages = warning\njit = off");
my $database = 'postgres';
my $copied_id = 0;
my $sessions_started = 0;

sub sql { my ($script) = @_; return $node->safe_psql($database, $script) }
sub pick { my @choices = @_; return $choices[ rand @choices ] }
sub pause { return sprintf 'DO $$BEGIN PERFORM pg_sleep(%.3f); END$$;', rand 0.02 }
sub some_events { return 'id % 61 = ' . int rand 61 }

sub copy
{
	my $rows = join '', map { sprintf "%d\t2026-03-%02d 12:00+00\t1\t%d\t7\n", --$copied_id, 1 + rand 12, rand 500 } 1 .. 20;
	my $file = $node->basedir . "/copy$copied_id.tsv";

	append_to_file($file, $rows);
	return join '', map { "\\copy $_ (id, ts, site, user_id, ms) FROM '$file'\n" } qw(events ledger);
}

sub write_step
{
	my $p = int rand 5;

	return pick(
		sub { "CALL add('events', $p, 1);" },
		sub { "CALL add('events', $p, 40);" },
		sub { "CALL add_directly($p);" },
		sub { "SAVEPOINT s; CALL add('events', $p, 5); ROLLBACK TO s;" },
		\&copy,
		sub { "CALL remove('events', '" . some_events() . q{');} },
		sub { "CALL remove('events', 'ts BETWEEN start_of($p) AND start_of($p.5)');" },
		sub { "CALL change('user_id = user_id + 1, ms = 200', '" . some_events() . q{');} },
		sub { "CALL change('ts = start_of($p.3)', '" . some_events() . q{');} },
		sub { 'SET LOCAL rollup.keep_history = on; DELETE FROM events WHERE ' . some_events() . '; RESET rollup.keep_history;' },
	)->();
}

sub isolation { return pick('READ COMMITTED', 'READ COMMITTED', 'REPEATABLE READ') }

my %step_of = (
	writer => sub {
		join "\n", 'BEGIN;', write_step(), pause(), write_step(), pick(('COMMIT;') x 4, 'ROLLBACK;');
	},
	refresher => sub {
		sprintf "SET default_transaction_isolation = '%s';\nCALL rollup.refresh('daily', %s);\n%s",
		  isolation(), pick('NULL', 'NULL', 2), pause();
	},
	reader => sub { "SELECT 'differences: ' || count(*) FROM differences;\n" . pause() },
	keeper => sub { sprintf "CALL rearrange(%d, '%s');\n%s", rand 5, pick(qw(drop drop replace detach)), pause() x 4 });

sub start_session
{
	my ($role) = @_;
	my $script = sprintf "DO \$\$BEGIN PERFORM setseed(%f); END\$\$;\n", rand;
	my %session;

	$script .= $step_of{$role}->() . "\n" for 1 .. $STEPS;
	$session{file} = $node->basedir . "/$role-" . ++$sessions_started . '.sql';
	append_to_file($session{file}, $script);
	$session{process} = IPC::Run::start(
		[ qw(psql --no-psqlrc --quiet --no-align --tuples-only --set=VERBOSITY=terse --file), $session{file}, $node->connstr($database) ],
		'>&', "$session{file}.out");
	return \%session;
}

sub is_right
{
	my ($name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is(sql('SELECT count(*) FROM differences'), 0, "$name: right before a refresh");
	is( sql(q{CALL rollup.refresh('daily');
	          SELECT (SELECT count(*) FROM differences), (SELECT count(*) FROM daily_rollup.backlog),
	                 (SELECT sum(views) FROM daily_rollup.folded) - (SELECT count(*) FROM ledger)}),
		'0|0|0', "$name: right after it, with nothing left");
	return;
}

sql(slurp_file($_)) for qw(examples/rollup.sql test/t/lib/ledger.sql);
sql(<<'SQL');
CREATE PROCEDURE add_directly(p int) LANGUAGE plpgsql AS $$
BEGIN
	LOCK ONLY events IN ACCESS SHARE MODE;
	CALL add(coalesce(to_regclass('p' || p)::text, 'other'), p, 10);
END $$;

CREATE PROCEDURE rearrange(p int, action text) LANGUAGE plpgsql AS $$
DECLARE
	partition regclass := to_regclass('p' || p);
BEGIN
	LOCK events;
	IF partition IS NULL THEN
		CALL attach(p, 30);
	ELSIF action = 'detach' THEN
		EXECUTE format('ALTER TABLE events DETACH PARTITION %s', partition);
		CALL add('p' || p, p, 10);
		CALL remove('p' || p, 'id % 7 = 0');
		EXECUTE format('ALTER TABLE events ATTACH PARTITION %s %s', partition, bounds(p));
	ELSIF partition <> ALL (daily_rollup.refresh_first())
	      AND NOT EXISTS (SELECT FROM daily_rollup.backlog WHERE leaf = partition AND reread) THEN
		CALL add('events', p, 5);
		EXECUTE format('DROP TABLE %s', partition);
		IF action = 'replace' THEN
			EXECUTE format('CREATE TABLE p%s PARTITION OF events %s', p, bounds(p));
		END IF;
	END IF;
END $$;
SQL

srand $SEED;
for my $round (1 .. $ROUNDS)
{
	my $ids = sql('SELECT last_value + 300 FROM ids');
	my @sessions = map { start_session($_) } qw(writer writer writer refresher refresher reader keeper);
	my $crashes = $round % 3 == 2;

	if ($crashes)
	{
		$node->poll_query_until($database, "SELECT last_value > $ids FROM ids") or BAIL_OUT('the writers are stuck');
		$node->stop('immediate');
	}
	$_->{process}->finish for @sessions;
	$node->start if $crashes;

	# The writers and the keeper deadlock among themselves now and then, which undoes a transaction.
	my @lines = map { split /\n/, slurp_file("$_->{file}.out") } @sessions;
	my @errors = grep { /ERROR/ && !/deadlock detected|current transaction is aborted|moved to another partition|savepoint "s"/ } @lines;
	my @readings = grep { /^differences/ } @lines;

	note scalar(grep { /deadlock detected/ } @lines), ' deadlocks';
	is_deeply([ grep { !/: 0$/ } @readings ], [], "round $round: each of " . @readings . ' readings is right');
	if (!$crashes)
	{
		is_deeply(\@errors, [], "round $round: no errors");
		cmp_ok(scalar @readings, '>', $STEPS / 2, "round $round: the reader got through");
	}

	if ($round % 3 == 0)
	{
		# The dump holds queued events, deleted and expired ones, and those of a partition that is gone.
		sql(q{CALL attach(9, 10); CALL rollup.refresh('daily'); CALL add('events', 9, 10); DROP TABLE p9;
		      CALL add('events', 1, 10); CALL remove('events', 'id % 9 = 0');
		      SET rollup.keep_history = on; DELETE FROM events WHERE id % 9 = 2});
		my $dump = $node->basedir . "/dump-$round";

		system_or_bail('pg_dump', '--format=custom', "--file=$dump", $node->connstr($database));
		$database = new_database($node, "restored_$round");
		system_or_bail('pg_restore', '--exit-on-error', '--jobs=2', '--dbname=' . $node->connstr($database), $dump);
		sql(q{CALL add('events', 2, 10); CALL remove('events', 'id % 9 = 1')});
	}
	is_right("round $round");
}
is(sql('SELECT (SELECT count(*) FROM ledger) > (SELECT count(*) FROM events)'), 't', 'history has outlived some events');

done_testing();
