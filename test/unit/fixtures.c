/*
 * fixtures.c
 *		Reads what test/fixtures/unpack has put in the current directory.
 */
#include "fixtures.h"
#include "tap.h"

#define MAX_FIXTURE_SIZE 16384

static SkBytes
read_bytes(const Fixture *fixture)
{
	static uint8_t data[MAX_FIXTURE_SIZE];
	char path[100];

	snprintf(path, sizeof(path), "%s/%s", fixture->type->name, fixture->name);

	FILE *file = fopen(path, "rb");

	CHECK(file != NULL);

	size_t size = fread(data, 1, sizeof(data), file);

	fclose(file);
	CHECK(size < sizeof(data));
	return (SkBytes){data, size};
}

void
for_each_fixture(void (*visit)(const Fixture *fixture))
{
	FILE *list = fopen("answers", "r");
	Fixture fixture;
	char word[32];
	int count = 0;

	CHECK(list != NULL);
	for (; fscanf(list, "%31s %63s", word, fixture.name) == 2; count++)
	{
		trying("the fixture %s %s", word, fixture.name);
		fixture.type = type_named(word);
		CHECK(fixture.type != NULL);
		for (int i = 0; i < FIXTURE_ANSWERS; i++)
		{
			CHECK(fscanf(list, "%31s", word) == 1);
			fixture.answers[i] = strtod(word, NULL);
		}
		fixture.bytes = read_bytes(&fixture);
		visit(&fixture);
		release_memory();
	}
	fclose(list);
	CHECK(count >= NTYPES);
}
