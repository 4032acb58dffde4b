-- cms's counts, bounds and arithmetic.

SELECT epsilon, delta, info -> 'width' AS width, ceil(exp(1) / epsilon) AS by_formula,
       info -> 'depth' AS depth, ceil(ln(1 / delta)) AS by_formula
FROM (VALUES (0.001, 0.01), (0.5, 0.5), (0.0001, 1e-9)) AS t (epsilon, delta),
     sketch_info(cms_empty(epsilon, delta)) AS info;
SELECT bool_and(sketch_info(cms_add(cms_empty_sized(width, depth), 1)::text::cms)
                @> jsonb_build_object('width', width, 'depth', depth)) AS sized_as_asked
FROM unnest(series(1, 70) || ARRAY[2719, 65536, 99999]) AS width, generate_series(1, 32) AS depth
WHERE width < 99 OR depth = 5;

SELECT cms_count_each(s, ARRAY['a', 'b', NULL, 'z']), cms_total(s), cms_bounds(s, 'a')
FROM cms_add_many(NULL, ARRAY['a', 'b', 'a']) AS s;

-- Counters do not wrap.
SELECT cms_count(cms_add(s, 'a'), 'a') AS added, cms_count(s || cms_add(NULL, 'a'), 'a') AS merged,
       cms_count(cms_add_weighted(s, 'a', 9223372036854775807 - 4294967295), 'a') AS largest
FROM cms_add_weighted(NULL, 'a', 4294967295) AS s;

-- Never under, and within the bounds as often as delta says, in sketches far too small for the items.
CREATE TEMP TABLE truth AS SELECT item, count(*) AS n FROM events WHERE item IS NOT NULL GROUP BY item;
SELECT epsilon, delta, bool_and(cms_count(s, item) >= n AND high = cms_count(s, item) AND low >= 0) AS never_under,
       avg((n BETWEEN low AND high)::integer) >= 1 - delta AS covers,
       bool_and(high - low <= epsilon * cms_total(s)) AS within_epsilon, min(cms_total(s)) = sum(n) AS total
FROM (VALUES (0.1, 0.3), (0.01, 0.1), (0.001, 0.01)) AS t (epsilon, delta),
     LATERAL (SELECT cms_weighted_agg(item, n, epsilon, delta) FROM truth) AS built (s), truth, cms_bounds(s, item)
GROUP BY 1, 2 ORDER BY 1;

-- Scaling and subtraction give the bytes of counting afresh.
SELECT n, cms_scale(a, 1) = a AND cms_scale(a, 3) = a || a || a AS scaled,
       cms_subtract(a || b, b) = a AND cms_subtract(a || b, a) = b AS subtracted
FROM unnest(ARRAY[2, 300, 9000]) AS n, cms_of(1, n) AS a, cms_of(2, 5000) AS b;
CALL refused($$ cms_subtract(cms_of(1, 9), cms_of(9, 10)) $$, '{cms}');
CALL refused($$ cms_subtract(NULL, cms_of(1, 1)) $$, '{cms}');
CALL refused($$ cms_subtract(cms_of(1, 9), cms_add(cms_empty(0.1), 1)) $$, '{cms}');

-- The size of a join.
SELECT estimate >= exact AS never_under, estimate <= exact + 0.001 * totals AS within_epsilon
FROM (SELECT cms_agg(item) FILTER (WHERE part = 0), cms_agg(item) FILTER (WHERE part = 1) FROM events) AS s (a, b),
     cms_inner_product(a, b) AS estimate, LATERAL (SELECT cms_total(a) * cms_total(b)) AS t (totals),
     (SELECT count(*) FROM events_0 JOIN events_1 USING (item)) AS j (exact);
SELECT cms_inner_product(s, s) = 9223372036854775807::numeric ^ 2 AS beyond_bigint,
       cms_inner_product(cms_of(1, 5), cms_of(4, 9)) AS two
FROM cms_add_weighted(NULL, 1, 9223372036854775807) AS s;
CALL refused($$ cms_inner_product(cms_of(1, 9), cms_add(cms_empty(0.1), 1)) $$, '{cms}');
