# The table of rollup.sql, and a way to tell that it came through unchanged.
package Rollup;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use PostgreSQL::Test::Utils;
use Sketches qw(@TYPES);
use Test::More;

our @EXPORT_OK = qw(create_rollup snapshot is_snapshot);

# Options go to safe_psql.
sub create_rollup
{
	my ($node, $database, %options) = @_;

	$node->safe_psql($database, slurp_file('test/t/lib/rollup.sql'), %options);
	return;
}

# For each type, the declared type of its column and each row's bytes and description.
sub snapshot
{
	my ($node, $database, $table) = @_;
	my %columns;

	$table //= 'rollup';
	for my $type (@TYPES)
	{
		$columns{$type} = $node->safe_psql(
			$database, qq{
			SELECT format_type(atttypid, atttypmod) FROM pg_attribute
			WHERE attrelid = '$table'::regclass AND attname = '$type';
			SELECT id, sha256(${type}::bytea), sketch_info($type) FROM $table ORDER BY id});
	}
	return \%columns;
}

sub is_snapshot
{
	my ($got, $expected, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is($got->{$_}, $expected->{$_}, "$name: $_") for @TYPES;
	return;
}

1;
