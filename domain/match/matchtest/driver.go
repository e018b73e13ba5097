// Package matchtest plays a room and its matches as the engine would, without a database.
package matchtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// FirstMatch is the id of every driver's room, and of its first match.
const FirstMatch = "first"

// Noon is when every driver's clock starts.
var Noon = time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)

// Driver decides commands, and audits, stores and applies their events.
type Driver[G match.Game] struct {
	Now  time.Time
	Rand *rand.Rand
	Room *room.Room
	// Games are the room's matches, oldest first.
	Games []G
	// Log has the events of the room and of all its matches.
	Log []Record
	// Applied, if set, is called after each event.
	Applied func()

	t    testing.TB
	kind domain.Kind
}

// NewDriver returns a driver whose first match is yet to be created.
func NewDriver[G match.Game](t testing.TB, kind domain.Kind, seed uint64) *Driver[G] {
	d := &Driver[G]{
		Now:  Noon,
		Rand: rand.New(rand.NewPCG(seed, 1)), //nolint:gosec // Tests must be repeatable.
		Room: room.New(FirstMatch),
		t:    t,
		kind: kind,
	}
	d.Games = []G{d.Blank(FirstMatch)}
	return d
}

// Blank returns one of the room's matches before its first event.
func (d *Driver[G]) Blank(id string) G { return d.kind.NewChild(d.Room, id).(G) }

// Latest is the room's latest match.
func (d *Driver[G]) Latest() G { return d.Games[len(d.Games)-1] }

// Env is what a command from this viewer is decided with.
func (d *Driver[G]) Env(by domain.Viewer) domain.Env {
	return domain.Env{Now: d.Now, Zone: time.UTC, Rand: d.Rand, By: by}
}

// Send gives a command to one of the matches, and commits what it decides.
func (d *Driver[G]) Send(game G, by domain.Viewer, cmd domain.Command) (domain.Decision, error) {
	d.t.Helper()
	decision, err := game.Decide(cmd, d.Env(by))
	if err != nil {
		return domain.Decision{}, err
	}
	d.commit(game.Base().ID, decision.Events)
	d.commit(game.Base().ID, game.Base().Report())
	if decision.Next != nil {
		d.commit(decision.Next.ID, decision.Next.Events)
		for _, event := range decision.Next.Events {
			if err := any(game).(domain.Predecessor).AuditSuccessor(event); err != nil {
				d.t.Fatalf("%s does not follow from the match before: %v", event.EventType(), err)
			}
		}
	}
	return decision, nil
}

// Wait moves the clock on, and stops at each deadline on the way.
func (d *Driver[G]) Wait(duration time.Duration) {
	d.t.Helper()
	until := d.Now.Add(duration)
	for game := d.Latest(); match.Due(game.Deadline(), until); {
		if game.Deadline().After(d.Now) {
			d.Now = game.Deadline()
		}
		events := game.Expire(d.Env(domain.Viewer{})).Events
		if len(events) == 0 {
			d.t.Fatal("a deadline came and nothing happened")
		}
		d.commit(game.Base().ID, events)
		d.commit(game.Base().ID, game.Base().Report())
	}
	d.Now = until
}

// Jump moves the clock on at once, so that what fell due on the way happens late.
func (d *Driver[G]) Jump(duration time.Duration) {
	d.t.Helper()
	d.Now = d.Now.Add(duration)
	d.Wait(0)
}

func (d *Driver[G]) commit(matchID string, events []domain.Event) {
	d.t.Helper()
	for _, event := range events {
		stream := matchID
		if _, ofRoom := event.(room.Event); ofRoom {
			stream = room.StreamID(FirstMatch)
		}
		if eraser, ok := event.(domain.Eraser); ok {
			d.wipe(eraser.Erases())
		}
		d.Log = append(d.Log, NewRecord(stream, event, d.Now))
		if err := d.apply(stream, event, d.Now); err != nil {
			d.t.Fatal(err)
		}
		if d.Applied != nil {
			d.Applied()
		}
	}
}

func (d *Driver[G]) wipe(erasure domain.Erasure) {
	for i, record := range d.Log {
		if slices.Contains(erasure.Streams, record.Stream) || slices.Contains(erasure.Subjects, record.Subject) {
			d.Log[i].Texts = nil
		}
		for _, name := range erasure.Fields[record.Subject] {
			delete(record.Texts, name)
		}
	}
}

// apply audits an event in all who take it in, before any of them does.
func (d *Driver[G]) apply(stream string, event domain.Event, at time.Time) error {
	states := d.readersOf(stream)
	for _, state := range states {
		if err := state.Audit(event, at); err != nil {
			return fmt.Errorf("%s fails its audit: %w", event.EventType(), err)
		}
	}
	for _, state := range states {
		state.Apply(event, at)
	}
	return nil
}

// readersOf lists who takes in a stream's events. It opens a match that is new.
func (d *Driver[G]) readersOf(stream string) []domain.State {
	if stream == room.StreamID(FirstMatch) {
		states := []domain.State{d.Room}
		for _, game := range d.Games {
			if game.Version() > 0 {
				states = append(states, game)
			}
		}
		return states
	}
	for _, game := range d.Games {
		if game.Base().ID == stream {
			return []domain.State{game}
		}
	}
	d.Games = append(d.Games, d.Blank(stream))
	return []domain.State{d.Latest()}
}
