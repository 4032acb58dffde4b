/*
 * vector.h
 *		A batch of rows, kept column by column.
 */
#ifndef SK_VECTOR_H
#define SK_VECTOR_H

#include "access/detoast.h"
#include "access/htup_details.h"
#include "nodes/primnodes.h"
#include "utils/memutils.h"

/* A batch can take a whole heap page. */
#define SK_BATCH_ROWS ((int) MaxHeapTuplesPerPage)

/* Batches start this short, and grow for as long as their values fit. */
#define SK_FIRST_BATCH_ROWS 4

/* A batch holds all its values at once, so it ends with the row that takes them past this. */
#define SK_BATCH_BYTES ((size_t) 256 * 1024)

/* One value for each row.  Those passed by reference last until the next batch is read. */
typedef struct SkVector
{
	Datum values[SK_BATCH_ROWS];
	bool nulls[SK_BATCH_ROWS];
} SkVector;

#define SK_NO_FILTER (-1)

/* Something that the node needs of each row: a key, or an aggregate's argument or FILTER. */
typedef struct SkField
{
	Expr *expr; /* its Vars are columns of the plan below */
	int filter; /* an earlier field that must be true for this one to be evaluated */
	int16 length;
	bool by_value;
} SkField;

/* Where each source of rows puts its batch. */
typedef struct SkRows
{
	int nfields;
	SkField *fields;

	int count;
	int limit;             /* the most that the source should read */
	SkVector **vectors;    /* one for each field; they belong to the source */
	MemoryContext context; /* for the values; it is reset between batches */
} SkRows;

/* What a value of a type with this length counts toward SK_BATCH_BYTES. */
static inline size_t
sk_detoasted_size(Datum value, bool is_null, int length)
{
	return is_null || length != -1 ? 0 : toast_raw_datum_size(value);
}

/*
 * The most rows to take next, after "count" have left their values in "context".  The
 * sources know the size of stored values, but an expression can make ones of any size.
 */
static inline int
sk_next_limit(int limit, int count, MemoryContext context)
{
	size_t used = MemoryContextMemAllocated(context, false);

	if (used > SK_BATCH_BYTES)
		return (int) Max(Min(limit / 2, limit * SK_BATCH_BYTES / used), 1);
	return count >= limit / 2 ? Min(2 * limit, SK_BATCH_ROWS) : limit;
}

/* As in WHERE, NULL is not true.  Without a vector, every row passes. */
static inline bool
sk_passes(const SkVector *condition, int row)
{
	return condition == NULL || (!condition->nulls[row] & DatumGetBool(condition->values[row]));
}

static inline const SkVector *
sk_filter_vector(const SkRows *rows, int filter)
{
	return filter == SK_NO_FILTER ? NULL : rows->vectors[filter];
}

#endif
