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

// recorder turns the events of one finished match into its game's rows.
type recorder interface {
	// see is given every event in order, the lobby's included.
	see(event domain.Event, at time.Time)
	// finish inserts the rows that could only be known at the end.
	finish()
}

// finishedMatch is a match that is being read back from the log. Its recorder
// inserts rows through it, and sets the fields that go into its row in matches.
type finishedMatch struct {
	*write
	// no is its match_no.
	no int64
	// match is as of the event that the recorder is seeing.
	match *match.Match
	// players are those who were seated at the start, unless the recorder knows better.
	players []*match.Seat
	rounds  int
	// values fill the game's own columns of matches, by name. The others stay NULL.
	values map[string]any
}

// standing is how a player did. A zero rank, role or outRound is stored as NULL.
type standing struct {
	rank, outRound int
	role           string
	won            bool
}

func (m *finishedMatch) insertStanding(seat *match.Seat, s standing) {
	m.insert("standings", m.no, seat.Index+1, orNull(s.rank), orNull(s.role), orNull(s.outRound), s.won, seat.Removed, seat.Bot)
}

func milliseconds(from, to time.Time) int64 { return max(0, to.Sub(from).Milliseconds()) }

// noRecorder is for a game that has nothing but its rows in matches.
type noRecorder struct{}

func (noRecorder) see(domain.Event, time.Time) {}
func (noRecorder) finish()                     {}

// foldOf returns a match before its first event. A room is read only once for
// matches that finish in a row, or a rebuild would take the square of their number.
func (w *write) foldOf(log *eventstore.Reader, id string) (*engine.Fold, error) {
	if w.fold != nil {
		err := w.fold.Switch(w.ctx, id)
		if err == nil {
			return w.fold, nil
		}
		if !errors.Is(err, eventstore.ErrNotFound) {
			return nil, err
		}
	}
	fold, err := catalog.Fold(w.ctx, log, id)
	if err != nil {
		return nil, err
	}
	w.fold = fold
	return fold, nil
}

// recordMatch reads a match from its first event to its finish, and inserts its rows.
func (s source) recordMatch(b *builder, w *write, finish eventstore.Record) {
	fold, err := w.foldOf(b.log, finish.Stream)
	if w.fail(err) {
		return
	}
	stream := fold.Stream
	m := &finishedMatch{
		write: w,
		no:    w.number("SELECT coalesce(max(match_no), 0) + 1 FROM matches"),
		match: fold.Game.(match.Game).Base(),
	}
	var game recorder = noRecorder{}
	if s.newRecorder != nil {
		game = s.newRecorder(m)
	}
	for fact, err := range fold.Advance(w.ctx) {
		if w.fail(err) {
			break
		}
		if _, ok := fact.Event.(*match.MatchStarted); ok {
			m.players = slices.DeleteFunc(slices.Clone(m.match.Seats), func(seat *match.Seat) bool { return seat.Removed })
		}
		game.see(fact.Event, fact.At)
		if fact.Position == finish.Position {
			break
		}
	}
	if w.err != nil {
		return
	}
	game.finish()
	bots, latecomers := 0, 0
	for _, seat := range m.match.Seats {
		if seat.Late {
			latecomers++
		}
	}
	for _, seat := range m.players {
		if seat.Bot {
			bots++
		}
	}
	roomID := m.match.Room.ID()
	row := map[string]any{
		"match_no":         m.no,
		"id":               stream.ID,
		"game":             stream.Kind,
		"created_at":       stamp(stream.OpenedAt),
		"started_at":       stamp(m.match.StartedAt),
		"finished_at":      stamp(finish.At),
		"duration_seconds": float64(milliseconds(m.match.StartedAt, finish.At)) / 1000,
		"players":          len(m.players),
		"bots":             bots,
		"latecomers":       latecomers,
		"rounds":           m.rounds,
		"room":             roomID,
		"room_place":       w.number("SELECT count(*) + 1 FROM matches WHERE room = ?", roomID),
	}
	maps.Copy(row, m.values)
	w.insertNamed("matches", row)
}

// eraseMatches deletes the rows that hold the texts of the matches that a room has erased.
func (b *builder) eraseMatches(w *write, rec eventstore.Record) {
	erased, ok := w.decode(room.Kind.Name, rec).(*room.MatchesErased)
	if !ok {
		return
	}
	for _, s := range sources {
		if s.finish == nil {
			continue
		}
		for _, table := range s.erasable {
			for _, id := range erased.Matches {
				w.exec("DELETE FROM "+table+" WHERE match_no = (SELECT match_no FROM matches WHERE id = ?)", id)
				b.needsRewrite = b.needsRewrite || w.number("SELECT changes()") > 0
			}
		}
	}
}
