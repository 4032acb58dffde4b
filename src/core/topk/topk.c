/*
 * topk.c
 *		Counting, purging and merging for top-k sketches.
 */
#include "core/base/host.h"
#include "core/topk/cut.h"
#include "core/topk/item.h"
#include "core/topk/stored.h"
#include "core/topk/topk.h"

#define MIN_ENTRIES 7
#define MAX_SPARE_BYTES 8192
#define MAX_ITEM_BYTES (4 * SK_MAX_SIZE)

double
sk_topk_default_counters(double k)
{
	return SK_MAX(100, 10 * k);
}

static void
refill_table(SkTopk *topk)
{
	SkTopkTable table = topk->table;
	const SkTopkEntry *entries = topk->entries;
	uint32_t nentries = topk->nentries;

	for (size_t i = 0; i < table.nbuckets; i++)
	{
		sk_poll(i);
		table.buckets[i].tags = 0;
	}
	for (uint32_t number = 0; number < nentries; number++)
	{
		uint32_t hash = entries[number].hash;

		sk_poll(number);
		sk_topk_fill_slot(sk_topk_bucket_with_room(table, hash), hash, number);
	}
}

/* Most sketches never evict anything until they are stored, and are spared this array. */
static void
start_absorbing(SkTopk *topk)
{
	SK_ASSERT(topk->threshold == 0);
	topk->absorbed = sk_resize(topk, NULL, topk->max_entries * sizeof(int64_t));
	sk_clear(topk->absorbed, topk->nentries * sizeof(int64_t));
}

void
sk_topk_add_to_threshold(SkTopk *topk, int64_t amount)
{
	SK_ASSERT(amount >= 0);
	if (amount > 0 && topk->absorbed == NULL)
		start_absorbing(topk);
	topk->threshold += amount;
}

/* Evicts the entries that the cut does not keep, and closes up the others. */
static void
purge(SkTopk *topk, SkTopkCut cut)
{
	uint32_t used = 0;

	SK_ASSERT(cut.nkept < topk->nentries);
	sk_topk_add_to_threshold(topk, cut.rise);
	SK_ASSERT(topk->absorbed != NULL);
	for (size_t number = 0; number < cut.nkept; number++)
	{
		SkTopkEntry entry = topk->entries[cut.kept[number]];
		SkBytes item = sk_topk_entry_item(topk, cut.kept[number]);

		sk_topk_poll_item(number, item);
		topk->absorbed[number] = sk_topk_absorbed_after(topk, cut.kept[number], cut.rise);
		topk->entries[number] = (SkTopkEntry){entry.count, entry.hash, used};
		memmove(topk->items + used, item.data, item.size);
		used += item.size;
	}
	topk->nentries = cut.nkept;
	topk->entries[cut.nkept].start = topk->item_bytes = used;
	sk_free(cut.kept);
	refill_table(topk);
}

/* Makes room for "needed" entries and some more, but not beyond the "limit" that starts a purge. */
static void
grow_entries(SkTopk *topk, size_t needed, size_t limit)
{
	size_t next = sk_grown_capacity(topk->max_entries + 1, sizeof(SkTopkEntry)) - 1;
	size_t most = SK_MAX(needed, SK_MIN(SK_MAX(next, MIN_ENTRIES), limit));

	SK_ASSERT(needed <= limit);
	topk->entries = sk_resize(topk, topk->entries, (most + 1) * sizeof(SkTopkEntry));
	topk->entries[topk->nentries].start = topk->item_bytes;
	if (topk->absorbed)
		topk->absorbed = sk_resize(topk, topk->absorbed, most * sizeof(int64_t));
	topk->max_entries = most;

	sk_free(topk->table.buckets);
	topk->table.nbuckets = sk_topk_buckets_for(most);
	topk->table.buckets = sk_resize(topk, NULL, topk->table.nbuckets * sizeof(SkTopkBucket));
	refill_table(topk);
}

/*
 * Makes room for "nitems" items of "needed" bytes together.  The entries still
 * to come get room too, for items a little longer than the average so far.
 */
static void
grow_items(SkTopk *topk, size_t nitems, size_t needed)
{
	SK_ASSERT(nitems > 0 && nitems <= topk->max_entries && needed <= MAX_ITEM_BYTES);

	size_t expected = (needed + needed / 16 + nitems) * topk->max_entries / nitems;
	size_t size = SK_MIN(expected, needed + needed / 2 + MAX_SPARE_BYTES);

	topk->max_item_bytes = SK_MIN(size, MAX_ITEM_BYTES);
	topk->items = sk_resize(topk, topk->items, topk->max_item_bytes);
}

SkStatus
sk_topk_reserve(SkTopk *topk, size_t nentries, size_t item_bytes)
{
	size_t limit = SK_TOPK_PURGE_FACTOR * sk_topk_counters(topk);

	if (item_bytes > SK_MAX_SIZE)
		return SK_TOO_LARGE;
	if (topk->nentries >= limit)
		purge(topk, sk_topk_cut_for_purging(topk));

	/* Very long items can fill the memory first.  Then only what would be stored is kept. */
	if (topk->item_bytes + item_bytes > MAX_ITEM_BYTES)
	{
		if (topk->nentries > sk_topk_counters(topk))
			purge(topk, sk_topk_cut_for_storing(topk));
		if (topk->item_bytes > MAX_ITEM_BYTES / 2)
			return SK_TOO_LARGE;
	}

	nentries += topk->nentries;
	item_bytes += topk->item_bytes;
	if (nentries > topk->max_entries)
		grow_entries(topk, nentries, limit);
	if (topk->items == NULL || item_bytes > topk->max_item_bytes)
		grow_items(topk, nentries, item_bytes);
	return SK_OK;
}

/* Lists a new item, for which the arrays and the bucket have room. */
SK_INLINE void
append_entry(SkTopk *topk, SkTopkBucket *bucket, SkBytes item, uint32_t hash, int64_t count,
			 int64_t absorbed)
{
	SK_ASSERT(topk->entries != NULL);

	uint32_t number = topk->nentries++;
	SkTopkEntry *entry = &topk->entries[number];
	uint32_t start = topk->item_bytes;

	SK_ASSERT(number < topk->max_entries && start + item.size <= topk->max_item_bytes);
	if (topk->absorbed)
		topk->absorbed[number] = absorbed;
	sk_topk_fill_slot(bucket, hash, number);
	entry->count = count;
	entry->hash = hash;
	entry[1].start = topk->item_bytes = start + item.size;
	sk_topk_copy_item(topk->items + start, item);
}

/* Kept out of line, so that the path of each row stays short. */
SK_NOINLINE static SkStatus
reserve_and_append(SkTopk *topk, SkBytes item, uint32_t hash, int64_t count, int64_t absorbed)
{
	SkStatus status = sk_topk_reserve(topk, 1, item.size);

	if (status == SK_OK)
		append_entry(topk, sk_topk_bucket_with_room(topk->table, hash), item, hash, count,
					 absorbed);
	return status;
}

/* The item's entry; or else NULL, and "bucket" is where a new one would go. */
SK_INLINE SkTopkEntry *
find_entry(const SkTopk *topk, SkBytes item, uint32_t hash, SkTopkBucket **bucket)
{
	for (*bucket = sk_topk_home_bucket(topk->table, hash);;
		 *bucket = sk_topk_next_bucket(topk->table, *bucket))
	{
		for (SkTopkSlots slots = sk_topk_matching_slots(*bucket, hash); slots != 0;
			 slots = sk_topk_other_slots(slots))
		{
			uint32_t number = (*bucket)->numbers[sk_topk_first_slot(slots)];

			if (sk_likely(topk->entries[number].hash == hash &&
						  sk_topk_same_item(sk_topk_entry_item(topk, number), item)))
				return &topk->entries[number];
		}
		if (sk_likely(sk_topk_free_slots(*bucket) != 0))
			return NULL;
	}
}

SK_INLINE SkStatus
add_to_entry(SkTopk *topk, SkBytes item, uint32_t hash, int64_t count, int64_t absorbed)
{
	SK_ASSERT(count > 0 && absorbed >= 0 && absorbed <= SK_MIN(count, topk->threshold));
	if (sk_unlikely(topk->entries == NULL))
		return reserve_and_append(topk, item, hash, count, absorbed);

	SkTopkBucket *bucket;
	SkTopkEntry *entry = find_entry(topk, item, hash, &bucket);

	if (entry)
	{
		entry->count += count;
		if (absorbed > 0)
			topk->absorbed[entry - topk->entries] += absorbed;
		return SK_OK;
	}
	if (sk_unlikely(topk->nentries >= topk->max_entries ||
					topk->item_bytes + item.size > topk->max_item_bytes))
		return reserve_and_append(topk, item, hash, count, absorbed);
	append_entry(topk, bucket, item, hash, count, absorbed);
	return SK_OK;
}

SkStatus
sk_topk_count_item(SkTopk *topk, SkBytes item, int64_t count)
{
	return add_to_entry(topk, item, sk_topk_hash(item), count, 0);
}

SkStatus
sk_topk_merge_entry(SkTopk *topk, SkBytes item, uint32_t hash, int64_t count, int64_t absorbed)
{
	return add_to_entry(topk, item, hash, count, absorbed);
}

static SkStatus
topk_complete_params(double *params)
{
	if (params[SK_TOPK_COUNTERS] == 0)
		params[SK_TOPK_COUNTERS] = sk_topk_default_counters(params[SK_TOPK_K]);
	return params[SK_TOPK_COUNTERS] < params[SK_TOPK_K] ? SK_TOO_FEW_COUNTERS : SK_OK;
}

static bool
topk_merge_params(double *into, const double *from)
{
	into[SK_TOPK_K] = SK_MAX(into[SK_TOPK_K], from[SK_TOPK_K]);
	into[SK_TOPK_COUNTERS] = SK_MAX(into[SK_TOPK_COUNTERS], from[SK_TOPK_COUNTERS]);
	return true;
}

static bool
topk_accepts_item_type(const Sketch *header)
{
	return header->item_type[1] == '\0' && sk_item_type_is_native(header->item_type);
}

/*
 * The thresholds add up, and so do the counts and surpluses of each item.  A
 * purge halfway keeps the bounds true: the remaining entries are like later rows.
 */
static SkStatus
topk_merge(Sketch *into, Sketch *from)
{
	SkTopk *topk = (SkTopk *) into;
	const SkTopk *other = (SkTopk *) from;
	SkStatus status = SK_OK;

	sk_topk_add_to_threshold(topk, other->threshold);
	for (size_t number = 0; number < other->nentries && status == SK_OK; number++)
	{
		const SkTopkEntry *entry = &other->entries[number];
		SkBytes item = sk_topk_entry_item(other, number);

		sk_topk_poll_item(number, item);
		status = sk_topk_merge_entry(topk, item, entry->hash, entry->count,
									 sk_topk_absorbed(other, number));
	}
	return status;
}

const SketchType sk_topk_type = {
	.name = "topk",
	.tag = 0xA5,
	.state_size = sizeof(SkTopk),
	.counts = true,
	.nparams = 2,
	.params =
		{
			{"k", SK_PARAM_INT, 1, SK_TOPK_MAX_K, .initial = 10},
			{"counters", SK_PARAM_INT, 1, SK_TOPK_MAX_COUNTERS, .optional = true},
		},
	.complete_params = topk_complete_params,
	.merge_params = topk_merge_params,
	.accepts_item_type = topk_accepts_item_type,
	.merge = topk_merge,
	.stored =
		{
			.encode = sk_topk_encode,
			.open = sk_topk_open,
			.view_size = sizeof(SkTopkView),
			.decode = sk_topk_decode,
		},
};
