#!/usr/bin/perl
# The extension is trusted and relocatable.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Rollup qw(create_rollup snapshot is_snapshot);
use Sketches qw(@TYPES start_server new_database);
use Test::More;

my $node = start_server('main');

create_rollup($node, 'postgres');
my $expected = snapshot($node, 'postgres');

$node->safe_psql('postgres', 'CREATE ROLE owner LOGIN; CREATE ROLE guest LOGIN');
my $owned = new_database($node, 'owned', 'OWNER owner');
my @as_owner = (extra_params => ['--username=owner']);

my (undef, undef, $error) =
  $node->psql($owned, 'CREATE EXTENSION sketches', extra_params => ['--username=guest']);
like($error, qr/permission denied to create extension/, 'a guest cannot install it');

$node->safe_psql($owned, 'CREATE EXTENSION sketches', @as_owner);
create_rollup($node, $owned, @as_owner);
is_snapshot(snapshot($node, $owned), $expected, 'installed by an owner who is no superuser');

$node->safe_psql($owned, 'DROP EXTENSION sketches CASCADE', @as_owner);
is( $node->safe_psql(
		$owned, q{SELECT count(*) FROM pg_proc WHERE pronamespace = 'public'::regnamespace}),
	0,
	'and dropped by that owner');

# Asks before and after the move in one session, to put what it has cached to the test.
my $question = q{
	SELECT bool_and(a.X OPERATOR(S.=) b.X),
	       S.sketch_info(S.X_union_agg(a.X::text::S.X OPERATOR(S.||) b.X))
	FROM rollup AS a JOIN rebuilt AS b USING (id) WHERE id LIKE 'defaults%';};
my $questions = join '', map { $question =~ s/X/$_/gr } @TYPES;
my @answers = split /\n/,
  $node->safe_psql('postgres',
	    ($questions =~ s/\bS\./public./gr)
	  . 'CREATE SCHEMA moved; ALTER EXTENSION sketches SET SCHEMA moved;'
	  . ($questions =~ s/\bS\./moved./gr));

is($answers[ @TYPES + $_ ], $answers[$_], "off the search_path: $TYPES[$_]") for keys @TYPES;

local $ENV{PGOPTIONS} = '-c search_path=public,moved';
is_snapshot(snapshot($node, 'postgres'), $expected, 'on the search_path');

done_testing();
