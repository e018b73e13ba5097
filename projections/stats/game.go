package stats

import (
	"slices"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore"
)

// sources has a line for each game. Analysts see the tables in this order.
var sources = []source{
	ducksSource,
	undercoverSource,
	democracySource,
}

// source is one game's part of the statistics: its tables and what fills them.
// A game that is played in matches gets its rows in matches from kind and
// finish alone.
type source struct {
	kind domain.Kind
	// tables are those that the game fills, apart from matches. Games may share one.
	tables []Table
	// erasable names the tables from which an erasure deletes rows. When a match
	// is erased, the rows with its match_no are deleted from them.
	erasable []string

	// finish is an empty value of the event that finishes a match.
	finish domain.Event
	// newRecorder starts on the rows of one finished match.
	newRecorder func(*finishedMatch) recorder

	// triggers fill the tables of a game that is not played in matches.
	triggers []trigger
	// privateSchema is SQL for the game's indexes and bookkeeping, whose names
	// start with an underscore.
	privateSchema string
}

// trigger changes rows at each event of one type in one kind of stream.
type trigger struct {
	kind, eventType string
	apply           func(*builder, *write, eventstore.Record)
	// erases marks an event that wipes texts which earlier rows were made from.
	erases bool
}

// triggers are the only events that the builder asks the log for. A finished
// match and a closed day are read back from the log at their last event, so
// nothing that is still open is ever held in memory.
var triggers = func() (all []trigger) {
	for _, s := range sources {
		all = append(all, s.triggers...)
		if s.finish != nil {
			all = append(all, trigger{kind: s.kind.Name, eventType: s.finish.EventType(), apply: s.recordMatch})
		}
	}
	return append(all, trigger{kind: room.Kind.Name, eventType: new(room.MatchesErased).EventType(), apply: (*builder).eraseMatches, erases: true})
}()

// allTables lists matches and then each game's tables, a shared one only once.
func allTables() []Table {
	tables := []Table{matchesTable()}
	for _, s := range sources {
		for _, t := range s.tables {
			if !slices.ContainsFunc(tables, func(listed Table) bool { return listed.Name == t.Name }) {
				tables = append(tables, t)
			}
		}
	}
	return tables
}
