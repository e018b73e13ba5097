package democracy

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	democracyproj "parlor/projections/democracy"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
	"parlor/templates/locale"
)

// played fills the tables as 90 days leave them, in which two thirds of the members vote and a tenth spend.
// Playing that through the engine would take minutes. The one parameter is the number of members.
const played = `
CREATE TEMP TABLE member AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
	SELECT i, printf('%%026d', i) AS id, i * 2654435761 %% 1000003 AS luck FROM n;
CREATE TEMP TABLE turn AS WITH RECURSIVE n(day) AS (SELECT 1 UNION ALL SELECT day + 1 FROM n WHERE day < 90)
	SELECT day, id, (luck + day * 7919) * (luck + day) %% 1000003 AS luck FROM n CROSS JOIN member;
INSERT INTO players SELECT id, '', json_array('red', 'green', 'blue', 'pink') ->> (luck %% 4), json_array('summer', 'winter') ->> (luck / 4 %% 2),
	iif(luck %% 3, 'yes', 'no'), iif(luck %% 5, 'yes', 'no') FROM member;
INSERT INTO votes SELECT day, id, 1 + day / 10, 1, json_array('rock', 'paper', 'scissors') ->> (luck / 3 %% 3),
	json_array(1, 2, 5) ->> (luck / 9 %% 3), luck / 9 %% 3 = 2, strftime('%%FT%%H:%%M:%%fZ', day * 86400 + luck %% 86400, 'unixepoch'), 1 + day %% 7,
	row_number() OVER (PARTITION BY day ORDER BY luck %% 86400) FROM turn WHERE luck %% 3;
INSERT INTO spends SELECT row_number() OVER (), day, 1 + day / 10, id, 1 + luck / 10 %% 2, 'boost', 9, '2027-01-08T12:00:00.000Z'
	FROM turn WHERE luck %% 10 = 0;
INSERT INTO accolades SELECT day, id, 'spending', 1, '2027-01-08T12:00:00.000Z' FROM turn WHERE luck %% 7 = 0;
INSERT INTO days SELECT day, season, '2027-01-08', 'UTC', '', '', 0, 0, count(*), 1, 2, 3, 5, 2, 1, 'rock' FROM votes GROUP BY day;
INSERT INTO seasons SELECT season, 'A', 'B', min(day), '', NULL, NULL, NULL, 0, 0, 21 FROM days GROUP BY season;
INSERT INTO streaks SELECT player_id, count(*), sum(shape = 'rock'), sum(shape = 'paper'), sum(shape = 'scissors'), sum(won), sum(points), 9,
	max(day), 'rock', 1, count(*) %% 5, count(*) %% 9, 1, count(*) %% 4, 9, sum(won) %% 9, 9, count(*) %% 9 FROM votes GROUP BY 1;
INSERT INTO _season_points SELECT player_id, sum(points) FROM votes WHERE day > 80 GROUP BY 1;
`

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func playedBy(b *testing.B, members int) *sql.Tx {
	db, err := sql.Open("sqlite", filepath.Join(b.TempDir(), stats.FileName))
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	schema := stats.NewSchema(catalog, []stats.Source{democracyproj.Game.Stats})
	_, err = db.ExecContext(b.Context(), "BEGIN;"+schema.SQL()+fmt.Sprintf(played, members)+"COMMIT")
	must(b, err)
	tx, err := db.Begin()
	must(b, err)
	b.Cleanup(func() { must(b, tx.Rollback()) })
	return tx
}

func BenchmarkReads(b *testing.B) {
	ctx := b.Context()
	var tx *sql.Tx
	for _, members := range []int{300, 10_000} {
		tx = playedBy(b, members)
		b.Run(fmt.Sprint("my days among ", members), func(b *testing.B) {
			for b.Loop() {
				must(b, scanDiary(ctx, tx, map[int]*diaryDay{}, fmt.Sprintf("%026d", 7), 31, 90))
			}
		})
	}
	report, err := insight.ReadReport(ctx, tx, insight.Report{})
	must(b, err)
	for name, earlier := range map[string]insight.Report{"statistics after a close": {}, "statistics after a profile save": report} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				report, err := insight.ReadReport(ctx, tx, earlier)
				must(b, err)
				drawReport(locale.English, report)
			}
		})
	}
	for _, example := range democracyproj.Game.Stats.Examples {
		b.Run("example "+example.ID, func(b *testing.B) {
			for b.Loop() {
				_, err := tx.ExecContext(ctx, example.SQL)
				must(b, err)
			}
		})
	}
}
