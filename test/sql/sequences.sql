-- Seeded sequences of adds, removals, unions and round trips, beside an exact multiset.

CREATE FUNCTION pg_temp.faults(seed integer, rate float8, capacity bigint) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    counts bigint[] := array_fill(0, ARRAY[600]);
    b bloom := bloom_empty(rate, capacity);
    c cuckoo := cuckoo_empty(rate, capacity);
    m cms := cms_empty(rate / 4 + 0.001);
    batch integer[];
    action integer;
    item integer;
    faults integer := 0;
BEGIN
    FOR step IN 1 .. 60 LOOP
        action := floor(5 * draw(step, seed));
        batch := ARRAY(SELECT ceil(600 * draw(step * 1000 + i, seed) ^ 2)
                       FROM generate_series(1, ceil(400 ^ draw(-step, seed))::integer) AS i);
        CASE action
        WHEN 0 THEN
            batch := batch[1:1];
            SELECT bloom_add(b, batch[1]), cuckoo_add(c, batch[1]), cms_add(m, batch[1]) INTO b, c, m;
        WHEN 1 THEN
            SELECT bloom_add_many(b, batch), cuckoo_add_many(c, batch), cms_add_many(m, batch) INTO b, c, m;
        WHEN 2 THEN
            SELECT b || bloom_agg(i, rate, capacity), cuckoo_agg(i, rate, capacity) || c,
                   m || cms_agg(i, rate / 4 + 0.001)
            INTO b, c, m FROM unnest(batch) AS i;
        WHEN 3 THEN
            batch := ARRAY(SELECT DISTINCT i FROM unnest(batch) AS i WHERE counts[i] > 0);
            c := cuckoo_remove_many(cuckoo_remove(c, batch[1]), batch[2:]);
            m := cms_subtract(m, cms_add_many(cms_empty(rate / 4 + 0.001), batch));
        ELSE
            batch := '{}';
            SELECT b::text::bloom, c::bytea::cuckoo, m::text::cms INTO b, c, m;
        END CASE;

        FOREACH item IN ARRAY batch LOOP
            counts[item] := counts[item] + CASE action WHEN 3 THEN -1 ELSE 1 END;
        END LOOP;
        faults := faults + (
            SELECT count(*) FILTER (WHERE (n > 0 AND NOT (b @> i AND c @> i))
                                       OR cuckoo_count(c, i) < n OR cms_count(m, i) < n)
                   + (cms_total(m) <> sum(n) OR greatest(bloom_error_rate(b), cuckoo_error_rate(c)) > rate)::integer
            FROM unnest(counts) WITH ORDINALITY AS t (n, i));
    END LOOP;

    -- Taking out all that is left leaves nothing.
    batch := ARRAY(SELECT i FROM unnest(counts) WITH ORDINALITY AS t (n, i), generate_series(1, n));
    RETURN faults + (cuckoo_remove_many(c, batch) <> cuckoo_empty(rate, capacity))::integer
                  + (m <> cms_add_many(cms_empty(rate / 4 + 0.001), batch))::integer;
END $$;

SELECT rate, capacity, sum(pg_temp.faults(seed, rate, capacity)) AS faults
FROM unnest(ARRAY[0.5, 0.01, 1e-6]) AS rate, unnest(ARRAY[600, NULL]) AS capacity, generate_series(1, 4) AS seed
GROUP BY 1, 2 ORDER BY 1, 2;
