package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"parlor/eventstore"
)

const (
	// greetEvery is how often a node asks each other one how it is.
	greetEvery = 200 * time.Millisecond
	// greetLimit is how long a node has to answer before it counts as away.
	greetLimit = 3 * time.Second
)

// greeting is what a node says of itself. Nodes of any two versions must be able to read each other's.
type greeting struct {
	Place   int    `json:"place"`
	Size    int    `json:"size"`
	Version string `json:"version"`
	Format  int    `json:"format"`
	// Events and the values of Settings are hashes.
	Events   string            `json:"events"`
	Settings map[string]string `json:"settings"`
	// History is empty until the node has joined, and only until then does it give its Tip.
	History string         `json:"history"`
	Tip     eventstore.Tip `json:"tip"`
	Commit  int64          `json:"commit"`
	Leading bool           `json:"leading"`
	Streams int            `json:"streams"`
	// LacksTip, in an answer, says that the asking node has events that this one has not.
	LacksTip bool `json:"lacksTip"`
}

func shortHash(texts ...string) string {
	const length = 12
	sum := sha256.Sum256([]byte(strings.Join(texts, "\n")))
	return hex.EncodeToString(sum[:length])
}

func (n *Node) ownGreeting(ctx context.Context) (greeting, error) {
	mark := n.mark.Load()
	g := greeting{
		Place:    n.place,
		Size:     len(n.cfg.Peers),
		Version:  n.cfg.Version,
		Format:   eventstore.Format(),
		Events:   shortHash(n.cfg.Events...),
		Settings: map[string]string{},
		History:  mark.History,
		Commit:   mark.Number,
		Leading:  n.Leading(),
	}
	for name, value := range n.cfg.Settings {
		g.Settings[name] = shortHash(value)
	}
	if n.roles != nil {
		g.Streams = n.roles.Streams()
	}
	if g.History != "" {
		return g, nil
	}
	tip, err := n.tip(ctx)
	if err != nil {
		return greeting{}, err
	}
	g.Tip = tip
	return g, nil
}

// tip is zero before the log is open.
func (n *Node) tip(ctx context.Context) (eventstore.Tip, error) {
	n.storeMu.RLock()
	defer n.storeMu.RUnlock()
	if n.store == nil {
		return eventstore.Tip{}, nil
	}
	return n.store.Tip(ctx)
}

func (n *Node) extends(ctx context.Context, tip eventstore.Tip) (bool, error) {
	n.storeMu.RLock()
	defer n.storeMu.RUnlock()
	return n.store.Extends(ctx, tip)
}

// greetingFor is this node's answer to another's greeting.
func (n *Node) greetingFor(ctx context.Context, theirs greeting) (greeting, error) {
	own, err := n.ownGreeting(ctx)
	if err != nil {
		return greeting{}, err
	}
	extends, err := n.extends(ctx, theirs.Tip)
	if err != nil {
		return greeting{}, err
	}
	own.LacksTip = !extends
	return own, nil
}

func (n *Node) answerGreeting(w http.ResponseWriter, r *http.Request) {
	var theirs greeting
	if !readJSON(w, r, &theirs) {
		return
	}
	own, err := n.greetingFor(r.Context(), theirs)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	// A node that is refused stops at once, so this may be all that is ever heard of it.
	if slices.Contains(n.Others(), theirs.Place) {
		objection := n.objection(theirs.Place, theirs)
		if objection == nil && own.LacksTip && (own.History != "" || own.Tip.Position >= theirs.Tip.Position) {
			objection = errDiverged(n.cfg.Peers[theirs.Place], n.cfg.Addr)
		}
		n.logObjection(theirs.Place, objection)
	}
	_ = json.NewEncoder(w).Encode(own) // The other node notices.
}

// answer is the outcome of greeting a node.
type answer struct {
	greeting
	place int
	err   error
}

func (n *Node) greet(ctx context.Context, place int) answer {
	ctx, cancel := context.WithTimeout(ctx, greetLimit)
	defer cancel()
	own, err := n.ownGreeting(ctx)
	if err != nil {
		return answer{place: place, err: err}
	}
	theirs, err := Ask[greeting](ctx, n, place, "/greeting", own)
	return answer{greeting: theirs, place: place, err: err}
}

func (n *Node) greetAll(ctx context.Context) []answer {
	answers := make([]answer, len(n.Others()))
	var all sync.WaitGroup
	for i, place := range n.Others() {
		all.Go(func() { answers[i] = n.greet(ctx, place) })
	}
	all.Wait()
	return answers
}

// greetAgreeing returns the answers of the nodes that are not refused.
func (n *Node) greetAgreeing(ctx context.Context) []greeting {
	var greetings []greeting
	for _, answer := range n.greetAll(ctx) {
		if answer.err == nil && n.objection(answer.place, answer.greeting) == nil {
			greetings = append(greetings, answer.greeting)
		}
	}
	return greetings
}

// keepGreeting keeps what is known of another node current, and logs what changes.
func (n *Node) keepGreeting(ctx context.Context, place int) {
	addr := n.cfg.Peers[place]
	var absence, difference string
	for ; ; sleep(ctx, greetEvery) {
		answer := n.greet(ctx, place)
		if ctx.Err() != nil {
			return
		}
		if answer.err != nil {
			n.peers.lose(place, nil)
			if cause := causeOf(answer.err); cause != absence {
				absence = cause
				n.log.Warn("a node does not answer", "node", addr, "error", cause)
			}
			continue
		}
		if objection := n.objection(place, answer.greeting); objection != nil {
			n.peers.lose(place, objection)
			n.logObjection(place, objection)
			continue
		}
		n.peers.hear(place, answer.greeting)
		if absence != "" {
			absence = ""
			n.log.Info("a node answers", "node", addr, "version", answer.Version)
		}
		if flags := n.differingFlags(answer.greeting); flags != difference {
			difference = flags
			if flags != "" {
				n.log.Warn("a node has other flags than this one, and those of the node that leads apply", "node", addr, "flags", flags)
			}
		}
	}
}

// causeOf is the innermost error, which has no port number that changes with each try.
func causeOf(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

func (n *Node) differingFlags(g greeting) string {
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(n.cfg.Settings)) {
		if theirs, known := g.Settings[name]; known && theirs != shortHash(n.cfg.Settings[name]) {
			flags = append(flags, "--"+name)
		}
	}
	return strings.Join(flags, " ")
}
