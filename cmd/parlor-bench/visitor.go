package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"parlor/cmd/internal/load"
)

// visitor sends requests from a loopback address of its own, each on a new connection.
type visitor struct {
	site   *url.URL
	dialer *net.Dialer
	client *http.Client
}

func newVisitor(site *url.URL, source net.IP) *visitor {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: source}}
	transport := &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
	return &visitor{site: site, dialer: dialer, client: &http.Client{Transport: transport}}
}

// send fails unless the status is 200, and returns the start of the reply.
func (v *visitor) send(ctx context.Context, method, path, token string, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, v.site.String()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	res, err := v.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	start, err := io.ReadAll(io.LimitReader(res.Body, 8<<10))
	if err != nil {
		return nil, err
	}
	if res.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: status %d: %.200s", method, path, res.StatusCode, start)
	}
	if _, err := io.Copy(io.Discard, res.Body); err != nil {
		return nil, err
	}
	return start, nil
}

// tell sends one of a host's commands.
func (v *visitor) tell(ctx context.Context, m load.Match, route string, body []byte) error {
	_, err := v.send(ctx, http.MethodPost, m.Path(route), m.Token, body)
	return err
}

func (v *visitor) replay(ctx context.Context, m load.Match) error {
	_, err := v.send(ctx, http.MethodGet, "/replay/"+m.ID, m.Token, nil)
	return err
}

func (v *visitor) create(ctx context.Context, settings string) (load.Match, error) {
	reply, err := v.send(ctx, http.MethodPost, "/api/newMatch", "", []byte(settings))
	if err != nil {
		return load.Match{}, err
	}
	var m load.Match
	if err := json.Unmarshal(reply, &m); err != nil {
		return load.Match{}, err
	}
	link, err := url.Parse(m.JoinAll)
	if err != nil {
		return load.Match{}, err
	}
	m.JoinAll = link.RequestURI()
	return m, nil
}

// hold sends the start of a request, reads nothing, and hangs up when ctx ends.
func (v *visitor) hold(ctx context.Context, request []byte) error {
	conn, err := v.dialer.DialContext(ctx, "tcp", v.site.Host)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	_, err = conn.Write(request)
	return err
}

// hostEvening creates a match, imports a list, uploads a logo, plays a round and opens the replay.
func (v *visitor) hostEvening(ctx context.Context, logo []byte) error {
	m, err := v.create(ctx, `{"name":"Evening","roundSeconds":120}`)
	if err != nil {
		return err
	}
	var seats [2]struct{ Token string }
	for i := range seats {
		reply, err := v.send(ctx, http.MethodPost, m.JoinAll, "", []byte(`{"name":"Player"}`))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(reply, &seats[i]); err != nil {
			return err
		}
	}
	for _, step := range []struct {
		route string
		token string
		body  []byte
	}{
		{"/guests", m.Token, guestList(10, 0)},
		{"/logo", m.Token, logo},
		{"/start", m.Token, nil},
		{"/choice", seats[0].Token, load.ChoiceBody(1, "rock")},
		{"/choice", seats[1].Token, load.ChoiceBody(1, "paper")},
	} {
		if _, err := v.send(ctx, http.MethodPost, m.Path(step.route), step.token, step.body); err != nil {
			return err
		}
	}
	return v.replay(ctx, m)
}
