#!/usr/bin/perl
# Hashes, imports and exports, against a real Redis.
use strict;
use warnings FATAL => 'all';

use lib 'test/t/lib';
use File::Spec;
use IO::Socket::UNIX;
use IPC::Run;
use List::Util qw(any);
use Migration qw(recipe database_beside);
use PostgreSQL::Test::Utils;
use Sketches qw(start_server);
use Test::More;
use Time::HiRes qw(usleep);

plan skip_all => 'redis-server is not installed'
  unless any { -x "$_/redis-server" } File::Spec->path;

my $HEADER_SIZE = 16;

my $directory = PostgreSQL::Test::Utils::tempdir_short();
my $socket = "$directory/redis";
my $server = IPC::Run::start(
	[ qw(redis-server --port 0 --unixsocket), $socket, '--dir', $directory, '--save', '' ],
	'>&', "$directory/log");

END
{
	local $? = $?;
	$server->kill_kill if $server;
}

my $connection;
for (1 .. 100 * $PostgreSQL::Test::Utils::timeout_default)
{
	last if $connection = IO::Socket::UNIX->new(Peer => $socket);
	usleep(10_000);
}
$connection or die "Redis did not start:\n", slurp_file("$directory/log");

# Sends one command, whose reply is a status, a number or a string.
sub redis
{
	my @words = @_;

	print {$connection} '*' . @words . "\r\n", map { '$' . length . "\r\n$_\r\n" } @words;
	my ($kind, $reply) = readline($connection) =~ /^(.)(.*)\r\n/;
	die "$words[0]: $reply\n" if $kind eq '-';
	return $reply if $kind ne '$';
	read $connection, my $string, $reply + 2;
	return substr $string, 0, $reply;
}

my $node = start_server('main');

sub value { my ($expression) = @_; return $node->safe_psql('postgres', "SELECT $expression") }
sub imported { my ($string) = @_; return "hll_from_redis('\\x" . unpack('H*', $string) . "')" }
sub exported { my ($sketch) = @_; return pack 'H*', value("encode(hll_to_redis($sketch), 'hex')") }

sub built
{
	my ($item, $from, $to, $log2m) = @_;

	$log2m //= 14;
	return "(SELECT hll_agg($item, $log2m, 'redis') FROM generate_series($from, $to) AS n)";
}

# Returns the key's string.
sub fill
{
	my ($key, @items) = @_;

	redis('DEL', $key);
	redis('PFADD', $key, @items);
	return redis('GET', $key);
}

# Redis turns dense near 1,700 items, and we do after 2,048.
for my $size (0, 1, 2, 100, 1000, 1600, 1800, 2048, 2049, 20_000, 300_000)
{
	my $string = fill('theirs', 1 .. $size);
	my $count = redis('PFCOUNT', 'theirs');
	my $import = imported($string);
	my $ours = built('n', 1, $size);
	my $export = exported($ours);

	is(value("hll_count($import)"), $count, "$size: an import counts as in Redis");
	is(value("$import || $ours = $import"), 't', "$size: the same items do not grow it");
	is(value("$import = " . imported(redis('GET', 'theirs'))),
		't', "$size: the cached count is ignored");
	cmp_ok(value("length(${import}::bytea)"), '<=', 3 * $size + 24, "$size: it stays small");
	ok(exported($import) eq $export, "$size: both have the same registers");
	cmp_ok(length $export, '<=', length $string, "$size: an export is no longer than Redis's own");

	redis('SET', 'ours', $export);
	is(redis('PFCOUNT', 'ours'), $count, "$size: Redis counts an export as its own key");
	is(redis('PFCOUNT', 'ours', 'theirs'), $count, "$size: Redis merges it without growing");
	is(redis('PFADD', 'ours', 1 .. $size), 0, "$size: Redis knows every item in it");

	redis('PFADD', $_, $size + 1 .. $size + 500) for qw(ours theirs);
	$count = redis('PFCOUNT', 'theirs');
	is(redis('PFCOUNT', 'ours'), $count, "$size: an export goes on growing");

	# An empty import has no registers, so what is added to it counts exactly.
	is(value("hll_count($import || " . built('n', $size + 1, $size + 500) . ')'),
		$size > 0 ? $count : 500, "$size: an import goes on growing");

	my (undef, undef, $error) = $node->psql('postgres', 'SELECT ' . imported("$string\n"));
	like($error, qr/newline that redis-cli appends/, "$size: a trailing newline is named");
}

# Each item in SQL, and the string that a client would send for it.
my %string_of = (
	"repeat('x', n % 41) || n" => sub { 'x' x ($_ % 41) . $_ },
	"repeat('x', n % 3)" => sub { 'x' x ($_ % 3) },
	"(chr(233) || n)::char(9)" => sub { "\xC3\xA9$_" },
	'int4send(-n)' => sub { pack 'l>', -$_ },
	'(-n)::smallint' => sub { -$_ },
	'n * 1000000000000' => sub { $_ . '0' x 12 },
	'n * 1.00' => sub { $_ },
	'n + 0.50' => sub { "$_.5" },
	"('0123456789ABCDEF0123456789AB' || lpad(to_hex(n), 4, '0'))::uuid" =>
	  sub { sprintf '01234567-89ab-cdef-0123-456789ab%04x', $_ });

for my $item (sort keys %string_of)
{
	my $import = imported(fill('theirs', map { $string_of{$item}->() } 1 .. 1000));

	ok(exported(built($item, 1, 1000)) eq exported($import), "$item hashes as in Redis");
}

for my $size (1000, 100_000)
{
	redis('SET', 'ours', exported(built('n', 1, $size, 18)));
	fill('theirs', 1 .. $size);
	redis('PFDEBUG', 'TODENSE', $_) for qw(ours theirs);
	ok(substr(redis('GET', 'ours'), $HEADER_SIZE) eq substr(redis('GET', 'theirs'), $HEADER_SIZE),
		"$size: a finer sketch is folded to Redis's registers");
}

{
	local $ENV{REDIS} = "-s $socket";
	my $database = database_beside($node, 'guide');

	fill('visitors', 1 .. 5000);
	fill('theirs', 1 .. 8000);
	$node->safe_psql($database, $_)
	  for 'CREATE TABLE events AS SELECT generate_series(4000, 8000) AS user_id',
	  recipe('hll_from_redis'), recipe('hll_to_redis');
	is( redis('PFCOUNT', 'visitors'),
		redis('PFCOUNT', 'theirs'),
		'the guide brings a key over, adds to it and sends it back');
}

done_testing();
