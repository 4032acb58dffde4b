#!/usr/bin/perl
# After a crash, sketches are back from the WAL, and an unfinished change has not touched them.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Rollup qw(create_rollup snapshot is_snapshot);
use Sketches qw(@TYPES start_server);
use Test::More;

my $node = start_server('main', conf => 'max_prepared_transactions = 1');
my $doubling = sprintf q{UPDATE rollup SET %s WHERE id LIKE 'defaults%%'},
  join ', ', map { "$_ = $_ || $_" } @TYPES;

$node->safe_psql('postgres', 'CHECKPOINT');
create_rollup($node, 'postgres');
$node->safe_psql('postgres', $doubling);
my $committed = snapshot($node, 'postgres');

$node->safe_psql('postgres', "BEGIN; $doubling; PREPARE TRANSACTION 'unfinished'");
$node->stop('immediate');

$node->start;
ok($node->log_contains('redo done'), 'the server replayed its WAL');
is_snapshot(snapshot($node, 'postgres'), $committed, 'after recovery');

done_testing();
