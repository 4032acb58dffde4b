/*
 * expression.c
 *		Evaluating an expression for a batch of rows.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/expandeddatum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "pg/batch/bucket.h"
#include "pg/batch/comparison.h"
#include "pg/batch/expression.h"

struct SkExpression
{
	SkColumns *columns;
	Expr *expr;
	SkVector *result;
	int16 length; /* of its type */
	int nused;
	int *used; /* the columns that it reads */

	/* The rest waits for the first row that needs it, since finding a fixed value can fail. */
	bool is_ready;
	ExprState *state; /* NULL if the result is already there: a column, or a fixed value */
	SkComparison *comparison;
	SkBuckets *buckets;
};

SkColumns *
sk_make_columns(TupleDesc row_type, const SkEvaluator *evaluator)
{
	SkColumns *columns = palloc(sizeof(SkColumns));

	/* The slot has a copy of the row type, so that it holds no reference to release. */
	columns->slot = ExecStoreAllNullTuple(
		MakeSingleTupleTableSlot(CreateTupleDescCopy(row_type), &TTSOpsVirtual));
	columns->vectors = palloc0(row_type->natts * sizeof(SkVector *));
	columns->evaluator = evaluator;
	return columns;
}

Bitmapset *
sk_columns_in(Node *expr)
{
	Bitmapset *used = NULL;
	ListCell *cell;

	foreach (cell, pull_var_clause(expr, 0))
		used = bms_add_member(used, lfirst_node(Var, cell)->varattno - 1);
	return used;
}

Var *
sk_as_column(Node *expr)
{
	while (IsA(expr, RelabelType))
		expr = (Node *) castNode(RelabelType, expr)->arg;
	return IsA(expr, Var) ? castNode(Var, expr) : NULL;
}

SkExpression *
sk_compile(SkColumns *columns, Expr *expr)
{
	SkExpression *expression = palloc0(sizeof(SkExpression));
	Bitmapset *used = sk_columns_in((Node *) expr);

	expression->columns = columns;
	expression->expr = expr;
	expression->length = get_typlen(exprType((Node *) expr));
	expression->used = palloc(bms_num_members(used) * sizeof(int));
	for (int column = -1; (column = bms_next_member(used, column)) >= 0;)
	{
		expression->used[expression->nused++] = column;
		if (columns->vectors[column] == NULL)
			columns->vectors[column] = palloc(sizeof(SkVector));
	}

	expression->is_ready = sk_as_column((Node *) expr) != NULL;
	if (expression->is_ready)
		expression->result = columns->vectors[expression->used[0]];
	else
	{
		/* Loops without branches read the value of a NULL too. */
		expression->result = palloc0(sizeof(SkVector));
		memset(expression->result->nulls, true, sizeof(expression->result->nulls));
		expression->state = sk_state_of(columns->evaluator, (Node *) expr);
	}
	return expression;
}

SkExpression **
sk_compile_fields(SkColumns *columns, const SkRows *rows)
{
	SkExpression **expressions = palloc(rows->nfields * sizeof(SkExpression *));

	for (int i = 0; i < rows->nfields; i++)
		expressions[i] = sk_compile(columns, rows->fields[i].expr);
	return expressions;
}

SkVector *
sk_result_of(const SkExpression *expression)
{
	return expression->result;
}

NullableDatum
sk_evaluate_fixed(const SkColumns *columns, Node *expr)
{
	NullableDatum fixed;
	int16 length;
	bool by_value;

	if (IsA(expr, Const))
		fixed =
			(NullableDatum){castNode(Const, expr)->constvalue, castNode(Const, expr)->constisnull};
	else
		fixed.value =
			sk_evaluate_slot(columns, sk_state_of(columns->evaluator, expr), &fixed.isnull);
	get_typlenbyval(exprType(expr), &length, &by_value);

	/* It outlasts the batch, so nothing may have cause to replace it, or to change it in place. */
	if (!fixed.isnull)
		fixed.value = length == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(fixed.value))
								   : datumCopy(fixed.value, by_value, length);
	return fixed;
}

static void
choose_kernel(SkExpression *expression)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(expression));

	if (expression->nused == 0)
	{
		NullableDatum fixed = sk_evaluate_fixed(expression->columns, (Node *) expression->expr);

		for (int row = 0; row < SK_BATCH_ROWS; row++)
		{
			expression->result->values[row] = fixed.value;
			expression->result->nulls[row] = fixed.isnull;
		}
		expression->state = NULL;
	}
	else if (expression->nused == 1)
	{
		expression->comparison = sk_make_comparison(expression->columns, expression->expr);
		if (expression->comparison == NULL)
			expression->buckets =
				sk_make_buckets(expression->columns, expression->expr, expression->state);
	}
	expression->is_ready = true;
	MemoryContextSwitchTo(caller);
}

static void
evaluate_by_row(SkExpression *expression, int count, const SkVector *filter)
{
	const SkColumns *columns = expression->columns;
	TupleTableSlot *slot = columns->slot;
	SkVector *result = expression->result;

	for (int row = 0; row < count; row++)
	{
		result->nulls[row] = true;
		if (!sk_passes(filter, row))
			continue;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < expression->nused; i++)
		{
			int column = expression->used[i];

			slot->tts_values[column] = columns->vectors[column]->values[row];
			slot->tts_isnull[column] = columns->vectors[column]->nulls[row];
		}

		Datum value = sk_evaluate_slot(columns, expression->state, &result->nulls[row]);

		/* Several expressions may read it, so none may change it in place. */
		result->values[row] =
			MakeExpandedObjectReadOnly(value, result->nulls[row], expression->length);
	}
}

SkVector *
sk_evaluate(SkExpression *expression, int count, const SkVector *filter)
{
	for (int row = 0; !expression->is_ready && row < count; row++)
		if (sk_passes(filter, row))
			choose_kernel(expression);
	if (!expression->is_ready || expression->state == NULL)
		return expression->result;

	const SkVector *column = expression->columns->vectors[expression->used[0]];

	if (expression->comparison)
		sk_compare(expression->comparison, column, count, expression->result);
	else if (expression->buckets && sk_buckets_pay_off(expression->buckets))
		sk_look_up_buckets(expression->buckets, column, count, filter, expression->result);
	else
		evaluate_by_row(expression, count, filter);
	return expression->result;
}

void
sk_evaluate_fields(SkExpression *const *expressions, SkRows *rows)
{
	for (int i = 0; i < rows->nfields; i++)
		rows->vectors[i] = sk_evaluate(expressions[i], rows->count,
									   sk_filter_vector(rows, rows->fields[i].filter));
}
