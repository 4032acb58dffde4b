/*
 * aggregate.c
 *		The support functions of all the aggregates.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "nodes/execnodes.h"
#include "nodes/nodeFuncs.h"
#include "nodes/primnodes.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "pg/call/datum.h"
#include "pg/call/describe.h"
#include "pg/call/fetch.h"
#include "pg/common/aggregate.h"

const SkParam sk_quantile_param = {"quantile", SK_PARAM_FLOAT, .min = 0, .max = 1};

static const SkQuestion no_question = {SK_NO_QUANTILE, NULL};

/*
 * A hash aggregate checks its memory only when it adds a group, so it must allow
 * for groups that grow later.  At first it does, by SSPACE.  But after a spill it
 * goes by the size of the groups that it has seen, and if those were small it takes
 * in far too many.  This holds it to SSPACE.
 */
static void
limit_hashed_groups(AggState *node)
{
	if (node->aggstrategy != AGG_HASHED && node->aggstrategy != AGG_MIXED)
		return;

	uint64 reserved = Max(castNode(Agg, node->ss.ps.plan)->transitionSpace, 1);

	node->hash_ngroups_limit = Min(node->hash_ngroups_limit, node->hash_mem_limit / reserved + 1);
	node->hashentrysize = Max(node->hashentrysize, (double) reserved);
}

/* For a new state. */
static MemoryContext
aggregate_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;
	int kind = AggCheckCallContext(fcinfo, &context);

	if (kind == 0)
		elog(ERROR, "aggregate function called in non-aggregate context");
	if (kind == AGG_CONTEXT_AGGREGATE)
		limit_hashed_groups(castNode(AggState, fcinfo->context));
	return context;
}

/* In the current memory context, with a copy of the question. */
static SkAggState *
new_state(Sketch *sketch, bytea *transit, SkQuestion question)
{
	SkAggState *state = palloc(sizeof(SkAggState));

	if (question.quantiles)
		question.quantiles = DatumGetArrayTypePCopy(PointerGetDatum(question.quantiles));
	*state = (SkAggState){sketch, transit, question};
	return state;
}

static SkAggState *
start_state(FunctionCallInfo fcinfo, const SketchType *type, const double *params,
			SkQuestion question)
{
	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	SkAggState *state = new_state(NULL, NULL, question);

	state->sketch = sk_create(type, params);
	MemoryContextSwitchTo(caller);
	return state;
}

Sketch *
sk_state_sketch(SkAggState *state)
{
	if (state->transit == NULL)
		return state->sketch;

	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(state));
	SkBytes bytes = sk_varlena_bytes(state->transit);
	const SketchType *type = sk_type_in(bytes);

	sk_check_stored(sk_decode_as(sk_transit_form(type), type, bytes, &state->sketch), type, bytes);
	MemoryContextSwitchTo(caller);
	pfree(state->transit);
	state->transit = NULL;
	return state->sketch;
}

Datum
sk_state_datum(SkAggState *state)
{
	if (state->transit && sk_type_in(sk_varlena_bytes(state->transit))->transit == NULL)
		return datumCopy(PointerGetDatum(state->transit), false, -1);
	return sk_to_datum(sk_state_sketch(state));
}

/* Whether no row can bring other parameters.  A window function cannot tell. */
static bool
has_constant_params(FunctionCallInfo fcinfo, int first_param)
{
	Aggref *call = AggGetAggref(fcinfo);

	for (int argno = first_param; argno < PG_NARGS(); argno++)
	{
		if (call == NULL || ExecCleanTargetListLength(call->args) != PG_NARGS() - 1)
			return false;

		Expr *argument = list_nth_node(TargetEntry, call->args, argno - 1)->expr;

		if (!IsA(argument, Const) &&
			!(IsA(argument, Param) && castNode(Param, argument)->paramkind == PARAM_EXTERN))
			return false;
	}
	return true;
}

static char *
describe_row(const Sketch *sketch, SkQuestion question)
{
	if (question.quantiles)
		return psprintf("quantiles %s",
						OidOutputFunctionCall(F_ARRAY_OUT, PointerGetDatum(question.quantiles)));
	if (question.quantile != SK_NO_QUANTILE)
		return psprintf("quantile %s", sk_format_number(question.quantile));
	return sk_describe_params(sketch);
}

static bool
same_question(SkQuestion a, SkQuestion b)
{
	if (a.quantiles)
		return datumIsEqual(PointerGetDatum(a.quantiles), PointerGetDatum(b.quantiles), false, -1);
	return a.quantile == b.quantile;
}

static void
check_same_params(SkAggState *state, const Sketch *other, SkQuestion question)
{
	const Sketch *own = sk_state_sketch(state);

	if (!sk_same_params(own->params, other->params) || !same_question(state->question, question))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("parameters of an aggregate must not change between rows"),
				errdetail("One row has (%s) and another has (%s).",
						  describe_row(own, state->question), describe_row(other, question)));
}

/* The final function would find a bad quantile too, but only after all the rows. */
static ArrayType *
read_quantiles(FunctionCallInfo fcinfo, int argno)
{
	if (PG_ARGISNULL(argno))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the array of quantiles must not be NULL"));

	ArrayType *quantiles = PG_GETARG_ARRAYTYPE_P(argno);

	/* NULL elements take no room, so the data is simply the others. */
	const double *end = (const double *) ((char *) quantiles + ARR_SIZE(quantiles));

	for (const double *q = (const double *) ARR_DATA_PTR(quantiles); q < end; q++)
		sk_check_param(&sk_quantile_param, *q);
	return quantiles;
}

static SkQuestion
read_question(FunctionCallInfo fcinfo, SkRowShape shape)
{
	if (shape == SK_ROW_QUANTILE)
		return (SkQuestion){sk_read_param(fcinfo, 2, &sk_quantile_param), NULL};
	if (shape == SK_ROW_QUANTILES)
		return (SkQuestion){SK_NO_QUANTILE, read_quantiles(fcinfo, 2)};
	return no_question;
}

static SkAggState *
state_argument(FunctionCallInfo fcinfo, int argno)
{
	return PG_ARGISNULL(argno) ? NULL : (SkAggState *) PG_GETARG_POINTER(argno);
}

SkAggState *
sk_prepare_state(FunctionCallInfo fcinfo, const SketchType *type, SkRowShape shape)
{
	SkAggState *state = state_argument(fcinfo, 0);
	Sketch row = {.type = type};
	SkQuestion question = read_question(fcinfo, shape);

	sk_read_params(fcinfo, shape == SK_ROW_ITEM ? 2 : 3, type, row.params);
	sk_item_reader(fcinfo, 1, false);
	if (state)
	{
		check_same_params(state, &row, question);
		return state;
	}
	sk_call_site(fcinfo)->constant_params =
		has_constant_params(fcinfo, shape == SK_ROW_WEIGHTED ? 3 : 2);
	return start_state(fcinfo, type, row.params, question);
}

/* Merges into the state in argument 0, copying what it keeps. */
static Datum
absorb(FunctionCallInfo fcinfo, Sketch *other, SkQuestion question)
{
	SkAggState *state = PG_ARGISNULL(0) ? start_state(fcinfo, other->type, NULL, question)
										: state_argument(fcinfo, 0);
	Sketch *sketch = sk_state_sketch(state);

	sk_check(sk_merge(sketch, other), sketch, other);
	PG_RETURN_POINTER(state);
}

static Datum
unchanged_state(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(0);
	return PG_GETARG_DATUM(0);
}

SkBytes
sk_fetch_merged(FunctionCallInfo fcinfo)
{
	/* A sliding frame starts afresh for each row, and so meets each sketch many times. */
	return AggCheckCallContext(fcinfo, NULL) == AGG_CONTEXT_WINDOW
			   ? sk_fetch(fcinfo, PG_GETARG_DATUM(1))
			   : sk_detoast(PG_GETARG_DATUM(1));
}

PG_FUNCTION_INFO_V1(sk_union_transition);
Datum
sk_union_transition(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(1))
		return unchanged_state(fcinfo);

	SkBytes bytes = sk_fetch_merged(fcinfo);

	return absorb(fcinfo, sk_from_bytes(sk_glue_of(fcinfo)->type, bytes), no_question);
}

PG_FUNCTION_INFO_V1(sk_union_combine);
Datum
sk_union_combine(PG_FUNCTION_ARGS)
{
	SkAggState *other = state_argument(fcinfo, 1);

	if (other == NULL)
		return unchanged_state(fcinfo);
	if (!PG_ARGISNULL(0) || other->transit == NULL)
		return absorb(fcinfo, sk_state_sketch(other), other->question);

	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	SkAggState *state =
		new_state(NULL, PG_DETOAST_DATUM_COPY(PointerGetDatum(other->transit)), other->question);

	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(state);
}

/* For aggregates of rows, where different parameters are a mistake. */
PG_FUNCTION_INFO_V1(sk_combine);
Datum
sk_combine(PG_FUNCTION_ARGS)
{
	SkAggState *state = state_argument(fcinfo, 0);
	SkAggState *other = state_argument(fcinfo, 1);

	if (state && other)
		check_same_params(state, sk_state_sketch(other), other->question);
	return sk_union_combine(fcinfo);
}

/* The transit form, with a single quantile after it or an array of them before it. */
PG_FUNCTION_INFO_V1(sk_serialize);
Datum
sk_serialize(PG_FUNCTION_ARGS)
{
	SkAggState *state = state_argument(fcinfo, 0);
	Sketch *sketch = sk_state_sketch(state);
	Datum bytes = sk_to_datum_as(sk_transit_form(sketch->type), sketch);
	const ArrayType *quantiles = state->question.quantiles;

	if (quantiles)
		return DirectFunctionCall2(
			byteacat, sk_bytes_to_datum((SkBytes){(const uint8 *) quantiles, ARR_SIZE(quantiles)}),
			bytes);
	if (state->question.quantile == SK_NO_QUANTILE)
		return bytes;
	return DirectFunctionCall2(
		byteacat, bytes, DirectFunctionCall1(float8send, Float8GetDatum(state->question.quantile)));
}

PG_FUNCTION_INFO_V1(sk_deserialize);
Datum
sk_deserialize(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(new_state(NULL, PG_GETARG_BYTEA_P_COPY(0), no_question));
}

PG_FUNCTION_INFO_V1(sk_percentile_deserialize);
Datum
sk_percentile_deserialize(PG_FUNCTION_ARGS)
{
	bytea *bytes = PG_GETARG_BYTEA_P_COPY(0);
	int size = (int) VARSIZE(bytes) - (int) sizeof(double);
	StringInfoData quantile = {.data = (char *) bytes + size, .len = sizeof(double)};

	SET_VARSIZE(bytes, size);
	PG_RETURN_POINTER(new_state(NULL, bytes, (SkQuestion){pq_getmsgfloat8(&quantile), NULL}));
}

PG_FUNCTION_INFO_V1(sk_percentiles_deserialize);
Datum
sk_percentiles_deserialize(PG_FUNCTION_ARGS)
{
	/* The copy is aligned, so the array's own header can be read. */
	bytea *bytes = PG_GETARG_BYTEA_P_COPY(0);
	ArrayType *quantiles = (ArrayType *) VARDATA(bytes);
	SkBytes transit = {(uint8 *) quantiles + ARR_SIZE(quantiles),
					   VARSIZE(bytes) - VARHDRSZ - ARR_SIZE(quantiles)};

	PG_RETURN_POINTER(new_state(NULL, DatumGetByteaP(sk_bytes_to_datum(transit)),
								(SkQuestion){SK_NO_QUANTILE, quantiles}));
}

/* Without rows, parameters that the aggregate was given are unknown. */
PG_FUNCTION_INFO_V1(sk_final);
Datum
sk_final(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		return sk_to_datum(sk_create(sk_glue_of(fcinfo)->type, NULL));
	return sk_state_datum(state_argument(fcinfo, 0));
}

/* For an aggregate that takes no parameters. */
PG_FUNCTION_INFO_V1(sk_final_default);
Datum
sk_final_default(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		return sk_to_datum(sk_create_default(sk_glue_of(fcinfo)->type));
	return sk_state_datum(state_argument(fcinfo, 0));
}
