package replay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore"
)

// History is the decoded events of one match or season.
type History struct {
	stream   eventstore.Stream
	narrator narrator
	facts    []fact // version n is at n-1
	// present is the fold of all facts. It equals the live game, but needs no lock on it.
	present   discloser
	landmarks []Landmark
	bytes     int

	// past is the fold of the first pastVersion facts. Seeking forward continues from it.
	past        domain.Game
	pastVersion int64
}

type discloser interface {
	domain.Game
	Disclose(domain.Event) (domain.Event, bool)
}

type fact struct {
	event domain.Event
	ms    int64
}

func (f fact) at() time.Time { return time.UnixMilli(f.ms).UTC() }

// errErased says that texts which a history holds have left the vault.
var errErased = errors.New("texts were erased")

func newHistory(s eventstore.Stream, n narrator) *History {
	return &History{stream: s, narrator: n, present: newGame(s).(discloser)}
}

func newGame(s eventstore.Stream) domain.Game {
	game, _ := catalog.New(s) // The library has checked the kind.
	return game
}

// extend reads the events that the history lacks. It returns errErased if one
// of them erases texts that an earlier call may have read.
func (h *History) extend(ctx context.Context, log *eventstore.Reader) error {
	had := h.Versions()
	for rec, err := range log.Events(ctx, h.stream.ID, had+1) {
		if err != nil {
			return err
		}
		if rec.Version != h.Versions()+1 {
			return fmt.Errorf("stream %s %w: version %d is missing", h.stream.ID, eventstore.ErrDamaged, h.Versions()+1)
		}
		event, err := catalog.Decode(h.stream.Kind, rec)
		if err != nil {
			return err
		}
		if _, erases := event.(domain.Eraser); erases && had > 0 {
			return errErased
		}
		ending := h.present.Ending()
		h.present.Apply(event, rec.At)
		h.facts = append(h.facts, fact{event: event, ms: rec.At.UnixMilli()})
		h.noteLandmark(event, h.present.Ending() != ending)
		h.bytes += estimateBytes(rec)
	}
	if h.Versions() == 0 {
		return fmt.Errorf("stream %s %w: its events are missing", h.stream.ID, eventstore.ErrDamaged)
	}
	return nil
}

// estimateBytes guesses an event's memory, with its share of present and past.
func estimateBytes(rec eventstore.Record) int {
	const overhead = 48
	return overhead + 2*(len(rec.Data)+len(rec.Texts))
}

// Versions is the version of the last event.
func (h *History) Versions() int64 { return int64(len(h.facts)) }

// Game is the name of the game's kind.
func (h *History) Game() string { return h.stream.Kind }

// Now is the view as the game stands, with no more in it than ViewAt shows.
func (h *History) Now() domain.View { return h.screen(h.present, h.facts[len(h.facts)-1].at()) }

// Match is the match as it stands, or nil for a season. It must not be changed.
func (h *History) Match() *match.Match {
	if m, ok := h.present.(match.Game); ok {
		return m.Base()
	}
	return nil
}

func (h *History) check(field string, version int64) error {
	if version < 1 || version > h.Versions() {
		return domain.BadField(field, "must be from 1 to %d", h.Versions())
	}
	return nil
}

// ViewAt is what the projector showed just after one event, with the names
// that players have now.
func (h *History) ViewAt(version int64) (domain.View, error) {
	if err := h.check("version", version); err != nil {
		return nil, err
	}
	if version == h.Versions() {
		return h.Now(), nil
	}
	game, from, m := h.past, h.pastVersion, h.Match()
	if game == nil || from > version {
		game, from = newGame(h.stream), 0
	}
	for _, f := range h.facts[from:version] {
		if m != nil {
			f.event = m.Amend(f.event)
		}
		game.Apply(f.event, f.at())
	}
	h.past, h.pastVersion = game, version
	return h.screen(game, h.facts[version-1].at()), nil
}

func (h *History) screen(game domain.Game, at time.Time) domain.View {
	if h.narrator.screen != nil {
		return h.narrator.screen(game, at)
	}
	return game.View(domain.Viewer{}, at)
}

// Landmark is a moment worth jumping to: a round, a result or a day.
type Landmark struct {
	Version int64  `json:"version"`
	Label   string `json:"label"`
}

// Landmarks are in order, and the first is at version 1. They must not be changed.
func (h *History) Landmarks() []Landmark { return h.landmarks }

// noteLandmark notes the latest event if it is a landmark. ended says that it ended the stream.
func (h *History) noteLandmark(event domain.Event, ended bool) {
	var label string
	switch _, created := event.(*match.MatchCreated); {
	case created:
		label = "Lobby"
	case ended:
		label = "The end"
	case h.narrator.landmark != nil:
		label = h.narrator.landmark(event)
	}
	if label != "" {
		h.landmarks = append(h.landmarks, Landmark{Version: h.Versions(), Label: label})
	}
}
