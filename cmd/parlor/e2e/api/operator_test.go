package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/projections/index"
)

func TestTheDeskSaysWhetherARestartIsSafe(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) {
		o.Version = "v1.2.3"
		o.Backups = app.Backups{Dir: t.TempDir(), Every: 24 * time.Hour, Keep: 1}
	})
	status := func() apptest.Response { return s.Get("/api/status", apptest.AdminToken).OK() }
	want := func(safe bool, lists string) {
		t.Helper()
		got := apptest.Decode[index.Activity](status().OK(fmt.Sprintf(`"safeToRestart":%t`, safe)))
		var listed []string
		for _, list := range [][]index.Active{got.Running, got.Upcoming, got.Waiting} {
			var names []string
			for _, m := range list {
				if m.Players != nil {
					m.Name += fmt.Sprint(" ", *m.Players)
				}
				names = append(names, m.Name)
			}
			listed = append(listed, strings.Join(names, ", "))
		}
		if all := strings.Join(listed, " | "); all != lists {
			t.Errorf("the desk lists %q, want %q", all, lists)
		}
	}
	apptest.Eventually(t, "the backup", func() bool { return strings.Contains(status().Body, `"latest":"2027-01-08T12:00:00Z"`) })
	status().OK(`"version":"v1.2.3"`, `"logBytes":`)
	s.NewMatch(obj{"name": "Empty"})
	s.Post("/try/ducks", "", "").Is(http.StatusSeeOther)
	s.NewMatch(obj{"name": "Next year", "startingTime": "2027-12-01T12:00:00Z"})
	s.NewMatch(obj{"name": "Tomorrow", "startingTime": "2027-01-09T12:00:00Z"})
	moved := s.NewMatch(obj{"name": "Moved", "startingTime": "2027-01-10T12:00:00Z"})
	s.Post(moved.API("/postpone"), moved.Token, obj{"startingTime": "2027-01-08T14:00:00Z"}).OK()
	keynote := s.NewMatch(obj{"name": "Keynote"})
	s.Join(keynote, "Ada", "Bob", "Cy")
	want(true, " | Moved 0, Tomorrow 0 | Keynote 3")

	s.Post(keynote.API("/start"), keynote.Token, nil).OK()
	s.Post(keynote.API("/pause"), keynote.Token, nil).OK()
	s.Restart()
	want(false, "Keynote 3 | Moved, Tomorrow | ")
	s.Get("/admin", apptest.AdminToken).OK("would interrupt 3 players in 1 game", "v1.2.3")
	s.Get("/admin", keynote.Token).OK().Lacks("restart", "Take down")
	s.Advance(90 * time.Minute)
	want(true, " | Moved, Tomorrow | ")
	s.Advance(20 * time.Minute)
	want(false, " | Moved, Tomorrow | ")
}

func TestARoomThatIsTakenDownShowsNothingByAnyRoute(t *testing.T) {
	t.Parallel()
	for _, game := range []string{"ducks", "undercover"} {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t)
			settings := obj{"game": game, "name": "Scam name", "intro": "Scam intro"}
			texts := []string{"Scam name", "Scam intro", "Scam sponsor", "scam.example", "Scam player"}
			if game == "ducks" {
				settings["prizes"] = obj{"1": obj{"name": "Scam prize", "link": "https://scam.example/prize"}}
				texts = append(texts, "Scam prize")
			}
			first := s.NewMatch(settings)
			s.Post(first.API("/branding"), first.Token, obj{"sponsor": "Scam sponsor", "sponsorLink": "https://scam.example"}).OK()
			s.Post(first.API("/logo"), first.Token, string(apptest.Logo())).OK()
			logo := regexp.MustCompile(`/logo/\w+/\w+`).FindString(s.Get("/play/"+first.ID, "").Body)
			s.Get(logo, "").OK()
			seat := s.Join(first, "Scam player", "Bob", "Cy")[0]
			s.Post(first.API("/cancel"), first.Token, nil).OK()
			latest := s.Rematch(first)
			s.Post(latest.API("/start"), first.Token, nil).OK()
			stream := s.Stream(latest.API("/stream"))
			defer stream.Close()

			takeDown := func() { s.Post(first.API("/take-down"), apptest.AdminToken, nil).OK(first.ID, latest.ID) }
			s.RequireErasure(takeDown, texts...)
			if frame := stream.Until(`"reason":"taken down"`); strings.Contains(frame.Data, "Scam") {
				t.Errorf("the last frame is %s", frame.Data)
			}
			takeDown()
			for range 2 {
				for _, path := range readablePaths(s, first, latest) {
					for _, token := range []string{"", first.Token, seat.Token} {
						s.Get(path, token).Lacks(texts...).Lacks("/logo/" + first.ID).Lacks("/logo/" + latest.ID)
					}
				}
				s.Get(logo, "").Is(http.StatusNotFound)
				s.Post(latest.API("/rematch"), first.Token, nil).Is(http.StatusGone)
				if joined := s.Post(first.JoinAll, "", obj{"name": "Late"}); joined.Status < 400 {
					t.Errorf("a join gets %d", joined.Status)
				}
				s.Restart()
			}
			s.ReplayEverything(latest.ID, apptest.AdminToken).OK("takes the room down").Lacks(texts...)
			s.Verify()
		})
	}
}

func TestAFinishedRoomThatIsTakenDownSaysSoAndOffersNoPrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Laptop"}}})
	s.PlayOneRound(m, s.Join(m, "Ada", "Bo")...)
	s.Get("/control/"+m.ID, m.Token).OK("/check-claim", "/pass-prize").Lacks("taken this game down")
	s.Post(m.API("/take-down"), apptest.AdminToken, nil).OK()
	s.Restart()
	s.Get("/control/"+m.ID, m.Token).OK("The operator has taken this game down.").Lacks("/check-claim", "/pass-prize")

	erased := s.PlayDuel("Erased on request")
	s.Post(erased.API("/erase"), apptest.AdminToken, obj{"room": true}).OK()
	s.Get("/control/"+erased.ID, erased.Token).OK().Lacks("taken this game down")
	s.Verify()
}

// readablePaths has every GET route that takes a match's id alone, and the first match's links.
func readablePaths(s *apptest.Server, matches ...apptest.Match) []string {
	paths := []string{matches[0].JoinAll, matches[0].Screen, "/join/" + matches[0].Code, "/admin"}
	for _, route := range s.App.Site.Routes() {
		takesOnlyID := strings.Count(route.Path, ":") == 1 && strings.Contains(route.Path, ":id")
		if route.Method == http.MethodGet && takesOnlyID && !strings.HasSuffix(route.Path, "/stream") {
			for _, m := range matches {
				paths = append(paths, strings.Replace(route.Path, ":id", m.ID, 1))
			}
		}
	}
	return paths
}

func TestAPersonIsFoundAndErasedInEveryRoom(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	played := s.NewMatch(obj{"name": "Played"})
	seat := s.Join(played, "Zoë Quill", "Bob")[0]
	s.Post(played.API("/cancel"), played.Token, nil).OK()
	invited := s.NewMatch(obj{"name": "Invited"})
	s.Post(invited.API("/guests?name=name"), invited.Token, "name,email\nZoe Quill,zq@example.org\nCy,cy@example.org").OK()
	came := s.NewMatch(obj{"name": "Came"})
	tickets := s.Post(came.API("/links"), came.Token, obj{"references": []string{"ZQ@example.org"}}).OK()
	s.Join(apptest.Match{JoinAll: apptest.Decode[struct{ Links []struct{ URL string } }](tickets).Links[0].URL}, "Nickname")
	s.Restart()

	find := func(query string) []index.Person {
		t.Helper()
		return apptest.Decode[index.People](s.Get("/api/people?q="+query, apptest.AdminToken).OK()).People
	}
	byName := find("zoe+quill")
	if !slices.Equal(byName, []index.Person{
		{MatchID: invited.ID, MatchName: "Invited", Name: "Zoe Quill", Reference: "zq@example.org"},
		{MatchID: played.ID, MatchName: "Played", Name: "Zoë Quill", PlayerID: seat.PlayerID},
	}) {
		t.Fatalf("by name: %+v", byName)
	}
	byReference := find("zq@example.org")
	if len(byReference) != 2 || byReference[0].Name != "Nickname" {
		t.Fatalf("by reference: %+v", byReference)
	}
	erase := func() {
		s.Post("/api/people/erase", apptest.AdminToken, obj{"people": slices.Concat(byName, byReference)}).OK()
	}
	s.RequireErasure(erase, "Quill", "zq@example.org", "ZQ@example.org", "Nickname")
	erase()
	if left := slices.Concat(find("quill"), find("zq"), find("cy@")); len(left) != 1 {
		t.Errorf("these are left: %+v", left)
	}
	for _, query := range []string{"", "q=+", "q=a&cursor=x", "q=" + strings.Repeat("a", 301)} {
		s.Get("/api/people?"+query, apptest.AdminToken).Is(http.StatusBadRequest)
	}
	s.Post("/api/people/erase", apptest.AdminToken, obj{"people": []obj{}}).Is(http.StatusBadRequest, "from 1 to 100")
	s.Verify()
}

func TestAHostsPagesLinkToTheOperatorsContact(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Get(m.JoinAll, "").OK().Lacks("Report this game")
	report := apptest.Decode[struct{ URL string }](s.Post(m.API("/report"), m.Token, nil).OK()).URL
	for contact, link := range map[string]string{
		"Games <games@example.org>": "%2Fplay%2F" + m.ID + `"`,
		"https://example.org/abuse": `href="https://example.org/abuse"`,
		"Room 101, javascript:run":  `href="/privacy#contact"`,
	} {
		s.Options.Contact = contact
		s.Restart()
		s.Get(m.JoinAll, "").OK("Report this game", link)
		s.Get("/play/"+m.ID, "").OK("Report this game", link)
		s.Get(report, "").OK("Report this game", link)
		s.Get("/", "").OK().Lacks("Report this game")
	}
}
