-- Hours become days, days become months, and months expire. Needs events.sql.
CREATE TABLE history (
    grain    text CHECK (grain IN ('hour', 'day', 'month')),
    start    timestamptz,
    views    bigint,
    visitors hll,
    latency  tdigest,
    PRIMARY KEY (grain, start)
);

INSERT INTO history
SELECT 'hour', date_trunc('hour', ts, 'UTC'), count(*), hll_agg(user_id), tdigest_agg(ms)
FROM events
GROUP BY 2;

-- One statement deletes the fine rows and merges them, so each event is in exactly one row.
CREATE PROCEDURE coarsen(fine text, coarse text, cutoff timestamptz)
BEGIN ATOMIC
    WITH moved AS (
        DELETE FROM history
        WHERE grain = fine AND start < date_trunc(coarse, cutoff, 'UTC')
        RETURNING *
    )
    INSERT INTO history AS kept
    SELECT coarse, date_trunc(coarse, start, 'UTC'),
           sum(views), hll_union_agg(visitors), tdigest_union_agg(latency)
    FROM moved
    GROUP BY 2
    ON CONFLICT (grain, start) DO UPDATE
    SET views = kept.views + excluded.views,
        visitors = kept.visitors || excluded.visitors,
        latency = kept.latency || excluded.latency;
END;

CREATE PROCEDURE age_history(as_of timestamptz DEFAULT now()) LANGUAGE plpgsql AS $$
BEGIN
    CALL coarsen('hour', 'day', as_of - interval '2 days');
    CALL coarsen('day', 'month', as_of - interval '30 days');
    DELETE FROM history WHERE grain = 'month' AND start < as_of - interval '2 years';
END $$;

CALL age_history('2026-04-01 00:00+00');

SELECT grain, count(*) AS rows, sum(views) AS views, hll_count(hll_union_agg(visitors)) AS visitors
FROM history
GROUP BY ROLLUP (grain)
ORDER BY grain;
