/*
 * paths.c
 *		The ways to run a query's aggregation with BatchAgg, and what they cost.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"
#include "utils/selfuncs.h"

#include "pg/batch/node.h"
#include "pg/batch/paths.h"
#include "pg/batch/versions.h"

/* The share of PostgreSQL's cost for a row that is left when rows go in batches. */
#define BATCHED_SHARE 0.25

/* A key that is an expression is taken to put at least so many rows in a group. */
#define ROWS_PER_COMPUTED_GROUP 20

/* Replaces whatever the plan below returns by a Var for that column. */
static Node *
in_input_columns(Node *node, void *targetlist)
{
	if (node == NULL || IsA(node, Const))
		return node;

	TargetEntry *column = tlist_member((Expr *) node, targetlist);

	if (column)
		return (Node *) makeVarFromTargetEntry(OUTER_VAR, column);
	if (IsA(node, Var) || IsA(node, PlaceHolderVar))
		elog(ERROR, "column is missing from the input of " SK_NODE_NAME);
	return expression_tree_mutator(node, in_input_columns, targetlist);
}

static bool
collect_params(Node *node, void *params)
{
	if (node && IsA(node, Param))
		*(List **) params = lappend(*(List **) params, copyObject(node));
	return expression_tree_walker(node, collect_params, params);
}

static Plan *
create_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targetlist, List *clauses,
			List *inputs)
{
	CustomScan *plan = makeNode(CustomScan);
	Plan *input = linitial(inputs);
	Node *outputs =
		copyObject(in_input_columns((Node *) path->path.pathtarget->exprs, input->targetlist));

	fix_opfuncids(outputs);
	plan->scan.plan.targetlist = targetlist;
	plan->scan.plan.lefttree = input;
	plan->methods = &sk_node_methods;
	plan->custom_scan_tlist = make_tlist_from_pathtarget(path->path.pathtarget);
	plan->custom_private = lcons(outputs, list_copy(path->custom_private));

	/* The planner does not look into the private part, but must know which parameters it reads. */
	collect_params(outputs, &plan->custom_exprs);
	return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = SK_NODE_NAME,
											   .PlanCustomPath = create_plan};

/*
 * PostgreSQL has the input compute the keys, a row at a time.  We would rather do that
 * ourselves.
 */
static Path *
without_projection(Path *path)
{
	return IsA(path, ProjectionPath) ? castNode(ProjectionPath, path)->subpath : path;
}

/* What the input's scans would spend on handing over rows, which they do not if read by page. */
static Cost
saved_by_pages(Path *path)
{
	Path *scan = without_projection(path);
	Cost saved = 0;
	ListCell *cell;

	if (IsA(scan, AppendPath))
		foreach (cell, castNode(AppendPath, scan)->subpaths)
			saved += saved_by_pages(lfirst(cell));
	else if (scan->pathtype == T_SeqScan || scan->pathtype == T_BitmapHeapScan)
		saved = path->total_cost - scan->total_cost + cpu_tuple_cost * scan->rows;
	return saved;
}

/*
 * PostgreSQL takes date_trunc('day', ts) to have as many values as ts has.  Such a
 * key nearly always has far fewer, and little is lost if it does not.
 */
static double
count_groups(const SkGrouping *grouping, double nrows)
{
	List *keys = list_truncate(list_copy(grouping->outputs->exprs), grouping->nkeys);
	List *columns = NIL;
	ListCell *cell;

	foreach (cell, keys)
		if (IsA(lfirst(cell), Var))
			columns = lappend(columns, lfirst(cell));

	double least = estimate_num_groups(grouping->root, columns, nrows, NULL, NULL);
	double likely = Min(least * DEFAULT_NUM_DISTINCT, nrows / ROWS_PER_COMPUTED_GROUP);

	return clamp_row_est(
		Max(least, Min(likely, estimate_num_groups(grouping->root, keys, nrows, NULL, NULL))));
}

static Path *
batch_path(const SkGrouping *grouping, Path *projected)
{
	CustomPath *custom = makeNode(CustomPath);
	Path *path = &custom->path;
	Path *input = without_projection(projected);
	AggClauseCosts costs = {0};

	get_agg_clause_costs(grouping->root, AGGSPLIT_SIMPLE, &costs);
	custom->methods = &path_methods;
	custom->custom_paths = list_make1(input);
	custom->custom_private = list_make1(makeInteger(grouping->nkeys));

	path->pathtype = T_CustomScan;
	path->parent = grouping->output_rel;
	path->pathtarget = grouping->outputs;
	path->parallel_safe = grouping->output_rel->consider_parallel && input->parallel_safe;
	path->parallel_workers = input->parallel_workers;
	path->rows = count_groups(grouping, input->rows);
	sk_inherit_disabled_nodes(path, input);

	/*
	 * A parallel Append's workers share its children, so their savings cannot simply be
	 * added up.
	 */
	Cost saved = Min(saved_by_pages(input), input->total_cost / 2);
	Cost for_rows = projected->total_cost - input->total_cost +
					input->rows * (costs.transCost.per_tuple + grouping->nkeys * cpu_operator_cost);

	path->startup_cost =
		input->total_cost - saved + BATCHED_SHARE * (saved + for_rows) + costs.transCost.startup;
	path->total_cost =
		path->startup_cost + path->rows * cpu_tuple_cost * list_length(grouping->outputs->exprs);
	return path;
}

/*
 * Sorting brings each group's states together, so that only one group is unpacked
 * at a time.  A hash table would admit groups while they are small, and then grow.
 */
static AggStrategy
final_strategy(const SkGrouping *grouping)
{
	List *clause = sk_group_clause(grouping->root);

	if (grouping->root->parse->groupClause == NIL)
		return AGG_PLAIN;
	if (clause == NIL || !grouping_is_hashable(clause))
		return AGG_SORTED;
	return grouping_is_sortable(clause) && enable_sort ? AGG_SORTED : AGG_HASHED;
}

static void
add_finalized(const SkGrouping *grouping, Path *path, bool is_partial)
{
	PlannerInfo *root = grouping->root;
	RelOptInfo *rel = grouping->output_rel;
	AggStrategy strategy = final_strategy(grouping);
	List *order = strategy == AGG_SORTED ? root->group_pathkeys : NIL;
	double ngroups = count_groups(grouping, grouping->input_rel->cheapest_total_path->rows);
	double ngathered = path->rows * (path->parallel_workers + 1);
	AggClauseCosts costs = {0};

	/* The counts for EXPLAIN need shared memory, which only a parallel-aware node is offered. */
	path->parallel_aware = is_partial;
	if (order != NIL)
		path = (Path *) create_sort_path(root, rel, path, order, -1);
	if (is_partial && order != NIL)
		path = (Path *) create_gather_merge_path(root, rel, path, path->pathtarget, order, NULL,
												 &ngathered);
	else if (is_partial)
		path = (Path *) create_gather_path(root, rel, path, path->pathtarget, NULL, &ngathered);

	/* Without workers a group seldom has two states, and a lone state is passed on as it is. */
	get_agg_clause_costs(root, AGGSPLIT_FINAL_DESERIAL, &costs);
	if (!is_partial)
		costs.transCost.per_tuple = cpu_tuple_cost * list_length(root->aggtransinfos);
	path =
		(Path *) create_agg_path(root, rel, path, rel->reltarget, strategy, AGGSPLIT_FINAL_DESERIAL,
								 sk_group_clause(root), grouping->having, &costs, ngroups);

	/* All the paths of a relation must agree on this. */
	if (rel->pathlist != NIL)
		path->rows = ((Path *) linitial(rel->pathlist))->rows;
	add_path(rel, path);
}

/*
 * A subquery is seldom told of a LIMIT outside it, and then keeps only the cheapest path in
 * each order.  Ours must not push out one that can stop after a few groups, as an index's can.
 */
static void
keep_quick_starts(PlannerInfo *root)
{
	if (root->parent_root == NULL || root->parent_root->tuple_fraction <= 0)
		return;
	for (UpperRelationKind stage = UPPERREL_GROUP_AGG; stage <= UPPERREL_FINAL; stage++)
		fetch_upper_rel(root, stage, NULL)->consider_startup = true;
}

void
sk_add_batch_paths(const SkGrouping *grouping)
{
	RelOptInfo *input_rel = grouping->input_rel;

	keep_quick_starts(grouping->root);
	add_finalized(grouping, batch_path(grouping, input_rel->cheapest_total_path), false);
	if (grouping->output_rel->consider_parallel && input_rel->partial_pathlist != NIL)
		add_finalized(grouping, batch_path(grouping, linitial(input_rel->partial_pathlist)), true);
}
