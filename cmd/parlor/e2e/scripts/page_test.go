// Package scripts_test tests the browser's modules one by one, in Chromium.
// Each test plays the server's part, and moves the page's clock.
package scripts_test

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/templates"
)

//go:embed testdata/fixture.js
var fixtureScript string

func TestMain(m *testing.M) { apptest.Main(m, browser.Stop) }

// page is a fixture in a tab.
type page struct {
	*browser.Tab
	t        *testing.T
	requests chan *request
	// taken counts the requests that the test has expected.
	taken int
}

// newPage loads a body and a module from templates/static, whose exports become
// globals. Stubs are pairs of another module's name and the source to serve for it.
func newPage(t *testing.T, module, body string, stubs ...string) *page {
	t.Helper()
	p := &page{t: t, requests: make(chan *request, 16)}
	mux := http.NewServeMux()
	mux.Handle("/static/", templates.Assets())
	for i := 0; i < len(stubs); i += 2 {
		mux.HandleFunc(templates.AssetURL(stubs[i]), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, stubs[i+1])
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Accept"), "text/html") {
			p.hold(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><script>%s</script><main>%s</main>`, fixtureScript, body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close) // The tab closes first, which ends its requests.

	p.Tab = browser.NewPhone(t).Open(server.URL + "/page")
	p.do(fmt.Sprintf("import(%q).then(exports => Object.assign(window, exports))", templates.AssetURL(module)))
	return p
}

// do evaluates an expression for its effect, and waits for it if it is a promise.
func (p *page) do(expression string) {
	p.t.Helper()
	p.Eval("Promise.resolve((" + expression + ")).then(() => true)")
}

// is checks an expression's value, as a string.
func (p *page) is(expression, want string) {
	p.t.Helper()
	if got := p.Eval(expression); got != want {
		p.t.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

func (p *page) advance(ms int) {
	p.t.Helper()
	p.do(fmt.Sprintf("advance(%d)", ms))
}

// quiet checks that the page has made no request beyond those expected so far.
func (p *page) quiet() {
	p.t.Helper()
	p.is("network.begun", strconv.Itoa(p.taken))
}

// request is one of the page's requests, waiting for the test's answer.
type request struct {
	page        *page
	route, body string
	header      http.Header
	// writes has the parts of the answer, and is closed at its end.
	writes chan func(http.ResponseWriter)
}

func (p *page) hold(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	req := &request{p, r.Method + " " + r.URL.Path, string(body), r.Header, make(chan func(http.ResponseWriter), 16)}
	p.requests <- req
	for {
		select {
		case write, more := <-req.writes:
			if !more {
				return
			}
			write(w)
			w.(http.Flusher).Flush()
		case <-r.Context().Done():
			return
		}
	}
}

// expect returns the page's next request, which must be to a route such as "GET /path".
func (p *page) expect(route string) *request {
	p.t.Helper()
	return p.expectAll(route)[route]
}

// expectAll returns the page's next requests, which may come in any order.
func (p *page) expectAll(routes ...string) map[string]*request {
	p.t.Helper()
	got := map[string]*request{}
	for range routes {
		select {
		case req := <-p.requests:
			got[req.route] = req
			p.taken++
		case <-time.After(apptest.Patience):
			p.t.Fatalf("the page never sent %v", routes)
		}
	}
	for _, route := range routes {
		if got[route] == nil {
			p.t.Fatalf("the page sent %v, want %s", got, route)
		}
	}
	return got
}

func (r *request) sent(body string) *request {
	r.page.t.Helper()
	if r.body != body {
		r.page.t.Errorf("%s sent %s, want %s", r.route, r.body, body)
	}
	return r
}

func (r *request) has(header, value string) *request {
	r.page.t.Helper()
	if got := r.header.Get(header); got != value {
		r.page.t.Errorf("%s has %s %q, want %q", r.route, header, got, value)
	}
	return r
}

// end finishes the answer with a status and a body of JSON or HTML.
func (r *request) end(status int, body string) {
	r.writes <- func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "text/html")
		if strings.HasPrefix(body, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
	close(r.writes)
}

// answer ends a fetch, and returns once the page has dealt with it.
func (r *request) answer(status int, body string) {
	r.page.t.Helper()
	before := r.page.Eval("network.ended")
	r.end(status, body)
	r.page.Wait("network.ended > " + before)
}

// event sends data on a stream, and returns once the page has dealt with it.
func (r *request) event(data string) {
	r.page.t.Helper()
	r.page.do(`window.received = false, lastStream.addEventListener("message", () => received = true, {once: true})`)
	r.writes <- func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	}
	r.page.Wait("received")
}
