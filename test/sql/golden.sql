-- Stored sketches depend on these bytes.  If one changes, old and new sketches no longer agree on
-- what an item is: fix the code, not this file's output.

-- At this error rate a bloom filter holds 57 bits of the item's hash.
CREATE TEMP TABLE items AS
SELECT *
FROM unnest(ARRAY[
    '0', '1', '-1', '9223372036854775807', '1.5', '-1e30', $$'NaN'::numeric$$, $$'inf'::numeric$$,
    '0::float8', '1.5::float8', $$'NaN'::float8$$,
    $$''::text$$, $$'hello'::text$$, $$U&'\00E9\+01F600'::text$$, $$repeat('x', 300)$$, $$'\x00ff'::bytea$$,
    $$'00112233-4455-6677-8899-aabbccddeeff'::uuid$$, 'false', 'true', $$date '1999-12-31'$$,
    $$timestamp '2026-07-27 12:00'$$, $$timestamptz '2026-07-27 12:00+00'$$,
    $$inet '10.0.0.1/8'$$, $$inet '2001:db8::1'$$,
    $$(1, 'a'::text)$$, $$(1, NULL::text)$$, 'ARRAY[1, NULL]', $$'{}'::text[]$$, $$'[0:0][1:2]={{1,2}}'::int[]$$
]) WITH ORDINALITY AS t (item, n);

CREATE FUNCTION pg_temp.bytes_of(item text) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    bytes bytea;
BEGIN
    EXECUTE format('SELECT bloom_add(bloom_empty(1e-8), %s)::bytea', item) INTO bytes;
    RETURN bytes;
END $$;
SELECT item, pg_temp.bytes_of(item) FROM items ORDER BY n;

-- The types that promise the same bytes for the same items, small and large.
SELECT hll_of(1, 3), bloom_of(1, 3), cms_of(1, 3) \gx
SELECT md5(hll_agg(i)::bytea) AS hll, md5(bloom_agg(i)::bytea) AS bloom,
       md5(bloom_agg(i, 0.01, 20000)::bytea) AS bloom_with_capacity, md5(cms_agg(i)::bytea) AS cms
FROM generate_series(1, 20000) AS i \gx
