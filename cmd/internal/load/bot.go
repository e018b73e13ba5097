package load

import (
	crypto "crypto/rand"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"parlor/cmd/internal/wire"
)

// habits are the odds of each choice.
var habits = [...]string{"rock", "rock", "paper", "paper", "scissors", "scissors", "duck"}

// bot is one player, who plays on as a ghost.
type bot struct {
	*crowd
	number, turn int
	table        *table
	seat         seat
	token        string
	random       *rand.Rand

	stream *wire.Stream
	hangUp func()
	// The latest version seen, round played and result seen.
	version        int64
	played, judged int
}

// sitDown joins and connects while it has a poster, which bounds how many arrive at once.
func (b *bot) sitDown(p *poster) {
	var joined struct{ PlayerID, Token string }
	body, err := p.expect(wire.Request{Path: b.table.JoinAll, Key: crypto.Text(), Body: fmt.Appendf(nil, `{"name":"Player %d"}`, b.number+1)})
	if err == nil {
		err = json.Unmarshal(body, &joined)
	}
	b.seat.PlayerID, b.token = joined.PlayerID, joined.Token
	var view *View
	if err == nil {
		view, err = b.connect()
	}
	if err != nil {
		b.fail(fmt.Errorf("seating player %d: %w", b.number+1, err))
		b.playing.Done()
		return
	}
	b.seated.Add(1)
	go b.watch(view)
}

// connect opens the stream and returns its first view.
func (b *bot) connect() (view *View, err error) {
	err = b.persist(func() error {
		conn, hangUp, err := b.dial(b.turn)
		if b.turn++; err != nil {
			return err
		}
		if b.stream, err = conn.Subscribe(b.table.Path("/stream")); err == nil {
			view, err = b.next()
		}
		if b.hangUp = hangUp; err != nil {
			hangUp()
		}
		return err
	})
	return view, err
}

func (b *bot) next() (*View, error) {
	event, err := b.stream.Next()
	if err != nil {
		return nil, err
	}
	return b.table.views.of(event)
}

func (b *bot) watch(view *View) {
	defer b.playing.Done()
	for b.see(view); !view.over(); b.see(view) {
		var err error
		if view, err = b.next(); err != nil {
			view, err = b.reconnect()
		}
		if err != nil {
			b.fail(fmt.Errorf("player %d cannot get its stream back: %w", b.number+1, err))
			return
		}
	}
}

func (b *bot) reconnect() (*View, error) {
	b.hangUp()
	view, err := b.connect()
	if err != nil {
		return nil, err
	}
	open := 0
	if view.Phase == "choosing" {
		open = view.Round
	}
	b.record(func(t *tally) {
		t.Dropped++
		t.Returns[open]++
		t.LastReturn = time.Now()
	})
	return view, nil
}

func (b *bot) see(view *View) {
	if view.Version < b.version {
		b.record(func(t *tally) { t.Backwards++ })
		return
	}
	b.version = view.Version
	if last := view.LastRound; last != nil && last.Round > b.judged {
		b.table.saw(last)
		if missed := last.Round - b.judged - 1; missed > 0 {
			b.record(func(t *tally) { t.MissedResults += missed })
		}
		b.judged = last.Round
		// The first seat of each match stands in for its host.
		if b.Rounds > 0 && b.judged >= b.Rounds && b.number < len(b.tables) && !view.over() {
			b.playing.Add(1)
			b.send(b.cancel)
		}
	}
	if view.Phase == "choosing" && view.Round > b.played && (b.Rounds == 0 || view.Round <= b.Rounds) {
		b.played = view.Round
		b.round.Store(max(b.round.Load(), int64(view.Round)))
		b.think(view.Round)
	}
}

func (b *bot) think(round int) {
	choice, delay := habits[b.random.IntN(len(habits))], time.Duration(b.random.Float64()*float64(b.Think))
	due := time.Now().Add(delay)
	b.playing.Add(1)
	time.AfterFunc(delay, func() {
		if b.ctx.Err() != nil {
			b.playing.Done()
			return
		}
		b.send(func(p *poster) { b.move(p, round, choice, due) })
	})
}

func (b *bot) move(p *poster, round int, choice string, due time.Time) {
	defer b.playing.Done()
	status, body, err := p.post(wire.Request{Path: b.table.choice, Token: b.token, Body: ChoiceBody(round, choice)})
	switch {
	case err == nil && status == http.StatusOK:
		b.moves.Add(1)
		b.record(func(t *tally) {
			b.seat.Moves = append(b.seat.Moves, make([]string, max(0, round-len(b.seat.Moves)))...)
			b.seat.Moves[round-1] = choice
			t.Waits = append(t.Waits, time.Since(due))
		})
	case err == nil && status == http.StatusConflict:
		b.record(func(t *tally) { t.Late++ })
	case err == nil:
		err = unexpected(status, body)
	}
	if err != nil {
		b.fail(fmt.Errorf("player %d's move in round %d: %w", b.number+1, round, err))
	}
}

// ChoiceBody is the body of a move.
func ChoiceBody(round int, choice string) []byte {
	return fmt.Appendf(nil, `{"round":%d,"choice":"%s"}`, round, choice)
}

func (b *bot) cancel(p *poster) {
	defer b.playing.Done()
	// A match that has just found its winner refuses, which is as good.
	if _, _, err := p.post(wire.Request{Path: b.table.Path("/cancel"), Token: b.table.Token}); err != nil {
		b.fail(err)
	}
}
