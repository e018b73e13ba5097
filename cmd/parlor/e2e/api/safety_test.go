package api_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/templates/locale"
)

func TestOtherSitesCannotUseABrowsersCookies(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	traded := s.Get(m.Control+"&utm_source=mail", "").Is(303)
	cookie := traded.Header.Get("Set-Cookie")
	if !strings.Contains(cookie, "HttpOnly") || !strings.Contains(cookie, "SameSite=Lax") || strings.Contains(traded.Header.Get("Location"), "token") {
		t.Fatalf("the control link was traded for %v", traded.Header)
	}
	cookie, _, _ = strings.Cut(cookie, ";")
	for _, foreign := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://elsewhere.example"}, {"Origin", "null"}} {
		s.Post(m.API("/cancel"), "", nil, append(foreign, "Cookie", cookie)...).Is(403, "another site")
	}
	s.Get(m.API(""), "").OK(`"phase":"lobby"`)
	s.Post(m.API("/cancel"), "", nil, "Origin", s.URL, "Cookie", cookie).OK()
}

func TestUsersTextStaysTextOnEveryPage(t *testing.T) {
	t.Parallel()
	const text = `"'><img src=x>`
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": text, "intro": text, "prizes": obj{"1": obj{"name": text}}})
	ticket := apptest.Decode[madeLinks](s.Post("/api/newLink", m.Token, obj{"reference": text})).Links[0].URL
	seats := append(s.Join(m, "Bob"), apptest.Decode[apptest.Seat](s.Post(ticket, "", obj{"name": text})))
	check := func(r apptest.Response) {
		t.Helper()
		policy := r.Lacks("<img src=x>").Header.Get("Content-Security-Policy")
		if !strings.Contains(r.Body, "&lt;img") || !strings.HasPrefix(policy, "default-src 'self'; object-src 'none'; frame-src 'none';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s lacks the text, or has the policy %q", r.Request, policy)
		}
	}
	pages := func() {
		t.Helper()
		check(s.Get("/play/"+m.ID, seats[1].Token))
		check(s.Get("/screen/"+m.ID, m.Token))
		check(s.Get("/control/"+m.ID+"?search="+url.QueryEscape(text), m.Token))
	}
	check(s.Get(m.JoinAll, ""))
	check(s.Get("/player?code="+url.QueryEscape(text), ""))
	check(s.Post("/", "", "game=ducks&startingTime=soon&name="+url.QueryEscape(text)).Is(400))
	check(s.Post(m.JoinAll, "", "name="+url.QueryEscape(text+text+text), "Content-Type", "application/x-www-form-urlencoded").Is(400))
	pages()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "rock", "paper")
	pages()
}

func TestGuessingIsThrottledButPlayersAtTheSameAddressAreNot(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it uses up a limit")
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	used := s.NewMatch(obj{"name": "Somebody has scanned it"})
	s.Get("/join/"+used.Code, "").OK()
	shown := s.NewMatch(obj{"name": "It is on the wall"})
	s.Post(shown.API("/guests?reference=Badge&name=Name"), shown.Token, "Badge,Name\n101,Ada Lovelace\n").OK()
	s.Post(shown.API("/entry"), shown.Token, obj{"mode": "guests"}).OK()
	// A match that is over says so to any code, which must not make that code a known one.
	over := s.NewMatch(obj{"name": "It is over"})
	s.Post(over.API("/cancel"), over.Token, nil).OK()
	s.Get("/j/"+over.ID+"/"+m.Code, "").Is(410)
	for i := range 1000 {
		// A client's own forwarding header must not give it a new allowance.
		s.Post("/join/AAAAAA", "", obj{"name": "Eve"}, "X-Forwarded-For", fmt.Sprintf("192.0.2.%d", i%250)).Is(404)
	}
	s.Post("/join/"+m.Code, "", obj{"name": "Eve"}).Is(429, "link or QR code")
	s.Post("/j/"+m.ID+"/"+m.Code, "", obj{"name": "Eve"}).Is(429)
	s.Post(m.API("/recover"), "", obj{"code": "AAAAAAAA"}).Is(429)
	s.Join(m, "Ada")
	s.Post("/join/"+used.Code, "", obj{"name": "Bob"}).OK()
	s.Get("/join/"+shown.Code, "").Is(429)
	s.Get("/screen/"+shown.ID, shown.Token).OK("QR code to join")
	s.Get("/join/"+shown.Code, "").OK()
	s.Post("/join/"+shown.Code, "", obj{"reference": "101", "name": "Ada Lovelace"}).OK()
	for range 100 {
		s.Post(m.API("/lock"), "wrong", nil).Is(401)
	}
	s.Post(m.API("/lock"), "wrong", nil).Is(429)
	s.Get(m.API("/players"), m.Token).OK()
	s.Get(m.API("/players"), apptest.AdminToken).OK()
	s.Advance(time.Second)
	s.Post("/join/"+m.Code, "", obj{"name": "Bob"}).OK()
}

func TestAShortOperatorTokenCannotBeGuessedAtSpeed(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) {
		o.AdminToken = "duck"
		o.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	})
	m := s.NewMatch(obj{"name": "Draw"})
	for i := range 100 {
		s.Get(m.API(""), "goose", "X-Forwarded-For", fmt.Sprintf("198.51.100.%d, 192.0.2.1", i)).OK()
	}
	s.Get(m.API("/players"), "duck", "X-Forwarded-For", "192.0.2.1").Is(429)
	s.Get(m.API("/players"), "duck", "X-Forwarded-For", "192.0.2.2").OK()
	// Guesses past the allowance are paid for too, since many may be under way at once.
	for range 20 {
		s.Get(m.API("/players"), "goose", "X-Forwarded-For", "192.0.2.1").Is(429)
	}
	s.Advance(10 * time.Second)
	s.Get(m.API("/players"), "duck", "X-Forwarded-For", "192.0.2.1").Is(429)
	s.Advance(20 * time.Second)
	s.Get(m.API("/players"), "duck", "X-Forwarded-For", "192.0.2.1").OK()
}

func TestThreeThousandJoinAtOnceFromOneAddress(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it seats thousands")
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Hall"})
	var hall sync.WaitGroup
	for range 60 {
		hall.Go(func() {
			for i := range 50 {
				path := "/join/" + m.Code
				want := http.StatusOK
				if i%5 == 0 { // One in five mistypes the code first.
					_, _ = s.Try(http.MethodGet, "/player?code=AAAAAA", "", nil)
				}
				if r, err := s.Try(http.MethodPost, path, "", obj{"name": "Alex"}); r.Status != want {
					t.Errorf("status %d: %s (%v)", r.Status, r.Body, err)
					return
				}
			}
		})
	}
	hall.Wait()
	s.Get(m.API("/players?search=Alex+3000"), m.Token).OK(`"total":1`)
}

func TestTheGamePageIsLight(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "intro": "Last one standing wins", "prizes": obj{"1": obj{"name": "Laptop"}}})
	requireLight(t, s, m, s.Join(m, "Ada")[0].Token)
	tried := tryDucks(s, "")
	_, token, _ := strings.Cut(tried.cookie, "=")
	requireLight(t, s, tried.Match, token)
}

func requireLight(t *testing.T, s *apptest.Server, m apptest.Match, token string) {
	t.Helper()
	linked := regexp.MustCompile(`"(/static/[^"#]+)|(?m:^import .*"(\./[^"]+)")`)
	for _, l := range locale.All() {
		s.Get("/play/"+m.ID, token, "Accept-Language", l.Tag).OK(`<html lang="` + l.Tag + `"`)
		queue := []string{"/play/" + m.ID}
		seen := map[string]bool{}
		total := 0
		for ; len(queue) > 0; queue = queue[1:] {
			path := queue[0]
			if seen[path] {
				continue
			}
			seen[path] = true
			total += len(s.Get(path, token, "Accept-Encoding", "gzip", "Accept-Language", l.Tag).OK().Body)
			for _, found := range linked.FindAllStringSubmatch(s.Get(path, token).Body, -1) {
				if found[2] != "" {
					found[1] = path[:strings.LastIndex(path, "/")] + found[2][1:]
				}
				queue = append(queue, found[1])
			}
		}
		t.Logf("%s: %d bytes in %d files", l.Tag, total, len(seen))
		if total > 40_000 || len(seen) < 10 {
			t.Errorf("in %s the game page loads %d bytes in %v", l.Tag, total, seen)
		}
	}
}
