package stats

import (
	"database/sql"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/eventstore"
)

// scribe turns one game's events into rows.
type scribe interface {
	see(event domain.Event, at time.Time)
	// finish enters what could only be known at the end, and describes the match.
	finish() matchRow
}

// sheet is what the games' scribes share.
type sheet struct {
	*write
	no    int64
	match match.Match
}

// matchRow is the part of a row of matches that depends on the game.
type matchRow struct {
	// players are those with a row in standings.
	players                                          []*match.Seat
	rounds                                           int
	roundSeconds, resultSeconds, prizes, undercovers sql.Null[int]
	judged, spoken                                   sql.Null[bool]
	turnSeconds, voteSeconds                         sql.Null[int]
	winner                                           sql.Null[string]
}

func known[T any](v T) sql.Null[T] { return sql.Null[T]{V: v, Valid: true} }

// seatOf numbers a player from 1.
func (s *sheet) seatOf(player string) int { return s.match.Seat(player).Index + 1 }

func milliseconds(from, to time.Time) int64 { return max(0, to.Sub(from).Milliseconds()) }

// takeMatch reads a match from its first event to its finish.
func (b *builder) takeMatch(w *write, finish eventstore.Record) {
	stream, err := b.log.Stream(w.ctx, finish.Stream)
	if w.fail(err) {
		return
	}
	s := &sheet{w, w.number("SELECT coalesce(max(match_no), 0) + 1 FROM matches"), match.New(stream.ID, match.Rules{})}
	var game scribe = &ducksScribe{sheet: s}
	if stream.Kind == undercover.Kind.Name {
		game = &undercoverScribe{sheet: s}
	}
	for fact, err := range catalog.Facts(w.ctx, b.log, stream, 1) {
		if w.fail(err) || fact.Position > finish.Position {
			break
		}
		s.match.Apply(fact.Event, fact.At)
		game.see(fact.Event, fact.At)
	}
	if w.err != nil {
		return
	}
	row := game.finish()
	bots, latecomers := 0, 0
	for _, seat := range s.match.Seats {
		if seat.Late {
			latecomers++
		}
	}
	for _, seat := range row.players {
		if seat.Bot {
			bots++
		}
	}
	w.insert("matches", s.no, stream.ID, stream.Kind, stamp(stream.OpenedAt), stamp(s.match.StartedAt), stamp(finish.At),
		float64(milliseconds(s.match.StartedAt, finish.At))/1000, len(row.players), bots, latecomers, row.rounds,
		row.roundSeconds, row.resultSeconds, row.prizes, row.undercovers, row.judged, row.spoken, row.turnSeconds, row.voteSeconds, row.winner)
}

func (b *builder) takeErasure(w *write, rec eventstore.Record) {
	// The event is the same in both games.
	if e, ok := w.decode(ducks.Kind, rec).(*match.TextsErased); ok && e.Player == "" {
		w.exec("DELETE FROM word_pairs WHERE match_no = (SELECT match_no FROM matches WHERE id = ?)", rec.Stream)
		b.erased = b.erased || w.number("SELECT changes()") > 0
	}
}
