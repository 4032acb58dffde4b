-- Streams of 6,000 values in several shapes, for the property tests.

CREATE TABLE streams (shape text, i integer, value float8) PARTITION BY HASH (i);
CREATE TABLE streams_0 PARTITION OF streams FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE streams_1 PARTITION OF streams FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO streams
SELECT shape, i, value
FROM generate_series(1, 6000) AS i, draw(i, 4) AS u, draw(i, 5) AS v,
     LATERAL (VALUES ('uniform', 2000 * u - 1000),
                     ('skewed', 1 / (u * u)),
                     ('tied', CASE WHEN u < 0.4 THEN 50 WHEN u < 0.9 THEN 100 ELSE 1000 * v END),
                     ('few', floor(150 * u * v) / 10),
                     ('sorted', i * sqrt(i) / 300),
                     ('reversed', -i * sqrt(i) / 300),
                     ('bimodal', 300 * u * v + 100000 * (i % 2)),
                     ('drifting', i / 300 * 40 + 1 / u)) AS t (shape, value);
ANALYZE streams;

-- A sketch of each stream for each way of building one, from an aggregate call such as X_agg(value).
CREATE FUNCTION built_every_way(type text, call text) RETURNS TABLE (way text, shape text, sketch text)
LANGUAGE plpgsql AS $$
DECLARE
    kind text;
    query text;
BEGIN
    FOR way, kind, query IN VALUES
        ('serial', 'serial', 'shape, $call FROM (SELECT * FROM streams ORDER BY i) AS t GROUP BY shape'),
        ('parallel', 'parallel', 'shape, $call FROM streams GROUP BY shape'),
        ('windowed', 'serial', 'shape, s FROM (SELECT shape, i, $call OVER (PARTITION BY shape ORDER BY i / 250) AS s
                                               FROM streams) AS t WHERE i = 6000'),
        ('many parts', 'serial', 'shape, X_union_agg(s ORDER BY part)
                                  FROM (SELECT shape, i / 60 AS part, $call AS s FROM streams GROUP BY 1, 2) AS t
                                  GROUP BY shape'),
        ('one by one', 'serial', 'shape, s FROM (
             WITH RECURSIVE parts AS (SELECT shape, (i - 1) / 150 AS part, $call AS s FROM streams GROUP BY 1, 2),
                  stored AS (SELECT * FROM parts WHERE part = 0
                             UNION ALL SELECT p.shape, p.part, stored.s || p.s
                             FROM stored JOIN parts p ON (p.shape, p.part) = (stored.shape, stored.part + 1))
             TABLE stored) AS t WHERE part = 39')
    LOOP
        PERFORM run_as(kind, for_type(replace(query, '$call', call), type));
        RETURN QUERY EXECUTE 'SELECT $1, shape, s::text FROM result AS r (shape, s)' USING way;
    END LOOP;
END $$;
