package lowball

import (
	"time"

	"parlor/domain"
	"parlor/domain/lowball"
	"parlor/projections/stats"
)

var source = stats.Source{
	Kind:        lowball.Kind,
	Title:       title,
	Tables:      []stats.Table{picksTable},
	Finish:      new(lowball.MatchFinished),
	NewRecorder: func(m *stats.FinishedMatch) stats.Recorder { return recorder{m} },
}

var picksTable = stats.Table{
	Name:        "lowball_picks",
	Description: "One row for each number picked in a finished match of Lowball.",
	Key:         []string{"match_no", "seat"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.SeatColumn,
		stats.Required("number", stats.Integer, "The number that the player picked."),
	},
}

type recorder struct{ *stats.FinishedMatch }

func (r recorder) See(event domain.Event, _ time.Time) {
	if e, ok := event.(*lowball.NumberPicked); ok {
		r.Insert(picksTable.Name, r.No, r.Match.Seat(e.Player).Index+1, e.Number)
	}
}

func (r recorder) Finish() { r.Rounds = 1 }
