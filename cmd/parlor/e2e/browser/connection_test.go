package browser_test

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

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// badProxy stands between a phone and a server, and misbehaves on request.
type badProxy struct {
	*httptest.Server
	buffering       atomic.Bool // streams are held back whole
	down            atomic.Bool // everything gets a 502
	droppingReplies atomic.Bool // moves arrive, but their replies do not
	unchanged       atomic.Int64
	asked           atomic.Int64 // requests for the private view
	// generation rises to silence the streams that are open, without closing them.
	generation atomic.Int64
}

type mutedWriter struct {
	http.ResponseWriter
	muted func() bool
}

func (w mutedWriter) Write(p []byte) (int, error) {
	if w.muted() {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}

func (w mutedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func newBadProxy(t *testing.T, s *apptest.Server) *badProxy {
	p := &badProxy{}
	target, _ := url.Parse(s.URL)
	transport := &http.Transport{}
	forward := &httputil.ReverseProxy{
		Transport: transport, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target); r.Out.Host = r.In.Host },
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode == http.StatusNotModified {
				p.unchanged.Add(1)
			}
			if p.droppingReplies.Load() && r.Request.Method == http.MethodPost {
				return io.ErrUnexpectedEOF
			}
			return nil
		},
	}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stream, generation := strings.HasSuffix(r.URL.Path, "/stream"), p.generation.Load()
		if strings.HasPrefix(r.URL.Path, "/api/matches/") && strings.Count(r.URL.Path, "/") == 3 {
			p.asked.Add(1)
		}
		if p.down.Load() {
			http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
			return
		}
		forward.ServeHTTP(mutedWriter{w, func() bool { return stream && (p.buffering.Load() || generation != p.generation.Load()) }}, r)
	}))
	t.Cleanup(func() {
		p.CloseClientConnections()
		p.Close()
		transport.CloseIdleConnections()
	})
	return p
}

// proxiedMatch is an open first round, with Ada on a phone behind a proxy and two others.
func proxiedMatch(t *testing.T, settings obj, prepare func(*badProxy, *browser.Tab)) (*apptest.Server, *badProxy, apptest.Match, *browser.Tab, []apptest.Seat) {
	t.Helper()
	s := apptest.NewServer(t)
	proxy := newBadProxy(t, s)
	ada := browser.NewPhone(t)
	if prepare != nil {
		prepare(proxy, ada)
	}
	settings["name"] = "Draw"
	m := s.NewMatch(settings)
	ada.JoinAs(proxy.URL+"/join/"+m.Code, "Ada")
	others := s.Join(m, "Bob", "Cy")
	s.Post(m.API("/start"), m.Token, nil).OK()
	return s, proxy, m, ada.See("#headline", "Round 1"), others
}

func TestAPageSurvivesARestartInMidRound(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "roundSeconds": 60})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	host := browser.NewPhone(t).Open(m.Control)
	others := s.Join(m, "Bob", "Cy")
	s.Post(m.API("/start"), m.Token, nil).OK()
	ada.Choose("rock").See("#move", "Rock confirmed")
	s.Stop()
	ada.See("#connection", "Connection lost").Choose("paper").See("#move", "Sending paper").Inspect("ducks-offline")
	s.Clock.Add(time.Hour)
	s.Start()
	ada.See("#move", "Paper confirmed").WaitForConnection("stream").Wait(`!document.querySelector("#connection").textContent`)
	s.PlayRound(m, 1, others, "rock", "paper")
	ada.See("#headline", "You’re safe")
	host.See("#last-round", "out")
}

func TestAPageBehindABufferingProxyPolls(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, func(p *badProxy, _ *browser.Tab) { p.buffering.Store(true) })
	ada.WaitForConnection("poll").Choose("rock").See("#move", "confirmed")
	apptest.Eventually(t, "a poll that costs no body", func() bool { return proxy.unchanged.Load() > 0 })
	s.PlayRound(m, 1, others, "paper", "paper")
	ada.See("#headline", "You’re out")
	proxy.buffering.Store(false)
	ada.WaitForConnection("stream")
}

func TestAMoveHeldUpByA502NeverLandsInTheNextRound(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	ada.WaitForConnection("stream")
	proxy.down.Store(true)
	proxy.CloseClientConnections()
	ada.WaitForConnection("offline").Choose("scissors").See("#move", "Sending scissors")
	for round := 1; round <= 2; round++ {
		s.PlayRound(m, round, others, "rock", "rock")
		s.Advance(time.Minute)
		s.Advance(3 * time.Second)
	}
	proxy.down.Store(false)
	ada.WaitForConnection("stream").See("#headline", "Round 3").See("#my-status", "alive").Wait(`!document.querySelector("[aria-pressed=true]")`)
	s.Get(m.API(""), "").OK(`"round":3`, `"chosen":0`)
}

func TestAMoveWhoseReplyWasLostStillCounts(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	s.PlayRound(m, 1, others, "paper", "paper")
	proxy.droppingReplies.Store(true)
	// As a silent duck she would be safe, so the page must not go by what was confirmed.
	ada.Choose("rock").See("#headline", "You’re out").See("#detail", "paper beats rock")
}

func TestAPageNoticesAStreamThatDiedInSilence(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 2}, nil)
	ada.WaitForConnection("stream").Choose("paper").See("#tally", "1 of 3")
	proxy.generation.Add(1)
	s.PlayRound(m, 1, others, "paper", "rock")
	ada.See("#headline", "You’re safe")
}

func TestAPageCatchesUpWhenThePhoneWakes(t *testing.T) {
	t.Parallel()
	s, proxy, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 120}, nil)
	ada.WaitForConnection("stream").Choose("paper").See("#move", "confirmed")
	s.PlayRound(m, 1, others, "paper", "paper")
	ada.See("#headline", "You’re safe")
	if asked := proxy.asked.Load(); asked > 0 {
		t.Errorf("an ordinary round cost %d requests for the private view", asked)
	}
	s.Advance(3 * time.Second)
	ada.See("#headline", "Round 2")
	// Timers do not run on a sleeping phone, so only waking can help.
	ada.Eval(`(() => { for (let id = setTimeout(() => {}); id > 0; id--) clearInterval(id) })()`)
	proxy.generation.Add(1)
	s.PlayRound(m, 2, others, "paper", "rock")
	s.Advance(2 * time.Minute)
	ada.Eval(`document.dispatchEvent(new Event("visibilitychange"))`)
	ada.See("#headline", "You came 3rd")
}

func TestTheCountdownIgnoresAWrongClock(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Heartbeat = 200 * time.Millisecond })
	m := s.NewMatch(obj{"name": "Draw", "startingTime": "2027-01-08T12:05:00Z", "roundSeconds": 30})
	s.Join(m, "Bob")
	ada := browser.NewPhone(t).BeforeEachPage(`{ const Real = Date, off = 9.5e8;
		Date = class extends Real { constructor(...a) { super(...(a.length ? a : [Real.now() + off])) } static now() { return Real.now() + off } } }`)
	ada.JoinAs(m.JoinAll, "Ada").See("#starts", "5:00")
	s.Advance(5 * time.Minute)
	ada.See(".timer", "30")
	s.Advance(12 * time.Second)
	ada.See(".timer", "18")
}

func TestEightTabsDoNotFreezeTheSite(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "roundSeconds": 120})
	tabs := []*browser.Tab{browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")}
	for len(tabs) < 8 {
		tabs = append(tabs, tabs[0].Another().Open(m.JoinAll).Wait("document.documentElement.dataset.connection"))
	}
	others := s.Join(m, "Bob", "Cy")
	s.Post(m.API("/start"), m.Token, nil).OK()
	tabs[7].Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 1, others, "paper", "paper")
	for _, b := range tabs {
		b.See("#headline", "You’re out")
	}
}

func TestEverythingWorksOnAnInsecureOrigin(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	site := strings.Replace(s.URL, "127.0.0.1", browser.InsecureHost, 1)
	host := browser.NewPhone(t).Open(site)
	if got := host.Eval(`[isSecureContext, typeof navigator.clipboard, typeof crypto.randomUUID]`); got != "false,undefined,undefined" {
		t.Fatalf("the origin is not insecure: %s", got)
	}
	host.Fill("#host [name=name]", "Draw").Click("#host button.primary")
	link := host.Click("#join-all button").See("#join-all button", "Copied").Eval("getSelection()")
	if !strings.HasPrefix(link, site+"/j/") {
		t.Fatalf("%q was copied", link)
	}
	ada, bob := browser.NewPhone(t).JoinAs(link, "Ada"), browser.NewPhone(t).JoinAs(link, "Bob")
	host.Click("#start button")
	bob.Choose("rock")
	ada.Choose("paper").See("#headline", "You win!")
}
