package scripts_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// startSend calls send without waiting. Its reply will be in the global "reply".
func (p *page) startSend(arguments string) {
	p.t.Helper()
	p.do("window.reply = null, void send(" + arguments + ").then(r => reply = r)")
}

func TestSendRetriesWithOneKeyUntilTheServerAnswers(t *testing.T) {
	t.Parallel()
	apptest.KeepInShort(t)
	p := newPage(t, "api.js", "")
	p.startSend(`"/api/move", {round: 1}`)
	req := p.expect("POST /api/move").sent(`{"round":1}`).has("Content-Type", "application/json")
	key := req.header.Get("Idempotency-Key")
	if len(key) < 22 {
		t.Errorf("the key %q is shorter than the server takes", key)
	}
	for _, failure := range []struct {
		status int
		body   string
		waitMs int
	}{
		{502, "<h1>Bad gateway</h1>", 225},
		{200, "<h1>Sign in to the Wi-Fi</h1>", 450},
		{503, `{"error": {"code": "unavailable"}}`, 900},
	} {
		req.answer(failure.status, failure.body)
		p.advance(failure.waitMs - 1)
		p.quiet()
		p.advance(1)
		req = p.expect("POST /api/move").sent(`{"round":1}`).has("Idempotency-Key", key)
	}

	p.advance(6001) // This try gets no answer at all.
	p.Wait("network.ended === 4")
	p.advance(1500)
	p.expect("POST /api/move").has("Idempotency-Key", key).answer(200, `{"n": 7}`)
	p.is("JSON.stringify(reply)", `{"ok":true,"data":{"n":7}}`)

	p.startSend(`"/api/move", {round: 1}`)
	if p.expect("POST /api/move").header.Get("Idempotency-Key") == key {
		t.Error("a second command has the key of the first")
	}
}

func TestSendGivesUp(t *testing.T) {
	t.Parallel()
	p := newPage(t, "api.js", "")
	const outcome = "[reply.ok, reply.status, reply.error.code]"

	p.startSend(`"/api/refused", {}`)
	p.expect("POST /api/refused").answer(409, `{"error": {"code": "conflict"}}`)
	p.is(outcome, "false,409,conflict")

	p.startSend(`"/api/large", {}`)
	p.expect("POST /api/large").answer(413, "<h1>Request Entity Too Large</h1>")
	p.is(outcome, "false,413,too_large")
	p.is("reply.error.text", "site.tooLargeForProxy")

	p.startSend(`"/api/down", null`)
	for range 6 {
		p.expect("GET /api/down").answer(502, "Bad gateway")
		p.advance(2000)
	}
	p.is(outcome, "false,502,unreachable")

	p.startSend(`"/api/late", {}, () => false`)
	p.expect("POST /api/late").answer(503, `{"error": {"code": "unavailable"}}`)
	p.advance(2000)
	p.is(outcome, "false,503,unavailable")
	p.quiet()
}
