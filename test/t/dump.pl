#!/usr/bin/perl
# pg_dump and COPY give back the bytes that were stored, in every format.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Rollup qw(create_rollup snapshot is_snapshot);
use Sketches qw(start_server new_database);
use Test::More;

my $node = start_server('main');
my $dir = $node->basedir;

create_rollup($node, 'postgres');
my $stored = snapshot($node, 'postgres');

# A dump also holds sketches and operators inside definitions, restored with an empty search_path.
$node->safe_psql(
	'postgres', q{
	CREATE MATERIALIZED VIEW merged AS
	SELECT DISTINCT hll || hll_add(hll_empty(), 'tea') AS hll FROM rollup WHERE bloom @> 'café 1';
	CREATE INDEX ON rollup USING hash (cms);
	ALTER TABLE rollup ALTER topk SET DEFAULT topk_empty(20)});
my $merged = 'SELECT hll_count(hll) FROM merged ORDER BY 1';

my @psql = qw(psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --file);
for my $case (
	[ plain => ['--format=plain'], \@psql ],
	[ inserts => [ '--format=plain', '--inserts' ], \@psql ],
	[ custom => ['--format=custom'], [qw(pg_restore --exit-on-error)] ])
{
	my ($name, $options, $restore) = @$case;

	new_database($node, $name);
	$node->command_ok([ 'pg_dump', @$options, "--file=$dir/$name", 'postgres' ], "$name: dump");
	$node->command_ok([ @$restore, "$dir/$name", "--dbname=$name" ], "$name: restore");
	is_snapshot(snapshot($node, $name), $stored, "$name dump");
	is( $node->safe_psql($name, $merged),
		$node->safe_psql('postgres', $merged),
		"$name dump: a materialized view");
}

for my $format (qw(text csv binary))
{
	$node->safe_psql(
		'postgres', qq{
		CREATE TABLE from_$format (LIKE rollup);
		COPY rollup TO '$dir/copy' (FORMAT $format);
		COPY from_$format FROM '$dir/copy' (FORMAT $format)});
	is_snapshot(snapshot($node, 'postgres', "from_$format"), $stored, "COPY $format");
}

done_testing();
