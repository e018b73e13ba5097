package analyst

// Example is a question with the SQL that answers it. The first column of each
// answer labels its rows, and the second is worth charting.
type Example struct {
	// ID names the example in links.
	ID       string `json:"id"`
	Game     string `json:"game"`
	Question string `json:"question"`
	SQL      string `json:"sql"`
}

// Examples are starting points for an analyst, grouped by game.
var Examples = []Example{{
	"opening", "Ducks", "What do people open with?",
	`-- After a practice round, a match does not open with round 1.
WITH openings AS (SELECT match_no, min(round) AS round FROM rounds GROUP BY match_no)
SELECT choice,
       round(100.0 * count(*) / sum(count(*)) OVER (), 1) AS percent,
       count(*) AS players
FROM openings JOIN choices USING (match_no, round)
WHERE NOT ghost AND NOT bot AND NOT timed_out
GROUP BY choice
ORDER BY players DESC;`,
}, {
	"safest", "Ducks", "Which choice is safest?",
	`-- A duck who ran out of time did not choose to be one.
SELECT iif(timed_out, 'no choice', choice) AS played,
       round(100.0 * avg(survived), 1) AS percent_survived,
       count(*) AS times
FROM choices
WHERE NOT ghost AND NOT bot AND NOT void
GROUP BY played
ORDER BY percent_survived DESC, played;`,
}, {
	"repeat", "Ducks", "Do survivors stay with their choice?",
	`WITH moves AS (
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
	"haste", "Ducks", "Does thinking longer help?",
	`SELECT response_ms / 1000 AS seconds_taken,
       round(100.0 * avg(survived), 1) AS percent_survived,
       count(*) AS choices
FROM choices
WHERE NOT ghost AND NOT bot AND NOT timed_out
GROUP BY seconds_taken
ORDER BY seconds_taken;`,
}, {
	"survival", "Ducks", "How fast did the biggest crowd thin out?",
	`SELECT round, alive, eliminated
FROM rounds
WHERE match_no = (SELECT match_no FROM matches WHERE game = 'ducks'
                  ORDER BY players DESC, match_no DESC LIMIT 1)
ORDER BY round;`,
}, {
	"length", "Ducks", "How many rounds should a host plan for?",
	`SELECT printf('up to %,d players', pow(10, ceil(log10(players)))) AS crowd,
       round(avg(rounds), 1) AS average_rounds,
       max(rounds) AS most_rounds,
       round(avg(duration_seconds) / 60, 1) AS average_minutes,
       count(*) AS matches
FROM matches
WHERE game = 'ducks'
GROUP BY crowd
ORDER BY min(players);`,
}, {
	"pace", "Ducks", "How long do people take to choose?",
	`SELECT choice,
       median(response_ms) AS median_ms,
       round(percentile(response_ms, 90)) AS slowest_tenth_ms,
       round(stddev(response_ms)) AS spread_ms
FROM choices
WHERE NOT ghost AND NOT bot AND NOT timed_out
  AND match_no > (SELECT max(match_no) - 200 FROM matches) -- the latest 200
GROUP BY choice
ORDER BY choice;`,
}, {
	"rooms", "Undercover", "Does a room keep its players from match to match?",
	`-- A room is a match and its rematches. Split the chart by game.
WITH evenings AS (
  SELECT game, room_place, players,
         first_value(players) OVER (PARTITION BY room ORDER BY room_place) AS at_first
  FROM matches
)
SELECT room_place,
       round(avg(100.0 * players / at_first), 1) AS percent_of_first_match,
       count(*) AS rooms,
       game
FROM evenings
GROUP BY room_place, game
ORDER BY room_place, game;`,
}, {
	"balance", "Undercover", "At which table size do the undercover win?",
	`SELECT players || ' players, ' || undercovers || ' undercover' AS seating,
       round(100.0 * avg(winner IS 'undercover'), 1) AS percent_undercover_won,
       count(*) AS matches
FROM matches
WHERE game = 'undercover'
GROUP BY players, undercovers
ORDER BY players, undercovers;`,
}, {
	"pairs", "Undercover", "Which word pairs hide the undercover best?",
	`-- Either word of a pair can be the majority's.
SELECT min(normal_word, undercover_word) || ' / ' || max(normal_word, undercover_word) AS pair,
       round(100.0 * avg(winner IS 'undercover'), 1) AS percent_undercover_won,
       count(*) AS matches
FROM word_pairs
GROUP BY pair
ORDER BY percent_undercover_won DESC, matches DESC, pair
LIMIT 20;`,
}, {
	"suspicion", "Undercover", "Do votes get sharper as the rounds go on?",
	`SELECT round,
       round(100.0 * avg(target_role = 'undercover'), 1) AS percent_right,
       count(*) AS votes
FROM ballots
WHERE role = 'normal' AND ballot = 1
GROUP BY round
ORDER BY round;`,
}, {
	"turnout", "Democracy", "Is turnout rising?",
	`SELECT day, voters,
       round(avg(voters) OVER (ORDER BY day ROWS 6 PRECEDING), 1) AS weekly_average
FROM days
WHERE day > (SELECT max(day) - 365 FROM days)
ORDER BY day;`,
}, {
	"late", "Democracy", "Does it pay to vote late?",
	`-- Running counts are public, so late voters know more.
WITH queue AS (
  SELECT points, ntile(4) OVER (PARTITION BY day ORDER BY voted_at) AS quarter
  FROM votes
  WHERE day > (SELECT max(day) - 90 FROM days)
)
SELECT 'quarter ' || quarter AS of_the_voters,
       round(avg(points), 2) AS average_points,
       count(*) AS votes
FROM queue
GROUP BY quarter
ORDER BY quarter;`,
}, {
	"sabotage", "Democracy", "Do teams build or tear down?",
	`SELECT iif(team = 1, team1_name, team2_name) AS team_name,
       round(100.0 * sum(iif(action = 'sabotage', points, 0)) / sum(points), 1) AS percent_sabotage,
       sum(points) AS points_spent,
       season
FROM spends JOIN seasons USING (season)
GROUP BY season, team
ORDER BY season DESC, team
LIMIT 20;`,
}, {
	"pineapple", "Democracy", "Do pineapple lovers play more scissors?",
	`-- Each person counts once, however often they voted.
SELECT coalesce(pineapple_on_pizza, 'unanswered') AS pineapple,
       round(100 * avg(1.0 * scissors / votes), 1) AS percent_scissors,
       count(*) AS people
FROM players JOIN streaks USING (player_id)
GROUP BY pineapple
ORDER BY pineapple;`,
}, {
	"clock", "Democracy", "At what hour do people vote?",
	`-- The recursion keeps the hours in which nobody voted.
WITH RECURSIVE hours(hour) AS (
  SELECT 0 UNION ALL SELECT hour + 1 FROM hours WHERE hour < 23
), busy AS (
  SELECT local_hour AS hour, count(*) AS n FROM votes GROUP BY local_hour
)
SELECT hour, coalesce(n, 0) AS votes
FROM hours LEFT JOIN busy USING (hour)
ORDER BY hour;`,
}}
