package simulation

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// anyGuest picks from so few people that they often come twice.
func (w *world) anyGuest() room.Guest {
	n := w.rand.IntN(8)
	if n == 0 {
		return room.Guest{Reference: "lost ticket"}
	}
	return room.Guest{Reference: fmt.Sprint(pick(w, "badge ", "BADGE "), n), Name: pick(w, "", "Alex", "Sam")}
}

// seat notes the seat that a join has taken or moved.
func (t *hostedMatch) seat(events []domain.Event, token string) {
	for _, event := range events {
		switch e := event.(type) {
		case *room.PlayerJoined:
			t.players = append(t.players, &player{id: e.Player, token: token})
		case *room.SeatMoved:
			for _, p := range t.players {
				if p.id == e.Player {
					p.token = token
				}
			}
		}
	}
}

func (w *world) changeEntry(t *hostedMatch) {
	w.host(t, room.AddGuests{Guests: []room.Guest{w.anyGuest(), w.anyGuest(), w.anyGuest(), w.anyGuest()}})
	w.host(t, room.SetEntry{Mode: pick(w, room.EntryOpen, room.EntryGuests, room.EntrySignIn)})
	w.join(t)
	w.join(t)
	w.host(t, room.Remove{Player: w.anyone(t).id})
	reference := w.anyGuest().Reference
	cmd := pick[domain.Command](w, room.FreeGuest{Reference: reference}, room.EraseGuest{Reference: reference},
		room.ReissueLinks{Uses: 1, References: []string{reference}})
	w.send(t.request(t.host, cmd), func(result engine.Result) {
		for _, event := range result.Events {
			if erased, ok := event.(*match.TextsErased); ok {
				w.noteErased(t.id + " " + erased.Player)
			}
		}
	})
}
