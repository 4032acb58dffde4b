/*
 * enum_items.c
 *		Keeping enum items out of indexes and generated columns.
 *
 * An enum counts as its label, which can be renamed.  So our functions are only
 * STABLE for such items, but a function has one volatility for all types.  Their
 * planner support function therefore wraps such an argument in a STABLE function
 * that does nothing, and PostgreSQL then refuses it where it refuses mood::text.
 * Unlike that cast, this also works for an enum inside a row or an array.
 *
 * PostgreSQL does not consult the support function for "@> ANY" or "@> ALL", nor
 * for a call that it can fold into a constant.  Those two forms get through.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "pg/base/arguments.h"
#include "pg/base/catalog.h"

static bool type_has_enum(Oid type);

static bool
row_has_enum(TupleDesc row)
{
	for (int i = 0; i < row->natts; i++)
		if (!TupleDescAttr(row, i)->attisdropped && type_has_enum(TupleDescAttr(row, i)->atttypid))
			return true;
	return false;
}

static bool
type_has_enum(Oid type)
{
	check_stack_depth();

	/* The built-in types have none, and most statements have only those. */
	if (type < FirstNormalObjectId)
		return false;
	type = getBaseType(type);
	if (type_is_array(type))
		return type_has_enum(get_element_type(type));
	if (type_is_rowtype(type))
		return row_has_enum(lookup_rowtype_tupdesc_copy(type, -1));
	return type_is_enum(type);
}

/* An anonymous row that has been folded into a constant carries its own type, at each level. */
static bool
constant_has_enum(Oid type, Datum value, bool is_null)
{
	check_stack_depth();
	if (type == RECORDOID && !is_null)
	{
		HeapTupleHeader header = DatumGetHeapTupleHeader(value);
		HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
		TupleDesc row = lookup_rowtype_tupdesc_copy(HeapTupleHeaderGetTypeId(header),
													HeapTupleHeaderGetTypMod(header));

		for (int i = 0; i < row->natts; i++)
		{
			value = heap_getattr(&tuple, i + 1, row, &is_null);
			if (constant_has_enum(TupleDescAttr(row, i)->atttypid, value, is_null))
				return true;
		}
	}
	else if (type == RECORDARRAYOID && !is_null)
	{
		ArrayIterator rows = array_create_iterator(DatumGetArrayTypeP(value), 0, NULL);

		while (array_iterate(rows, &value, &is_null))
			if (constant_has_enum(RECORDOID, value, is_null))
				return true;
	}
	return type_has_enum(type);
}

/* An anonymous row has no type to look at, so this looks at what it is made from. */
static bool
expression_has_enum(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, List) || IsA(node, CaseWhen))
		return expression_tree_walker(node, expression_has_enum, context);

	/* No index or generated column can have these, and not all their parts have types. */
	if (IsA(node, Aggref) || IsA(node, WindowFunc) || IsA(node, SubLink) || IsA(node, SubPlan))
		return false;

	Oid type = exprType(node);

	if (IsA(node, Const))
		return constant_has_enum(type, castNode(Const, node)->constvalue,
								 castNode(Const, node)->constisnull);
	if (type == RECORDOID && (IsA(node, FuncExpr) || IsA(node, OpExpr)))
	{
		TupleDesc out_parameters = get_expr_result_tupdesc(node, true);

		if (out_parameters)
			return row_has_enum(out_parameters);
	}
	if (type == RECORDOID || type == RECORDARRAYOID)
		return expression_tree_walker(node, expression_has_enum, context);
	return type_has_enum(type);
}

static Oid
find_wrapper(Oid beside)
{
	Oid argument_type = ANYELEMENTOID;

	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("sketch_enum_item"),
						   PointerGetDatum(buildoidvector(&argument_type, 1)),
						   ObjectIdGetDatum(get_func_namespace(beside)));
}

/* A function's item is its one polymorphic argument. */
static int
item_argument(Oid function)
{
	Oid *types;
	int ntypes;

	get_func_signature(function, &types, &ntypes);
	for (int i = 0; i < ntypes; i++)
		if (IsPolymorphicType(types[i]))
			return i;
	elog(ERROR, "function %u takes no item", function);
}

PG_FUNCTION_INFO_V1(sk_item_support);
Datum
sk_item_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(NULL);

	FuncExpr *call = castNode(SupportRequestSimplify, request)->fcall;
	int argno = item_argument(call->funcid);
	Node *item = list_nth(call->args, argno);

	if (!expression_has_enum(item, NULL))
		PG_RETURN_POINTER(NULL);

	Oid wrapper = find_wrapper(call->funcid);

	if (!OidIsValid(wrapper))
		elog(ERROR, "function sketch_enum_item is missing from the extension's schema");
	if (IsA(item, FuncExpr) && castNode(FuncExpr, item)->funcid == wrapper)
		PG_RETURN_POINTER(NULL);

	call = copyObject(call);
	lfirst(list_nth_cell(call->args, argno)) =
		makeFuncExpr(wrapper, exprType(item), list_make1(item), exprCollation(item),
					 exprCollation(item), COERCE_EXPLICIT_CALL);
	PG_RETURN_POINTER(call);
}

PG_FUNCTION_INFO_V1(sk_enum_item);
Datum
sk_enum_item(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(0);
}

static bool
is_item_function(Oid function, void *context)
{
	return sk_function_is(get_func_support(function), "sk_item_support");
}

/* Here "@> ANY" counts as a call too. */
static List *
arguments_of(Node *node)
{
	return IsA(node, ScalarArrayOpExpr) ? castNode(ScalarArrayOpExpr, node)->args
										: sk_call_arguments(node);
}

static bool
has_call_on_enum(Node *node, void *context)
{
	if (node == NULL)
		return false;

	/* Named arguments are still in the order in which they were written, so look at all. */
	if (check_functions_in_node(node, is_item_function, NULL) &&
		expression_has_enum((Node *) arguments_of(node), NULL))
		return true;
	return expression_tree_walker(node, has_call_on_enum, context);
}

/*
 * For the update script: whether a stored expression has a call with an enum
 * item.  Planning it instead would run users' functions as the superuser.
 */
PG_FUNCTION_INFO_V1(sk_has_enum_item);
Datum
sk_has_enum_item(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(has_call_on_enum(stringToNode(text_to_cstring(PG_GETARG_TEXT_PP(0))), NULL));
}
