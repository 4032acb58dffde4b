-- Rebuilds the days that have had events since the last run, however late. Needs daily.sql.

-- No unique key: a writer must leave a mark of its own, which shows only once its events do.
CREATE TABLE stale_days (day date NOT NULL);

CREATE FUNCTION mark_stale_days() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stale_days SELECT DISTINCT (ts AT TIME ZONE 'UTC')::date FROM added;
    RETURN NULL;
END $$;

CREATE TRIGGER mark_stale_days AFTER INSERT ON events
REFERENCING NEW TABLE AS added EXECUTE FUNCTION mark_stale_days();

CREATE PROCEDURE rebuild_stale_days() LANGUAGE plpgsql AS $$
DECLARE
    stale date;
BEGIN
    -- One run at a time, or an older rebuild could overwrite a newer one. Readers do not wait.
    LOCK daily IN EXCLUSIVE MODE;
    FOR stale IN WITH marks AS (DELETE FROM stale_days RETURNING day) SELECT DISTINCT day FROM marks
    LOOP
        CALL rebuild_days(stale, stale);
    END LOOP;
END $$;

INSERT INTO events VALUES ('2026-02-14 12:00+00', 20001, '/page/1', 80);
CALL rebuild_stale_days();

SELECT day, views FROM daily WHERE day BETWEEN '2026-02-13' AND '2026-02-15' ORDER BY day;
