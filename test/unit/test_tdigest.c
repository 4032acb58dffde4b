/*
 * test_tdigest.c
 *		T-digests: sound over all doubles and weights, exact on few values, close on many.
 */
#include <float.h>

#include "exercise.h"
#include "tap.h"

#define NSHAPES 8

static Sketch *
new_digest(uint64_t compression)
{
	return create(&sk_tdigest_type, (double) compression, 0);
}

static void
add_value(Sketch *digest, double value, int64_t weight)
{
	admit(digest);
	CHECK(sk_tdigest_add((SkTdigest *) digest, value, weight, true) == SK_OK);
}

static double
lognormal(void)
{
	double radius = sqrt(-2 * log1p(-random_share()));

	return exp(radius * cos(2 * M_PI * random_share()));
}

static double
awkward_value(int shape, uint64_t i)
{
	double any = sk_double_from_bits(random_word());
	double sign = random_below(2) ? 1 : -1;
	double steps = (double) random_below(500);
	const double choices[NSHAPES] = {
		isfinite(any) ? any : 0,
		sign * DBL_MAX * (1 - steps * DBL_EPSILON),
		sign * DBL_MAX * random_share(),
		sign * steps * DBL_TRUE_MIN,
		1 + steps * DBL_EPSILON,
		(double) random_skewed(1000),
		(double) i,
		random_share() + (sign > 0 ? 1e300 : 0),
	};

	return choices[shape];
}

/* Walks the ranks, in small steps from each end and each centroid's edge. */
static void
check_monotone(const SkTdigestView *view)
{
	double previous = view->min;
	int64_t start = 0;

	for (int64_t centroid = 0; centroid < view->ncentroids; centroid++)
	{
		int64_t weight = sk_tdigest_weight_of(view, centroid);
		const int64_t offsets[] = {0, weight / 3, weight / 2, weight - 1};

		for (size_t i = 0; i < LENGTH_OF(offsets); i++)
		{
			int64_t rank = start + offsets[i];
			double value = sk_tdigest_value_at(view, rank);

			CHECK(value >= previous && sk_tdigest_rank(view, value) > rank);
			CHECK(sk_tdigest_rank(view, nextafter(value, -INFINITY)) <= rank);
			previous = value;
		}
		start += weight;
	}
	CHECK(previous == view->max && sk_tdigest_value_at(view, 0) == view->min);
}

/* Only an exact digest may be larger than 1,500 bytes, at the default compression. */
static void
check_size(const Sketch *digest, SkBytes bytes)
{
	const SkTdigestView *view = open_bytes(&sk_tdigest_type, bytes);
	double compression = digest->params[SK_TDIGEST_COMPRESSION];
	bool exact =
		sk_tdigest_largest_mixed(view) == 0 && (double) view->ncentroids <= 2 * compression;

	CHECK(exact || (double) bytes.size <= 14 * compression + 100);
}

static void
check_sound(Sketch *digest)
{
	SkBytes bytes = store(digest);

	CHECK(exercise(&sk_tdigest_type, bytes));
	check_size(digest, bytes);
	check_monotone(open_bytes(&sk_tdigest_type, bytes));
}

static void
whole_range(void)
{
	for (int trial = 0; trial < 400; trial++)
	{
		Sketch *digest = new_digest(9 + random_skewed(200));
		uint64_t count = random_skewed(5000);
		uint64_t heaviest = trial % 3 == 0 ? 1 : INT64_MAX / 4 / count;
		double min = INFINITY;
		double max = -INFINITY;

		trying("trial %d", trial);
		for (uint64_t p = random_skewed(4); p > 0; p--)
		{
			Sketch *part = new_digest((uint64_t) digest->params[0] * random_skewed(3));
			int shape = (int) random_below(NSHAPES);

			for (uint64_t i = 0; i < count; i++)
			{
				double value = awkward_value(shape, i);

				add_value(part, value, (int64_t) random_skewed(heaviest));
				min = fmin(min, value);
				max = fmax(max, value);
			}
			merge(digest, random_below(2) ? round_trip(part) : part);
		}
		check_sound(digest);
		CHECK(sk_tdigest_quantile(view_of(digest), 0) == min);
		CHECK(sk_tdigest_quantile(view_of(digest), 1) == max);
		release_memory();
	}
}

/*
 * The most centroids come from single values between weights that grow from
 * both ends just fast enough that no neighbours may merge.
 */
static Sketch *
staircase(uint64_t compression, double growth, double half)
{
	Sketch *digest = new_digest(compression);
	double steepest = 2 * M_PI / (double) compression * 1.01;
	double before = 0;

	for (int step = 0; before < half; step += 2)
	{
		double middle_limit = steepest * sqrt(before * (2 * half - before));
		double weight = 1 + floor(fmin(fmin(before * growth, middle_limit), half - before));

		for (int sign = -1; sign <= 1; sign += 2)
		{
			add_value(digest, sign * (1e9 - step), 1);
			add_value(digest, sign * (1e9 - step - 1), (int64_t) weight);
		}
		before += weight + 1;
	}
	return digest;
}

static void
centroid_count(void)
{
	static const uint64_t compressions[] = {10, 11, 13, 20, 50, 100, 1000, 10000};

	for (size_t c = 0; c < LENGTH_OF(compressions); c++)
		for (int bits = 12; bits <= 62; bits += 10)
			for (int step = 0; step < 20; step++)
			{
				double compression = (double) compressions[c];
				double growth = (20 + 10 * step) / compression;
				Sketch *digest = staircase(compressions[c], growth, ldexp(0.99, bits));

				trying("compression %g, 2^%d values, growth %g", compression, bits + 1, growth);
				check_size(digest, store(digest));
				release_memory();
			}
}

static void
few_values_are_exact(void)
{
	for (int trial = 0; trial < 100; trial++)
	{
		uint64_t compression = 9 + random_skewed(100);
		uint64_t nvalues = trial % 2 ? 2 * compression : random_skewed(2 * compression);
		int64_t *counts = zeroed(nvalues * sizeof(int64_t));
		Sketch *digest = new_digest(compression);
		int64_t rank = 0;

		for (int p = 0; p < 5; p++)
		{
			Sketch *part = new_digest(compression);

			for (uint64_t left = random_skewed(10000); left > 0; left--)
			{
				uint64_t value = random_below(nvalues);

				add_value(part, (double) value, 1);
				counts[value]++;
			}
			merge(digest, round_trip(part));
		}

		const void *view = view_of(digest);

		trying("trial %d", trial);
		for (uint64_t value = 0; value < nvalues; value++)
		{
			CHECK(counts[value] == 0 || sk_tdigest_value_at(view, rank) == (double) value);
			rank += counts[value];
			CHECK(counts[value] == 0 || sk_tdigest_value_at(view, rank - 1) == (double) value);
			CHECK(sk_tdigest_rank(view, (double) value) == rank);
		}
		release_memory();
	}
}

static void
check_accuracy(int nparts, bool store_each_union)
{
	static const double quantiles[] = {0.5, 0.9, 0.99, 0.999};
	const size_t count = 500000;
	double *values = sk_alloc(count * sizeof(double));
	Sketch *digest = new_digest(100);

	for (size_t i = 0; i < count;)
	{
		Sketch *part = new_digest(100);

		for (size_t end = i + count / nparts; i < end; i++)
			add_value(part, values[i] = lognormal(), 1);
		merge(digest, round_trip(part));
		digest = store_each_union ? round_trip(digest) : digest;
	}

	SkBytes bytes = store(digest);

	for (size_t q = 0; q < LENGTH_OF(quantiles); q++)
	{
		double estimate = sk_tdigest_quantile(open_bytes(&sk_tdigest_type, bytes), quantiles[q]);
		double surely_below = 0;
		double maybe_below = 0;

		for (size_t i = 0; i < count; i++)
		{
			surely_below += values[i] < estimate * 0.99;
			maybe_below += values[i] < estimate * 1.01;
		}
		trying("%d parts in %zu bytes, quantile %g", nparts, bytes.size, quantiles[q]);
		CHECK(surely_below <= quantiles[q] * count && quantiles[q] * count <= maybe_below);
	}
	CHECK(bytes.size <= 1500);
}

static void
accuracy(void)
{
	check_accuracy(1, false);
	check_accuracy(250, false);
	check_accuracy(2000, true);
}

static int npolls;

static void
count_poll(void)
{
	npolls++;
}

/* Each round of cuts looks at every run, and polls. */
static void
few_rounds_of_cuts(void)
{
	const int count = 30000;

	for (int sign = -1; sign <= 1; sign += 2)
	{
		Sketch *digest = new_digest(10000);

		for (int i = 0; i < count; i++)
			add_value(digest, sign * exp(600.0 * i / count), 1);
		npolls = 0;
		on_poll = count_poll;
		store(digest);
		on_poll = NULL;
		trying("sign %d, %d polls", sign, npolls);
		CHECK(npolls < count / 10);
	}
}

const Test tests[] = {
	{"tdigest: values never fall and ranks agree, for any doubles and weights", whole_range},
	{"tdigest: weights chosen to defeat compression still fit the size limit", centroid_count},
	{"tdigest: up to twice the compression in different values is exact", few_values_are_exact},
	{"tdigest: lognormal quantiles are within 1%, in 1,500 bytes", accuracy},
	{"tdigest: a geometric series is not cut one run at a time", few_rounds_of_cuts},
	{0},
};
