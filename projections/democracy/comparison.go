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

// noteComparedChange notes a member who would enter a comparison, leave it or change groups.
func noteComparedChange(w *stats.Write, trait, player string) {
	w.Exec("INSERT OR IGNORE INTO _comparison_changes VALUES (?, ?)", trait, player)
}

// compareWithPlay brings a trait's comparison up to a close, unless that could show a member's answer.
func (r *recorder) compareWithPlay(w *stats.Write, trait string, day int) {
	answers := r.loadAnswers(w)
	var respondents []insight.Respondent
	var lastDays []int
	for _, v := range r.loadVoters(w).inOrder() {
		answer := answers[question{trait: trait, player: v.id}]
		if answer == "" || v.Votes() < insight.MinVotes {
			continue
		}
		if v.Votes() == insight.MinVotes && v.lastDay == day {
			noteComparedChange(w, trait, v.id) // They have just cast the last vote that they needed.
		}
		respondents = append(respondents, insight.Respondent{Habits: v.Habits, Answer: answer})
		lastDays = append(lastDays, v.lastDay)
	}
	if !mayCompareAgain(w, trait, day, lastDays) {
		return
	}
	findings, err := insight.ComparePersonal(trait, respondents)
	if w.Fail(err) {
		return
	}
	w.Exec("REPLACE INTO _comparisons VALUES (?, ?, ?)", trait, day, findings)
	w.Exec("DELETE FROM _comparison_changes WHERE trait = ?", trait)
}

// mayCompareAgain reports whether a new comparison would differ from the stored one by a group of members:
// in their answers or, if no answer has changed, in their play. lastDays has each one's latest vote.
func mayCompareAgain(w *stats.Write, trait string, day int, lastDays []int) bool {
	changed := w.Number("SELECT count(*) FROM _comparison_changes WHERE trait = ?", trait)
	if changed > 0 {
		return changed >= MinGroup
	}
	comparedOn := int(w.Number("SELECT coalesce(max(day), ?) FROM _comparisons WHERE trait = ?", day, trait))
	if day-comparedOn < comparisonDays {
		return false
	}
	votedSince := 0
	for _, last := range lastDays {
		if last > comparedOn {
			votedSince++
		}
	}
	return votedSince >= MinGroup
}
