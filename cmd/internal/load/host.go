package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"parlor/cmd/internal/wire"
)

// Match is a match that a Host made.
type Match struct {
	ID    string `json:"id"`
	Token string `json:"token"`
	// JoinAll is only the link's path, so that a server cannot send bots elsewhere.
	JoinAll string `json:"joinAll"`
}

// Path is the path of the match's view, or of a route below it.
func (m Match) Path(route string) string { return "/api/matches/" + m.ID + route }

// Pace is how a match's rounds are timed.
type Pace struct {
	RoundSeconds  int  `json:"roundSeconds"`
	ResultSeconds int  `json:"resultSeconds"`
	FullRounds    bool `json:"fullRounds"`
}

// Host makes the few requests that are not part of the load.
type Host struct {
	site   *url.URL
	client *http.Client
}

// NewHost returns a host who must be closed.
func NewHost(site *url.URL, access wire.Access) *Host {
	return &Host{
		site: site,
		client: &http.Client{
			Transport: &http.Transport{
				MaxIdleConnsPerHost:   hostRequests,
				ResponseHeaderTimeout: wire.Patience,
				TLSClientConfig:       access.Dialer().TLS,
			},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// hostRequests is how many requests a host makes at once.
const hostRequests = 8

// Close drops the host's connections.
func (h *Host) Close() { h.client.CloseIdleConnections() }

func (h *Host) do(ctx context.Context, method, path, token string, body []byte, read func(io.Reader) error) error {
	req, err := http.NewRequestWithContext(ctx, method, h.site.String()+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	res, err := h.client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(io.LimitReader(res.Body, 300)) // The status alone will do.
		return fmt.Errorf("%s %s: status %d: %s", method, path, res.StatusCode, bytes.TrimSpace(said))
	}
	return read(res.Body)
}

func into[T any](value *T) func(io.Reader) error {
	return func(body io.Reader) error { return json.NewDecoder(body).Decode(value) }
}

// Create makes a match. The token is for a server that restricts hosting.
func (h *Host) Create(ctx context.Context, token string, pace Pace) (m Match, _ error) {
	body, _ := json.Marshal(struct { // It always encodes.
		Name string `json:"name"`
		Pace
	}{"Load test", pace})
	if err := h.do(ctx, http.MethodPost, "/api/newMatch", token, body, into(&m)); err != nil {
		return m, err
	}
	link, err := url.Parse(m.JoinAll)
	if err == nil {
		m.JoinAll = link.RequestURI()
	}
	return m, err
}

// Tell sends one of the host's commands, such as "/start".
func (h *Host) Tell(ctx context.Context, m Match, route string) error {
	return h.do(ctx, http.MethodPost, m.Path(route), m.Token, nil, into(new(struct{})))
}

// PlayAgain opens a match's rematch, and returns it.
func (h *Host) PlayAgain(ctx context.Context, m Match) (Match, error) {
	var reply struct{ Next string }
	err := h.do(ctx, http.MethodPost, m.Path("/rematch"), m.Token, nil, into(&reply))
	m.ID = reply.Next
	return m, err
}

// View returns the public's view.
func (h *Host) View(ctx context.Context, m Match) (v View, _ error) {
	err := h.do(ctx, http.MethodGet, m.Path(""), "", nil, into(&v))
	return v, err
}
