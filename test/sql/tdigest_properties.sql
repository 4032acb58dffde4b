-- tdigest against the sorted values, for every shape of stream and way of building.

CREATE TEMP TABLE truth AS
SELECT shape, array_agg(value ORDER BY value) AS sorted, min(value), max(value), avg(value) AS mean
FROM streams GROUP BY shape;
CREATE TEMP TABLE built AS
SELECT way, shape, sketch::tdigest AS s FROM built_every_way('tdigest', 'tdigest_agg(value)');
CREATE TEMP TABLE grid AS SELECT i / 400::float8 AS q FROM generate_series(0, 400) AS i;

SELECT way, count(*) AS sketches,
       bool_and((tdigest_count(s), tdigest_min(s), tdigest_max(s)) = (6000, min, max)
                AND tdigest_quantile(s, '{0,1}'::float8[]) = ARRAY[min, max]) AS count_and_ends,
       bool_and(abs(tdigest_mean(s) / mean - 1) < 1e-9 AND abs(tdigest_sum(s) / 6000 / mean - 1) < 1e-9
                AND abs(tdigest_trimmed_mean(s, 0, 1) / mean - 1) < 1e-9) AS mean,
       bool_and((SELECT sum(count) = 6000 AND min(count) >= 0 FROM tdigest_histogram(s, 37))) AS histogram,
       bool_and((SELECT sum(count) = 6000 FROM tdigest_centroids(s))) AS centroids
FROM built JOIN truth USING (shape) GROUP BY way ORDER BY way;

-- "at_or_below" is the true share of values at or below each answer, and "below" of those under it.
-- Concatenating an array fetches it once, rather than for each row.
CREATE TEMP TABLE answers AS
SELECT way, shape, q, x, tdigest_cdf(s, x) AS cdf, tdigest_rank(s, x) AS rank, tdigest_cdf(s, x - 1e-6) AS cdf_below,
       width_bucket(x + 1e-6, sorted) / 6000.0 AS at_or_below, width_bucket(x - 1e-6, sorted) / 6000.0 AS below
FROM built JOIN (SELECT shape, sorted || '{}' AS sorted FROM truth OFFSET 0) AS t USING (shape), grid,
     tdigest_quantile(s, q) AS x;

-- Across a gap in the values, a rank can be off by a centroid: 3% in the middle, and less outward.
SELECT way, bool_and(x >= previous_x AND cdf >= previous_cdf) AS never_decrease,
       bool_and(q BETWEEN cdf_below - 0.001 AND cdf + 0.001) AS agree_with_cdf,
       bool_and(abs(rank - cdf * 6000) <= 1) AS agree_with_rank,
       bool_and(q BETWEEN below - 0.06 AND at_or_below + 0.06) AS near_the_truth,
       bool_and(q BETWEEN below - 0.006 AND at_or_below + 0.006)
           FILTER (WHERE q NOT BETWEEN 0.011 AND 0.989) AS nearer_in_the_tails
FROM (SELECT *, lag(x) OVER w AS previous_x, lag(cdf) OVER w AS previous_cdf
      FROM answers WINDOW w AS (PARTITION BY way, shape ORDER BY q)) AS t
GROUP BY way ORDER BY way;

-- A value that many rows share keeps its share among the others.
SELECT way, abs(tdigest_cdf(s, 100) - width_bucket(100::float8, sorted) / 6000.0) < 0.005 AS share,
       tdigest_quantile(s, '{0.02,0.39,0.43,0.89}'::float8[]) AS quantiles
FROM built JOIN truth USING (shape) WHERE shape = 'tied' ORDER BY way;

-- Up to twice the compression in different values, however often repeated, everything is exact.
CREATE TEMP TABLE limited AS SELECT shape, value::bigint % 100 + i % 2 * 0.5::float8 AS v FROM streams WHERE value >= 0;
CREATE TEMP TABLE exact AS
SELECT shape, count(DISTINCT v) AS different, array_agg(v ORDER BY v) AS sorted,
       percentile_cont(ARRAY(SELECT q FROM grid ORDER BY q)) WITHIN GROUP (ORDER BY v) AS quantiles
FROM limited GROUP BY shape;
SELECT way, max(different) AS different,
       bool_and(tdigest_quantile(s, ARRAY(SELECT q FROM grid ORDER BY q)) = quantiles) AS as_percentile_cont,
       bool_and((SELECT bool_and(tdigest_cdf(s, x) = width_bucket(x, ordered) / cardinality(ordered)::float8
                                 AND tdigest_rank(s, x) = width_bucket(x, ordered))
                 FROM generate_series(-1, 100, 0.75) AS t (number), CAST(number AS float8) AS x)) AS shares,
       bool_and((SELECT bool_and(tdigest_value_at(s, rank) = ordered[rank])
                 FROM generate_series(1, cardinality(ordered), 53) AS rank)) AS ranks
FROM built_every_way('tdigest', 'tdigest_agg(value::bigint % 100 + i % 2 * 0.5::float8) FILTER (WHERE value >= 0)')
JOIN exact USING (shape), CAST(sketch AS tdigest) AS s, array_cat(sorted, '{}') AS t (ordered)
GROUP BY way ORDER BY way;
