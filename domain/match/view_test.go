package match_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func TestEachViewerSeesOnlyTheirPart(t *testing.T) {
	f := newFixture(t, rules)
	for name, c := range map[string]struct {
		viewer     domain.Viewer
		code, runs bool
	}{
		"the public": {viewer: public}, "a stranger": {viewer: stranger}, "a player": {viewer: f.join("Ada").viewer},
		"the projector": {domain.Holder(f.ScreenToken()), true, false},
		"the host":      {host, true, true}, "the admin": {admin, true, true},
	} {
		head := f.head(c.viewer)
		_, linksErr := f.Links(c.viewer)
		_, rosterErr := f.Roster(c.viewer, "", 0, 10)
		equal(t, "the code and the link, for "+name, [2]bool{head.Code != "", f.JoinSecret(c.viewer, noon) != ""}, [2]bool{c.code, c.code})
		equal(t, "the host's view, links and roster, for "+name,
			[3]bool{head.Host != nil, linksErr == nil, rosterErr == nil}, [3]bool{c.runs, c.runs, c.runs})
	}
}

func TestOnlyANewPhaseIsANewBeat(t *testing.T) {
	f := newFixture(t, rules)
	mark := func() domain.Mark { return f.View(public, noon).Mark() }
	empty := mark()
	f.do(host, room.FillWithBots{Count: 2})
	equal(t, "the mark after two joins", mark(), domain.Mark{Topic: f.ID, Version: empty.Version + 2, Beat: empty.Beat})
	f.do(host, match.Start{})
	equal(t, "the beat changes at the start", mark().Beat != empty.Beat, true)
	equal(t, "the intro after the start", f.head(public).Intro, "")
}

func TestRoster(t *testing.T) {
	f := newFixture(t, rules)
	ada := f.join("Ada")
	f.joinBy(f.makeLink(1, "Row 7").Secret, "Bo")
	f.join("Adam")
	for _, c := range []struct {
		search        string
		offset, limit int
		want          string
	}{
		{"", 0, 10, "3 Adam Bo Ada"}, {"", 1, 1, "3 Bo"}, {" ADA ", 0, 10, "2 Adam Ada"},
		{"row 7", 0, 10, "1 Bo"}, {ada.ID, 0, 10, "1 Ada"}, {"zed", 0, 10, "0"},
	} {
		roster, err := f.Roster(host, c.search, c.offset, c.limit)
		equal(t, "the error", err, nil)
		got := fmt.Sprint(roster.Total)
		for _, seat := range roster.Players {
			got += " " + seat.Name
		}
		equal(t, "the roster for "+c.search, got, c.want)
	}
}

func TestSecretsStayOutOfListingsAndTextsOutOfTheLog(t *testing.T) {
	f := newFixture(t, rules)
	code, ticket := f.head(host).Code, f.makeLink(1, "ada@example.com")
	_, screenSecret, _ := strings.Cut(f.ScreenToken(), ".")
	ada := f.joinBy(ticket.Secret, "First Name")
	f.do(public, room.Recover{Recovery: ada.keys.Recovery, Keys: room.Keys{Token: "moved-key", Recovery: "moved-recovery"}})
	f.do(host, room.Rename{Player: ada.ID, Name: "Second Name"})
	f.do(host, room.Rename{Player: ada.ID, Name: "Third Name"})
	f.do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.do(host, room.RotateToken{HostKey: "rotated-key"})

	var all, listed string
	for _, e := range f.log {
		shown, ok := f.Disclose(e)
		equal(t, "the listing of "+e.EventType(), ok, true)
		all, listed = all+fmt.Sprintf("%+v", e), listed+fmt.Sprintf("%+v", shown)
	}
	for _, secret := range []string{
		code, ticket.Secret, screenSecret, string(host.Keys[0]), string(ada.keys.Token), string(ada.keys.Recovery),
		"moved-key", "moved-recovery", "rotated-key", "First Name", "Second Name",
	} {
		if !strings.Contains(all, secret) || strings.Contains(listed, secret) {
			t.Errorf("%q is listed, or was never recorded", secret)
		}
	}
	equal(t, "how often the present name is listed", strings.Count(listed, "Third Name"), 3)
	_, ok := f.Disclose(&pressed{})
	equal(t, "the listing of a game's own event", ok, false)

	stored, err := json.Marshal(f.log)
	equal(t, "the error", err, nil)
	for _, text := range []string{"Friday", "Welcome", "First Name", "Third Name", "goose", "ada@example.com", ticket.Secret, screenSecret} {
		if strings.Contains(string(stored), text) {
			t.Errorf("%q is stored outside the vault", text)
		}
	}
}

func TestAuditRefusesWhatDoesNotFollow(t *testing.T) {
	wantFault := func(f *fixture, e domain.Event, words string) {
		t.Helper()
		if err := f.Audit(e, noon); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v gets %v, want %q", e, err, words)
		}
	}
	wantFault(blankFixture(t, rules), &room.LinkMade{}, "begins with MatchCreated")
	f := newFixture(t, rules)
	ticket, revoked := f.makeLink(1, "ticket"), f.makeLink(0, "poster")
	ada := f.joinBy(ticket.Secret, "Ada")
	f.do(host, room.RevokeLink{Link: revoked.ID})
	wantFault(f, &match.MatchCreated{}, "has it once")
	wantFault(f, &room.LinkRevoked{Link: "unknown"}, "no link")
	wantFault(f, &room.PlayerJoined{Player: ada.ID, Bot: true}, "has a seat already")
	for _, link := range []string{ticket.ID, revoked.ID, "unknown"} {
		wantFault(f, &room.PlayerJoined{Player: "bo", Link: link}, "not open")
	}
	wantFault(f, &room.SeatMoved{Player: "bo"}, "has no seat")
	wantFault(f, &room.PlayerRenamed{Player: "bo"}, "has no seat")
	wantFault(f, &room.PlayersRemoved{Players: []string{ada.ID, "bo"}}, "has no seat")
	wantFault(f, &match.MatchStarted{}, "starts with 1 players")
	f.finish(f.join("Bo"))
	wantFault(f, &match.MatchStarted{}, "finished")
	wantFault(f, &match.MatchCancelled{}, "finished")
}
