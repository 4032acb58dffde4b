/*
 * span.c
 *		The span of time over which date_trunc(), ::date or date_bin() provably gives one answer.
 *
 * The answer depends only on the cell of the grid in which the local time falls,
 * and on the offset from UTC.  So a span is a cell, cut short wherever the offset
 * changes.  On the day that New York's clocks go back at 06:00 UTC, there are two:
 *
 *		04:00 to 06:00 UTC at -4 hours, and 06:00 to 05:00 UTC next day at -5 hours
 */
#include "postgres.h"

#include "optimizer/optimizer.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/timestamp.h"

#include "pg/base/arguments.h"
#include "pg/batch/span.h"

/* Some 2,700 years.  Times and steps within this are far from any overflow. */
#define SAFE_RANGE (1000000 * USECS_PER_DAY)

#define UNIX_EPOCH_OFFSET ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY)

static bool
is_safe(int64 time)
{
	return time > -SAFE_RANGE && time < SAFE_RANGE;
}

static bool
fixed_argument(const SkColumns *columns, const FuncExpr *call, int argno, Datum *value)
{
	Node *argument = list_nth(call->args, argno);

	if (contain_var_clause(argument))
		return false;

	NullableDatum fixed = sk_evaluate_fixed(columns, argument);

	*value = fixed.value;
	return !fixed.isnull;
}

/* Weeks, months and years all start at midnight, so the grid of days serves them too. */
static bool
use_unit(const SkColumns *columns, const FuncExpr *call, SkGrid *grid)
{
	Datum name;
	int unit;

	if (!fixed_argument(columns, call, 0, &name))
		return false;

	char *word = TextDatumGetCString(name);

	if (DecodeUnits(0, downcase_truncate_identifier(word, (int) strlen(word), false), &unit) !=
			UNITS ||
		unit == DTK_MILLISEC || unit == DTK_MICROSEC)
		return false;
	grid->step = unit == DTK_SECOND   ? USECS_PER_SEC
				 : unit == DTK_MINUTE ? USECS_PER_MINUTE
				 : unit == DTK_HOUR   ? USECS_PER_HOUR
									  : USECS_PER_DAY;
	return true;
}

static bool
use_stride(const SkColumns *columns, const FuncExpr *call, SkGrid *grid)
{
	Datum given;
	Datum origin;

	if (!fixed_argument(columns, call, 0, &given) || !fixed_argument(columns, call, 2, &origin))
		return false;

	const Interval *stride = DatumGetIntervalP(given);

	if (stride->month != 0 || !is_safe(stride->time) || stride->day < 0 ||
		stride->day > SAFE_RANGE / USECS_PER_DAY)
		return false;
	grid->step = stride->day * USECS_PER_DAY + stride->time;
	grid->origin = DatumGetTimestamp(origin);
	return grid->step > 0 && is_safe(grid->origin);
}

/* False for a name that is only an abbreviation. */
static bool
use_named_zone(const SkColumns *columns, const FuncExpr *call, int argno, SkGrid *grid)
{
	if (!fixed_argument(columns, call, argno, &grid->zone_name))
		return false;
	grid->zone = pg_tzset(TextDatumGetCString(grid->zone_name));
	return grid->zone != NULL;
}

/* A timestamp without zone is the column itself, or the column converted to some zone's time. */
static bool
use_local_time(const SkColumns *columns, Node *time, SkGrid *grid)
{
	if (!IsA(time, FuncExpr))
		return sk_as_column(time) != NULL;

	FuncExpr *call = castNode(FuncExpr, time);

	if (call->funcid == F_TIMEZONE_TEXT_TIMESTAMPTZ)
		return sk_as_column(lsecond(call->args)) && use_named_zone(columns, call, 0, grid);
	grid->zone = session_timezone;
	return call->funcid == F_TIMESTAMP_TIMESTAMPTZ && sk_as_column(linitial(call->args));
}

static bool
is_bucket_call(const SkColumns *columns, const FuncExpr *call, SkGrid *grid)
{
	*grid = (SkGrid){.step = USECS_PER_DAY};
	switch (call->funcid)
	{
		case F_DATE_TIMESTAMP:
			return use_local_time(columns, linitial(call->args), grid);
		case F_DATE_TIMESTAMPTZ:
			grid->zone = session_timezone;
			return sk_as_column(linitial(call->args)) != NULL;
		case F_DATE_TRUNC_TEXT_TIMESTAMP:
			return use_local_time(columns, lsecond(call->args), grid) &&
				   use_unit(columns, call, grid);
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
			grid->zone = session_timezone;
			return sk_as_column(lsecond(call->args)) && use_unit(columns, call, grid);
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ_TEXT:
			return sk_as_column(lsecond(call->args)) && use_unit(columns, call, grid) &&
				   use_named_zone(columns, call, 2, grid);
		case F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP:
			return use_local_time(columns, lsecond(call->args), grid) &&
				   use_stride(columns, call, grid);
		case F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ:
			return sk_as_column(lsecond(call->args)) && use_stride(columns, call, grid);
		default:
			return false;
	}
}

/* Looks only through calls, which evaluate all their arguments.  A CASE might not. */
bool
sk_find_grid(const SkColumns *columns, Node *expr, SkGrid *grid)
{
	ListCell *cell;

	if (IsA(expr, FuncExpr) && is_bucket_call(columns, castNode(FuncExpr, expr), grid))
		return true;
	foreach (cell, sk_call_arguments(expr))
		if (contain_var_clause(lfirst(cell)))
			return sk_find_grid(columns, lfirst(cell), grid);
	return false;
}

static int64
floor_remainder(int64 value, int64 divisor)
{
	return (value % divisor + divisor) % divisor;
}

/* The first change of offset after a time, or PG_INT64_MAX; and the offset until then. */
static int64
next_change(const pg_tz *zone, int64 time, int64 *offset)
{
	pg_time_t seconds =
		(time - floor_remainder(time, USECS_PER_SEC)) / USECS_PER_SEC + UNIX_EPOCH_OFFSET;
	pg_time_t change;
	long before = 0;
	long after;
	int is_dst;
	int found = pg_next_dst_boundary(&seconds, &before, &is_dst, &change, &after, &is_dst, zone);

	if (found < 0)
		elog(ERROR, "could not find the changes of time zone \"%s\"",
			 pg_get_timezone_name((pg_tz *) zone));
	*offset = before * USECS_PER_SEC;
	return found ? (change - UNIX_EPOCH_OFFSET) * USECS_PER_SEC : PG_INT64_MAX;
}

/* In SQL an abbreviation hides a zone of the same name: 'CET' has no summer time there. */
static bool
name_means_zone(const SkGrid *grid, int64 time, int64 offset)
{
	return grid->zone_name == (Datum) 0 ||
		   DatumGetTimestamp(DirectFunctionCall2(timestamptz_zone, grid->zone_name,
												 TimestampTzGetDatum(time))) == time + offset;
}

SkSpan
sk_span_around(const SkGrid *grid, int64 time)
{
	const SkSpan none = {time, time};

	if (!is_safe(time))
		return none;

	int64 offset = 0;
	int64 change = grid->zone ? next_change(grid->zone, time, &offset) : PG_INT64_MAX;
	int64 start = time - floor_remainder(time + offset - grid->origin, grid->step);
	SkSpan span = {start, Min(start + grid->step, change)};
	int64 ignored;

	if (grid->zone == NULL)
		return span;
	while ((change = next_change(grid->zone, span.start, &ignored)) <= time)
		span.start = change;
	return name_means_zone(grid, span.start, offset) && name_means_zone(grid, span.end - 1, offset)
			   ? span
			   : none;
}
