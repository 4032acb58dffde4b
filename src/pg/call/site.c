/*
 * site.c
 *		Finding the SQL type and collation of a call's items.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "pg/call/site.h"

/*
 * The expression behind a transition function's argument, or NULL.  The running
 * aggregate is usually ours.  It may also be one that wraps any aggregate, and
 * has arguments of its own before those that it hands on.
 */
static Node *
aggregate_argument(FunctionCallInfo fcinfo, int argno)
{
	Aggref *call = AggGetAggref(fcinfo);

	/* Argument 0 is the state. */
	if (call == NULL || argno == 0)
		return NULL;

	/* The keys of an ORDER BY follow the arguments in the list, and are not passed. */
	int nown = ExecCleanTargetListLength(call->args) - (PG_NARGS() - 1);

	return nown < 0 ? NULL
					: (Node *) list_nth_node(TargetEntry, call->args, nown + argno - 1)->expr;
}

/* For a caller that gave no expression.  InvalidOid if there is no telling. */
static Oid
infer_type(FunctionCallInfo fcinfo, int argno)
{
	Oid *declared;
	int ndeclared;

	get_func_signature(fcinfo->flinfo->fn_oid, &declared, &ndeclared);
	if (!IsPolymorphicType(declared[argno]))
		return declared[argno];
	if (aggregate_argument(fcinfo, argno) == NULL)
		return InvalidOid;

	/* Trust the wrapper's arguments only if the others among them are ours, type for type. */
	for (int other = 1; other < ndeclared; other++)
		if (other != argno && exprType(aggregate_argument(fcinfo, other)) != declared[other])
			return InvalidOid;
	return exprType(aggregate_argument(fcinfo, argno));
}

void
sk_resolve_argument(FunctionCallInfo fcinfo, int argno, bool elements)
{
	Oid type = get_fn_expr_argtype(fcinfo->flinfo, argno);
	Node *argument = aggregate_argument(fcinfo, argno);

	if (!OidIsValid(type))
		type = infer_type(fcinfo, argno);
	if (!OidIsValid(type))
		ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
				errmsg("could not determine the type of the items"));

	/* An aggregate's collation is that of all its arguments, so prefer the item's own. */
	sk_resolve_reader(&sk_call_site(fcinfo)->reader, elements ? get_base_element_type(type) : type,
					  argument ? exprCollation(argument) : PG_GET_COLLATION(),
					  fcinfo->flinfo->fn_mcxt);
}
