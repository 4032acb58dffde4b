-- Merges each request into the rollup exactly once, under retries and concurrent writers.
-- Needs events.sql.
CREATE TABLE requests (LIKE events, written_by xid8 NOT NULL DEFAULT pg_current_xact_id());
CREATE INDEX ON requests (written_by);

CREATE TABLE running (day date PRIMARY KEY, views bigint, visitors hll, latency tdigest);

-- The requests of every transaction before this one are in the rollup.
CREATE TABLE watermark AS SELECT '0'::xid8 AS next_writer;

CREATE PROCEDURE catch_up() LANGUAGE plpgsql AS $$
DECLARE
    since xid8;
    until xid8;
BEGIN
    -- A second run waits here, and then starts where the first one ended.
    SELECT next_writer INTO since FROM watermark FOR UPDATE;
    -- Every transaction before this one has ended, so no row can still appear below it.
    until := pg_snapshot_xmin(pg_current_snapshot());

    INSERT INTO running AS old
    SELECT (ts AT TIME ZONE 'UTC')::date, count(*), hll_agg(user_id), tdigest_agg(ms)
    FROM requests
    WHERE written_by >= since AND written_by < until
    GROUP BY 1
    ON CONFLICT (day) DO UPDATE
    SET views = old.views + excluded.views,
        visitors = old.visitors || excluded.visitors,
        latency = old.latency || excluded.latency;

    UPDATE watermark SET next_writer = until;
END $$;

INSERT INTO requests SELECT * FROM events WHERE ts < '2026-02-01 12:00+00';
CALL catch_up();
INSERT INTO requests SELECT * FROM events WHERE ts >= '2026-02-01 12:00+00' AND ts < '2026-02-02 00:00+00';
CALL catch_up();
CALL catch_up();

SELECT day, views, hll_count(visitors) AS visitors, tdigest_count(latency) AS timings FROM running;
