/*
 * compress.c
 *		Merging a sorted list of centroids into fewer.
 *
 * There is room for a fixed number of centroids.  It is spent in four steps:
 *
 * 1. Divide the list into runs, limited in weight as in any t-digest, and in the
 *	  ratio of their values.
 * 2. Cut runs at gaps in the values.
 * 3. Cut the runs that would be read back badly.
 * 4. If there are too many by now, join those that are missed least.
 *
 * A stored digest with a few additions takes only the last step, so that most of
 * its centroids keep their edges through any number of updates.
 *
 * The only function taken from libm is sqrt(), which IEEE 754 defines to the
 * last bit, so the same input gives the same centroids everywhere.
 */
#include "core/base/host.h"
#include "core/base/sort.h"
#include "core/codec/packed.h"
#include "core/tdigest/compress.h"
#include "core/tdigest/flaws.h"
#include "core/tdigest/join.h"

/*
 * Divided by the compression: the share of a value that a run may be read back off
 * by, and the share that it may span.  Interpolation errs by a small part of the span.
 */
#define TOLERANCE 0.35
#define SPAN 8.4
#define WORKING_SPAN 4.9

/* Items that overlap, or fewer values than this, are not worth following as closely. */
#define ROUGH_SAMPLE 5000
#define ROUGH_TOLERANCE 0.7

/*
 * Fewer values than this are more ragged still, and their digests
 * should be small and quick to merge.  Their tolerance grows, up to this limit.
 */
#define SMALL_SAMPLE 2000
#define SMALL_SAMPLE_TOLERANCE 3.0

/*
 * In very regular values each cut can make the next run a misfit, one for each round.
 * Other data takes a few dozen rounds at most.
 */
#define MAX_MISFIT_ROUNDS 100

typedef struct Job
{
	SkDivision division;
	size_t room;     /* the most runs that there may be in the end */
	size_t capacity; /* and on the way */
	double tolerance;
	double harmless_jump; /* as a share of the value: a run without a wider one fits well */
} Job;

typedef enum FlawKind
{
	GAPS,
	MISFITS,
} FlawKind;

static bool
is_exact(SkCentroids list)
{
	for (size_t i = 0; i < list.count; i++)
		if (list.items[i].weight < 0)
			return false;
	return true;
}

/* How many centroids fit.  Each is a mean, a running weight and the bit that says if it is pure. */
static size_t
room_for(int64_t total, int compression)
{
	size_t room = (14 * (size_t) compression + 50) * 8 / (64 + sk_packed_width(total) + 1);

	SK_ASSERT(room <= 8 * (size_t) compression); /* the most that the format allows */
	return room;
}

/* Its centroids are to be "finer" times finer than those of a stored digest. */
static Job
start_job(SkCentroids list, int64_t total, int compression, int finer, SkOrigin origin)
{
	bool is_rough = origin == SK_FROM_UNION || total < ROUGH_SAMPLE;
	size_t room = room_for(total, finer * compression);
	size_t capacity = SK_MIN(room * 5 / 2, list.count);

	return (Job){
		.division.list = list,
		.division.limits = sk_limits(list, total, finer * compression),
		.division.runs = sk_alloc(capacity * sizeof(SkRun)),
		.division.priorities = sk_alloc(capacity * sizeof(uint64_t)),
		.division.overlaps = origin == SK_FROM_UNION,
		.room = room,
		.capacity = capacity,
		.tolerance = (is_rough ? ROUGH_TOLERANCE : TOLERANCE) / compression,
	};
}

/* Turns each run into a centroid. */
static size_t
finish_job(Job *job)
{
	SkCentroid *items = job->division.list.items;

	SK_ASSERT(job->division.nruns <= job->room);
	for (size_t i = 0; i < job->division.nruns; i++)
	{
		const SkRun *run = &job->division.runs[i];

		items[i] =
			run->end - run->first > 1 ? (SkCentroid){run->mean, -run->weight} : items[run->first];
	}
	sk_free(job->division.runs);
	sk_free(job->division.priorities);
	return job->division.nruns;
}

/* Quick tests clear most runs of smooth data without a look at their items. */
SK_INLINE SkFlaw
examine(const Job *job, const SkRun *run, FlawKind kind)
{
	const SkDivision *division = &job->division;
	SkFlaw none = {0};

	if (run->end - run->first == 1)
		return none;
	if (kind == GAPS)
		return run->widest_jump > sk_least_gap(division, run) ? sk_find_gap(division, run) : none;
	if (run->widest_jump < job->harmless_jump * sk_scale_at(&division->limits, run->mean))
		return none;
	return sk_find_misfit(division, run, job->tolerance);
}

/* Cuts the "ncuts" runs with at least a given priority, moving the others up to make way. */
static void
cut_runs(SkDivision *division, uint64_t least_priority, size_t ncuts)
{
	SkRun *runs = division->runs;
	size_t from = division->nruns - 1;

	division->nruns += ncuts;
	for (; ncuts > 0; from--)
	{
		SkRun run = runs[from];
		SkRun *to = &runs[from + ncuts];

		if (sk_priority_of(runs, from) < least_priority)
		{
			*to = run;
			continue;
		}
		to[-1] = sk_make_run(division->list, run.first, run.flaw.cut, run.before);
		to[0] = sk_make_run(division->list, run.flaw.cut, run.end, run.before + to[-1].weight);
		to[1].flaw.severity = SK_UNEXAMINED;
		ncuts--;
	}
}

/* Cuts runs until none has a flaw, or there is no more capacity or no round left. */
SK_INLINE void
mend(Job *job, FlawKind kind)
{
	SkDivision *division = &job->division;
	SkRun *runs = division->runs;

	for (int round = 0; kind == GAPS || round < MAX_MISFIT_ROUNDS; round++)
	{
		size_t nflawed = 0;
		size_t nworse;

		for (size_t i = 1; i + 1 < division->nruns; i++)
		{
			if (round == 0 || runs[i].flaw.severity == SK_UNEXAMINED ||
				runs[i + 1].flaw.severity == SK_UNEXAMINED)
				runs[i].flaw = examine(job, &runs[i], kind);
			if (runs[i].flaw.severity > 0)
				division->priorities[nflawed++] = sk_priority_of(runs, i);
		}
		if (nflawed == 0 || division->nruns == job->capacity)
			return;

		/* A round spends only half of what is left: the parts may need cutting again. */
		size_t ncuts = SK_MIN(nflawed, (job->capacity - division->nruns + 1) / 2);

		runs[division->nruns - 1].flaw.severity = 0;
		cut_runs(division, sk_select_largest(division->priorities, nflawed, ncuts - 1, &nworse),
				 ncuts);
	}
}

/* Takes all four steps. */
static void
fit(Job *job, double ratio)
{
	SkDivision *division = &job->division;
	size_t most = SK_MIN(job->room * 3 / 2, job->capacity);

	/* Values that span many orders of magnitude need a larger ratio, or none. */
	while (!sk_divide(division, ratio, most))
	{
		if (isinf(ratio))
		{
			division->limits.middle_factor *= 2;
			division->limits.tail_factor *= 2;
		}
		ratio *= ratio;
	}
	mend(job, GAPS);
	mend(job, MISFITS);
	if (division->nruns > job->room)
		sk_join_runs(division, job->room, job->tolerance);
}

/* Takes the last step alone, and leaves a little room so that the next updates need not. */
static void
fit_update(Job *job)
{
	SkDivision *division = &job->division;
	int64_t before = 0;

	for (size_t i = 0; i < division->list.count; i++)
	{
		division->runs[i] = sk_make_run(division->list, i, i + 1, before);
		before += division->runs[i].weight;
	}
	division->nruns = division->list.count;
	sk_join_runs(division, job->room - job->room / 24, job->tolerance);
}

size_t
sk_tdigest_compress_to_store(SkCentroids list, int compression, SkOrigin origin)
{
	int64_t total = sk_total_weight(list);
	bool exact = is_exact(list);
	bool is_update = origin == SK_FROM_UPDATE && !exact;

	if (exact && list.count <= 2 * (size_t) compression)
		return list.count;
	if (is_update && list.count <= room_for(total, compression))
		return list.count;

	Job job = start_job(list, total, compression, 1, origin);

	job.harmless_jump = 0.7 * job.tolerance;
	if (exact && total < SMALL_SAMPLE)
	{
		double raggedness = 20 / (double) total;

		job.tolerance =
			SK_MAX(job.tolerance, SK_MIN(raggedness, SMALL_SAMPLE_TOLERANCE / compression));
		job.harmless_jump = 1.5 * job.tolerance;
	}
	if (is_update && list.count <= job.capacity)
		fit_update(&job);
	else
		fit(&job, 1 + SK_MAX(SPAN / compression, 12 * job.tolerance));
	return finish_job(&job);
}

size_t
sk_tdigest_compress_to_continue(SkCentroids list, int compression, SkOrigin origin)
{
	int finer = SK_WORKING_FACTOR * compression;
	int64_t total = sk_total_weight(list);

	if (list.count <= (is_exact(list) ? 2 * (size_t) finer : room_for(total, finer)))
		return list.count;

	Job job = start_job(list, total, compression, SK_WORKING_FACTOR, origin);

	job.harmless_jump = 2 * job.tolerance;
	fit(&job, 1 + WORKING_SPAN / compression);
	return finish_job(&job);
}
