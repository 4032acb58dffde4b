/*
 * arguments.h
 *		The arguments of a call in an expression tree.
 */
#ifndef SK_ARGUMENTS_H
#define SK_ARGUMENTS_H

#include "nodes/primnodes.h"

/* NIL unless it is a call of a function or an operator. */
static inline List *
sk_call_arguments(Node *expr)
{
	return IsA(expr, FuncExpr) ? castNode(FuncExpr, expr)->args
		   : IsA(expr, OpExpr) ? castNode(OpExpr, expr)->args
							   : NIL;
}

#endif
