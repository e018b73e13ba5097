package undercover

import "parlor/projections/stats"

var examples = []stats.Example{{
	ID:       "rooms",
	Game:     title,
	Question: "Does a room keep its players from match to match?",
	SQL: `-- A room is a match and its rematches. Split the chart by game.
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
	ID:       "balance",
	Game:     title,
	Question: "At which table size do the undercover win?",
	SQL: `SELECT players || ' players, ' || undercovers || ' undercover' AS seating,
       round(100.0 * avg(winner IS 'undercover'), 1) AS percent_undercover_won,
       count(*) AS matches
FROM matches
WHERE game = 'undercover'
GROUP BY players, undercovers
ORDER BY players, undercovers;`,
}, {
	ID:       "pairs",
	Game:     title,
	Question: "Which word pairs hide the undercover best?",
	SQL: `-- Either word of a pair can be the majority's.
SELECT min(normal_word, undercover_word) || ' / ' || max(normal_word, undercover_word) AS pair,
       round(100.0 * avg(winner IS 'undercover'), 1) AS percent_undercover_won,
       count(*) AS matches
FROM word_pairs
GROUP BY pair
ORDER BY percent_undercover_won DESC, matches DESC, pair
LIMIT 20;`,
}, {
	ID:       "suspicion",
	Game:     title,
	Question: "Do votes get sharper as the rounds go on?",
	SQL: `SELECT round,
       round(100.0 * avg(target_role = 'undercover'), 1) AS percent_right,
       count(*) AS votes
FROM ballots
WHERE role = 'normal' AND ballot = 1
GROUP BY round
ORDER BY round;`,
}}
