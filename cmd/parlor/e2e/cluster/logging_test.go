package cluster_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestNoSecretReachesTheLogs(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	p := apptest.NewProcess(t, "--log-format", "json", "--log-level", "debug", "--nats", "nats://parlor:the-nats-password@"+b.addr)
	e := newEdgeProcess(t, p.URL, "nats://the-nats-token@"+b.addr, "--log-format", "json", "--log-level", "debug")
	secrets := append(playWithSecrets(e.Client, func(string) {}), "the-nats-password", "the-nats-token", "Ada")

	// Failures are when programs say too much.
	m := e.NewMatch(obj{"name": "Friday"})
	b.stop()
	apptest.Eventually(t, "both to miss NATS", func() bool { return strings.Count(p.Logs.String()+e.Logs.String(), "cannot use NATS") >= 2 })
	p.Stop()
	e.Get(m.Control, "").Is(http.StatusServiceUnavailable)
	e.Post(m.JoinAll, "", obj{"name": "Ada"}).Is(http.StatusServiceUnavailable)
	e.Stop()
	if !strings.Contains(e.Logs.String(), "the origin does not answer") {
		t.Error("the edge did not log its origin's absence")
	}

	logs := p.Logs.String() + e.Logs.String()
	requireAbsent(t, "the logs", logs+p.Out.String()+e.Out.String(), append(secrets, m.Token, m.JoinAll[strings.LastIndex(m.JoinAll, "/"):]))
	for line := range strings.Lines(logs) {
		var entry struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.Time == "" || entry.Level == "" || entry.Msg == "" {
			t.Errorf("not a structured entry: %s", line)
		}
	}
}
