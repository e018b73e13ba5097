package web

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/eventstore/engine"
	"parlor/templates"
)

// Handler answers a route, and knows the types that it takes and sends.
type Handler struct {
	serve     func(*Site, echo.Context) error
	bodies    []Content
	responses []Response
	keyed     bool
	// postpones says that in a batch it waits for nothing.
	postpones bool
}

// Read answers with a value as JSON. It also suits a POST whose body is not one JSON type.
func Read[R any](read func(echo.Context) (R, error)) Handler {
	serve := func(_ *Site, c echo.Context) error {
		reply, err := read(c)
		if err != nil {
			return err
		}
		return sendJSON(c, reply)
	}
	return Handler{serve: serve, responses: []Response{JSON(reflect.TypeFor[R]())}}
}

// Command reads a JSON body into a B, and answers as Read does. A command
// without fields takes a struct{}.
func Command[B, R any](do func(echo.Context, B) (R, error)) Handler {
	h := KeyedCommand(func(c echo.Context, body B, _ []byte) (R, error) { return do(c, body) })
	h.keyed = false
	return h
}

// KeyedCommand is a Command that honours an Idempotency-Key. It is also given
// the body as it was sent, for IdempotencyKey.
func KeyedCommand[B, R any](do func(c echo.Context, body B, raw []byte) (R, error)) Handler {
	h := Read(func(c echo.Context) (R, error) {
		body, raw, err := ReadJSON[B](c)
		if err != nil {
			var none R
			return none, err
		}
		return do(c, body, raw)
	})
	return h.Takes(bodiesOf[B]()...).Keyed()
}

// Send is a Command that gives the engine the request that build makes, and answers Done.
// Build must not wait for anything, nor set a header.
func Send[B any](build func(echo.Context, B) engine.Request) Handler {
	serve := func(s *Site, c echo.Context) error {
		body, _, err := ReadJSON[B](c)
		if err != nil {
			return err
		}
		request := build(c, body)
		if recorder := recorderOf(c); recorder != nil && recorder.InTurn() {
			s.sendFromBatch(c, recorder.Postpone(), request)
			return nil
		}
		if err := s.Engine.Do(Context(c), request).Err; err != nil {
			return err
		}
		return sendJSON(c, Done{})
	}
	return Handler{
		serve:     serve,
		bodies:    bodiesOf[B](),
		responses: []Response{JSON(reflect.TypeFor[Done]())},
		postpones: true,
	}
}

// bodiesOf describes a B as JSON, unless it has no fields.
func bodiesOf[B any]() []Content {
	if body := reflect.TypeFor[B](); body != reflect.TypeFor[struct{}]() {
		return []Content{JSONBody(body)}
	}
	return nil
}

// Page answers with a page, unless build has already answered with a redirect.
func Page(build func(echo.Context) (templates.Page, error)) Handler {
	serve := func(s *Site, c echo.Context) error {
		page, err := build(c)
		if err != nil || c.Response().Committed {
			return err
		}
		return s.Render(c, page)
	}
	return Handler{serve: serve}
}

// Raw writes its own response: a stream, a file, or the redirect after a form.
// With a nil function, it describes a path that another route's pattern serves.
func Raw(serve echo.HandlerFunc, responses ...Response) Handler {
	h := Handler{responses: responses}
	if serve != nil {
		h.serve = func(_ *Site, c echo.Context) error { return serve(c) }
	}
	return h
}

// Takes describes the request's body, in place of what the handler's type says.
func (h Handler) Takes(bodies ...Content) Handler {
	h.bodies = bodies
	return h
}

// Sends describes more responses. One with the status and the media type of an
// earlier one replaces it.
func (h Handler) Sends(responses ...Response) Handler {
	h.responses = slices.Concat(h.responses, responses)
	return h
}

// Keyed says that the handler honours an Idempotency-Key.
func (h Handler) Keyed() Handler {
	h.keyed = true
	return h
}

func sendJSON(c echo.Context, reply any) error {
	if c.Response().Committed {
		return nil
	}
	if _, ok := reply.(Done); ok {
		return c.JSONBlob(http.StatusOK, okReply)
	}
	return c.JSON(http.StatusOK, reply)
}

// Done is the reply {"ok": true}.
type Done struct{}

// DoneOf is the reply to a command that has no answer of its own.
func DoneOf(result engine.Result) (Done, error) { return Done{}, result.Err }
