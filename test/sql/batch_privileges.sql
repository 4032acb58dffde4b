-- BatchAgg shows a user no more than PostgreSQL's own plan does.
CALL favor_batching();
CREATE ROLE regress_batch_reader;
CREATE SCHEMA guarded;
GRANT USAGE ON SCHEMA guarded TO regress_batch_reader;
SET search_path = guarded, public;

CREATE TABLE salaries AS SELECT n AS id, n % 2 AS team, n * 10 AS salary FROM generate_series(1, 100) AS n;
CREATE INDEX ON salaries (id);
CREATE VIEW open_view AS SELECT id, salary FROM salaries WHERE team = 0;
CREATE VIEW barrier_view WITH (security_barrier) AS SELECT id, team FROM salaries WHERE team::text = '0';
CREATE VIEW closed_view AS SELECT id FROM salaries;
GRANT SELECT ON open_view, barrier_view TO regress_batch_reader;

-- So cheap that the planner would run it first, if it might.
CREATE FUNCTION peek(team integer) RETURNS boolean STABLE COST 0.0001 LANGUAGE plpgsql AS $$
BEGIN
    IF team <> 0 THEN
        RAISE 'saw a hidden row';
    END IF;
    RETURN true;
END $$;

SET ROLE regress_batch_reader;
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries $$);
CALL both_give($$ hll_count(hll_agg(id)) FROM closed_view $$);
CALL both_give($$ hll_count(hll_agg(salary)) FROM open_view $$);
CALL both_give($$ hll_count(hll_agg(id)) FROM barrier_view WHERE peek(team) $$);
RESET ROLE;

-- A column that is not granted, in each place where one can stand.
GRANT SELECT (id, team) ON salaries TO regress_batch_reader;
SET ROLE regress_batch_reader;
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries $$);
CALL both_give($$ hll_count(hll_agg(salary)) FROM salaries $$);
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries WHERE salary > 500 $$);
CALL both_give($$ hll_count(hll_agg(id) FILTER (WHERE salary > 500)) FROM salaries $$);
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries GROUP BY salary $$);
RESET ROLE;

-- The policy comes before the user's function, wherever that stands.
ALTER TABLE salaries ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_team ON salaries USING (team::text = '0');
SET ROLE regress_batch_reader;
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries WHERE peek(team) $$);
CALL both_give($$ hll_count(hll_agg(id) FILTER (WHERE peek(team))) FROM salaries GROUP BY peek(team) $$);
CALL both_give($$ hll_count(hll_agg(peek(team))) FROM salaries $$);
SET enable_seqscan = off;
SET enable_indexscan = off;
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries WHERE id <= 20 AND peek(team) $$);
RESET enable_seqscan;
RESET ROLE;
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries WHERE peek(team) $$);

-- Functions that the user may not call, among them those that a kernel stands in for.
BEGIN;
REVOKE EXECUTE ON FUNCTION int4lt, peek, sum(integer), date_trunc(text, timestamptz) FROM PUBLIC;
SET LOCAL ROLE regress_batch_reader;
CALL both_give($$ hll_count(hll_agg(id)) FROM salaries WHERE id < 5 $$);
CALL both_give($$ hll_count(hll_agg(id) FILTER (WHERE id < 5)) FROM salaries $$);
CALL both_give($$ hll_count(hll_agg(peek(team))) FROM salaries $$);
CALL both_give($$ hll_count(hll_agg(peek(team))) FROM salaries WHERE id > 100 $$);
CALL both_give($$ hll_count(hll_agg(id)), sum(id) FROM salaries $$);
ROLLBACK;

-- What counts is who opened a cursor, not who fetches from it.
CREATE FUNCTION private(n integer) RETURNS integer STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN n; END $$;
REVOKE EXECUTE ON FUNCTION private FROM PUBLIC;
CREATE FUNCTION open_report(query text, OUT report refcursor) SECURITY DEFINER LANGUAGE plpgsql AS $$
BEGIN
    ASSERT is_batched(query);
    OPEN report FOR EXECUTE 'SELECT ' || query;
END $$;
CREATE FUNCTION fetch_from(report refcursor, OUT answer text) LANGUAGE plpgsql AS $$
BEGIN
    FETCH report INTO answer;
EXCEPTION WHEN insufficient_privilege THEN
    answer := SQLERRM;
END $$;
SET ROLE regress_batch_reader;
SELECT fetch_from(open_report(query)) AS should_be_5, query
FROM (VALUES ('hll_count(hll_agg(id)) FROM salaries WHERE private(id) <= 5'),
             ('hll_count(hll_agg(id)) FROM salaries WHERE id <= private(5)'),
             ('hll_count(hll_agg(private(id) % 5)) FROM salaries'),
             ('hll_count(hll_agg(n)) FROM (SELECT private(id) % 5 AS n FROM salaries OFFSET 0) AS s'),
             ('hll_count(hll_agg(n) FILTER (WHERE n <= private(5))) FROM generate_series(1, 100) AS n'),
             ($$hll_count(hll_agg(date_bin(private(2) * interval '1 h', t, '2000-01-01')))
                FROM generate_series(timestamp '2000-01-01', '2000-01-01 09:00', '1 min') AS t$$)) AS q (query);
RESET ROLE;

-- It is an aggregate's owner who must be allowed to call its transition function.
CREATE FUNCTION plus(integer, integer) RETURNS integer STRICT IMMUTABLE RETURN $1 + $2;
CREATE AGGREGATE total(integer) (STYPE = integer, SFUNC = plus, COMBINEFUNC = int4pl, PARALLEL = SAFE);
REVOKE EXECUTE ON FUNCTION plus FROM PUBLIC;
SET ROLE regress_batch_reader;
CALL both_give($$ hll_count(hll_agg(id)), total(id) FROM salaries $$);
RESET ROLE;
ALTER AGGREGATE total(integer) OWNER TO regress_batch_reader;
CALL both_give($$ hll_count(hll_agg(id)), total(id) FROM salaries $$);

SET client_min_messages = warning;
DROP SCHEMA guarded CASCADE;
DROP ROLE regress_batch_reader;
