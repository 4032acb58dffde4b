-- tdigest over the whole range of float8: nothing overflows, underflows or goes out of order.

CREATE TEMP TABLE extremes AS
SELECT shape, n, i, value
FROM unnest(ARRAY[2, 7, 3000]) AS n, generate_series(1, n) AS i, draw(i, 6) AS u,
     LATERAL (SELECT 1 - i % 2 * 2) AS t (sign),
     LATERAL (VALUES ('huge', 1.7976931348623157e308 * (1 - u / 2)),
                     ('huge of both signs', sign * 1.7976931348623157e308::float8 * (1 - u / 2)),
                     ('the two ends', sign * 1.7976931348623157e308::float8),
                     ('denormal', sign * 5e-324::float8 * ceil(1000 * u)),
                     ('every magnitude', sign * 2 ^ floor(2097 * u - 1074)),
                     ('neighbours', 1 + floor(1000 * u) * 2::float8 ^ -52),
                     ('one outlier', CASE i WHEN 1 THEN -1e308 ELSE u END)) AS shapes (shape, value);

CREATE TEMP TABLE built AS
SELECT shape, n, min(low), max(high), tdigest_union_agg(s)::text::tdigest AS s
FROM (SELECT shape, n, parts, min(value) AS low, max(value) AS high, tdigest_agg(value) AS s
      FROM extremes, unnest(ARRAY[1, 20]) AS parts GROUP BY shape, n, parts, i % parts) AS t
GROUP BY shape, n, parts;

CREATE FUNCTION pg_temp.rises(items float8[], low float8, high float8) RETURNS boolean
RETURN items = ARRAY(SELECT unnest(items) ORDER BY 1) AND low <= ALL (items) AND high >= ALL (items);

SELECT shape,
       bool_and(tdigest_count(s) = n AND quantiles[1] = min AND quantiles[1001] = max) AS count_and_ends,
       bool_and(pg_temp.rises(quantiles, min, max)) AS quantiles,
       bool_and(pg_temp.rises(tdigest_cdf(s, quantiles), 0, 1) AND tdigest_cdf(s, max) = 1) AS cdf,
       bool_and(pg_temp.rises(ARRAY(SELECT mean FROM tdigest_centroids(s)), min, max)) AS centroids,
       bool_and(pg_temp.rises(ARRAY[tdigest_trimmed_mean(s, 0, 0.3), tdigest_trimmed_mean(s, 0.6, 1)], min, max)
                AND tdigest_mean(s) BETWEEN min AND max) AS means,
       bool_and((SELECT sum(count) = n AND min(count) >= 0 AND pg_temp.rises(array_agg(high), min, max)
                 FROM tdigest_histogram(s))) AS histogram
FROM built, tdigest_quantile(s, ARRAY(SELECT i / 1000::float8 FROM generate_series(0, 1000) AS i)) AS quantiles
GROUP BY shape ORDER BY shape;

-- The answers are near the truth in rank.
SELECT shape, bool_and(q BETWEEN below - 0.05 AND at_or_below + 0.05) AS near_the_truth
FROM built AS b, unnest(ARRAY[0.01, 0.1, 0.25, 0.75, 0.9, 0.99]) AS q, tdigest_quantile(s, q) AS x,
     LATERAL (SELECT avg((value < x)::integer) AS below, avg((value <= x)::integer) AS at_or_below
              FROM extremes e WHERE (e.shape, e.n) = (b.shape, b.n)) AS t
WHERE n = 3000 GROUP BY shape ORDER BY shape;

-- Only a sum that float8 cannot hold is an error, as it is for sum().
SELECT tdigest_mean(s), tdigest_quantile(s, 0.5), sqlstate_of(format('SELECT tdigest_sum(%L)', s)) AS sum
FROM tdigest_add_many(NULL, '{1.5e308,1.5e308}') AS s;
SELECT tdigest_mean(s), tdigest_sum(s) FROM tdigest_add_many(NULL, '{5e-324,1.5e-323}') AS s;
SELECT tdigest_cdf(s, 0), (SELECT count(*) FROM tdigest_centroids(s)) AS one_zero
FROM tdigest_add_many(NULL, '{-0,0}') AS s;

-- A sum that overflowed on the way is lost, so it is not guessed at.
SELECT sqlstate_of($$ SELECT tdigest_sum(tdigest_add_many(NULL, '{1e308,1e308,-1e308,-1e308,5}')) $$);

-- An import whose min and max are none of its values does not claim to be exact.
SELECT sketch_info(tdigest_from_centroids('{4,5,6}', '{1,1,1}', 0, 100)) -> 'exact' AS widened,
       sketch_info(tdigest_from_centroids('{4,5,6}', '{1,1,1}')) -> 'exact' AS plain;
