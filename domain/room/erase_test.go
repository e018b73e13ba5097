package room_test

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

func TestErasingAPlayer(t *testing.T) {
	f := newFixture(t)
	ticket := f.MakeLink(1, "ada@example.com")
	ada := f.JoinBy(ticket.Secret, "Ada")
	bo := f.Join("Bo")
	f.Do(host, room.Remove{Player: ada.ID})
	f.Join("Cy")
	f.Win(bo)
	next := f.PlayAgain()

	erasure := next.Twice(host, room.ErasePerson{Player: ada.ID}).Events[0].(domain.Eraser).Erases()
	if len(erasure.Streams) > 0 || !slices.Equal(erasure.Subjects, []string{ada.ID, ticket.ID, room.TextsOf(ada.ID)}) {
		t.Errorf("the vault loses %+v", erasure)
	}
	f.WantNames("Player 1", "Bo", "Cy")
	matchtest.Equal(t, "the seat's reference", ada.View().Reference, "")

	matchtest.Equal(t, "the links of her reference", len(f.AsHost().LinksOf([]string{"ada@example.com"})), 0)
	next.Refused(host, room.ErasePerson{Player: "unknown"}, domain.NotFound, "playerId")
}

func TestErasingAMatch(t *testing.T) {
	f := newFixture(t)
	screen := domain.Holder(f.AsHost().ScreenToken())
	f.Do(host, room.RuleNames{DenyList: []string{"goose"}})
	ada := f.JoinBy(f.MakeLink(0, "poster").Secret, "Ada")
	f.Refused(host, room.EraseMatches{}, domain.Conflict, "still on")
	f.Do(host, match.Cancel{})
	erased := f.Twice(admin, room.EraseMatches{Retention: true}).Events[0].(*room.MatchesErased)
	all := slices.Equal(erased.Erases().Streams, []string{f.ID, room.StreamID(f.ID)})
	matchtest.Equal(t, "the whole vault goes, by nobody's hand", all && erased.By == "", true)
	f.WantNames("Player 1")
	if head := f.Head(host); head.Name != "Erased game" || !head.Host.Erased || len(head.Host.DenyList) > 0 {
		t.Errorf("the host sees %q and %+v", head.Name, head.Host)
	}
	matchtest.Equal(t, "the seat's reference", ada.View().Reference, "")
	matchtest.Equal(t, "the projector's standing", f.Identify(screen).Known(), false)
	f.Refused(host, match.Rematch{}, domain.Gone, "erased")
	f.Refused(host, room.Rename{Player: &ada.ID, Name: "Ada"}, domain.Gone, "erased")
}

func wantStored(t *testing.T, f *matchtest.Fixture, want bool, texts ...string) {
	t.Helper()
	for _, text := range texts {
		matchtest.Equal(t, text+" being stored", f.Stores(text), want)
	}
}

func TestAnErasureReachesEveryMatchOfSomeoneWhoCameBack(t *testing.T) {
	for way, setUp := range ways {
		t.Run(way, func(t *testing.T) {
			f := newFixture(t)
			f.Join("Bo")
			join := setUp(f)
			ada := f.Enter(public, join)
			f.Win(ada)
			next := f.PlayAgain()
			leaves(next, ada)
			ada = next.Enter(ada.Viewer, join)
			isRemoved(next, ada)
			next.Do(host, room.Restore{Player: ada.ID})
			if strings.Contains(way, "ticket") {
				reissue(next, adasAddress)
			}
			matchtest.Equal(t, "the events", len(next.Twice(host, room.ErasePerson{Player: ada.ID}).Events), 1)
			f.WantNames("Bo", "Player 2")
			next.WantNames("Bo", next.Seat(ada.ID).Name())
			matchtest.Equal(t, "the guests", f.AsHost().FindGuests("", "").Listed, 0)
			wantStored(t, f, false, "Ada", adasAddress, adasIdentity.Subject)
			wantStored(t, f, true, "Bo", "Friday")
		})
	}
}

func TestErasingAGuestWhoNeverCame(t *testing.T) {
	f := newFixture(t)
	listAda(f)
	lost := linkOf(f, adasAddress)
	fresh := reissue(f, adasAddress)
	f.Do(host, room.EraseGuest{Reference: "ADA@example.com"})
	wantStored(t, f, false, "Ada", adasAddress, lost.Secret, fresh.Secret)
	f.Refused(public, room.Join{Secret: fresh.Secret}, domain.NotFound, "no game has that link")
	f.Refused(host, room.EraseGuest{Reference: adasAddress}, domain.NotFound, "guest list")
}

// history is a room of two finished matches, with a text of every kind.
type history struct {
	first, second *matchtest.Fixture
	// own are the room's own texts.
	own []string
}

// newHistory has Early in the first match alone, Always in both, and Newcomer in the second.
func newHistory(t *testing.T) history {
	t.Helper()
	f := newFixture(t)
	early := f.JoinBy(f.MakeLink(1, "early@example.com").Secret, "Early")
	always := f.JoinBy(f.MakeLink(1, "always@example.com").Secret, "Always")
	f.Do(host, room.AddGuests{Guests: []room.Guest{{Reference: "absent@example.com", Name: "Absent"}}})
	f.Do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.Do(host, room.SetLook{Sponsor: new("Pond & Co")})
	f.Do(host, room.SetLogo{Picture: []byte("picture")})
	crew := f.Do(host, room.AddCrew{Role: room.ByModerator}).Events[0].(*room.CrewAdded)
	_, screen, _ := strings.Cut(f.AsHost().ScreenToken(), ".")
	f.Win(early)
	isRemoved(f, early)
	second := f.PlayAgain()
	second.JoinBy(second.MakeLink(1, "newcomer@example.com").Secret, "Newcomer")
	second.Win(always)
	const logo = "cGljdHVyZQ"
	own := []string{"goose", "Pond & Co", logo, crew.Secret, screen, "Absent", "absent@example.com", f.AsHost().Links()[0].Secret}
	return history{first: f, second: second, own: own}
}

func TestErasingAnEarlierMatchKeepsWhatLaterOnesNeed(t *testing.T) {
	h := newHistory(t)
	h.second.Twice(host, room.EraseMatches{Match: h.first.ID})
	h.first.WantNames("Player 1", "Player 2")
	h.second.WantNames("Always", "Newcomer")
	wantStored(t, h.second, false, "Early")
	wantStored(t, h.second, true, append(h.own, "always@example.com")...)
	matchtest.Equal(t, "the erased match's look", h.first.Look(), room.Look{})

	third := h.second.PlayAgain()
	third.Do(host, room.Rename{Player: &third.Seats[0].ID, Name: "Renamed"})
	h.first.WantNames("Player 1", "Player 2")
	for _, record := range h.first.RecordsOf(h.first.ID) {
		shown, _ := h.first.Disclose(h.first.Decode(record))
		for _, text := range []string{"Renamed", "Newcomer", "@example.com", "goose", "Pond"} {
			matchtest.Equal(t, text+" being in the erased match's "+record.Type, strings.Contains(fmt.Sprint(shown), text), false)
		}
	}
}

func TestTheRoomsOwnTextsGoWithItsLatestMatch(t *testing.T) {
	h := newHistory(t)
	h.second.Twice(host, room.EraseMatches{Match: h.second.ID})
	h.first.WantNames("Early", "Always")
	h.second.WantNames("Player 1", "Player 2")
	wantStored(t, h.second, false, append(h.own, "Newcomer", "newcomer@example.com")...)
	wantStored(t, h.second, true, "Friday", "early@example.com", "always@example.com")
	h.second.Refused(host, match.Rematch{}, domain.Gone, "erased")
	h.second.CheckRefold(public)

	h.second.Twice(host, room.EraseMatches{Match: h.first.ID})
	wantEmptyVault(t, h.second)
}

func TestErasingARoomIsOneEvent(t *testing.T) {
	h := newHistory(t)
	third := h.second.PlayAgain()
	third.Refused(host, room.EraseMatches{}, domain.Conflict, "latest game is still on")
	third.Refused(host, room.EraseMatches{Match: "unknown"}, domain.NotFound, "no such game")
	third.Do(host, match.Cancel{})
	matchtest.Equal(t, "the events", len(third.Twice(host, room.EraseMatches{}).Events), 1)
	wantEmptyVault(t, third)
}

func wantEmptyVault(t *testing.T, f *matchtest.Fixture) {
	t.Helper()
	for _, record := range f.Log {
		if record.Texts != nil {
			t.Errorf("%s keeps %v", record.Type, record.Texts)
		}
	}
}
