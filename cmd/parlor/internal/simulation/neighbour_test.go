package simulation

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// noisyTickets are too many for one commit.
const noisyTickets = eventstore.SliceEvents + 1

// neighbour is a host who makes many tickets at once, in a lobby that is parked.
type neighbour struct{ sent, acknowledged int }

const neighbourID = "neighbour"

func (w *world) openNeighbour() {
	setup := match.Setup{Name: "Noise", StartingTime: w.now.AddDate(0, 11, 0), Room: room.Setup{HostKey: domain.KeyOf(neighbourID)}}
	w.note("", "host", setup.Room.HostKey)
	create := engine.Request{To: engine.OrNew(ducks.Kind, neighbourID), Command: ducks.Create{Setup: setup, Pace: ducks.DefaultPace}}
	w.check(w.engine.Step(w.t.Context(), w.now, create)[0].Err)
}

func (w *world) makeNoise() {
	// It is more likely while writes fail, so that some are cut short.
	if w.calm || w.neighbour.sent >= 4 || !w.chance(0.003) && (w.broken == nil || !w.chance(0.05)) {
		return
	}
	w.neighbour.sent++
	request := engine.Request{To: engine.Latest(neighbourID), By: domain.Holder(neighbourID), Command: room.MakeLinks{Count: noisyTickets, Uses: 1}}
	w.send(request, func(engine.Result) {
		w.seen["large command"]++
		w.neighbour.acknowledged++
	})
}

// checkNeighbour wants each large command whole or absent, and whole if it was acknowledged.
func (w *world) checkNeighbour() {
	tickets := 0
	for fact, err := range w.factsOf(room.StreamID(neighbourID)) {
		w.check(err)
		if link, ok := fact.Event.(*room.LinkMade); ok && link.Code == "" {
			tickets++
		}
	}
	if tickets%noisyTickets != 0 || tickets < w.neighbour.acknowledged*noisyTickets {
		w.t.Fatalf("the neighbour has %d tickets after %d requests for %d", tickets, w.neighbour.acknowledged, noisyTickets)
	}
}

// timelyMove is a request that arrived before any deadline of its stream, and that
// the game would have taken then.
type timelyMove struct {
	index    int
	deadline time.Time
}

// slowDown sometimes lets seconds pass between the requests' arrival and their step.
func (w *world) slowDown(requests []engine.Request) (timely []timelyMove) {
	if w.calm || w.outage || w.broken != nil || w.now.Before(w.lastStep) || !w.chance(0.1) {
		return nil
	}
	w.seen["slow step"]++
	for i := range requests {
		requests[i].Arrived = w.now
		if deadline, ok := w.wouldCount(requests[i]); ok {
			timely = append(timely, timelyMove{i, deadline})
		}
	}
	w.now = w.now.Add(w.upTo(pick(w, time.Second, 5*time.Second, 20*time.Second)))
	return timely
}

// wouldCount asks a match whether it would take a request as a player's move right now.
func (w *world) wouldCount(request engine.Request) (deadline time.Time, ok bool) {
	i := slices.IndexFunc(w.matches, func(t *hostedMatch) bool { return t.id == request.To.ID() })
	if i < 0 {
		return deadline, false
	}
	w.check(engine.Check(w.t.Context(), w.engine, request.To, func(game domain.Aggregate, _ time.Time) error {
		deadline = game.Deadline()
		d, err := game.Decide(request.Command, domain.Env{Now: w.now, Zone: w.zone, Rand: w.rand, By: request.By})
		if err == nil && len(d.Events) > 0 && game.Ending() == "" && deadline.After(w.now) {
			_, ok = w.matches[i].game.move(w.matches[i].id, d.Events[0])
		}
		return nil
	}))
	return deadline, ok
}

// checkTimely wants every timely move to count, unless a command ahead of it
// changed its room, and may have ended the round.
func (w *world) checkTimely(timely []timelyMove, requests []engine.Request, results []engine.Result) {
	for _, move := range timely {
		request := requests[move.index]
		overtaken := false
		for i := range move.index {
			other := w.matchByID[requests[i].To.ID()]
			sameRoom := other != nil && other.hostedRoom == w.matchByID[request.To.ID()].hostedRoom
			overtaken = overtaken || sameRoom && len(results[i].Events) > 0
		}
		switch result := results[move.index]; {
		case result.Err != nil && !overtaken:
			w.t.Fatalf("%T%+[1]v arrived at %v, before the deadline at %v, and gets: %v", request.Command, request.Arrived, move.deadline, result.Err)
		case result.Err == nil && move.deadline.Before(w.now):
			w.seen["move saved by its arrival"]++
		}
	}
}
