/*
 * tap.h
 *		Runs the tests of one file and prints the results as TAP.
 */
#ifndef TEST_TAP_H
#define TEST_TAP_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sketches.h"

typedef struct Test
{
	const char *name;
	void (*run)(void);
} Test;

/* Each file defines its own, ending in {0}. */
extern const Test tests[];

/* Says what is being tried, to be shown if a check fails. */
extern void trying(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Every test gets the same series. */
extern uint64_t random_word(void);
extern uint64_t random_below(uint64_t limit);
extern double random_share(void);

/* From 1 to the limit, with small numbers far the likeliest. */
extern uint64_t random_skewed(uint64_t limit);

#endif
