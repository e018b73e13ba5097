// These tests post to receivers of their own, on loopback.
package webhooks_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

type obj = apptest.Obj

const (
	democracyHooks = "/api/democracy/webhooks"
	hiddenPath     = "/webhooks/hidden-path"
)

func allowLoopback(o *app.Options) {
	o.WebhookAllow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

type post struct {
	header http.Header
	body   string
	target string
}

func (p post) id() string { return p.header.Get("Webhook-Id") }

type delivery struct {
	Type, Outcome string
	Tries, Status int
	RetryAt       time.Time
}

type hook struct {
	ID, Secret string
	Off        bool
	Deliveries []delivery
}

// receiver is a webhook with the server that it posts to.
type receiver struct {
	hook
	client      *apptest.Client
	path, token string
	url         string
	posts       chan post
}

// listen adds a webhook whose receiver gives these answers in turn, and then 204.
func listen(c *apptest.Client, path, token, format string, answers ...http.HandlerFunc) *receiver {
	r := &receiver{client: c, path: path, token: token, posts: make(chan post, 100)}
	script := make(chan http.HandlerFunc, len(answers))
	for _, answer := range answers {
		script <- answer
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		r.posts <- post{req.Header, string(body), req.RequestURI}
		select {
		case answer := <-script:
			answer(w, req)
		default:
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	c.T.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.url = server.URL + hiddenPath
	r.hook = apptest.Decode[hook](c.Post(path, token, obj{"url": " " + server.URL + "/api" + hiddenPath + "?thread_id=7\n", "format": format}))
	return r
}

func answer(status int, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(headers) > 0 {
			w.Header().Set(headers[0], headers[1])
		}
		http.Error(w, "private reply", status)
	}
}

func answerJSON(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// next requires that the next post has the texts and, if it is signed, that the reference library agrees.
func (r *receiver) next(texts ...string) post {
	t := r.client.T
	t.Helper()
	apptest.Eventually(t, "a post", func() bool { return len(r.posts) > 0 })
	p := <-r.posts
	for _, text := range texts {
		if !strings.Contains(p.body, text) {
			t.Fatalf("%q is not in %s", text, p.body)
		}
	}
	if strings.HasPrefix(p.body, `{"type"`) && !strings.Contains(p.body, "AdaptiveCard") {
		verifier, err := standardwebhooks.NewWebhook(r.Secret)
		if err == nil {
			err = verifier.VerifyIgnoringTimestamp([]byte(p.body), p.header) // The test's clock is not the library's.
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (r *receiver) chat() string {
	var body struct{ Text, Content string }
	if err := json.Unmarshal([]byte(r.next().body), &body); err != nil {
		r.client.T.Fatal(err)
	}
	return body.Text + body.Content
}

// await returns a delivery of a type once it has an outcome.
func (r *receiver) await(kind, outcome string) (found delivery) {
	r.client.T.Helper()
	apptest.Eventually(r.client.T, kind+" "+outcome, func() bool {
		for _, h := range apptest.Decode[struct{ Webhooks []hook }](r.client.Get(r.path, r.token).Lacks("private reply", hiddenPath)).Webhooks {
			for _, d := range h.Deliveries {
				if h.ID == r.ID && d.Type == kind && d.Outcome == outcome {
					r.hook = h
					found = d
					return true
				}
			}
		}
		return false
	})
	return found
}

// quiet requires that nothing comes before a test message, or waits behind it.
func (r *receiver) quiet() {
	r.client.T.Helper()
	for range 2 {
		r.client.Post(r.path+"/test", r.token, obj{"id": r.ID}).OK(`"delivered"`)
		r.next("webhook.test")
	}
	r.client.Get(r.path, r.token).Lacks(`"waiting"`)
	if len(r.posts) > 0 {
		r.client.T.Fatalf("unexpected: %s", (<-r.posts).body)
	}
}
