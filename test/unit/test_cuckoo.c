/*
 * test_cuckoo.c
 *		Fingerprints that fit no table of the usual size do not make a huge one.
 */
#include "tap.h"

#define NENTRIES 1500
#define GROUP (SK_BUCKET_SLOTS + 1)

/* One more fingerprint than a bucket holds, all with that bucket as both their choices. */
static void
find_misfits(uint64_t nbuckets, uint64_t *fingerprints)
{
	uint64_t home = random_below(nbuckets);

	for (uint64_t quotient = 0, found = 0; found < GROUP; quotient++)
		if (sk_scale_hash(sk_mix(quotient + 1), nbuckets) == 2 * home % nbuckets)
			fingerprints[found++] = quotient * nbuckets + home;
}

/* Each round spoils the size that the last one settled on. */
static void
crafted_fingerprints(void)
{
	int bits = sk_fingerprint_bits(1e-8, SK_FILTER_MAX_ITEMS);
	uint64_t fingerprints[NENTRIES];

	for (size_t i = 0; i < NENTRIES; i++)
		fingerprints[i] = sk_fingerprint(random_word(), bits);
	for (size_t spoiled = 0; spoiled < NENTRIES; spoiled += GROUP)
	{
		Sketch *filter = create(&sk_cuckoo_type, 1e-8, 0);

		admit(filter);
		for (size_t i = 0; i < NENTRIES; i++)
			CHECK(sk_cuckoo_add((SkCuckoo *) filter, fingerprints[i] << (64 - bits)) == SK_OK);

		const SkCuckooView *view = view_of(filter);

		trying("%zu crafted fingerprints, %g buckets", spoiled, (double) view->table.nbuckets);
		CHECK(view->table.nbuckets <= NENTRIES);
		find_misfits(view->table.nbuckets, fingerprints + spoiled);
		release_memory();
	}
}

const Test tests[] = {
	{"cuckoo: crafted fingerprints keep the table in proportion", crafted_fingerprints},
	{0},
};
