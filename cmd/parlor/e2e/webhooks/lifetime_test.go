package webhooks_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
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
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Ducks.Open(s.Client, nil, "Annabel", "Bo").Start()
	r := listen(s.Client, table.API("/webhooks"), table.Token, "slack", answer(500))
	table.PlayToEnd()
	r.next("Annabel wins")
	r.await("match.finished", "refused")
	s.Post(table.API("/erase"), table.Token, obj{"playerId": table.Seats[0].PlayerID}).OK()
	s.Advance(time.Minute)
	r.next("Player 1 wins")
}

func TestErasingAnEarlierMatchKeepsTheWebhookAndHidesItsWinner(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Ducks.Open(s.Client, nil, "Annabel", "Bo").Start()
	r := listen(s.Client, table.API("/webhooks"), table.Token, "slack", answer(500))
	table.PlayToEnd()
	r.next("Annabel wins")
	r.await("match.finished", "refused")
	s.Post(table.API("/rematch"), table.Token, nil).OK()
	s.Post(table.API("/erase"), table.Token, nil).OK()
	s.Advance(time.Minute)
	r.next("Player 1 wins")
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
