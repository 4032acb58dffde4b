#!/usr/bin/perl
# The reference pages and the installed extension list the same functions and aggregates.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use PostgreSQL::Test::Utils;
use Sketches qw(@TYPES start_server);
use Test::More;

my $node = start_server('main');

my %installed = map { $_ => 1 } split /\n/, $node->safe_psql(
	'postgres', q{
	SELECT proname
	FROM pg_proc
	JOIN pg_depend ON (classid, objid) = ('pg_proc'::regclass, pg_proc.oid) AND deptype = 'e'
	JOIN pg_extension ON pg_extension.oid = refobjid AND extname = 'sketches'
	WHERE NOT (proargtypes::oid[] || prorettype)::regtype[] && '{internal,cstring,cstring[]}'
	  AND coalesce(obj_description(pg_proc.oid, 'pg_proc'), '')
	      !~ '^(I/O$|hash$|adjust to typmod$|implementation of)'});

# The names of the calls in the first cell of a table row.
sub calls
{
	my ($row) = @_;
	my ($cell) = $row =~ /^\|((?:\\.|[^|\\])*)\|/ or return;

	return $cell =~ /`(\w+)\([^`]*`/g;
}

# X stands for each type.
sub expand
{
	my ($name) = @_;

	return $name =~ /^X(_.*)/ ? map { "$_$1" } @TYPES : $name;
}

my %documented;
for my $page ('common', @TYPES)
{
	for my $row (split /\n/, slurp_file("docs/$page.md"))
	{
		$documented{$_} = 1 for map { expand($_) } calls($row);
	}
}

ok($installed{hll_count} && $installed{hll_agg}, 'functions and aggregates are found');
is(join(' ', grep { !$documented{$_} } sort keys %installed), '', 'each one is documented');
is(join(' ', grep { !$installed{$_} } sort keys %documented), '', 'each documented one exists');

done_testing();
