package democracy

import "parlor/projections/stats"

var examples = []stats.Example{{
	ID:       "turnout",
	Game:     title,
	Question: "Is turnout rising?",
	SQL: `SELECT day, voters,
       round(avg(voters) OVER (ORDER BY day ROWS 6 PRECEDING), 1) AS weekly_average
FROM days
WHERE day > (SELECT max(day) - 365 FROM days)
ORDER BY day;`,
}, {
	ID:       "late",
	Game:     title,
	Question: "Does it pay to vote late?",
	SQL: `-- Running counts are public, so late voters know more.
WITH recent AS (SELECT day, voters FROM days ORDER BY day DESC LIMIT 90),
averages(by_quarter) AS MATERIALIZED ( -- One pass, and no sorting.
  SELECT json_array(avg(points) FILTER (WHERE 4 * place <= voters),
                    avg(points) FILTER (WHERE 4 * place > voters AND 2 * place <= voters),
                    avg(points) FILTER (WHERE 2 * place > voters AND 4 * place <= 3 * voters),
                    avg(points) FILTER (WHERE 4 * place > 3 * voters))
  FROM recent CROSS JOIN votes USING (day)
),
quarters(quarter) AS (VALUES (1), (2), (3), (4))
SELECT 'quarter ' || quarter AS of_the_voters,
       round(by_quarter ->> (quarter - 1), 2) AS average_points,
       (SELECT sum(voters * quarter / 4 - voters * (quarter - 1) / 4) FROM recent) AS votes
FROM quarters, averages;`,
}, {
	ID:       "sabotage",
	Game:     title,
	Question: "Do teams build or tear down?",
	SQL: `SELECT iif(team = 1, team1_name, team2_name) AS team_name,
       round(100.0 * sum(iif(action = 'sabotage', points, 0)) / sum(points), 1) AS percent_sabotage,
       sum(points) AS points_spent,
       season
FROM spends JOIN seasons USING (season)
GROUP BY season, team
ORDER BY season DESC, team
LIMIT 20;`,
}, {
	ID:       "pineapple",
	Game:     title,
	Question: "Do pineapple lovers play more scissors?",
	SQL: `-- Each person counts once, however often they voted.
SELECT coalesce(pineapple_on_pizza, 'unanswered') AS pineapple,
       round(100 * avg(1.0 * scissors / votes), 1) AS percent_scissors,
       count(*) AS people
FROM players JOIN streaks USING (player_id)
GROUP BY pineapple
ORDER BY pineapple;`,
}, {
	ID:       "clock",
	Game:     title,
	Question: "At what hour do people vote?",
	SQL: `-- The recursion keeps the hours in which fewer than five people voted.
WITH RECURSIVE hours(hour) AS (
  SELECT 0 UNION ALL SELECT hour + 1 FROM hours WHERE hour < 23
)
SELECT hour, coalesce(sum(votes), 0) AS votes
FROM hours LEFT JOIN local_hours ON local_hour = hour
GROUP BY hour
ORDER BY hour;`,
}}
