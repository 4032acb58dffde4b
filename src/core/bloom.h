/*
 * bloom.h
 *		A filter that only grows: have I seen this item?
 *
 * It is a set of fingerprints until it has a capacity and the classic bit array
 * has become the smaller.  The array's positions come from the fingerprint
 * alone, so a set can turn into an array, or merge into one, at any time.
 */
#ifndef SK_BLOOM_H
#define SK_BLOOM_H

#include "core/bloom_plan.h"
#include "core/elias_fano.h"
#include "core/keyset.h"

typedef struct SkBloom
{
	Sketch base;
	int fingerprint_bits;
	SkBloomPlan plan;     /* zeros without a capacity */
	uint8_t *bits;        /* NULL while it is a set */
	uint64_t until_check; /* items that the array takes before it is next checked */
	bool frozen;
	SkKeySet set;
} SkBloom;

typedef struct SkBloomView
{
	int fingerprint_bits;
	SkBloomPlan plan; /* without the limits, which only writers need */
	SkBytes bits;     /* NULL data for a set */
	bool frozen;
	SkEliasFano set;
} SkBloomView;

extern const SketchType sk_bloom_type;

extern SkStatus sk_bloom_add_slowly(SkBloom *bloom, uint64_t fingerprint);
extern SkStatus sk_bloom_freeze(SkBloom *bloom);

extern bool sk_bloom_contains(const SkBloomView *view, uint64_t hash);
extern SkFilterStats sk_bloom_stats(const void *view);

SK_INLINE void
sk_bloom_set_bits(uint8_t *bits, SkBloomPlan plan, uint64_t fingerprint)
{
	uint64_t hash = sk_mix(fingerprint);

	for (int i = 0; i < plan.nhashes; i++)
	{
		uint64_t position = sk_next_position(&hash, plan.nbits);

		bits[position / 8] |= 1 << (position % 8);
	}
}

SK_INLINE SkStatus
sk_bloom_add(SkBloom *bloom, uint64_t hash)
{
	uint64_t fingerprint = sk_fingerprint(hash, bloom->fingerprint_bits);

	if (bloom->until_check > 0)
	{
		bloom->until_check--;
		sk_bloom_set_bits(bloom->bits, bloom->plan, fingerprint);
	}
	else if (sk_likely(!sk_keyset_is_full(&bloom->set)))
		sk_keyset_add(&bloom->set, fingerprint, 1);
	else
		return sk_bloom_add_slowly(bloom, fingerprint);
	return SK_OK;
}

#endif
