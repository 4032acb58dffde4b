-- hll_overlap: exact on small sets, and an honest interval on the rest.
CREATE FUNCTION pg_temp.sketch(first bigint, size bigint, log2m int DEFAULT 14) RETURNS hll
LANGUAGE sql AS 'SELECT hll_agg(n, log2m) FROM (SELECT generate_series(first, first + size - 1)) AS t (n)';

-- Small sets, also at different log2m: equal, overlapping, nested and disjoint.
SELECT first, size, overlap.*
FROM (VALUES (1, 1000), (751, 500), (11, 10), (1001, 200)) AS cases (first, size),
     hll_overlap(pg_temp.sketch(1, 1000), pg_temp.sketch(first, size, 13)) AS overlap;

-- NULL and empty sketches share nothing, whatever their hash.
SELECT * FROM hll_overlap(NULL, NULL)
UNION ALL SELECT * FROM hll_overlap(pg_temp.sketch(1, 5), NULL)
UNION ALL SELECT * FROM hll_overlap(hll_empty(4, 'redis'), pg_temp.sketch(1, 5));

SELECT (shared, only_a, only_b, jaccard) = (hll_count(s), 0, 0, 1) AS equal_sets_share_their_count
FROM pg_temp.sketch(1, 50000) AS s, hll_overlap(s, s);

-- Each trial has items of its own.
CREATE TEMP TABLE trials AS
SELECT name, truth, a, b
FROM (VALUES ('disjoint', 2000, 0, 2000, 8, 8),
             ('identical', 0, 3000, 0, 8, 8),
             ('nearly identical', 10, 3000, 10, 8, 8),
             ('a tenth shared', 2700, 300, 2700, 10, 10),
             ('few items for the registers', 150, 150, 150, 10, 10),
             ('nested', 0, 300, 5000, 8, 8),
             ('sparse within dense', 0, 30, 5000, 8, 8),
             ('sparse across dense', 60, 60, 5000, 10, 10),
             ('sparse beside dense', 30, 0, 5000, 8, 8),
             ('different log2m', 1000, 1000, 1000, 12, 8),
             ('fewest registers', 300, 300, 300, 4, 4)
     ) AS cases (name, only_a, truth, only_b, log2m_a, log2m_b),
     generate_series(10000, 2000000, 10000) AS first,
     pg_temp.sketch(first, only_a + truth, log2m_a) AS a,
     pg_temp.sketch(first + only_a, truth + only_b, log2m_b) AS b;

-- The limits are three standard deviations of 200 trials under the confidence.
SELECT name,
       avg((truth BETWEEN wide.shared_low AND wide.shared_high)::int) > 0.90 AS covers_95,
       avg((truth BETWEEN narrow.shared_low AND narrow.shared_high)::int) > 0.39 AS covers_50,
       bool_and(0 <= wide.shared_low AND wide.shared_low <= narrow.shared_low AND
                narrow.shared_low <= wide.shared AND wide.shared <= narrow.shared_high AND
                narrow.shared_high <= wide.shared_high AND
                least(wide.only_a, wide.only_b) >= 0) AS ordered,
       bool_and(wide.shared <= least(hll_count(a), hll_count(b))) AS within_both,
       bool_and((wide.shared, wide.only_a, wide.only_b) =
                (swapped.shared, swapped.only_b, swapped.only_a)) AS symmetric
FROM trials, hll_overlap(a, b) AS wide, hll_overlap(a, b, 0.5) AS narrow, hll_overlap(b, a) AS swapped
GROUP BY name ORDER BY name;

SELECT avg(shared_high - shared_low) / (2 * 1.96 * stddev(shared)) < 1.2 AS no_wider_than_needed,
       abs(avg(shared - truth)) < 3 * stddev(shared) / sqrt(200) AS unbiased,
       stddev(shared) < 0.8 * stddev(hll_count(a) + hll_count(b) - hll_count(a || b))
           AS beats_inclusion_exclusion
FROM trials, hll_overlap(a, b) WHERE name = 'a tenth shared';

-- The standard error here is 5.3%, so the interval spans about 21% of the answer.
SELECT 100000 BETWEEN shared_low AND shared_high AS covered,
       shared_high - shared_low < 2 * 1.96 * 5500 AS narrow,
       only_a BETWEEN 870000 AND 930000 AND only_b BETWEEN 870000 AND 930000 AS rest,
       jaccard = shared::float8 / (shared + only_a + only_b) AS jaccard
FROM hll_overlap(pg_temp.sketch(1, 1000000), pg_temp.sketch(900001, 1000000));

-- Valid registers that no real set would give: sixteen of eight bits, in two halves.
WITH odd (s) AS (
    SELECT hll_from_pghll('\x14e47f' || decode(repeat(low, 8) || repeat(high, 8), 'hex'), 'text')
    FROM unnest('{00, 01, 1e, 39}'::text[]) AS low, unnest('{00, 01, 1e, 3b}'::text[]) AS high)
SELECT bool_and(0 <= shared_low AND shared_low <= shared AND shared <= shared_high AND
                least(only_a, only_b) >= 0 AND jaccard BETWEEN 0 AND 1) AS ordered
FROM odd AS a, odd AS b, unnest('{1e-9, 0.95, 0.999999999}'::float8[]) AS confidence,
     hll_overlap(a.s, b.s, confidence);

SELECT hll_overlap(hll_agg(1), hll_agg('1'::text));
SELECT hll_overlap(hll_agg('a'::text), hll_agg('a'::text, 14, 'pghll'));
SELECT hll_overlap(NULL, NULL, 1);
SELECT hll_overlap(NULL, NULL, NULL);
