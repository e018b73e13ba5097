package webhooks_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestAMatchIsAnnouncedThroughItsRematchUntilItIsErased(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Undercover.Open(s.Client, nil)
	r := listen(s.Client, table.API("/webhooks"), table.Token, "standard")
	chat := listen(s.Client, r.path, table.Token, "slack")
	table.Start().PlayToEnd()
	if body := r.next(`"match.started"`, `"phase":"describing"`).body; strings.Contains(body, "marmalade") || strings.Contains(body, table.Code) {
		t.Errorf("the start tells a secret: %s", body)
	}
	r.next(`"match.finished"`, `"phase":"finished"`)
	chat.next("is on, with 3 players", s.URL+"/screen/"+table.ID)
	chat.next("goes to")
	r.await("match.finished", "delivered")
	s.Restart()
	r.quiet()

	s.Post(table.API("/rematch"), table.Token, obj{}).OK()
	next := apptest.Match{ID: apptest.Decode[struct{ Next string }](s.Get(table.API(""), "")).Next}
	s.Post(next.API("/start"), table.Token, nil)
	r.next(`"match.started"`, next.ID)
	s.ReplayEverything(table.ID, table.Token).Lacks(hiddenPath, r.Secret)
	s.Post(next.API("/cancel"), table.Token, nil).OK()
	s.RequireErasure(func() {
		s.Post(next.API("/erase"), table.Token, obj{"room": true}).OK()
		apptest.Eventually(t, "the removal", func() bool { return !strings.Contains(s.Get(r.path, table.Token).Body, r.ID) })
	}, hiddenPath, r.Secret)
	s.Post(r.path, table.Token, obj{"url": "http://127.0.0.1/", "format": "slack"}).Is(http.StatusGone)
	s.Verify()
}

func TestANameStaysTextInAChat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Ducks.Open(s.Client, nil, "<!here> @all [a](x.example)", "Bo")
	slack := listen(s.Client, table.API("/webhooks"), table.Token, "slack")
	discord := listen(s.Client, table.API("/webhooks"), table.Token, "discord")
	table.Start().PlayToEnd()
	slack.next("is on")
	discord.next(`"allowed_mentions":{"parse":[]}`)
	for r, want := range map[*receiver]string{slack: "&lt;!here&gt; ＠all ［a］(x․example)", discord: `\<!here\> ＠all \[a\](x․example)`} {
		if got := r.chat(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestReceiversThatFailDelayOnlyThemselves(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it waits for a receiver to time out")
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Ducks.Open(s.Client, nil)
	path := table.API("/webhooks")
	hung := listen(s.Client, path, table.Token, "standard", hang)
	busy := listen(s.Client, path, table.Token, "standard", answer(429, "Retry-After", "120"), answer(307, "Location", "/elsewhere"))
	gone := listen(s.Client, path, table.Token, "standard", answer(410))
	s.Post(path, table.Token, obj{"url": "http://127.0.0.1/", "format": "slack"}).Is(http.StatusConflict, "3 webhooks")
	table.Start().PlayToEnd()

	hung.next("match.started")
	gone.await("match.started", "gone")
	if !gone.Off {
		t.Error("410 leaves the webhook on")
	}
	first := busy.next("match.started")
	if wait := busy.await("match.started", "refused").RetryAt.Sub(s.Clock.Now()); wait != 2*time.Minute {
		t.Errorf("after Retry-After: 120 it waits %v", wait)
	}
	hung.await("match.started", "waiting")
	s.Advance(2 * time.Minute)
	second := busy.next("match.started")
	apptest.Eventually(t, "the redirect's refusal", func() bool { return busy.await("match.started", "refused").Status == 307 })
	if len(busy.posts) > 0 {
		t.Error("it follows a redirect, or sends out of order")
	}
	s.Advance(time.Minute)
	if third := busy.next("match.started"); second.id() != first.id() || third.id() != first.id() || third.body != first.body {
		t.Error("a retry has another id or body")
	}
	busy.next("match.finished")
	hung.await("match.started", "unreachable")
	s.Advance(time.Minute)
	hung.next("match.started")
	hung.next("match.finished")
	if len(gone.posts) != 1 || strings.Contains(s.Logs.String(), hiddenPath) {
		t.Errorf("%d posts after a 410, and the log is %s", len(gone.posts), s.Logs)
	}
	s.Verify()
}

func TestAKillBetweenTheCommitAndTheDeliveryLosesNothing(t *testing.T) {
	t.Parallel()
	p := apptest.NewProcess(t, "--webhook-allow", "127.0.0.1/32")
	table := apptest.Ducks.Open(p.Client, nil)
	r := listen(p.Client, table.API("/webhooks"), table.Token, "standard", hang)
	table.Start()
	cut := r.next("match.started")
	table.PlayToEnd()
	p.Kill()
	p.Start()
	again := r.next("match.started")
	verifier, err := standardwebhooks.NewWebhook(r.Secret)
	if err != nil || verifier.Verify([]byte(again.body), again.header) != nil || again.id() != cut.id() {
		t.Errorf("%v after %v: %v", again.header, cut.header, err)
	}
	r.next("match.finished")
	r.await("match.finished", "delivered")
	p.Stop()
	apptest.VerifyBinary(t, p.Data)
	if status, output := apptest.RunBinary(t, "rebuild", "--data", p.Data); status != 0 {
		t.Fatal(output)
	}
	p.Start()
	r.quiet()
}

func TestDemocracyRemindsAndReportsButNotOfHistory(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	untilClose := func() time.Duration { return s.DemocracyView("").EndsAt.Sub(s.Clock.Now()) }
	s.Advance(untilClose())
	r := listen(s.Client, democracyHooks, apptest.AdminToken, "standard")
	chat := listen(s.Client, democracyHooks, apptest.AdminToken, "discord", answer(429, "Retry-After", "36000"))
	r.quiet()
	s.Advance(untilClose() - 9*time.Hour)
	r.next("day.closing")
	chat.next("about 9 hours", s.URL+"/democracy")
	chat.await("day.closing", "refused")
	s.Advance(untilClose())
	r.next("day.closed", `"yesterday"`)
	chat.next("Nobody voted on day 2")
	chat.await("day.closing", "stale")
	r.await("day.closed", "delivered")

	// This is also what a backup from three days ago looks like.
	s.Stop()
	s.Clock.Add(73 * time.Hour)
	s.Start()
	r.quiet()

	apptest.Democracy.Open(s.Client, nil).PlayToEnd()
	for body := ""; !strings.Contains(body, "season.won"); {
		body = r.next().body
	}
	for text := ""; !strings.Contains(text, "win season 1"); {
		text = chat.chat()
	}
	s.Post(democracyHooks+"/remove", apptest.AdminToken, obj{"id": nil}).Is(http.StatusBadRequest)
	typed := obj{"url": s.URL + "/nowhere", "format": " Slack", "language": "pt-br", "remindHours": 0}
	s.Post(democracyHooks, apptest.AdminToken, typed).OK(`"format":"slack","language":"pt-BR"`)
	s.Verify()
	s.Stop()
	s.Options.Democracy = "off"
	s.Start()
	s.Get(democracyHooks, apptest.AdminToken).Is(http.StatusNotFound)
}

func TestNoReminderComesAtAWeekend(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback, func(o *app.Options) { o.Weekdays = true })
	for !s.DemocracyView("").Weekend() {
		s.Advance(s.DemocracyView("").EndsAt.Sub(s.Clock.Now()))
	}
	r := listen(s.Client, democracyHooks, apptest.AdminToken, "standard")
	monday := s.DemocracyView("")
	s.Advance(monday.OpensAt.Sub(s.Clock.Now()) - time.Hour)
	r.quiet()
	s.Advance(time.Hour)
	s.Advance(23 * time.Hour)
	r.next("day.closing", monday.Date)
}

func TestARehearsalIsNotAnnounced(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Join(m, "Ada", "Bo")
	r := listen(s.Client, m.API("/webhooks"), m.Token, "standard")
	s.Post(m.API("/bots"), m.Token, obj{"count": 1}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/finish"), m.Token, nil).OK()
	next := s.Rematch(m)
	s.Post(next.API("/start"), m.Token, nil).OK()
	r.next(`"match.started"`, `"id":"`+next.ID)
}
