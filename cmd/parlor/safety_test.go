package main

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
)

func TestOtherSitesCannotUseABrowsersCookies(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	traded := s.get(m.Control+"&utm_source=mail", "").is(303)
	cookie := traded.header.Get("Set-Cookie")
	if !strings.Contains(cookie, "HttpOnly") || !strings.Contains(cookie, "SameSite=Lax") || strings.Contains(traded.header.Get("Location"), "token") {
		t.Fatalf("the control link was traded for %v", traded.header)
	}
	cookie, _, _ = strings.Cut(cookie, ";")
	for _, foreign := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://elsewhere.example"}, {"Origin", "null"}} {
		s.post(m.api("/cancel"), "", nil, append(foreign, "Cookie", cookie)...).is(403, "another site")
	}
	s.get(m.api(""), "").ok(`"phase":"lobby"`)
	s.post(m.api("/cancel"), "", nil, "Origin", s.url, "Cookie", cookie).ok()
}

func TestUsersTextStaysTextOnEveryPage(t *testing.T) {
	t.Parallel()
	const text = `"'><img src=x>`
	s := newServer(t)
	m := s.newMatch(obj{"name": text, "intro": text, "prizes": obj{"1": obj{"name": text}}})
	ticket := decode[madeLinks](s.post("/api/newLink", m.Token, obj{"reference": text})).Links[0].URL
	seats := append(s.join(m, "Bob"), decode[seat](s.post(ticket, "", obj{"name": text})))
	check := func(r response) {
		t.Helper()
		policy := r.lacks("<img src=x>").header.Get("Content-Security-Policy")
		if !strings.Contains(r.body, "&lt;img") || !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s lacks the text, or has the policy %q", r.what, policy)
		}
	}
	pages := func() {
		t.Helper()
		check(s.get("/play/"+m.ID, seats[1].Token))
		check(s.get("/screen/"+m.ID, m.Token))
		check(s.get("/control/"+m.ID+"?search="+url.QueryEscape(text), m.Token))
	}
	check(s.get(m.JoinAll, ""))
	check(s.get("/player?code="+url.QueryEscape(text), ""))
	check(s.post("/", "", "game=ducks&startingTime=soon&name="+url.QueryEscape(text)).is(400))
	check(s.post(m.JoinAll, "", "name="+url.QueryEscape(text+text+text), "Content-Type", "application/x-www-form-urlencoded").is(400))
	pages()
	s.post(m.api("/start"), m.Token, nil).ok()
	s.playRound(m, 1, seats, "rock", "paper")
	pages()
}

func TestGuessingIsThrottledButPlayersAtTheSameAddressAreNot(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	for i := range 1000 {
		// A client's own forwarding header must not give it a new allowance.
		s.post("/join/AAAAAA", "", obj{"name": "Eve"}, "X-Forwarded-For", fmt.Sprintf("192.0.2.%d", i%250)).is(404)
	}
	s.post("/join/"+m.Code, "", obj{"name": "Eve"}).is(429, "link or QR code")
	s.post("/j/"+m.ID+"/"+m.Code, "", obj{"name": "Eve"}).is(429)
	s.post(m.api("/recover"), "", obj{"code": "AAAAAAAA"}).is(429)
	s.join(m, "Ada")
	for range 100 {
		s.post(m.api("/lock"), "wrong", nil).is(401)
	}
	s.post(m.api("/lock"), "wrong", nil).is(429)
	s.get(m.api("/players"), m.Token).ok()
	s.get(m.api("/players"), adminToken).ok()
	s.advance(time.Second)
	s.post("/join/"+m.Code, "", obj{"name": "Bob"}).ok()
}

func TestAShortOperatorTokenCannotBeGuessedAtSpeed(t *testing.T) {
	t.Parallel()
	s := newServer(t, func(o *options) {
		o.adminToken, o.trustedProxies = "duck", []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	})
	m := s.newMatch(obj{"name": "Draw"})
	for i := range 100 {
		s.get(m.api(""), "goose", "X-Forwarded-For", fmt.Sprintf("198.51.100.%d, 192.0.2.1", i)).ok()
	}
	s.get(m.api("/players"), "duck", "X-Forwarded-For", "192.0.2.1").is(429)
	s.get(m.api("/players"), "duck", "X-Forwarded-For", "192.0.2.2").ok()
}

func TestThreeThousandJoinAtOnceFromOneAddress(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Hall"})
	var hall sync.WaitGroup
	for range 60 {
		hall.Go(func() {
			for i := range 50 {
				path, want := "/join/"+m.Code, http.StatusOK
				if i%5 == 0 { // One in five mistypes the code first.
					_, _ = s.try(http.MethodGet, "/player?code=AAAAAA", "", nil)
				}
				if r, err := s.try(http.MethodPost, path, "", obj{"name": "Alex"}); r.status != want {
					t.Errorf("status %d: %s (%v)", r.status, r.body, err)
					return
				}
			}
		})
	}
	hall.Wait()
	s.get(m.api("/players?search=Alex+3000"), m.Token).ok(`"total":1`)
}

func TestTheGamePageIsLight(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw", "intro": "Last one standing wins", "prizes": obj{"1": obj{"name": "Laptop"}}})
	token := s.join(m, "Ada")[0].Token
	linked := regexp.MustCompile(`"(/static/[^"#]+)|(?m:^import .*"(\./[^"]+)")`)
	queue, seen, total := []string{"/play/" + m.ID}, map[string]bool{}, 0
	for ; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		if seen[path] {
			continue
		}
		seen[path] = true
		total += len(s.get(path, token, "Accept-Encoding", "gzip").ok().body)
		for _, found := range linked.FindAllStringSubmatch(s.get(path, token).body, -1) {
			if found[2] != "" {
				found[1] = path[:strings.LastIndex(path, "/")] + found[2][1:]
			}
			queue = append(queue, found[1])
		}
	}
	t.Logf("%d bytes in %d files", total, len(seen))
	if total > 40_000 || len(seen) < 10 {
		t.Errorf("the game page loads %d bytes in %v", total, seen)
	}
}
