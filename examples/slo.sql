-- The objective: 99% of requests within 750 ms, over 28 days. Needs daily.sql.
CREATE VIEW slo AS
SELECT day,
       tdigest_quantile(latency, 0.5)  AS p50,
       tdigest_quantile(latency, 0.99) AS p99,
       tdigest_cdf(latency, 750)       AS in_time,
       (1 - tdigest_cdf(tdigest_union_agg(latency) OVER period, 750)) / (1 - 0.99) AS budget_used
FROM daily
WINDOW period AS (ORDER BY day RANGE '27 days' PRECEDING);

SELECT day, round(p50) AS p50, round(p99::numeric, -1) AS p99,
       to_char(100 * in_time, '990.0%') AS in_time, to_char(100 * budget_used, '990%') AS budget_used
FROM slo
WHERE day >= '2026-03-29'
ORDER BY day;
