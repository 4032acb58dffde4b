/*
 * evaluator.c
 *		PostgreSQL's own evaluator, set up once for all the node's expressions.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "utils/hsearch.h"

#include "pg/base/arguments.h"
#include "pg/batch/evaluator.h"

typedef struct Entry
{
	Node *expr;
	ExprState *state;
} Entry;

SkEvaluator *
sk_make_evaluator(ExprContext *econtext)
{
	SkEvaluator *evaluator = palloc(sizeof(SkEvaluator));
	HASHCTL shape = {
		.keysize = sizeof(Node *), .entrysize = sizeof(Entry), .hcxt = CurrentMemoryContext};

	evaluator->econtext = econtext;
	evaluator->states =
		hash_create("BatchAgg expressions", 16, &shape, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	return evaluator;
}

static void
add_state(SkEvaluator *evaluator, Node *expr)
{
	if (IsA(expr, Var) || IsA(expr, Const))
		return;

	Entry *entry = hash_search(evaluator->states, (void *) &expr, HASH_ENTER, NULL);

	entry->state = ExecInitExpr((Expr *) expr, NULL);
}

/* A kernel evaluates these by themselves, as now() in ts > now(). */
static void
add_fixed_arguments(SkEvaluator *evaluator, Node *expr)
{
	ListCell *cell;

	foreach (cell, sk_call_arguments(expr))
		if (contain_var_clause(lfirst(cell)))
			add_fixed_arguments(evaluator, lfirst(cell));
		else
			add_state(evaluator, lfirst(cell));
}

void
sk_prepare_expression(SkEvaluator *evaluator, Node *expr)
{
	add_state(evaluator, expr);
	if (contain_var_clause(expr))
		add_fixed_arguments(evaluator, expr);
}

ExprState *
sk_state_of(const SkEvaluator *evaluator, Node *expr)
{
	if (IsA(expr, Const))
		return NULL;

	const Entry *entry = hash_search(evaluator->states, (void *) &expr, HASH_FIND, NULL);

	if (entry == NULL)
		elog(ERROR, "BatchAgg's expression was not prepared");
	return entry->state;
}
