/*
 * catalog.c
 *		Recognizing the extension's own types and functions in the catalog.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "pg/base/catalog.h"

#define INPUT_PREFIX "sk_"
#define INPUT_SUFFIX "_in"

/* The symbol of a function that is written in C, or else NULL. */
static char *
function_symbol(Oid function)
{
	HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	char *symbol = NULL;
	bool is_null;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", function);
	if (((Form_pg_proc) GETSTRUCT(tuple))->prolang == ClanguageId)
		symbol =
			TextDatumGetCString(SysCacheGetAttr(PROCOID, tuple, Anum_pg_proc_prosrc, &is_null));
	ReleaseSysCache(tuple);
	return symbol;
}

bool
sk_function_is(Oid function, const char *symbol)
{
	const char *own = OidIsValid(function) ? function_symbol(function) : NULL;

	return own && strcmp(own, symbol) == 0;
}

/* The input function of a type NAME is sk_NAME_in. */
char *
sk_sketch_type_name(Oid type)
{
	Oid input;
	Oid ioparam;

	getTypeInputInfo(type, &input, &ioparam);

	char *symbol = function_symbol(input);
	char *suffix = symbol ? strrchr(symbol, '_') : NULL;

	if (suffix == NULL || strcmp(suffix, INPUT_SUFFIX) != 0)
		return NULL;
	*suffix = '\0';
	return strncmp(symbol, INPUT_PREFIX, strlen(INPUT_PREFIX)) == 0 ? symbol + strlen(INPUT_PREFIX)
																	: NULL;
}
