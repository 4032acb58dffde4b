/*
 * aggregates.c
 *		Advancing the states of a query's aggregates by a batch of rows.
 *
 * Our own aggregates take the batch in one call, and count() is a plain loop.  Any
 * other runs through its transition function, by the rules of nodeAgg.c.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_aggregate.h"
#include "executor/nodeAgg.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_agg.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "pg/base/catalog.h"
#include "pg/batch/aggregates.h"
#include "pg/batch/versions.h"
#include "pg/call/glue.h"
#include "pg/common/aggregate.h"

typedef enum Method
{
	METHOD_TRANSITION,
	METHOD_COUNT,
	METHOD_SKETCH, /* the cell after its state points straight at the sketch */
} Method;

struct SkAggregate
{
	Method method;
	int cell;
	int filter;
	int first_argument; /* a field; the others follow it */
	int narguments;

	/*
	 * Support functions ask an AggState for their memory context and their Aggref.
	 * This one has just what the functions in the "aggregate API" of fmgr.h read.
	 */
	AggState caller;
	AggStatePerTransData functions;

	/* For METHOD_SKETCH. */
	bool is_weighted;
	SkItemReader reader;
	const SkGlue *glue; /* NULL until there is a state */
};

/* Its support function does nothing, but the planner loads the library to call it. */
PG_FUNCTION_INFO_V1(sk_transition_support);
Datum
sk_transition_support(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(NULL);
}

bool
sk_is_sketch_transition(Oid function)
{
	return function >= FirstNormalObjectId &&
		   sk_function_is(get_func_support(function), "sk_transition_support");
}

int
sk_add_field(SkRows *rows, Expr *expr, int filter)
{
	size_t size = (rows->nfields + 1) * sizeof(SkField);

	rows->fields = rows->fields ? repalloc(rows->fields, size) : palloc(size);

	SkField *field = &rows->fields[rows->nfields];

	*field = (SkField){.expr = expr, .filter = filter};
	get_typlenbyval(exprType((Node *) expr), &field->length, &field->by_value);
	return rows->nfields++;
}

/* It is the aggregate's owner who must be allowed to call its support functions. */
static FunctionCallInfo
prepare_call(SkAggregate *aggregate, FmgrInfo *function, Expr *expr, Oid collation)
{
	FuncExpr *call = castNode(FuncExpr, expr);
	HeapTuple definition =
		SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(aggregate->functions.aggref->aggfnoid));
	AclResult permission =
		sk_may_execute(call->funcid, ((Form_pg_proc) GETSTRUCT(definition))->proowner);
	FunctionCallInfo fcinfo = palloc0(SizeForFunctionCallInfo(list_length(call->args)));

	if (permission != ACLCHECK_OK)
		aclcheck_error(permission, OBJECT_FUNCTION, get_func_name(call->funcid));
	InvokeFunctionExecuteHook(call->funcid);
	fmgr_info(call->funcid, function);
	fmgr_info_set_expr((Node *) call, function);
	InitFunctionCallInfoData(*fcinfo, function, list_length(call->args), collation,
							 (Node *) &aggregate->caller, NULL);
	return fcinfo;
}

static void
look_up_functions(SkAggregate *aggregate, Aggref *call)
{
	AggStatePerTrans functions = &aggregate->functions;
	HeapTuple tuple = SearchSysCacheCopy1(AGGFNOID, ObjectIdGetDatum(call->aggfnoid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", call->aggfnoid);

	Form_pg_aggregate definition = (Form_pg_aggregate) GETSTRUCT(tuple);
	Datum initial =
		SysCacheGetAttr(AGGFNOID, tuple, Anum_pg_aggregate_agginitval, &functions->initValueIsNull);
	Oid argument_types[FUNC_MAX_ARGS];
	Expr *expr;

	functions->aggref = call;
	functions->aggshared = true; /* the cautious answer */
	get_typlenbyval(call->aggtranstype, &functions->transtypeLen, &functions->transtypeByVal);
	if (!functions->initValueIsNull)
	{
		Oid input;
		Oid ioparam;

		getTypeInputInfo(call->aggtranstype, &input, &ioparam);
		functions->initValue =
			OidInputFunctionCall(input, TextDatumGetCString(initial), ioparam, -1);
	}

	build_aggregate_transfn_expr(argument_types, get_aggregate_argtypes(call, argument_types), 0,
								 call->aggvariadic, call->aggtranstype, call->inputcollid,
								 definition->aggtransfn, InvalidOid, &expr, NULL);
	functions->transfn_fcinfo =
		prepare_call(aggregate, &functions->transfn, expr, call->inputcollid);
	if (call->aggtranstype == INTERNALOID)
	{
		build_aggregate_serialfn_expr(definition->aggserialfn, &expr);
		functions->serialfn_fcinfo =
			prepare_call(aggregate, &functions->serialfn, expr, InvalidOid);
	}
}

/* Whether the function is declared as (state, item, weight, ...). */
static bool
takes_weight(Oid transition)
{
	Oid *types;
	char **names;
	char *modes;
	int nargs = get_func_arg_info(SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(transition)),
								  &types, &names, &modes);

	return nargs > 2 && names && strcmp(names[2], "weight") == 0;
}

static void
choose_method(SkAggregate *aggregate, Aggref *call)
{
	Oid transition = aggregate->functions.transfn.fn_oid;

	if (call->aggfnoid == F_COUNT_ || call->aggfnoid == F_COUNT_ANY)
		aggregate->method = METHOD_COUNT;
	if (!sk_is_sketch_transition(transition))
		return;

	/* Parameters that could change from row to row are for the transition function to check. */
	aggregate->is_weighted = takes_weight(transition);
	if (!contain_var_clause((Node *) list_copy_tail(call->args, 1 + aggregate->is_weighted)))
		aggregate->method = METHOD_SKETCH;
}

SkAggregate *
sk_make_aggregate(Aggref *call, PlanState *node, SkRows *rows, SkGroupShape *shape)
{
	SkAggregate *aggregate = palloc0(sizeof(SkAggregate));
	ListCell *cell;

	aggregate->caller.ss.ps.type = T_AggState;
	aggregate->caller.ss.ps.state = node->state;
	aggregate->caller.tmpcontext = node->ps_ExprContext;
	aggregate->caller.curpertrans = &aggregate->functions;
	look_up_functions(aggregate, call);
	choose_method(aggregate, call);

	aggregate->cell = shape->ncells;
	shape->ncells += aggregate->method == METHOD_SKETCH ? 2 : 1;
	aggregate->filter =
		call->aggfilter ? sk_add_field(rows, call->aggfilter, SK_NO_FILTER) : SK_NO_FILTER;
	aggregate->first_argument = rows->nfields;
	aggregate->narguments = list_length(call->args);
	foreach (cell, call->args)
		sk_add_field(rows, lfirst_node(TargetEntry, cell)->expr, aggregate->filter);
	return aggregate;
}

static Datum
copy_into_group(const SkAggregate *aggregate, SkGroup *group, Datum value)
{
	MemoryContext caller = MemoryContextSwitchTo(group->cohort->memory.ecxt_per_tuple_memory);

	value =
		datumCopy(value, aggregate->functions.transtypeByVal, aggregate->functions.transtypeLen);
	MemoryContextSwitchTo(caller);
	return value;
}

static inline SkCell *
started_state(const SkAggregate *aggregate, SkGroup *group)
{
	SkCell *state = &group->cells[aggregate->cell];

	if (unlikely(!state->is_started))
	{
		state->is_started = true;
		state->is_null = state->awaits_input = aggregate->functions.initValueIsNull;
		if (!state->is_null)
			state->value = copy_into_group(aggregate, group, aggregate->functions.initValue);
	}
	return state;
}

/* False if any is NULL. */
static inline bool
load_arguments(SkAggregate *aggregate, const SkRows *rows, int row)
{
	NullableDatum *arguments = aggregate->functions.transfn_fcinfo->args + 1;
	bool any_null = false;

	for (int i = 0; i < aggregate->narguments; i++)
	{
		const SkVector *vector = rows->vectors[aggregate->first_argument + i];

		arguments[i] = (NullableDatum){vector->values[row], vector->nulls[row]};
		any_null |= vector->nulls[row];
	}
	return !any_null;
}

static inline void
call_transition(SkAggregate *aggregate, SkGroup *group, SkCell *state)
{
	AggStatePerTrans functions = &aggregate->functions;
	FunctionCallInfo fcinfo = functions->transfn_fcinfo;

	aggregate->caller.curaggcontext = &group->cohort->memory;
	fcinfo->args[0] = (NullableDatum){state->value, state->is_null};
	fcinfo->isnull = false;

	Datum value = FunctionCallInvoke(fcinfo);

	if (!functions->transtypeByVal && value != state->value)
	{
		MemoryContext caller = CurrentMemoryContext;

		value = ExecAggCopyTransValue(&aggregate->caller, functions, value, fcinfo->isnull,
									  state->value, state->is_null);
		MemoryContextSwitchTo(caller);
	}
	state->value = value;
	state->is_null = fcinfo->isnull;
}

static void
advance_by_transition(SkAggregate *aggregate, const SkRows *rows, SkGroup *const *groups,
					  const SkVector *filter)
{
	bool is_strict = aggregate->functions.transfn.fn_strict;

	for (int row = 0; row < rows->count; row++)
	{
		if (groups[row] == NULL || !sk_passes(filter, row) ||
			(!load_arguments(aggregate, rows, row) && is_strict))
			continue;

		SkCell *state = started_state(aggregate, groups[row]);

		CHECK_FOR_INTERRUPTS();
		if (!is_strict || !state->is_null)
			call_transition(aggregate, groups[row], state);
		else if (state->awaits_input)
		{
			state->value = copy_into_group(aggregate, groups[row],
										   rows->vectors[aggregate->first_argument]->values[row]);
			state->is_null = state->awaits_input = false;
		}
	}
}

static void
advance_count(const SkAggregate *aggregate, const SkRows *rows, SkGroup *const *groups,
			  const SkVector *filter)
{
	const SkVector *counted =
		aggregate->narguments > 0 ? rows->vectors[aggregate->first_argument] : NULL;
	int cell = aggregate->cell;

	for (int row = 0, count = rows->count; row < count; row++)
		if (groups[row])
			groups[row]->cells[cell].value +=
				sk_passes(filter, row) & (counted == NULL || !counted->nulls[row]);
}

/* Given a NULL item, the transition function checks the parameters and makes an empty state. */
static pg_noinline void
start_sketch(SkAggregate *aggregate, const SkRows *rows, int row, SkGroup *group)
{
	SkCell *state = started_state(aggregate, group);

	load_arguments(aggregate, rows, row);
	aggregate->functions.transfn_fcinfo->args[1].isnull = true;
	call_transition(aggregate, group, state);

	Sketch *sketch = ((SkAggState *) DatumGetPointer(state->value))->sketch;
	Node *item = (Node *) rows->fields[aggregate->first_argument].expr;

	state[1].value = PointerGetDatum(sketch);
	if (aggregate->glue == NULL)
	{
		sk_resolve_reader(&aggregate->reader, exprType(item), exprCollation(item),
						  GetMemoryChunkContext(aggregate));
		aggregate->glue = sk_glue_with_tag(sketch->type->tag);
	}
}

static void
advance_sketch(SkAggregate *aggregate, const SkRows *rows, SkGroup *const *groups,
			   const SkVector *filter)
{
	const SkVector *items = rows->vectors[aggregate->first_argument];
	const SkVector *given =
		aggregate->is_weighted ? rows->vectors[aggregate->first_argument + 1] : NULL;
	int cell = aggregate->cell + 1;
	int count = rows->count;
	Sketch *sketches[SK_BATCH_ROWS];
	bool skipped[SK_BATCH_ROWS];
	int64 weights[SK_BATCH_ROWS];

	for (int row = 0; row < count; row++)
	{
		skipped[row] = groups[row] == NULL || !sk_passes(filter, row);
		if (skipped[row])
			continue;
		if (unlikely(groups[row]->cells[cell].value == (Datum) 0))
			start_sketch(aggregate, rows, row, groups[row]);
		sketches[row] = (Sketch *) DatumGetPointer(groups[row]->cells[cell].value);
		__builtin_prefetch(sketches[row]);
		__builtin_prefetch((char *) sketches[row] + 64);
		if (given)
			weights[row] = sk_read_weight((NullableDatum){given->values[row], given->nulls[row]});
		skipped[row] = items->nulls[row] || (given && weights[row] == 0);
	}
	if (aggregate->glue)
		aggregate->glue->add(&(SkBatch){count, sketches, &aggregate->reader, items->values, skipped,
										given ? weights : NULL});
}

void
sk_advance(SkAggregate *aggregate, const SkRows *rows, SkGroup *const *groups)
{
	const SkVector *filter = sk_filter_vector(rows, aggregate->filter);

	if (aggregate->method == METHOD_SKETCH)
		advance_sketch(aggregate, rows, groups, filter);
	else if (aggregate->method == METHOD_COUNT)
		advance_count(aggregate, rows, groups, filter);
	else
		advance_by_transition(aggregate, rows, groups, filter);
}

Datum
sk_partial_result(SkAggregate *aggregate, SkGroup *group, bool *is_null)
{
	const SkCell *state = aggregate->method == METHOD_COUNT ? &group->cells[aggregate->cell]
															: started_state(aggregate, group);
	FunctionCallInfo serial = aggregate->functions.serialfn_fcinfo;

	*is_null = state->is_null;
	if (serial == NULL || (state->is_null && serial->flinfo->fn_strict))
		return MakeExpandedObjectReadOnly(state->value, state->is_null,
										  aggregate->functions.transtypeLen);

	aggregate->caller.curaggcontext = &group->cohort->memory;
	serial->args[0] = (NullableDatum){state->value, state->is_null};
	serial->isnull = false;

	Datum bytes = FunctionCallInvoke(serial);

	*is_null = serial->isnull;
	return bytes;
}
