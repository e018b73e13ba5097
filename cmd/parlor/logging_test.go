package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

func TestNoSecretReachesTheLogs(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	p := newProcess(t, "--log-format", "json", "--log-level", "debug", "--nats", "nats://parlor:the-nats-password@"+b.addr)
	e := newEdgeProcess(t, p.url, "nats://the-nats-token@"+b.addr, "--log-format", "json", "--log-level", "debug")
	secrets := append(playWithSecrets(e.client, func(string) {}), "the-nats-password", "the-nats-token", "Ada")

	// Failures are when programs say too much.
	m := e.newMatch(obj{"name": "Friday"})
	b.stop()
	eventually(t, "both to miss NATS", func() bool { return strings.Count(p.logs.String()+e.logs.String(), "cannot use NATS") >= 2 })
	p.stop()
	e.get(m.Control, "").is(http.StatusServiceUnavailable)
	e.post(m.JoinAll, "", obj{"name": "Ada"}).is(http.StatusServiceUnavailable)
	e.stop()
	if !strings.Contains(e.logs.String(), "the origin does not answer") {
		t.Error("the edge did not log its origin's absence")
	}

	logs := p.logs.String() + e.logs.String()
	requireAbsent(t, "the logs", logs+p.out.String()+e.out.String(), append(secrets, m.Token, m.JoinAll[strings.LastIndex(m.JoinAll, "/"):]))
	for line := range strings.Lines(logs) {
		var entry struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.Time == "" || entry.Level == "" || entry.Msg == "" {
			t.Errorf("not a structured entry: %s", line)
		}
	}
}

func TestTheLogLevelCanBeRaised(t *testing.T) {
	t.Parallel()
	p := prepareProcess(t, t.TempDir())
	p.env = append(p.env, "PARLOR_LOG_LEVEL=Warning")
	p.start()
	p.get("/healthz", "", "X-Forwarded-For", "192.0.2.1").ok()
	p.stop()
	if logs := p.logs.String(); strings.Contains(logs, "level=INFO") || !strings.Contains(logs, "level=WARN") {
		t.Errorf("want warnings alone:\n%s", logs)
	}
}
