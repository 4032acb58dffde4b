/*
 * exphist_otlp.c
 *		The SQL type exphist: data points in the JSON of OpenTelemetry's protocol.
 *
 * That JSON follows the mapping for protocol buffers.  Any number may come as a
 * string, a field that is absent or null has its default, and unknown fields are
 * ignored.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "core/exphist/foreign/point.h"
#include "pg/call/datum.h"
#include "pg/call/describe.h"

/* How much of a bad value an error repeats. */
#define MAX_QUOTED 40

static SK_NORETURN void
raise_bad_point(const char *detail, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid OTLP exponential histogram data point"), errdetail("%s", detail),
			hint ? errhint("%s", hint) : 0);
}

/* The text of a number or a string, in new memory.  Anything else is named in words. */
static char *
text_of(const JsonbValue *value)
{
	if (value->type == jbvNumeric)
		return numeric_normalize(value->val.numeric);
	if (value->type == jbvString)
		return pnstrdup(value->val.string.val, value->val.string.len);
	if (value->type == jbvBinary)
		return pstrdup(JsonContainerIsArray(value->val.binary.data) ? "an array" : "an object");
	return pstrdup(value->type == jbvNull ? "null" : "a boolean");
}

static SK_NORETURN void
raise_bad_field(const char *name, const char *wanted, const JsonbValue *value)
{
	const char *text = text_of(value);
	const char *quote = value->type == jbvString ? "\"" : "";
	int length = pg_mbcliplen(text, (int) strlen(text), MAX_QUOTED);

	raise_bad_point(psprintf("Field \"%s\" must be %s, not %s%.*s%s%s.", name, wanted, quote,
							 length, text, text[length] ? "..." : "", quote),
					NULL);
}

/* NULL if the field is absent or null. */
static JsonbValue *
find_field(JsonbContainer *object, const char *name)
{
	JsonbValue *value = getKeyJsonValueFromContainer(object, name, (int) strlen(name), NULL);

	return value && value->type != jbvNull ? value : NULL;
}

/* A value of NULL reads as 0. */
static int64
read_integer(const JsonbValue *value, const char *name, int64 min, int64 max)
{
	if (value == NULL)
		return 0;

	char *text = text_of(value);
	char *end;

	errno = 0;

	int64 number = strtoll(text, &end, 10);

	if (end == text || *end != '\0' || errno != 0 || number < min || number > max)
		raise_bad_field(name,
						psprintf("a whole number from " INT64_FORMAT " to " INT64_FORMAT, min, max),
						value);
	pfree(text);
	return number;
}

static int64
integer_field(JsonbContainer *object, const char *name, int64 min, int64 max)
{
	return read_integer(find_field(object, name), name, min, max);
}

/* NaN if the field is absent.  The strings "NaN", "Infinity" and "-Infinity" are numbers too. */
static double
double_field(JsonbContainer *object, const char *name)
{
	JsonbValue *value = find_field(object, name);

	if (value == NULL)
		return NAN;

	char *text = text_of(value);
	char *end;

	errno = 0;

	double number = strtod(text, &end);

	if (end == text || *end != '\0' || (errno != 0 && isinf(number)))
		raise_bad_field(name, "a number in the range of float8", value);
	return number;
}

/* An SDK that does not record an extreme may leave it at the infinity that it started from. */
static double
extreme_field(JsonbContainer *object, const char *name, double start)
{
	double extreme = double_field(object, name);

	if (extreme == -start)
		raise_bad_field(name, "finite", find_field(object, name));
	return extreme == start ? NAN : extreme;
}

static double
threshold_field(JsonbContainer *object, const char *name)
{
	JsonbValue *value = find_field(object, name);
	double threshold = value ? double_field(object, name) : 0;

	if (!isfinite(threshold) || threshold < 0)
		raise_bad_field(name, "finite and not negative", value);
	return threshold;
}

/* The first of the names that the object has as a field.  They end with NULL. */
static const char *
first_present(JsonbContainer *object, const char *const *names)
{
	while (*names && !find_field(object, *names))
		names++;
	return *names;
}

static void
refuse_fields(JsonbContainer *object, const char *const *names, const char *hint)
{
	const char *name = first_present(object, names);

	if (name)
		raise_bad_point(psprintf("This object has the field \"%s\".", name), hint);
}

/* Unknown fields are ignored, so any other object would read as an empty data point. */
static void
check_is_a_point(JsonbContainer *root)
{
	static const char *const of_wrappers[] = {"resourceMetrics",      "scopeMetrics", "metrics",
											  "exponentialHistogram", "dataPoints",   NULL};
	static const char *const of_other_kinds[] = {"gauge",          "histogram", "summary",
												 "asInt",          "asDouble",  "explicitBounds",
												 "quantileValues", NULL};
	static const char *const of_points[] = {"timeUnixNano",  "count",    "scale",    "zeroCount",
											"zeroThreshold", "positive", "negative", "sum",
											"min",           "max",      "flags",    NULL};
	const char *hint = "Pass each element of \"dataPoints\" on its own.";

	if (!JsonContainerIsObject(root))
		raise_bad_point("A data point is a JSON object.", hint);
	refuse_fields(root, of_wrappers, hint);
	refuse_fields(
		root, of_other_kinds,
		"Pass only the data points of \"exponentialHistogram\", not those of other metrics.");
	if (JsonContainerSize(root) > 0 && !first_present(root, of_points))
		raise_bad_point("This object has no \"count\", no buckets and no \"timeUnixNano\".",
						"Pass one data point, with field names in lowerCamelCase.");
}

static SkPoint
read_point(JsonbContainer *root)
{
	SkPoint point;

	point.scale = (int) integer_field(root, "scale", SK_EXPHIST_MIN_SCALE, SK_POINT_MAX_SCALE);
	point.count = integer_field(root, "count", 0, PG_INT64_MAX);
	point.zero_count = integer_field(root, "zeroCount", 0, PG_INT64_MAX);
	point.zero_threshold = threshold_field(root, "zeroThreshold");
	point.sum = double_field(root, "sum");
	point.min = extreme_field(root, "min", INFINITY);
	point.max = extreme_field(root, "max", -INFINITY);
	return point;
}

static SK_NORETURN void
raise_bad_counts(const SkPoint *point)
{
	raise_bad_point(
		psprintf(
			"\"zeroCount\" and the \"bucketCounts\" of \"positive\" and \"negative\" do not add up to \"count\", which is " INT64_FORMAT
			".",
			point->count),
		NULL);
}

/* NULL if the field is absent.  "kind" is JB_FOBJECT or JB_FARRAY. */
static JsonbContainer *
container_field(JsonbContainer *object, const char *name, uint32 kind)
{
	JsonbValue *value = find_field(object, name);

	if (value && (value->type != jbvBinary || !(value->val.binary.data->header & kind)))
		raise_bad_field(name, kind == JB_FOBJECT ? "an object" : "an array", value);
	return value ? value->val.binary.data : NULL;
}

static void
import_buckets(SkExphist *histogram, const SkPoint *point, JsonbContainer *root, bool negative)
{
	const char *name = negative ? "negative" : "positive";
	JsonbContainer *buckets = container_field(root, name, JB_FOBJECT);

	if (buckets == NULL)
		return;

	int64 index = integer_field(buckets, "offset", PG_INT32_MIN, PG_INT32_MAX);
	JsonbContainer *counts = container_field(buckets, "bucketCounts", JB_FARRAY);
	JsonbIterator *iterator = counts ? JsonbIteratorInit(counts) : NULL;
	JsonbIteratorToken token;
	JsonbValue element;

	while ((token = JsonbIteratorNext(&iterator, &element, true)) != WJB_DONE)
	{
		if (token != WJB_ELEM)
			continue;

		int64 count = read_integer(&element, "bucketCounts", 0, PG_INT64_MAX);
		SkPointStatus status = sk_point_import_bucket(histogram, point, negative, index, count);

		if (status == SK_POINT_BAD_COUNTS)
			raise_bad_counts(point);
		if (status == SK_POINT_BAD_INDEX)
			raise_bad_point(psprintf("At scale %d, %s bucket " INT64_FORMAT
									 " is outside the range of float8.",
									 point->scale, name, index),
							"Check \"scale\" and \"offset\".");
		sk_poll(index++);
	}
}

PG_FUNCTION_INFO_V1(sk_exphist_from_otlp);
Datum
sk_exphist_from_otlp(PG_FUNCTION_ARGS)
{
	const int64 no_recorded_value = 1;
	JsonbContainer *root = &PG_GETARG_JSONB_P(0)->root;

	check_is_a_point(root);
	if (integer_field(root, "flags", 0, PG_UINT32_MAX) & no_recorded_value)
		return sk_to_datum(sk_create_default(&sk_exphist_type));

	SkPoint point = read_point(root);
	SkExphist *histogram = sk_point_begin_import(&point);

	import_buckets(histogram, &point, root, true);
	import_buckets(histogram, &point, root, false);

	SkPointStatus status = sk_point_end_import(histogram, &point);

	if (status == SK_POINT_BAD_COUNTS)
		raise_bad_counts(&point);
	if (status == SK_POINT_BAD_EXTREMES)
		raise_bad_point("\"min\" and \"max\" are not the lowest and highest values of its buckets.",
						"To go by the buckets alone, pass point - 'min' - 'max'.");
	return sk_to_datum(&histogram->base);
}

static void
write_double(StringInfo json, const char *name, double value)
{
	if (!isnan(value))
		appendStringInfo(json, ",\"%s\":%s", name, sk_format_number(value));
}

/* Indexes rise with the magnitude, so the negative buckets are taken from the last to the first. */
static void
write_buckets(StringInfo json, const SkKeySet *buckets, int scale, bool negative)
{
	bool started = false;
	int64 next = 0;

	for (size_t turn = 0; turn < buckets->length; turn++)
	{
		size_t i = negative ? buckets->length - 1 - turn : turn;
		int64 index = sk_bucket_index(scale, buckets->keys[i]);

		sk_poll(turn);
		if ((buckets->keys[i] < sk_first_positive_key(scale)) != negative)
			continue;
		if (!started)
			appendStringInfo(json, ",\"%s\":{\"offset\":" INT64_FORMAT ",\"bucketCounts\":[",
							 negative ? "negative" : "positive", index);
		for (; started && next < index; next++)
			appendStringInfoString(json, ",\"0\"");
		appendStringInfo(json, "%s\"" UINT64_FORMAT "\"", started ? "," : "", buckets->counts[i]);
		next = index + 1;
		started = true;
	}
	if (started)
		appendStringInfoString(json, "]}");
}

PG_FUNCTION_INFO_V1(sk_exphist_to_otlp);
Datum
sk_exphist_to_otlp(PG_FUNCTION_ARGS)
{
	SkExphist *histogram = (SkExphist *) sk_to_change(fcinfo, &sk_exphist_type);
	SkPoint point = {(int) histogram->base.params[SK_EXPHIST_SCALE], .min = NAN, .max = NAN};
	StringInfoData json;

	if (!sk_is_empty(&histogram->base))
		point = sk_point_export(histogram);

	initStringInfo(&json);
	appendStringInfo(
		&json, "{\"scale\":%d,\"count\":\"" INT64_FORMAT "\",\"zeroCount\":\"" INT64_FORMAT "\"",
		point.scale, point.count, point.zero_count);
	write_double(&json, "zeroThreshold", point.zero_threshold > 0 ? point.zero_threshold : NAN);
	write_double(&json, "sum", point.sum);
	write_double(&json, "min", point.min);
	write_double(&json, "max", point.max);
	write_buckets(&json, &histogram->tally.listed, point.scale, true);
	write_buckets(&json, &histogram->tally.listed, point.scale, false);
	appendStringInfoChar(&json, '}');
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(json.data));
}
