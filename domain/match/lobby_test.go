package match_test

import (
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func TestOnlyTheHostAndTheAdminRunAMatch(t *testing.T) {
	f := newFixture(t, rules)
	ada, screen := f.join("Ada"), domain.Holder(f.ScreenToken())
	for _, cmd := range []domain.Command{
		room.MakeLinks{}, room.RevokeLink{}, room.ReplaceCode{}, room.Rename{}, room.Remove{}, room.Lock{},
		room.RuleNames{}, room.FillWithBots{}, room.RotateToken{}, match.Schedule{}, match.Start{}, match.Pause{},
		match.Resume{}, match.Cancel{}, match.Rematch{}, match.Erase{},
	} {
		f.refused(ada.viewer, cmd, domain.Forbidden, "only the host")
		f.refused(screen, cmd, domain.Forbidden, "only the host")
		f.refused(stranger, cmd, domain.Unauthorized, "host's token")
		f.refused(public, cmd, domain.Unauthorized, "host's token")
	}
	equal(t, "who locked", f.do(admin, room.Lock{Locked: true}).Events[0].(*room.LobbyLocked).By, room.ByAdmin)
	f.refused(host, press{}, domain.Forbidden, "only a player")
	f.refused(stranger, press{}, domain.Unauthorized, "player's token")

	next := domain.Holder("next-token")
	f.do(host, room.RotateToken{HostKey: next.Keys[0]})
	f.repeat(next, room.RotateToken{HostKey: next.Keys[0]})
	f.refused(host, match.Cancel{}, domain.Unauthorized, "host's token")
}

func TestAnotherGamesCommand(t *testing.T) {
	f := newFixture(t, rules)
	for _, known := range []domain.Viewer{host, admin, f.join("Ada").viewer, domain.Holder(f.ScreenToken())} {
		f.refused(known, domain.Is{}, domain.Conflict, domain.ErrWrongGame.Error())
	}
	f.refused(stranger, domain.Is{}, domain.Unauthorized, "token")
	f.refused(public, domain.Is{}, domain.Unauthorized, "token")
}

func TestLinks(t *testing.T) {
	f := newFixture(t, rules)
	ticket := f.makeLink(1, " seat 1 ")
	f.repeat(host, room.MakeLinks{References: []string{"seat 1"}})
	for range 2 {
		invitation, err := f.Invite(ticket.Secret, noon)
		equal(t, "the invitation", invitation, room.Invitation{Intro: "Welcome"})
		equal(t, "its error", err, nil)
	}
	equal(t, "the seat's reference", f.joinBy(ticket.Secret, "Ada").View().Reference, "seat 1")
	f.refused(public, room.Join{Secret: ticket.Secret, Name: "Bo"}, domain.Gone, "used up")
	f.refused(public, room.Join{Secret: "NOSUCH", Name: "Bo"}, domain.NotFound, "no game has that link")

	open := f.makeLink(0, "poster")
	f.joinBy(open.Secret, "Bo")
	f.joinBy(open.Secret, "Cy")
	f.twice(host, room.RevokeLink{Link: open.ID})
	f.refused(public, room.Join{Secret: open.Secret, Name: "Di"}, domain.Gone, "revoked")
	links, err := f.Links(host, "poster", "unknown")
	if open.Used, open.Revoked = 2, true; err != nil || len(links) != 1 || links[0] != open {
		t.Errorf("the poster's link is %+v: %v", links, err)
	}

	old := f.head(host).Code
	f.do(host, room.ReplaceCode{})
	f.refused(public, room.Join{Secret: old, Name: "Di"}, domain.Gone, "revoked")
	f.join("Di")
	f.wantNames("Ada", "Bo", "Cy", "Di")

	equal(t, "the links made by count", len(f.do(host, room.MakeLinks{Count: 3}).Events), 3)
	equal(t, "the links made by reference", len(f.do(host, room.MakeLinks{References: []string{"a", "a", "poster", "b"}}).Events), 2)
	f.refused(host, room.MakeLinks{}, domain.Invalid, "count must be")
	f.refused(host, room.MakeLinks{Count: 10_001}, domain.Invalid, "count must be")
	f.refused(host, room.MakeLinks{Count: 1, Uses: -1}, domain.Invalid, "uses must be")
	f.refused(host, room.MakeLinks{References: []string{"c", "d\te"}}, domain.Invalid, "entry 2")
	f.refused(host, room.RevokeLink{Link: "unknown"}, domain.NotFound, "linkId")
}

func TestLockedAndFullMatchesRefuseJoins(t *testing.T) {
	f := newFixture(t, rules)
	join := room.Join{Secret: f.head(host).Code, Name: "Bo"}
	f.twice(host, room.Lock{Locked: true})
	f.refused(public, join, domain.Conflict, "locked")
	f.twice(host, room.Lock{})
	f.join("Ada")
	f.refused(host, room.FillWithBots{Count: 5}, domain.Conflict, "room for 5")
	f.refused(host, room.FillWithBots{Count: 21}, domain.Invalid, "count must be")
	f.twice(host, room.FillWithBots{Count: 4})
	equal(t, "the bots", f.head(public).Bots, 4)
	f.refused(public, join, domain.Conflict, "full")
	f.twice(host, room.Remove{Bots: true})
	f.join("Bo")
	equal(t, "the players", f.head(public).Players, 2)
	equal(t, "the bots", f.head(public).Bots, 0)
}

func TestRecoveryMovesASeatOnce(t *testing.T) {
	f := newFixture(t, rules)
	ada, phone := f.join("Ada"), domain.Holder("new-phone")
	move := room.Recover{Recovery: ada.keys.Recovery, Keys: room.Keys{Token: phone.Keys[0], Recovery: "next"}}
	f.do(public, move)
	equal(t, "the new token's seat", f.Identify(phone).Seat, ada.Seat)
	equal(t, "the old token's standing", f.Identify(ada.viewer).Known(), false)
	f.refused(public, move, domain.NotFound, "recovery code")
}

func TestRemoval(t *testing.T) {
	f := newFixture(t, rules)
	poster := f.makeLink(0, "poster")
	ada, bo, cy, di := f.join("Ada"), f.joinBy(poster.Secret, "Bo"), f.joinBy(poster.Secret, "Cy"), f.join("Di")
	f.twice(host, room.Remove{Player: ada.ID})
	f.twice(host, room.Remove{Link: poster.ID})
	equal(t, "who is removed", [4]bool{ada.Removed, bo.Removed, cy.Removed, di.Removed}, [4]bool{true, true, true, false})
	equal(t, "the players", f.Players, 1)
	f.refused(ada.viewer, press{}, domain.Forbidden, "removed you")
	f.refused(host, room.Remove{}, domain.Invalid, "say whom")
	f.refused(host, room.Remove{Player: di.ID, Bots: true}, domain.Invalid, "say whom")
	f.refused(host, room.Remove{Player: "unknown"}, domain.NotFound, "playerId")
}

func TestNamesAreUnique(t *testing.T) {
	f := newFixture(t, rules)
	long := strings.Repeat("x", domain.MaxNameLength)
	ada, second := f.join("  Ada "), f.join("ADA")
	f.join("ada")
	f.join(long)
	f.join(long)
	f.wantNames("Ada", "ADA 2", "ada 3", long, long[2:]+" 2")

	f.twice(host, room.Rename{Player: ada.ID, Name: "Bo"})
	f.twice(host, room.Rename{Player: second.ID, Name: "bo"})
	f.twice(host, room.Rename{Player: ada.ID, Name: "BO"})
	f.wantNames("BO", "bo 2", "ada 3", long, long[2:]+" 2")
	generated := f.twice(host, room.Rename{Player: ada.ID}).Events[0].(*room.PlayerRenamed)
	equal(t, "a rename to nothing is generated", generated.Generated && ada.Name() == generated.Name, true)
}

func TestRulesForNames(t *testing.T) {
	f := newFixture(t, rules)
	code := f.head(host).Code
	f.refused(public, room.Join{Secret: code, Name: " \u200b"}, domain.Invalid, "name is empty")
	ada, goose := f.join("Ada"), f.join("Mother Goose")
	f.twice(host, room.RuleNames{DenyList: []string{"goose, swan"}})
	if ada.Name() != "Ada" || strings.Contains(goose.Name(), "Goose") {
		t.Errorf("the deny list leaves %q and %q", ada.Name(), goose.Name())
	}
	for _, name := range []string{"GOOSE", "g00se", "G.o o-se", "Göose", "Black Swan", "$w4n"} {
		f.refused(public, room.Join{Secret: code, Name: name}, domain.Invalid, "not allowed")
	}
	kept := goose.Name()
	f.twice(host, room.RuleNames{Generated: true})
	if bo := f.join("Bo"); bo.Name() == "Bo" || ada.Name() == "Ada" || goose.Name() != kept {
		t.Errorf("generated names leave %q, %q and %q", bo.Name(), ada.Name(), goose.Name())
	}
}
