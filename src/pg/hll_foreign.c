/*
 * hll_foreign.c
 *		HyperLogLog sketches of Redis and postgresql-hll.
 */
#include "postgres.h"

#include "pg/hll.h"

uint64
sk_take_foreign_hash(Sketch *sketch, SkItemType *type, Datum item)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("only hash 'xxh3' is supported"));
}

static bool
starts_with(SkBytes input, const char *prefix)
{
	return input.size >= strlen(prefix) &&
		   pg_strncasecmp((const char *) input.data, prefix, strlen(prefix)) == 0;
}

/* The input is either the bytes themselves or their hex text. */
const char *
sk_foreign_hll_hint(SkBytes input)
{
	if (starts_with(input, "HYLL") || starts_with(input, "\\x48594c4c"))
		return "This looks like a Redis string. Import it with hll_from_redis().";
	if ((input.size >= 3 && input.data[0] >= 0x11 && input.data[0] <= 0x14) ||
		starts_with(input, "\\x1"))
		return "This looks like a postgresql-hll value. Import it with hll_from_pghll().";
	return NULL;
}
