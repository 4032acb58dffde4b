/*
 * test_filter_rates.c
 *		The stated error rate of bloom and cuckoo filters is a promise.
 */
#include "tap.h"

#define MILLION 1000000

/* The false positives seen, and how many the filters' own figures predict. */
typedef struct Tally
{
	double probes;
	double seen;
	double predicted;
} Tally;

static void
probe(Tally *tally, Sketch *filter, uint64_t probes)
{
	const void *view = view_of(filter);
	double rate = filter_stats(filter->type, view).error_rate;
	uint64_t first = random_word();

	CHECK(rate <= filter->params[SK_FILTER_ERROR_RATE]);
	for (uint64_t i = 0; i < probes; i++)
		tally->seen += filter_contains(filter->type, view, first + i);
	tally->probes += (double) probes;
	tally->predicted += rate * (double) probes;
}

/* Small filters differ a lot, so many share the probes. */
static void
check_rate(const SketchType *type, double rate, uint64_t count, bool frozen)
{
	uint64_t nfilters = count < 1000 ? 50 : 1;
	uint64_t probes = (uint64_t) SK_MAX(SK_MIN(100 / rate, 2 * MILLION), 50000);
	Tally tally = {0};

	for (uint64_t i = 0; i < nfilters; i++)
	{
		Sketch *filter = create(type, rate, frozen ? 0 : (double) count);

		trying("%s of %g items at %g", type->name, (double) count, rate);
		add_range(filter, random_word(), count);
		CHECK(!frozen || sk_bloom_freeze((SkBloom *) filter) == SK_OK);
		probe(&tally, filter, probes / nfilters);
		release_memory();
	}
	trying("%s of %g items at %g: %g false positives in %g, %g predicted", type->name,
		   (double) count, rate, tally.seen, tally.probes, tally.predicted);
	CHECK(fabs(tally.seen - tally.predicted) <= 4 * sqrt(tally.predicted) + 2);
}

static void
check_rates(const SketchType *type)
{
	static const double rates[] = {0.1, 0.01, 1e-4, 1e-6};
	static const uint64_t counts[] = {1, 10, 300, 20000};

	for (size_t r = 0; r < LENGTH_OF(rates); r++)
		for (size_t c = 0; c < LENGTH_OF(counts); c++)
			check_rate(type, rates[r], counts[c], type == &sk_bloom_type && (r + c) % 2);
	check_rate(type, 0.1, MILLION, false);
	check_rate(type, 1e-6, MILLION, false);
}

static void
bloom_rates(void)
{
	check_rates(&sk_bloom_type);
}

static void
cuckoo_rates(void)
{
	check_rates(&sk_cuckoo_type);
}

static void
check_million(const SketchType *type, double capacity, double most_bits)
{
	Sketch *filter = create(type, 0.01, capacity);
	Tally tally = {0};

	for (uint64_t part = 0; part < 20; part++)
		merge(filter, add_range(create(type, 0.01, capacity), part * MILLION, MILLION / 20));

	SkBytes bytes = store(filter);
	double cardinality = filter_stats(type, open_bytes(type, bytes)).cardinality;

	trying("%s with capacity %g: %zu bytes, %g items", type->name, capacity, bytes.size,
		   cardinality);
	CHECK((double) bytes.size * 8 <= most_bits * MILLION);
	CHECK(fabs(cardinality / MILLION - 1) < 0.005);
	probe(&tally, filter, 200000);
	CHECK(tally.seen <= 0.01 * tally.probes + 4 * sqrt(0.01 * tally.probes));
	release_memory();
}

static void
merged_millions(void)
{
	check_million(&sk_bloom_type, MILLION, 9.8);
	check_million(&sk_bloom_type, 0, 21);
	check_million(&sk_cuckoo_type, MILLION, 11);
	check_million(&sk_cuckoo_type, 0, 22);
}

/* Past its capacity a filter may go on, but only for as long as it keeps the rate. */
static void
fill_up(const SketchType *type, double rate, uint64_t capacity)
{
	uint64_t first = random_word();
	Sketch *filter = add_range(create(type, rate, (double) capacity), first, capacity);
	SkStatus status = SK_OK;

	trying("%s with capacity %g at %g", type->name, (double) capacity, rate);
	round_trip(add_range(filter, first, capacity));
	for (int round = 0; round < 1000 && status == SK_OK; round++)
	{
		SkWriter out = {0};

		CHECK(filter_stats(type, view_of(filter)).error_rate <= rate);
		for (uint64_t i = 0; i <= capacity / 4 && status == SK_OK; i++)
			status = add_item(filter, random_word(), 1);
		if (status == SK_OK)
			status = sk_encode(filter, &out);
	}
	CHECK(status == SK_OVERFULL);
	release_memory();
}

static void
overfull_only_past_capacity(void)
{
	for (int trial = 0; trial < 3000; trial++)
	{
		double rate = trial % 10 < 2 ? 0.5 : 0.5 * pow(2e-8, random_share());

		fill_up(trial % 2 ? &sk_bloom_type : &sk_cuckoo_type, rate, random_skewed(500));
	}
}

const Test tests[] = {
	{"bloom: measured rates from 0.1 to 1e-6 are as reported, and within the stated", bloom_rates},
	{"cuckoo: measured rates from 0.1 to 1e-6 are as reported, and within the stated",
	 cuckoo_rates},
	{"filters: a million items merged from parts keep their rate and size", merged_millions},
	{"filters: never overfull within capacity, and never over the rate",
	 overfull_only_past_capacity},
	{0},
};
