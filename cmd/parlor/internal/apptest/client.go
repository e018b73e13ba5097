package apptest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

// Client talks to a server at URL, in this process or another.
type Client struct {
	T    testing.TB
	URL  string
	HTTP *http.Client
	// Send, if set, takes the place of Do, for example to repeat a request that was cut off.
	Send func(method, path, token string, body any, headers ...string) Response
}

// NewClient returns a client that keeps no cookies and follows no redirects.
func NewClient(t testing.TB, url string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{T: t, URL: url, HTTP: &http.Client{Transport: transport, CheckRedirect: noRedirects}}
}

// Obj is a JSON object to send.
type Obj = map[string]any

// Response is a whole reply, with assertions that can be chained.
type Response struct {
	t       testing.TB
	Request string
	Status  int
	Header  http.Header
	Body    string
}

// Try sends a request to a path or a whole URL. A string body goes as it is,
// any other as JSON. Headers are pairs of a name and a value. The reply must
// agree with the OpenAPI document. It is safe off the test's goroutine.
func (c *Client) Try(method, path, token string, body any, headers ...string) (Response, error) {
	text, raw := body.(string)
	if !raw && body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return Response{}, err
		}
		text, headers = string(data), append([]string{"Content-Type", "application/json"}, headers...)
	}
	if strings.HasPrefix(path, "/") {
		path = c.URL + path
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, path, strings.NewReader(text))
	if err != nil {
		return Response{}, err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := c.HTTP.Do(req)
	if err != nil {
		return Response{}, err
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err == nil && res.Header.Get("Content-Encoding") == "" {
		requireDescribed(c.T, method, req.URL.EscapedPath(), res.StatusCode, res.Header.Get("Content-Type"), string(data))
	}
	return Response{t: c.T, Request: method + " " + path, Status: res.StatusCode, Header: res.Header, Body: string(data)}, err
}

// Do is Try for a request that must be answered.
func (c *Client) Do(method, path, token string, body any, headers ...string) Response {
	c.T.Helper()
	if c.Send != nil {
		return c.Send(method, path, token, body, headers...)
	}
	r, err := c.Try(method, path, token, body, headers...)
	if err != nil {
		c.T.Fatal(err)
	}
	return r
}

// Get is Do with GET.
func (c *Client) Get(path, token string, headers ...string) Response {
	c.T.Helper()
	return c.Do(http.MethodGet, path, token, nil, headers...)
}

// GetEncoded is Get that accepts gzip, and returns the body as it was sent.
func (c *Client) GetEncoded(path, token string, headers ...string) Response {
	c.T.Helper()
	return c.Get(path, token, append(headers, "Accept-Encoding", "gzip")...)
}

// Post is Do with POST.
func (c *Client) Post(path, token string, body any, headers ...string) Response {
	c.T.Helper()
	return c.Do(http.MethodPost, path, token, body, headers...)
}

// Is requires a status, and texts that the body must have.
func (r Response) Is(status int, texts ...string) Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d: %.600s", r.Request, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.t.Fatalf("%s: no %q in %.3000s", r.Request, text, r.Body)
		}
	}
	return r
}

// OK requires status 200, and texts that the body must have.
func (r Response) OK(texts ...string) Response {
	r.t.Helper()
	return r.Is(http.StatusOK, texts...)
}

// Lacks requires that the body has none of the texts.
func (r Response) Lacks(texts ...string) Response {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Body, text) {
			r.t.Fatalf("%s: %q must not be in %.3000s", r.Request, text, r.Body)
		}
	}
	return r
}

// Decode reads the JSON of a successful response.
func Decode[T any](r Response) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.OK().Body), &value); err != nil {
		r.t.Fatalf("%s: %v in %.600s", r.Request, err, r.Body)
	}
	return value
}
