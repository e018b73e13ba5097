package democracy

import (
	"slices"
	"time"

	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/stats"
)

var source = stats.Source{
	Kind:        democracy.Kind,
	Examples:    examples,
	Tables:      slices.Concat(tables, groupTables),
	Erasable:    []string{"players", "_traits", "_hour_voters"},
	Frozen:      []string{"age_bands", "regions", "local_hours"},
	NewTriggers: newTriggers,
	PrivateSchema: `
CREATE TABLE _democracy ( -- Where the open day's events begin in the log.
  after INTEGER NOT NULL,
  deletions INTEGER NOT NULL -- How many accounts are deleted. With after, it tells when a cached report is out of date.
);
INSERT INTO _democracy VALUES (0, 0);
CREATE TABLE _joined ( -- The first day on which each account could vote.
  player_id TEXT PRIMARY KEY,
  day INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE _season_points ( -- What each player has earned in the latest season.
  player_id TEXT PRIMARY KEY,
  points INTEGER NOT NULL
) WITHOUT ROWID;
-- These begin with the day, so that a close writes only their last pages.
CREATE INDEX _spends_by_day ON spends (day, player_id);
CREATE INDEX _switches_by_day ON switches (day, player_id);
` + groupSchema + comparisonSchema,
}

// catalog decodes the events of seasons.
var catalog = engine.NewCatalog(democracy.Kind)

// recorder fills Democracy's tables in one file.
type recorder struct {
	// zones holds the profiles' time zones, which reveal too much to be stored in the file.
	// It is nil until needed.
	zones     map[string]string
	locations map[string]*time.Location
	// voters and answers mirror the file, and are nil until needed.
	voters  *voters
	answers map[question]string
	// through is the position up to which it has recorded, or 0 at first.
	through int64
	// closedDay is the last day that had closed by then.
	closedDay int
	// lastSpend is the highest spend_no while a day is being recorded.
	lastSpend int64
	// saving is the transaction that will call save before its commit.
	saving *stats.Write
}

func newTriggers() []stats.Trigger {
	r := &recorder{locations: map[string]*time.Location{}}
	return []stats.Trigger{
		{Kind: accounts.Kind.Name, EventType: "AccountCreated", Apply: r.recordAccount},
		{Kind: accounts.Kind.Name, EventType: "ProfileSaved", Apply: r.recordAccount, Erases: true},
		{Kind: accounts.Kind.Name, EventType: "AccountDeleted", Apply: r.recordAccount, Erases: true},
		{Kind: democracy.Kind.Name, EventType: "DayClosed", Apply: r.recordDay},
		{Kind: democracy.Kind.Name, EventType: "AccoladeEarned", Apply: r.recordAfterClose},
		{Kind: democracy.Kind.Name, EventType: "SeasonWon", Apply: r.recordAfterClose},
		{Kind: democracy.Kind.Name, EventType: "SeasonOpened", Apply: r.recordAfterClose},
	}
}

// recordedThrough notes that the tables reflect Democracy up to this event.
func (r *recorder) recordedThrough(w *stats.Write, rec eventstore.Record, closedDay int) {
	r.through = rec.Position
	r.closedDay = closedDay
	w.Changed(rec)
	if r.saving != w {
		r.saving = w
		w.BeforeCommit(r.save)
	}
}

// save writes all that is only in memory.
func (r *recorder) save(w *stats.Write) {
	r.saving = nil
	w.Exec("UPDATE _democracy SET after = ?", r.through)
	r.loadVoters(w).save(w)
}
