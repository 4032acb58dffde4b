/*
 * fixtures.h
 *		Reads what test/fixtures/unpack has put in the current directory.
 */
#ifndef TEST_FIXTURES_H
#define TEST_FIXTURES_H

#include "sketches.h"

#define FIXTURE_ANSWERS 3

typedef struct Fixture
{
	const SketchType *type;
	char name[64];
	double answers[FIXTURE_ANSWERS];
	SkBytes bytes; /* these outlast release_memory() */
} Fixture;

extern void for_each_fixture(void (*visit)(const Fixture *fixture));

#endif
