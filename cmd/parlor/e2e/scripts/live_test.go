package scripts_test

import "testing"

// newWatch follows the view at /v from version 5. The globals "versions" and "state" have what it reports.
func newWatch(t *testing.T, prepare ...string) *page {
	t.Helper()
	p := newPage(t, "live.js", "")
	for _, expression := range prepare {
		p.do(expression)
	}
	p.do(`window.versions = [], window.switchTo = watch("/v", 5, view => versions.push(view.version), s => window.state = s)`)
	return p
}

const streamClosed = "lastStream.readyState === EventSource.CLOSED"

func TestWatchNeverGoesBackAVersion(t *testing.T) {
	t.Parallel()
	p := newWatch(t)
	stream := p.expect("GET /v/stream")
	for _, view := range []string{`{"version": 4}`, `{"version": 5}`, `{"version": 7}`, `{"version": 6}`, `{"version": 7}`} {
		stream.event(view)
	}
	p.is("[state, versions]", "stream,5,7,7")
	p.advance(20_000)
	p.quiet()

	// Another view counts from its own start, and a late answer about the first is dropped.
	p.do(`dispatchEvent(new Event("online"))`)
	late := p.expectAll("GET /v/stream", "GET /v/poll")["GET /v/poll"]
	p.do(`switchTo("/w")`)
	stream = p.expect("GET /w/stream")
	late.answer(200, `{"version": 8}`)
	stream.event(`{"version": 1}`)
	p.is("versions", "5,7,7,1")
}

func TestWatchReconnectsAfterAGrowingWait(t *testing.T) {
	t.Parallel()
	p := newWatch(t)
	p.expect("GET /v/stream").end(502, "Bad gateway")
	p.Wait(streamClosed)
	p.advance(499)
	p.quiet()
	p.advance(1)
	p.expect("GET /v/stream").end(502, "Bad gateway")
	p.Wait(streamClosed)

	p.advance(999)
	p.expect("GET /v/poll").answer(502, "Bad gateway")
	p.is("state", "offline")
	p.quiet()
	p.advance(1)
	p.expect("GET /v/stream").event(`{"version": 9}`)
	p.is("[state, versions]", "stream,9")
}

func TestWatchReplacesAStreamThatFellSilent(t *testing.T) {
	t.Parallel()
	p := newWatch(t)
	stream := p.expect("GET /v/stream")
	for _, c := range []struct {
		view     string
		silentMs int
	}{
		{`{"version": 5}`, 25_000},
		{`{"version": 6, "remainingMs": 2000}`, 5750}, // The countdown has ended, and no new phase came.
	} {
		stream.event(c.view)
		p.advance(c.silentMs)
		p.quiet()
		p.advance(250)
		stream = p.expect("GET /v/stream")
	}
}

func TestWatchPollsWhileAProxyHoldsTheStreamBack(t *testing.T) {
	t.Parallel()
	p := newWatch(t)
	p.expect("GET /v/stream")
	p.advance(1000)
	p.expect("GET /v/poll").has("If-None-Match", "").answer(200, `{"version": 6}`)
	p.advance(1000)
	p.expect("GET /v/poll").has("If-None-Match", `W/"6"`).answer(304, "")
	p.is("[state, versions]", "poll,6")

	p.advance(1000)
	p.expect("GET /v/poll").answer(200, "<h1>Sign in to the Wi-Fi</h1>")
	p.is("[state, "+streamClosed+"]", "offline,false")
	p.advance(500)
	p.expect("GET /v/poll").answer(200, `{"version": 8}`)
	p.is("[state, "+streamClosed+", versions]", "poll,true,6,8")
}

func TestAFourthTabPollsUntilAStreamIsFree(t *testing.T) {
	t.Parallel()
	p := newWatch(t, "Date.now = () => 1e12", "[0, 1, 2].map(i => localStorage.setItem(`parlor-stream-${i}`, `other ${Date.now()}`))")
	p.quiet()
	p.advance(1000)
	p.expect("GET /v/poll").answer(200, `{"version": 5}`)

	p.do("Date.now = () => 1e12 + 6000") // The other tabs have died without a word.
	p.advance(750)
	p.expect("GET /v/stream").event(`{"version": 6}`)
	p.is("[state, versions]", "stream,5,6")

	p.do(`dispatchEvent(new Event("pagehide"))`)
	p.is("["+streamClosed+", localStorage.length]", "true,2")
}
