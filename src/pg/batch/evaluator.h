/*
 * evaluator.h
 *		PostgreSQL's own evaluator, set up once for all the node's expressions.
 *
 * As in any plan node, this happens when the query starts.  That is when the user's
 * right to call each function is checked, and what a function or an IN list caches
 * then serves every rescan.
 */
#ifndef SK_EVALUATOR_H
#define SK_EVALUATOR_H

#include "nodes/execnodes.h"

typedef struct SkEvaluator
{
	ExprContext *econtext;
	HTAB *states; /* by the address of their expressions */
} SkEvaluator;

/* These two are for the start of the query, and use its memory context. */
extern SkEvaluator *sk_make_evaluator(ExprContext *econtext);
extern void sk_prepare_expression(SkEvaluator *evaluator, Node *expr);

/*
 * For an expression that was prepared, or for an argument without columns that
 * sk_call_arguments() leads to.  A Const has no state.
 */
extern ExprState *sk_state_of(const SkEvaluator *evaluator, Node *expr);

#endif
