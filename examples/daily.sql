-- One row of sketches for each UTC day.
CREATE TABLE daily (
    day        date PRIMARY KEY,
    views      bigint,
    visitors   hll,
    latency    tdigest,
    top_pages  topk,
    page_views cms
);

-- Replaces whole days, so it is safe to run again.
CREATE PROCEDURE rebuild_days(first_day date, last_day date)
BEGIN ATOMIC
    INSERT INTO daily
    SELECT (ts AT TIME ZONE 'UTC')::date,
           count(*), hll_agg(user_id), tdigest_agg(ms), topk_agg(url), cms_agg(url)
    FROM events
    WHERE ts >= first_day::timestamp AT TIME ZONE 'UTC'
      AND ts < (last_day + 1)::timestamp AT TIME ZONE 'UTC'
    GROUP BY 1
    ON CONFLICT (day) DO UPDATE
    SET views = excluded.views, visitors = excluded.visitors, latency = excluded.latency,
        top_pages = excluded.top_pages, page_views = excluded.page_views;
END;

CALL rebuild_days('2026-02-01', '2026-03-31');
