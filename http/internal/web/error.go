package web

import (
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/templates"
)

const (
	codeInternal    domain.Code = "internal"
	codeWrongMethod domain.Code = "wrong_method"
)

// leastRetrySeconds is also the wait for a refusal that names none.
const leastRetrySeconds = 2

var statuses = map[domain.Code]int{
	domain.Invalid:      http.StatusBadRequest,
	domain.Unauthorized: http.StatusUnauthorized,
	domain.Forbidden:    http.StatusForbidden,
	domain.NotFound:     http.StatusNotFound,
	codeWrongMethod:     http.StatusMethodNotAllowed,
	domain.Conflict:     http.StatusConflict,
	domain.Gone:         http.StatusGone,
	domain.TooLarge:     http.StatusRequestEntityTooLarge,
	domain.TooMany:      http.StatusTooManyRequests,
	codeInternal:        http.StatusInternalServerError,
	domain.Unavailable:  http.StatusServiceUnavailable,
}

// RefusalOf returns what a client may be told of an error, and logs the rest.
func (s *Site) RefusalOf(c echo.Context, err error) *domain.Refusal {
	if domain.CodeOf(err) == domain.Unauthorized && Bearer(c) != "" {
		err = s.WrongToken(c, err)
	}
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return domain.NewRefusal(domain.NotFound, "", "refusal.noSuchAddress")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		allowed := strings.TrimPrefix(c.Response().Header().Get(echo.HeaderAllow), "OPTIONS, ")
		return domain.NewRefusal(codeWrongMethod, "", "api.wrongMethod", "Methods", allowed)
	case Context(c).Err() == nil:
		// The route's pattern is logged in place of the URL, which may hold a secret.
		s.Log.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	return domain.NewRefusal(codeInternal, "", "refusal.internal")
}

// statusOf returns a refusal's status, and sets the headers that go with it.
func statusOf(h http.Header, refusal *domain.Refusal) int {
	if refusal.Code == domain.Unavailable || refusal.Code == domain.TooMany {
		h.Set("Retry-After", strconv.Itoa(max(leastRetrySeconds, int(math.Ceil(refusal.Wait.Seconds())))))
	}
	if refusal.Code == domain.Unauthorized {
		h.Set("WWW-Authenticate", "Bearer")
	}
	return statuses[refusal.Code]
}

// writeRefusal sends a refusal in the API's form.
func writeRefusal(w http.ResponseWriter, r *http.Request, refusal *domain.Refusal) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(statusOf(w.Header(), refusal))
	reply := refusalReply{Error: refusalFields{
		Code:    refusal.Code,
		Message: refusal.Message,
		Field:   refusal.Field,
		Text:    languageOf(r).Explain(refusal),
	}}
	_ = json.NewEncoder(w).Encode(reply) // A client that has gone needs no answer.
}

// wantsPage is true below /api/ too when a browser follows a link there, as for a download.
func wantsPage(r *http.Request) bool {
	browsing := strings.Contains(r.Header.Get("Accept"), "text/html")
	if strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/healthz" {
		navigates := r.Method == http.MethodGet && r.Header.Get("Upgrade-Insecure-Requests") != ""
		return browsing && navigates && r.Header.Get("Authorization") == ""
	}
	return browsing || r.Method == http.MethodGet
}

func errorPage(r *http.Request, refusal *domain.Refusal) templates.Page {
	data := refusedPage{Refusal: refusal}
	if r.Method == http.MethodGet && !r.URL.Query().Has("token") {
		data.To = r.URL.RequestURI()
	}
	return templates.Page{Title: languageOf(r).Say("error.title"), Body: templates.Part{Name: "error", Data: data}}
}

// Refuse sends a refusal in the form that a server would, where there is none to ask.
func Refuse(w http.ResponseWriter, r *http.Request, refusal *domain.Refusal) {
	if !wantsPage(r) {
		writeRefusal(w, r, refusal)
		return
	}
	w.Header().Set("Content-Type", echo.MIMETextHTMLCharsetUTF8)
	page := inLanguage(w.Header(), r, errorPage(r, refusal))
	w.WriteHeader(statusOf(w.Header(), refusal))
	_ = page.Render(w) // A client that has gone needs no answer.
}

// sendError is where every handler's error ends up.
func (s *Site) sendError(err error, c echo.Context) {
	refusal := s.RefusalOf(c, err)
	r := c.Request()
	if c.Response().Committed {
		return
	}
	c.Response().Header().Del("Content-Disposition")
	c.Response().Header().Del("Content-Type")
	if !wantsPage(r) {
		writeRefusal(c.Response(), r, refusal)
		return
	}
	if err := s.renderStatus(c, statusOf(c.Response().Header(), refusal), errorPage(r, refusal)); err != nil {
		s.Log.Error("cannot show an error page", "error", err)
	}
}

// RenderRefused shows a form again with what was typed and why it was refused.
// Build is given the refusal, for the page's data.
func (s *Site) RenderRefused(c echo.Context, err error, build func(*domain.Refusal) templates.Page) error {
	refusal := s.RefusalOf(c, err)
	return s.renderStatus(c, statusOf(c.Response().Header(), refusal), build(refusal))
}

// refusalReply is a refusal in the API's form.
type refusalReply struct {
	_     struct{}      `schema:"Refusal"`
	Error refusalFields `json:"error"`
}

type refusalFields struct {
	Code    domain.Code `json:"code" jsonschema:"required"`
	Message string      `json:"message" jsonschema:"required" doc:"For a programmer, in English"`
	Field   string      `json:"field,omitempty"`
	Text    string      `json:"text" jsonschema:"required" doc:"A whole sentence for a person, with no field names"`
}
