package engine

import (
	"slices"
	"strings"
	"sync"
	"time"

	"parlor/domain"
)

// club is the smallest parent. It has members' names.
type club struct {
	names map[string]string
	// made has the id of each child that was made on this state.
	made []string
	mu   sync.Mutex // guards made, which readers add to
	// onApply, if set, is called by the children made from now on, at each of their own events.
	onApply func()
}

func (c *club) Apply(event domain.Event, _ time.Time) {
	switch e := event.(type) {
	case *joined:
		c.names[e.Member] = e.Name
	case *forgot:
		for _, member := range e.Members {
			delete(c.names, member)
		}
	}
}

func (*club) Audit(domain.Event, time.Time) error { return nil }

type joined struct {
	Member string
	Name   string `json:"-"`
	Alias  string `json:",omitempty"`
}

func (*joined) EventType() string { return "Joined" }

func (e *joined) Vault() (string, map[string]*string) {
	return e.Member, map[string]*string{"name": &e.Name}
}

func (e *joined) Aliases() []string { return strings.Fields(e.Alias) }

type forgot struct{ Members, Rounds []string }

func (*forgot) EventType() string { return "Forgot" }

func (e *forgot) Erases() domain.Erasure {
	return domain.Erasure{Subjects: e.Members, Streams: e.Rounds}
}

// movedOn is the parent's event that ends a round for the next.
type movedOn struct{}

func (*movedOn) EventType() string { return "MovedOn" }

// tidied is a parent's event that changes no view.
type tidied struct{}

func (*tidied) EventType() string { return "Tidied" }

// said is a child's event with a text.
type said struct {
	Member string
	Text   string `json:"-"`
}

func (*said) EventType() string { return "Said" }

func (e *said) Vault() (string, map[string]*string) {
	return e.Member, map[string]*string{"text": &e.Text}
}

// round is a counter that lives in a club. It exempts whatever rings or ends it.
type round struct {
	counter
	id   string
	club *club
	// seen has the type of each event that it has taken in.
	seen    []string
	version int64
	onApply func()
}

var roundKind = domain.Kind{
	Name:   "round",
	Events: []func() domain.Event{domain.Blank[noted], domain.Blank[said]},
	Parent: &domain.ParentKind{
		Name:     "club",
		Events:   []func() domain.Event{domain.Blank[joined], domain.Blank[forgot], domain.Blank[movedOn], domain.Blank[tidied]},
		New:      func(string) domain.State { return &club{names: map[string]string{}} },
		StreamID: func(first string) string { return "club:" + first },
	},
	NewChild: func(parent domain.State, id string) domain.Child {
		c := parent.(*club)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.made = append(c.made, id)
		return &round{id: id, club: c, onApply: c.onApply}
	},
}

func (r *round) Apply(event domain.Event, at time.Time) {
	r.seen = append(r.seen, event.EventType())
	switch event.(type) {
	case *tidied:
		return
	case *movedOn:
		if r.ending == "" {
			r.ending = "superseded"
		}
	case *noted:
		if r.onApply != nil {
			r.onApply()
		}
	}
	r.version++
	r.counter.Apply(event, at)
}

func (r *round) Version() int64 { return r.version }
func (*round) Started() bool    { return false }

func (*round) Exempt(events []domain.Event) bool {
	e, ok := events[0].(*noted)
	return ok && (e.Rang || e.Ending != "")
}

func inRound(id string, events ...domain.Event) Request {
	return Request{To: OrNew(roundKind, id), Command: emit(events...)}
}

func inLatest(id string, events ...domain.Event) Request {
	return Request{To: Latest(id), Command: emit(events...)}
}

func playAgain(id, next string, events ...domain.Event) Request {
	return Request{To: Latest(id), Command: commandFunc(func(*counter) (domain.Decision, error) {
		return domain.Decision{Events: []domain.Event{&movedOn{}}, Next: &domain.Successor{ID: next, Events: events}}, nil
	})}
}

func tickets(count int) (events []domain.Event) {
	for range count {
		events = append(events, &noted{Add: 1})
	}
	return events
}

// inspect lends a round to a function.
func (r *fixture) inspect(ref Ref, look func(*round)) {
	r.t.Helper()
	check(r.t, Check(r.t.Context(), r.Engine, ref, func(game domain.Aggregate, _ time.Time) error {
		look(game.(*round))
		return nil
	}))
}

func (r *fixture) wantSeen(ref Ref, want string) {
	r.t.Helper()
	var got string
	r.inspect(ref, func(round *round) { got = round.id + ": " + strings.Join(round.seen, " ") })
	if got != want {
		r.t.Fatalf("got %q, want %q", got, want)
	}
}

// wantMade requires that exactly these children were made since the family was loaded.
func (r *fixture) wantMade(id string, want ...string) {
	r.t.Helper()
	var got []string
	r.inspect(Latest(id), func(round *round) { got = slices.Clone(round.club.made) })
	if !slices.Equal(got, want) {
		r.t.Fatalf("the children %q were made, want %q", got, want)
	}
}

// published records what the engine hands out.
type published []string

func (p *published) listen(r *fixture) {
	r.cfg.Publish = func(game domain.Aggregate, _ time.Time) { *p = append(*p, game.(*round).id) }
	r.cfg.Erased = func(domain.State) { *p = append(*p, "erased") }
}

func (p *published) want(r *fixture, want string) {
	r.t.Helper()
	if got := strings.Join(*p, " "); got != want {
		r.t.Fatalf("%q was published, want %q", got, want)
	}
	*p = nil
}
