-- topk's lists, on inputs whose answers are known.

-- By count, then by the item's bytes.
SELECT i.* FROM topk_add_many(topk_empty(3), ARRAY['b', 'c', 'a', 'c', 'B', 'z', 'z', 'z']) AS s, topk_items(s) AS i;
SELECT n, (SELECT string_agg(item, ' ' ORDER BY rank) FROM topk_items(s, n)) AS items
FROM topk_add_many(topk_empty(2), ARRAY['b', 'c', 'a', 'c']) AS s, unnest(ARRAY[1, NULL, 3, 2147483647]) AS n;
SELECT item, topk_bounds(s, item), topk_is_top(s, item), topk_total(s)
FROM topk_add_many(topk_empty(2), ARRAY['b', 'c', 'a', 'c']) AS s, unnest('{a,b,c,z}'::text[]) AS item;

-- A stored sketch remembers more than it lists.
SELECT i.*
FROM topk_add_many(topk_empty(3), '{a,a,a,d,d}'::text[]) AS a, topk_add_many(topk_empty(3), '{f,f,f,d,d}'::text[]) AS b,
     topk_items(a::text::topk || b::text::topk) AS i;
SELECT i.*
FROM topk_add_many(topk_empty(1), '{a,a,a,d,d}'::text[]) AS a, topk_add_many(topk_empty(1), '{f,f,f,d,d}'::text[]) AS b,
     topk_items(a || b) AS i;

-- Items of any length stay whole and apart.
SELECT length(item), right(item, 1), count
FROM topk_items(topk_add_many(NULL, ARRAY['', repeat('x', 299) || 'a', repeat('x', 299) || 'b', repeat('x', 299) || 'b',
                                          repeat('y', 1000000)]));

SELECT count(*), count(DISTINCT item) AS different
FROM topk_items((SELECT topk_agg(i, 50) FROM generate_series(1, 200) AS i));

-- Every entry ties.
SELECT count(*), count(*) FILTER (WHERE guaranteed) AS guaranteed,
       bool_and(1 BETWEEN count AND max_count) AS bounded,
       min(topk_total(s)) AS total
FROM topk_of(1, 5000) AS s, topk_items(s);

-- As many items as counters are exact, through any number of merges.
SELECT count(*), bool_and(count = item::integer AND max_count = count AND guaranteed) AS exact
FROM topk_items((SELECT topk_union_agg(topk_of(i, 100)) FROM generate_series(1, 100) AS i), 100);

-- Counts do not wrap.
SELECT topk_bounds(topk_add(s, 'a'), 'a') AS added, topk_bounds(s || topk_add(NULL, 'a'), 'a') AS merged
FROM topk_add_weighted(NULL, 'a', 4294967295) AS s;

-- The smallest sketch, and weights that come near the limit.
SELECT bool_and(w BETWEEN count AND max_count) AS bounded
FROM (SELECT topk_union_agg(topk_add_weighted(topk_empty(1, 1), i, 90000000000000000 + i)) AS s
      FROM generate_series(1, 100) AS i) AS t,
     generate_series(1, 100) AS i, LATERAL (SELECT 90000000000000000 + i) AS weight (w), topk_bounds(s::text::topk, i);
