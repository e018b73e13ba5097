package replay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/prose"
	"parlor/domain/undercover"
	"parlor/eventstore"
)

// History is the decoded events of one match or season.
type History struct {
	stream eventstore.Stream
	facts  []fact // version n is at n-1
	// present is the fold of all facts: the live game, without its lock.
	present   discloser
	landmarks []Landmark
	bytes     int

	// past is the fold of the first pastVersion facts, from which a later version goes on.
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

func newHistory(s eventstore.Stream) *History {
	return &History{stream: s, present: newGame(s).(discloser)}
}

func newGame(s eventstore.Stream) domain.Game {
	game, _ := catalog.New(s) // The library has checked the kind.
	return game
}

// extend reads the events that the history lacks. They come from one snapshot,
// so only an erasure that follows an earlier reading makes it stale.
func (h *History) extend(ctx context.Context, log *eventstore.Reader) error {
	had := h.Versions()
	for rec, err := range readAhead(log.Events(ctx, h.stream.ID, had+1)) {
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
		h.present.Apply(event, rec.At)
		h.facts = append(h.facts, fact{event: event, ms: rec.At.UnixMilli()})
		h.mark(event)
		h.bytes += weight(rec)
	}
	if h.Versions() == 0 {
		return fmt.Errorf("stream %s %w: its events are missing", h.stream.ID, eventstore.ErrDamaged)
	}
	return nil
}

// weight estimates an event's memory, with its share of the two folds.
func weight(rec eventstore.Record) int {
	const overhead = 48
	return overhead + 2*(len(rec.Data)+len(rec.Texts))
}

// Versions is the version of the last event.
func (h *History) Versions() int64 { return int64(len(h.facts)) }

// Game is the name of the game: ducks, undercover or democracy.
func (h *History) Game() string { return h.stream.Kind }

// Now is the view as the game stands, with no more in it than ViewAt shows.
func (h *History) Now() domain.View { return screen(h.present, h.facts[len(h.facts)-1].at()) }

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
	return screen(game, h.facts[version-1].at()), nil
}

// screen is the projector's view without its join code, which may still be
// good. It asks as the admin, because an erasure wipes the projector's token.
func screen(game domain.Game, at time.Time) domain.View {
	switch v := game.View(domain.Viewer{Admin: true}, at).(type) {
	case ducks.View:
		v.Host, v.Code = nil, ""
		return v
	case undercover.View:
		v.Host, v.Code = nil, ""
		return v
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

// mark notes the latest event if it is a landmark. All of these are public.
func (h *History) mark(event domain.Event) {
	var label string
	switch e := event.(type) {
	case *match.MatchCreated:
		label = "Lobby"
	case *ducks.RoundOpened:
		label = prose.Capital(roundName(e.Round, e.Practice))
	case *ducks.RoundClosed:
		label = prose.Capital(roundName(e.Round, e.Practice)) + " result"
	case *undercover.DealOpened:
		if e.Deal > 1 {
			label = fmt.Sprintf("Deal %d", e.Deal)
		}
	case *undercover.RoundOpened:
		label = fmt.Sprintf("Round %d", e.Round)
	case *undercover.RoundClosed:
		label = fmt.Sprintf("Round %d result", e.Round)
	case *ducks.MatchFinished, *undercover.MatchFinished, *match.MatchCancelled, *democracy.SeasonWon:
		label = "The end"
	case *democracy.SeasonOpened:
		label = fmt.Sprintf("Day %d", e.Day.Number)
	case *democracy.DayClosed:
		label = fmt.Sprintf("Day %d", e.Next.Number)
	}
	if label != "" {
		h.landmarks = append(h.landmarks, Landmark{Version: h.Versions(), Label: label})
	}
}
