package stats

import (
	"time"

	"parlor/domain"
	"parlor/domain/lowball"
)

var lowballSource = source{
	kind:        lowball.Kind,
	tables:      []Table{lowballPicksTable},
	finish:      new(lowball.MatchFinished),
	newRecorder: func(m *finishedMatch) recorder { return lowballRecorder{m} },
}

var lowballPicksTable = Table{
	Name:        "lowball_picks",
	Description: "One row for each number picked in a finished match of Lowball.",
	Key:         []string{"match_no", "seat"},
	Columns:     []Column{matchNoColumn, seatColumn, column("number", Integer, "The number that the player picked.")},
}

type lowballRecorder struct{ *finishedMatch }

func (r lowballRecorder) see(event domain.Event, _ time.Time) {
	if e, ok := event.(*lowball.NumberPicked); ok {
		r.insert(lowballPicksTable.Name, r.no, r.match.Seat(e.Player).Index+1, e.Number)
	}
}

func (r lowballRecorder) finish() { r.rounds = 1 }
