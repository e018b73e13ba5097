package api_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/games"
)

type look struct{ Accent, Sponsor, SponsorLink, Logo string }

func rematchOf(s *apptest.Server, m apptest.Match) apptest.Match {
	s.T.Helper()
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	return s.Rematch(m)
}

func TestAMatchKeepsItsLanguage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Post("/api/newMatch", "", obj{"name": "Draw", "language": "not a tag"}).Is(400, `"field":"language"`)
	m := s.NewMatch(obj{"name": "Draw", "language": " pt_br "})
	s.Get(m.API(""), "").OK(`"language":"pt-BR"`)
	s.Post(m.API("/language"), m.Token, obj{"language": "JA"}).OK()
	next := rematchOf(s, m)
	s.Get(next.API(""), "").OK(`"language":"ja"`)
	s.Post(next.API("/language"), m.Token, obj{"language": "en"}).OK()
	s.Get(next.API(""), "").Lacks(`"language"`)
	s.Verify()
}

func TestALookIsShownKeptByARematchAndErased(t *testing.T) {
	t.Parallel()
	for _, game := range games.All.MatchNames() {
		s := apptest.NewServer(t)
		m := s.NewMatch(obj{"name": `Q&A "night"`, "game": game})
		s.Get(m.JoinAll, "").OK(`og:title" content="Q&amp;A &#34;night&#34;"`).Lacks("og:image", "look.css")
		s.Post(m.API("/branding"), m.Token, obj{"accent": " #03C ", "sponsor": "By <Zyxco>", "sponsorLink": "example.com/zyx"}).OK()
		set := apptest.Decode[look](s.Post(m.API("/logo"), m.Token, string(apptest.Logo())))
		if want := (look{"#0033cc", "By <Zyxco>", "https://example.com/zyx", set.Logo}); set != want {
			t.Fatalf("the look is %+v, want %+v", set, want)
		}
		logo := s.Get(set.Logo, "").OK()
		if logo.Header.Get("Content-Type") != "image/png" || !strings.HasPrefix(logo.Header.Get("Cache-Control"), "public") {
			t.Errorf("the logo's headers are %v", logo.Header)
		}
		s.Get("/accent/0033cc.css", "").OK("--accent: #0033cc; --on-accent: #ffffff")
		s.Get(m.JoinAll, "").OK(`og:image" content="` + set.Logo)
		s.Get(m.API("/poll"), "").OK(`"lookChanges":2`).Lacks("Zyxco", "logo")

		next := rematchOf(s, m)
		s.Restart()
		kept := apptest.Decode[look](s.Get(next.API("/branding"), ""))
		s.Get(kept.Logo, "").OK(logo.Body)
		for _, page := range []string{m.JoinAll, "/play/" + next.ID, "/screen/" + next.ID} {
			s.Get(page, "").OK("By &lt;Zyxco&gt;", `href="https://example.com/zyx"`, "/accent/0033cc.css", `<img src="/logo/`+next.ID)
		}

		s.Post(next.API("/cancel"), m.Token, nil).OK()
		s.RequireErasure(func() { s.Post(m.API("/erase"), m.Token, obj{"room": true}).OK() },
			"Zyxco", "example.com/zyx", base64.StdEncoding.EncodeToString([]byte(logo.Body))[100:140])
		s.Get(set.Logo, "").Is(http.StatusNotFound)
		s.Get(kept.Logo, "").Is(http.StatusNotFound)
		s.Get("/play/"+next.ID, "").OK().Lacks("/accent/", "/logo/")
		s.Verify()
	}
}

func TestARefusedLookChangesNothing(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/branding"), m.Token, obj{"sponsorLink": "example.com"}).Is(400, `"field":"sponsor"`)
	s.Post(m.API("/branding"), m.Token, obj{"accent": "f60", "sponsor": "Zyxco", "sponsorLink": "example.com"}).OK()
	before := s.Post(m.API("/logo"), m.Token, string(apptest.Logo())).OK().Body
	s.Post(m.API("/branding"), m.Token, obj{"accent": "orange", "sponsor": "Other"}).Is(400, `"field":"accent"`)
	for _, link := range []string{"javascript:alert(1)", "ftp://example.com", "ada@example.com", "two words"} {
		s.Post(m.API("/branding"), m.Token, obj{"sponsorLink": link}).Is(400, `"field":"sponsorLink"`)
	}
	s.Post(m.API("/logo"), m.Token, "<svg/>").Is(400, "PNG, JPEG or WebP")
	s.Post(m.API("/logo"), m.Token, strings.Repeat("x", 12<<20+1)).Is(413, "12 MiB")
	s.Get(m.API("/branding"), "").OK(before)

	s.RequireErasure(func() {
		s.Post(m.API("/branding"), m.Token, obj{"sponsor": ""}).OK(`"accent":"#ff6600"`).Lacks("sponsor")
	}, "Zyxco")
	s.Post(m.API("/logo/remove"), m.Token, nil).OK().Lacks("logo")
}
