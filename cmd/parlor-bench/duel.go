package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// caller is a connection for requests that must all succeed.
type caller struct{ *wire.Conn }

func call(ctx context.Context, site *url.URL, access wire.Access) (caller, error) {
	conn, err := wire.Dial(ctx, access.Dialer(), site)
	return caller{conn}, err
}

func (c caller) post(path, token string, body []byte) ([]byte, error) {
	status, reply, err := c.Post(wire.Request{Path: path, Token: token, Body: body})
	if err == nil && status >= http.StatusMultipleChoices {
		err = fmt.Errorf("POST %s: status %d: %.200s", path, status, reply)
	}
	return reply, err
}

func (c caller) join(m load.Match, number int) (token string, _ error) {
	var seat struct{ Token string }
	reply, err := c.post(m.JoinAll, "", fmt.Appendf(nil, `{"name":"Player %d"}`, number))
	if err == nil {
		err = json.Unmarshal(reply, &seat)
	}
	return seat.Token, err
}

// duel is a running match that never ends, because its two players always choose alike.
type duel struct {
	load.Match
	caller
	tokens [2]string
	round  int
}

func startDuel(ctx context.Context, site *url.URL, access wire.Access) (d *duel, err error) {
	host := load.NewHost(site, access)
	defer host.Close()
	d = &duel{round: 1}
	d.Match, err = host.Create(ctx, "", load.Pace{RoundSeconds: 120, ResultSeconds: 30})
	if err != nil {
		return nil, err
	}
	d.caller, err = call(ctx, site, access)
	if err != nil {
		return nil, err
	}
	for i := range d.tokens {
		d.tokens[i], err = d.join(d.Match, i)
		if err != nil {
			return nil, err
		}
	}
	return d, d.command("/start")
}

func (d *duel) command(routes ...string) error {
	for _, route := range routes {
		if _, err := d.post(d.Path(route), d.Token, nil); err != nil {
			return err
		}
	}
	return nil
}

func (d *duel) choose(player int) error {
	_, err := d.post(d.Path("/choice"), d.tokens[player], load.ChoiceBody(d.round, "rock"))
	return err
}

// nextRound cuts the showing of a result short.
func (d *duel) nextRound() error {
	d.round++
	return d.command("/pause", "/resume")
}
