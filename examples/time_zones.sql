-- Days in any time zone, from one rollup by quarter of an hour. Needs events.sql.
CREATE TABLE quarter_hourly AS
SELECT date_bin('15 minutes', ts, '2000-01-01 00:00+00') AS start,
       count(*) AS views, hll_agg(user_id) AS visitors
FROM events
GROUP BY 1;

CREATE FUNCTION local_days(zone text) RETURNS TABLE (day date, views numeric, visitors bigint)
STABLE BEGIN ATOMIC
    SELECT (start AT TIME ZONE zone)::date, sum(views), hll_count(hll_union_agg(visitors))
    FROM quarter_hourly
    GROUP BY 1;
END;

-- New York's clocks go forward on this day.
SELECT zone, day, views, visitors
FROM unnest(ARRAY['America/New_York', 'Asia/Kathmandu', 'UTC']) AS zone, local_days(zone)
WHERE day = '2026-03-08'
ORDER BY zone;
