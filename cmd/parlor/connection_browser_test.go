package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// badProxy stands between a phone and a server, and misbehaves on request.
type badProxy struct {
	*httptest.Server
	buffering  atomic.Bool // streams are held back whole
	down       atomic.Bool // everything gets a 502
	swallowing atomic.Bool // moves arrive, but their replies do not
	unchanged  atomic.Int64
	asked      atomic.Int64 // requests for the private view
	// era rises to silence the streams that are open, without closing them.
	era atomic.Int64
}

type mutable struct {
	http.ResponseWriter
	muted func() bool
}

func (w mutable) Write(p []byte) (int, error) {
	if w.muted() {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}

func (w mutable) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func newBadProxy(t *testing.T, s *server) *badProxy {
	p := &badProxy{}
	target, _ := url.Parse(s.url)
	transport := &http.Transport{}
	forward := &httputil.ReverseProxy{
		Transport: transport, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target); r.Out.Host = r.In.Host },
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode == http.StatusNotModified {
				p.unchanged.Add(1)
			}
			if p.swallowing.Load() && r.Request.Method == http.MethodPost {
				return io.ErrUnexpectedEOF
			}
			return nil
		},
	}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stream, era := strings.HasSuffix(r.URL.Path, "/stream"), p.era.Load()
		if strings.HasPrefix(r.URL.Path, "/api/matches/") && strings.Count(r.URL.Path, "/") == 3 {
			p.asked.Add(1)
		}
		if p.down.Load() {
			http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
			return
		}
		forward.ServeHTTP(mutable{w, func() bool { return stream && (p.buffering.Load() || era != p.era.Load()) }}, r)
	}))
	t.Cleanup(func() {
		p.CloseClientConnections()
		p.Close()
		transport.CloseIdleConnections()
	})
	return p
}

func (b *tab) connected(how string) *tab {
	b.t.Helper()
	return b.wait(`document.documentElement.dataset.connection === ` + quoted(how))
}

// proxiedMatch is an open first round, with Ada on a phone behind a proxy and two others.
func proxiedMatch(t *testing.T, settings obj, prepare func(*badProxy, *tab)) (*server, *badProxy, hosted, *tab, []seat) {
	t.Helper()
	s := newServer(t)
	proxy := newBadProxy(t, s)
	ada := newPhone(t)
	if prepare != nil {
		prepare(proxy, ada)
	}
	settings["name"] = "Draw"
	m := s.newMatch(settings)
	ada.joinAs(proxy.URL+"/join/"+m.Code, "Ada")
	others := s.join(m, "Bob", "Cy")
	s.post(m.api("/start"), m.Token, nil).ok()
	return s, proxy, m, ada.see("#headline", "Round 1"), others
}

func TestAPageRidesOutARestartInMidRound(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw", "roundSeconds": 60})
	ada := newPhone(t).joinAs(m.JoinAll, "Ada")
	host := newPhone(t).open(m.Control)
	others := s.join(m, "Bob", "Cy")
	s.post(m.api("/start"), m.Token, nil).ok()
	ada.choose("rock").see("#move", "Rock confirmed")
	s.stop()
	ada.see("#connection", "Connection lost").choose("paper").see("#move", "Sending paper").inspect("ducks-offline")
	s.clock.add(time.Hour)
	s.start()
	ada.see("#move", "Paper confirmed").connected("stream").wait(`!document.querySelector("#connection").textContent`)
	s.playRound(m, 1, others, "rock", "paper")
	ada.see("#headline", "You’re safe")
	host.see("#last-round", "out")
}

func TestAPageBehindABufferingProxyPolls(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, func(p *badProxy, _ *tab) { p.buffering.Store(true) })
	ada.connected("poll").choose("rock").see("#move", "confirmed")
	eventually(t, "a poll that costs no body", func() bool { return proxy.unchanged.Load() > 0 })
	s.playRound(m, 1, others, "paper", "paper")
	ada.see("#headline", "You’re out")
	proxy.buffering.Store(false)
	ada.connected("stream")
}

func TestAMoveHeldUpByA502NeverLandsInTheNextRound(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	ada.connected("stream")
	proxy.down.Store(true)
	proxy.CloseClientConnections()
	ada.connected("offline").choose("scissors").see("#move", "Sending scissors")
	for round := 1; round <= 2; round++ {
		s.playRound(m, round, others, "rock", "rock")
		s.advance(time.Minute)
		s.advance(3 * time.Second)
	}
	proxy.down.Store(false)
	ada.connected("stream").see("#headline", "Round 3").see("#my-status", "alive").wait(`!document.querySelector("[aria-pressed=true]")`)
	s.get(m.api(""), "").ok(`"round":3`, `"chosen":0`)
}

func TestAMoveWhoseReplyWasLostStillCounts(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	s.playRound(m, 1, others, "paper", "paper")
	proxy.swallowing.Store(true)
	// As a silent duck she would be safe, so the page must not go by what was confirmed.
	ada.choose("rock").see("#headline", "You’re out").see("#detail", "paper beats rock")
}

func TestAPageNoticesAStreamThatDiedInSilence(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 2}, nil)
	ada.connected("stream").choose("paper").see("#tally", "1 of 3")
	proxy.era.Add(1)
	s.playRound(m, 1, others, "paper", "rock")
	ada.see("#headline", "You’re safe")
}

func TestAPageCatchesUpWhenThePhoneWakes(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 120}, nil)
	ada.connected("stream").choose("paper").see("#move", "confirmed")
	s.playRound(m, 1, others, "paper", "paper")
	ada.see("#headline", "You’re safe")
	if asked := proxy.asked.Load(); asked > 0 {
		t.Errorf("an ordinary round cost %d requests for the private view", asked)
	}
	s.advance(3 * time.Second)
	ada.see("#headline", "Round 2")
	// Timers do not run on a sleeping phone, so only waking can help.
	ada.eval(`(() => { for (let id = setTimeout(() => {}); id > 0; id--) clearInterval(id) })()`)
	proxy.era.Add(1)
	s.playRound(m, 2, others, "paper", "rock")
	s.advance(2 * time.Minute)
	ada.eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	ada.see("#headline", "You came 3rd")
}

func TestTheCountdownIgnoresAWrongClock(t *testing.T) {
	t.Parallel()
	s := newServer(t, func(o *options) { o.heartbeat = 200 * time.Millisecond })
	m := s.newMatch(obj{"name": "Draw", "startingTime": "2027-01-08T12:05:00Z", "roundSeconds": 30})
	s.join(m, "Bob")
	ada := newPhone(t).beforeEachPage(`{ const Real = Date, off = 9.5e8;
		Date = class extends Real { constructor(...a) { super(...(a.length ? a : [Real.now() + off])) } static now() { return Real.now() + off } } }`)
	ada.joinAs(m.JoinAll, "Ada").see("#starts", "5:00")
	s.advance(5 * time.Minute)
	ada.see(".timer", "30")
	s.advance(12 * time.Second)
	ada.see(".timer", "18")
}

func TestEightTabsDoNotFreezeTheSite(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw", "roundSeconds": 120})
	tabs := []*tab{newPhone(t).joinAs(m.JoinAll, "Ada")}
	for len(tabs) < 8 {
		tabs = append(tabs, tabs[0].another().open(m.JoinAll).wait("document.documentElement.dataset.connection"))
	}
	others := s.join(m, "Bob", "Cy")
	s.post(m.api("/start"), m.Token, nil).ok()
	tabs[7].choose("rock").see("#move", "confirmed")
	s.playRound(m, 1, others, "paper", "paper")
	for _, b := range tabs {
		b.see("#headline", "You’re out")
	}
}

func TestEverythingWorksOnAnInsecureOrigin(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	site := strings.Replace(s.url, "127.0.0.1", insecureHost, 1)
	host := newPhone(t).open(site)
	if got := host.eval(`[isSecureContext, typeof navigator.clipboard, typeof crypto.randomUUID]`); got != "false,undefined,undefined" {
		t.Fatalf("the origin is not insecure: %s", got)
	}
	host.fill("#host [name=name]", "Draw").click("#host button.primary")
	link := host.click("#join-all button").see("#join-all button", "Copied").eval("getSelection()")
	if !strings.HasPrefix(link, site+"/j/") {
		t.Fatalf("%q was copied", link)
	}
	ada, bob := newPhone(t).joinAs(link, "Ada"), newPhone(t).joinAs(link, "Bob")
	host.click("#start button")
	bob.choose("rock")
	ada.choose("paper").see("#headline", "You win!")
}
