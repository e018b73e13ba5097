package account

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/enginetest"
	"parlor/http/config"
	"parlor/http/internal/web"
)

// newTestServer serves accounts for a game that takes everyone, with a clock that stands still.
func newTestServer(t *testing.T) (*Accounts, *httptest.Server) {
	t.Helper()
	h := enginetest.New(t, time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC), engine.Config{Catalog: engine.NewCatalog(accounts.Kind)})
	h.Do(engine.OrNew(accounts.Kind, accounts.StreamID), domain.Viewer{}, accounts.Open{})
	h.Serve()
	site := web.New(&config.Config{Engine: h.Engine, Log: slog.New(slog.DiscardHandler)}, web.Identities{}, nil)
	agree := func(context.Context, string) error { return nil }
	s := New(site, Game{Path: "/game", Enrol: agree, Leave: agree})
	router := web.NewRouter(site, nil)
	router.Mount(s.Routes())
	server := httptest.NewServer(router)
	t.Cleanup(server.Close)
	return s, server
}

func TestEveryoneInARushGetsInAndMembersStillLogIn(t *testing.T) {
	const hall, newcomers, tries = "127.0.0.1", 4, 10
	s, server := newTestServer(t)
	s.service.limits.signUps = web.NewThrottle(1+newcomers, signUpEvery)
	post := func(path, username string, want int) {
		t.Helper()
		res, err := server.Client().Post(server.URL+path, "", strings.NewReader(`{"username": "`+username+`", "password": "correct horse"}`))
		if err != nil {
			t.Fatal(err)
		}
		res.Body.Close()
		if res.StatusCode != want {
			t.Fatalf("%s as %s: status %d, want %d", path, username, res.StatusCode, want)
		}
	}
	post("/api/accounts", "member", http.StatusOK)

	var waiting *addressQueue
	for range maxHashesPerAddress {
		waiting = s.service.limits.newcomers.join(hall)
	}
	for i := range newcomers * tries {
		post("/api/accounts", fmt.Sprint("newcomer", i%newcomers), http.StatusServiceUnavailable)
	}
	post("/api/login", "member", http.StatusOK)

	s.service.limits.newcomers.leave(hall, waiting)
	for i := range newcomers {
		post("/api/accounts", fmt.Sprint("newcomer", i), http.StatusOK)
	}
	post("/api/accounts", "one too many", http.StatusTooManyRequests)
}

func TestALoginDoesNotWaitBehindSignUpsFromItsOwnAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := newLoginLimits()
		release := make(chan struct{})
		var all sync.WaitGroup
		var loggedIn atomic.Bool
		for range 50 {
			all.Go(func() {
				_ = limits.newcomers.do(t.Context(), "hall", func() error {
					<-release
					return nil
				})
			})
		}
		synctest.Wait()
		all.Go(func() {
			_ = limits.hashing.do(t.Context(), "hall", func() error {
				loggedIn.Store(true)
				return nil
			})
		})
		synctest.Wait()
		if loggedIn.Load() {
			t.Error("logins take more cores than hashing may have")
		}
		release <- struct{}{}
		synctest.Wait()
		if !loggedIn.Load() {
			t.Error("the login is not next")
		}
		close(release)
		all.Wait()
	})
}
