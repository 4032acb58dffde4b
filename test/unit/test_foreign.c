/*
 * test_foreign.c
 *		Exports come back as the same registers, and a cut one does no harm.
 */
#include "exercise.h"
#include "tap.h"

static void
round_trips(void)
{
	for (int trial = 0; trial < 200; trial++)
	{
		SkHllHash origin = trial % 2 ? SK_HLL_REDIS : SK_HLL_PGHLL;
		uint64_t log2m = origin == SK_HLL_REDIS ? SK_REDIS_LOG2M : 4 + random_below(14);
		uint64_t count = random_skewed(50000);
		Sketch *sketch = add_range(create(&sk_hll_type, (double) log2m, origin), trial, count);
		Sketch *imported;

		trying("%d items at log2m %d, hash %d", (int) count, (int) log2m, origin);
		CHECK(import_hll(origin, export_hll(sketch, 5 + trial % 3), &imported) == SK_IMPORT_OK);
		sk_hll_make_dense((SkHll *) sketch);
		CHECK(sk_same_bytes(store(round_trip(imported)), store(sketch)));
		release_memory();
	}
}

/* postgresql-hll's lists have no length, so one that is cut between entries is a valid list. */
static void
truncation(void)
{
	for (SkHllHash origin = SK_HLL_REDIS; origin <= SK_HLL_PGHLL; origin++)
		for (int i = 0; i < NEXPORTS; i++)
		{
			SkBytes bytes = sample_export(origin, i);
			bool is_list =
				origin == SK_HLL_PGHLL && (bytes.data[0] == 0x12 || bytes.data[0] == 0x13);

			CHECK(exercise_import(origin, bytes));
			for (size_t size = 0; size < bytes.size; size += 1 + size / 500)
			{
				trying("sample %d of hash %d in %zu bytes", i, origin, size);
				CHECK(!exercise_import(origin, copy_bytes(bytes.data, size)) || is_list);
			}
			release_memory();
		}
}

const Test tests[] = {
	{"foreign: an export imports as the same registers", round_trips},
	{"foreign: a cut value is refused wherever its format can tell", truncation},
	{0},
};
