-- cuckoo's counts and removal.

-- Duplicates take no room.
SELECT cuckoo_count(s, 'a'), cuckoo_cardinality(s), length(s::bytea) < 100 AS tens_of_bytes,
       cuckoo_count(cuckoo_remove(s, 'a'), 'a') AS after_removal, cuckoo_count(s || s, 'a') AS after_union
FROM (SELECT cuckoo_agg('a'::text) AS s FROM generate_series(1, 100000)) AS t;

SELECT count(*) FILTER (WHERE s @> i AND i > 100) AS live_found,
       count(*) FILTER (WHERE s @> i AND i <= 100) AS removed_found
FROM cuckoo_remove_many(cuckoo_of(1, 200), series(1, 100)) AS s, generate_series(1, 200) AS i;

-- One copy goes for each mention, and nothing where the item is absent.
SELECT cuckoo_count(r, 'a') AS a, cuckoo_count(r, 'b') AS b, cuckoo_count(r, 'c') AS c,
       cuckoo_remove(r, 'z') = r AS absent
FROM cuckoo_remove_many(cuckoo_add_many(NULL, '{a,a,a,b,c}'::text[]), '{a,b,a,b,z}'::text[]) AS r;

-- Removal makes room again in a filter with a capacity.
WITH RECURSIVE turned (day, s) AS (
    SELECT 0, cuckoo_add_many(cuckoo_empty(0.001, 500), series(1, 500))
    UNION ALL
    SELECT day + 1, cuckoo_add_many(cuckoo_remove_many(s, series(day * 100 + 1, day * 100 + 100)),
                                    series(day * 100 + 501, day * 100 + 600))
    FROM turned WHERE day < 50)
SELECT count(*) AS days,
       bool_and(true = ALL (cuckoo_contains_each(s, series(day * 100 + 1, day * 100 + 500)))) AS all_found
FROM turned;
