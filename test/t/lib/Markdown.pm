# Reads the SQL examples of a page of the manual.
package Markdown;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(sql_blocks);

# The blocks whose fence says exactly $language, in order. Each has its sql, the line that it starts
# on, and its output if a text block follows directly.
sub sql_blocks
{
	my ($path, $language) = @_;
	my $page = slurp_file($path);
	my $body = qr/\n(.*?)^[ ]*```[ ]*$/ms;
	my @blocks;

	while ($page =~ /^[ ]*```\Q$language\E$body(?:\s*```text$body)?/mg)
	{
		push @blocks,
		  { sql => $1, output => $2, line => 1 + (substr($page, 0, $-[0]) =~ tr/\n//) };
	}
	return @blocks;
}

1;
