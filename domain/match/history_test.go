package match_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestSecretsStayOutOfListingsAndTextsOutOfTheLog(t *testing.T) {
	f := newFixture(t)
	code := f.Code()
	ticket := f.MakeLink(1, "ada@example.com")
	_, screenSecret, _ := strings.Cut(f.AsHost().ScreenToken(), ".")
	// A rename wipes the old name, so the records are kept as they were written.
	written := slices.Clone(f.Log)
	f.Applied = func() { written = append(written, f.Log[len(f.Log)-1]) }
	ada := f.JoinBy(ticket.Secret, "First Name")
	f.Do(public, room.Recover{Recovery: ada.Keys.Recovery, Keys: room.Keys{Token: "moved-key", Recovery: "moved-recovery"}})
	f.Do(host, room.Rename{Player: &ada.ID, Name: "Second Name"})
	f.Do(host, room.Rename{Player: &ada.ID, Name: "Third Name"})
	f.Do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.Do(host, room.RotateToken{HostKey: "rotated-key"})

	var listed string
	for _, record := range written {
		shown, ok := f.Disclose(f.Decode(record))
		matchtest.Equal(t, "the listing of "+record.Type, ok, true)
		listed += fmt.Sprintf("%+v", shown)
	}
	for _, secret := range []string{
		code, ticket.Secret, screenSecret, string(host.Keys[0]), string(ada.Keys.Token), string(ada.Keys.Recovery),
		"moved-key", "moved-recovery", "rotated-key", "First Name", "Second Name",
	} {
		if !strings.Contains(matchtest.Encode(written), secret) || strings.Contains(listed, secret) {
			t.Errorf("%q is listed, or was never recorded", secret)
		}
	}
	matchtest.Equal(t, "how often the present name is listed", strings.Count(listed, "Third Name"), 3)
	_, ok := f.Disclose(&matchtest.Pressed{})
	matchtest.Equal(t, "the listing of a game's own event", ok, false)

	for _, text := range []string{"Friday", "Welcome", "First Name", "Third Name", "goose", "ada@example.com", ticket.Secret, screenSecret} {
		if slices.ContainsFunc(written, func(r matchtest.Record) bool { return strings.Contains(r.Data, text) }) {
			t.Errorf("%q is stored outside the vault", text)
		}
	}
}

func TestAuditRefusesWhatDoesNotFollow(t *testing.T) {
	wantFault := func(f *matchtest.Fixture, e domain.Event, words string) {
		t.Helper()
		err := f.Audit(e, f.Now)
		if _, ofRoom := e.(room.Event); ofRoom && err == nil {
			err = f.Room.Audit(e, f.Now)
		}
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v gets %v, want %q", e, err, words)
		}
	}
	wantFault(matchtest.NewBlank(t, matchtest.Rules), &room.LinkMade{}, "begins with MatchCreated")
	f := newFixture(t)
	ticket := f.MakeLink(1, "ticket")
	revoked := f.MakeLink(0, "poster")
	ada := f.JoinBy(ticket.Secret, "Ada")
	f.Do(host, room.RevokeLink{Link: revoked.ID})
	wantFault(f, &match.MatchCreated{}, "has it once")
	wantFault(f, &room.Opened{}, "has it once")
	wantFault(f, &room.PlayerRejoined{Player: ada.ID, Way: room.Way{Link: ticket.ID}}, "without having gone")
	wantFault(f, &room.PlayerRestored{Player: ada.ID}, "was not removed")
	wantFault(f, &room.RematchMade{Next: "next"}, "still on")
	wantFault(f, &room.MatchesErased{Matches: []string{f.ID}, Closes: true}, "still on")
	wantFault(f, &room.MatchesErased{Matches: []string{f.ID}}, "with its latest match")
	wantFault(f, &room.PeopleErased{Players: []string{"bo"}}, "not of this room")
	wantFault(f, &room.LinkRevoked{Link: "unknown"}, "no link")
	wantFault(f, &room.PlayerJoined{Player: ada.ID, Bot: true}, "has joined already")
	for _, link := range []string{ticket.ID, revoked.ID, "unknown"} {
		wantFault(f, &room.PlayerJoined{Player: "bo", Way: room.Way{Link: link}}, "not open")
	}
	wantFault(f, &room.SeatMoved{Player: "bo"}, "not of this room")
	wantFault(f, &room.PlayerRenamed{Player: "bo"}, "not of this room")
	wantFault(f, &room.PlayersRemoved{Players: []string{ada.ID, "bo"}}, "not in the room")
	wantFault(f, &match.MatchStarted{}, "starts with 1 players")
	f.Win(f.Join("Bo"))
	wantFault(f, &match.MatchStarted{}, "finished")
	wantFault(f, &match.MatchCancelled{}, "finished")
}
