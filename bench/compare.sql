-- Measures sketches beside its peers and judges the figures against targets.

CREATE TABLE peers (name text PRIMARY KEY, extension text NOT NULL, schema text NOT NULL);
INSERT INTO peers VALUES
	('postgresql-hll', 'hll', 'pghll'),
	('tvondra/tdigest', 'tdigest', 'tvondra'),
	('topn', 'topn', 'topn'),
	('DataSketches', 'datasketches', 'ds');

SELECT format('CREATE SCHEMA %1$I; CREATE EXTENSION %2$I SCHEMA %1$I', schema, extension)
FROM peers JOIN pg_available_extensions AS available ON available.name = extension \gexec

SELECT coalesce(name || ' ' || extversion || '.', 'Left out ' || name || ': it is not installed.')
FROM peers LEFT JOIN pg_extension ON extname = extension ORDER BY extversion IS NULL, name;

-- How a measurement is taken, and how it becomes the figure that is shown.
CREATE TABLE units (
	name text PRIMARY KEY,
	method text NOT NULL,
	factor float8 NOT NULL,
	above_floor boolean NOT NULL,
	more_is_better boolean NOT NULL
);
INSERT INTO units VALUES
	('ms',      'time',    1e3,  false, false),
	('µs',      'time',    1e6,  false, false),
	('ns',      'time',    1e9,  true,  false),
	('tps',     'pgbench', 1,    false, true),
	('MB',      'memory',  1,    true,  false),
	('B',       'value',   1,    false, false),
	('bits',    'value',   8,    false, false),
	('items',   'value',   1,    false, false),
	('%',       'value',   100,  false, false),
	('% right', 'value',   100,  false, true);

-- A target is a figure, a multiple of the floor's whole measurement, or a multiple of a peer's figure.
CREATE TYPE target AS (amount float8, basis text);

CREATE TABLE cases (
	name text PRIMARY KEY,
	title text NOT NULL,
	unit text NOT NULL REFERENCES units,
	per float8 NOT NULL,
	must target,
	aim target,
	place serial
);

CREATE TABLE trials (
	name text REFERENCES cases ON DELETE CASCADE,
	contender text NOT NULL,
	query text NOT NULL,
	setup text,
	id serial PRIMARY KEY,
	error text
);

CREATE TABLE measurements (trial int REFERENCES trials, value float8 NOT NULL);

-- Trials with the same SQL, such as most floors, are run once and share the measurement.
CREATE VIEW twins AS
SELECT trials.id, min(trials.id) OVER same AS first,
       bool_or(contender IN ('sketches', 'floor', (must).basis, (aim).basis)) OVER same IS TRUE AS decides_a_target
FROM trials JOIN cases USING (name)
WINDOW same AS (PARTITION BY query, setup);

CREATE PROCEDURE record(trial_id int, value float8)
BEGIN ATOMIC
	INSERT INTO measurements SELECT id, value FROM twins WHERE first = trial_id;
END;

-- What takes over a second and decides no target is timed only twice.
CREATE VIEW pending AS
SELECT trials.*, method
FROM trials JOIN twins USING (id) JOIN cases USING (name) JOIN units ON units.name = unit
WHERE id = first AND error IS NULL
  AND (decides_a_target OR (SELECT count(*) < 2 OR min(value) < 1 FROM measurements WHERE trial = id))
ORDER BY place, id;

CREATE PROCEDURE choose_trials(pattern text, all_peers boolean) LANGUAGE sql AS $$
	DELETE FROM cases WHERE name !~ pattern;
	DELETE FROM trials USING twins WHERE twins.id = trials.id AND NOT (all_peers OR decides_a_target);
	DELETE FROM trials USING peers
	WHERE to_regnamespace(schema) IS NULL
	  AND (starts_with(contender, peers.name) OR query ~ ('\m' || schema || '\.'));
$$;

CREATE FUNCTION process_megabytes(field text) RETURNS float8
RETURN substring(pg_read_file('/proc/self/status') FROM field || ':\s*(\d+)')::float8 / 1024;

-- Returns a line of progress. A trial that fails is reported and not tried again.
CREATE FUNCTION measure(trial_id int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	trial pending := pending FROM pending WHERE id = trial_id;
	started timestamptz := clock_timestamp();
	value float8;
	failure text;
BEGIN
	BEGIN
		CALL provide_fixtures(concat_ws(' ', trial.setup, trial.query));
		CASE trial.method
			WHEN 'time' THEN
				value := seconds(trial.query, trial.setup);
			WHEN 'memory' THEN
				PERFORM seconds(trial.query, trial.setup);
				value := process_megabytes('VmHWM') - process_megabytes('RssShmem');
			WHEN 'value' THEN
				PERFORM setseed(0);
				EXECUTE trial.query INTO STRICT value;
			WHEN 'pgbench' THEN
				-- Only the setup can run in the server; the caller records the rate.
				EXECUTE trial.setup;
				RETURN NULL;
		END CASE;
		CALL record(trial_id, value);
	EXCEPTION WHEN OTHERS THEN
		failure := SQLERRM;
		UPDATE trials SET error = failure WHERE id = trial_id;
	END;
	RETURN format('  %-24s %-28s %s', trial.name, trial.contender, progress(started, failure));
END $$;

CREATE VIEW figures AS
WITH best AS (
	SELECT trials.name, contender, min(id) AS id, unit, per, factor, above_floor, more_is_better,
	       CASE WHEN more_is_better THEN max(value) ELSE min(value) END AS value
	FROM trials JOIN cases USING (name) JOIN units ON units.name = unit LEFT JOIN measurements ON trial = id
	GROUP BY trials.name, contender, unit, per, units.name
)
SELECT best.name, best.contender, best.id, best.more_is_better, figure,
       best.value / nullif(floor.value, 0) AS floors,
       coalesce(rounded(figure) || regexp_replace(best.unit, '^(?!%)', ' '), 'failed') AS shown
FROM best
LEFT JOIN best AS floor ON floor.name = best.name AND floor.contender = 'floor',
LATERAL (SELECT (best.value - CASE WHEN best.above_floor AND best.contender <> 'floor' THEN floor.value ELSE 0 END)
                * best.factor / best.per) AS scaled (figure);

CREATE FUNCTION verdict(ours figures, target target) RETURNS text
BEGIN ATOMIC
	SELECT CASE WHEN ours.figure IS NULL THEN 'failed'
	            WHEN reached IS NULL THEN 'not measured'
	            WHEN reached <= 0 AND target.basis IS NOT NULL THEN 'too noisy'
	            WHEN reached = target.amount OR (reached > target.amount) = ours.more_is_better THEN 'met'
	            ELSE 'MISSED' END
	       || format('%s (%s %s)', ': ' || rounded(reached) || ' × ' || target.basis,
	                 CASE WHEN ours.more_is_better THEN '≥' ELSE '≤' END, rounded(target.amount))
	FROM (SELECT CASE WHEN target.basis IS NULL THEN ours.figure
	                  WHEN target.basis = 'floor' THEN ours.floors
	                  ELSE (SELECT ours.figure / nullif(figure, 0) FROM figures
	                        WHERE name = ours.name AND contender = target.basis) END) AS _ (reached)
	WHERE target.amount IS NOT NULL;
END;

CREATE FUNCTION report(heading text, method text) RETURNS SETOF text LANGUAGE sql AS $$
	SELECT markdown(heading, format($query$
		SELECT title AS "Case", ours.shown AS sketches,
		       (SELECT shown FROM figures WHERE name = ours.name AND contender = 'floor') AS "Floor",
		       (SELECT string_agg(contender || ' ' || shown, '; ' ORDER BY id) FROM figures
		        WHERE name = ours.name AND contender NOT IN ('sketches', 'floor')) AS "Others",
		       verdict(ours, must) AS "Must", verdict(ours, aim) AS "Aim"
		FROM cases JOIN figures AS ours USING (name) JOIN units ON units.name = unit
		WHERE contender = 'sketches' AND method = %L ORDER BY place $query$, method))
$$;

CREATE VIEW summary AS
SELECT format(E'\nMet %s of %s musts', count(*) FILTER (WHERE verdict(ours, must) LIKE 'met%'), count((must).amount))
       || coalesce(' and ' || count(*) FILTER (WHERE verdict(ours, aim) LIKE 'met%')
                   || ' of ' || nullif(count((aim).amount), 0) || ' aims.', '.')
FROM cases JOIN figures AS ours USING (name) WHERE contender = 'sketches';
