package webhooks_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

func TestARoomsWebhooksEndWithRetentionOrAfterThirtyDays(t *testing.T) {
	t.Parallel()
	for retention, life := range map[int]time.Duration{2: 48 * time.Hour, 0: 30 * 24 * time.Hour} {
		s := apptest.NewServer(t, allowLoopback, func(o *app.Options) { o.RetentionDays = retention })
		m := s.NewMatch(obj{"name": "Draw"})
		r := listen(s.Client, m.API("/webhooks"), m.Token, "standard")
		s.Post(m.API("/cancel"), m.Token, nil).OK()
		s.Advance(life - time.Minute)
		r.quiet()
		s.RequireErasure(func() {
			s.Advance(time.Hour)
			s.Restart() // Retention is applied at each start.
			apptest.Eventually(t, "the removal", func() bool { return !strings.Contains(s.Get(r.path, m.Token).Body, r.ID) })
		}, hiddenPath, r.Secret)
		s.Post(r.path, m.Token, obj{"url": "http://127.0.0.1/", "format": "slack"}).Is(http.StatusGone)
	}
}

func TestARetryHoldsNoNameThatWasErasedMeanwhile(t *testing.T) {
	t.Parallel()
	for name, erase := range map[string]func(*apptest.Table){
		"the winner": func(table *apptest.Table) {
			table.Post(table.API("/erase"), table.Token, obj{"playerId": table.Seats[0].PlayerID}).OK()
		},
		"an earlier match, which leaves the webhook": func(table *apptest.Table) {
			table.Post(table.API("/rematch"), table.Token, nil).OK()
			table.Post(table.API("/erase"), table.Token, nil).OK()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t, allowLoopback)
			table, r := finishWithRetryDue(s)
			erase(table)
			s.Advance(time.Minute)
			r.next("Player 1 wins")
		})
	}
}

func TestWebhooksTakeNoPlaceOfAMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback, func(o *app.Options) { o.MaxOpenMatches = 2 })
	first := s.NewMatch(obj{"name": "First"})
	listen(s.Client, first.API("/webhooks"), first.Token, "slack")
	s.NewMatch(obj{"name": "Second"})
	s.Post("/api/newMatch", "", obj{"name": "Third"}).Is(http.StatusServiceUnavailable)
}

func TestAnOfficesWebhookNamesNobodyAndARestoredBackupSendsNoHistory(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback, func(o *app.Options) { o.Democracy = "members" })
	signUp := obj{"username": "Annabel", "password": apptest.VoterPassword}
	ann := apptest.Decode[struct{ Token string }](s.Post("/api/accounts", apptest.AdminToken, signUp)).Token
	r := listen(s.Client, democracyHooks, apptest.AdminToken, "standard")
	s.Get(democracyHooks, ann).Is(http.StatusUnauthorized)
	s.PlayDay([]string{ann}, "rock")
	if body := r.next("day.closed").body; strings.Contains(body, "Annabel") || strings.Contains(body, `"you"`) {
		t.Errorf("the result tells of a member: %s", body)
	}
	r.await("day.closed", "delivered")

	backup := filepath.Join(t.TempDir(), "backup")
	if _, err := eventstore.Backup(t.Context(), s.Options.Data, backup); err != nil {
		t.Fatal(err)
	}
	s.PlayDay([]string{ann}, "paper")
	lost := r.next("day.closed")
	s.Stop()
	s.Options.Data = backup
	s.Start()
	r.quiet()
	s.PlayDay([]string{ann}, "paper")
	if again := r.next("day.closed"); again.id() != lost.id() {
		t.Errorf("day 2 closes as %s, and then as %s", lost.id(), again.id())
	}
	r.await("day.closed", "delivered")

	s.Stop()
	s.Clock.Add(3*24*time.Hour + time.Hour)
	s.Options.Data = apptest.CopyFolder(t, backup)
	s.Start()
	r.quiet()
	s.Verify()
}

func TestAStopJustAfterTheTokenIsReplacedLeavesNoWebhook(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	table, r := finishWithRetryDue(s)
	s.Stop()

	// No courier runs here, so the log has the room's commit alone. The retry is due by the next start.
	h, err := sim.Open(t.Context(), s.Options.Data, s.Clock.Now(), engine.Config{Catalog: app.Catalog})
	if err != nil {
		t.Fatal(err)
	}
	h.Step(engine.Request{To: engine.Latest(table.ID), By: domain.Holder(table.Token), Command: room.RotateToken{HostKey: domain.KeyOf("fresh")}})
	if err := errors.Join(h.Err(), h.Close()); err != nil {
		t.Fatal(err)
	}
	s.Clock.Add(time.Minute)
	s.Start()

	listen(s.Client, r.path, "fresh", "standard").quiet()
	s.Get(r.path, "fresh").OK().Lacks(r.ID)
	if len(r.posts) > 0 {
		t.Errorf("the old webhook got %s", (<-r.posts).body)
	}
	s.Verify()
}

func TestARequestThatOutlastsItsTokenAddsNoWebhook(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	m := s.NewMatch(obj{"name": "Draw"})
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", s.Options.Addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	replies := bufio.NewReader(conn)
	send := func(text string, want int) {
		t.Helper()
		if _, err := io.WriteString(conn, text); err != nil {
			t.Fatal(err)
		}
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		if reply.StatusCode != want {
			t.Fatalf("status %d, want %d", reply.StatusCode, want)
		}
	}
	// The server asks for the body once it has accepted the token.
	const body = `{"url": "http://127.0.0.1/", "format": "slack"}`
	const head = "POST %s HTTP/1.1\r\nHost: parlor\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
	send(fmt.Sprintf(head, m.API("/webhooks"), m.Token, len(body)), http.StatusContinue)
	fresh := apptest.Decode[apptest.Match](s.Post(m.API("/rotate-token"), m.Token, nil).OK())
	send(body, http.StatusUnauthorized)
	s.Get(m.API("/webhooks"), fresh.Token).OK().Lacks("slack")
}

// finishWithRetryDue plays a match whose webhook refuses the result once.
func finishWithRetryDue(s *apptest.Server) (*apptest.Table, *receiver) {
	table := apptest.Ducks.Open(s.Client, nil, "Annabel", "Bo").Start()
	r := listen(s.Client, table.API("/webhooks"), table.Token, "slack", answer(500))
	table.PlayToEnd()
	r.next("Annabel wins")
	r.await("match.finished", "refused")
	return table, r
}
