/*
 * table.c
 *		A cuckoo hash table of fingerprints that can be recovered from it.
 */
#include "core/base/host.h"
#include "core/cuckoo/entry.h"
#include "core/cuckoo/table.h"

#define LOAD_PERCENT 94
#define MAX_ROUNDS 1000

/* How many entries ahead their buckets are fetched. */
#define LOOKAHEAD 48

/*
 * Slots are packed from the start.  At two bytes each instead of eight, a large
 * table misses the cache far less often.
 */
typedef struct Builder
{
	SkCuckooSlots table;
	SkPacked slots; /* a view of the table's */
	uint8_t *used;  /* slots in each bucket: small enough to stay in the cache */
	Entry *waiting;
	size_t nwaiting;
	size_t capacity;
} Builder;

static uint64_t
usual_nbuckets(uint64_t nentries)
{
	return nentries * 100 / LOAD_PERCENT / SK_BUCKET_SLOTS + 1;
}

int
sk_cuckoo_slot_width(uint64_t nbuckets, int fingerprint_bits)
{
	SK_ASSERT(nbuckets > 0);
	return sk_packed_width(value_at_home(sk_low_mask(fingerprint_bits) / nbuckets) | MOVED);
}

uint64_t
sk_cuckoo_table_size(uint64_t nentries, int fingerprint_bits)
{
	uint64_t nbuckets = usual_nbuckets(nentries);

	return sk_packed_size(nbuckets * SK_BUCKET_SLOTS,
						  sk_cuckoo_slot_width(nbuckets, fingerprint_bits));
}

/*
 * A bucket can lie across two cache lines, so this fetches both of its ends.  The
 * last slot is read and written as a whole word, which reaches seven bytes further.
 */
SK_INLINE void
prefetch_bucket(const Builder *builder, uint64_t bucket)
{
	const SkCuckooSlots *table = &builder->table;
	uint64_t first = bucket * SK_BUCKET_SLOTS;
	uint64_t last = first + SK_BUCKET_SLOTS - 1;

	__builtin_prefetch(builder->used + bucket, 1);
	__builtin_prefetch(table->packed.data + first * builder->slots.width / 8, 1);
	__builtin_prefetch(table->packed.data + last * builder->slots.width / 8 + 7, 1);
	if (table->repeats)
	{
		__builtin_prefetch(table->repeats + first, 1);
		__builtin_prefetch(table->repeats + last, 1);
	}
}

SK_INLINE void
store(const Builder *builder, uint64_t slot, Entry entry)
{
	int width = builder->slots.width;

	sk_set_bits(builder->table.packed.data, slot * width, width, entry.value);
	if (builder->table.repeats)
		builder->table.repeats[slot] = entry.repeats;
}

SK_INLINE bool
put_if_room(Builder *builder, Entry entry)
{
	if (builder->used[entry.bucket] == SK_BUCKET_SLOTS)
		return false;
	store(builder, entry.bucket * SK_BUCKET_SLOTS + builder->used[entry.bucket]++, entry);
	return true;
}

/*
 * Puts an entry into its full bucket, and returns the resident that had to leave,
 * on the way to its other bucket.  We choose a resident whose other bucket has
 * room, or else one at random.
 */
SK_INLINE Entry
displace(Builder *builder, Entry entry, int round)
{
	const SkCuckooSlots *table = &builder->table;
	uint64_t first = entry.bucket * SK_BUCKET_SLOTS;
	uint64_t slot = first + sk_mix(entry.value * MAX_ROUNDS + round) % SK_BUCKET_SLOTS;

	SK_ASSERT(builder->used[entry.bucket] == SK_BUCKET_SLOTS);
	for (uint64_t i = first; i < first + SK_BUCKET_SLOTS; i++)
	{
		uint64_t other =
			other_bucket(entry.bucket, sk_packed_get(&builder->slots, i), table->nbuckets);

		/* If there is room, the mask is all ones and slot becomes i; if not, it is zero. */
		slot ^= (slot ^ i) & -(uint64_t) (builder->used[other] < SK_BUCKET_SLOTS);
	}

	Entry resident = {entry.bucket, sk_packed_get(&builder->slots, slot),
					  table->repeats ? table->repeats[slot] : 0};

	store(builder, slot, entry);
	return in_other_bucket(resident, table->nbuckets);
}

/* Puts each entry in its home bucket, or if that is full, on the waiting list. */
static void
fill_homes(Builder *builder, const uint64_t *fingerprints, const uint64_t *counts, size_t nentries)
{
	uint64_t nbuckets = builder->table.nbuckets;

	for (size_t i = 0; i < nentries; i++)
	{
		Entry entry = entry_at_home(fingerprints[i], nbuckets);

		SK_ASSERT(i == 0 || fingerprints[i - 1] < fingerprints[i]);
		SK_ASSERT(counts == NULL || counts[i] > 0);
		sk_poll(i);
		entry.repeats = counts ? counts[i] - 1 : 0;
		if (i + LOOKAHEAD < nentries)
			prefetch_bucket(builder, fingerprints[i + LOOKAHEAD] % nbuckets);
		if (put_if_room(builder, entry))
			continue;
		if (builder->nwaiting == builder->capacity)
		{
			builder->capacity += nentries / 4 + 1;
			builder->waiting = sk_resize(NULL, builder->waiting, builder->capacity * sizeof(Entry));
		}
		builder->waiting[builder->nwaiting++] = in_other_bucket(entry, nbuckets);
	}
}

/*
 * Returns whether all the waiting entries found a slot.  In each round, every one
 * of them takes one step.  Their cache misses then overlap, whereas following one
 * chain of evictions to its end would wait for each miss in turn.
 */
static bool
place_waiting(Builder *builder)
{
	Entry *waiting = builder->waiting;
	size_t count = builder->nwaiting;

	/* A tiny table may have no solution, and should find that out quickly. */
	int max_rounds = (int) SK_MIN(16 + 8 * builder->table.nbuckets, MAX_ROUNDS);

	for (int round = 0; round < max_rounds && count > 0; round++)
	{
		size_t left = 0;

		for (size_t i = 0; i < count; i++)
		{
			sk_poll(i);
			if (i + LOOKAHEAD < count)
				prefetch_bucket(builder, waiting[i + LOOKAHEAD].bucket);
			if (!put_if_room(builder, waiting[i]))
				waiting[left++] = displace(builder, waiting[i], round);
		}
		count = left;
	}
	return count == 0;
}

SkCuckooSlots
sk_cuckoo_table_build(const uint64_t *fingerprints, const uint64_t *counts, size_t nentries,
					  int fingerprint_bits)
{
	uint64_t usual = usual_nbuckets(nentries);

	/*
	 * If the entries do not fit, try a larger table; only tiny ones are likely to
	 * need that.  Five crafted fingerprints can spoil any one size, so from twice
	 * the usual size on we add one bucket at a time.  Otherwise a few items could
	 * force a huge table.
	 */
	for (uint64_t nbuckets = usual;; nbuckets += nbuckets < 2 * usual ? nbuckets / 32 + 1 : 1)
	{
		size_t nslots = nbuckets * SK_BUCKET_SLOTS;
		size_t size = nslots * sizeof(uint64_t);
		int width = sk_cuckoo_slot_width(nbuckets, fingerprint_bits);
		Builder builder = {
			.table.nbuckets = nbuckets,
			.table.repeats = counts ? sk_clear(sk_alloc(size), size) : NULL,
			.used = sk_clear(sk_alloc(nbuckets), nbuckets),
		};
		size_t packed_size = sk_packed_size(nslots, width);
		SkBytes packed = {sk_write_zeros(&builder.table.packed, packed_size), packed_size};

		builder.slots = (SkPacked){.bytes = packed, .mask = sk_low_mask(width), .width = width};
		fill_homes(&builder, fingerprints, counts, nentries);

		bool fits = place_waiting(&builder);

		sk_free(builder.used);
		sk_free(builder.waiting);
		if (fits)
			return builder.table;
		sk_free(builder.table.packed.data);
		sk_free(builder.table.repeats);
	}
}

SkCuckooTable
sk_read_cuckoo_table(SkReader *in, uint64_t nbuckets, int fingerprint_bits)
{
	int width = sk_cuckoo_slot_width(nbuckets, fingerprint_bits);
	SkCuckooTable table = {nbuckets, sk_read_packed(in, nbuckets * SK_BUCKET_SLOTS, width),
						   SK_BUCKET_SLOTS, 0, in->slices};

	while (table.nlanes > 1 && table.nlanes * width > SK_WINDOW_BITS)
		table.nlanes /= 2;
	for (int lane = 0; lane < table.nlanes; lane++)
		table.lane_ones |= UINT64_C(1) << (lane * width);
	return table;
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

/*
 * Returns a word that is not zero if the bucket holds the value.  It tests all the
 * slots of one load at once.  XOR turns a matching lane into zero, and only in a
 * zero lane does subtracting 1 set a top bit that was clear.  Looking for 0110
 * among four lanes of four bits:
 *
 *		slots                 0000 1001 0110 0011
 *		x = slots ^ value     0110 1111 0000 0101
 *		x - lane_ones         0101 1101 1111 0100
 *		... & ~x              0001 0000 1111 0000
 *		... & the top bits    0000 0000 1000 0000
 *
 * The borrow can also mark a lane above a match, so the result tells whether there
 * is a match but not where.
 */
SK_INLINE uint64_t
matching_lanes_via(SkSlices *slices, const SkCuckooTable *table, uint64_t bucket, uint64_t value)
{
	int width = table->slots.width;
	uint64_t borrows = 0;

	for (int i = 0; i < SK_BUCKET_SLOTS; i += table->nlanes)
	{
		uint64_t lanes = sk_packed_bits_via(slices, &table->slots, bucket * SK_BUCKET_SLOTS + i);

		lanes ^= value * table->lane_ones;
		borrows |= (lanes - table->lane_ones) & ~lanes;
	}
	return borrows & table->lane_ones << (width - 1);
}

SK_INLINE int64_t
find_via(SkSlices *slices, const SkCuckooTable *table, uint64_t fingerprint)
{
	Entry home = entry_at_home(fingerprint, table->nbuckets);
	Entry away = in_other_bucket(home, table->nbuckets);
	bool is_away = matching_lanes_via(slices, table, away.bucket, away.value) != 0;

	if (matching_lanes_via(slices, table, home.bucket, home.value) == 0 && !is_away)
		return -1;

	Entry entry = is_away ? away : home;
	int64_t slot = (int64_t) entry.bucket * SK_BUCKET_SLOTS;

	while (sk_packed_get_via(slices, &table->slots, slot) != entry.value)
		slot++;
	return slot;
}

SK_NOINLINE static int64_t
find_in_slices(const SkCuckooTable *table, uint64_t fingerprint)
{
	return find_via(table->slices, table, fingerprint);
}

int64_t
sk_cuckoo_table_find(const SkCuckooTable *table, uint64_t fingerprint)
{
	return sk_unlikely(table->slices) ? find_in_slices(table, fingerprint)
									  : find_via(NULL, table, fingerprint);
}

/* In memory, this reads both buckets without branching, so that their cache misses overlap. */
bool
sk_cuckoo_table_contains(const SkCuckooTable *table, uint64_t fingerprint)
{
	if (sk_unlikely(table->slices))
		return find_in_slices(table, fingerprint) >= 0;

	Entry home = entry_at_home(fingerprint, table->nbuckets);
	Entry away = in_other_bucket(home, table->nbuckets);

	return (matching_lanes_via(NULL, table, home.bucket, home.value) |
			matching_lanes_via(NULL, table, away.bucket, away.value)) != 0;
}
