package load

import (
	"context"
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

// order tells a crowd which bots to play: seat n of the run sits in match n
// modulo their number.
type order struct {
	Sites    []string
	Matches  []Match
	From, To int
	Rounds   int
	Think    time.Duration
	Pool     int
	Sources  int
	Seed     uint64
}

// note is what a crowd reports as it goes. Its last has a Tally or an Error.
type note struct {
	Progress
	Tally *tally `json:",omitempty"`
	Error string `json:",omitempty"`
}

// tally is all that a crowd saw.
type tally struct {
	Seats []seat
	// Results are by match.
	Results [][]sighting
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

// sighting is a round's result, and when the last bot had it.
type sighting struct {
	Result
	Last time.Time
}

// table is a crowd's part of one match.
type table struct {
	Match
	views  views
	choice string // the path of a move

	mu      sync.Mutex
	results map[int]*sighting
}

// crowd is the bots of one process.
type crowd struct {
	order
	ctx    context.Context //nolint:containedctx // It is the life of every bot.
	fail   context.CancelCauseFunc
	sites  []*url.URL
	tables []*table
	jobs   chan func(*poster)
	// playing counts bots whose match is on, and requests yet to be answered.
	playing sync.WaitGroup

	seated, round, moves atomic.Int64

	mu    sync.Mutex
	tally tally
}

// runCrowd plays until its matches are over.
func runCrowd(ctx context.Context, o order, tell func(note)) {
	c := &crowd{order: o, jobs: make(chan func(*poster), 2*(o.To-o.From)), tally: tally{Returns: map[int]int{}}}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	defer c.fail(nil)
	for _, text := range o.Sites {
		site, _ := url.Parse(text) // It was printed from a URL.
		c.sites = append(c.sites, site)
	}
	for _, m := range o.Matches {
		c.tables = append(c.tables, &table{Match: m, choice: m.Path("/choice"), results: map[int]*sighting{}})
	}
	for n := range o.Pool {
		go (&poster{crowd: c, turn: n}).work()
	}
	bots := make([]*bot, o.To-o.From)
	for i := range bots {
		n := o.From + i
		match := n % len(o.Matches)
		bots[i] = &bot{crowd: c, number: n, turn: n, table: c.tables[match], seat: seat{Match: match}, random: rand.New(rand.NewPCG(o.Seed, uint64(n)))}
		c.playing.Add(1)
		c.send(bots[i].sitDown)
	}
	done := make(chan struct{})
	go func() { c.playing.Wait(); close(done) }()
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			tell(note{Progress: c.progress()})
		case <-c.ctx.Done():
			tell(note{Error: context.Cause(c.ctx).Error()})
			return
		case <-done:
			if c.ctx.Err() == nil {
				tell(note{Progress: c.progress(), Tally: c.finish(bots)})
				<-ctx.Done() // The streams stay open until the server's cost has been read.
				return
			}
		}
	}
}

func (c *crowd) progress() Progress {
	return Progress{Seated: c.seated.Load(), Round: c.round.Load(), Moves: c.moves.Load()}
}

func (c *crowd) finish(bots []*bot) *tally {
	for _, b := range bots {
		c.tally.Seats = append(c.tally.Seats, b.seat)
	}
	for _, t := range c.tables {
		var results []sighting
		for _, s := range t.results {
			results = append(results, *s)
		}
		c.tally.Results = append(c.tally.Results, results)
	}
	return &c.tally
}

// record changes the tally, or a bot's seat.
func (c *crowd) record(change func(*tally)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.tally)
}

func (c *crowd) send(job func(*poster)) {
	select {
	case c.jobs <- job:
	case <-c.ctx.Done():
	}
}

// dial spreads connections over sites and source addresses. The connection ends with the crowd.
func (c *crowd) dial(turn int) (conn *wire.Conn, hangUp func(), err error) {
	var dialer net.Dialer
	if c.Sources > 0 {
		dialer.LocalAddr = &net.TCPAddr{IP: net.IPv4(127, 0, 0, byte(1+turn/len(c.sites)%c.Sources))}
	}
	if conn, err = wire.Dial(c.ctx, dialer, c.sites[turn%len(c.sites)]); err != nil {
		return nil, nil, err
	}
	stop := context.AfterFunc(c.ctx, func() { _ = conn.Close() })
	return conn, func() { stop(); _ = conn.Close() }, nil
}

// persist repeats an attempt, as a page would, until it works or patience ends.
func (c *crowd) persist(attempt func() error) error {
	for began := time.Now(); ; {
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

func (t *table) saw(result *Result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.results[result.Round] == nil {
		t.results[result.Round] = &sighting{Result: *result}
	}
	t.results[result.Round].Last = time.Now()
}
