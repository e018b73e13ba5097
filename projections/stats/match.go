package stats

import (
	"errors"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// Recorder turns the events of one finished match into its game's rows.
type Recorder interface {
	// See is given every event in order, the lobby's included.
	See(event domain.Event, at time.Time)
	// Finish inserts the rows that could only be known at the end.
	Finish()
}

// FinishedMatch is a match that is being read back from the log. Its recorder
// inserts rows through it, and sets the fields that go into its row in matches.
type FinishedMatch struct {
	*Write
	// No is its match_no.
	No int64
	// Match is as of the event that the recorder is seeing. Its room may lack all that came after the opening.
	Match *match.Match
	// Players are those who were seated at the start, unless the recorder knows better.
	Players []*match.Seat
	Rounds  int
	// Values fill the game's own columns of matches, by name. The others stay NULL.
	Values map[string]any
}

// Standing is how a player did. A zero Rank, Role or OutRound is stored as NULL.
type Standing struct {
	Rank     int
	OutRound int
	Role     string
	Won      bool
}

// InsertStanding adds a player's row to StandingsTable.
func (m *FinishedMatch) InsertStanding(seat *match.Seat, s Standing) {
	m.Insert("standings", m.No, seat.Index+1, OrNull(s.Rank), OrNull(s.Role), OrNull(s.OutRound), s.Won, seat.Removed, seat.Bot)
}

// Milliseconds is the time between two events, or 0 if the clock went back.
func Milliseconds(from, to time.Time) int64 { return max(0, to.Sub(from).Milliseconds()) }

// noRecorder is for a game that has nothing but its rows in matches.
type noRecorder struct{}

func (noRecorder) See(domain.Event, time.Time) {}
func (noRecorder) Finish()                     {}

// foldOf returns a match before its first event. A room is read only once for
// matches that finish in a row, or a rebuild would take the square of their number.
func (w *Write) foldOf(id string) (*engine.Fold, error) {
	if w.fold != nil {
		err := w.fold.Switch(w.Ctx, id)
		if err == nil {
			return w.fold, nil
		}
		if !errors.Is(err, eventstore.ErrNotFound) {
			return nil, err
		}
	}
	fold, err := w.builder.schema.catalog.Begin(w.Ctx, w.Log, id)
	if err != nil {
		return nil, err
	}
	w.fold = fold
	return fold, nil
}

// recordMatch reads a match from its first event to its finish, and inserts its rows.
func (s Source) recordMatch(w *Write, finish eventstore.Record) {
	fold, err := w.foldOf(finish.Stream)
	if w.Fail(err) {
		return
	}
	m := &FinishedMatch{
		Write: w,
		No:    w.Number("SELECT coalesce(max(match_no), 0) + 1 FROM matches"),
		Match: fold.Game.(match.Game).Base(),
	}
	var game Recorder = noRecorder{}
	if s.NewRecorder != nil {
		game = s.NewRecorder(m)
	}
	for fact, err := range fold.Unseen(w.Ctx) {
		if w.Fail(err) {
			break
		}
		if s.SeatsOnly {
			m.Match.Apply(fact.Event, fact.At)
		} else {
			fold.Game.Apply(fact.Event, fact.At)
		}
		if m.Match.Trial() {
			return // Its first event says so, before any row is written.
		}
		if _, ok := fact.Event.(*match.MatchStarted); ok {
			m.Players = slices.DeleteFunc(slices.Clone(m.Match.Seats), func(seat *match.Seat) bool { return seat.Removed || seat.Late })
		}
		game.See(fact.Event, fact.At)
		if fact.Position == finish.Position {
			break
		}
	}
	if w.Err != nil {
		return
	}
	game.Finish()
	m.insertRow(fold.Stream, finish.At)
}

// insertRow adds the match to the table matches.
func (m *FinishedMatch) insertRow(stream eventstore.Stream, finishedAt time.Time) {
	bots := 0
	latecomers := 0
	for _, seat := range m.Match.Seats {
		if seat.Late && !seat.Absent {
			latecomers++
		}
	}
	for _, seat := range m.Players {
		if seat.Bot {
			bots++
		}
	}
	roomID := m.conceal(m.Match.Room.ID())
	row := map[string]any{
		"match_no":         m.No,
		"id":               m.conceal(stream.ID),
		"game":             stream.Kind,
		"created_at":       Stamp(stream.OpenedAt),
		"started_at":       Stamp(m.Match.StartedAt),
		"finished_at":      Stamp(finishedAt),
		"duration_seconds": float64(Milliseconds(m.Match.StartedAt, finishedAt)) / 1000,
		"players":          len(m.Players),
		"bots":             bots,
		"latecomers":       latecomers,
		"rounds":           m.Rounds,
		"room":             roomID,
		"room_place":       m.Number("SELECT count(*) + 1 FROM matches WHERE room = ?", roomID),
	}
	maps.Copy(row, m.Values)
	m.insertNamed("matches", row)
}

// eraseMatches deletes the rows that hold the texts of the matches that a room has erased.
func (s *Schema) eraseMatches(w *Write, rec eventstore.Record) {
	erased, ok := w.Decode(room.Kind.Name, rec).(*room.MatchesErased)
	if !ok {
		return
	}
	for _, source := range s.sources {
		if source.Finish == nil {
			continue
		}
		for _, table := range source.Erasable {
			for _, id := range erased.Matches {
				w.Exec("DELETE FROM "+table+" WHERE match_no = (SELECT match_no FROM matches WHERE id = ?)", OpaqueID(id))
				if w.Number("SELECT changes()") > 0 {
					w.RowsErased()
				}
			}
		}
	}
}
