package room_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestAnIdentityHasOneSeatInEveryMatchOfARoom(t *testing.T) {
	f := newFixture(t)
	f.Refused(host, room.SetEntry{Mode: "closed"}, domain.Invalid, "mode")
	f.Twice(host, room.SetEntry{Mode: room.EntrySignIn})
	as := func(issuer, subject, name string) room.Join {
		return room.Join{Secret: f.Code(), Identity: room.Identity{Issuer: issuer, Subject: subject, Name: name}}
	}
	f.Refused(public, room.Join{Secret: f.Code(), Name: "Nobody"}, domain.Unauthorized, "sign in")
	ada := f.Enter(public, as("a", "1", "Ada"))
	namesake := f.Enter(public, as("b", "1", "Ada"))
	rude := f.Enter(public, as("a", "2", "Rude"))
	f.WantNames("Ada", "Ada 2", "Rude")
	f.Do(host, room.Remove{Player: rude.ID})
	f.Refused(public, as("a", "2", "Nice"), domain.Forbidden, "removed")

	f.Do(namesake.Viewer, room.Leave{})
	matchtest.Equal(t, "who comes back", f.Enter(public, as("b", "1", "Back")).ID, namesake.ID)
	f.Do(host, room.Lock{Locked: true})
	moved := f.Enter(public, as("a", "1", "Countess"))
	matchtest.Equal(t, "the seat in a second browser", moved.Seat, ada.Seat)
	matchtest.Equal(t, "the first browser's seat", f.Identify(ada.Viewer).Seat, nil)
	f.Do(host, room.Lock{Locked: false})

	f.Win(moved)
	f = f.PlayAgain()
	matchtest.Equal(t, "the seat after a rematch", f.Enter(public, as("a", "1", "")).ID, ada.ID)
	f.Refused(public, as("a", "2", "Nice"), domain.Forbidden, "removed")
	f.Do(host, room.Remove{Link: f.Seat(ada.ID).View().LinkID})
	matchtest.Equal(t, "the players left after removing the code's", f.Players, 0)
}

func TestAGuestHasOneSeat(t *testing.T) {
	f := newFixture(t)
	early := f.JoinBy(f.MakeLink(1, "b-3").Secret, "Early")
	list := []room.Guest{{Reference: "B-1", Name: "Ada"}, {Reference: "B-2"}, {Reference: "B-3", Name: "Cy"}}
	f.Twice(host, room.AddGuests{Guests: list})
	f.Do(host, room.SetEntry{Mode: room.EntryGuests})
	matchtest.Equal(t, "the seat of a ticket made before", guest(t, f, "B-3").PlayerID, early.ID)
	typing := func(reference string) room.Join {
		return room.Join{Secret: f.Code(), Reference: reference, Name: "Ada"}
	}
	f.Refused(public, typing(""), domain.Invalid, "reference")
	f.Refused(public, typing("B-9"), domain.NotFound, "guest list")
	f.Refused(public, room.Join{Secret: f.Code(), Reference: "B-2"}, domain.Invalid, "name")

	impostor := f.Enter(public, typing(" ｂ-1 "))
	f.Refused(impostor.Viewer, room.Rename{Name: "Eve"}, domain.Forbidden, "host")
	f.Refused(public, typing("B-1"), domain.Conflict, "taken")
	f.Do(host, room.Remove{Player: impostor.ID})
	f.Refused(public, typing("B-1"), domain.Forbidden, "removed")
	f.Twice(host, room.FreeGuest{Reference: "b-1"})
	f.Refused(host, room.Restore{Player: impostor.ID}, domain.Conflict, "freed")
	ada := f.Enter(public, typing("B-1"))
	matchtest.Equal(t, "the guest's name", ada.Name(), "Ada")

	lost := guest(t, f, "B-1").Secret
	f.Do(host, room.ReissueLinks{Uses: 1, References: []string{"b-1"}})
	f.Refused(public, room.Join{Secret: lost}, domain.Gone, "revoked")
	ada = f.Enter(public, room.Join{Secret: guest(t, f, "B-1").Secret})
	matchtest.Equal(t, "the players after the ticket has moved a seat", f.Players, 2)

	f.Win(ada)
	f = f.PlayAgain()
	f.Repeat(host, room.AddGuests{Guests: list})
	f.Refused(public, typing("B-1"), domain.Conflict, "taken")
	f.Enter(public, room.Join{Reference: "B-2", Name: "Bo"})
	f.WantNames("Early", "Ada", "Bo")
}
