package stats

import (
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore"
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
	// match is the lobby as of the event that the recorder is seeing.
	match match.Match
	// players are those who were seated at the start, unless the recorder knows better.
	players []*match.Seat
	rounds  int
	// values fill the game's own columns of matches, by name. The others stay NULL.
	values map[string]any
}

// seatOf numbers a player from 1.
func (m *finishedMatch) seatOf(player string) int { return m.match.Seat(player).Index + 1 }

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

// recordMatch reads a match from its first event to its finish, and inserts its rows.
func (s source) recordMatch(b *builder, w *write, finish eventstore.Record) {
	stream, err := b.log.Stream(w.ctx, finish.Stream)
	if w.fail(err) {
		return
	}
	m := &finishedMatch{
		write: w, no: w.number("SELECT coalesce(max(match_no), 0) + 1 FROM matches"),
		match: match.New(stream.ID, match.Rules{}),
	}
	var game recorder = noRecorder{}
	if s.newRecorder != nil {
		game = s.newRecorder(m)
	}
	for fact, err := range catalog.Facts(w.ctx, b.log, stream, 1) {
		if w.fail(err) || fact.Position > finish.Position {
			break
		}
		m.match.Apply(fact.Event, fact.At)
		if _, ok := fact.Event.(*match.MatchStarted); ok {
			m.players = slices.DeleteFunc(slices.Clone(m.match.Seats), func(seat *match.Seat) bool { return seat.Removed })
		}
		game.see(fact.Event, fact.At)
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
	room := m.match.Room()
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
		"room":             room,
		"room_place":       w.number("SELECT count(*) + 1 FROM matches WHERE room = ?", room),
	}
	maps.Copy(row, m.values)
	w.insertNamed("matches", row)
}

// eraseMatch deletes the rows that hold a match's texts, when all of those are erased.
func (s source) eraseMatch(b *builder, w *write, rec eventstore.Record) {
	if e, ok := w.decode(s.kind, rec).(*match.TextsErased); !ok || e.Player != "" {
		return
	}
	for _, table := range s.erasable {
		w.exec("DELETE FROM "+table+" WHERE match_no = (SELECT match_no FROM matches WHERE id = ?)", rec.Stream)
		b.needsRewrite = b.needsRewrite || w.number("SELECT changes()") > 0
	}
}
