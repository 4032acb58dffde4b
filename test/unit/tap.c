/*
 * tap.c
 *		Runs the tests of one file and prints the results as TAP.
 */
#include <setjmp.h>
#include <stdarg.h>

#include "tap.h"

static jmp_buf on_failure;
static char current_case[200];
static uint64_t draws;

static void
end_test(void)
{
	printf("# trying: %s\n", current_case);
	longjmp(on_failure, 1);
}

void
trying(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(current_case, sizeof(current_case), format, arguments);
	va_end(arguments);
}

uint64_t
random_word(void)
{
	return sk_mix(++draws * UINT64_C(0x2545F4914F6CDD1D));
}

uint64_t
random_below(uint64_t limit)
{
	return sk_scale_hash(random_word(), limit);
}

double
random_share(void)
{
	return ldexp((double) (random_word() >> 11), -53);
}

uint64_t
random_skewed(uint64_t limit)
{
	uint64_t drawn = (uint64_t) pow((double) limit + 1, random_share());

	return SK_MIN(drawn, limit);
}

static bool
passes(const Test *test)
{
	draws = 0;
	current_case[0] = '\0';
	if (setjmp(on_failure) != 0)
		return false;
	test->run();
	return true;
}

int
main(void)
{
	int count = 0;
	bool all_passed = true;

	on_failed_check = end_test;
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (const Test *test = tests; test->name; test++)
	{
		bool passed = passes(test);

		printf("%s %d - %s\n", passed ? "ok" : "not ok", ++count, test->name);
		all_passed &= passed;
		release_memory();
	}
	printf("1..%d\n", count);
	return !all_passed;
}
