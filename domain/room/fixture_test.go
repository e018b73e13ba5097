package room_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

var (
	host   = matchtest.Host
	admin  = matchtest.Admin
	public = matchtest.Public
)

func newFixture(t *testing.T) *matchtest.Fixture {
	t.Helper()
	return matchtest.New(t, matchtest.Rules)
}

// newOpenFixture is a room that people can come to and leave after a finish too.
func newOpenFixture(t *testing.T) *matchtest.Fixture {
	t.Helper()
	return matchtest.New(t, match.Rules{Game: "race", MinPlayers: 2, MaxPlayers: 8, StaysOpen: true})
}

func invite(f *matchtest.Fixture, by domain.Viewer, secret string) room.Invitation {
	return f.Room.Invite(secret, room.Identity{}, f.Race, f.Env(by))
}

func guest(t *testing.T, f *matchtest.Fixture, reference string) room.GuestView {
	t.Helper()
	found := f.AsHost().FindGuests(reference, "").Found
	if len(found) == 0 {
		t.Fatalf("guest %q is not found", reference)
	}
	return found[0]
}

func linkOf(f *matchtest.Fixture, reference string) room.LinkView {
	return f.AsHost().LinksOf([]string{reference})[0]
}

func reissue(f *matchtest.Fixture, reference string) room.LinkView {
	f.Do(host, room.ReissueLinks{Uses: 1, References: []string{reference}})
	return linkOf(f, reference)
}

func listAda(f *matchtest.Fixture) {
	f.Do(host, room.AddGuests{Guests: []room.Guest{{Reference: adasAddress, Name: "Ada"}}})
}

const adasAddress = "ada@example.com"

var adasIdentity = room.Identity{Issuer: "https://id.example.com", Subject: "subject-1815", Name: "Ada"}
