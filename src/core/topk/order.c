/*
 * order.c
 *		The order of a top-k sketch's entries: by count descending, then by their bytes.
 */
#include "core/base/host.h"
#include "core/base/sort.h"
#include "core/codec/packed.h"
#include "core/topk/order.h"

/* Items are sorted by this many bytes at a time. */
#define KEY_BYTES 7

/* Up to so many keys are sorted by comparing each with all the others. */
#define MAX_SHORT_RUN 128

/*
 * A number that sorts as an item does from "offset" on, as far as seven bytes
 * tell.  They stand in its high end, and its low byte says how many there are,
 * or 8 if more follow.  So "ab" is 0x6162000000000002, just before "ab" with a
 * zero byte after it, which is 0x6162000000000003.
 */
SK_INLINE uint64_t
item_key(const SkTopk *topk, size_t number, size_t offset)
{
	SkBytes item = sk_topk_entry_item(topk, number);

	/* Items differ, so two with equal keys so far both go on. */
	SK_ASSERT(offset <= item.size);

	size_t left = SK_MIN(item.size - offset, KEY_BYTES + 1);

	/* Reading on into the next item, and masking that off, spares a loop over the last bytes. */
	SkBytes onwards = {item.data,
					   topk->entries[topk->nentries].start - topk->entries[number].start};
	uint64_t word = sk_bits_at(onwards, offset * 8);

	return __builtin_bswap64(word & sk_low_mask((int) SK_MIN(left, KEY_BYTES) * 8)) | left;
}

/*
 * A key's place is the number of keys below it.  That is more comparing than a
 * real sort does, but it is done four at a time and has no branch to mispredict.
 * Equal keys take successive places: 7, 3, 7, 5 go to 2, 0, 2 + 1 and 1.
 */
SK_VECTORIZED static void
sort_short_run(uint64_t *keys, uint64_t *numbers, size_t count)
{
	int64_t old_keys[MAX_SHORT_RUN];
	uint64_t old_numbers[MAX_SHORT_RUN];
	uint8_t equal_so_far[MAX_SHORT_RUN] = {0};
	size_t padded = (count + 3) / 4 * 4;

	SK_ASSERT(count <= MAX_SHORT_RUN);

	/* Vectors compare signed numbers.  Flipping the top bit makes 0 the lowest of those. */
	for (size_t i = 0; i < padded; i++)
		old_keys[i] = i < count ? (int64_t) (keys[i] ^ (uint64_t) INT64_MIN) : INT64_MAX;
	memcpy(old_numbers, numbers, count * sizeof(uint64_t));
	for (size_t i = 0; i < count; i++)
	{
		size_t place = 0;

		for (size_t other = 0; other < padded; other++)
			place += old_keys[other] < old_keys[i];
		place += equal_so_far[place]++;
		keys[place] = (uint64_t) (old_keys[i] ^ INT64_MIN);
		numbers[place] = old_numbers[i];
	}
}

static bool
is_sorted(const uint64_t *keys, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (keys[i] < keys[i - 1])
			return false;
	return true;
}

/* Kept out of line, so that the arrays of a short run are not in each level of the recursion. */
SK_NOINLINE static void
sort_by_keys(uint64_t *keys, uint64_t *numbers, size_t count)
{
	if (is_sorted(keys, count))
		return;
	if (count <= MAX_SHORT_RUN)
		sort_short_run(keys, numbers, count);
	else
		sk_sort(keys, numbers, count);
}

/*
 * Sorts entries by their keys, and each run of equal keys by the items' bytes
 * from "offset" on.  The last run is a turn of the loop, so that a long common
 * prefix takes no stack.
 */
static void
sort_entries(const SkTopk *topk, uint64_t *keys, uint64_t *numbers, size_t count, size_t offset)
{
	for (; count > 1; offset += KEY_BYTES)
	{
		size_t start = 0;

		sk_check_interrupts();
		sort_by_keys(keys, numbers, count);
		for (size_t end = 1; end <= count; end++)
		{
			if (end < count && keys[end] == keys[start])
				continue;
			for (size_t i = start; i < end && end - start > 1; i++)
				keys[i] = item_key(topk, numbers[i], offset);
			if (end == count)
				break;
			if (end - start > 1)
				sort_entries(topk, keys + start, numbers + start, end - start, offset + KEY_BYTES);
			start = end;
		}
		keys += start;
		numbers += start;
		count -= start;
	}
}

uint64_t *
sk_topk_rank_entries(const SkTopk *topk, const uint32_t *numbers, size_t count)
{
	uint64_t *ranked = sk_alloc(2 * count * sizeof(uint64_t));
	uint64_t *keys = ranked + count;

	for (size_t i = 0; i < count; i++)
	{
		sk_poll(i);
		ranked[i] = numbers[i];
		keys[i] = INT64_MAX - topk->entries[numbers[i]].count;
	}
	/* Counts span a short range, which suits a radix sort however few they are. */
	sk_sort(keys, ranked, count);
	sort_entries(topk, keys, ranked, count, 0);
	return ranked;
}
