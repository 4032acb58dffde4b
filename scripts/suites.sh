# shellcheck shell=bash
# Sourced by whatever runs tests: the suites, and one count over all of them.

passed=0 failed=0 skipped=0

# suite NAME COMMAND... counts the results that COMMAND prints, in the forms of TAP, prove and
# pg_regress, and shows all but the passes. A command that prints no result has failed.
suite() {
	local line ok=0 not_ok=0 skips=0
	echo "== $1"
	while IFS= read -r line; do
		case $line in
			'ok '*'# '[Ss][Kk][Ii][Pp]* | '1..0 # '* | *'. skipped: '* | 'TAP tests not enabled'*) ((++skips)) ;;
			'not ok '* | *' ... FAILED'*) ((++not_ok)) ;;
			'ok '* | *' ... ok '*) ((++ok)) && continue ;;
			1..[0-9]* | ok | '' | *' passed, '*' failed') continue ;;
		esac
		echo "$line"
	done < <("${@:2}" 2>&1 </dev/null)

	if ! wait $!; then
		((not_ok > 0)) || not_ok=1
	elif ((ok + not_ok + skips == 0)); then
		echo 'not ok - no test ran'
		not_ok=1
	fi
	echo "-- $1: ok $ok, not ok $not_ok"
	((passed += ok, failed += not_ok, skipped += skips, 1))
}

# by_status COMMAND... makes one test, for suite to count, of a command that has only an exit status.
by_status() {
	"$@" && echo "ok - $*"
}

# Prints the last line, and fails if any test did.
summary() {
	local skips=''
	((skipped == 0)) || skips=", $skipped skipped"
	echo "$passed passed, $failed failed$skips"
	((failed == 0))
}

unit_tests() {
	MAKEFLAGS='' make -s -O -j "$(nproc)" -C test/unit check "$@"
}

# One run at a time, because pg_regress writes results/ in the checkout.
regression_tests() (
	mkdir -p build
	exec 9>build/regress.lock
	flock 9
	rm -f regression.diffs
	MAKEFLAGS='' scripts/with-server make -s installcheck TAP_TESTS= 2>&1 9>&- |
		grep -vE '^(===|SET$|[A-Z]+ (DATABASE|EXTENSION)$)|\+\+\+|using postmaster' && exit
	head -n 200 regression.diffs 2>/dev/null
	exit 1
)

tap_tests() {
	# The pg_config that with-install puts on PATH leads to the mirror that has the extension.
	MAKEFLAGS='' scripts/with-install make -s installcheck PG_CONFIG=pg_config \
		REGRESS= TAP_TESTS=1 PROVE_FLAGS=--verbose
}

# regression_tests_on MAJOR, with conda-forge's PostgreSQL and warnings as errors
regression_tests_on() {
	local bin
	bin=$(scripts/conda-env "postgresql=$1") &&
		PG_CONFIG=$bin/pg_config COPT="-Werror${COPT:+ $COPT}" regression_tests
}

# tap_tests_on MAJOR. conda-forge's PostgreSQL has no TAP modules, so the system's lends its own.
tap_tests_on() {
	local bin modules
	modules=$(dirname "$(pg_config --pgxs)")/../test/perl
	bin=$(scripts/conda-env "postgresql=$1") &&
		PERL5LIB=$modules PG_CONFIG=$bin/pg_config COPT="-Werror${COPT:+ $COPT}" \
			scripts/with-install prove --verbose test/t/*.pl
}

default_suites() {
	suite 'unit tests' unit_tests
	suite pg_regress regression_tests
	suite 'TAP tests' tap_tests
	suite 'the demo on CSV files' scripts/with-server demo/test
}
