/*
 * probe.c
 *		Asking a stored sketch a question, without decoding it.
 */
#include "postgres.h"

#include "nodes/primnodes.h"
#include "utils/lsyscache.h"

#include "pg/datum.h"
#include "pg/elements.h"
#include "pg/fetch.h"
#include "pg/probe.h"

/*
 * A join can alternate among many filters, and fetching one for each row would
 * be ruinous.  So the budget is above any usual work_mem; only sketches that
 * recur count against it.
 */
#define FETCH_BUDGET SK_MAX_SIZE

/* A constant that needs no detoasting stays where it is. */
static bool
is_plain_constant(FunctionCallInfo fcinfo)
{
	Node *call = fcinfo->flinfo->fn_expr;
	List *arguments = NIL;

	if (call && IsA(call, FuncExpr))
		arguments = castNode(FuncExpr, call)->args;
	else if (call && IsA(call, OpExpr))
		arguments = castNode(OpExpr, call)->args;
	return arguments != NIL && IsA(linitial(arguments), Const) &&
		   !VARATT_IS_EXTENDED(PG_GETARG_POINTER(0));
}

static pg_noinline void
reopen(SkProbe *probe, const SketchType *type, SkBytes bytes)
{
	size_t header_size;

	probe->start_size = 0;
	sk_check_stored(sk_open(type, bytes, &probe->header, probe->view_space, &header_size), type,
					bytes);
	probe->view = sk_is_empty(&probe->header) ? NULL : probe->view_space;
	probe->bytes = bytes;

	size_t start_size = Min(header_size + SK_MAX_OPENED_SIZE, bytes.size);

	if (start_size <= sizeof(probe->start))
	{
		memcpy(probe->start, bytes.data, start_size);
		probe->start_size = start_size;
	}
}

const SkProbe *
sk_open_argument(FunctionCallInfo fcinfo, const SketchType *type)
{
	SkCallSite *site = sk_call_site(fcinfo);
	SkProbe *probe = site->probe;
	bool first = probe == NULL;

	if (unlikely(first))
		probe = site->probe = MemoryContextAllocZero(
			fcinfo->flinfo->fn_mcxt, offsetof(SkProbe, view_space) + type->view_size);
	if (PG_ARGISNULL(0))
	{
		*probe = (SkProbe){.header.type = type};
		return probe;
	}

	memset(probe->toast_pointer, 0, TOAST_POINTER_SIZE);

	SkBytes bytes = sk_fetch(fcinfo, PG_GETARG_DATUM(0), FETCH_BUDGET);

	/* Another value may be at the same address, but if it starts alike it opens alike. */
	if (bytes.data != probe->bytes.data || bytes.size != probe->bytes.size ||
		probe->start_size == 0 || memcmp(bytes.data, probe->start, probe->start_size) != 0)
		reopen(probe, type, bytes);
	if (VARATT_IS_EXTERNAL_ONDISK(PG_GETARG_POINTER(0)))
		memcpy(probe->toast_pointer, PG_GETARG_POINTER(0), TOAST_POINTER_SIZE);
	probe->constant = first && is_plain_constant(fcinfo);
	return probe;
}

Datum
sk_answer_each(FunctionCallInfo fcinfo, const SketchType *type, SkAnswerFunction answer,
			   Oid answer_type)
{
	const SkProbe *probe = sk_probe(fcinfo, type);
	SkElements items = sk_elements(fcinfo, 1);
	int16 length;
	bool by_value;
	char alignment;

	if (items.array == NULL)
		PG_RETURN_NULL();

	Datum *answers = palloc(items.count * sizeof(Datum));
	bool *nulls = palloc(items.count * sizeof(bool));

	while (sk_next_element(&items))
	{
		nulls[items.index] = items.is_null;
		answers[items.index] = items.is_null ? (Datum) 0 : answer(probe, items.type, items.item);
	}

	get_typlenbyvalalign(answer_type, &length, &by_value, &alignment);
	PG_RETURN_ARRAYTYPE_P(construct_md_array(answers, nulls, AARR_NDIM(items.array),
											 AARR_DIMS(items.array), AARR_LBOUND(items.array),
											 answer_type, length, by_value, alignment));
}
