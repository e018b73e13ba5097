package stats_test

import (
	"testing"
	"time"

	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

func TestRematchesShareARoom(t *testing.T) {
	w := newWorld(t)
	play := func(r *room) {
		w.do(r.ref, host, match.Start{})
		r.choose(1, "rock", "paper")
		w.after(time.Minute)
	}
	r := w.ducks("first", 2)
	play(r)
	play(w.ducks("other", 2))
	for _, event := range w.do(r.ref, host, match.Rematch{}) {
		if made, ok := event.(*room.RematchMade); ok {
			r.ref = engine.OrNew(ducks.Kind, made.Next)
		}
	}
	play(r)
	w.expect("SELECT room, room_place FROM matches", "first 1 | other 1 | first 2")
	w.equalsRebuild()
}
