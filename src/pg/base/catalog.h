/*
 * catalog.h
 *		Recognizing the extension's own types and functions in the catalog.
 *
 * They are known by the C symbols behind them.  Names and schemas can be changed,
 * and FmgrInfo has another address once a SET clause or a hook wraps a function.
 */
#ifndef SK_CATALOG_H
#define SK_CATALOG_H

extern bool sk_function_is(Oid function, const char *symbol);

/* "hll", "bloom" and so on for one of our types, or else NULL. */
extern char *sk_sketch_type_name(Oid type);

#endif
