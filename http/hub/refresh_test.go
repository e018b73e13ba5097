package hub_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"parlor/http/hub"
	"parlor/projections/live"
)

// slowSource answers each fetch with the next version that it is sent, and refuses at 0.
type slowSource chan int64

func (s slowSource) frame(ctx context.Context, _ string) (live.Frame, error) {
	select {
	case version := <-s:
		if version == 0 {
			return live.Frame{}, errors.New("the log cannot be read")
		}
		return frameOf(version, 0), nil
	case <-ctx.Done():
		return live.Frame{}, ctx.Err()
	}
}

// watch opens a stream at version 1. Its recorder may be read whenever all else is blocked.
func (s slowSource) watch(t *testing.T, h *hub.Hub) *httptest.ResponseRecorder {
	t.Helper()
	w := httptest.NewRecorder()
	go func() { _ = h.Stream(w, httptest.NewRequest(http.MethodGet, "/", nil), "game") }()
	s <- 1
	synctest.Wait()
	w.Body.Reset()
	return w
}

func TestAnOutdatedFrameIsNeverServed(t *testing.T) {
	for _, lagging := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			source := make(slowSource)
			h := hub.New(hub.Config{Source: source.frame, Lagging: lagging})
			defer h.Close()
			held := source.watch(t, h)
			h.Refresh([]string{"unwatched", "game"})
			time.Sleep(2 * hub.DefaultHeartbeat)
			polled := httptest.NewRecorder()
			go func() { _ = h.Poll(polled, httptest.NewRequest(http.MethodGet, "/", nil), "game") }()
			synctest.Wait()
			if held.Body.Len() > 0 || polled.Body.Len() > 0 {
				t.Fatalf("before the fetch, a stream got %q and a poll %q", held.Body, polled.Body)
			}

			source <- 2
			source <- 2
			time.Sleep(time.Second)
			synctest.Wait()
			stream{Reader: bufio.NewReader(held.Body), Closer: io.NopCloser(nil)}.reach(t, 2)
			if !strings.Contains(polled.Body.String(), `"version":2`) {
				t.Errorf("the poll got %q", polled.Body)
			}
			select {
			case source <- 2:
				t.Error("a topic without clients was fetched")
			default:
			}
		})
	}
}

func TestAFailedRefreshEndsTheStreams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := make(slowSource)
		h := hub.New(hub.Config{Source: source.frame})
		defer h.Close()
		source.watch(t, h)
		h.Refresh([]string{"game"})
		source <- 0
		synctest.Wait()
		if h.Streams() > 0 || h.Wants("game") {
			t.Errorf("%d streams are left", h.Streams())
		}
	})
}
