/*
 * pages.c
 *		Reading a heap table a page at a time, through PostgreSQL's own scan node.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/snapmgr.h"

#include "core/base/bits.h"
#include "pg/batch/deform.h"
#include "pg/batch/pages.h"
#include "pg/batch/versions.h"

struct SkHeapScan
{
	ScanState *node;
	List *appends; /* the nodes above it, whose counts of rows we keep up too */
};

struct SkPageReader
{
	SkHeapScan *scan;
	List *rechecks; /* a bitmap scan's index conditions */
	List *filters;
	List *outputs; /* the scan's target list, of which the fields are made */
	SkExpression **fields;

	/*
	 * When few rows pass, it is best to read the outputs' columns only for those.
	 * When most do, it is best to go through each tuple only once.
	 */
	bool most_pass;
	SkDeformer *for_conditions;
	SkDeformer *for_outputs;
	SkDeformer *for_both;
	List *output_columns; /* their vectors */
	List *toastable;      /* the attribute numbers of all such columns that are read */

	HeapTupleHeader tuples[SK_BATCH_ROWS];
	int ntuples;
	bool needs_recheck;
	const char *page;

	/* The conditions have their own limit, since the batch's grows only with rows that pass. */
	int test_limit;
	int ntested;
	SkVector passing;        /* all true, but NULL for a row that has failed a condition */
	HeapTupleHeader *passed; /* those that wait for a batch */
	int npassed;
};

static List *
index_conditions(const Plan *plan)
{
	return IsA(plan, BitmapHeapScan) ? ((const BitmapHeapScan *) plan)->bitmapqualorig : NIL;
}

static bool
can_take_over(PlanState *node)
{
	if (!IsA(node, SeqScanState) && !IsA(node, BitmapHeapScanState))
		return false;

	Plan *plan = node->plan;
	Node *work = (Node *) list_make3(plan->targetlist, plan->qual, index_conditions(plan));
	ListCell *cell;

	/*
	 * Only an MVCC snapshot gets whole pages, and a bitmap scan that needs no column may
	 * read none.
	 */
	if (((ScanState *) node)->ss_currentRelation->rd_tableam != GetHeapamTableAmRoutine() ||
		!IsMVCCSnapshot(node->state->es_snapshot) || node->state->es_epq_active ||
		(IsA(plan, BitmapHeapScan) && plan->targetlist == NIL) || contain_subplans(work) ||
		contain_volatile_functions(work))
		return false;

	/* System columns and whole rows are not in the tuple's data. */
	foreach (cell, pull_var_clause(work, 0))
		if (lfirst_node(Var, cell)->varattno <= 0)
			return false;
	return true;
}

/* Makes the node return each tuple unexamined.  Its plan stays, and so does its EXPLAIN. */
static void
disarm(PlanState *node)
{
	if (node->qual)
		node->qual = ExecInitQual(list_make1(makeBoolConst(true, false)), NULL);
	if (node->ps_ProjInfo)
		node->ps_ProjInfo = ExecBuildProjectionInfo(NIL, node->ps_ExprContext,
													node->ps_ResultTupleSlot, NULL, NULL);
	if (IsA(node, BitmapHeapScanState))
		castNode(BitmapHeapScanState, node)->bitmapqualorig = NULL;
}

static void
prepare_expressions(const Plan *plan, SkEvaluator *evaluator)
{
	ListCell *cell;

	foreach (cell, list_concat_copy(index_conditions(plan), plan->qual))
		sk_prepare_expression(evaluator, lfirst(cell));
	foreach (cell, plan->targetlist)
		sk_prepare_expression(evaluator, (Node *) lfirst_node(TargetEntry, cell)->expr);
}

static List *
take_over(PlanState *node, List *appends, SkEvaluator *evaluator)
{
	List *scans = NIL;

	if (IsA(node, AppendState))
	{
		AppendState *append = castNode(AppendState, node);

		appends = lappend(list_copy(appends), append);
		for (int i = 0; i < append->as_nplans; i++)
			scans = list_concat(scans, take_over(append->appendplans[i], appends, evaluator));
	}
	else if (can_take_over(node))
	{
		SkHeapScan *scan = palloc(sizeof(SkHeapScan));

		*scan = (SkHeapScan){(ScanState *) node, appends};
		disarm(node);
		prepare_expressions(node->plan, evaluator);
		scans = list_make1(scan);
	}
	return scans;
}

List *
sk_take_over_heap_scans(PlanState *plan, SkEvaluator *evaluator)
{
	return take_over(plan, NIL, evaluator);
}

SkHeapScan *
sk_heap_scan_of(List *scans, const TupleTableSlot *slot)
{
	ListCell *cell;

	foreach (cell, scans)
	{
		SkHeapScan *scan = lfirst(cell);

		if (slot == scan->node->ss_ScanTupleSlot || slot == scan->node->ps.ps_ResultTupleSlot)
			return scan;
	}
	return NULL;
}

/* The slot keeps it pinned, whereas another session's ALTER TABLE can replace the table's. */
static TupleDesc
row_type_of(const SkHeapScan *scan)
{
	return scan->node->ss_ScanTupleSlot->tts_tupleDescriptor;
}

static List *
compile_conditions(List *clauses, SkColumns *columns)
{
	List *conditions = NIL;
	ListCell *cell;

	foreach (cell, clauses)
		conditions = lappend(conditions, sk_compile(columns, lfirst(cell)));
	return conditions;
}

/* Returns the columns that the scan would have returned. */
static SkColumns *
compile_outputs(SkPageReader *reader, SkColumns *columns)
{
	PlanState *node = &reader->scan->node->ps;
	SkColumns *returned = sk_make_columns(ExecGetResultType(node), columns->evaluator);
	ListCell *cell;

	foreach (cell, node->plan->targetlist)
	{
		SkExpression *output = sk_compile(columns, lfirst_node(TargetEntry, cell)->expr);

		reader->outputs = lappend(reader->outputs, output);
		returned->vectors[foreach_current_index(cell)] = sk_result_of(output);
	}
	return returned;
}

SkPageReader *
sk_make_page_reader(SkHeapScan *scan, const SkRows *rows, const SkEvaluator *evaluator)
{
	SkPageReader *reader = palloc0(sizeof(SkPageReader));
	Plan *plan = scan->node->ps.plan;
	TupleDesc row_type = row_type_of(scan);
	SkColumns *columns = sk_make_columns(row_type, evaluator);
	Bitmapset *tested = sk_columns_in((Node *) list_make2(index_conditions(plan), plan->qual));
	Bitmapset *used = sk_columns_in((Node *) plan->targetlist);

	reader->scan = scan;
	reader->test_limit = SK_FIRST_BATCH_ROWS;
	for (int row = 0; row < SK_BATCH_ROWS; row++)
		reader->passing.values[row] = BoolGetDatum(true);
	reader->rechecks = compile_conditions(index_conditions(plan), columns);
	reader->filters = compile_conditions(plan->qual, columns);
	reader->fields = sk_compile_fields(compile_outputs(reader, columns), rows);

	reader->for_conditions = sk_make_deformer(row_type, columns, tested);
	reader->for_outputs = sk_make_deformer(row_type, columns, used);
	reader->for_both = sk_make_deformer(row_type, columns, bms_union(tested, used));
	for (int column = -1; (column = bms_next_member(used, column)) >= 0;)
		reader->output_columns = lappend(reader->output_columns, columns->vectors[column]);
	for (int column = 0; column < row_type->natts; column++)
		if (columns->vectors[column] && TupleDescAttr(row_type, column)->attlen == -1)
			reader->toastable = lappend_int(reader->toastable, column + 1);
	return reader;
}

static void
count_returned(const SkHeapScan *scan, int count)
{
	ListCell *cell;

	if (scan->node->ps.instrument == NULL)
		return;
	InstrUpdateTupleCount(scan->node->ps.instrument, count);
	foreach (cell, scan->appends)
		InstrUpdateTupleCount(((PlanState *) lfirst(cell))->instrument, count);
}

/*
 * Workers take turns at short runs of pages, so in time-ordered data each would
 * see every group, and the leader would have to merge them all.  This gives each a
 * share of what is left instead, so runs are long at first and even out at the end.
 */
static void
lengthen_parallel_runs(HeapScanDesc heap)
{
	ParallelBlockTableScanDesc shared = (ParallelBlockTableScanDesc) heap->rs_base.rs_parallel;
	uint64 taken = Min(pg_atomic_read_u64(&shared->phs_nallocated), shared->phs_nblocks);

	heap->rs_parallelworkerdata->phsw_chunk_size =
		(shared->phs_nblocks - taken) / (max_parallel_workers_per_gather + 1) + 1;
}

/*
 * Pages that were read in order tend to lie in order in shared buffers.  While they
 * do, this fetches the next one into the processor's cache.  A wrong guess is harmless.
 */
static void
prefetch_next_page(SkPageReader *reader, const char *page)
{
	if (reader->page && page == reader->page + BLCKSZ)
		for (size_t offset = 0; offset < BLCKSZ; offset += 64)
			__builtin_prefetch(page + BLCKSZ + offset, 0, 2);
	reader->page = page;
}

void
sk_start_page(SkPageReader *reader)
{
	ScanState *node = reader->scan->node;
	Relation table = node->ss_currentRelation;
	HeapScanDesc heap = (HeapScanDesc) node->ss_currentScanDesc;
	Page page = BufferGetPage(heap->rs_cbuf);

	/* A bitmap scan's index points past the tuple that it returned, a sequential scan's at it. */
	bool is_bitmap = IsA(node, BitmapHeapScanState);
	int first = (int) heap->rs_cindex - is_bitmap;

	/* The page stays pinned, and its tuples in place, until the node is called again. */
	reader->ntested = 0;
	reader->ntuples = (int) heap->rs_ntuples - first;
	for (int i = 0; i < reader->ntuples; i++)
	{
		reader->tuples[i] =
			(HeapTupleHeader) PageGetItem(page, PageGetItemId(page, heap->rs_vistuples[first + i]));
		__builtin_prefetch(reader->tuples[i]);
	}
	prefetch_next_page(reader, page);
	heap->rs_cindex = heap->rs_ntuples - !is_bitmap;
	reader->needs_recheck = is_bitmap && sk_page_needs_recheck((BitmapHeapScanState *) node);

	/* The node has counted its one tuple as read and as returned. */
	if (table->pgstat_info && is_bitmap)
		table->pgstat_info->SK_TABLE_COUNTS(tuples_fetched) += reader->ntuples - 1;
	else if (table->pgstat_info)
		table->pgstat_info->SK_TABLE_COUNTS(tuples_returned) += reader->ntuples - 1;
	count_returned(reader->scan, -1);

	if (!is_bitmap && heap->rs_base.rs_parallel)
		lengthen_parallel_runs(heap);
}

/* Returns how many rows have failed so far. */
SK_VECTORIZED static int
mark_failed(bool *restrict failed, const Datum *restrict values, const bool *restrict nulls,
			int count)
{
	int nfailed = 0;

	/* As bytes, since the compiler does not vectorize logic on bools. */
	for (int row = 0; row < count; row++)
	{
		uint8 fails = ((uint8 *) failed)[row] | ((const uint8 *) nulls)[row] | (values[row] == 0);

		((uint8 *) failed)[row] = fails;
		nfailed += fails;
	}
	return nfailed;
}

/* In the planner's order, and each only on what is left: row-level security depends on that. */
static int
apply_conditions(List *conditions, int count, int npassing, SkVector *passing)
{
	ListCell *cell;

	foreach (cell, conditions)
	{
		const SkVector *result = sk_evaluate(lfirst(cell), count, passing);

		npassing = count - mark_failed(passing->nulls, result->values, result->nulls, count);
	}
	return npassing;
}

/* Moves the rows that pass to the front: of the outputs' columns, or else of "tuples". */
static void
keep_passing(const SkPageReader *reader, HeapTupleHeader *tuples, int count, bool in_columns)
{
	int kept[SK_BATCH_ROWS];
	int nkept = 0;
	ListCell *cell;

	for (int row = 0; row < count; row++)
	{
		kept[nkept] = row;
		nkept += !reader->passing.nulls[row];
	}
	if (!in_columns)
	{
		for (int i = 0; i < nkept; i++)
			tuples[i] = tuples[kept[i]];
		return;
	}

	foreach (cell, reader->output_columns)
	{
		SkVector *column = lfirst(cell);

		for (int i = 0; i < nkept; i++)
			column->values[i] = column->values[kept[i]];
		if (memchr(column->nulls, true, count))
			for (int i = 0; i < nkept; i++)
				column->nulls[i] = column->nulls[kept[i]];
	}
}

/* A page can point to gigabytes of toasted values.  Returns how many tuples make a batch. */
static int
count_fitting(const SkPageReader *reader, const HeapTupleHeader *tuples, int count)
{
	TupleDesc row_type = row_type_of(reader->scan);
	size_t size = 0;
	ListCell *cell;

	for (int row = 0; row < count; row++)
	{
		if (likely(!(tuples[row]->t_infomask & HEAP_HASEXTERNAL)))
			continue;
		foreach (cell, reader->toastable)
		{
			HeapTupleData tuple = {.t_data = tuples[row]};
			bool is_null;
			Datum value = heap_getattr(&tuple, lfirst_int(cell), row_type, &is_null);

			size += sk_detoasted_size(value, is_null, -1);
		}
		if (size > SK_BATCH_BYTES)
			return row + 1;
	}
	return count;
}

/* Finds which of the next tuples pass.  True if that has also filled the outputs' columns. */
static bool
test_tuples(SkPageReader *reader, const SkRows *rows)
{
	HeapTupleHeader *tuples = reader->tuples + reader->ntested;
	int count = Min(reader->ntuples - reader->ntested, reader->test_limit);
	SkVector *passing = &reader->passing;

	if (reader->toastable != NIL)
		count = count_fitting(reader, tuples, count);
	reader->ntested += count;
	memset(passing->nulls, false, count * sizeof(bool));
	sk_deform(reader->most_pass ? reader->for_both : reader->for_conditions, tuples, count);

	int matching =
		apply_conditions(reader->needs_recheck ? reader->rechecks : NIL, count, count, passing);
	int npassed = apply_conditions(reader->filters, count, matching, passing);
	bool has_outputs = reader->most_pass && npassed <= rows->limit;

	if (npassed < count)
		keep_passing(reader, tuples, count, has_outputs);
	reader->passed = tuples;
	reader->npassed = npassed;
	reader->most_pass = 2 * npassed >= count;
	reader->test_limit = sk_next_limit(reader->test_limit, count, rows->context);
	InstrCountFiltered2(reader->scan->node, count - matching);
	InstrCountFiltered1(reader->scan->node, matching - npassed);
	count_returned(reader->scan, npassed);
	return has_outputs;
}

bool
sk_read_page(SkPageReader *reader, SkRows *rows)
{
	if (reader->npassed == 0 && reader->ntested == reader->ntuples)
		return false;

	bool has_outputs = reader->npassed == 0 && test_tuples(reader, rows);
	ListCell *cell;

	rows->count = Min(reader->npassed, rows->limit);
	if (!has_outputs)
		sk_deform(reader->for_outputs, reader->passed, rows->count);
	reader->passed += rows->count;
	reader->npassed -= rows->count;

	foreach (cell, reader->outputs)
		sk_evaluate(lfirst(cell), rows->count, NULL);
	sk_evaluate_fields(reader->fields, rows);
	return true;
}
