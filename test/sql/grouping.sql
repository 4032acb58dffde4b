-- GROUPING SETS, spilling, shared states, and row order.

CREATE TEMP TABLE sets AS
SELECT format('%s/%s', day, part), array_agg(item) FROM events WHERE id <= 8000 GROUP BY CUBE (day, part);
CALL holds($$ agrees('serial', $q$format('%s/%s', day, part), X_agg(item)
                                  FROM events WHERE id <= 8000 GROUP BY CUBE (day, part)$q$, 'sets') $$);
SET enable_hashagg = off;
CALL holds($$ agrees('serial', $q$format('%s/%s', day, part), X_agg(item)
                                  FROM events WHERE id <= 8000 GROUP BY CUBE (day, part)$q$, 'sets') $$);
RESET enable_hashagg;

CREATE TEMP TABLE small_groups AS SELECT id % 499, array_agg(item) FROM events WHERE id <= 8000 GROUP BY 1;
CALL holds($$ agrees('spilling', 'id % 499, X_agg(item) FROM events WHERE id <= 8000 GROUP BY 1', 'small_groups') $$);
CALL holds($$ agrees('spilling', 'id % 499, X_union_agg(X_add(NULL, item)) FROM events WHERE id <= 8000 GROUP BY 1',
                     'small_groups') $$);

-- Two final functions on one state, and an aggregate that is rescanned.
SELECT approx_count_distinct(item) = hll_count(hll_agg(item)) AND hll_add_agg(item) = hll_agg(item) AS hll,
       approx_percentile(item, 0.9) = tdigest_quantile(tdigest_agg(item), 0.9) AS tdigest
FROM events;
CALL holds($$ (SELECT X_agg(i) FROM generate_series(1, n) AS i) = X_add_many(NULL, series(1, n))
              FROM unnest(ARRAY[50, 0, 3, 50]) AS n $$);
CALL holds($$ counted(X_agg(DISTINCT i % 5)) = 5 FROM generate_series(1, 100) AS i $$);

-- Any order and any split into parts.
CALL holds($$ describes(X_agg(item ORDER BY item), array_agg(item))
              AND describes(X_agg(item ORDER BY item DESC), array_agg(item))
              FROM events, unnest(ARRAY[100, 4000, 40000]) AS n WHERE id <= n GROUP BY n $$);
CALL holds($$ describes(X_union_agg(s ORDER BY draw(key, 3)), (SELECT array_agg(item) FROM events))
              FROM (SELECT parts, id % parts AS key, X_agg(item) AS s
                    FROM events, unnest(ARRAY[2, 301]) AS parts GROUP BY 1, 2) AS t GROUP BY parts $$);
CALL holds($$ X_agg(item, 0.01, 9000 ORDER BY item)
                  = X_agg(item, 0.01, 9000) FILTER (WHERE id <= 50) || X_agg(item, 0.01, 9000) FILTER (WHERE id > 50)
              FROM events $$, '{bloom}');

-- The same rows in the same order give the same bytes.
CALL holds($$ (SELECT X_agg(item ORDER BY id) FROM events) = (SELECT X_agg(item + 0 ORDER BY id) FROM events) $$);
