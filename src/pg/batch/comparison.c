/*
 * comparison.c
 *		Comparing a column with a value that is fixed for the scan.
 *
 * Each value maps to an int64 that sorts as it does.  All six operators are then
 * "in this range" or "not in it", which one loop tests without a branch.
 */
#include "postgres.h"

#include <math.h>

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"

#include "pg/base/varlena.h"
#include "pg/batch/comparison.h"

/* Within this many days of the year 2000, converting a time cannot overflow. */
#define SAFE_DAYS 1000000

typedef enum Kind
{
	KIND_OTHER,
	KIND_INTEGER, /* times too */
	KIND_FLOAT4,
	KIND_FLOAT8,
	KIND_TEXT,
} Kind;

struct SkComparison
{
	Kind kind;
	int unused_bits; /* at the top of an integer column's Datum */
	int64 low;
	int64 high;
	SkBytes text;
	bool negated;
};

static Kind
kind_of(Oid type)
{
	switch (type)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return KIND_INTEGER;
		case FLOAT4OID:
			return KIND_FLOAT4;
		case FLOAT8OID:
			return KIND_FLOAT8;
		case TEXTOID:
			return KIND_TEXT;
		default:
			return KIND_OTHER;
	}
}

/*
 * The bits of a float are a sign and a magnitude, so 2.0 becomes 0x4000... and -2.0
 * the negative of that.  Both zeros become 0.  In SQL, NaN is above all else.
 */
SK_INLINE int64
key_of(Kind kind, int unused_bits, Datum datum)
{
	if (kind == KIND_INTEGER)
		return (int64) ((uint64) datum << unused_bits) >> unused_bits;

	double value = kind == KIND_FLOAT4 ? DatumGetFloat4(datum) : DatumGetFloat8(datum);
	int64 magnitude = (int64) sk_double_to_bits(fabs(value));

	return isnan(value) ? PG_INT64_MAX : value < 0 ? -magnitude : magnitude;
}

static bool
is_time(Oid type)
{
	return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

/* Gives a time the column's type, as in ts >= date '2026-01-01', where the operator would too. */
static bool
convert_time(Datum *value, Oid from, Oid to)
{
	int64 days =
		from == DATEOID ? DatumGetDateADT(*value) : DatumGetTimestamp(*value) / USECS_PER_DAY;

	if (days < -SAFE_DAYS || days > SAFE_DAYS || to == DATEOID || from == TIMESTAMPTZOID)
		return false;
	if (from == TIMESTAMPOID)
		*value = DirectFunctionCall1(timestamp_timestamptz, *value);
	else
		*value =
			DirectFunctionCall1(to == TIMESTAMPOID ? date_timestamp : date_timestamptz, *value);
	return true;
}

/* The operator's place in its type's default B-tree family, or 0.  <> counts as a negated =. */
static int
strategy_of(Oid operator, Oid type, bool *negated)
{
	Oid family = lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
	int strategy = get_op_opfamily_strategy(operator, family);

	*negated = strategy == 0 &&
			   get_op_opfamily_strategy(get_negator(operator), family) == BTEqualStrategyNumber;
	return *negated ? BTEqualStrategyNumber : strategy;
}

/* A strict inequality is the negation of the opposite one, so no range is ever empty. */
static void
set_range(SkComparison *comparison, int strategy, int64 key)
{
	bool from_key = strategy != BTLessEqualStrategyNumber && strategy != BTGreaterStrategyNumber;
	bool up_to_key = strategy != BTGreaterEqualStrategyNumber && strategy != BTLessStrategyNumber;

	comparison->low = from_key ? key : PG_INT64_MIN;
	comparison->high = up_to_key ? key : PG_INT64_MAX;
	comparison->negated |= strategy == BTLessStrategyNumber || strategy == BTGreaterStrategyNumber;
}

SkComparison *
sk_make_comparison(const SkColumns *columns, Expr *expr)
{
	if (!IsA(expr, OpExpr) || list_length(castNode(OpExpr, expr)->args) != 2)
		return NULL;

	OpExpr *call = castNode(OpExpr, expr);
	bool commuted = sk_as_column(linitial(call->args)) == NULL;
	Node *column = list_nth(call->args, commuted);
	Node *fixed = list_nth(call->args, !commuted);
	Oid type = exprType(column);
	Oid fixed_type = exprType(fixed);
	SkComparison comparison = {.kind = kind_of(type), .unused_bits = 64 - 8 * get_typlen(type)};

	if (sk_as_column(column) == NULL || contain_var_clause(fixed) ||
		comparison.kind == KIND_OTHER || kind_of(fixed_type) == KIND_OTHER)
		return NULL;

	int strategy =
		strategy_of(commuted ? get_commutator(call->opno) : call->opno, type, &comparison.negated);

	if (strategy == 0 || (comparison.kind == KIND_TEXT &&
						  (strategy != BTEqualStrategyNumber || !OidIsValid(call->inputcollid) ||
						   !get_collation_isdeterministic(call->inputcollid))))
		return NULL;

	NullableDatum value = sk_evaluate_fixed(columns, fixed);

	if (value.isnull)
		return NULL;
	if (is_time(type) && fixed_type != type)
	{
		if (!convert_time(&value.value, fixed_type, type))
			return NULL;
		fixed_type = type;
	}

	if (comparison.kind == KIND_TEXT)
		comparison.text = sk_detoast(value.value);
	else
		set_range(&comparison, strategy,
				  key_of(kind_of(fixed_type), 64 - 8 * get_typlen(fixed_type), value.value));
	return memcpy(palloc(sizeof(comparison)), &comparison, sizeof(comparison));
}

/* Below "low", the unsigned difference wraps round to a huge one, so one test covers both ends. */
SK_INLINE void
test_range(SkComparison comparison, Kind kind, const Datum *restrict values, int count,
		   Datum *restrict result)
{
	uint64 span = (uint64) comparison.high - (uint64) comparison.low;

	for (int row = 0; row < count; row++)
	{
		uint64 key = key_of(kind, comparison.unused_bits, values[row]);

		result[row] = BoolGetDatum((key - (uint64) comparison.low <= span) != comparison.negated);
	}
}

SK_VECTORIZED static void
test_integers(const SkComparison *comparison, const Datum *values, int count, Datum *result)
{
	test_range(*comparison, KIND_INTEGER, values, count, result);
}

/* As in texteq(), a value of another length is not fetched or decompressed. */
static inline bool
is_same_text(Datum value, SkBytes text)
{
	const struct varlena *stored = (const struct varlena *) DatumGetPointer(value);

	if (unlikely(VARATT_IS_EXTERNAL(stored) || VARATT_IS_COMPRESSED(stored)) &&
		toast_raw_datum_size(value) != VARHDRSZ + text.size)
		return false;
	return sk_same_bytes(sk_detoast(value), text);
}

void
sk_compare(const SkComparison *comparison, const SkVector *column, int count, SkVector *result)
{
	memcpy(result->nulls, column->nulls, count * sizeof(bool));
	if (comparison->kind == KIND_INTEGER)
		test_integers(comparison, column->values, count, result->values);
	else if (comparison->kind != KIND_TEXT)
		test_range(*comparison, comparison->kind, column->values, count, result->values);
	else
		for (int row = 0; row < count; row++)
			result->values[row] = BoolGetDatum(
				!column->nulls[row] &&
				is_same_text(column->values[row], comparison->text) != comparison->negated);
}
