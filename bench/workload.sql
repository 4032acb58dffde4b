-- A year of web events in time order: 20 sites, 50,000 pages, 1.8M users, lognormal latency, and
-- URLs drawn from 1M by Zipf's law. For another size: psql -v rows=100000 -f bench/workload.sql
\if :{?rows}
\else
	\set rows 5000000
\endif

DO 'BEGIN PERFORM setseed(0); END';

CREATE UNLOGGED TABLE events AS
SELECT date '2026-01-01' + (365 * i / :rows)::int AS day,
       floor(20 * random())::int AS site,
       1 + floor(2000000 * random())::bigint AS user_id,
       exp(4 + sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())) AS ms,
       floor(50000 * random())::int AS page,
       '/products/item-' || floor(1000001 ^ random())::int AS url
FROM (SELECT generate_series(0, :rows - 1::bigint)) AS series (i);

VACUUM (FREEZE, ANALYZE) events;

-- Scans of a large table bypass shared_buffers, so it would never get there by itself.
CREATE EXTENSION IF NOT EXISTS pg_prewarm;
DO $$BEGIN PERFORM pg_prewarm('events'); END$$;
