-- topk against exact counts, for every shape of stream and way of building.

-- Text of many lengths.
CREATE FUNCTION page(value float8) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN repeat('/', abs(floor(value)::bigint % 40)::integer) || floor(value)::bigint::text;

CREATE TEMP TABLE truth AS SELECT shape, page(value) AS item, count(*) AS n FROM streams GROUP BY 1, 2;
CREATE INDEX ON truth (shape, item);
CREATE TEMP TABLE built AS
SELECT way, shape, counters, sketch::topk AS s
FROM unnest(ARRAY[5, 100]) AS counters,
     built_every_way('topk', format('topk_agg(page(value), 5, %s)', counters));
ANALYZE truth, built;

-- Each true count is within its bounds, kept or not.
SELECT way, count(DISTINCT (shape, counters)) AS sketches, bool_and(n BETWEEN count AND max_count) AS bounded,
       bool_and(topk_total(s) = 6000) AS total,
       bool_and(max_count - count <= 2 * 6000 / counters) AS tight,
       bool_and(count = max_count) FILTER (WHERE shape = 'few' AND counters = 100) AS exact_when_all_fit
FROM built JOIN truth USING (shape), topk_bounds(s, item) GROUP BY way ORDER BY way;

-- The list is full and in order, agrees with the other readers, and "guaranteed" is never wrong.
CREATE TEMP TABLE listed AS
SELECT way, shape, counters, length, s, rank, item, count, max_count, guaranteed
FROM built, unnest(ARRAY[1, 5]) AS length, topk_items(s, length);
SELECT way, count(*) AS rows,
       bool_and(topk_bounds(s, item) = (count, max_count) AND topk_is_top(s, item)) AS consistent,
       bool_and(count <= ALL (SELECT count FROM listed o
                              WHERE (o.way, o.shape, o.counters, o.length) = (l.way, l.shape, l.counters, l.length)
                                AND o.rank < l.rank)) AS in_order,
       bool_and(n >= best_unlisted) FILTER (WHERE guaranteed) AS guarantees_hold,
       bool_and(guaranteed) FILTER (WHERE shape = 'skewed' AND counters = 100) AS clear_winners_guaranteed
FROM listed l JOIN truth USING (shape, item)
JOIN (SELECT way, shape, counters, length,
             (SELECT max(n) FROM truth t WHERE t.shape = l.shape AND t.item <> ALL (array_agg(l.item))) AS best_unlisted
      FROM listed l GROUP BY 1, 2, 3, 4) AS rest USING (way, shape, counters, length)
GROUP BY way ORDER BY way;

SELECT bool_and(tops = 5) AS exactly_k_are_top
FROM (SELECT count(*) FILTER (WHERE topk_is_top(s, item)) AS tops
      FROM built JOIN truth USING (shape) GROUP BY way, shape, counters) AS t;

-- Reducing to a column type keeps the bounds.
SELECT bool_and(n BETWEEN count AND max_count) AS bounded
FROM (SELECT shape, topk_agg(page(value), 50)::topk(1) AS s FROM streams GROUP BY shape) AS t
JOIN truth USING (shape), topk_bounds(s, item);
