package certs

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const maxReplyBytes = 1 << 20

// reasonRecorder is a transport that notes why the authority failed a challenge. autocert drops
// that, and reports only that no kind of challenge is left to try.
type reasonRecorder struct {
	next http.RoundTripper

	mu       sync.Mutex
	byDomain map[string][]string
}

// authorization is the part of RFC 8555's object of that name that has the reasons.
type authorization struct {
	Identifier struct {
		Value string `json:"value"`
	} `json:"identifier"`
	Challenges []struct {
		Type  string `json:"type"`
		Error struct {
			Type   string `json:"type"`
			Detail string `json:"detail"`
		} `json:"error"`
	} `json:"challenges"`
}

func (r *reasonRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes))
	if err != nil {
		return nil, err
	}
	var found authorization
	if json.Unmarshal(body, &found) == nil {
		r.record(found)
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, nil
}

func (r *reasonRecorder) record(found authorization) {
	r.mu.Lock()
	defer r.mu.Unlock()
	domain := found.Identifier.Value
	for _, challenge := range found.Challenges {
		reason := challenge.Type + ": " + challenge.Error.Detail + " (" + challenge.Error.Type + ")"
		if challenge.Error.Type != "" && !slices.Contains(r.byDomain[domain], reason) {
			r.byDomain[domain] = append(r.byDomain[domain], reason)
		}
	}
}

// take returns a domain's reasons since the last call, the earliest first.
func (r *reasonRecorder) take(domain string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	reasons := r.byDomain[domain]
	delete(r.byDomain, domain)
	return strings.Join(reasons, "; ")
}
