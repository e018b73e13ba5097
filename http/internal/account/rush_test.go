package account

import (
	"errors"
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

	"github.com/labstack/echo/v4"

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
	s := New(site, Game{Path: "/game", Enrol: func(echo.Context, string) error { return nil }})
	site.Mount(s.Routes())
	server := httptest.NewServer(site.Echo)
	t.Cleanup(server.Close)
	return s, server
}

func TestEveryoneInARushGetsInAndMembersStillLogIn(t *testing.T) {
	const hall, newcomers, tries = "127.0.0.1", 4, 10
	s, server := newTestServer(t)
	s.limits.signUps = web.NewThrottle(1+newcomers, signUpEvery)
	post := func(path, username string, want int) {
		t.Helper()
		res, err := server.Client().Post(server.URL+path, "", strings.NewReader(`{"username": "`+username+`", "password": "correct horse"}`))
		if err != nil {
			t.Fatal(err)
		}
		if res.Body.Close(); res.StatusCode != want {
			t.Fatalf("%s as %s: status %d, want %d", path, username, res.StatusCode, want)
		}
	}
	post("/api/accounts", "member", http.StatusOK)

	var waiting *addressQueue
	for range maxHashesPerAddress {
		waiting = s.limits.newcomers.join(hall)
	}
	for i := range newcomers * tries {
		post("/api/accounts", fmt.Sprint("newcomer", i%newcomers), http.StatusServiceUnavailable)
	}
	post("/api/login", "member", http.StatusOK)

	s.limits.newcomers.leave(hall, waiting)
	for i := range newcomers {
		post("/api/accounts", fmt.Sprint("newcomer", i), http.StatusOK)
	}
	post("/api/accounts", "one too many", http.StatusTooManyRequests)
}

func TestALoginDoesNotWaitBehindSignUpsFromItsOwnAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits, release := newLoginLimits(), make(chan struct{})
		var all sync.WaitGroup
		var loggedIn atomic.Bool
		for range 50 {
			all.Go(func() { _ = limits.newcomers.do(t.Context(), "hall", func() error { <-release; return nil }) })
		}
		synctest.Wait()
		all.Go(func() { _ = limits.hashing.do(t.Context(), "hall", func() error { loggedIn.Store(true); return nil }) })
		if synctest.Wait(); loggedIn.Load() {
			t.Error("logins take more cores than hashing may have")
		}
		release <- struct{}{}
		if synctest.Wait(); !loggedIn.Load() {
			t.Error("the login is not next")
		}
		close(release)
		all.Wait()
	})
}

func TestALoginThatRacesItsAccountsDeletionLeavesNoMember(t *testing.T) {
	s, _ := newTestServer(t)
	c := s.Echo.NewContext(httptest.NewRequest(http.MethodPost, "/api/login", nil), httptest.NewRecorder())
	ann := loginRequest{Username: "Ann", Password: "correct horse"}
	if _, err := s.signUp(c, signUpRequest{Username: ann.Username, Password: ann.Password}); err != nil {
		t.Fatal(err)
	}
	enrolled := true
	s.game.Leave = func(echo.Context, string) error { enrolled = false; return nil }
	s.game.Enrol = func(c echo.Context, account string) error {
		err := s.send(c, domain.Viewer{Admin: true}, accounts.Remove{Account: account})
		enrolled = true
		return err
	}
	if token, err := s.logIn(c, ann); enrolled || token != "" || !errors.Is(err, accounts.ErrWrongLogin) {
		t.Errorf("enrolled: %t, token %q, error %v", enrolled, token, err)
	}
}
