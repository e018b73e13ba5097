package web

import (
	"net/http"
	"runtime/debug"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/eventstore/engine"
	"parlor/http/batch"
)

// EdgeHeader lists the edges that a request has passed.
const EdgeHeader = "Parlor-Edge"

// maxBatched is how many requests of batches are served at once. Each takes a goroutine, and no connection.
const maxBatched = engine.QueueLength

// BatchRoute takes the batches of edges. To anyone else there is no such route.
func (r *Router) BatchRoute() Route {
	guard := func(c echo.Context) error {
		if !r.site.proxies.sentByTrusted(c.Request()) {
			return echo.ErrNotFound
		}
		return nil
	}
	server := batch.NewServer(http.HandlerFunc(r.serveBatched))
	serve := func(c echo.Context) error {
		if server.Serve(c.Response(), c.Request()) != nil {
			return domain.Refuse(domain.Invalid, "api.badBatch", "Most", batch.MaxRequests, "Number", batch.MaxBytes>>10)
		}
		return nil
	}
	return Route{Pattern: "POST " + batch.Path, Access: Anyone, Guard: guard, Handler: Raw(serve)}
}

// serveBatched answers one request of a batch, in a goroutine that net/http does not guard.
func (r *Router) serveBatched(w http.ResponseWriter, req *http.Request) {
	defer func() {
		if cause := recover(); cause != nil {
			r.site.Log.Error("a request in a batch failed", "error", cause, "stack", string(debug.Stack()))
			w.WriteHeader(http.StatusInternalServerError)
		}
	}()
	serving := r.batched.Add(1)
	defer r.batched.Add(-1)
	if serving > maxBatched {
		Refuse(w, req, domain.NewRefusal(domain.Unavailable, "", "refusal.busy"))
		return
	}
	r.echo.ServeHTTP(w, req)
}

func inBatch(c echo.Context) bool {
	_, recorded := c.Response().Writer.(*batch.Recorder)
	return recorded
}

// offerBatches tells an edge that sent a request alone that the next may come in a batch.
func (s *Site) offerBatches(c echo.Context) {
	r := c.Request()
	if r.Header[EdgeHeader] != nil && !inBatch(c) && s.proxies.trusts(peer(r)) {
		c.Response().Header().Set(batch.RouteHeader, c.Path())
	}
}
