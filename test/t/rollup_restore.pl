#!/usr/bin/perl
# examples/rollup.sql is not misled when a restore hands out OIDs that meant something else before.
# New servers number what they restore alike, so one restore after another brings that about.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use PostgreSQL::Test::Utils;
use Sketches qw(start_server);
use Test::More;

my $servers = 0;
my $node;

sub sql { my ($script) = @_; return $node->safe_psql('postgres', $script) }
sub error_of { my ($script) = @_; return ($node->psql('postgres', $script))[2] }
sub oid_of { my ($table) = @_; return sql("SELECT '$table'::regclass::oid") }
sub new_server { return start_server('server_' . ++$servers, conf => 'client_min_messages = warning') }

sub move_to_new_server
{
	my $dump = $node->basedir . '/dump.sql';

	system_or_bail('pg_dump', "--file=$dump", $node->connstr('postgres'));
	$node->stop;
	$node = new_server();
	sql(slurp_file($dump));
	return;
}

my $refresh = q{CALL rollup.refresh('daily');};
my $left_over = 'SELECT (SELECT count(*) FROM differences), (SELECT count(*) FROM daily_rollup.backlog)';

$node = new_server();
sql(slurp_file($_)) for qw(examples/rollup.sql test/t/lib/ledger.sql);
move_to_new_server();
like(error_of('DROP TABLE p0'), qr/refresh_first\(\) depends on table p0/, 'an unread partition is still guarded after a restore');
sql($refresh);
move_to_new_server();

# The restore also gives each trigger the OID and the transaction number that it had when last seen.
sql("$refresh ALTER TABLE p2 DISABLE TRIGGER USER; CALL add('p2', 2, 10); ALTER TABLE p2 ENABLE ALWAYS TRIGGER daily_rollup;
     ALTER TABLE p2 ENABLE ALWAYS TRIGGER truncate_daily_rollup");
move_to_new_server();
is(sql("$refresh $left_over"), '0|0', 'events that no trigger saw are found after a restore');

my $oid = oid_of('p0');
sql("CALL add('events', 0, 10); CALL add('events', 1, 10)");
move_to_new_server();
is(oid_of('p0'), $oid, 'a partition has kept its OID');
is(sql('SELECT count(*) FROM differences'), 0, 'its queued events count once before a refresh');
is(sql("$refresh $left_over"), '0|0', 'and after it');

sql(q{CALL add('events', 0, 10); CALL add('events', 1, 10); DROP TABLE p0});
move_to_new_server();
is(oid_of('p1'), $oid, 'the next partition has taken the OID of a dropped one');
sql(q{CALL add('events', 1, 10)});
like(error_of('TABLE daily'), qr/events queued for p1 may be those of a dropped partition/, 'reading waits for a refresh');
is(sql("$refresh $left_over"), '0|0', 'which keeps the events of both');

sql(qq{CALL remove('p1', 'true'); DROP TABLE p1; CALL rollup.give_up('daily', $oid, emptied => true)});
is(sql("$refresh $left_over"), '0|0', 'giving up on the second spares the day that it shared with the first');
sql("CALL attach(1, 10); $refresh");
move_to_new_server();
sql($refresh);

# No refresh has seen the new p1, so nothing tells it from the old one.
sql(q{CALL add('events', 1, 10); DROP TABLE p1; CALL attach(1, 10)});
move_to_new_server();
is(oid_of('p1'), $oid, 'a new partition has taken the name and the OID of a dropped one');
my ($if_dropped) = error_of($refresh) =~ /whether they are: (UPDATE [^;]+;)/;
ok($if_dropped, 'a refresh asks whose the events are');
is(sql("$if_dropped $refresh $left_over"), '0|0', 'and keeps them when told');

sql("CALL add('events', 1, 10); CALL add('events', 2, 10); DROP TABLE p1");
move_to_new_server();
is(oid_of('p2'), $oid, 'the last partition has taken the OID of a dropped one');
sql('CREATE TABLE before_the_partitions ()');
move_to_new_server();
is(sql("$refresh $left_over"), '0|0', 'both keep their events through a second restore, which moves the OIDs again');

sql(q{CALL attach(1, 10); CALL add('events', 1, 10)});
sql('UPDATE daily_rollup.queue SET rollup_copy = 0');    # as if restored, with p1 at its old OID
like(error_of($refresh), qr/if they are not, SET rollup_copy = DEFAULT/, 'a refresh asks about a new partition that kept its OID');
is(sql("UPDATE daily_rollup.doubtful SET rollup_copy = DEFAULT; $refresh $left_over"), '0|0', 'and counts its events once');

done_testing();
