package golden_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"parlor/cmd/parlor/internal/apptest"
)

type post struct {
	header http.Header
	body   []byte
}

// receiveAt takes posts at the address that a folder's webhook has.
func receiveAt(t *testing.T, addr string) chan post {
	var listener net.Listener
	apptest.Eventually(t, addr+", which another run of this test may hold", func() bool {
		var err error
		listener, err = net.Listen("tcp", addr)
		return err == nil
	})
	posts := make(chan post, 100)
	receive := func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A short body fails its signature.
		posts <- post{r.Header, body}
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(receive)}}
	server.Start()
	t.Cleanup(server.Close)
	return posts
}

func TestOnlyTheQueuedMessageGoesOut(t *testing.T) {
	t.Parallel()
	k := readKeys[roomKeys](t, roomsFolder)
	r := k.Rooms["gala"]
	signature, err := standardwebhooks.NewWebhook(k.Webhook.Secret)
	check(t, err)
	posts := receiveAt(t, k.Webhook.Addr)
	next := func(kind string) string {
		t.Helper()
		apptest.Eventually(t, kind, func() bool { return len(posts) > 0 })
		p := <-posts
		check(t, signature.VerifyIgnoringTimestamp(p.body, p.header)) // The test's clock is not the library's.
		if body := string(p.body); !strings.Contains(body, kind) || !strings.Contains(body, `"id":"`+r.Matches[3]) {
			t.Fatalf("want %s of the latest match, got %s", kind, body)
		}
		return p.header.Get("Webhook-Id")
	}

	s := roomsFolder.serve(t, allowLoopback)
	if id := next("match.started"); id != k.Webhook.Queued {
		t.Errorf("the message %s went out as %s", k.Webhook.Queued, id)
	}
	apptest.Eventually(t, "the delivery to be stored", func() bool {
		return !strings.Contains(s.Get(r.api("/webhooks"), r.Token).OK().Body, `"refused"`)
	})
	s.Restart()
	// Messages go in order, so any repeat would come before this one.
	s.Post(r.api("/finish"), r.Token, nil).OK()
	next("match.finished")
	verifyServed(t, s)
}
