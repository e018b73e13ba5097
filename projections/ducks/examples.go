package ducks

import "parlor/projections/stats"

var examples = []stats.Example{{
	ID:       "opening",
	Game:     title,
	Question: "What do people open with?",
	SQL: `-- After a practice round, a match does not open with round 1.
WITH openings AS (SELECT match_no, min(round) AS round FROM rounds GROUP BY match_no)
SELECT choice,
       round(100.0 * count(*) / sum(count(*)) OVER (), 1) AS percent,
       count(*) AS players
FROM openings JOIN choices USING (match_no, round)
WHERE NOT ghost AND NOT bot AND NOT timed_out
GROUP BY choice
ORDER BY players DESC;`,
}, {
	ID:       "safest",
	Game:     title,
	Question: "Which choice is safest?",
	SQL: `-- A duck who ran out of time did not choose to be one.
SELECT iif(timed_out, 'no choice', choice) AS played,
       round(100.0 * avg(survived), 1) AS percent_survived,
       count(*) AS times
FROM choices
WHERE NOT ghost AND NOT bot AND NOT void
GROUP BY played
ORDER BY percent_survived DESC, played;`,
}, {
	ID:       "repeat",
	Game:     title,
	Question: "Do survivors stay with their choice?",
	SQL: `WITH moves AS (
  SELECT choice,
         lag(choice) OVER (PARTITION BY match_no, seat ORDER BY round) AS previous
  FROM choices
  WHERE NOT ghost AND NOT bot AND NOT timed_out
    AND match_no > (SELECT max(match_no) - 200 FROM matches) -- the latest 200
)
SELECT previous,
       round(100.0 * avg(choice = previous), 1) AS percent_stayed,
       count(*) AS times
FROM moves
WHERE previous IS NOT NULL
GROUP BY previous;`,
}, {
	ID:       "haste",
	Game:     title,
	Question: "Does thinking longer help?",
	SQL: `SELECT response_ms / 1000 AS seconds_taken,
       round(100.0 * avg(survived), 1) AS percent_survived,
       count(*) AS choices
FROM choices
WHERE NOT ghost AND NOT bot AND NOT timed_out
GROUP BY seconds_taken
ORDER BY seconds_taken;`,
}, {
	ID:       "survival",
	Game:     title,
	Question: "How fast did the biggest crowd thin out?",
	SQL: `SELECT round, alive, eliminated
FROM rounds
WHERE match_no = (SELECT match_no FROM matches WHERE game = 'ducks'
                  ORDER BY players DESC, match_no DESC LIMIT 1)
ORDER BY round;`,
}, {
	ID:       "length",
	Game:     title,
	Question: "How many rounds should a host plan for?",
	SQL: `SELECT printf('up to %,d players', pow(10, ceil(log10(players)))) AS crowd,
       round(avg(rounds), 1) AS average_rounds,
       max(rounds) AS most_rounds,
       round(avg(duration_seconds) / 60, 1) AS average_minutes,
       count(*) AS matches
FROM matches
WHERE game = 'ducks'
GROUP BY crowd
ORDER BY min(players);`,
}, {
	ID:       "pace",
	Game:     title,
	Question: "How long do people take to choose?",
	SQL: `SELECT choice,
       median(response_ms) AS median_ms,
       round(percentile(response_ms, 90)) AS slowest_tenth_ms,
       round(stddev(response_ms)) AS spread_ms
FROM choices
WHERE NOT ghost AND NOT bot AND NOT timed_out
  AND match_no > (SELECT max(match_no) - 200 FROM matches) -- the latest 200
GROUP BY choice
ORDER BY choice;`,
}}
