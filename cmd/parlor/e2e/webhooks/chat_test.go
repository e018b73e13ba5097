package webhooks_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestTeamsGetsACardInWhichANameStaysText(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Ducks.Open(s.Client, nil, "<at>*a*</at> [b](c.example)", "Bo")
	teams := listen(s.Client, table.API("/webhooks"), table.Token, "teams", answer(http.StatusAccepted))
	table.Start().PlayToEnd()
	teams.next("is on", `"type":"Action.OpenUrl"`, s.URL+"/screen/"+table.ID)
	var message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type string
				Body []struct{ Type, Text string }
			}
		}
	}
	if err := json.Unmarshal([]byte(teams.next().body), &message); err != nil {
		t.Fatal(err)
	}
	card := message.Attachments[0]
	if message.Type != "message" || card.ContentType != "application/vnd.microsoft.card.adaptive" || card.Content.Type != "AdaptiveCard" {
		t.Errorf("Teams would not post %+v", message)
	}
	if text := card.Content.Body[0].Text; !strings.Contains(text, "＜at＞∗a∗＜∕at＞ ［b］(c․example)") {
		t.Errorf("the text is %q", text)
	}
	s.Verify()
}

func TestDiscordIsAskedInTheVersionThatCountsSeconds(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	table := apptest.Ducks.Open(s.Client, nil)
	limited := func(w http.ResponseWriter, r *http.Request) {
		wait := "19000"
		if strings.HasPrefix(r.URL.Path, "/api/v10/") {
			wait = "19"
		}
		w.Header().Set("Retry-After", wait)
		http.Error(w, `{"retry_after": `+wait+`}`, http.StatusTooManyRequests)
	}
	discord := listen(s.Client, table.API("/webhooks"), table.Token, "discord", limited)
	table.Start()
	p := discord.next("is on")
	if p.target != "/api/v10"+hiddenPath+"?thread_id=7&wait=true" || !strings.HasPrefix(p.header.Get("User-Agent"), "DiscordBot (") {
		t.Errorf("it posts to %s with %v", p.target, p.header)
	}
	if wait := discord.await("match.started", "refused").RetryAt.Sub(s.Clock.Now()); wait != 19*time.Second {
		t.Errorf("it waits %v", wait)
	}
}

func TestOnlyAFinalRefusalTurnsAWebhookOff(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	for _, c := range []struct {
		format  string
		status  int
		body    string
		outcome string
	}{
		{"discord", 401, `{"code": 50027}`, "gone"},
		{"slack", 400, `{"id": "web.incoming_webhook.invalid.app_error"}`, "gone"},
		{"slack", 400, `{"id": "web.incoming_webhook.general.app_error"}`, "gone"},
		{"slack", 500, `{"id": "web.incoming_webhook.general.app_error"}`, "refused"},
		{"slack", 400, "invalid_payload", "refused"},
		{"teams", 404, "", "gone"},
		{"standard", 401, "", "refused"},
	} {
		m := s.NewMatch(obj{"name": "Draw"})
		r := listen(s.Client, m.API("/webhooks"), m.Token, c.format, answerJSON(c.status, c.body))
		s.Post(r.path+"/test", r.token, obj{"id": r.ID}).OK(`"` + c.outcome + `"`)
	}
}
