package room_test

import (
	"fmt"
	"slices"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

// ways are the ways in which the room can know Ada. Each sets a room up, and returns her join.
var ways = map[string]func(f *matchtest.Fixture) room.Join{
	"the code": func(f *matchtest.Fixture) room.Join {
		return room.Join{Secret: f.Code(), Name: "Ada"}
	},
	"a plain ticket": func(f *matchtest.Fixture) room.Join {
		return room.Join{Secret: f.MakeLink(1, adasAddress).Secret, Name: "Ada"}
	},
	"a guest's ticket": func(f *matchtest.Fixture) room.Join {
		listAda(f)
		return room.Join{Secret: linkOf(f, adasAddress).Secret}
	},
	"a reference": func(f *matchtest.Fixture) room.Join {
		listAda(f)
		f.Do(host, room.SetEntry{Mode: room.EntryGuests})
		return room.Join{Secret: f.Code(), Reference: adasAddress, Name: "Ada"}
	},
	"an identity": func(f *matchtest.Fixture) room.Join {
		f.Do(host, room.SetEntry{Mode: room.EntrySignIn})
		return room.Join{Secret: f.Code(), Identity: adasIdentity}
	},
}

// moments are when Ada goes or comes. Each takes a room on from a lobby, and returns its latest match.
var moments = map[string]func(f *matchtest.Fixture, bo matchtest.Player) *matchtest.Fixture{
	"in the lobby": func(f *matchtest.Fixture, _ matchtest.Player) *matchtest.Fixture { return f },
	"in play": func(f *matchtest.Fixture, _ matchtest.Player) *matchtest.Fixture {
		if !f.Started() {
			f.Do(host, match.Start{})
		}
		return f
	},
	"after a finish": func(f *matchtest.Fixture, bo matchtest.Player) *matchtest.Fixture {
		if f.Ending() == "" {
			f.Win(bo)
		}
		return f
	},
	"after a rematch": func(f *matchtest.Fixture, bo matchtest.Player) *matchtest.Fixture {
		if f.Ending() == "" {
			f.Win(bo)
		}
		return f.PlayAgain()
	},
}

// absence is a room that Ada has gone from, at the moment when she wants to come back.
type absence struct {
	*matchtest.Fixture
	ada  matchtest.Player
	join room.Join
}

// eachAbsence runs a test for every way in, every moment to go and every moment to come back.
func eachAbsence(t *testing.T, goes func(*matchtest.Fixture, matchtest.Player), test func(*testing.T, absence)) {
	for way, setUp := range ways {
		for going, untilGoing := range moments {
			for coming, untilComing := range moments {
				t.Run(fmt.Sprintf("by %s, going %s, back %s", way, going, coming), func(t *testing.T) {
					f := newOpenFixture(t)
					namesake := f.Join("Ada")
					f.Join("Cy")
					join := setUp(f)
					ada := f.Enter(public, join)
					f = untilGoing(f, namesake)
					goes(f, ada)
					test(t, absence{Fixture: untilComing(f, namesake), ada: ada, join: join})
				})
			}
		}
	}
}

func leaves(f *matchtest.Fixture, p matchtest.Player) { f.Twice(p.Viewer, room.Leave{}) }

func isRemoved(f *matchtest.Fixture, p matchtest.Player) { f.Twice(host, room.Remove{Player: p.ID}) }

func (a absence) wantBack(t *testing.T, viewer domain.Viewer) {
	t.Helper()
	seat, err := a.AsPlayer(viewer)
	if err != nil {
		t.Fatal(err)
	}
	matchtest.Equal(t, "who is back", seat.ID, a.ada.ID)
	matchtest.Equal(t, "being late", seat.Late, a.Started())
	matchtest.Equal(t, "the players", a.Players, 3)
	a.WantNames("Ada", "Cy", "Ada 2")
	checkOneSeatEach(t, a.Fixture)
}

// byBrowserAlone reports whether nothing but her token tells the room who she is.
func (a absence) byBrowserAlone() bool {
	return a.join.Secret == a.Code() && a.Room.Entry() == room.EntryOpen
}

func TestWhoeverLeftComesBackAsThemselvesWithTheirToken(t *testing.T) {
	eachAbsence(t, leaves, func(t *testing.T, a absence) {
		a.wantBack(t, a.Enter(a.ada.Viewer, a.join).Viewer)
		matchtest.Equal(t, "the old token's standing", a.Identify(a.ada.Viewer).Known(), false)
	})
}

func TestWhoeverLeftComesBackAsThemselvesInAnotherBrowser(t *testing.T) {
	eachAbsence(t, leaves, func(t *testing.T, a absence) {
		back := a.Enter(public, a.join)
		if a.byBrowserAlone() {
			matchtest.Equal(t, "being known by the name", back.ID == a.ada.ID, false)
			return
		}
		a.wantBack(t, back.Viewer)
	})
}

func TestARemovalHoldsUntilTheRestoral(t *testing.T) {
	eachAbsence(t, isRemoved, func(t *testing.T, a absence) {
		byCode := room.Join{Secret: a.Code(), Name: "Ada", Reference: adasAddress, Identity: adasIdentity}
		a.Refused(a.ada.Viewer, byCode, domain.Forbidden, "removed you")
		a.Refused(a.ada.Viewer, matchtest.Press{}, domain.Forbidden, "removed you")
		if !a.byBrowserAlone() {
			_, err := a.Try(public, a.join)
			matchtest.Equal(t, "being let in from another browser", err == nil, false)
		}
		listed := slices.ContainsFunc(a.RosterOf(a.Race), func(s match.SeatView) bool { return s.PlayerID == a.ada.ID && s.Restorable })
		matchtest.Equal(t, "being offered for restoral", listed, true)
		a.Twice(host, room.Restore{Player: a.ada.ID})
		a.wantBack(t, a.ada.Viewer)
	})
}

func TestJoiningAgainMovesTheSeat(t *testing.T) {
	for way, setUp := range ways {
		t.Run(way, func(t *testing.T) {
			f := newFixture(t)
			bo := f.Join("Bo")
			join := setUp(f)
			ada := f.Enter(public, join)
			f.Do(host, room.Lock{Locked: true})
			f.Win(bo)
			matchtest.Equal(t, "the seat", f.Enter(ada.Viewer, join).Seat, ada.Seat)
			f.WantNames("Bo", "Ada")
		})
	}
}

func TestAReissuedTicketIsItsHolders(t *testing.T) {
	for _, way := range []string{"a plain ticket", "a guest's ticket"} {
		for _, left := range []bool{false, true} {
			t.Run(fmt.Sprint(way, ", having left: ", left), func(t *testing.T) {
				f := newFixture(t)
				f.Join("Bo")
				join := ways[way](f)
				ada := f.Enter(public, join)
				f.Win(ada)
				next := f.PlayAgain()
				if left {
					leaves(next, ada)
				}
				reissue(next, adasAddress)
				fresh := reissue(next, "ADA@example.com")
				next.Refused(public, join, domain.Gone, "revoked")
				back := next.JoinBy(fresh.Secret, "Ada")
				next.WantNames("Bo", "Ada")
				matchtest.Equal(t, "her seat in the match that she won", f.Identify(back.Viewer).Seat, ada.Seat)
				matchtest.Equal(t, "the lost token's standing", f.Identify(ada.Viewer).Known(), false)

				isRemoved(next, ada)
				next.Refused(public, room.Join{Secret: reissue(next, adasAddress).Secret, Name: "Eve"}, domain.Forbidden, "removed you")
			})
		}
	}
}

func TestAReissuedPlainTicketWorksOnce(t *testing.T) {
	f := newFixture(t)
	f.JoinBy(f.MakeLink(1, "T-1").Secret, "Ada")
	f.Do(host, room.ReissueLinks{References: []string{"T-1"}})
	fresh := linkOf(f, "T-1")
	f.JoinBy(fresh.Secret, "Ada")
	f.Refused(public, room.Join{Secret: fresh.Secret, Name: "Eve"}, domain.Gone, "used up")
	f.WantNames("Ada")
}

func TestARevokedTicketsHolderIsTheGuestOfItsReference(t *testing.T) {
	for _, listed := range []string{"b-3", "B-3"} {
		f := newFixture(t)
		ticket := f.MakeLink(1, "b-3")
		ada := f.JoinBy(ticket.Secret, "Ada")
		f.Do(host, room.RevokeLink{Link: ticket.ID})
		f.Do(host, room.AddGuests{Guests: []room.Guest{{Reference: listed}}})
		matchtest.Equal(t, "who comes as "+listed, f.JoinBy(linkOf(f, listed).Secret, "Ada").ID, ada.ID)
	}
}

func TestWhoeverCameByTheCodeKeepsTheirSeatWhenTheyShowMore(t *testing.T) {
	for way, setUp := range ways {
		for _, left := range []bool{false, true} {
			t.Run(fmt.Sprint(way, ", having left: ", left), func(t *testing.T) {
				f := newFixture(t)
				ada := f.Join("Ada")
				join := setUp(f)
				if left {
					leaves(f, ada)
				}
				again := f.Enter(ada.Viewer, join)
				matchtest.Equal(t, "who she is", again.ID, ada.ID)
				if way != "the code" {
					leaves(f, again)
					matchtest.Equal(t, "who she is in another browser", f.Enter(public, join).ID, ada.ID)
				}
				f.WantNames("Ada")
			})
		}
	}
}

func TestTwoTicketsInOneBrowserAreTwoPeople(t *testing.T) {
	f := newFixture(t)
	ada := f.JoinBy(f.MakeLink(1, "T-1").Secret, "Ada")
	f.Enter(ada.Viewer, room.Join{Secret: f.MakeLink(1, "T-2").Secret, Name: "Bo"})
	f.WantNames("Ada", "Bo")
}

func TestATicketIsSpentWhenItsHolderComesBackByTheCode(t *testing.T) {
	f := newFixture(t)
	ticket := f.MakeLink(1, "T-1")
	ada := f.JoinBy(ticket.Secret, "Ada")
	leaves(f, ada)
	matchtest.Equal(t, "her reference", f.Enter(ada.Viewer, room.Join{}).View().Reference, "T-1")
	f.Refused(public, room.Join{Secret: ticket.Secret, Name: "Eve"}, domain.Gone, "used up")
}

func TestNamesOnReturn(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile   func(f *matchtest.Fixture, ada matchtest.Player)
		typed, want string
	}{
		"none typed":    {func(*matchtest.Fixture, matchtest.Player) {}, "", "Ada"},
		"another typed": {func(*matchtest.Fixture, matchtest.Player) {}, "Countess", "Countess"},
		"taken":         {func(f *matchtest.Fixture, _ matchtest.Player) { f.Join("ADA") }, "Ada", "Ada 2"},
		"given by the host": {
			func(f *matchtest.Fixture, ada matchtest.Player) {
				f.Do(host, room.Rename{Player: &ada.ID, Name: "Polite"})
			}, "Rude", "Polite",
		},
		"erased": {
			func(f *matchtest.Fixture, ada matchtest.Player) { f.Do(host, room.ErasePerson{Player: ada.ID}) }, "Anew", "Anew",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			ada := f.Join("Ada")
			leaves(f, ada)
			c.meanwhile(f, ada)
			matchtest.Equal(t, "her name", f.Enter(ada.Viewer, room.Join{Name: c.typed}).Name(), c.want)
		})
	}
}

func TestARemovedPersonsNameStaysTheirs(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	isRemoved(f, ada)
	f.Join("Ada")
	f.Do(host, room.Restore{Player: ada.ID})
	f.WantNames("Ada 2", "Ada")
}

func TestAPersonUsesASharedLinkOnce(t *testing.T) {
	f := newFixture(t)
	pair := f.MakeLink(2, "pair")
	wantUsed := func(when string, want int) {
		t.Helper()
		matchtest.Equal(t, "the uses "+when, linkOf(f, "pair").Used, want)
	}
	byLink := room.Join{Secret: pair.Secret, Name: "Ada"}
	ada := f.Enter(public, byLink)
	bo := f.JoinBy(pair.Secret, "Bo")
	leaves(f, ada)
	wantUsed("after leaving the lobby", 1)
	ada = f.Enter(ada.Viewer, byLink)
	ada = f.Enter(ada.Viewer, byLink)
	wantUsed("after a return and a move", 2)

	f.Do(host, match.Start{})
	leaves(f, ada)
	f.Refused(public, byLink, domain.Gone, "used up")
	f.Enter(ada.Viewer, byLink)
	wantUsed("after a return in play", 2)
	isRemoved(f, bo)
	wantUsed("after a removal", 2)
	f.Do(host, room.Restore{Player: bo.ID})
	wantUsed("after a restoral", 2)
}
