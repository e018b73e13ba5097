package edge

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"parlor/http/hub"
)

func TestALogoIsFetchedOnceAndLeavesWithinAMinute(t *testing.T) {
	var asked atomic.Int64
	var erased atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); erased.Load() {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "public, max-age=3600")
		_, _ = io.WriteString(w, "picture")
	}))
	defer server.Close()
	address, _ := url.Parse(server.URL)
	var seconds atomic.Int64
	e := New(Config{
		Origin: address, OriginConnections: 16, Log: slog.New(slog.DiscardHandler),
		Hub: hub.Config{Now: func() time.Time { return time.Unix(seconds.Load(), 0) }},
	})
	defer e.Close()
	get := func() *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		e.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/logo/01ARZ3NDEKTSV4RRFFQ69G5FAV/01ARZ3NDEKTSV4RRFFQ69G5FAW", nil))
		return w
	}
	for range 3 {
		if w := get(); w.Body.String() != "picture" || w.Header().Get("Cache-Control") != "public, max-age=3600" || asked.Load() != 1 {
			t.Fatalf("got %q with %v, after %d requests to the origin", w.Body, w.Header(), asked.Load())
		}
	}
	erased.Store(true)
	seconds.Add(60)
	if w := get(); w.Code != http.StatusNotFound {
		t.Errorf("an erased logo answers %d", w.Code)
	}
}
