-- What bloom and cuckoo share: no false negatives, and the stated error rate is a promise.

\set filters '''{bloom,cuckoo}'''

CALL holds($$ s @> 'a'::text AND X_contains(s, 'b') AND NOT s @> 'c' AND X_cardinality(s) = 2
              AND X_contains_each(s, '[0:1][1:2]={{a,c},{NULL,b}}'::text[]) = '[0:1][1:2]={{t,f},{NULL,t}}'
              AND X_contains_each(s, '{}'::text[]) = '{}'
              FROM X_add_many(NULL, ARRAY['a', 'b', 'a']) AS s $$, :filters);

CREATE TEMP VIEW strangers AS SELECT series(-50000, -1) AS items;

-- Whether a filter of 1 to n has them all, and no more false positives than the rate allows.  Its own
-- account of the rate must agree with the strangers that it accepts, within five standard deviations.
CREATE FUNCTION pg_temp.keeps(rate float8, members boolean[], strangers boolean[], own_rate float8) RETURNS boolean
RETURN (SELECT true = ALL (members) AND own_rate <= rate
               AND abs(accepted - expected) <= 5 * sqrt(expected) + 2
        FROM cardinality(array_positions(strangers, true)) AS accepted,
             LATERAL (SELECT own_rate * cardinality(strangers)) AS t (expected));

CALL holds($$ pg_temp.keeps(rate, X_contains_each(s, series(1, n)), X_contains_each(s, items), X_error_rate(s))
              AND abs(X_cardinality(s) - n) <= 0.05 * n + 3
              FROM strangers, unnest(ARRAY[0.5, 0.1, 0.01, 1e-4, 1e-6, 1e-8]) AS rate,
                   unnest(ARRAY[1, 2, 10, 100, 10000]) AS n, unnest(ARRAY[n, NULL]) AS capacity,
                   X_add_many(X_empty(rate, capacity), series(1, n)) AS s $$, :filters);
CALL holds($$ pg_temp.keeps(0.01, X_contains_each(s, series(1, 1000000)), X_contains_each(s, items), X_error_rate(s))
              FROM strangers, unnest(ARRAY[1000000, NULL]) AS capacity,
                   X_add_many(X_empty(0.01, capacity), series(1, 1000000)) AS s $$, :filters);

-- Thirty days merged.
CALL holds($$ pg_temp.keeps(0.01, X_contains_each(s, series(1, 90000)), X_contains_each(s, items), X_error_rate(s))
              FROM strangers, (SELECT X_union_agg(X_of(day * 3000 + 1, day * 3000 + 3000)) AS s
                               FROM generate_series(0, 29) AS day) AS t $$, :filters);

-- A filter within its capacity never overflows, whatever the items and however often they come.
CALL holds($$ X_cardinality(s || s || X_add_many(s, series(first, first + n - 1))) > 0
              FROM unnest(ARRAY[0.5, 0.01, 1e-6]) AS rate, unnest(ARRAY[1, 2, 3, 5, 17, 100]) AS n,
                   generate_series(0, 20000, 100) AS first,
                   X_add_many(X_empty(rate, n), series(first, first + n - 1)) AS s $$, :filters);

-- Beyond it, it either keeps the rate or refuses.
CALL holds($$ CASE WHEN sqlstate_of(format('SELECT X_add_many(X_empty(0.01, 100), series(1, %s))', n)) = '54000'
                   THEN n > 100
                   ELSE X_error_rate(X_add_many(X_empty(0.01, 100), series(1, n))) <= 0.01 END
              FROM generate_series(90, 300, 3) AS n $$, :filters);
CALL refused($$ X_agg(i, 0.01, 1000) FROM generate_series(1, 3000) AS i $$, :filters);
CALL refused($$ X_union_agg(X_add_many(X_empty(0.01, 1000), series(i + 1, i + 1000)))
                FROM unnest(ARRAY[0, 1000, 2000]) AS i $$, :filters);

-- The error comes long before the end of an endless input, and leaves the stored value as it was.
CALL holds($$ sqlstate_of('SELECT X_agg(i + 0 / (2000000 - i), 0.01, 1000)
                           FROM (SELECT generate_series(1, 2000000)) AS t (i)') = '54000' $$, :filters);
CREATE TEMP TABLE small AS
SELECT bloom_agg(i, 0.01, 1000) AS bloom, cuckoo_agg(i, 0.01, 1000) AS cuckoo FROM generate_series(1, 1000) AS i;
CALL holds($$ sqlstate_of('UPDATE small SET X = X_add_many(X, series(1, 3000))') = '54000' $$, :filters);
CALL holds($$ X = X_add_many(X_empty(0.01, 1000), series(1, 1000)) FROM small $$, :filters);

-- A frozen bloom filter keeps the rate in less room, and takes nothing more.
CALL holds($$ pg_temp.keeps(rate, bloom_contains_each(f, series(1, n)), bloom_contains_each(f, items),
                            bloom_error_rate(f))
              AND length(f::bytea) <= length(s::bytea) + 8 AND bloom_freeze(f) = f AND f::text::bloom = f
              FROM strangers, unnest(ARRAY[0.1, 0.01, 1e-6]) AS rate, unnest(ARRAY[1, 10, 10000]) AS n,
                   unnest(ARRAY[n, 50 * n, NULL]) AS capacity,
                   bloom_add_many(bloom_empty(rate, capacity), series(1, n)) AS s, bloom_freeze(s) AS f $$, '{bloom}');
CREATE TEMP TABLE frozen AS SELECT bloom_freeze(bloom_of(1, 100)) AS f;
CALL refused($$ bloom_add(f, 101) FROM frozen $$, '{bloom}');
CALL refused($$ f || bloom_of(1, 1) FROM frozen $$, '{bloom}');
CALL refused($$ bloom_of(1, 1) || f FROM frozen $$, '{bloom}');
SELECT f || bloom_empty() = f AND NULL || f = f AS merges_with_empty,
       bloom_freeze(bloom_empty()) = bloom_empty() AS empty_stays
FROM frozen;
