/*
 * node.c
 *		Running BatchAgg.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/batch/aggregates.h"
#include "pg/batch/eviction.h"
#include "pg/batch/explain.h"
#include "pg/batch/input.h"
#include "pg/batch/node.h"
#include "pg/batch/pages.h"
#include "pg/batch/spill.h"

/* One scan of the node.  A rescan starts another, since any parameter may have changed. */
typedef struct Run
{
	MemoryContext context;
	SkInput *input; /* NULL once it has been read */
	SkSpill *spill;
	SkGroups *groups;
	SkEviction eviction;
	int unmeasured_rows;
	bool pass_is_over;
} Run;

typedef struct BatchAggState
{
	SkExplainedState base;
	SkEvaluator *evaluator;
	List *heap_scans;
	SkRows rows;
	SkGroupShape shape;
	List *aggregates; /* one for each state */
	List *results;    /* one for each Aggref, of which several can share a state */
	Run *run;
} BatchAggState;

static void
add_aggregate(BatchAggState *node, Aggref *call, List *calls)
{
	int twin = 0;

	while (list_nth_node(Aggref, calls, twin)->aggtransno != call->aggtransno)
		twin++;
	if (twin < list_length(node->results))
	{
		node->results = lappend(node->results, list_nth(node->results, twin));
		return;
	}
	node->aggregates = lappend(
		node->aggregates, sk_make_aggregate(call, (PlanState *) node, &node->rows, &node->shape));
	node->results = lappend(node->results, llast(node->aggregates));
}

static void
begin(CustomScanState *state, EState *estate, int flags)
{
	BatchAggState *node = (BatchAggState *) state;
	CustomScan *plan = castNode(CustomScan, state->ss.ps.plan);
	List *outputs = list_nth(plan->custom_private, SK_PLAN_OUTPUTS);
	ListCell *cell;

	/* Like any hash aggregate, it reads its input once and forwards. */
	outerPlanState(node) = ExecInitNode(
		outerPlan(plan), estate, flags & ~(EXEC_FLAG_REWIND | EXEC_FLAG_BACKWARD | EXEC_FLAG_MARK));
	node->evaluator = sk_make_evaluator(state->ss.ps.ps_ExprContext);
	node->heap_scans = sk_take_over_heap_scans(outerPlanState(node), node->evaluator);

	foreach (cell, outputs)
		if (!IsA(lfirst(cell), Aggref))
			sk_add_field(&node->rows, lfirst(cell), SK_NO_FILTER);
	node->shape.nkeys = intVal(list_nth(plan->custom_private, SK_PLAN_NKEYS));
	node->shape.ncolumns = node->shape.ncells = node->rows.nfields;

	List *calls = list_copy_tail(outputs, node->shape.ncolumns);

	foreach (cell, calls)
		add_aggregate(node, lfirst_node(Aggref, cell), calls);

	for (int i = 0; i < node->rows.nfields; i++)
		sk_prepare_expression(node->evaluator, (Node *) node->rows.fields[i].expr);
	node->rows.vectors = palloc(node->rows.nfields * sizeof(SkVector *));
	node->rows.context = state->ss.ps.ps_ExprContext->ecxt_per_tuple_memory;
}

static void
start_pass(BatchAggState *node)
{
	Run *run = node->run;
	MemoryContext caller = MemoryContextSwitchTo(run->context);

	if (run->groups)
		sk_free_groups(run->groups);
	run->groups = sk_make_groups(node->shape);
	run->eviction = sk_start_eviction(sk_can_spill(run->spill));
	run->pass_is_over = false;
	MemoryContextSwitchTo(caller);
}

static void
start_run(BatchAggState *node)
{
	PlanState *state = (PlanState *) node;
	MemoryContext context =
		AllocSetContextCreate(state->state->es_query_cxt, SK_NODE_NAME, ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);

	node->run = palloc0(sizeof(Run));
	node->run->context = context;
	node->run->input = sk_start_input(outerPlanState(node), node->heap_scans, node->evaluator);
	node->run->spill = sk_make_spill(&node->rows);
	node->rows.limit = SK_FIRST_BATCH_ROWS;
	MemoryContextSwitchTo(caller);
	start_pass(node);
}

static void
end_run(BatchAggState *node)
{
	if (node->run == NULL)
		return;
	sk_close_spill(node->run->spill);
	sk_free_groups(node->run->groups);
	MemoryContextDelete(node->run->context);
	node->run = NULL;
}

static size_t
measure(BatchAggState *node)
{
	size_t size = MemoryContextMemAllocated(node->run->groups->context, true);

	node->base.counts.peak_memory = Max(node->base.counts.peak_memory, size);
	node->run->unmeasured_rows = 0;
	return size;
}

static void
aggregate_batch(BatchAggState *node)
{
	Run *run = node->run;
	SkRows *rows = &node->rows;
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	uint64 hashes[SK_BATCH_ROWS];
	SkGroup *groups[SK_BATCH_ROWS];
	ListCell *cell;

	sk_find_groups(run->groups, rows, hashes, groups);
	if (run->groups->is_closed)
		node->base.counts.spilled_rows += sk_spill_rows(run->spill, rows, hashes, groups);
	foreach (cell, node->aggregates)
		sk_advance(lfirst(cell), rows, groups);
	rows->limit = sk_next_limit(rows->limit, rows->count, rows->context);

	/* Measuring visits every cohort, which is too much for each of many short batches. */
	run->unmeasured_rows += rows->count;
	if (run->unmeasured_rows >= rows->limit)
		node->base.counts.flushes += sk_evict_if_due(&run->eviction, run->groups, measure(node));
	MemoryContextSwitchTo(caller);
}

/* Does some work toward the next groups to return.  False if there will be no more. */
static bool
advance(BatchAggState *node)
{
	Run *run = node->run;

	if (run->pass_is_over)
	{
		if (!sk_start_next_pass(run->spill))
			return false;
		start_pass(node);
	}

	if (run->input ? sk_read_input(run->input, &node->rows)
				   : sk_read_spill(run->spill, &node->rows))
		aggregate_batch(node);
	else
	{
		measure(node);
		sk_evict(run->groups, run->groups->cohorts);
		run->input = NULL;
		run->pass_is_over = true;
	}
	return true;
}

static TupleTableSlot *
return_group(BatchAggState *node, SkGroup *group)
{
	ScanState *state = (ScanState *) node;
	TupleTableSlot *slot = ExecClearTuple(state->ss_ScanTupleSlot);
	MemoryContext caller = MemoryContextSwitchTo(node->rows.context);
	int column = 0;
	ListCell *cell;

	for (; column < node->shape.ncolumns; column++)
	{
		slot->tts_values[column] = group->cells[column].value;
		slot->tts_isnull[column] = group->cells[column].is_null;
	}
	foreach (cell, node->results)
	{
		slot->tts_values[column] =
			sk_partial_result(lfirst(cell), group, &slot->tts_isnull[column]);
		column++;
	}
	MemoryContextSwitchTo(caller);
	node->base.counts.groups++;

	state->ps.ps_ExprContext->ecxt_scantuple = ExecStoreVirtualTuple(slot);
	return state->ps.ps_ProjInfo ? ExecProject(state->ps.ps_ProjInfo) : slot;
}

static TupleTableSlot *
next_tuple(CustomScanState *state)
{
	BatchAggState *node = (BatchAggState *) state;

	if (node->run == NULL)
		start_run(node);
	do
	{
		SkGroup *group = sk_next_evicted(node->run->groups);

		CHECK_FOR_INTERRUPTS();
		MemoryContextReset(node->rows.context);
		if (group)
			return return_group(node, group);
	} while (advance(node));

	sk_publish_counts(&node->base);
	return NULL;
}

static void
rescan(CustomScanState *state)
{
	end_run((BatchAggState *) state);

	/* With changed parameters, the plan below rescans itself when it is next called. */
	if (outerPlanState(state)->chgParam == NULL)
		ExecReScan(outerPlanState(state));
}

static void
end(CustomScanState *state)
{
	end_run((BatchAggState *) state);
	ExecEndNode(outerPlanState(state));
}

static const CustomExecMethods exec_methods = {
	.CustomName = SK_NODE_NAME,
	.BeginCustomScan = begin,
	.ExecCustomScan = next_tuple,
	.ReScanCustomScan = rescan,
	.EndCustomScan = end,
	.EstimateDSMCustomScan = sk_estimate_shared_counts,
	.InitializeDSMCustomScan = sk_create_shared_counts,
	.InitializeWorkerCustomScan = sk_attach_shared_counts,
	.ShutdownCustomScan = sk_collect_shared_counts,
	.ExplainCustomScan = sk_explain_node,
};

static Node *
create_state(CustomScan *plan)
{
	CustomScanState *state = palloc0(sizeof(BatchAggState));

	NodeSetTag(state, T_CustomScanState);
	state->methods = &exec_methods;
	return (Node *) state;
}

const CustomScanMethods sk_node_methods = {SK_NODE_NAME, create_state};
