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

// choiceOdds are the odds of each choice.
var choiceOdds = [...]string{"rock", "rock", "paper", "paper", "scissors", "scissors", "duck"}

// bot is one player, who plays on as a ghost.
type bot struct {
	*crowd
	number     int
	dialNumber int
	crowdMatch *crowdMatch
	seat       seat
	token      string
	random     *rand.Rand
	phone      *phone // nil for a bare bot

	stream    *wire.Stream
	closeConn func()
	// The latest version seen, round played and result seen.
	version    int64
	played     int
	lastResult int
}

// join takes a seat and opens the stream. It keeps its poster for both, which
// bounds how many bots arrive at once.
func (b *bot) join(p *poster) {
	err := b.takeSeat(p)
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

func (b *bot) takeSeat(p *poster) (err error) {
	name := fmt.Sprint("Player ", b.number+1)
	if b.phone != nil {
		b.seat.PlayerID, err = b.phone.join(b.crowdMatch.Match, name)
		return err
	}
	var joined struct {
		PlayerID string
		Token    string
	}
	body, err := p.expect(wire.Request{
		Path: b.crowdMatch.JoinAll,
		Key:  crypto.Text(),
		Body: fmt.Appendf(nil, `{"name":%q}`, name),
	})
	if err == nil {
		err = json.Unmarshal(body, &joined)
	}
	b.seat.PlayerID = joined.PlayerID
	b.token = joined.Token
	return err
}

func (b *bot) subscribe(path string) (stream *wire.Stream, end func(), err error) {
	if b.phone != nil {
		return b.phone.subscribe(path)
	}
	conn, closeConn, err := b.dial(b.dialNumber, nil)
	b.dialNumber++
	if err != nil {
		return nil, nil, err
	}
	stream, err = conn.Subscribe(path, "")
	if err != nil {
		closeConn()
	}
	return stream, closeConn, err
}

// connect opens the stream and returns its first view.
func (b *bot) connect() (view *View, err error) {
	err = b.retry(func() error {
		b.stream, b.closeConn, err = b.subscribe(b.crowdMatch.Path("/stream"))
		if err != nil {
			return err
		}
		view, err = b.next()
		if err != nil {
			b.closeConn()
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
	return b.crowdMatch.viewCache.of(event)
}

func (b *bot) watch(view *View) {
	b.handleView(view)
	for !view.over() {
		var err error
		view, err = b.next()
		if err != nil {
			view, err = b.reconnect()
		}
		if err != nil {
			b.fail(fmt.Errorf("player %d cannot get its stream back: %w", b.number+1, err))
			b.playing.Done()
			return
		}
		b.handleView(view)
	}
	b.playing.Done()
	if b.phone == nil {
		return
	}
	if err := b.playAgain(view); err != nil {
		b.fail(fmt.Errorf("player %d cannot follow Play again: %w", b.number+1, err))
	}
}

func (b *bot) reconnect() (*View, error) {
	b.closeConn()
	view, err := b.connect()
	if err != nil {
		return nil, err
	}
	open := 0
	if view.Phase == "choosing" {
		open = view.Round
	}
	b.record(func(seen *observations) {
		seen.Dropped++
		seen.Returns[open]++
		seen.LastReturn = time.Now()
	})
	return view, nil
}

func (b *bot) handleView(view *View) {
	if view.Version < b.version {
		b.record(func(seen *observations) { seen.Backwards++ })
		return
	}
	b.version = view.Version
	if last := view.LastRound; last != nil && last.Round > b.lastResult {
		b.crowdMatch.recordResult(last)
		if missed := last.Round - b.lastResult - 1; missed > 0 {
			b.record(func(seen *observations) { seen.MissedResults += missed })
		}
		b.lastResult = last.Round
		// The first seat of each match stands in for its host.
		if b.Rounds > 0 && b.lastResult >= b.Rounds && b.number < len(b.crowdMatches) && !view.over() {
			b.playing.Add(1)
			b.send(b.cancel)
		}
	}
	if view.Phase == "choosing" && view.Round > b.played && (b.Rounds == 0 || view.Round <= b.Rounds) {
		b.played = view.Round
		b.round.Store(max(b.round.Load(), int64(view.Round)))
		b.scheduleMove(view.Round)
	}
}

func (b *bot) scheduleMove(round int) {
	choice := choiceOdds[b.random.IntN(len(choiceOdds))]
	delay := time.Duration(b.random.Float64() * float64(b.Think))
	due := time.Now().Add(delay)
	b.playing.Add(1)
	time.AfterFunc(delay, func() {
		if b.ctx.Err() != nil {
			b.playing.Done()
			return
		}
		if b.phone != nil {
			b.move(b.phone.post, round, choice, due)
			return
		}
		b.send(func(p *poster) { b.move(p.post, round, choice, due) })
	})
}

func (b *bot) move(post func(wire.Request) (int, []byte, error), round int, choice string, due time.Time) {
	defer b.playing.Done()
	status, body, err := post(wire.Request{Path: b.crowdMatch.choice, Token: b.token, Body: ChoiceBody(round, choice)})
	switch {
	case err == nil && status == http.StatusOK:
		b.moves.Add(1)
		b.record(func(seen *observations) {
			b.seat.Moves = append(b.seat.Moves, make([]string, max(0, round-len(b.seat.Moves)))...)
			b.seat.Moves[round-1] = choice
			seen.Waits = append(seen.Waits, time.Since(due))
		})
	case err == nil && status == http.StatusConflict:
		b.record(func(seen *observations) { seen.Late++ })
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
	// A match that has just found its winner refuses, which is fine.
	if _, _, err := p.post(wire.Request{Path: b.crowdMatch.Path("/cancel"), Token: b.crowdMatch.Token}); err != nil {
		b.fail(err)
	}
}

// playAgain waits for a rematch, and follows it as the script that the server sent would.
func (b *bot) playAgain(view *View) error {
	msPerPlayer, err := b.scripts.followSpread()
	if err != nil {
		return err
	}
	for view.Next == "" {
		view, err = b.next()
		if err != nil {
			return err
		}
	}
	waitMs := b.random.Float64() * float64(view.Players) * msPerPlayer
	select {
	case <-time.After(time.Duration(waitMs * float64(time.Millisecond))):
	case <-b.ctx.Done():
		return nil
	}
	b.closeConn()
	b.stream, _, err = b.phone.subscribe(Match{ID: view.Next}.Path("/stream"))
	if err != nil {
		return err
	}
	if _, err := b.stream.Next(); err != nil {
		return err
	}
	b.lastLive.Store(time.Now().UnixMicro())
	b.followed.Add(1)
	return nil
}
