-- Thirteen weeks of requests up to yesterday. Traffic grows and dips at weekends; some visitors
-- come daily and most rarely; pages follow Zipf's law; latency is lognormal with a slow tail.
SET jit = off;
SELECT setseed(0.5) \gset

CREATE UNLOGGED TABLE events AS
WITH days AS (
    SELECT (current_date - age)::timestamptz AS day,
           (5500 - 15 * age) * CASE WHEN date_part('isodow', current_date - age) > 5
                                    THEN 0.6 ELSE 1 END AS visits
    FROM generate_series(91, 1, -1) AS age
), visits AS (
    SELECT day + interval '23 hours 50 minutes' * (visit - 1) / visits AS start,
           (ARRAY['shop', 'blog', 'docs'])[1 + floor(3 * random() ^ 2)] AS site,
           1 + floor(300000 * random() ^ 3)::bigint AS user_id,
           1 + floor(8 * random() ^ 2)::int AS clicks
    FROM days, generate_series(1, visits::int) AS visit
), requests AS (
    SELECT date_trunc('second', start) + interval '40 seconds' * click AS ts, site, user_id,
           floor(50000::float8 ^ random())::int AS page,
           exp(4 + 0.6 * sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random()))
           * CASE WHEN random() < 0.02 THEN 10 ELSE 1 END AS ms
    FROM visits, generate_series(1, clicks) AS click
)
SELECT ts, site, user_id,
       coalesce((ARRAY['/', '/search', '/pricing', '/cart', '/login', '/checkout'])[page],
                '/products/' || page) AS url,
       round(1000 * ms) / 1000 AS ms
FROM requests;
