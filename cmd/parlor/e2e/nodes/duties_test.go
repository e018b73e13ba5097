package nodes_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/democracy"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/http/config"
	"parlor/projections/live"
)

const hooks = "/api/democracy/webhooks"

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}

// discord takes any code. One reply serves for both the token and the user.
type discord struct{}

func (discord) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	_, err := w.WriteString(`{"access_token": "any", "token_type": "Bearer", "id": "1", "username": "ada"}`)
	return w.Result(), err
}

// giveDuties sets nodes up for requireDutiesOnce. Their clocks start far from Democracy's close.
func giveDuties(nodes []*node) {
	offset := time.Until(time.Date(2027, 1, 6, 2, 0, 0, 0, time.UTC))
	for _, n := range nodes {
		n.options.RetentionDays = 1
		n.options.WebhookAllow = loopback
		n.options.SignIn = config.SignIn{Discord: config.OAuthClient{ID: "parlor", Secret: "secret"}, Transport: discord{}}
		n.options.Now = func() time.Time {
			if n.nextDay.Load() {
				return time.Now().Add(offset + 25*time.Hour)
			}
			return time.Now().Add(offset)
		}
	}
}

// listen adds a webhook of Democracy, and returns its id and the types that it receives, each followed by a space.
func listen(c *apptest.Client) (id string, types *apptest.Buffer) {
	types = &apptest.Buffer{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message struct{ Type string }
		_ = json.NewDecoder(r.Body).Decode(&message) // The test misses the type.
		_, _ = types.Write([]byte(message.Type + " "))
	}))
	c.T.Cleanup(receiver.Close)
	added := c.Post(hooks, apptest.AdminToken, obj{"url": receiver.URL, "format": "standard", "remindHours": 0})
	return apptest.Decode[struct{ ID string }](added).ID, types
}

func awaitDeliveries(c *apptest.Client, count int) {
	c.T.Helper()
	apptest.Eventually(c.T, "the deliveries", func() bool {
		return strings.Count(c.Get(hooks, apptest.AdminToken).OK().Body, `"delivered"`) >= count
	})
}

func countEvents(t *testing.T, dir, eventType string) (count int) {
	t.Helper()
	log, err := eventstore.OpenReader(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for _, err := range log.After(t.Context(), 0, tipOf(t, dir).Position, eventType) {
		if err != nil {
			t.Fatal(err)
		}
		count++
	}
	return count
}

// requireDutiesOnce changes the leader overnight, in a cluster that has one ended match of that name.
func requireDutiesOnce(t *testing.T, nodes []*node, matchName string) {
	t.Helper()
	leader, second, third := byRole(nodes)
	hook, received := listen(second.Client)
	voters := second.RegisterVoters("Annabel")
	second.PlayDay(voters, "rock")
	awaitDeliveries(second.Client, 1)
	second.Post("/api/democracy/vote", voters[0], obj{"shape": "paper"}).OK()
	if len(apptest.TextsOnDisk(t, leader.options.Data, matchName)) == 0 {
		t.Fatal("the match is erased before its time")
	}

	second.nextDay.Store(true)
	third.nextDay.Store(true)
	leader.stop()
	awaitDeliveries(third.Client, 2)
	for _, n := range []*node{second, third} {
		apptest.Eventually(t, "retention", func() bool { return len(apptest.TextsOnDisk(t, n.options.Data, matchName)) == 0 })
	}

	// The next leader finds all that done, and ends a sign-in that it did not begin.
	leader.nextDay.Store(true)
	startAll(leader)
	leader, second, third = byRole(nodes)
	begun := leader.Get("/auth/discord?to=/rules", "").Is(http.StatusSeeOther)
	leader.stop()
	requireSignIn(t, second, begun)
	third.Post(hooks+"/test", apptest.AdminToken, obj{"id": hook}).OK(`"delivered"`)
	if got := received.String(); got != "day.closed day.closed webhook.test " {
		t.Errorf("the webhook has received %s", got)
	}
	for _, n := range nodes {
		closed := countEvents(t, n.options.Data, new(democracy.DayClosed).EventType())
		erased := countEvents(t, n.options.Data, new(room.MatchesErased).EventType())
		if closed != 2 || erased != 1 {
			t.Errorf("%s has %d closed days and %d erasures, want 2 and 1", n.membership.Addr, closed, erased)
		}
	}
}

// requireSignIn comes back from the provider to a node.
func requireSignIn(t *testing.T, n *node, begun apptest.Response) {
	t.Helper()
	provider, err := url.Parse(begun.Header.Get("Location"))
	if err != nil {
		t.Fatal(err)
	}
	cookie, _, _ := strings.Cut(begun.Header.Get("Set-Cookie"), ";")
	query := url.Values{"code": {"any"}, "state": {provider.Query().Get("state")}}
	back := n.Get("/auth/discord/callback?"+query.Encode(), "", "Cookie", cookie).Is(http.StatusSeeOther)
	if back.Header.Get("Location") != "/rules" || !strings.Contains(strings.Join(back.Header.Values("Set-Cookie"), " "), "parlor_identity=") {
		t.Errorf("the sign-in ends with %v", back.Header)
	}
}

// lease stands in for the cluster of a leader that has no edges.
type lease struct {
	app.Cluster
	held  atomic.Bool
	looks atomic.Int64
}

func (l *lease) Leading() bool {
	l.looks.Add(1)
	return l.held.Load()
}

func (*lease) Start(term *app.App) (live.Sink, error) { return term.Hub, nil }

func TestALeaderWithoutItsLeasePostsNoWebhook(t *testing.T) {
	t.Parallel()
	options := app.Options{Data: t.TempDir(), AdminToken: apptest.AdminToken, MaxOpenMatches: engine.DefaultMaxOpen, WebhookAllow: loopback}
	store, err := eventstore.Open(options.Data)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	lapsed := &lease{}
	a := app.New(options, slog.New(slog.DiscardHandler))
	a.Cluster = lapsed
	term, err := a.Lead(context.Background(), store, lapsed)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = term.Stop() })
	site := httptest.NewServer(term.Site)
	t.Cleanup(site.Close)
	c := apptest.NewClient(t, site.URL)

	_, received := listen(c)
	c.PlayDay(c.RegisterVoters("Annabel"), "rock")
	looks := lapsed.looks.Load()
	apptest.Eventually(t, "three more looks at the lease", func() bool { return lapsed.looks.Load() >= looks+3 })
	c.Get(hooks, apptest.AdminToken).OK(`"waiting"`)
	if got := received.String(); got != "" {
		t.Errorf("the webhook has received %s", got)
	}
	lapsed.held.Store(true)
	awaitDeliveries(c, 1)
}
