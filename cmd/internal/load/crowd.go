package load

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"parlor/cmd/internal/wire"
)

// crowdConfig tells a crowd which bots to play: seat n of the run sits in match n
// modulo their number.
type crowdConfig struct {
	Sites []string
	wire.Access
	Phones      bool
	Connections int
	Matches     []Match
	From        int
	To          int
	Rounds      int
	Think       time.Duration
	Pool        int
	Sources     int
	Seed        uint64
}

// update is what a crowd reports as it goes. One has Observations, or its last an Error.
type update struct {
	Progress
	Observations *observations `json:",omitempty"`
	Error        string        `json:",omitempty"`
}

// observations is all that a crowd saw.
type observations struct {
	Seats []seat
	// Results are by match.
	Results [][]seenResult
	// Waits is how long each acknowledged move took from the moment it was due.
	Waits []time.Duration
	Troubles
	// Returns counts the bots that got their stream back, by the round that was
	// then open for moves, or under 0 if none was.
	Returns    map[int]int
	LastReturn time.Time
}

// seat is one bot's record.
type seat struct {
	Match    int
	PlayerID string
	// Moves has the acknowledged choice of each round, or "".
	Moves []string
}

// seenResult is a round's result, and when the last bot had it.
type seenResult struct {
	Result
	Last time.Time
}

// crowdMatch is a crowd's part of one match.
type crowdMatch struct {
	Match
	viewCache viewCache
	choice    string // the path of a move

	mu      sync.Mutex
	results map[int]*seenResult
}

// crowd is the bots of one process.
type crowd struct {
	crowdConfig
	ctx          context.Context //nolint:containedctx // Cancelling it ends every bot.
	fail         context.CancelCauseFunc
	sites        []*url.URL
	dialer       wire.Dialer
	scripts      scripts
	crowdMatches []*crowdMatch
	jobs         chan func(*poster)
	// playing counts bots whose match is on, and requests yet to be answered.
	playing sync.WaitGroup

	seated   atomic.Int64
	round    atomic.Int64
	moves    atomic.Int64
	followed atomic.Int64
	lastLive atomic.Int64

	mu           sync.Mutex
	observations observations
}

// runCrowd plays its matches. The streams stay open until ctx ends, so that the server's cost can be read.
func runCrowd(ctx context.Context, o crowdConfig, notify func(update)) {
	c := &crowd{
		crowdConfig:  o,
		jobs:         make(chan func(*poster), 2*(o.To-o.From)),
		observations: observations{Returns: map[int]int{}},
	}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	defer c.fail(nil)
	c.dialer = o.Dialer()
	c.scripts.imports = map[string][]string{}
	for _, text := range o.Sites {
		site, _ := url.Parse(text) // It was printed from a URL.
		c.sites = append(c.sites, site)
	}
	for _, m := range o.Matches {
		c.crowdMatches = append(c.crowdMatches, &crowdMatch{
			Match:   m,
			choice:  m.Path("/choice"),
			results: map[int]*seenResult{},
		})
	}
	for n := range o.Pool {
		go (&poster{crowd: c, dialNumber: n}).work()
	}
	bots := make([]*bot, o.To-o.From)
	for i := range bots {
		n := o.From + i
		match := n % len(o.Matches)
		bots[i] = &bot{
			crowd:      c,
			number:     n,
			dialNumber: n,
			crowdMatch: c.crowdMatches[match],
			seat:       seat{Match: match},
			random:     rand.New(rand.NewPCG(o.Seed, uint64(n))),
		}
		if o.Phones {
			bots[i].phone = newPhone(c, n)
		}
		c.playing.Add(1)
		c.send(bots[i].join)
	}
	c.report(bots, notify)
}

// report sends the progress until the crowd ends, and the observations once all bots have played.
func (c *crowd) report(bots []*bot, notify func(update)) {
	played := make(chan struct{}, 1)
	go func() {
		c.playing.Wait()
		played <- struct{}{}
	}()
	ticks := time.Tick(100 * time.Millisecond)
	for {
		select {
		case <-ticks:
			notify(update{Progress: c.progress()})
		case <-c.ctx.Done():
			notify(update{Error: context.Cause(c.ctx).Error()})
			return
		case <-played:
			if c.ctx.Err() == nil {
				notify(update{Progress: c.progress(), Observations: c.finish(bots)})
			}
		}
	}
}

func (c *crowd) progress() Progress {
	return Progress{
		Seated:   c.seated.Load(),
		Round:    c.round.Load(),
		Moves:    c.moves.Load(),
		Followed: c.followed.Load(),
		LastLive: c.lastLive.Load(),
	}
}

func (c *crowd) finish(bots []*bot) *observations {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range bots {
		c.observations.Seats = append(c.observations.Seats, b.seat)
	}
	for _, m := range c.crowdMatches {
		var results []seenResult
		for _, s := range m.results {
			results = append(results, *s)
		}
		c.observations.Results = append(c.observations.Results, results)
	}
	return new(c.observations)
}

// record changes the observations, or a bot's seat.
func (c *crowd) record(change func(*observations)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.observations)
}

func (c *crowd) send(job func(*poster)) {
	select {
	case c.jobs <- job:
	case <-c.ctx.Done():
	}
}

// dial connects by the site and the source address that dialNumber picks, so
// that consecutive numbers spread the load. The connection ends with the crowd.
func (c *crowd) dial(dialNumber int, sessions tls.ClientSessionCache) (conn *wire.Conn, closeConn func(), err error) {
	dialer := c.dialer
	dialer.Sessions = sessions
	if c.Sources > 0 {
		dialer.LocalAddr = &net.TCPAddr{IP: net.IPv4(127, 0, 0, byte(1+dialNumber/len(c.sites)%c.Sources))}
	}
	conn, err = wire.Dial(c.ctx, dialer, c.sites[dialNumber%len(c.sites)])
	if err != nil {
		return nil, nil, err
	}
	stop := context.AfterFunc(c.ctx, func() { _ = conn.Close() })
	closeConn = func() {
		stop()
		_ = conn.Close()
	}
	return conn, closeConn, nil
}

// retry repeats an attempt, as a page would, until it works or wire.Patience has passed.
func (c *crowd) retry(attempt func() error) error {
	began := time.Now()
	for {
		err := attempt()
		if errors.Is(err, syscall.EMFILE) {
			return fmt.Errorf("%w: raise the limit (ulimit -n), or add --processes", err)
		}
		if err == nil || time.Since(began) > wire.Patience {
			return err
		}
		select {
		case <-c.ctx.Done():
			return err
		case <-time.After(100*time.Millisecond + rand.N(400*time.Millisecond)):
		}
	}
}

func (m *crowdMatch) recordResult(result *Result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.results[result.Round] == nil {
		m.results[result.Round] = &seenResult{Result: *result}
	}
	m.results[result.Round].Last = time.Now()
}
