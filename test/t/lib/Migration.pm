# What the tests beside other programs share.
package Migration;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use Markdown qw(sql_blocks);
use PostgreSQL::Test::Utils;
use Sketches qw(new_database);
use Test::More;

our @EXPORT_OK = qw(has_extension recipe database_beside check_load_orders);

sub has_extension
{
	my ($name) = @_;
	my ($share) = run_command([qw(pg_config --sharedir)]);

	return -e "$share/extension/$name.control";
}

# The one block of the migration guide that holds these words.
sub recipe
{
	my ($words) = @_;
	my @blocks = grep { index($_->{sql}, $words) >= 0 }
	  map { sql_blocks('docs/migrating.md', $_) } 'sql', 'sql peer';

	BAIL_OUT(@blocks . " blocks hold '$words'") if @blocks != 1;
	return $blocks[0]{sql};
}

# A new database, with any given extension in public and sketches in its own schema.
sub database_beside
{
	my ($node, $name, $extension) = @_;

	new_database($node, $name);
	$node->safe_psql($name, "CREATE EXTENSION $extension") if $extension;
	$node->safe_psql($name, recipe('CREATE SCHEMA sketches'));
	return $name;
}

# Each query must answer as it does alone, whichever library a session loads first.
sub check_load_orders
{
	my ($node, $database, %query) = @_;
	my %alone = map { $_ => $node->safe_psql($database, $query{$_}) } keys %query;

	for my $order ([qw(ours theirs ours)], [qw(theirs ours theirs)])
	{
		is( $node->safe_psql($database, join ";\n", @query{@$order}),
			join("\n", @alone{@$order}),
			"loading $order->[0] first changes nothing in either");
	}
	return;
}

1;
