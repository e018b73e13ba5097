package replay

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// History is the steps of one match or season. A match's steps are the events that
// raise its version: its own, and those of its room that concern it.
type History struct {
	fold     *engine.Fold
	game     string
	narrator Narrator
	// facts has one entry for each version from first on. An excerpt has fewer, and lists their versions.
	facts    []Fact
	first    int64
	versions []int64
	// present is the fold of all facts. It equals the live game, but needs no lock on it.
	present   discloser
	landmarks []Landmark
	// started and ended are the versions at which play began and the stream ended, or 0.
	started int64
	ended   int64
	bytes   int

	// past is the fold of the first pastFacts facts. Seeking forward continues from it.
	past      domain.Aggregate
	pastFacts int
	// checkpoints are in order. Seeking backward or far ahead starts from a copy of one.
	checkpoints []checkpoint
}

type discloser interface {
	domain.Aggregate
	Disclose(domain.Event) (domain.Event, bool)
}

// Fact is an event as it is stored, with its secrets. Show only what Disclose makes of it.
type Fact struct {
	Event domain.Event
	// Ms is its time in Unix milliseconds.
	Ms int64
}

// At is the time of the event.
func (f Fact) At() time.Time { return time.UnixMilli(f.Ms).UTC() }

// errErased says that texts which a history holds have left the vault.
var errErased = errors.New("texts were erased")

// readHistory reads a stream from its start.
func readHistory(ctx context.Context, log *eventstore.Reader, catalog *engine.Catalog, id string, n Narrator) (*History, error) {
	fold, err := catalog.Begin(ctx, log, id)
	if err != nil {
		return nil, err
	}
	h := &History{fold: fold, game: fold.Stream.Kind, narrator: n, first: 1, present: fold.Game.(discloser)}
	events, err := countEvents(ctx, log, fold.Stream)
	if err != nil {
		return nil, err
	}
	// Growing the list would copy it five times over. A damaged version must not ask for terabytes.
	h.facts = make([]Fact, 0, min(max(0, events-fold.Stream.ParentVersion), maxWholeEvents))
	h.bytes = int(fold.Stream.ParentVersion) * roomEventBytes
	if err := h.extend(ctx); err != nil {
		return nil, err
	}
	if len(h.facts) == 0 {
		return nil, fmt.Errorf("stream %s %w: its events are missing", id, eventstore.ErrDamaged)
	}
	return h, nil
}

// extend reads the events that the history lacks. It returns errErased if one
// of them erases texts that an earlier call may have read.
func (h *History) extend(ctx context.Context) error {
	readBefore := len(h.facts) > 0
	for next, err := range h.fold.Advance(ctx) {
		if err != nil {
			return err
		}
		if _, erases := next.Event.(domain.Eraser); erases && readBefore {
			return errErased
		}
		h.bytes += estimateBytes(next.Record)
		if m := h.Match(); m == nil || m.Version() > h.Versions() {
			h.addStep(next)
		}
	}
	return nil
}

func (h *History) addStep(next engine.Fact) {
	h.facts = append(h.facts, Fact{Event: next.Event, Ms: next.At.UnixMilli()})
	if _, created := next.Event.(*match.MatchCreated); created {
		h.first = h.Match().Version()
	}
	if h.ended == 0 && h.present.Ending() != "" {
		h.ended = h.Versions()
	}
	h.noteMoment(next.Event)
	h.noteCheckpoint()
}

// roomEventBytes guesses what an event from before a match adds to the memory of its room.
const roomEventBytes = 500

// estimateBytes guesses an event's memory, with its share of present and past.
func estimateBytes(rec eventstore.Record) int {
	const overhead = 48
	return overhead + 2*(len(rec.Data)+len(rec.Texts))
}

// First is the version of the first step. It is above 1 in a match that was stored
// anew in fewer events, and any lower version then stands for it.
func (h *History) First() int64 { return h.first }

// Versions is the version of the last step.
func (h *History) Versions() int64 { return h.versionOf(len(h.facts) - 1) }

func (h *History) versionOf(fact int) int64 {
	if h.versions != nil {
		return h.versions[fact]
	}
	return h.first + int64(fact)
}

// FactAt returns the fact of a version from First to Versions.
func (h *History) FactAt(version int64) Fact {
	if h.versions != nil {
		i, _ := slices.BinarySearch(h.versions, version)
		return h.facts[i]
	}
	return h.facts[version-h.first]
}

// AfterStart reports whether a step comes after the start of play.
func (h *History) AfterStart(version int64) bool { return h.started > 0 && version > h.started }

// AfterEnd reports whether a step comes after the end.
func (h *History) AfterEnd(version int64) bool { return h.ended > 0 && version > h.ended }

// Present is the game as it stands. It must not be changed.
func (h *History) Present() domain.Aggregate { return h.present }

// Disclose returns what may be shown of an event now, or false if nothing may.
func (h *History) Disclose(event domain.Event) (domain.Event, bool) { return h.present.Disclose(event) }

// Facts yields every fact with its version.
func (h *History) Facts() iter.Seq2[int64, Fact] {
	return func(yield func(int64, Fact) bool) {
		for i, f := range h.facts {
			if !yield(h.versionOf(i), f) {
				return
			}
		}
	}
}

// Game is the name of the game's kind.
func (h *History) Game() string { return h.game }

// Now is the view as the game stands, with no more in it than ViewAt shows.
func (h *History) Now() domain.View { return h.screen(h.present, h.facts[len(h.facts)-1].At()) }

// Match is the match as it stands, or nil for a season. It must not be changed.
func (h *History) Match() *match.Match {
	if m, ok := h.present.(match.Game); ok {
		return m.Base()
	}
	return nil
}

func (h *History) check(field string, version int64) error {
	if version < 1 || version > h.Versions() {
		return domain.BadField(field, "api.range", "Most", h.Versions())
	}
	return nil
}

// ViewAt is the projector's view just after one event, with the names that players
// have now. It may be from the middle of a command, so a page draws only Settled versions.
func (h *History) ViewAt(version int64) (domain.View, error) {
	if err := h.check("version", version); err != nil {
		return nil, err
	}
	version = max(version, h.first)
	if version == h.Versions() {
		return h.Now(), nil
	}
	count := int(version-h.first) + 1
	h.approach(count)
	// A panic must not leave half a fold for the next call to continue from.
	game := h.past
	h.past = nil
	for _, f := range h.facts[h.pastFacts:count] {
		game.Apply(f.Event, f.At())
	}
	h.past = game
	h.pastFacts = count
	return h.screen(game, h.FactAt(version).At()), nil
}

func (h *History) screen(game domain.Aggregate, at time.Time) domain.View {
	if h.narrator.Screen != nil {
		return h.narrator.Screen(game, at)
	}
	return game.View(domain.Viewer{}, at)
}

// Landmark is a moment worth jumping to: a round, a result or a day.
type Landmark struct {
	Version int64  `json:"version"`
	Label   string `json:"label"`
}

// Landmarks are in order, and the first is at First. They must not be changed.
func (h *History) Landmarks() []Landmark { return h.landmarks }

// noteMoment notes the latest step if it is the start or a landmark.
func (h *History) noteMoment(event domain.Event) {
	if _, starts := event.(*match.MatchStarted); starts {
		h.started = h.Versions()
	}
	var label string
	_, created := event.(*match.MatchCreated)
	switch {
	case created:
		label = "Lobby"
	case h.ended == h.Versions():
		label = "The end"
	case h.narrator.Landmark != nil:
		label = h.narrator.Landmark(event)
	}
	if label != "" {
		h.landmarks = append(h.landmarks, Landmark{Version: h.Versions(), Label: label})
	}
}
