/*
 * io.c
 *		Binary input, the cast from bytea, and type modifiers.
 *
 * A type modifier is the type's first parameter.  Input functions must enforce
 * it as well as the cast does, because COPY calls no cast.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "utils/array.h"

#include "pg/datum.h"
#include "pg/io.h"
#include "pg/params.h"

Datum
sk_typmod_input(FunctionCallInfo fcinfo, const SketchType *type)
{
	int count;
	int32 *modifiers = ArrayGetIntegerTypmods(PG_GETARG_ARRAYTYPE_P(0), &count);

	if (count != 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("type %s takes one modifier, its %s", type->name, type->params[0].name));
	PG_RETURN_INT32((int32) sk_check_param(&type->params[0], modifiers[0]));
}

static bool
has_typmod(const Sketch *sketch, int32 typmod)
{
	return typmod < 0 || (sketch->param_state == SK_PARAMS_KNOWN && sketch->params[0] == typmod);
}

static Datum
fit_to_typmod(const SkGlue *glue, Sketch *sketch, int32 typmod, Node *escontext)
{
	const SketchType *type = glue->type;
	double params[SK_MAX_PARAMS];

	/* The cast function can be called directly. */
	sk_check_param(&type->params[0], typmod);

	if (sketch->param_state != SK_PARAMS_KNOWN)
		sketch = sk_create_default(type);
	if (!sk_is_empty(sketch) && sketch->params[0] < typmod)
	{
		errsave(escontext, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s sketch is too coarse for type %s(%d)", type->name, type->name, typmod),
				errdetail("Its %s is %d.", type->params[0].name, (int) sketch->params[0]),
				errhint("Build it with %s_agg(item, %d).", type->name, typmod));
		return (Datum) 0;
	}

	memcpy(params, sketch->params, sizeof(params));
	if (glue->follow_typmod)
		glue->follow_typmod(params, typmod);
	params[0] = typmod;
	return sk_to_datum(sk_reduce(sketch, params));
}

Datum
sk_accept_bytes(const SkGlue *glue, SkBytes bytes, int32 typmod, int sqlstate, Node *escontext)
{
	Sketch *sketch = NULL;
	SkStatus status = sk_validate(glue->type, bytes, &sketch);

	if (status == SK_OK && glue->is_sound && !glue->is_sound(sketch))
		status = SK_CORRUPT;
	if (status != SK_OK)
	{
		sk_report_bad_bytes(status, glue->type, bytes, sqlstate,
							glue->input_hint ? glue->input_hint(bytes) : NULL, escontext);
		return (Datum) 0;
	}
	if (has_typmod(sketch, typmod))
		return sk_bytes_to_datum(bytes);
	return fit_to_typmod(glue, sketch, typmod, escontext);
}

PG_FUNCTION_INFO_V1(sk_recv);
Datum
sk_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int size = message->len - message->cursor;
	SkBytes bytes = {(const uint8 *) pq_getmsgbytes(message, size), size};

	return sk_accept_bytes(sk_glue_of(fcinfo), bytes, PG_GETARG_INT32(2),
						   ERRCODE_INVALID_BINARY_REPRESENTATION, NULL);
}

PG_FUNCTION_INFO_V1(sk_from_bytea);
Datum
sk_from_bytea(PG_FUNCTION_ARGS)
{
	return sk_accept_bytes(sk_glue_of(fcinfo), sk_detoast(PG_GETARG_DATUM(0)), -1,
						   ERRCODE_INVALID_BINARY_REPRESENTATION, NULL);
}

PG_FUNCTION_INFO_V1(sk_apply_typmod);
Datum
sk_apply_typmod(PG_FUNCTION_ARGS)
{
	const SkGlue *glue = sk_glue_of(fcinfo);
	SkBytes bytes = sk_detoast(PG_GETARG_DATUM(0));
	int32 typmod = PG_GETARG_INT32(1);
	Sketch header;

	sk_check_stored(sk_open(glue->type, bytes, &header, palloc(glue->type->view_size), NULL),
					glue->type, bytes);
	if (has_typmod(&header, typmod))
		PG_RETURN_DATUM(PG_GETARG_DATUM(0));
	return fit_to_typmod(glue, sk_from_bytes(glue->type, bytes), typmod, NULL);
}
