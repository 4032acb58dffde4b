-- How many of one day's visitors came back on each of the next seven. Needs daily.sql.
CREATE VIEW retention AS
SELECT cohort.day, later.day - cohort.day AS days_later, hll_count(cohort.visitors) AS visitors,
       shared AS returned, shared_low AS at_least, shared_high AS at_most
FROM daily AS cohort
JOIN daily AS later ON later.day BETWEEN cohort.day + 1 AND cohort.day + 7,
     hll_overlap(cohort.visitors, later.visitors);

SELECT * FROM retention WHERE day = '2026-03-01' AND days_later IN (1, 7) ORDER BY days_later;
