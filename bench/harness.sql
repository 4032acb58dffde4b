-- What all the benchmarks share: test data made on demand, timing, and Markdown tables.
CREATE EXTENSION sketches;

-- A fixture is a table that is built when a query first names it.
CREATE TABLE fixtures (name text PRIMARY KEY, query text NOT NULL);

CREATE PROCEDURE provide_fixtures(query text) LANGUAGE plpgsql AS $$
DECLARE
	fixture fixtures;
BEGIN
	FOR fixture IN SELECT * FROM fixtures WHERE name = ANY (regexp_split_to_array($1, '\W+')) LOOP
		CONTINUE WHEN to_regclass(fixture.name) IS NOT NULL;
		CALL provide_fixtures(fixture.query);
		PERFORM setseed(0);
		EXECUTE format('CREATE UNLOGGED TABLE %1$I AS %2$s; ANALYZE %1$I', fixture.name, fixture.query);
	END LOOP;
END $$;

-- Times the statement, and then undoes it and its setup.
CREATE FUNCTION seconds(statement text, setup text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
	started timestamptz;
	elapsed float8;
BEGIN
	EXECUTE coalesce(setup, '');
	-- Counting the rows computes every column and keeps none.
	statement := regexp_replace(statement, '^SELECT.*', 'SELECT count(result) FROM (\&) AS result');
	started := clock_timestamp();
	EXECUTE statement;
	elapsed := extract(epoch FROM clock_timestamp() - started);
	RAISE SQLSTATE 'UNDO0';
EXCEPTION WHEN SQLSTATE 'UNDO0' THEN
	RETURN elapsed;
END $$;

CREATE FUNCTION normal() RETURNS float8
RETURN sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random());

-- Unlike generate_series in FROM, this does not store its rows first.
CREATE FUNCTION series(low bigint, high bigint) RETURNS SETOF bigint LANGUAGE sql IMMUTABLE
AS 'SELECT generate_series(low, high)';

-- Three significant digits, or a whole number.
CREATE FUNCTION rounded(x float8) RETURNS text
RETURN CASE WHEN x = 0 OR abs(x) >= 100 THEN to_char(x, 'FM999,999,999,990')
            ELSE trim_scale(round(x::numeric, least(4, 2 - floor(log(abs(x)))::int)))::text END;

CREATE FUNCTION progress(started timestamptz, failure text) RETURNS text
RETURN coalesce('failed: ' || failure, round(extract(epoch FROM clock_timestamp() - started), 2) || ' s');

CREATE FUNCTION markdown(heading text, query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
	rows json;
BEGIN
	EXECUTE format('SELECT json_agg(result) FROM (%s) AS result', query) INTO rows;
	RETURN QUERY
	WITH body AS (
		SELECT line, place, key, replace(value, '|', '\|') AS value
		FROM json_array_elements(rows) WITH ORDINALITY AS r (cells, line),
		     json_each_text(cells) WITH ORDINALITY AS c (key, value, place)
	), header AS (
		SELECT place, key, greatest(length(key), max(length(value))) AS width
		FROM body GROUP BY 1, 2 HAVING count(value) > 0
	), cells AS (
		SELECT -1 AS line, place, rpad(key, width) AS cell FROM header
		UNION ALL SELECT 0, place, repeat('-', width) FROM header
		UNION ALL SELECT line, place, rpad(coalesce(value, ''), width) FROM body JOIN header USING (place)
	)
	SELECT CASE line WHEN -1 THEN format(E'\n## %s\n\n', heading) ELSE '' END
	       || format('| %s |', string_agg(cell, ' | ' ORDER BY place))
	FROM cells GROUP BY line ORDER BY line;
END $$;

CREATE FUNCTION server_description() RETURNS text
RETURN format(E'PostgreSQL %s, built by %s.\n%s.', current_setting('server_version'),
              substring(version() FROM 'compiled by ([^,]*)'),
              (SELECT string_agg(name || ' = ' || current_setting(name), ', ')
               FROM unnest('{shared_buffers, work_mem, max_parallel_workers_per_gather, jit, fsync}'::text[]) AS name));
