package simulation

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// sighting is an earlier match as it was last read.
type sighting struct {
	version int64
	views   string
	// address tells whether the engine has read the match anew, and outages whether it had to.
	address string
	outages int
}

// inspect holds a match against the account of who is who, and against what it showed before.
func (w *world) inspect(t *hostedMatch) {
	err := engine.Check(w.t.Context(), w.engine, engine.ID(t.id), func(game match.Game, _ time.Time) error {
		return errors.Join(
			w.checkVersion(t.id, game.Version()),
			t.checkSeats(game.Base()),
			t.checkPeople(game.Base()),
			t.checkStandings(game),
			w.checkEarlier(t, game),
		)
	})
	if err != nil {
		w.t.Fatalf("%s: %v", t.id, err)
	}
}

func (w *world) checkVersion(topic string, version int64) error {
	if version < w.shown[topic] {
		return fmt.Errorf("%s falls from version %d to %d", topic, w.shown[topic], version)
	}
	w.shown[topic] = version
	return nil
}

// checkSeats wants one seat a person, under the name that they have now.
func (t *hostedMatch) checkSeats(m *match.Match) error {
	seated := map[string]bool{}
	for _, seat := range m.Seats {
		if seat.Replaced && !seat.Removed || !seat.Replaced && seated[seat.ID] {
			return fmt.Errorf("%s has two seats", seat.ID)
		}
		seated[seat.ID] = !seat.Replaced
		switch p := t.player(seat.ID); {
		case seat.Bot:
		case p == nil || !slices.Contains(p.matches, t):
			return fmt.Errorf("%s has a seat, and was never there", seat.ID)
		case t.erased || p.name == "":
			if !strings.HasPrefix(seat.Name(), "Player ") {
				return fmt.Errorf("%s was erased, and is called %q", p.id, seat.Name())
			}
		case seat.Name() != p.name:
			return fmt.Errorf("%s is called %q, not %q", p.id, seat.Name(), p.name)
		}
	}
	return nil
}

// checkPeople wants each token to be its person's in every match, and those who are in to play the one that is on.
func (t *hostedMatch) checkPeople(m *match.Match) error {
	for _, p := range t.players {
		known := m.Identify(domain.Holder(p.token)).Person
		if p.token != "" && (known == nil || known.ID != p.id) {
			return fmt.Errorf("the token of %s is taken for %+v", p.id, known)
		}
		seat := m.Seat(p.id)
		plays := seat != nil && !seat.Removed
		if m.Ending() == "" && plays != (p.status == room.In) {
			return fmt.Errorf("%+v has the seat %+v", p, seat)
		}
	}
	return nil
}

func (t *hostedMatch) checkStandings(game match.Game) error {
	if game.Ending() != match.Finished {
		return nil
	}
	standings, err := t.game.standings(game)
	if err != nil {
		return err
	}
	if t.standings != "" && standings != t.standings {
		return fmt.Errorf("the standings were\n%s\nand are now\n%s", t.standings, standings)
	}
	t.standings = standings
	return nil
}

// checkEarlier wants an earlier match to look the same for as long as its version stays,
// however often it is dropped from memory and read back.
func (w *world) checkEarlier(t *hostedMatch, game match.Game) error {
	if t == t.latest() {
		return nil
	}
	before := t.sighting
	now := sighting{
		version: game.Version(),
		views:   w.describe(game, domain.Viewer{}) + w.describe(game, domain.Holder(t.host)),
		address: fmt.Sprintf("%p", game),
		outages: w.seen["stop"] + w.seen["crash"] + w.seen["failed commit"],
	}
	t.sighting = now
	switch {
	case now.version != before.version:
	case now.views != before.views:
		return fmt.Errorf("version %d was\n%s\nand is now\n%s", now.version, before.views, now.views)
	case now.outages != before.outages:
		w.seen["earlier match read back after an outage"]++
	case now.address != before.address:
		w.seen["earlier match read back after its eviction"]++
	}
	return nil
}
