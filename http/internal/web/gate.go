package web

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
)

// SmallBytes is the most that a small job takes in.
const SmallBytes = 64 << 10

// The bounds on the jobs in one lane, running or waiting.
const (
	maxRoomJobs    = 16
	maxAddressJobs = 64
	// Past maxJobs, only an address that has none gets in.
	maxJobs = 512
	maxWait = 30 * time.Second
)

const (
	// bodyTime is how long a large body has to arrive once it is admitted.
	bodyTime = time.Minute
	// bodyPlaceKey finds, in a request's context, the function that gives up its body's place.
	bodyPlaceKey = "bodyPlace"
)

var errBusy = domain.Refuse(domain.Unavailable, "refusal.busy")

// gate admits all the heavy work that a host can cause: uploads, exports and replays.
// No address and no room can fill a lane, and small jobs never wait for large ones.
type gate struct {
	// bodies bounds memory. It is apart from the work, which must never wait for a client.
	bodies *lane
	small  *lane
	large  *lane
}

func newGate() gate {
	return gate{
		bodies: newLane(places{all: 8, address: 3, room: 2}),
		small:  newLane(places{all: 4, address: 2, room: 1}),
		large:  newLane(places{all: 2, address: 1, room: 1}),
	}
}

// Job says whose turn a piece of heavy work takes.
type Job struct {
	Large bool
	// Continued marks a later part of a download. It waits however long the queue, since a refusal would cut the file.
	Continued bool

	address string
	room    string
}

// NewJob returns a small job of a request's address and a stream's room. Check the
// sender first, or a stranger could use up the room's turns.
func (s *Site) NewJob(c echo.Context, stream string) Job {
	job := Job{address: s.Address(c), room: stream}
	// Whatever the failure, the work itself will meet it and report it.
	if found, err := s.Engine.Log().Stream(Context(c), stream); err == nil {
		job.room = found.Family()
	}
	return job
}

// Work waits for a job's turn, and calls work, which must neither read from the client nor write to it.
func (s *Site) Work(c echo.Context, job Job, work func() error) error {
	lane := s.gate.small
	if job.Large {
		lane = s.gate.large
	}
	leave, err := lane.enter(Context(c), job)
	if err != nil {
		return err
	}
	defer leave()
	return work()
}

// AdmitBody waits until there is room for a request's body, if that is large or of unknown
// length. The request keeps its place until it is answered, as the reply may be as large.
func (s *Site) AdmitBody(c echo.Context, job Job) error {
	if length := c.Request().ContentLength; length >= 0 && length <= SmallBytes {
		return nil
	}
	leave, err := s.gate.bodies.enter(Context(c), job)
	if err != nil {
		return err
	}
	c.Set(bodyPlaceKey, leave)
	_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(bodyTime)) // The server's own deadline stands.
	return nil
}

func releaseBody(c echo.Context) {
	if leave, ok := c.Get(bodyPlaceKey).(func()); ok {
		leave()
	}
}

// places is how many jobs may run at once: in all, from one address, and for one room.
type places struct {
	all     int
	address int
	room    int
}

// lane runs jobs in turns: between addresses, and within an address between rooms.
type lane struct {
	places places

	mu        sync.Mutex
	running   int
	waiting   []*waiter // oldest first
	addresses senders
	rooms     senders
	turns     int
}

// sender is an address or a room that has jobs in a lane.
type sender struct {
	jobs    int
	running int
	// turn is its place in line. It goes to the back when it arrives, and whenever one of its jobs ends.
	turn int
}

type senders map[string]*sender

func (s senders) jobs(key string) int {
	if s[key] == nil {
		return 0
	}
	return s[key].jobs
}

func (s senders) add(key string, turn int) *sender {
	if s[key] == nil {
		s[key] = &sender{turn: turn}
	}
	s[key].jobs++
	return s[key]
}

func (s senders) remove(key string) {
	s[key].jobs--
	if s[key].jobs == 0 {
		delete(s, key)
	}
}

type waiter struct {
	job     Job
	address *sender
	room    *sender
	started chan struct{}
}

func (w *waiter) before(other *waiter) bool {
	if w.address != other.address {
		return w.address.turn < other.address.turn
	}
	return w.room.turn < other.room.turn
}

func newLane(p places) *lane { return &lane{places: p, addresses: senders{}, rooms: senders{}} }

// enter waits for a job's turn, and returns the function that ends it.
func (l *lane) enter(ctx context.Context, job Job) (leave func(), err error) {
	w, err := l.add(job)
	if err != nil {
		return nil, err
	}
	if !job.Continued {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, maxWait, errBusy)
		defer cancel()
	}
	select {
	case <-w.started:
		return func() { l.remove(w) }, nil
	case <-ctx.Done():
		l.remove(w)
		return nil, context.Cause(ctx)
	}
}

func (l *lane) add(job Job) (*waiter, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !job.Continued && l.fullFor(job) {
		return nil, errBusy
	}
	l.turns++
	w := &waiter{
		job:     job,
		address: l.addresses.add(job.address, l.turns),
		room:    l.rooms.add(job.room, l.turns),
		started: make(chan struct{}),
	}
	l.waiting = append(l.waiting, w)
	l.startJobs()
	return w, nil
}

func (l *lane) fullFor(job Job) bool {
	own := l.addresses.jobs(job.address)
	crowded := l.running+len(l.waiting) >= maxJobs
	return own >= maxAddressJobs || l.rooms.jobs(job.room) >= maxRoomJobs || crowded && own > 0
}

// remove takes a job out of the lane, whether it has started or not.
func (l *lane) remove(w *waiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.waiting, w); i >= 0 {
		l.waiting = slices.Delete(l.waiting, i, i+1)
	} else {
		l.running--
		l.turns++
		for _, s := range []*sender{w.address, w.room} {
			s.running--
			s.turn = l.turns
		}
	}
	l.addresses.remove(w.job.address)
	l.rooms.remove(w.job.room)
	l.startJobs()
}

// startJobs fills the free places. The caller holds mu.
func (l *lane) startJobs() {
	for l.running < l.places.all {
		i := l.next()
		if i < 0 {
			return
		}
		w := l.waiting[i]
		l.waiting = slices.Delete(l.waiting, i, i+1)
		l.running++
		w.address.running++
		w.room.running++
		close(w.started)
	}
}

// next is the index of the waiter whose turn it is, or -1 if none may start.
func (l *lane) next() int {
	best := -1
	for i, w := range l.waiting {
		mayStart := w.address.running < l.places.address && w.room.running < l.places.room
		if mayStart && (best < 0 || w.before(l.waiting[best])) {
			best = i
		}
	}
	return best
}
