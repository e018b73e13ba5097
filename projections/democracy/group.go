package democracy

import (
	"parlor/domain/democracy"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
)

const (
	// MinGroup is the fewest people whom a figure about age, region or local time may describe.
	MinGroup = insight.MinGroup
	// HourDays is how many of the latest closed days local_hours covers.
	HourDays = 90
)

// groupTables hold what is personal. They have no column that joins to a
// member, and no sum of play, from which a group's members could be worked out.
var groupTables = []stats.Table{{
	Name:        "age_bands",
	Description: "One row for each age band with five or more members. It is counted at a close, once five members' bands have changed.",
	Key:         []string{"age_band"},
	Columns: []stats.Column{
		stats.Required("age_band", stats.Text, "Age when the profile was last saved: under 20, 20s, 30s, 40s, 50s or 60 and over."),
		stats.Required("people", stats.Integer, "How many members, rounded down to a multiple of five."),
	},
}, {
	Name:        "regions",
	Description: "One row for each region with five or more members. It is counted at a close, once five members' regions have changed.",
	Key:         []string{"region"},
	Columns: []stats.Column{
		stats.Required("region", stats.Text, "The first part of their time zone's name, such as Europe."),
		stats.Required("people", stats.Integer, "How many members, rounded down to a multiple of five."),
	},
}, {
	Name:        "local_hours",
	Description: "One row for each hour of the week in which five or more people voted, over the last 90 closed days.",
	Key:         []string{"weekday", "local_hour"},
	Columns: []stats.Column{
		stats.Required("weekday", stats.Integer, "1 for Monday to 7 for Sunday, on the same clock as local_hour."),
		stats.Required("local_hour", stats.Integer,
			"0 to 23, on the voter's own clock if five of that day's voters shared it, and otherwise on the server's."),
		stats.Required("votes", stats.Integer, "How many votes, rounded down to a multiple of five."),
	},
}}

// groupSchema is what the groups are counted from.
const groupSchema = `
CREATE TABLE _traits ( -- Each member's personal answers.
  trait TEXT NOT NULL,
  player_id TEXT NOT NULL,
  answer TEXT NOT NULL,
  PRIMARY KEY (trait, player_id)
) WITHOUT ROWID;
CREATE TABLE _trait_changes ( -- Whose answer has changed since the groups were counted.
  trait TEXT NOT NULL,
  player_id TEXT NOT NULL,
  PRIMARY KEY (trait, player_id)
) WITHOUT ROWID;
CREATE TABLE _hour_votes ( -- Each day's votes by local time.
  weekday INTEGER NOT NULL,
  hour INTEGER NOT NULL,
  day INTEGER NOT NULL,
  votes INTEGER NOT NULL,
  PRIMARY KEY (weekday, hour, day)
) WITHOUT ROWID;
CREATE TABLE _hour_voters ( -- The latest few people to vote in each hour, to tell whether they are a group.
  weekday INTEGER NOT NULL,
  hour INTEGER NOT NULL,
  player_id TEXT NOT NULL,
  day INTEGER NOT NULL,
  PRIMARY KEY (weekday, hour, player_id)
) WITHOUT ROWID;
`

// question is one trait of one member.
type question struct {
	trait  string
	player string
}

// loadAnswers reads _traits, once.
func (r *recorder) loadAnswers(w *stats.Write) map[question]string {
	if r.answers != nil {
		return r.answers
	}
	r.answers = map[question]string{}
	var q question
	var answer string
	w.Each("SELECT trait, player_id, answer FROM _traits", []any{&q.trait, &q.player, &answer}, func() { r.answers[q] = answer })
	return r.answers
}

// recordTraits keeps a member's personal answers, of which an empty one is none.
func (r *recorder) recordTraits(w *stats.Write, player, ageBand, region string) {
	if !w.Comparing() {
		r.recordTrait(w, question{trait: "age_band", player: player}, ageBand)
		r.recordTrait(w, question{trait: "region", player: player}, region)
	}
}

func (r *recorder) recordTrait(w *stats.Write, q question, answer string) {
	answers := r.loadAnswers(w)
	if answers[q] == answer {
		return
	}
	w.Exec("INSERT OR IGNORE INTO _trait_changes VALUES (?, ?)", q.trait, q.player)
	if r.loadVoters(w).isRegular(q.player) {
		noteComparedChange(w, q.trait, q.player)
	}
	if answer == "" {
		delete(answers, q)
		w.Exec("DELETE FROM _traits WHERE trait = ? AND player_id = ?", q.trait, q.player)
	} else {
		answers[q] = answer
		w.Exec("REPLACE INTO _traits VALUES (?, ?, ?)", q.trait, q.player, answer)
	}
}

// countGroups fills a trait's table anew if enough answers have changed.
// With fewer, comparing the table before and after would show whose they are.
func countGroups(w *stats.Write, table, trait string) {
	if w.Number("SELECT count(*) FROM _trait_changes WHERE trait = ?", trait) < MinGroup {
		return
	}
	w.Exec("DELETE FROM _trait_changes WHERE trait = ?", trait)
	w.Exec("DELETE FROM " + table)
	w.Exec("INSERT INTO "+table+" SELECT answer, count(*) / ?2 * ?2 FROM _traits WHERE trait = ?1 GROUP BY answer HAVING count(*) >= ?2", trait, MinGroup)
}

// recordGroups brings the grouped tables up to a close.
func (r *recorder) recordGroups(w *stats.Write, e *democracy.DayClosed) {
	countGroups(w, "age_bands", "age_band")
	countGroups(w, "regions", "region")
	r.compareWithPlay(w, "age_band", e.Day.Number)
	r.compareWithPlay(w, "region", e.Day.Number)
	r.countHours(w, e)
}
