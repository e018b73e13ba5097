package match_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// enter joins by the code unless the command has a secret, and returns the seat that the new token holds.
func (f *fixture) enter(c room.Join) player {
	f.t.Helper()
	token := f.env.NewID()
	c.Keys = room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
	if c.Secret == "" {
		c.Secret = f.head(host).Code
	}
	f.do(public, c)
	return player{f.Identify(domain.Holder(token)).Seat, domain.Holder(token), c.Keys}
}

func (f *fixture) guest(reference string) room.GuestView {
	f.t.Helper()
	list, err := f.FindGuests(host, reference, "")
	if err != nil || len(list.Found) == 0 {
		f.t.Fatalf("guest %q is not found: %v", reference, err)
	}
	return list.Found[0]
}

func TestAnIdentityHasOneSeatInEveryMatchOfARoom(t *testing.T) {
	f := newFixture(t, rules)
	f.refused(host, room.SetEntry{Mode: "closed"}, domain.Invalid, "mode")
	f.twice(host, room.SetEntry{Mode: room.EntrySignIn})
	as := func(issuer, subject, name string) room.Join {
		return room.Join{Secret: f.head(host).Code, Identity: room.Identity{Issuer: issuer, Subject: subject, Name: name}}
	}
	f.refused(public, room.Join{Secret: f.head(host).Code, Name: "Nobody"}, domain.Unauthorized, "sign in")
	ada, namesake, rude := f.enter(as("a", "1", "Ada")), f.enter(as("b", "1", "Ada")), f.enter(as("a", "2", "Rude"))
	f.wantNames("Ada", "Ada 2", "Rude")
	f.do(host, room.Remove{Player: rude.ID})
	f.refused(public, as("a", "2", "Nice"), domain.Forbidden, "removed")

	f.do(namesake.viewer, room.Leave{})
	f.enter(as("b", "1", "Back"))
	f.do(host, room.Lock{Locked: true})
	moved := f.enter(as("a", "1", "Countess"))
	equal(t, "the seat in a second browser", moved.Seat, ada.Seat)
	equal(t, "the first browser's seat", f.Identify(ada.viewer).Seat, nil)
	f.do(host, room.Lock{Locked: false})

	f.finish(moved)
	f = f.rematch()
	equal(t, "the seat after a rematch", f.enter(as("a", "1", "")).ID, ada.ID)
	f.refused(public, as("a", "2", "Nice"), domain.Forbidden, "removed")
	f.do(host, room.Remove{Link: f.Seat(ada.ID).View().LinkID})
	equal(t, "the players left after removing the code's", f.Players, 0)
}

func TestAGuestHasOneSeat(t *testing.T) {
	f := newFixture(t, rules)
	early := f.joinBy(f.makeLink(1, "b-3").Secret, "Early")
	list := []room.Guest{{Reference: "B-1", Name: "Ada"}, {Reference: "B-2"}, {Reference: "B-3", Name: "Cy"}}
	f.twice(host, room.AddGuests{Guests: list})
	f.do(host, room.SetEntry{Mode: room.EntryGuests})
	equal(t, "the seat of a ticket made before", f.guest("B-3").PlayerID, early.ID)
	typing := func(reference string) room.Join { return room.Join{Secret: f.head(host).Code, Reference: reference} }
	f.refused(public, typing(""), domain.Invalid, "reference")
	f.refused(public, typing("B-9"), domain.NotFound, "guest list")
	f.refused(public, typing("B-2"), domain.Invalid, "name")

	impostor := f.enter(typing(" ｂ-1 "))
	f.refused(impostor.viewer, match.RenameSelf{Name: "Eve"}, domain.Forbidden, "host")
	f.refused(public, typing("B-1"), domain.Conflict, "taken")
	f.do(host, room.Remove{Player: impostor.ID})
	f.refused(public, typing("B-1"), domain.Forbidden, "removed")
	f.twice(host, room.FreeGuest{Reference: "b-1"})
	f.refused(host, room.Restore{Player: impostor.ID}, domain.Conflict, "freed")
	ada := f.enter(typing("B-1"))
	equal(t, "the guest's name", ada.Name(), "Ada")

	lost := f.guest("B-1").Secret
	f.do(host, room.ReissueLinks{Uses: 1, References: []string{"b-1"}})
	f.refused(public, room.Join{Secret: lost}, domain.Gone, "revoked")
	ada = f.enter(room.Join{Secret: f.guest("B-1").Secret})
	equal(t, "the players after the ticket has moved a seat", f.Players, 2)

	f.finish(ada)
	f = f.rematch()
	f.repeat(host, room.AddGuests{Guests: list})
	f.refused(public, typing("B-1"), domain.Conflict, "taken")
	f.enter(room.Join{Reference: "B-2", Name: "Bo"})
	f.wantNames("Early", "Ada", "Bo")
}

func TestCleanNamesFollowTheLanguageAndARematch(t *testing.T) {
	f := newFixture(t, rules)
	rude, ada := f.join("sh1thead"), f.join("Ada")
	f.twice(host, room.RuleNames{Clean: new(true)})
	equal(t, "the rude name is kept", rude.Name() == "sh1thead", false)
	f.do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.refused(ada.viewer, match.RenameSelf{Name: "f u c k"}, domain.Invalid, "not allowed")
	f.do(host, room.SetLanguage{Language: "de"})
	f.finish(ada)
	f = f.rematch()
	f.refused(public, room.Join{Secret: f.head(host).Code, Name: "Arschloch"}, domain.Invalid, "not allowed")
	f.twice(host, room.RuleNames{Clean: new(false)})
	f.join("Arschloch")
}
