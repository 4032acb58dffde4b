/*
 * deform.c
 *		Copying some columns of many heap tuples into vectors.
 *
 * This reads the same layout as heap_deform_tuple(), but takes one column of all the
 * tuples at a time.  Then no step waits for the one before, and a NULL, which comes
 * at random, needs no branch.  Where no tuple has a NULL, the columns before the
 * first of variable length are at known offsets, and need not be stepped over at all.
 */
#include "postgres.h"

#include "access/tupmacs.h"

#include "core/base/bits.h"
#include "pg/base/varlena.h"
#include "pg/batch/deform.h"

/* The one-byte header of a value with no data, as SET_VARSIZE_SHORT() would write it. */
#ifdef WORDS_BIGENDIAN
#define EMPTY_SHORT_HEADER ((char) 0x81)
#else
#define EMPTY_SHORT_HEADER 0x03
#endif

typedef struct Attribute
{
	SkVector *vector; /* NULL if it is only to be stepped over */
	int offset;       /* only for the leading ones of fixed length */
	int16 length;
	uint8 alignment; /* in bytes */
	bool by_value;
} Attribute;

struct SkDeformer
{
	TupleDesc row_type;
	int nattributes; /* up to the last that is wanted */
	int nleading;
	int leading_size;
	Attribute attributes[FLEXIBLE_ARRAY_MEMBER];
};

SkDeformer *
sk_make_deformer(TupleDesc row_type, const SkColumns *columns, Bitmapset *wanted)
{
	int nattributes = Max(bms_prev_member(wanted, -1) + 1, 0);
	SkDeformer *deformer =
		palloc0(offsetof(SkDeformer, attributes) + nattributes * sizeof(Attribute));

	deformer->row_type = row_type;
	deformer->nattributes = nattributes;
	for (int i = 0; i < nattributes; i++)
	{
		Form_pg_attribute column = TupleDescAttr(row_type, i);
		Attribute *attribute = &deformer->attributes[i];

		attribute->vector = bms_is_member(i, wanted) ? columns->vectors[i] : NULL;
		attribute->length = column->attlen;
		attribute->alignment = att_align_nominal(1, column->attalign);
		attribute->by_value = column->attbyval;
		if (deformer->nleading == i && attribute->length > 0)
		{
			attribute->offset = (int) TYPEALIGN(attribute->alignment, deformer->leading_size);
			deformer->leading_size = attribute->offset + attribute->length;
			deformer->nleading++;
		}
	}
	return deformer;
}

/* How far the reading of each tuple has come. */
typedef struct Cursors
{
	int count;
	const char *at[SK_BATCH_ROWS];
	uint8 present[SK_BATCH_ROWS]; /* a bit for each of eight attributes, as in the NULL bitmap */
} Cursors;

/* What is read in place of a NULL.  The second is also a sound C string. */
static const Datum zeros = 0;
static const char empty_string[VARHDRSZ] = {EMPTY_SHORT_HEADER};

/* For the eight attributes that include this one.  Those that a tuple lacks count as NULL. */
static void
find_present(Cursors *cursors, const HeapTupleHeader *tuples, int attribute)
{
	int first = attribute / 8 * 8;

	for (int row = 0; row < cursors->count; row++)
	{
		int nstored = (int) HeapTupleHeaderGetNatts(tuples[row]) - first;

		cursors->present[row] = 0;
		if (likely(nstored > 0))
		{
			/* Every header has room for the bitmap's first byte. */
			uint8 no_nulls = tuples[row]->t_infomask & HEAP_HASNULL ? 0 : 0xFF;

			cursors->present[row] = (tuples[row]->t_bits[no_nulls ? 0 : first / 8] | no_nulls) &
									sk_low_mask(Min(nstored, 8));
		}
	}
}

/* "condition ? a : b" without a branch: 0 - 1 is all ones, which keeps all of a ^ b. */
SK_INLINE const char *
choose(bool condition, const char *a, const char *b)
{
	return (const char *) ((uintptr_t) b ^
						   (((uintptr_t) a ^ (uintptr_t) b) & -(uintptr_t) condition));
}

SK_INLINE void
step_over(Attribute attribute, bool by_value, int length, int bit, Cursors *restrict cursors)
{
	SkVector *restrict vector = attribute.vector;

	for (int row = 0; row < cursors->count; row++)
	{
		bool is_present = cursors->present[row] >> bit & 1;
		const char *value =
			choose(is_present, cursors->at[row], length > 0 ? (const char *) &zeros : empty_string);

		/* A value with a short header is not aligned, and padding is always zeros. */
		if (length > 0 || unlikely(!VARATT_NOT_PAD_BYTE(value)))
			value = (const char *) TYPEALIGN(attribute.alignment, value);
		if (vector)
		{
			vector->values[row] = fetch_att(value, by_value, length);
			vector->nulls[row] = !is_present;
		}
		cursors->at[row] =
			choose(is_present, att_addlength_pointer(value, length, value), cursors->at[row]);
	}
}

/* Reads the attributes from "first" on, which start so far into each tuple's data. */
static void
walk(const SkDeformer *deformer, const HeapTupleHeader *tuples, int count, int first, int offset)
{
	Cursors cursors;

	cursors.count = count;
	for (int row = 0; row < count; row++)
		cursors.at[row] = (const char *) tuples[row] + tuples[row]->t_hoff + offset;

	for (int i = first; i < deformer->nattributes; i++)
	{
		Attribute attribute = deformer->attributes[i];

		if (i == first || i % 8 == 0)
			find_present(&cursors, tuples, i);

		/* The usual kinds get a loop of their own. */
		if (attribute.length == -1)
			step_over(attribute, false, -1, i % 8, &cursors);
		else if (attribute.by_value && attribute.length == sizeof(int64))
			step_over(attribute, true, sizeof(int64), i % 8, &cursors);
		else if (attribute.by_value && attribute.length == sizeof(int32))
			step_over(attribute, true, sizeof(int32), i % 8, &cursors);
		else
			step_over(attribute, attribute.by_value, attribute.length, i % 8, &cursors);
	}
}

/* A tuple that is older than a column has the default that the column was added with. */
static void
fill_missing(const SkDeformer *deformer, const HeapTupleHeader *tuples, int count)
{
	for (int row = 0; row < count; row++)
		for (int i = HeapTupleHeaderGetNatts(tuples[row]); i < deformer->nattributes; i++)
		{
			SkVector *vector = deformer->attributes[i].vector;

			if (vector)
				vector->values[row] =
					getmissingattr(deformer->row_type, i + 1, &vector->nulls[row]);
		}
}

SK_INLINE void
copy_leading(const Attribute *attribute, bool by_value, int length, const HeapTupleHeader *tuples,
			 int count)
{
	Datum *restrict values = attribute->vector->values;
	int offset = attribute->offset;

	for (int row = 0; row < count; row++)
		values[row] =
			fetch_att((const char *) tuples[row] + tuples[row]->t_hoff + offset, by_value, length);
	memset(attribute->vector->nulls, false, count * sizeof(bool));
}

void
sk_deform(const SkDeformer *deformer, const HeapTupleHeader *tuples, int count)
{
	bool all_whole = true;

	for (int row = 0; row < count; row++)
		all_whole &= !(tuples[row]->t_infomask & HEAP_HASNULL) &
					 ((int) HeapTupleHeaderGetNatts(tuples[row]) >= deformer->nattributes);
	if (!all_whole)
	{
		walk(deformer, tuples, count, 0, 0);
		fill_missing(deformer, tuples, count);
		return;
	}

	for (int i = 0; i < deformer->nleading; i++)
	{
		const Attribute *attribute = &deformer->attributes[i];

		if (attribute->vector == NULL)
			continue;
		if (attribute->by_value && attribute->length == sizeof(int64))
			copy_leading(attribute, true, sizeof(int64), tuples, count);
		else if (attribute->by_value && attribute->length == sizeof(int32))
			copy_leading(attribute, true, sizeof(int32), tuples, count);
		else
			copy_leading(attribute, attribute->by_value, attribute->length, tuples, count);
	}
	if (deformer->nleading < deformer->nattributes)
		walk(deformer, tuples, count, deformer->nleading, deformer->leading_size);
}
