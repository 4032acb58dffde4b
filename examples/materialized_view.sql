-- Sketches by page, refreshed without blocking readers. Needs events.sql.
CREATE MATERIALIZED VIEW by_page AS
SELECT url, count(*) AS views, hll_agg(user_id) AS visitors, tdigest_agg(ms) AS latency
FROM events
GROUP BY url;

CREATE UNIQUE INDEX ON by_page (url);

INSERT INTO events VALUES ('2026-03-31 23:59+00', 20002, '/welcome', 45);
REFRESH MATERIALIZED VIEW CONCURRENTLY by_page;

SELECT url, views, hll_count(visitors) AS visitors, tdigest_max(latency) AS slowest
FROM by_page
WHERE url IN ('/launch', '/welcome')
ORDER BY url;
