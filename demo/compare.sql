-- What the reports need to set a sketch's answer beside the exact one.
SET client_min_messages = warning;
SET work_mem = '64MB';
SET jit = off;

-- Stores the query's result as the table "name", and returns the time that took.
CREATE FUNCTION timed(name text, query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz;
BEGIN
    EXECUTE format('DROP TABLE IF EXISTS %I', name);
    started := clock_timestamp();
    EXECUTE format('CREATE UNLOGGED TABLE %I AS %s', name, query);
    RETURN to_char(1000 * date_part('epoch', clock_timestamp() - started), 'FM999,990 "ms"');
END $$;

-- Fills the tables "sketch" and "exact", in that order.
CREATE PROCEDURE compare(title text, sketch text, exact text, INOUT heading text = NULL)
LANGUAGE plpgsql AS $$
BEGIN
    heading := format(E'%s\n%s with sketches, %s for the exact answer',
                      title, timed('sketch', sketch), timed('exact', exact));
END $$;

CREATE FUNCTION error(estimate float8, exact float8) RETURNS text LANGUAGE sql
RETURN to_char((100 * (estimate - exact) / nullif(exact, 0))::numeric, '990.00%');
