package democracy

import (
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
)

// comparisonDays is how long a comparison stands at least, if only its members' play changes.
const comparisonDays = 7

// comparisonSchema has what the public page shows of age and region.
const comparisonSchema = `
CREATE TABLE _comparisons ( -- Each personal trait set against play, as of a day's close.
  trait TEXT PRIMARY KEY,
  day INTEGER NOT NULL,
  findings TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE _comparison_changes ( -- Who would enter a comparison, leave it or change groups if it were made again.
  trait TEXT NOT NULL,
  player_id TEXT NOT NULL,
  PRIMARY KEY (trait, player_id)
) WITHOUT ROWID;
`

// noteComparedChange notes a changed answer, if its member has voted often enough to be compared.
func noteComparedChange(w *stats.Write, trait, player string) {
	w.Exec("INSERT OR IGNORE INTO _comparison_changes SELECT ?, player_id FROM streaks WHERE player_id = ? AND votes >= ?",
		trait, player, insight.MinVotes)
}

// compareWithPlay brings a trait's comparison up to a close, unless that could show a member's answer.
func compareWithPlay(w *stats.Write, trait string, day int) {
	// Whoever has just cast the last vote that they needed enters the comparison.
	w.Exec(`INSERT OR IGNORE INTO _comparison_changes
		SELECT trait, player_id FROM votes CROSS JOIN streaks USING (player_id) CROSS JOIN _traits USING (player_id)
		WHERE day = ? AND streaks.votes = ? AND trait = ?`, day, insight.MinVotes, trait)
	if !mayCompareAgain(w, trait, day) {
		return
	}
	findings, err := insight.ComparePersonal(w.Ctx, w.Tx(), trait)
	if w.Fail(err) {
		return
	}
	w.Exec("REPLACE INTO _comparisons VALUES (?, ?, ?)", trait, day, findings)
	w.Exec("DELETE FROM _comparison_changes WHERE trait = ?", trait)
}

// mayCompareAgain reports whether a new comparison would differ from the stored one by a
// group of members: in their answers or, if no answer has changed, in their play.
func mayCompareAgain(w *stats.Write, trait string, day int) bool {
	changed := w.Number("SELECT count(*) FROM _comparison_changes WHERE trait = ?", trait)
	if changed > 0 {
		return changed >= MinGroup
	}
	comparedOn := w.Number("SELECT coalesce(max(day), ?) FROM _comparisons WHERE trait = ?", day, trait)
	if int64(day)-comparedOn < comparisonDays {
		return false
	}
	votedSince := w.Number("SELECT count(*) FROM _traits JOIN streaks USING (player_id) WHERE trait = ? AND votes >= ? AND last_day > ?",
		trait, insight.MinVotes, comparedOn)
	return votedSince >= MinGroup
}
