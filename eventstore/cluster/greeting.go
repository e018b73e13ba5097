package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"parlor/eventstore"
)

const (
	greetEvery = 200 * time.Millisecond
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

func digest(texts ...string) string {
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
		Events:   digest(n.cfg.Events...),
		Settings: map[string]string{},
		History:  mark.History,
		Commit:   mark.Number,
		Leading:  n.Leading(),
	}
	for name, value := range n.cfg.Settings {
		g.Settings[name] = digest(value)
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

// objection says why this node cannot work with the one at a place, or returns nil.
func (n *Node) objection(place int, g greeting) error {
	addr := n.cfg.Peers[place]
	history := n.mark.Load().History
	const together = "nodes can be upgraded one at a time only while the format and the events stay the same, so stop them all, and start them with one version"
	switch {
	case g.Format != eventstore.Format():
		return fmt.Errorf("node %s (Parlor %s) has log format %d, and %s has %d: %s", addr, g.Version, g.Format, n.cfg.Addr, eventstore.Format(), together)
	case g.Events != digest(n.cfg.Events...):
		return fmt.Errorf("node %s (Parlor %s) has another set of events than %s (Parlor %s): %s", addr, g.Version, n.cfg.Addr, n.cfg.Version, together)
	case g.Place != place || g.Size != len(n.cfg.Peers):
		return fmt.Errorf("node %s has other --cluster-peers than %s: give every node the same list, in the same order", addr, n.cfg.Addr)
	case history != "" && g.History != "" && g.History != history:
		return fmt.Errorf("node %s has a different history from %s, as they were in different clusters: empty the data folder of the one whose games you do not want", addr, n.cfg.Addr)
	}
	return nil
}

func errDiverged(stray, other string) error {
	return fmt.Errorf("node %s has a different history from %s, with events that are not there; neither is overwritten. "+
		"To give up those events, start %[1]s with an empty data folder", stray, other)
}

func (n *Node) answerGreeting(w http.ResponseWriter, r *http.Request) {
	var theirs greeting
	if !readJSON(w, r, &theirs) {
		return
	}
	own, err := n.ownGreeting(r.Context())
	extends := true
	if err == nil {
		extends, err = n.extends(r.Context(), theirs.Tip)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	own.LacksTip = !extends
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

func (n *Node) logObjection(place int, objection error) {
	if objection != nil && n.peers.isNewObjection(place, objection) {
		n.log.Error("refusing a node", "node", n.cfg.Peers[place], "error", objection)
	}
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

// Check returns why the nodes that are running refuse this one, unless one of them accepts it.
// Call it before migrating the log, which they could not follow.
func (n *Node) Check(ctx context.Context) error {
	var objections []error
	for _, answer := range n.greetAll(ctx) {
		if answer.err != nil {
			continue
		}
		objection := n.objection(answer.place, answer.greeting)
		if objection == nil {
			return nil
		}
		objections = append(objections, objection)
	}
	return errors.Join(objections...)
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
		if theirs, known := g.Settings[name]; known && theirs != digest(n.cfg.Settings[name]) {
			flags = append(flags, "--"+name)
		}
	}
	return strings.Join(flags, " ")
}
