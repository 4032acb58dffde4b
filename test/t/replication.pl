#!/usr/bin/perl
# Logical replication carries sketches, as text and as binary.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use Rollup qw(create_rollup snapshot is_snapshot);
use Sketches qw(@TYPES start_server new_database);
use Test::More;

my $publisher = start_server('publisher', allows_streaming => 'logical');
my $subscriber = start_server('subscriber',
	conf => "wal_retrieve_retry_interval = 100ms\nmax_logical_replication_workers = 6");
my $source = $publisher->connstr . ' dbname=postgres';
my %binary = (as_text => 'false', as_binary => 'true');

sub check_subscribers
{
	my ($name) = @_;
	my $published = snapshot($publisher, 'postgres');

	for my $subscription (sort keys %binary)
	{
		$publisher->wait_for_catchup($subscription);
		is_snapshot(snapshot($subscriber, $subscription), $published, "$name, $subscription");
	}
	return;
}

create_rollup($publisher, 'postgres');
$publisher->safe_psql('postgres', 'CREATE PUBLICATION rollup FOR TABLE rollup');

for my $subscription (sort keys %binary)
{
	new_database($subscriber, $subscription);
	$subscriber->safe_psql($subscription, 'CREATE EXTENSION sketches');
	create_rollup($subscriber, $subscription);

	$subscriber->safe_psql(
		$subscription, qq{
		TRUNCATE rollup;
		CREATE SUBSCRIPTION $subscription CONNECTION '$source' PUBLICATION rollup
		WITH (binary = $binary{$subscription})});
	$subscriber->wait_for_subscription_sync($publisher, $subscription, $subscription);
}
check_subscribers('first copy');

my $doubled = join ', ', map { "$_ = $_ || $_" } @TYPES;
$publisher->safe_psql(
	'postgres', qq{
	UPDATE rollup SET id = 'old ' || id;
	INSERT INTO rollup SELECT * FROM rebuilt;
	UPDATE rollup SET $doubled WHERE id LIKE 'defaults%'});
check_subscribers('inserts and updates');

# The subscriber now has to find each row by comparing its sketches.
$publisher->safe_psql('postgres', 'ALTER TABLE rollup REPLICA IDENTITY FULL');
$subscriber->safe_psql($_,
	'ALTER TABLE rollup DROP CONSTRAINT rollup_pkey, REPLICA IDENTITY FULL')
  for keys %binary;
$publisher->safe_psql(
	'postgres', qq{
	DELETE FROM rollup WHERE id LIKE 'old%';
	UPDATE rollup SET $doubled WHERE id LIKE 'defaults%'});
check_subscribers('REPLICA IDENTITY FULL');

done_testing();
