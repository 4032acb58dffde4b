-- exphist and OpenTelemetry's data points.

-- Each point is what @opentelemetry/sdk-metrics 2.12.2, for JavaScript, made of the values beside it.
CREATE TEMP TABLE emitted (name text, items float8[], point jsonb);
\copy emitted FROM 'test/fixtures/otlp.tsv'

CREATE FUNCTION pg_temp.buckets(s exphist) RETURNS text RETURN ARRAY(SELECT b FROM exphist_buckets(s) AS b)::text;

SELECT name, point -> 'scale' AS theirs, scale AS ours, pg_temp.buckets(s) = pg_temp.buckets(built) AS same_buckets,
       s = built AS same_bytes, exphist_from_otlp(exphist_to_otlp(s)) = s AS round_trip,
       (SELECT bool_and(item BETWEEN low AND high)
        FROM (SELECT item, cume_dist() OVER (ORDER BY item) FROM unnest(items) AS item) AS t (item, q),
             exphist_bounds(s, q - 1e-9)) AS bounds_hold
FROM emitted, exphist_from_otlp(point) AS s, CAST(sketch_info(s) -> 'scale' AS integer) AS scale,
     exphist_add_many(exphist_empty(scale), items) AS built;

-- The SDK's scale drops as a cumulative series grows.
SELECT pg_temp.buckets(exphist_subtract(exphist_from_otlp(later.point), exphist_from_otlp(earlier.point)))
       = pg_temp.buckets(exphist_add_many(exphist_empty((later.point -> 'scale')::integer),
                                          later.items[cardinality(earlier.items) + 1:])) AS the_new_values
FROM emitted AS earlier, emitted AS later
WHERE earlier.name LIKE 'cumulative%' AND later.name LIKE 'cumulative%' AND earlier.name < later.name;

\pset format unaligned
SELECT exphist_to_otlp(s)
FROM unnest(ARRAY[exphist_add_many(exphist_empty(0), '{-9, -2.5, 0, 1, 1.1, 2.2, 25}'), exphist_empty(3), NULL,
                  exphist_add_weighted(NULL, 0.5, 9223372036854775807),
                  exphist_subtract(exphist_of(1, 2), exphist_of(1, 1))]) AS s;

SELECT exphist_to_otlp(exphist_add_many(NULL, '{1e308, 1e308}')) ? 'sum' AS has_overflowed_sum;

-- Counts come as strings or numbers; null is absent; unknown fields are ignored.
SELECT DISTINCT exphist_to_otlp(exphist_from_otlp(point::jsonb)) FROM (VALUES
    ('{"count": "3", "sum": 4.5, "positive": {"bucketCounts": ["3"]}}'),
    ('{"count": 3.0, "sum": "4.5", "scale": "0", "positive": {"offset": "-1", "bucketCounts": [0, 0.3e1, 0]}}'),
    ('{"count": 3, "sum": 4.5, "min": null, "negative": null, "zeroCount": null, "positive": {"bucketCounts": [3]}}'),
    ('{"count": 3, "sum": 4.5, "min": "Infinity", "max": "-Infinity", "flags": 2, "later": [{}], "negative": {},
       "zeroThreshold": 0.1, "positive": {"bucketCounts": [3]}}')) AS t (point);
SELECT bool_and(exphist_from_otlp(point::jsonb) = exphist_empty()) AS empty, exphist_from_otlp(NULL) IS NULL AS null
FROM unnest(ARRAY['{}', '{"timeUnixNano": "1", "later": 1}', '{"count": "0", "scale": 20, "min": 0, "max": 0}', '{"flags": 1, "count": 7}']) AS point;

-- What a point lacks stays unknown through a merge, until a real value takes its place.
SELECT exphist_min(s), exphist_max(s), exphist_sum(s), exphist_mean(s), exphist_bounds(s, 0) IS NOT DISTINCT FROM
       ROW(exphist_min(s), exphist_min(s), exphist_min(s)) AS min_is_certain, exphist_to_otlp(s) ?& '{min,max}' AS exported
FROM exphist_from_otlp('{"count": 3, "positive": {"bucketCounts": [3]}}') AS bare,
     unnest(ARRAY[bare, exphist_add(bare, 1.5), bare || exphist_of(1, 3)]) AS s;

-- A point with only zeros does not coarsen a merge.
SELECT sketch_info(exphist_of(1, 9) || exphist_from_otlp(point)) -> 'current_scale' AS scale FROM emitted WHERE name = 'only zeros';

-- Zeros under a threshold may be any values within it, and an export takes in the buckets that they overlap.
CREATE TEMP TABLE rounded AS
SELECT exphist_from_otlp('{"count": 4, "zeroCount": 3, "zeroThreshold": 0.75, "positive": {"offset": 2, "bucketCounts": [1]}}') AS s;
SELECT exphist_bounds(s, 0.5), exphist_cdf_bounds(s, 0), exphist_cdf_bounds(s, 0.75), pg_temp.buckets(s) FROM rounded;
SELECT exphist_cdf_bounds(m, 0.5), exphist_to_otlp(m) FROM rounded, exphist_add_many(s, '{0.2, 0.9}') AS m;

-- A producer raised its threshold between two cumulative points.
SELECT pg_temp.buckets(exphist_subtract(s, exphist_add(NULL, 0.3))) FROM rounded;

-- A producer's log() put the extremes on the wrong side of an edge.  They still count, and so do its buckets.
SELECT pg_temp.buckets(s), exphist_bounds(s, 0), exphist_bounds(s, 1), exphist_cdf_bounds(s, 2)
FROM (VALUES ('{"count": 3, "min": 2.0000000000000004, "max": 2.0000000000000004, "positive": {"bucketCounts": [3]}}'),
             ('{"count": 3, "min": 0.9999999999999999, "max": 2.0000000000000004, "positive": {"bucketCounts": [3]}}'))
         AS t (point), exphist_from_otlp(point::jsonb) AS s;

-- One that rounds denormals gets a threshold.
SELECT pg_temp.buckets(exphist_from_otlp(point::jsonb)) FROM (VALUES
    ('{"count": 3, "min": 5e-324, "positive": {"offset": -1023, "bucketCounts": [3]}}'),
    ('{"count": 3, "min": 5e-324, "zeroCount": 3}')) AS t (point);

-- A point keeps all its buckets, and an export lists at most 2^20 for a sign.
SELECT exphist_from_otlp(exphist_to_otlp(s)) = s AS many_buckets FROM exphist_add_many(exphist_empty(12, 5000), series(1, 5000)) AS s;
SELECT point -> 'scale' AS scale, jsonb_array_length(point #> '{positive,bucketCounts}') AS length
FROM exphist_to_otlp(exphist_add_many(exphist_empty(12), '{-1, 1e-40, 1e40}')) AS point;

-- Malformed points.
SELECT point, replace(error_of(format('SELECT exphist_from_otlp(%L)', point)),
                      E' invalid OTLP exponential histogram data point\n ', '') AS error
FROM unnest(ARRAY[
    '[]', '7', '{"resourceMetrics": []}', '{"dataPoints": [{}]}',
    '{"data_points": [{"count": 1}]}', '{"name": "latency", "data": {}}', '{"attributes": {}, "value": 7}',
    '{"asDouble": 0.5}', '{"name": "latency", "histogram": {"dataPoints": [{"count": 1}]}}',
    '{"scale": 21}', '{"scale": -11}', '{"scale": 1.5}', '{"scale": true}',
    '{"count": -1}', '{"count": "18446744073709551615"}', '{"count": ""}', '{"count": "3 apples"}', '{"count": 1e9999}',
    '{"count": 1, "zeroCount": -1}', '{"count": 1, "zeroCount": 2}', '{"count": 2, "zeroCount": 1}',
    '{"count": 2, "bucketCounts": [1, 1], "explicitBounds": [5]}',
    '{"count": 1, "positive": {"bucketCounts": [-1, 2]}}',
    '{"count": 1, "positive": {"bucketCounts": [9223372036854775807, 9223372036854775807, 3]}}',
    '{"count": 1, "positive": {"bucketCounts": [null]}}', '{"count": 1, "positive": {"bucketCounts": [[1]]}}',
    '{"count": 1, "positive": {"bucketCounts": 1}}', '{"count": 1, "positive": [1]}',
    '{"count": 1, "positive": {"offset": 2147483648, "bucketCounts": [1]}}',
    '{"count": 1, "scale": 20, "positive": {"offset": 2147483647, "bucketCounts": [0, 1]}}',
    '{"count": 1, "positive": {"offset": 1024, "bucketCounts": [1]}}',
    '{"count": 1, "negative": {"offset": -1076, "bucketCounts": [1]}}',
    '{"zeroThreshold": -1}', '{"zeroThreshold": "NaN"}', '{"sum": 1e999}', '{"sum": {}}', '{"min": "-Infinity"}',
    '{"count": 2, "min": 1.9, "max": 1.1, "positive": {"bucketCounts": [2]}}',
    '{"count": 1, "min": 1.1, "max": 1.9, "positive": {"bucketCounts": [1]}}',
    '{"count": 2, "max": 2.001, "positive": {"bucketCounts": [2]}}',
    '{"count": 2, "min": 0, "positive": {"bucketCounts": [2]}}']) AS point;
