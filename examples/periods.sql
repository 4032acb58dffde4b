-- Page views and visitors by 'day', 'week' or 'month'. Needs daily.sql.
CREATE FUNCTION traffic(period text) RETURNS TABLE (start date, views numeric, visitors bigint)
STABLE BEGIN ATOMIC
    SELECT date_trunc(period, day::timestamp)::date, sum(views), hll_count(hll_union_agg(visitors))
    FROM daily
    GROUP BY 1;
END;

SELECT * FROM traffic('month') ORDER BY start;
