#!/usr/bin/perl
# A database of release 1.0 keeps its answers through each step of an update, and the updated
# extension is the same as a fresh one.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Digest::SHA qw(sha256_hex);
use PostgreSQL::Test::Utils;
use Sketches qw(start_server new_database);
use Test::More;

my $released = 'test/fixtures/1.0';

# Users have these in their databases. If one differs, put it back: do not change its checksum.
my %checksums = (
	'sql/released/sketches--1.0.sql' =>
	  '137593bdafe0aa852584508b42b00e5c8790cc0c18c55733fc2aa8b45d81c786',
	'test/fixtures/1.0/dump.sql' =>
	  'd325544840a85e4c674328e61a99c4b651c997e6122ce031daf35d3c1f111eca',
	'test/fixtures/1.0/answers.txt' =>
	  'e81ad16009ab3bdf92afdfc46acfd13de5b93c06b93c499c4750aecdd6ab4f6d',);
is(sha256_hex(slurp_file($_)), $checksums{$_}, "$_ is as released") for sort keys %checksums;

my @fixtures = split /^/, slurp_file('test/fixtures/sketches.tsv');
is( sha256_hex(@fixtures[ 0 .. 56 ]),
	'8138798d97ffc76e4ceb8319daf37f9de8f110344746bbd509a9b3cd4f8c93bb',
	'sketches.tsv starts with the lines of 1.0');

my $node = start_server('main');

sub by_topic
{
	my ($output) = @_;
	my %rows;

	push @{ $rows{s/\|.*//r} }, $_ for split /\n/, $output;
	return \%rows;
}

sub answers_as_released
{
	my ($database, $version, $name) = @_;
	my $expected = by_topic(slurp_file("$released/answers.txt"));
	my $got = by_topic($node->safe_psql($database, slurp_file("$released/questions.sql")));

	is( $node->safe_psql($database, q{SELECT extversion FROM pg_extension WHERE extname = 'sketches'}),
		$version, "$name: version $version");
	is_deeply($got->{$_}, $expected->{$_}, "$name: $_") for sort keys %$expected;
	return;
}

my $current = $node->safe_psql('postgres',
	q{SELECT default_version FROM pg_available_extensions WHERE name = 'sketches'});

# The dump's own CREATE EXTENSION does nothing if the extension is there already.
my $old = new_database($node, 'old');
$node->safe_psql($old, q{CREATE EXTENSION sketches VERSION '1.0';} . slurp_file("$released/dump.sql"));
answers_as_released($old, '1.0', 'before the update');

$node->safe_psql($old, 'ALTER EXTENSION sketches UPDATE');
answers_as_released($old, $current, 'after the update');

# Things that 1.0 allowed, or that only the new catalog can describe.
my $risky = new_database($node, 'risky');
$node->safe_psql(
	$risky, q{
	CREATE EXTENSION sketches VERSION '1.0';
	CREATE TYPE mood AS ENUM ('sad');
	CREATE TABLE people (mood mood, name text, seen bloom,
	                     made hll GENERATED ALWAYS AS (hll_add(item => (1, mood), sketch => NULL)) STORED,
	                     usual hll DEFAULT hll_add(NULL, 'sad'::mood));
	CREATE INDEX by_mood ON people ((seen @> mood));
	CREATE INDEX by_moods ON people (name) WHERE seen @> ANY (ARRAY[mood]);
	CREATE INDEX by_names ON people (mood) WHERE seen @> ANY (ARRAY[name]);
	CREATE INDEX by_name ON people ((seen @> name), mood)});
like(($node->psql($risky, 'CREATE TABLE typed (s hll(14, bigint))'))[2],
	qr/HINT:  Run ALTER EXTENSION/, 'an item type in a column needs the update');
like(
	($node->psql($risky, 'ALTER EXTENSION sketches UPDATE'))[2],
	qr/wrong: column made of table people, index by_mood, index by_moods$/m,
	'the update names what depends on a label');
is( $node->psql(
		$risky,
		'DROP INDEX by_mood, by_moods; ALTER TABLE people ALTER made DROP EXPRESSION; ALTER EXTENSION sketches UPDATE'),
	0, 'and runs once its hint is followed');
$node->safe_psql($old, q{CREATE TABLE typed (a hll(12, bigint, pghll), b bloom('row(text, uuid)'), c topk(50, text)[])});

my $dump = $node->basedir . '/updated.sql';
$node->command_ok([ 'pg_dump', "--file=$dump", $old ], 'the updated database can be dumped');
$node->safe_psql(new_database($node, 'restored'), slurp_file($dump));
answers_as_released('restored', $current, 'restored after the update');
is( $node->safe_psql(
		'restored',
		q{SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'typed'::regclass AND attnum > 0}),
	"hll(12,bigint,pghll)\nbloom('row(text, uuid)')\ntopk(50,text)[]",
	'typed columns survive a dump');

$node->safe_psql(new_database($node, 'from_old_dump'), slurp_file("$released/dump.sql"));
answers_as_released('from_old_dump', $current, 'restored from a dump of 1.0');

$node->safe_psql('postgres', 'CREATE ROLE owner LOGIN');
my $databases = 0;

# The lines of catalog.sql after these commands, which run in a new database.
sub catalog_after
{
	my ($commands, @psql_options) = @_;
	my $database = new_database($node, 'catalog' . ++$databases, 'OWNER owner');

	$node->safe_psql($database, qq{CREATE SCHEMA "Other one"; $commands}, extra_params => \@psql_options);
	return [ split /\n/, $node->safe_psql($database, slurp_file('test/t/lib/catalog.sql')) ];
}

# The lines that only one side has, marked as diff would.
sub differences
{
	my ($fresh, $updated) = @_;
	my %balance;

	$balance{$_}-- for @$fresh;
	$balance{$_}++ for @$updated;
	return join "\n", map { ($balance{$_} < 0 ? '- ' : '+ ') . $_ } grep { $balance{$_} } sort keys %balance;
}

my $create = 'CREATE EXTENSION sketches';
my $create_old = "$create VERSION '1.0'";
my $update = 'ALTER EXTENSION sketches UPDATE';
my $elsewhere = 'SCHEMA "Other one"';

for my $case (
	[ 'by a superuser', $create, "$create_old; $update" ],
	[ 'by an owner who is no superuser', $create, "$create_old; $update", '--username=owner' ],
	[ 'in another schema', "$create $elsewhere", "$create_old $elsewhere; $update" ],
	[
		'by that owner in another schema', "$create $elsewhere",
		"$create_old $elsewhere; $update", '--username=owner'
	],
	[
		'after a move to another schema', "$create $elsewhere",
		"$create_old; ALTER EXTENSION sketches SET $elsewhere; $update"
	])
{
	my ($name, $fresh, $updated, @options) = @$case;

	is(differences(catalog_after($fresh, @options), catalog_after($updated, @options)),
		'', "updated $name, the catalog equals a fresh one");
}

# The comparison is only as good as catalog.sql, so show it a difference of each kind.
my %changes = (
	'function hll_count(hll): procost' => 'ALTER FUNCTION hll_count COST 7',
	'function hll_count(hll): proacl' => 'REVOKE ALL ON FUNCTION hll_count FROM PUBLIC',
	'function hll_agg(anycompatible): aggtransspace' =>
	  q{UPDATE pg_aggregate SET aggtransspace = 1 WHERE aggfnoid = 'hll_agg(anycompatible)'::regprocedure},
	'type cms[]: typmodin' => q{UPDATE pg_type SET typmodin = 'bittypmodin'::regproc WHERE typname = '_cms'},
	'type hll: depends on' =>
	  q{DELETE FROM pg_depend WHERE objid = 'hll'::regtype AND refobjid = 'hll_out'::regproc},
	'cast from hll to bytea: description' => q{COMMENT ON CAST (hll AS bytea) IS 'other'},
	'operator =(hll,hll): oprrest' => 'ALTER OPERATOR = (hll, hll) SET (RESTRICT = neqsel)');
my $noticed = differences(catalog_after($create), catalog_after(join ';', $create, values %changes));

like($noticed =~ s/public\.//gr, qr/^[-+] \Q$_\E = /m, "the comparison notices $_") for sort keys %changes;

done_testing();
