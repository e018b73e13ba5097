package insight_test

import (
	"database/sql"
	"fmt"
	"testing"

	"parlor/projections/democracy/insight"
	"parlor/projections/internal/party"
)

// Six players have voted. The last has deleted their account, and day 3 was lost to an outage.
const fixture = `
WITH n(day) AS (VALUES (1), (2), (3)) INSERT INTO days
	SELECT day, 1, '2027-01-08', 'UTC', '', '', 0, day = 3, 6, 3, 2, 1, 5, 2, 1, iif(day < 3, 'rock', NULL) FROM n;
INSERT INTO seasons VALUES (1, 'A', 'B', 1, '', 1, '', 2, 0, 3, 3), (2, 'C', 'D', 2, '', NULL, NULL, NULL, 0, 0, 21);
WITH n(i) AS (VALUES (1), (2), (3), (4), (5), (6)) INSERT INTO streaks
	SELECT 'p' || i, 2, 2, 0, 0, 0, i / 2, 0, 1 + (i > 3), 'rock', 1, i, i, 1, 1, 0, 0, 0, 0 FROM n;
INSERT INTO players (player_id, joined_on) SELECT player_id, '' FROM streaks WHERE player_id < 'p6';
INSERT INTO votes SELECT 1, player_id, 1, 1, 'rock', 5, 1, '', 7, 1 FROM streaks;
INSERT INTO votes SELECT 2, player_id, 2, 1, 'rock', 2, 0, '', 7, 1 FROM streaks WHERE player_id > 'p2';
INSERT INTO _season_points SELECT player_id, points FROM votes WHERE day = 2;
INSERT INTO local_hours VALUES (7, 23, 5);
`

func TestReport(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	tx, err := db.Begin()
	if err == nil {
		_, err = tx.Exec(party.Games.Schema().SQL() + fixture)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tx.Rollback() }()
	r, err := insight.ReadReport(t.Context(), tx, insight.Report{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(r.Days, r.Voters, r.Votes, r.Points, r.Wins); got != "3 6 {9 6 3} {45 12 3} {2 0 0}" {
		t.Errorf("the totals are %s", got)
	}
	if r.Hours != [7][24]int{6: {23: 5}} {
		t.Errorf("the hours are %v", r.Hours)
	}
	boards := map[string]string{}
	for _, b := range r.Boards {
		boards[b.ID] = fmt.Sprint(b.Entries)
	}
	for id, want := range map[string]string{
		"earners":  "[{1 p4 2} {1 p5 2} {3 p2 1} {3 p3 1}]",
		"season":   "[{1 p3 2} {1 p4 2} {1 p5 2}]",
		"going":    "[{1 p5 5} {2 p4 4}]",
		"guessers": "",
	} {
		if boards[id] != want {
			t.Errorf("%s lists %s, want %s", id, boards[id], want)
		}
	}
}
