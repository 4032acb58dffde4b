-- Items that SQL calls equal are one item, and no others are.

\set hashed '''{hll,bloom,cuckoo,cms,topk,theta}'''
\set nesting '''{hll,bloom,cuckoo,cms,theta}'''

BEGIN;
CREATE TYPE mood AS ENUM ('sad', 'ab');
CREATE DOMAIN id AS bigint;
CREATE DOMAIN positive_id AS id CHECK (VALUE > 0);
CREATE DOMAIN ids AS integer[];
CREATE TABLE visit (site varchar, dropped point, visitor numeric);
ALTER TABLE visit DROP COLUMN dropped;

-- The types for which the expressions do not all make the same sketch.
CREATE FUNCTION differing(types text[], VARIADIC items text[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    type text;
    sketches bigint;
BEGIN
    FOREACH type IN ARRAY types LOOP
        EXECUTE (SELECT format('SELECT count(DISTINCT s::text) FROM (VALUES %s) AS t (s)',
                               string_agg(format('(%1$s_add(NULL, %2$s)), ((SELECT %1$s_agg(%2$s)))',
                                                 type, item), ', '))
                 FROM unnest(items) AS item) INTO sketches;
        IF sketches <> 1 THEN
            RETURN NEXT type;
        END IF;
    END LOOP;
END $$;

SELECT items AS not_one_item, differing(:hashed, VARIADIC items) FROM (VALUES
    (ARRAY['1::int2', '1::int4', '1::int8', '1::numeric', '1.0', '1.00', '1::id', '1::positive_id']),
    (ARRAY['-1::int2', '-1::int4', '-1::int8', '-1.000']),
    (ARRAY['0', '0.000', '-0.0', '0e100']),
    (ARRAY['100000000', '1e8', '100000000.0']),
    (ARRAY['9223372036854775807', '9223372036854775807.0']),
    (ARRAY[$$'-9223372036854775808'::int8$$, '-9223372036854775808.00']),
    (ARRAY['9223372036854775808', '9223372036854775808.00']),
    (ARRAY['1.5', '1.50', '15e-1', 'round(1.5, 200)']),
    (ARRAY['7', 'round(7, 200)']),
    (ARRAY['0::float8', $$'-0'::float8$$, $$'-0'::float4$$]),
    (ARRAY['0.5::float4', '0.5::float8']),
    (ARRAY[$$'NaN'::float8$$, $$-'NaN'::float8$$, $$'NaN'::float4$$, $$'inf'::float8 - 'inf'$$]),
    (ARRAY[$$'ab'$$, $$'ab'::text$$, $$'ab'::varchar(9)$$, $$'ab'::char(9)$$, $$'ab'::name$$,
           $$'ab'::mood$$, $$'ab' COLLATE "POSIX"$$]),
    (ARRAY[$$''$$, $$' '::char(3)$$]),
    (ARRAY[$$timestamptz '2026-01-01 00:00+00'$$, $$timestamptz '2026-01-01 09:00+09'$$]),
    (ARRAY[$$inet '10.0.0.1'$$, $$inet '10.0.0.1/32'$$, $$cidr '10.0.0.1/32'$$])
) AS t (items);

SELECT items AS not_one_item, differing(:nesting, VARIADIC items) FROM (VALUES
    (ARRAY[$$('a', 1)$$, $$('a'::char(3), 1.0)$$, $$('a', 1)::visit$$, $$('a'::name, 1::id)$$]),
    (ARRAY[$$('a', NULL::int)$$, $$('a', NULL)::visit$$]),
    (ARRAY['ARRAY[1, 2]', 'ARRAY[1.0, 2.00]', 'ARRAY[1, 2]::ids', 'ARRAY[1, 2]::id[]']),
    (ARRAY[$$ARRAY[('a', 1)]$$, $$ARRAY[('a', 1.0)::visit]$$]),
    (ARRAY[$$(ARRAY[0::float4], ROW(1))$$, $$(ARRAY['-0'::float8], ROW(1.0))$$])
) AS t (items);

-- Widening a column does not double the count.
CALL holds($$ X_agg(i) || X_agg(i::bigint) = X_agg(i::numeric) || X_agg(i::smallint)
              FROM generate_series(1, 100) AS i $$);
SELECT hll_count(hll_agg(i) || hll_agg(i::bigint)) FROM generate_series(1, 100) AS i;

-- Look-alikes stay apart.
CALL holds($$ count(DISTINCT X_add(NULL, v)::text) = count(*)
              FROM unnest('{0, 1, -1, 10, 0.1, 1.5, -1.5, 1e30, -1e30, 1e-30, 4294967297, 8589934594,
                            9223372036854775807, 9223372036854775808, -9223372036854775808,
                            -9223372036854775809, 18446744073709551617, NaN, inf, -inf}'::numeric[]) AS v $$,
           :hashed);
CALL holds($$ count(DISTINCT X_add(NULL, v)::text) = count(*)
              FROM unnest(ARRAY['', ' ', 'a', 'A', 'a ', ' a', U&'\00E9', U&'e\0301']) AS v $$, :hashed);
CALL holds($$ count(DISTINCT X_add(NULL, v)::text) = count(*)
              FROM unnest('{10.0.0.1, 10.0.0.1/8, 10.0.0.0/8, ::ffff:10.0.0.1, a00:1::/32}'::inet[]) AS v $$,
           :hashed);
CALL holds($$ counted(X_agg((a, b))) = count(*)
              FROM (VALUES ('ab', 'c'), ('a', 'bc'), ('c', 'ab'), ('', 'abc'), (NULL, 'abc'), ('abc', NULL),
                           ('', ''), (NULL, NULL)) AS t (a, b) $$, :nesting);
CALL holds($$ counted(X_agg(v)) = count(DISTINCT v)
              FROM (VALUES ('{}'::int[]), ('{NULL}'), ('{0}'), ('{1,2}'), ('{2,1}'), ('[0:1]={1,2}'),
                           ('{{1,2}}'), ('{{1},{2}}'), ('{1,2,NULL}')) AS t (v) $$, :nesting);
SELECT hll_count(hll_agg((g::bigint << 32) | g)) BETWEEN 999 AND 1001 AS equal_halves
FROM generate_series(1, 1000) AS g;

-- How an item is stored does not matter: here compressed in line, and out of line.
CREATE TABLE long_items AS SELECT n, repeat('abc', n) AS v FROM unnest(ARRAY[1, 2000, 200000]) AS n;
CALL holds($$ X_add(NULL, v) = X_add(NULL, repeat('abc', n)) FROM long_items $$, :hashed);
CALL holds($$ X_agg((n, v)) = X_agg((n, repeat('abc', n))) FROM long_items $$, :nesting);

-- A call site that outlives a change to a row type.
CREATE TYPE pair AS (a integer, b integer);
CREATE TABLE pairs AS SELECT (1, 2)::pair AS v;
CREATE FUNCTION sketch_of(v pair) RETURNS hll LANGUAGE plpgsql AS 'BEGIN RETURN hll_add(NULL, v); END';
CALL holds($$ sketch_of(v) = hll_add(NULL, (1, 2)) FROM pairs $$, '{hll}');
ALTER TYPE pair ADD ATTRIBUTE c text;
CALL holds($$ sketch_of(v) = hll_add(NULL, (1, 2, NULL::text)) FROM pairs $$, '{hll}');
ALTER TYPE pair DROP ATTRIBUTE a;
CALL holds($$ sketch_of(v) = hll_add(NULL, (2, NULL::text)) FROM pairs $$, '{hll}');

-- An untyped parameter is text.
PREPARE untyped AS SELECT hll_add(NULL, $1) = hll_add(NULL, '1'::text) AS is_text;
EXECUTE untyped('1');

-- Anything else is refused, with the cast.
CALL refused($$ X_agg(interval '1 day') $$, :hashed);
CALL refused($$ X_add(NULL, jsonb '1.0') $$, :hashed);
CALL refused($$ X_add_many(NULL, ARRAY[time '12:00']) $$, :hashed);
CALL refused($$ X_agg((1, point(1, 2))) $$, :nesting);
CALL refused($$ X_agg((1, 2)) $$, '{topk}');
CALL refused($$ X_add(NULL, ARRAY[1]) $$, '{topk}');
CALL refused($$ X_agg(X_of(1, 2)) $$, :hashed);

-- Where equal text can differ in its bytes.  Not every server has ICU or citext.
SET LOCAL client_min_messages = warning;
SELECT error_of($$CREATE COLLATION caseless (provider = icu, locale = '@colStrength=secondary',
                                             deterministic = false)$$) IS NULL AS has_icu,
       error_of('CREATE EXTENSION citext') IS NULL AS has_citext \gset
\if :has_icu
CALL holds($$ error_of(format('SELECT %s FROM (VALUES (''a''::text COLLATE caseless)) AS t (v)', call))
                  LIKE '0A000 %nondeterministic%COLLATE "C"%'
              FROM unnest(ARRAY['X_agg(v)', 'X_agg((1, v))', 'X_add(NULL, v)', 'X_add_many(NULL, ARRAY[v])',
                                'hll_agg(v, 14, ''xxh3'' COLLATE "C")', 'X_agg(v ORDER BY length(v))']) AS call
              WHERE NOT ('X' = 'topk' AND call LIKE '%(1, v)%') $$, :hashed);
CALL holds($$ X_agg(v COLLATE "C" ORDER BY v) = X_add(NULL, 'a') FROM (VALUES ('a'::text COLLATE caseless)) AS t (v) $$,
           :hashed);
\endif
\if :has_citext
CALL holds($$ error_of('SELECT X_agg(''a''::citext)') LIKE '42804 %citext%lower(item::text)%' $$, :hashed);
\endif

-- In an aggregate of the user's own, the item can be the state.
CREATE AGGREGATE reshard(integer) (SFUNC = sketch_shard, STYPE = integer, INITCOND = 1);
CALL holds($$ reshard(n) = sketch_shard(1, 2048) FROM (VALUES (2048)) AS t (n) $$, '{hll}');
ROLLBACK;
