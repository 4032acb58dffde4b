/*
 * cuckoo_table.c
 *		A cuckoo hash table of fingerprints that can be recovered from it.
 */
#include "core/cuckoo_table.h"
#include "core/host.h"

#define LOAD_PERCENT 94
#define MAX_KICKS 1000
#define MOVED 1

typedef struct Entry
{
	uint64_t value; /* as in a slot */
	uint64_t repeats;
} Entry;

typedef struct Builder
{
	SkCuckooSlots table;
	uint8_t *used; /* slots in each bucket: small enough to stay in the cache */
} Builder;

SK_INLINE uint64_t
value_at_home(uint64_t quotient)
{
	return 2 * quotient + 2;
}

SK_INLINE uint64_t
other_bucket(uint64_t bucket, uint64_t value, uint64_t nbuckets)
{
	uint64_t sum = sk_scale_hash(sk_mix(value / 2), nbuckets);

	return sum - bucket + (sum < bucket ? nbuckets : 0);
}

static uint64_t
usual_nbuckets(uint64_t nentries)
{
	return nentries * 100 / LOAD_PERCENT / SK_BUCKET_SLOTS + 1;
}

int
sk_cuckoo_slot_width(uint64_t nbuckets, int fingerprint_bits)
{
	return sk_packed_width(value_at_home(sk_low_mask(fingerprint_bits) / nbuckets) | MOVED);
}

uint64_t
sk_cuckoo_table_size(uint64_t nentries, int fingerprint_bits)
{
	uint64_t nbuckets = usual_nbuckets(nentries);

	return sk_packed_size(nbuckets * SK_BUCKET_SLOTS,
						  sk_cuckoo_slot_width(nbuckets, fingerprint_bits));
}

/* Puts an entry into a slot, and returns what was there. */
SK_INLINE Entry
swap(Builder *builder, uint64_t slot, Entry entry)
{
	Entry old = {builder->table.slots[slot], 0};

	builder->table.slots[slot] = entry.value;
	if (builder->table.repeats)
	{
		old.repeats = builder->table.repeats[slot];
		builder->table.repeats[slot] = entry.repeats;
	}
	return old;
}

SK_INLINE bool
put(Builder *builder, uint64_t bucket, Entry entry)
{
	if (builder->used[bucket] == SK_BUCKET_SLOTS)
		return false;
	swap(builder, bucket * SK_BUCKET_SLOTS + builder->used[bucket]++, entry);
	return true;
}

/*
 * Moves an entry on from a full bucket.  Where the next is full too, it turns
 * out a resident that has somewhere to go, or failing that any.
 */
static bool
displace(Builder *builder, uint64_t bucket, Entry entry)
{
	uint64_t nbuckets = builder->table.nbuckets;

	for (int kick = 0; kick < MAX_KICKS; kick++)
	{
		bucket = other_bucket(bucket, entry.value, nbuckets);
		entry.value ^= MOVED;
		if (put(builder, bucket, entry))
			return true;

		const uint64_t *residents = builder->table.slots + bucket * SK_BUCKET_SLOTS;
		uint64_t victim = sk_mix(bucket * MAX_KICKS + kick) % SK_BUCKET_SLOTS;

		for (int i = 0; i < SK_BUCKET_SLOTS; i++)
			victim = builder->used[other_bucket(bucket, residents[i], nbuckets)] < SK_BUCKET_SLOTS
						 ? (uint64_t) i
						 : victim;
		entry = swap(builder, bucket * SK_BUCKET_SLOTS + victim, entry);
	}
	return false;
}

static bool
fill(Builder *builder, const uint64_t *fingerprints, const uint64_t *counts, size_t nentries)
{
	uint64_t nbuckets = builder->table.nbuckets;
	uint32_t *homeless = sk_alloc(nentries * sizeof(uint32_t));
	size_t nhomeless = 0;
	bool fits = true;

	/* Homes first, in a few sweeps over the table, as the fingerprints ascend. */
	for (size_t i = 0; i < nentries; i++)
	{
		Entry entry = {value_at_home(fingerprints[i] / nbuckets), counts ? counts[i] - 1 : 0};

		sk_poll(i);
		if (!put(builder, fingerprints[i] % nbuckets, entry))
			homeless[nhomeless++] = i;
	}
	for (size_t turn = 0; turn < nhomeless && fits; turn++)
	{
		size_t i = homeless[turn];
		Entry entry = {value_at_home(fingerprints[i] / nbuckets), counts ? counts[i] - 1 : 0};

		sk_poll(turn);
		fits = displace(builder, fingerprints[i] % nbuckets, entry);
	}
	sk_free(homeless);
	return fits;
}

SkCuckooSlots
sk_cuckoo_table_build(const uint64_t *fingerprints, const uint64_t *counts, size_t nentries)
{
	/* Only a tiny table is at all likely to need another try. */
	for (uint64_t nbuckets = usual_nbuckets(nentries);; nbuckets += nbuckets / 32 + 1)
	{
		size_t size = nbuckets * SK_BUCKET_SLOTS * sizeof(uint64_t);
		Builder builder = {
			{nbuckets, sk_clear(sk_alloc(size), size),
			 counts ? sk_clear(sk_alloc(size), size) : NULL},
			sk_clear(sk_alloc(nbuckets), nbuckets),
		};
		bool fits = fill(&builder, fingerprints, counts, nentries);

		sk_free(builder.used);
		if (fits)
			return builder.table;
		sk_free(builder.table.slots);
		sk_free(builder.table.repeats);
	}
}

bool
sk_cuckoo_table_recover(const SkCuckooTable *table, uint64_t slot, uint64_t *fingerprint)
{
	uint64_t value = sk_packed_get(&table->slots, slot);
	uint64_t bucket = slot / SK_BUCKET_SLOTS;
	uint64_t other = other_bucket(bucket, value, table->nbuckets);
	SkUint128 recovered =
		(SkUint128) (value / 2 - 1) * table->nbuckets + (value & MOVED ? other : bucket);

	/* Damaged bytes must not wrap round to a fingerprint that would not be found here. */
	*fingerprint = recovered > UINT64_MAX ? UINT64_MAX : (uint64_t) recovered;
	return value != 0;
}

int64_t
sk_cuckoo_table_find(const SkCuckooTable *table, uint64_t fingerprint)
{
	uint64_t value = value_at_home(fingerprint / table->nbuckets);
	uint64_t home = fingerprint % table->nbuckets;
	uint64_t other = other_bucket(home, value, table->nbuckets);
	uint64_t found = 0;

	/* At most one slot matches, and which cannot be predicted, so do not branch. */
	for (int i = 0; i < SK_BUCKET_SLOTS; i++)
	{
		uint64_t slot = home * SK_BUCKET_SLOTS + i;
		uint64_t other_slot = other * SK_BUCKET_SLOTS + i;

		found |= (slot + 1) & -(uint64_t) (sk_packed_get(&table->slots, slot) == value);
		found |= (other_slot + 1) &
				 -(uint64_t) (sk_packed_get(&table->slots, other_slot) == (value | MOVED));
	}
	return (int64_t) found - 1;
}
