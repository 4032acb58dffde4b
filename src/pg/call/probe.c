/*
 * probe.c
 *		Asking a stored sketch a question, without decoding it.
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "core/base/host.h"
#include "pg/base/arguments.h"
#include "pg/call/datum.h"
#include "pg/call/elements.h"
#include "pg/call/probe.h"

/* A constant that needs no detoasting stays where it is. */
static bool
is_plain_constant(FunctionCallInfo fcinfo)
{
	Node *call = fcinfo->flinfo->fn_expr;
	List *arguments = call ? sk_call_arguments(call) : NIL;

	return arguments != NIL && IsA(linitial(arguments), Const) &&
		   !VARATT_IS_EXTENDED(PG_GETARG_POINTER(0));
}

static pg_noinline void
reopen(SkProbe *probe, const SketchType *type, SkBytes bytes)
{
	size_t header_size;

	probe->slices = NULL;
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

/* False if the sketch does not open from its start alone. */
static pg_noinline bool
open_slices(SkProbe *probe, const SketchType *type, SkSlices *slices)
{
	SkBytes start = {probe->start, Min(sizeof(probe->start), slices->size)};

	/* The slices of a new value have fetched nothing yet. */
	if (probe->slices && slices->nfetched > 0)
		return true;

	probe->slices = NULL;
	probe->start_size = 0;
	slices->fetch(slices->source, 0, start.size, probe->start);
	if (!sk_open_slices(type, start, slices, &probe->header, probe->view_space))
		return false;
	slices->nfetched++;
	probe->view = sk_is_empty(&probe->header) ? NULL : probe->view_space;
	probe->bytes = (SkBytes){NULL, slices->size};
	probe->slices = slices;
	return true;
}

const SkProbe *
sk_open_argument(FunctionCallInfo fcinfo, const SketchType *type, int64 nslices)
{
	SkCallSite *site = sk_call_site(fcinfo);
	SkProbe *probe = site->probe;
	bool first = probe == NULL;

	if (unlikely(first))
		probe = site->probe = MemoryContextAllocZero(
			fcinfo->flinfo->fn_mcxt, offsetof(SkProbe, view_space) + type->stored.view_size);
	if (PG_ARGISNULL(0))
	{
		*probe = (SkProbe){.header.type = type};
		return probe;
	}

	memset(probe->toast_pointer, 0, TOAST_POINTER_SIZE);

	Datum value = PG_GETARG_DATUM(0);

	if (nslices < SK_WHOLE && VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(value)))
	{
		SkSlices *slices = sk_fetch_slices(fcinfo, value, nslices);

		if (slices && open_slices(probe, type, slices))
			return probe;
	}

	SkBytes bytes = sk_fetch(fcinfo, value);

	/* Another value may lie at the same address.  The view holds if its start is the same. */
	if (bytes.data != probe->bytes.data || bytes.size != probe->bytes.size ||
		probe->start_size == 0 || memcmp(bytes.data, probe->start, probe->start_size) != 0)
		reopen(probe, type, bytes);
	if (VARATT_IS_EXTERNAL_ONDISK(PG_GETARG_POINTER(0)))
		memcpy(probe->toast_pointer, PG_GETARG_POINTER(0), TOAST_POINTER_SIZE);
	probe->epoch = sk_cache_epoch;
	probe->constant = first && is_plain_constant(fcinfo);
	return probe;
}

/*
 * An array in the shape of another, NULLs included, for the caller to fill.
 * construct_md_array() would need the answers twice over and cannot be cancelled.
 */
static ArrayType *
array_like(AnyArrayType *model, int count, Oid type, int length)
{
	int ndim = AARR_NDIM(model);
	size_t overhead =
		AARR_HASNULL(model) ? ARR_OVERHEAD_WITHNULLS(ndim, count) : ARR_OVERHEAD_NONULLS(ndim);
	ArrayType *array = sk_clear(palloc(overhead + (size_t) count * length), overhead);

	array->ndim = ndim;
	array->dataoffset = AARR_HASNULL(model) ? (int32) overhead : 0;
	array->elemtype = type;
	memcpy(ARR_DIMS(array), AARR_DIMS(model), ndim * sizeof(int));
	memcpy(ARR_LBOUND(array), AARR_LBOUND(model), ndim * sizeof(int));
	return array;
}

Datum
sk_answer_each_from(FunctionCallInfo fcinfo, const SketchType *type, int64 nslices,
					SkAnswerFunction answer, Oid answer_type)
{
	SkElements items = sk_elements(fcinfo, 1);
	const SkProbe *probe = sk_probe_slices(fcinfo, type, nslices * Max(items.count, 1));

	if (items.array == NULL)
		PG_RETURN_NULL();
	if (items.count == 0)
		PG_RETURN_ARRAYTYPE_P(construct_empty_array(answer_type));

	int length = get_typlen(answer_type);
	ArrayType *answers = array_like(items.array, items.count, answer_type, length);
	uint8 *present = ARR_NULLBITMAP(answers);
	char *end = ARR_DATA_PTR(answers);

	while (sk_next_element(&items))
	{
		if (items.is_null)
			continue;

		/*
		 * Items may take more slices than was expected, until a whole fetch is cheaper
		 * after all.
		 */
		if (unlikely(probe->slices))
			probe = sk_probe_slices(fcinfo, type, nslices);
		if (present)
			present[items.index / 8] |= 1 << (items.index % 8);
		store_att_byval(end, answer(probe, items.reader, items.item), length);
		end += length;
	}
	SET_VARSIZE(answers, end - (char *) answers);
	PG_RETURN_ARRAYTYPE_P(answers);
}
