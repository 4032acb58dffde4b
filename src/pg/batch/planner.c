/*
 * planner.c
 *		Hooking into the planner, and deciding which queries BatchAgg can run.
 */
#include "postgres.h"

#include <float.h>

#include "access/transam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/planner.h"
#include "optimizer/tlist.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/base/catalog.h"
#include "pg/batch/aggregates.h"
#include "pg/batch/node.h"
#include "pg/batch/paths.h"
#include "pg/batch/versions.h"

/* A scan of some 3,000 rows.  Below that, starting the node takes longer than it saves. */
#define DEFAULT_ABOVE_COST 40

static bool enable_batch_agg = true;
static double batch_agg_above_cost = DEFAULT_ABOVE_COST;
static create_upper_paths_hook_type next_hook;

extern PGDLLEXPORT void _PG_init(void); /* NOLINT: the server chooses the name */

static bool
has_sorted_subquery(Node *node, void *top)
{
	if (node == NULL || !IsA(node, Query))
		return expression_tree_walker(node, has_sorted_subquery, top);
	return (node != top && castNode(Query, node)->sortClause != NIL) ||
		   query_tree_walker(castNode(Query, node), has_sorted_subquery, top, 0);
}

/* The WITH queries of outer levels count too. */
static bool
may_read_sorted_subquery(PlannerInfo *root)
{
	for (PlannerInfo *outer = root->parent_root; outer; outer = outer->parent_root)
		if (has_sorted_subquery((Node *) outer->parse->cteList, NULL))
			return true;
	return has_sorted_subquery((Node *) root->parse, root->parse);
}

/*
 * A group's partial states can be merged in any order.  That is allowed of every
 * aggregate that has a combine function, but queries do count on array_agg() and
 * the like to keep the order of their input, which a serial plan does.
 */
static bool
may_depend_on_order(PlannerInfo *root, Oid aggregate, Oid transition)
{
	if (aggregate >= FirstNormalObjectId)
		return may_read_sorted_subquery(root);
	return transition == F_ARRAY_AGG_TRANSFN || transition == F_ARRAY_AGG_ARRAY_TRANSFN ||
		   transition == F_STRING_AGG_TRANSFN || transition == F_BYTEA_STRING_AGG_TRANSFN;
}

static bool
has_sketch_aggregate(PlannerInfo *root)
{
	ListCell *cell;

	foreach (cell, root->aggtransinfos)
		if (sk_is_sketch_transition(((AggTransInfo *) lfirst(cell))->transfn_oid))
			return true;
	return false;
}

/* One row can bring a union a whole sketch, so a batch could outgrow any limit. */
static bool
takes_sketches(const Aggref *call)
{
	return call->aggargtypes != NIL &&
		   sk_sketch_type_name(getBaseType(linitial_oid(call->aggargtypes))) != NULL;
}

static bool
other_aggregates_allow_it(PlannerInfo *root)
{
	ListCell *cell;

	foreach (cell, root->agginfos)
	{
		const Aggref *call = sk_call_of(lfirst(cell));
		Oid transition =
			((AggTransInfo *) list_nth(root->aggtransinfos, call->aggtransno))->transfn_oid;

		/* One that is not declared parallel safe may never have had its combine function tried. */
		if (!sk_is_sketch_transition(transition) &&
			(func_parallel(call->aggfnoid) != PROPARALLEL_SAFE ||
			 may_depend_on_order(root, call->aggfnoid, transition) || takes_sketches(call)))
			return false;
	}
	return true;
}

/* Whether a path has another server do the aggregating, which no local plan should outbid. */
static bool
aggregates_remotely(List *paths)
{
	ListCell *cell;

	foreach (cell, paths)
	{
		Path *path = lfirst(cell);

		if (IsA(path, ForeignPath) ? IS_UPPER_REL(path->parent)
								   : IsA(path, AppendPath) &&
										 aggregates_remotely(castNode(AppendPath, path)->subpaths))
			return true;
	}
	return false;
}

/*
 * As the planner's make_partial_grouping_target(), but in the order that the node
 * expects.  False if that takes in GROUPING(), which only an Agg node can evaluate.
 */
static bool
choose_outputs(SkGrouping *grouping)
{
	PathTarget *final = grouping->output_rel->reltarget;
	PathTarget *outputs = create_empty_pathtarget();
	List *others = list_make1(grouping->having);
	List *calls = NIL;
	ListCell *cell;

	foreach (cell, final->exprs)
	{
		Index reference = get_pathtarget_sortgroupref(final, foreach_current_index(cell));

		if (reference && get_sortgroupref_clause_noerr(reference, sk_group_clause(grouping->root)))
			add_column_to_pathtarget(outputs, lfirst(cell), reference);
		else
			others = lappend(others, lfirst(cell));
	}
	grouping->nkeys = list_length(outputs->exprs);

	foreach (cell,
			 pull_var_clause((Node *) others, PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS |
												  PVC_INCLUDE_PLACEHOLDERS))
	{
		if (IsA(lfirst(cell), GroupingFunc))
			return false;
		if (IsA(lfirst(cell), Aggref))
		{
			calls = lappend(calls, copyObject(lfirst(cell)));
			mark_partial_aggref(llast(calls), AGGSPLIT_INITIAL_SERIAL);
		}
		else
			add_new_column_to_pathtarget(outputs, lfirst(cell));
	}
	add_new_columns_to_pathtarget(outputs, calls);
	grouping->outputs = set_pathtarget_cost_width(grouping->root, outputs);
	return true;
}

static void
consider_batching(PlannerInfo *root, RelOptInfo *input_rel, RelOptInfo *output_rel,
				  const GroupPathExtraData *extra)
{
	/*
	 * The flag rules out grouping sets, DISTINCT and ORDER BY in a call, and aggregates
	 * that cannot be split.
	 */
	if (!(extra->flags & GROUPING_CAN_PARTIAL_AGG) || IS_OTHER_REL(input_rel) ||
		input_rel->cheapest_total_path->total_cost < batch_agg_above_cost ||
		!has_sketch_aggregate(root) || !other_aggregates_allow_it(root) ||
		aggregates_remotely(output_rel->pathlist))
		return;

	SkGrouping grouping = {root, input_rel, output_rel, .having = (List *) extra->havingQual};

	if (choose_outputs(&grouping) &&
		!contain_volatile_functions((Node *) grouping.outputs->exprs) &&
		!contain_subplans((Node *) grouping.outputs->exprs))
		sk_add_batch_paths(&grouping);
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input_rel,
				RelOptInfo *output_rel, void *extra)
{
	if (next_hook)
		next_hook(root, stage, input_rel, output_rel, extra);
	if (stage == UPPERREL_GROUP_AGG && enable_batch_agg)
		consider_batching(root, input_rel, output_rel, extra);
}

void
_PG_init(void) /* NOLINT */
{
	DefineCustomBoolVariable("sketches.enable_batch_agg",
							 "Enables the planner's use of batch aggregation.", NULL,
							 &enable_batch_agg, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	DefineCustomRealVariable(
		"sketches.batch_agg_above_cost",
		"Considers batch aggregation only if its input costs at least this much.", NULL,
		&batch_agg_above_cost, DEFAULT_ABOVE_COST, 0, DBL_MAX, PGC_USERSET, GUC_EXPLAIN, NULL, NULL,
		NULL);
	MarkGUCPrefixReserved("sketches");
	RegisterCustomScanMethods(&sk_node_methods);
	next_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
}
