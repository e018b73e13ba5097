package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// The targets of a match of a million.
const (
	millionRounds   = 3
	mostRoundTime   = 12 * time.Second
	mostResultDelay = 500 * time.Millisecond
	mostMillionMiB  = 1536
)

var options = [...]string{"rock", "paper", "scissors", "duck"}

// hugeMatch is one match that a feeder plays, beside a duel on the same server.
type hugeMatch struct {
	*bench
	load.Match
	server   *server
	operator string
	feeder   *feeder
	visitor  *visitor
	host     *load.Host
	duel     *duel
	seats    []fedSeat
	out      []bool // by seat
	lines    []line
}

func (b *bench) million(ctx context.Context) ([]line, error) {
	h := &hugeMatch{bench: b, operator: rand.Text()}
	var err error
	h.server, err = b.startParlor(ctx, h.flags()...)
	if err != nil {
		return nil, err
	}
	defer h.server.stop()
	h.feeder = newFeeder(h.server.Site)
	defer h.feeder.close()
	h.host = load.NewHost(h.server.Site, wire.Access{})
	defer h.host.Close()
	h.visitor = newVisitor(h.server.Site, nil)
	h.duel, err = startDuel(ctx, h.server.Site, wire.Access{})
	if err != nil {
		return nil, err
	}
	defer h.duel.Close()
	for _, part := range []func(context.Context) error{h.seat, h.playRounds, h.finish, h.restartAndRead, h.openReplay} {
		shown := len(h.lines)
		if err := part(ctx); err != nil {
			return nil, err
		}
		_ = writeTable(b.log, h.lines[shown:]) // It is only progress.
	}
	return h.lines, nil
}

func (h *hugeMatch) flags() []string {
	return append([]string{"--admin-token", h.operator}, trustLoopback...)
}

func (h *hugeMatch) add(lines ...line) { h.lines = append(h.lines, lines...) }

func (h *hugeMatch) peakMiB() float64 { return float64(h.server.Usage().Peak >> 20) }

// besideDuel returns how long something takes, and the longest wait of another match's move meanwhile.
func (h *hugeMatch) besideDuel(do func() error) (took, longestWait time.Duration, _ error) {
	done := make(chan error, 1)
	elapsed := make(chan time.Duration, 1)
	go func() {
		began := time.Now()
		err := do()
		elapsed <- time.Since(began)
		done <- err
	}()
	longestWait, err := h.duel.playUntil(done)
	return <-elapsed, longestWait, err
}

func waitLine(waits ...float64) line {
	return report("  the longest wait of another match's move, ms", waits...)
}

func (h *hugeMatch) seat(ctx context.Context) (err error) {
	h.Match, err = h.host.Create(ctx, h.operator, load.Pace{RoundSeconds: 120, ResultSeconds: 1})
	if err != nil {
		return err
	}
	count := 100 * min(h.players, 10_000)
	h.out = make([]bool, count)
	took, wait, err := h.besideDuel(func() (err error) {
		h.seats, err = h.feeder.join(ctx, h.Match, count)
		return err
	})
	h.add(report(fmt.Sprintf("%d seats fed in batches: joining, s", count), took.Seconds()), waitLine(milliseconds(wait)))
	return err
}

func (h *hugeMatch) playRounds(ctx context.Context) error {
	stream, err := subscribe(ctx, wire.Dialer{}, h.server.Site, h.Path("/stream"))
	if err != nil {
		return err
	}
	defer stream.Close()
	if err := h.host.Tell(ctx, h.Match, "/start"); err != nil {
		return err
	}
	var moves, results, waits, micros samples
	for round := 1; round <= millionRounds; round++ {
		if err := awaitFrame(stream, "choosing", round); err != nil {
			return err
		}
		cpuBefore := h.server.Usage().CPU
		var timing roundTiming
		_, wait, err := h.besideDuel(func() (err error) {
			timing, err = h.playRound(ctx, stream, round)
			return err
		})
		if err != nil {
			return fmt.Errorf("round %d: %w", round, err)
		}
		micros.add(microsEach(h.server.Usage().CPU-cpuBefore, len(h.seats)))
		moves.add(timing.moves.Seconds())
		results.add(milliseconds(timing.result))
		waits.add(milliseconds(wait))
	}
	h.add(
		report("A round's moves, all committed and counted, s", moves...).
			must(fmt.Sprint("each within ", mostRoundTime), slices.Max(moves) <= mostRoundTime.Seconds()),
		report("  from its last move to the result's frame, ms", results...).
			must(fmt.Sprint("each within ", mostResultDelay), slices.Max(results) <= milliseconds(mostResultDelay)),
		report("  the origin's CPU a move, µs", micros...),
		waitLine(waits...),
		report("  most memory so far, MiB", h.peakMiB()).must(fmt.Sprint("at most ", mostMillionMiB), h.peakMiB() <= mostMillionMiB),
	)
	return nil
}

func awaitFrame(stream *wire.Stream, phase string, round int) error {
	for {
		event, err := stream.Next()
		if err != nil {
			return err
		}
		if bytes.Contains(event.Data, fmt.Appendf(nil, `"phase":%q`, phase)) && bytes.Contains(event.Data, fmt.Appendf(nil, `"round":%d,"alive"`, round)) {
			return nil
		}
	}
}

type roundTiming struct {
	moves  time.Duration
	result time.Duration
}

// playRound has every seat move, ghosts too, in no order. A living player moves last, which closes the round.
func (h *hugeMatch) playRound(ctx context.Context, stream *wire.Stream, round int) (roundTiming, error) {
	var bodyOf [len(options)][]byte
	for i, option := range options {
		bodyOf[i] = load.ChoiceBody(round, option)
	}
	choices := make([]int, len(h.seats))
	for seat := range choices {
		choices[seat] = mathrand.N(len(options)) //nolint:gosec // It is no secret.
	}
	body := func(seat int) []byte { return bodyOf[choices[seat]] }
	order := mathrand.Perm(len(h.seats)) //nolint:gosec // Nor is this.
	i := slices.IndexFunc(order, func(seat int) bool { return !h.out[seat] })
	last := order[i]
	order = slices.Delete(order, i, i+1)
	before, err := h.host.View(ctx, h.Match)
	if err != nil {
		return roundTiming{}, err
	}

	began := time.Now()
	if err := h.feeder.choose(ctx, h.Match, h.seats, order, body); err != nil {
		return roundTiming{}, err
	}
	closing := time.Now()
	if err := h.feeder.choose(ctx, h.Match, h.seats, []int{last}, body); err != nil {
		return roundTiming{}, err
	}
	timing := roundTiming{moves: time.Since(began)}
	if err := awaitFrame(stream, "results", round); err != nil {
		return roundTiming{}, err
	}
	timing.result = time.Since(closing)
	return timing, h.checkRound(ctx, before, choices)
}

// checkRound holds a result against the moves that were acknowledged, and notes who is out.
func (h *hugeMatch) checkRound(ctx context.Context, before load.View, choices []int) error {
	after, err := h.host.View(ctx, h.Match)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	alive := 0
	for seat, choice := range choices {
		if h.out[seat] {
			continue
		}
		counts[options[choice]]++
		h.out[seat] = slices.Contains(after.LastRound.Out, options[choice])
		if !h.out[seat] {
			alive++
		}
	}
	// Beside the moves there is the close, and perhaps the next round's opening.
	events := int(after.Version-before.Version) - 1 - (after.Round - before.Round)
	if events != len(choices) || alive != after.Alive || !maps.Equal(counts, after.LastRound.Counts) {
		return fmt.Errorf("%d moves with %v leave %d alive, but the server has %d with %v and %d",
			len(choices), counts, alive, events, after.LastRound.Counts, after.Alive)
	}
	return nil
}

func (h *hugeMatch) finish(ctx context.Context) error {
	took, wait, err := h.besideDuel(func() error { return h.visitor.tell(ctx, h.Match, "/finish", nil) })
	if err != nil {
		return err
	}
	h.add(report("The finish, with everyone's rank, s", took.Seconds()), waitLine(milliseconds(wait)))
	took, wait, err = h.besideDuel(func() error { return h.awaitStatistics(ctx) })
	h.add(report("Entering the statistics, s", took.Seconds()), waitLine(milliseconds(wait)), report("  most memory so far, MiB", h.peakMiB()))
	return err
}

func (h *hugeMatch) awaitStatistics(ctx context.Context) error {
	for ctx.Err() == nil {
		reply, err := h.visitor.send(ctx, http.MethodGet, "/api/stats/matches", h.operator, nil)
		if err != nil || bytes.Contains(reply, []byte(`"draw"`)) {
			return err
		}
		time.Sleep(500 * time.Millisecond)
	}
	return ctx.Err()
}

func (h *hugeMatch) restartAndRead(ctx context.Context) error {
	address := h.server.Site.Host
	h.server.Kill()
	restart := func() (err error) {
		h.server.Process, err = child.Parlor(ctx, "origin", address, h.parlor, append([]string{"serve", "--data", h.server.dir}, h.flags()...)...)
		return err
	}
	read := func(route, want string) func() error {
		return func() error {
			reply, err := h.visitor.send(ctx, http.MethodGet, h.Path(route), h.Token, nil)
			if err == nil && !bytes.Contains(reply, []byte(want)) {
				return errors.New(route + " lacks " + want)
			}
			return err
		}
	}
	story := func(seat int) func() error {
		return read("/story?playerId="+h.seats[seat].id, fmt.Sprintf(`"of":%d`, len(h.seats)))
	}
	for _, step := range []struct {
		measure string
		do      func() error
	}{
		{"A restart after a kill, s", restart},
		{"  then all the standings, s", read("/standings", `"rank":1,`)},
		{"  then one player's story, s", story(0)},
		{"  and another's, s", story(1)},
	} {
		began := time.Now()
		if err := step.do(); err != nil {
			return err
		}
		h.add(report(step.measure, time.Since(began).Seconds()))
	}
	h.add(report("  most memory since the restart, MiB", h.peakMiB()))
	return nil
}

// openReplay comes last, since it reads every event into memory.
func (h *hugeMatch) openReplay(ctx context.Context) error {
	began := time.Now()
	_, err := h.visitor.send(ctx, http.MethodGet, "/replay/"+h.ID, h.Token, nil)
	h.add(report("Its replay's page, s", time.Since(began).Seconds()), report("  most memory, MiB", h.peakMiB()))
	return err
}
