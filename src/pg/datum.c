/*
 * datum.c
 *		Between sketches in memory and SQL values.
 */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/tuplestore.h"

#include "core/host.h"
#include "pg/datum.h"
#include "pg/params.h"

#define MAX_RESULT_COLUMNS 8

void
sk_check_stored(SkStatus status, const SketchType *type, SkBytes bytes)
{
	if (status != SK_OK)
		sk_report_bad_bytes(status, type, bytes, ERRCODE_DATA_CORRUPTED, NULL, NULL);
}

Sketch *
sk_from_bytes(const SketchType *type, SkBytes bytes)
{
	Sketch *sketch = NULL;

	sk_check_stored(sk_decode(type, bytes, &sketch), type, bytes);
	return sketch;
}

Sketch *
sk_from_argument(FunctionCallInfo fcinfo, int argno, const SketchType *type)
{
	if (PG_ARGISNULL(argno))
		return sk_create(type, NULL);
	return sk_from_bytes(type, sk_detoast(PG_GETARG_DATUM(argno)));
}

Sketch *
sk_create_default(const SketchType *type)
{
	double params[SK_MAX_PARAMS];

	sk_default_params(type, params);
	sk_finish_params(type, params);
	return sk_create(type, params);
}

Datum
sk_to_datum(Sketch *sketch)
{
	SkWriter out = {0};

	sk_write_zeros(&out, VARHDRSZ);
	sk_check(sk_encode(sketch, &out), sketch, NULL);
	SET_VARSIZE(out.data, out.size);
	return PointerGetDatum(out.data);
}

Datum
sk_bytes_to_datum(SkBytes bytes)
{
	bytea *result = palloc(VARHDRSZ + bytes.size);

	SET_VARSIZE(result, VARHDRSZ + bytes.size);
	sk_copy(VARDATA(result), bytes.data, bytes.size);
	return PointerGetDatum(result);
}

Datum
sk_count_datum(double count)
{
	return Int64GetDatum(count < 0x1p63 ? llround(count) : PG_INT64_MAX);
}

static TupleDesc
result_row(FunctionCallInfo fcinfo)
{
	SkCallSite *site = sk_call_site(fcinfo);

	if (site->result == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc row;

		if (get_call_result_type(fcinfo, NULL, &row) != TYPEFUNC_COMPOSITE ||
			row->natts > MAX_RESULT_COLUMNS)
			elog(ERROR, "return type must be a short row type");
		site->result = BlessTupleDesc(row);
		MemoryContextSwitchTo(caller);
	}
	return site->result;
}

Datum
sk_row_datum(FunctionCallInfo fcinfo, Datum *values)
{
	bool nulls[MAX_RESULT_COLUMNS] = {0};

	return HeapTupleGetDatum(heap_form_tuple(result_row(fcinfo), values, nulls));
}

/* This is InitMaterializedSRF(), which PostgreSQL 14 lacks. */
void
sk_begin_rows(FunctionCallInfo fcinfo)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

	if (set == NULL || !IsA(set, ReturnSetInfo) || !(set->allowedModes & SFRM_Materialize))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("set-valued function called in context that cannot accept a set"));

	TupleDesc row = result_row(fcinfo);
	MemoryContext caller = MemoryContextSwitchTo(set->econtext->ecxt_per_query_memory);

	set->returnMode = SFRM_Materialize;
	set->setDesc = CreateTupleDescCopy(row);
	set->setResult =
		tuplestore_begin_heap((set->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
	MemoryContextSwitchTo(caller);
}

void
sk_return_row(FunctionCallInfo fcinfo, Datum *values)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	bool nulls[MAX_RESULT_COLUMNS] = {0};

	CHECK_FOR_INTERRUPTS();
	tuplestore_putvalues(set->setResult, set->setDesc, values, nulls);
}
