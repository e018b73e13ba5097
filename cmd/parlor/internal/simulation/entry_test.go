package simulation

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
)

// anyGuest picks from so few people that they often come twice.
func (w *world) anyGuest() match.Guest {
	n := w.rand.IntN(8)
	if n == 0 {
		return match.Guest{Reference: "lost ticket"}
	}
	return match.Guest{Reference: fmt.Sprint(pick(w, "badge ", "BADGE "), n), Name: pick(w, "", "Alex", "Sam")}
}

// seat notes the seat that a join has taken or moved.
func (t *hostedMatch) seat(events []domain.Event, token string) {
	for _, event := range events {
		switch e := event.(type) {
		case *match.PlayerJoined:
			t.players = append(t.players, &player{id: e.Player, token: token})
		case *match.SeatMoved:
			for _, p := range t.players {
				if p.id == e.Player {
					p.token = token
				}
			}
		}
	}
}

func (w *world) changeEntry(t *hostedMatch) {
	w.host(t, match.AddGuests{Guests: []match.Guest{w.anyGuest(), w.anyGuest(), w.anyGuest(), w.anyGuest()}})
	w.host(t, match.SetEntry{Mode: pick(w, match.EntryOpen, match.EntryGuests, match.EntrySignIn)})
	w.join(t)
	w.join(t)
	w.host(t, match.Remove{Player: w.anyone(t).id})
	reference := w.anyGuest().Reference
	cmd := pick[domain.Command](w, match.FreeGuest{Reference: reference}, match.EraseGuest{Reference: reference},
		match.ReissueLinks{Uses: 1, References: []string{reference}})
	w.send(t.request(t.host, cmd), func(result engine.Result) {
		for _, event := range result.Events {
			if erased, ok := event.(*match.TextsErased); ok {
				w.noteErased(t.id + " " + erased.Player)
			}
		}
	})
}
