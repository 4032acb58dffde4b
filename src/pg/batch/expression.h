/*
 * expression.h
 *		Evaluating an expression for a batch of rows.
 *
 * Columns, comparisons and time buckets have kernels of their own.  All else goes
 * through PostgreSQL's evaluator, a row at a time.  No expression is volatile.
 */
#ifndef SK_EXPRESSION_H
#define SK_EXPRESSION_H

#include "pg/batch/evaluator.h"
#include "pg/batch/vector.h"

/* The columns of one source of rows, which the source fills before it evaluates anything. */
typedef struct SkColumns
{
	SkVector **vectors;   /* by attribute number less one; NULL for those that nothing uses */
	TupleTableSlot *slot; /* shows one row to PostgreSQL's evaluator */
	const SkEvaluator *evaluator;
} SkColumns;

typedef struct SkExpression SkExpression;

/*
 * These use the current memory context, which must not outlast one scan: parameters can
 * change.  The evaluator must have prepared the expressions.
 */
extern SkColumns *sk_make_columns(TupleDesc row_type, const SkEvaluator *evaluator);
extern SkExpression *sk_compile(SkColumns *columns, Expr *expr);
extern SkExpression **sk_compile_fields(SkColumns *columns, const SkRows *rows);

/* The vector that every evaluation of the expression fills. */
extern SkVector *sk_result_of(const SkExpression *expression);

/* The columns that an expression reads, as attribute numbers less one. */
extern Bitmapset *sk_columns_in(Node *expr);

/*
 * Rows that do not pass "filter", which may be NULL, are not evaluated.  Their
 * results mean nothing, but are sound values.
 */
extern SkVector *sk_evaluate(SkExpression *expression, int count, const SkVector *filter);

/* Fills in a batch's vectors, from an expression for each of its fields. */
extern void sk_evaluate_fields(SkExpression *const *expressions, SkRows *rows);

/* For kernels: the column that an expression merely passes on, or NULL. */
extern Var *sk_as_column(Node *expr);

/* For kernels: evaluates an argument without columns, in the current memory context. */
extern NullableDatum sk_evaluate_fixed(const SkColumns *columns, Node *expr);

/* For kernels: evaluates an expression for the row that is in the slot. */
static inline Datum
sk_evaluate_slot(const SkColumns *columns, ExprState *state, bool *is_null)
{
	ExprContext *econtext = columns->evaluator->econtext;

	econtext->ecxt_scantuple = econtext->ecxt_outertuple = columns->slot;
	return state->evalfunc(state, econtext, is_null);
}

#endif
