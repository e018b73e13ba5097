// Package tour sends a request to every route of a server, and reads what each costs it.
// The cases are one table, which is played from top to bottom on seeded inputs.
package tour

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"time"
)

// Case is one timed request. In Query and Body, $name stands for a value that an earlier
// case has kept, and so does a parameter in Route.
type Case struct {
	// Route is a pattern of the route table, with … for /api/matches/:id.
	Route string
	// Note tells the cases of one route apart.
	Note string
	// As names the token to send. "browser" sends the cookies that it was given.
	As    string
	Query string
	// Body is JSON, a form, or the name of a file.
	Body string
	// Status is what the answer must have, if not 200.
	Status int
	// Has is a text that the answer must have, where its status does not tell.
	Has string
	// Keep lists name=path pairs, each a place in the JSON answer. Of a URL, the end is kept.
	Keep string
	// Before prepares the request, and is not timed.
	Before func(*tour)
	// Once marks a GET whose first time is what counts. A POST is always sent once.
	Once bool
	// Whole marks a request whose job is the whole input, however short its answer.
	Whole bool
}

// Cases is the table.
var Cases = slices.Concat(siteCases, ducksCases, guestCases, undercoverCases, democracyCases, operatorCases)

// Pattern is the case's route as the server lists it.
func (c Case) Pattern() string { return strings.Replace(c.Route, "…", "/api/matches/:id", 1) }

// Name is unique in the table.
func (c Case) Name() string {
	if c.Note == "" {
		return c.Route
	}
	return c.Route + ", " + c.Note
}

// Site is a server on a folder that parlor demo has filled. It trusts loopback as a
// proxy, lets webhooks reach it, and has Outside as its OpenID provider.
type Site struct {
	URL        string
	AdminToken string
	Outside    *Outside
	// CPU waits until the server is idle, and returns all the CPU that it has used.
	CPU func() time.Duration
	// Restart starts the server again at the same URL.
	Restart func() error
}

// MinPlayers is the smallest hall that the cases can be played in.
const MinPlayers = 40

// Options set the size of a tour.
type Options struct {
	// Players is the size of a hall. The other inputs are in proportion to it.
	Players int
	Seed    uint64
	// Reads is how often a GET is sent.
	Reads int
}

// Cost is what one case took.
type Cost struct {
	// CPU is a median, and includes the work that a request leaves behind.
	CPU time.Duration
	// Bytes is the size of the answer, and Sent its size on the wire.
	Bytes int
	Sent  int
}

// tour is the state of one pass through the table.
type tour struct {
	Site
	Options
	ctx     context.Context //nolint:containedctx // It lasts for one call of Run.
	random  *rand.Rand
	client  *http.Client
	browser *http.Client
	values  map[string]string
	files   map[string]file
	// tokens has the players' tokens by their ids, and seats the latest crowd's ids.
	tokens map[string]string
	seats  []string
	// err is the first failure of the current case.
	err error
}

// Run plays the table, and returns the costs by the cases' names. It goes on after
// a case that fails, since another build may lack a route.
func Run(ctx context.Context, site Site, o Options) (map[string]Cost, []error) {
	transport := &http.Transport{MaxIdleConnsPerHost: crowdConnections}
	defer transport.CloseIdleConnections()
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	jar, _ := cookiejar.New(nil) // It cannot fail.
	t := &tour{
		Site:    site,
		Options: o,
		ctx:     ctx,
		random:  rand.New(rand.NewPCG(o.Seed, 0)), //nolint:gosec // The inputs must be repeatable.
		client:  &http.Client{Transport: transport, CheckRedirect: stay},
		browser: &http.Client{Transport: transport, CheckRedirect: stay, Jar: jar},
		values:  map[string]string{"admin": site.AdminToken, "hook": site.Outside.URL + hookPath},
		tokens:  map[string]string{},
	}
	t.makeFiles()
	costs := map[string]Cost{}
	var failures []error
	for _, c := range Cases {
		t.err = ctx.Err()
		cost := t.measure(c)
		if t.err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.Name(), t.err))
			continue
		}
		costs[c.Name()] = cost
	}
	return costs, failures
}

func (t *tour) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *tour) measure(c Case) Cost {
	t.prepare(c)
	times := t.Reads
	if c.Once || !strings.HasPrefix(c.Route, http.MethodGet) {
		times = 1
	}
	var got answer
	var samples []time.Duration
	before := t.CPU()
	for range times {
		got = t.ask(c)
		after := t.CPU()
		samples = append(samples, after-before)
		before = after
	}
	slices.Sort(samples)
	return Cost{CPU: samples[(times-1)/2], Bytes: len(got.body), Sent: got.sent}
}

func (t *tour) prepare(c Case) {
	if c.Before != nil {
		c.Before(t)
	}
}

// do plays a case without timing it.
func (t *tour) do(c Case) answer {
	t.prepare(c)
	return t.ask(c)
}

// ask sends a case's request, and keeps what it names.
func (t *tour) ask(c Case) answer {
	got, err := t.send(c, t.values[c.As])
	if err != nil {
		t.fail(err)
		return answer{}
	}
	for pair := range strings.FieldsSeq(c.Keep) {
		name, path, _ := strings.Cut(pair, "=")
		value := got.at(path)
		if value == "" {
			t.fail(errors.New("the answer has no " + path))
		}
		t.values[name] = endOf(value)
	}
	return got
}

// endOf is the token or the id that a URL ends with.
func endOf(value string) string { return value[strings.LastIndexAny(value, "/=")+1:] }

// first is a Before that sends some requests.
func first(cases ...Case) func(*tour) {
	return func(t *tour) {
		for _, c := range cases {
			t.do(c)
		}
	}
}

// set is a Before that gives a name a value.
func set(name, value string) func(*tour) {
	return func(t *tour) { t.values[name] = t.expand(value) }
}

func restart(t *tour) {
	t.client.CloseIdleConnections()
	t.fail(t.Restart())
}
