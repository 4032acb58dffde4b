-- Visitors over the 7 and the 30 days that end on each day. Needs daily.sql.
CREATE VIEW active_visitors AS
SELECT day,
       hll_count(visitors)                           AS today,
       hll_count(hll_union_agg(visitors) OVER week)  AS last_7_days,
       hll_count(hll_union_agg(visitors) OVER month) AS last_30_days
FROM daily
WINDOW week  AS (ORDER BY day RANGE '6 days' PRECEDING),
       month AS (ORDER BY day RANGE '29 days' PRECEDING);

SELECT * FROM active_visitors WHERE day >= '2026-03-29' ORDER BY day;
