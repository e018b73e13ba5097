package stats

import (
	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore"
)

// Source is one game's part of the statistics: its tables and what fills them.
// A game that is played in matches gets its rows in matches from Kind, Title and
// Finish alone.
type Source struct {
	Kind domain.Kind
	// Title names the game in the description of matches.
	Title string
	// Tables are those that the game fills, apart from matches. Games may share one.
	Tables []Table
	// Erasable names the tables from which an erasure deletes rows. When a match
	// is erased, the rows with its match_no are deleted from them.
	Erasable []string
	// Frozen names the tables that keep counts of values which may be erased later.
	// A rebuild cannot count those, so Compare leaves these tables out.
	Frozen []string
	// Examples are queries of those tables.
	Examples []Example

	// Finish is an empty value of the event that finishes a match.
	Finish domain.Event
	// MatchColumns are the game's own columns of matches. They must be Optional.
	MatchColumns []Column
	// NewRecorder starts on the rows of one finished match.
	NewRecorder func(*FinishedMatch) Recorder
	// SeatsOnly says that the game's own state has no bearing on who has a seat, and so
	// need not be folded. That halves the memory that a crowd's match takes.
	SeatsOnly bool

	// NewTriggers returns what fills the tables of a game that is not played in matches.
	// They may share a cache: each file gets its own, and new ones after a rollback.
	NewTriggers func() []Trigger
	// PrivateSchema is SQL for the game's indexes and bookkeeping, whose names
	// start with an underscore.
	PrivateSchema string
}

// Example is a question with the SQL that answers it. The first column of each
// answer labels its rows, and the second is worth charting.
type Example struct {
	// ID names the example in links.
	ID       string `json:"id"`
	Game     string `json:"game"`
	Question string `json:"question"`
	SQL      string `json:"sql"`
}

// Trigger changes rows at each event of one type in one kind of stream.
type Trigger struct {
	Kind      string
	EventType string
	Apply     func(*Write, eventstore.Record)
	// Erases marks an event that wipes texts which earlier rows were made from.
	Erases bool
}

// newTriggers lists the only events that a builder asks the log for. A finished
// match and a closed day are read back from the log at their last event, so
// nothing that is still open is ever held in memory.
func (s *Schema) newTriggers() []Trigger {
	var all []Trigger
	for _, source := range s.sources {
		if source.NewTriggers != nil {
			all = append(all, source.NewTriggers()...)
		}
		if source.Finish != nil {
			all = append(all, Trigger{Kind: source.Kind.Name, EventType: source.Finish.EventType(), Apply: source.recordMatch})
		}
	}
	return append(all, Trigger{
		Kind:      room.Kind.Name,
		EventType: new(room.MatchesErased).EventType(),
		Apply:     s.eraseMatches,
		Erases:    true,
	})
}
