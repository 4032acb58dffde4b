/*
 * fetch.h
 *		Detoasting a sketch once for each distinct value, not for each row.
 */
#ifndef SK_FETCH_H
#define SK_FETCH_H

#include "pg/glue.h"

/*
 * The bytes of a value, valid until the call site's next fetch.  The site keeps
 * the latest value, and others up to "budget" bytes once values start to recur.
 */
extern SkBytes sk_fetch(FunctionCallInfo fcinfo, Datum datum, size_t budget);

#endif
