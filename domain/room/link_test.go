package room_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestLinks(t *testing.T) {
	f := newFixture(t)
	ticket := f.MakeLink(1, " seat 1 ")
	f.Repeat(host, room.MakeLinks{References: []string{"seat 1"}})
	for range 2 {
		matchtest.Equal(t, "the invitation", invite(f, public, ticket.Secret), room.Invitation{})
	}
	matchtest.Equal(t, "the seat's reference", f.JoinBy(ticket.Secret, "Ada").View().Reference, "seat 1")
	f.Refused(public, room.Join{Secret: ticket.Secret, Name: "Bo"}, domain.Gone, "used up")
	f.Refused(public, room.Join{Secret: "NOSUCH", Name: "Bo"}, domain.NotFound, "no game has that link")

	open := f.MakeLink(0, "poster")
	f.JoinBy(open.Secret, "Bo")
	f.JoinBy(open.Secret, "Cy")
	f.Twice(host, room.RevokeLink{Link: open.ID})
	f.Refused(public, room.Join{Secret: open.Secret, Name: "Di"}, domain.Gone, "revoked")
	open.Used = 2
	open.PeopleIn = 2
	open.Revoked = true
	if links := f.AsHost().LinksOf([]string{"poster", "unknown"}); len(links) != 1 || links[0] != open {
		t.Errorf("the poster's link is %+v", links)
	}

	old := f.Code()
	f.Do(host, room.ReplaceCode{})
	f.Refused(public, room.Join{Secret: old, Name: "Di"}, domain.Gone, "revoked")
	f.Join("Di")
	f.WantNames("Ada", "Bo", "Cy", "Di")

	matchtest.Equal(t, "the links made by count", len(f.Do(host, room.MakeLinks{Count: 3}).Events), 3)
	matchtest.Equal(t, "the links made by reference", len(f.Do(host, room.MakeLinks{References: []string{"a", "a", "poster", "b"}}).Events), 2)
	f.Refused(host, room.MakeLinks{}, domain.Invalid, "count must be")
	f.Refused(host, room.MakeLinks{Count: 10_001}, domain.Invalid, "count must be")
	f.Refused(host, room.MakeLinks{Count: 1, Uses: -1}, domain.Invalid, "uses must be")
	f.Refused(host, room.MakeLinks{References: []string{"c", "d\te"}}, domain.Invalid, "entry 2")
	f.Refused(host, room.RevokeLink{Link: "unknown"}, domain.NotFound, "linkId")
}

func TestLockedAndFullMatchesRefuseJoins(t *testing.T) {
	f := newFixture(t)
	join := room.Join{Secret: f.Code(), Name: "Bo"}
	f.Twice(host, room.Lock{Locked: true})
	f.Refused(public, join, domain.Conflict, "locked")
	f.Twice(host, room.Lock{})
	f.Join("Ada")
	f.Refused(host, room.FillWithBots{Count: 5}, domain.Conflict, "room for 5")
	f.Refused(host, room.FillWithBots{Count: 201}, domain.Invalid, "count must be")
	f.Twice(host, room.FillWithBots{Count: 4})
	matchtest.Equal(t, "the bots", f.Head(public).Bots, 4)
	f.Refused(public, join, domain.Conflict, "full")
	f.Twice(host, room.Remove{Bots: true})
	f.Join("Bo")
	matchtest.Equal(t, "the players", f.Head(public).Players, 2)
	matchtest.Equal(t, "the bots", f.Head(public).Bots, 0)
}
