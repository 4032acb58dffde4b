/*
 * scalar.c
 *		Making and changing one sketch at a time, for all types.
 */
#include "postgres.h"

#include "pg/datum.h"
#include "pg/elements.h"
#include "pg/params.h"

PG_FUNCTION_INFO_V1(sk_empty);
Datum
sk_empty(PG_FUNCTION_ARGS)
{
	const SketchType *type = sk_glue_of(fcinfo)->type;
	double params[SK_MAX_PARAMS];

	sk_read_params(fcinfo, 0, type, params);
	return sk_to_datum(sk_create(type, params));
}

PG_FUNCTION_INFO_V1(sk_union);
Datum
sk_union(PG_FUNCTION_ARGS)
{
	const SketchType *type = sk_glue_of(fcinfo)->type;

	if (PG_ARGISNULL(0) != PG_ARGISNULL(1))
		return PG_GETARG_DATUM(PG_ARGISNULL(0) ? 1 : 0);

	Sketch *sketch = sk_from_argument(fcinfo, 0, type);
	Sketch *other = sk_from_argument(fcinfo, 1, type);

	sk_check(sk_merge(sketch, other), sketch, other);
	return sk_to_datum(sketch);
}

static Sketch *
sketch_to_add_to(FunctionCallInfo fcinfo, const SketchType *type)
{
	return PG_ARGISNULL(0) ? sk_create_default(type) : sk_from_argument(fcinfo, 0, type);
}

/* For (sketch, item [, weight]). */
PG_FUNCTION_INFO_V1(sk_add);
Datum
sk_add(PG_FUNCTION_ARGS)
{
	const SkGlue *glue = sk_glue_of(fcinfo);
	SkItemType *item_type = sk_item_type(fcinfo, 1, false);
	int64 weight = PG_NARGS() > 2 ? sk_read_weight(fcinfo, 2) : 1;
	Sketch *sketch = sketch_to_add_to(fcinfo, glue->type);

	if (!PG_ARGISNULL(1) && weight > 0)
		glue->add(sketch, item_type, PG_GETARG_DATUM(1), weight);
	return sk_to_datum(sketch);
}

PG_FUNCTION_INFO_V1(sk_add_many);
Datum
sk_add_many(PG_FUNCTION_ARGS)
{
	const SkGlue *glue = sk_glue_of(fcinfo);
	Sketch *sketch = sketch_to_add_to(fcinfo, glue->type);

	for (SkElements items = sk_elements(fcinfo, 1); sk_next_element(&items);)
		if (!items.is_null)
			glue->add(sketch, items.type, items.item, 1);
	return sk_to_datum(sketch);
}
