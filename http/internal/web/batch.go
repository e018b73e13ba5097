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

// maxBatched is how many requests of batches may be without a reply. None takes a connection.
const maxBatched = engine.QueueLength

// doneInBatch is the reply Done.
var doneInBatch = batch.Encode(http.StatusOK, http.Header{echo.HeaderContentType: {echo.MIMEApplicationJSON}}, okReply)

// BatchRoute takes the batches of edges. To anyone else there is no such route.
func (r *Router) BatchRoute() Route {
	guard := func(c echo.Context) error {
		if !r.site.proxies.sentByTrusted(c.Request()) {
			return echo.ErrNotFound
		}
		return nil
	}
	server := &batch.Server{
		Handler:       r.site.catchPanics(r.echo.ServeHTTP),
		Busy:          r.site.catchPanics(refuseBusy),
		MaxUnanswered: maxBatched,
	}
	serve := func(c echo.Context) error {
		if server.Serve(c.Response(), c.Request()) != nil {
			return domain.Refuse(domain.Invalid, "api.badBatch", "Most", batch.MaxRequests, "Number", batch.MaxBytes>>10)
		}
		return nil
	}
	return Route{Pattern: "POST " + batch.Path, Access: Anyone, Guard: guard, Handler: Raw(serve)}
}

func refuseBusy(w http.ResponseWriter, r *http.Request) {
	Refuse(w, r, domain.NewRefusal(domain.Unavailable, "", "refusal.busy"))
}

// catchPanics does for a request of a batch what net/http does for any other.
func (s *Site) catchPanics(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				s.Log.Error("a request in a batch failed", "error", cause, "stack", string(debug.Stack()))
				w.WriteHeader(http.StatusInternalServerError)
			}
		}()
		serve(w, r)
	}
}

// recorderOf returns nil for a request that came alone.
func recorderOf(c echo.Context) *batch.Recorder {
	recorder, _ := c.Response().Writer.(*batch.Recorder)
	return recorder
}

// canPostpone is false once a header is set, such as a cookie, which a postponed reply would lack.
func (h Handler) canPostpone(recorder *batch.Recorder) bool {
	return h.postpones && len(recorder.Header()) == 0
}

// sendFromBatch sends the engine a request without waiting, and answers once that is done.
func (s *Site) sendFromBatch(c echo.Context, pending batch.Pending, request engine.Request) {
	router := c.Echo()
	route := c.Path()
	s.Engine.Go(Context(c), request, func(result engine.Result) {
		if result.Err == nil {
			pending.Answer(doneInBatch)
			return
		}
		pending.Serve(s.catchPanics(func(w http.ResponseWriter, r *http.Request) {
			refused := router.NewContext(r, w) // c is another request's by now.
			refused.SetPath(route)
			s.sendError(result.Err, refused)
		}))
	})
}

// offerBatches tells an edge that sent a request alone that the next may come in a batch.
func (s *Site) offerBatches(c echo.Context) {
	r := c.Request()
	if r.Header[EdgeHeader] != nil && s.proxies.trusts(peer(r)) {
		c.Response().Header().Set(batch.RouteHeader, c.Path())
	}
}
