-- One row of sketches for each day. :measure is ms, or bytes for a CSV file.
CREATE VIEW measures AS SELECT ts, user_id, url, :"measure"::float8 AS measure FROM events;

SELECT timed('daily', $$
    SELECT ts::date                AS day,
           count(*)                AS requests,
           hll_agg(user_id)        AS visitors,
           tdigest_agg(measure)    AS measure,
           topk_agg(url, 10, 1000) AS top_pages,
           bloom_agg(user_id)      AS seen,
           cms_agg(url)            AS page_views
    FROM measures GROUP BY 1
$$) AS rollup_time \gset

\echo
\echo 'The rollup: one row of sketches for each UTC day'
SELECT name AS table, to_char(rows, '999,999,999') AS rows,
       lpad(pg_size_pretty(pg_table_size(name)), 7) AS size, built_in AS "built in"
FROM (VALUES ('events', (SELECT count(*) FROM events), NULL),
             ('daily', (SELECT count(*) FROM daily), :'rollup_time')) AS t (name, rows, built_in);

\echo 'Average bytes of each sketch'
SELECT avg(pg_column_size(visitors))::int   AS hll,
       avg(pg_column_size(measure))::int    AS tdigest,
       avg(pg_column_size(top_pages))::int  AS topk,
       avg(pg_column_size(seen))::int       AS bloom,
       avg(pg_column_size(page_views))::int AS cms
FROM daily;
