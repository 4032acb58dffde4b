-- Keeps the result of an aggregate query right while its table changes. See docs/rollup.md.
--
-- A "leaf" is a table that holds events: a partition, or the whole table if it has none. The result
-- is stored in "parts", one set for each leaf and UTC day, and merged when it is read. A trigger
-- copies each new event to a queue, from which a refresh merges it into its part. A sketch cannot
-- forget, so a delete asks for its part to be read again from the leaf. Only its own leaf can
-- replace a part, which is why history outlives a dropped leaf and a late event only adds to it.
-- A refresh "adopts" a leaf that is new to it by asking for all of its days to be read.
--
-- Each rollup has a schema of its own. The code below finds its tables through the search path.
CREATE SCHEMA rollup;
GRANT USAGE ON SCHEMA rollup TO PUBLIC;

-- Tells a table from its copy in a restored dump. IMMUTABLE, so that a writer works it out only once.
CREATE FUNCTION rollup.copy_id(relation regclass) RETURNS bigint IMMUTABLE
RETURN (pg_control_system()).system_identifier # relation::oid::bigint;

-- The query, reading other rows in place of its table.
CREATE FUNCTION rollup.query_over(rows text) RETURNS text STABLE LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT format('(WITH %I AS (SELECT %s FROM %s) SELECT * FROM (%s) AS q)',
                          table_name, columns, rows, query) FROM definition);
END $$;

-- A query that merges parts, with %s for them. The plan shows what each column is, and whether
-- aggregating the events in pieces gives the same answer as aggregating them at once.
CREATE FUNCTION rollup.merging_query() RETURNS text LANGUAGE plpgsql
SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    plan jsonb;
    output record;
    outputs text[];
    keys text[];
BEGIN
    SET LOCAL sketches.enable_batch_agg = off;
    EXECUTE 'EXPLAIN (VERBOSE, FORMAT JSON) ' || rollup.query_over('queue') INTO plan;
    SET LOCAL sketches.enable_batch_agg TO DEFAULT;
    plan := plan #> '{0, Plan}';
    IF plan ->> 'Node Type' <> 'Aggregate' OR plan ->> 'Strategy' = 'Plain' OR plan ?| '{Filter, Grouping Sets}'
       OR plan @? 'strict $.Plans.**."Node Type"
                   ? (!(@ like_regex "^(Sort|Seq Scan|Nested Loop|Function Scan|Memoize)$"))'
       OR plan @? 'strict $.**."Join Type" ? (@ != "Inner")'
       OR jsonb_path_query_array(plan, 'strict $.** ? (exists (@."Relation Name")).Schema') <> to_jsonb(ARRAY[current_schema])
       OR plan::text ~ '\m(now|random|\w+_timestamp)\(\)|CURRENT_(DATE|TIME)|LOCALTIME' THEN
        RAISE 'a rollup needs a plain SELECT ... FROM % ... GROUP BY', (SELECT table_name FROM definition)
        USING HINT = 'Select each key. Leave other tables, HAVING, ORDER BY, LIMIT, ROLLUP, windows '
                     'and the current time to the queries that read the rollup.';
    END IF;

    FOR output IN
        SELECT quote_ident(attname) AS name, format_type(atttypid, atttypmod) AS type, expression,
               NOT EXISTS (SELECT FROM regexp_matches(expression, '((?:"[^"]*")+|\w+)\(', 'g') AS called, pg_proc
                           WHERE prokind = 'a' AND quote_ident(proname) = called[1]) AS is_key,
               CASE WHEN expression ~ '^(count|sum)\((?!DISTINCT )' THEN 'sum'
                    WHEN expression ~ '^(min|max|bool_and|bool_or)\(' THEN split_part(expression, '(', 1)
                    WHEN expression ~ ('^(\w+\.)?' || typname || '(_add|_weighted|_union)?_agg\((?!DISTINCT )')
                    THEN to_regproc(format('%s.%I', typnamespace::regnamespace, typname || '_union_agg'))::text END AS merge
        FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid,
             LATERAL (SELECT plan -> 'Output' ->> attnum - 1) AS planned (expression)
        WHERE attrelid = 'query'::regclass ORDER BY attnum
    LOOP
        IF output.is_key THEN
            keys := keys || output.name;
            outputs := outputs || output.name;
        ELSIF output.merge IS NOT NULL THEN
            outputs := outputs || format('%s(%s)::%s AS %2$s', output.merge, output.name, output.type);
        ELSE
            RAISE 'column % cannot be merged: %', output.name, output.expression
            USING HINT = 'Keep keys, sketches, count, sum, min and max, without DISTINCT or a cast. Do the rest when reading.';
        END IF;
    END LOOP;
    RETURN format('SELECT %s FROM (%%s) AS pieces GROUP BY %s', replace(array_to_string(outputs, ', '), '%', '%%'),
                  replace(array_to_string(keys, ', '), '%', '%%'));
END $$;

-- The query for one row of the backlog, with $1 for its leaf and $2 for its day.
CREATE FUNCTION rollup.query_for(leaf regclass, day date, reread boolean) RETURNS text STABLE LANGUAGE plpgsql AS $$
BEGIN
    IF NOT reread THEN
        RETURN rollup.query_over('queue WHERE (rollup_leaf, rollup_day) = ($1, $2) AND NOT rollup_reread');
    ELSIF NOT EXISTS (SELECT FROM leaves WHERE leaves.leaf = query_for.leaf) THEN
        RAISE 'partition % went away before a refresh had read it', leaf
        USING HINT = format('Attach it again. Or, if you had deleted all its events, CALL rollup.give_up(%L, %s, '
                            'emptied => true). With false, its deleted and changed events go on counting.',
                            left(current_schema, -length('_rollup')), leaf::oid);
    END IF;
    RETURN rollup.query_over(leaf || CASE WHEN day IS NULL THEN '' ELSE ' WHERE ' || (SELECT in_day FROM definition) END);
END $$;

-- Refuses to go on where events could be missed or counted twice.
CREATE FUNCTION rollup.check_leaves() RETURNS void STABLE LANGUAGE plpgsql AS $$
DECLARE
    unfit regclass := (SELECT leaf FROM leaves JOIN pg_class ON oid = leaf
                       WHERE relkind <> 'r' OR relpersistence <> 'p' OR oid IN (SELECT inhparent FROM pg_inherits) LIMIT 1);
    doubtful regclass := (SELECT rollup_leaf FROM doubtful WHERE NOT EXISTS (
                              SELECT FROM origins WHERE (leaf, adopted_oid, adopted_copy) = (rollup_leaf, rollup_oid, rollup_copy)) LIMIT 1);
BEGIN
    IF unfit IS NOT NULL THEN
        RAISE 'a rollup cannot follow %, which is foreign, unlogged or inherited from', unfit;
    ELSIF NOT EXISTS (SELECT FROM pg_trigger, definition WHERE tgrelid = source AND tgfoid = to_regproc('enqueue')) THEN
        RAISE 'the trigger % has been dropped', current_schema;
    ELSIF doubtful IS NOT NULL THEN
        RAISE 'since a restore, the events queued for % may be those of a dropped partition', doubtful
        USING HINT = format('Refresh. If that fails too, say whether they are: UPDATE %I.doubtful SET rollup_leaf = 0; '
                            'or, if they are not, SET rollup_copy = DEFAULT', current_schema);
    END IF;
END $$;

-- Makes DROP TABLE refuse the leaves that wait to be read, by naming them in a function.
CREATE PROCEDURE rollup.pin_unread() LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (SELECT format('CREATE OR REPLACE FUNCTION refresh_first() RETURNS regclass[] RETURN ARRAY[%s]::regclass[]',
                           string_agg(DISTINCT format('%L::regclass', leaf), ', '))
             FROM backlog JOIN pg_class ON oid = leaf WHERE reread);
END $$;

CREATE PROCEDURE rollup.define(name text, source regclass, time_column text, query text) LANGUAGE plpgsql AS $define$
DECLARE
    home text := quote_ident(name || '_rollup');
    result text := format('%I.%I', current_schema, name);
    callers_path text := current_setting('search_path');
    in_utc text := (SELECT CASE WHEN atttypid = 'timestamptz'::regtype THEN $$pg_catalog.timezone('UTC', %s)$$
                                WHEN atttypid IN ('timestamp'::regtype, 'date'::regtype) THEN '%s' END
                    FROM pg_attribute WHERE attrelid = source AND attname = time_column AND attnotnull);
    columns text;
    old_values text;
    new_values text;
    outputs text;
    merging text;
BEGIN
    IF in_utc IS NULL THEN
        RAISE '% needs a column % that is a timestamp or a date, and NOT NULL', source, time_column;
    END IF;
    EXECUTE 'CREATE SCHEMA ' || home;
    -- This view tells which columns the query reads, and keeps them from being dropped or retyped.
    EXECUTE format('CREATE VIEW %s.query AS %s', home, query);
    PERFORM set_config('search_path', concat_ws(', ', home, string_agg(quote_ident(schema), ', '), 'pg_temp'), true)
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace, unnest(current_schemas(false) || nspname) AS schema
    WHERE pg_class.oid = source;

    -- Attribute 0 is the whole row. A trigger sees a virtual column as NULL, so reading one is left to fail.
    SELECT string_agg(col, ', '), string_agg('OLD.' || col, ', '), string_agg('NEW.' || col, ', ')
    INTO columns, old_values, new_values
    FROM pg_attribute, quote_ident(attname) AS col, pg_rewrite AS rule
    WHERE attrelid = source AND attnum > 0 AND NOT attisdropped AND attgenerated <> 'v' AND ev_class = 'query'::regclass
      AND (attname = time_column OR ev_action::text ~ ':varattno 0 '
           OR (rule.tableoid, rule.oid, source, attnum) IN (SELECT classid, objid, refobjid, refobjsubid FROM pg_depend));
    SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) INTO outputs
    FROM pg_attribute WHERE attrelid = 'query'::regclass;

    CREATE TABLE definition AS
    SELECT source, relname AS table_name, columns, rtrim(pg_get_viewdef('query'), ';') AS query, outputs, NULL::text AS merge_query,
           format(in_utc, quote_ident(time_column)) || '::date' AS day_of,
           format('%I BETWEEN %s AND %s', time_column, format(in_utc, $$$2 + time '00:00'$$),
                  format(in_utc, $$$2 + time '23:59:59.999999'$$)) AS in_day
    FROM pg_class WHERE oid = source;
    ALTER TABLE definition ADD PRIMARY KEY (source), ADD refreshed timestamptz;

    EXECUTE format('CREATE TABLE queue AS SELECT NULL::regclass AS rollup_leaf, NULL::oid AS rollup_oid, NULL::date AS rollup_day,
                    true AS rollup_reread, %s FROM %s WITH NO DATA', columns, source);
    ALTER TABLE queue ALTER rollup_day SET NOT NULL, ADD rollup_copy bigint DEFAULT rollup.copy_id('queue'), REPLICA IDENTITY FULL;
    CREATE INDEX ON queue (rollup_leaf, rollup_day);
    CREATE TABLE parts (rollup_origin text NOT NULL, rollup_day date NOT NULL, LIKE query, rollup_leaf regclass);
    ALTER TABLE parts REPLICA IDENTITY FULL;
    CREATE INDEX ON parts (rollup_day, rollup_origin);
    merging := rollup.merging_query();
    UPDATE definition SET merge_query = merging;

    -- Every name is qualified, because setting a search path for each row would cost more than the insert.
    -- An event that expires leaves its part, and joins that of no leaf.
    EXECUTE format($$CREATE FUNCTION enqueue() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS %L$$, format($$
        BEGIN
            IF TG_OP OPERATOR(pg_catalog.<>) 'INSERT' THEN
                INSERT INTO %1$s.queue VALUES (TG_RELID, TG_RELID, %2$s, true);
            END IF;
            IF TG_OP OPERATOR(pg_catalog.<>) 'DELETE' THEN
                INSERT INTO %1$s.queue VALUES (TG_RELID, TG_RELID, %3$s, false, %5$s);
            ELSIF pg_catalog.current_setting('rollup.keep_history', true) OPERATOR(pg_catalog.!~*) '^(|off|f|false|n|no|0)$' THEN
                INSERT INTO %1$s.queue VALUES (0, 0, %2$s, false, %4$s);
            END IF;
            RETURN NULL;
        END$$, home, format(in_utc, format('OLD.%I', time_column)), format(in_utc, format('NEW.%I', time_column)),
        old_values, new_values));
    EXECUTE (SELECT format('REVOKE ALL ON FUNCTION enqueue FROM PUBLIC; GRANT ALL ON FUNCTION enqueue TO %s', relowner::regrole)
             FROM pg_class WHERE oid = source);
    -- Unlike a statement trigger, a row trigger is copied to every partition, present and future.
    EXECUTE format('CREATE TRIGGER %1$s AFTER INSERT OR UPDATE OR DELETE ON %2$s FOR EACH ROW EXECUTE FUNCTION enqueue();
                    ALTER TABLE %2$s ENABLE ALWAYS TRIGGER %1$s', home, source);

    CREATE FUNCTION refuse_truncate() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE 'a rollup cannot tell whether to forget the events of %', TG_RELID::regclass
        USING HINT = 'DELETE them to forget them. To keep their history, drop the partition or set rollup.keep_history.';
    END $$;

    -- The parts know a leaf by a random name, its origin, since an OID would not outlast a dump. Its
    -- TRUNCATE trigger holds that name, and how things stood when the leaf was adopted.
    CREATE VIEW origins AS
    SELECT tgrelid::regclass AS leaf, arguments[1] AS origin, arguments[2] AS adopted_version,
           arguments[3]::oid AS adopted_oid, arguments[4]::bigint AS adopted_copy
    FROM pg_trigger, string_to_array(encode(tgargs, 'escape'), E'\\000') AS arguments
    WHERE tgfoid = 'refuse_truncate'::regproc;
    -- Whatever lets events past the row trigger gives it a new version: attaching, or disabling it.
    CREATE VIEW leaves AS
    SELECT tgrelid::regclass AS leaf, origin, version,
           (version = adopted_version AND adopted_copy = rollup.copy_id('queue') AND tgenabled IN ('A', 'O')) IS TRUE AS adopted
    FROM pg_trigger AS t JOIN pg_class AS c ON c.oid = tgrelid LEFT JOIN origins ON leaf = tgrelid,
         concat(t.oid, '/', t.xmin) AS version
    WHERE tgfoid = 'enqueue'::regproc AND relkind <> 'p';
    -- A dump names each leaf in the queue, but has only the OID of a dropped one, which the restore may
    -- give to another leaf. A refresh settles these restored events by the OID that it last saw for theirs.
    CREATE VIEW doubtful AS
    SELECT * FROM queue WHERE rollup_copy <> rollup.copy_id('queue')
       AND ((rollup_leaf, rollup_copy) IN (SELECT leaf, adopted_copy FROM origins)
            OR rollup_leaf = rollup_oid AND rollup_leaf IN (SELECT leaf FROM leaves UNION SELECT leaf FROM origins));
    -- A leaf that is not adopted must be read whole, and has no day. One that was detached before it
    -- was ever adopted has no origin: its events stay in the queue until it is dropped or comes back.
    CREATE VIEW backlog AS
    SELECT leaf, day, reread, new_events,
           CASE WHEN EXISTS (SELECT FROM pg_class WHERE oid = leaf) THEN origin ELSE 'history' END AS origin
    FROM (SELECT rollup_leaf, rollup_day, bool_or(rollup_reread), count(*) FILTER (WHERE NOT rollup_reread)
          FROM queue GROUP BY 1, 2) AS queued (leaf, day, reread, new_events) LEFT JOIN origins USING (leaf)
    WHERE leaf NOT IN (SELECT leaf FROM leaves WHERE NOT adopted)
    UNION ALL
    SELECT leaf, NULL, true, NULL, origin FROM leaves WHERE NOT adopted;

    -- Being STABLE, it shares its caller's snapshot, so a refresh cannot move an event in between.
    CREATE FUNCTION unfolded() RETURNS SETOF query STABLE LANGUAGE plpgsql SECURITY DEFINER
    SET search_path FROM CURRENT SET TimeZone FROM CURRENT SET DateStyle FROM CURRENT SET IntervalStyle FROM CURRENT
    SET row_security = off AS $$
    DECLARE
        work record;
    BEGIN
        PERFORM rollup.check_leaves();
        FOR work IN TABLE backlog LOOP
            RETURN QUERY EXECUTE rollup.query_for(work.leaf, work.day, work.reread) USING work.leaf, work.day;
        END LOOP;
    END $$;
    EXECUTE 'CREATE VIEW folded AS ' || format(merging, format('SELECT %s FROM parts', outputs));
    -- The last branch only locks the table, so that a partition cannot leave while it is read.
    EXECUTE format('CREATE VIEW %s AS ', result) || format(merging, format('
        SELECT %s FROM parts
        WHERE (rollup_origin, rollup_day) NOT IN (SELECT origin, day FROM backlog WHERE reread AND (origin, day) IS NOT NULL)
          AND rollup_origin NOT IN (SELECT origin FROM leaves WHERE NOT adopted AND origin IS NOT NULL)
        UNION ALL SELECT * FROM unfolded()
        UNION ALL SELECT * FROM query WHERE false', outputs));
    PERFORM rollup.check_leaves();
    -- Until it is adopted, this shows that a leaf has left without being read.
    INSERT INTO queue SELECT leaf, leaf, 'infinity', true FROM leaves;
    CALL rollup.pin_unread();
    PERFORM set_config('search_path', callers_path, true);
END $define$;

-- Commits, and starts a step with the rollup's settings. During it other refreshes wait, and no leaf can leave.
CREATE PROCEDURE rollup.next_step(name text) LANGUAGE plpgsql AS $$
BEGIN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    PERFORM set_config(option_name, option_value, true) FROM pg_proc, pg_options_to_table(proconfig)
    WHERE oid = format('%I.unfolded', name || '_rollup')::regproc;
    UPDATE definition SET refreshed = now();
    EXECUTE format('LOCK %s IN ACCESS SHARE MODE', (SELECT source FROM definition));
END $$;

-- Asks for each day of a leaf to be read again. Writers wait only for the last statement.
CREATE PROCEDURE rollup.adopt(leaf regclass, origin text, version text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('WITH rollup_asked AS (DELETE FROM queue WHERE rollup_leaf = $1 AND rollup_reread)
                    INSERT INTO queue SELECT $1, $1, day, true FROM (
                        SELECT DISTINCT %s FROM %s
                        UNION SELECT rollup_day FROM parts WHERE rollup_origin = $2
                        UNION SELECT rollup_day FROM queue WHERE rollup_leaf = $1 AND NOT rollup_reread) AS days (day)',
                   (SELECT day_of FROM definition), leaf) USING leaf, origin;
    EXECUTE format('CREATE OR REPLACE TRIGGER %1$I BEFORE TRUNCATE ON %2$s EXECUTE FUNCTION refuse_truncate(%3$L, %4$L, %5$L, %6$L);
                    ALTER TABLE %2$s ENABLE ALWAYS TRIGGER %1$I',
                   'truncate_' || current_schema, leaf, origin, version, leaf::oid, rollup.copy_id('queue'));
END $$;

-- One statement has one snapshot, so the queue loses exactly the events that the part gains.
-- A part also names its leaf, for give_up; an older part that has the same OID must stop doing so.
CREATE PROCEDURE rollup.fold(leaf regclass, day date, reread boolean, origin text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (SELECT format('
        WITH rollup_taken AS (DELETE FROM queue WHERE (rollup_leaf, rollup_day) = ($1, $2) AND ($3 OR NOT rollup_reread)),
             rollup_stored AS (DELETE FROM parts WHERE (rollup_origin, rollup_day) = ($4, $2) RETURNING %s),
             rollup_older AS (UPDATE parts SET rollup_leaf = NULL WHERE (rollup_leaf, rollup_day) = ($1, $2) AND rollup_origin <> $4)
        INSERT INTO parts SELECT $4, $2, *, nullif($1, 0) FROM (%s) AS merged', outputs,
        format(merge_query, 'SELECT * FROM rollup_stored WHERE NOT $3 UNION ALL ' || rollup.query_for(leaf, day, reread)))
        FROM definition)
    USING leaf, day, reread, origin;
END $$;

-- Works off the backlog, and commits after each step. Stop it whenever you like.
CREATE PROCEDURE rollup.refresh(name text, max_steps bigint DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
    work record;
BEGIN
    CALL rollup.next_step(name);
    UPDATE doubtful SET rollup_leaf = CASE WHEN rollup_oid = adopted_oid THEN rollup_leaf ELSE 0 END,
                        rollup_oid = rollup_leaf, rollup_copy = DEFAULT
    FROM origins WHERE (origins.leaf, adopted_copy) = (rollup_leaf, rollup_copy);
    PERFORM rollup.check_leaves();
    CALL rollup.pin_unread();
    FOR work IN SELECT * FROM leaves WHERE NOT adopted LOOP
        -- Another refresh may have done a step since the list was made.
        SELECT * INTO work FROM leaves WHERE leaf = work.leaf AND NOT adopted;
        CONTINUE WHEN NOT FOUND;
        CALL rollup.adopt(work.leaf, coalesce(work.origin, gen_random_uuid()::text), work.version);
        CALL rollup.next_step(name);
    END LOOP;

    -- The queue is usually empty when autovacuum sees it, and BatchAgg is not chosen for a few rows.
    ANALYZE (SKIP_LOCKED) queue;
    -- New events come first. A step that is bound to fail comes last, so that it holds up no other.
    FOR work IN SELECT *, sum(reread::int) OVER (ROWS UNBOUNDED PRECEDING) AS step, sum(reread::int) OVER () AS steps
                FROM (SELECT * FROM backlog WHERE day IS NOT NULL AND (origin IS NOT NULL OR reread)
                      ORDER BY reread, leaf NOT IN (SELECT leaf FROM leaves), day DESC) AS ordered
    LOOP
        EXIT WHEN work.step > max_steps;
        CONTINUE WHEN NOT EXISTS (SELECT FROM queue WHERE (rollup_leaf, rollup_day, rollup_reread) = (work.leaf, work.day, work.reread));
        CALL rollup.fold(work.leaf, work.day, work.reread, work.origin);
        IF work.reread THEN
            RAISE NOTICE '%: read % from % (step % of %)', name, work.day, work.leaf, work.step, work.steps;
        END IF;
        CALL rollup.next_step(name);
    END LOOP;
    CALL rollup.pin_unread();
    COMMIT;
END $$;

-- Stops waiting for a leaf that went away. If it was emptied first, the days that waited lose their parts.
CREATE PROCEDURE rollup.give_up(name text, leaf oid, emptied boolean) LANGUAGE plpgsql AS $$
BEGIN
    CALL rollup.next_step(name);
    WITH days AS (SELECT rollup_day FROM queue WHERE rollup_leaf = give_up.leaf AND rollup_reread
                                              AND rollup_leaf NOT IN (SELECT leaves.leaf FROM leaves)),
         forgotten AS (DELETE FROM parts WHERE rollup_leaf = give_up.leaf AND rollup_day IN (TABLE days) AND give_up.emptied)
    DELETE FROM queue WHERE rollup_leaf = give_up.leaf AND rollup_day IN (TABLE days) AND (rollup_reread OR give_up.emptied);
    COMMIT;
END $$;
