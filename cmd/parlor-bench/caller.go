package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/sync/errgroup"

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

func (c caller) get(path, token string, reply any) error {
	res, err := c.Do(wire.Request{Get: true, Path: path, Token: token})
	if err != nil {
		return err
	}
	if res.Status != http.StatusOK {
		return fmt.Errorf("GET %s: status %d: %.200s", path, res.Status, res.Body)
	}
	return json.Unmarshal(res.Body, reply)
}

// shareOut has the callers send a request for each number below count.
func shareOut(callers []caller, count int, send func(caller, int) error) error {
	var group errgroup.Group
	for first, c := range callers {
		group.Go(func() error {
			for i := first; i < count; i += len(callers) {
				if err := send(c, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// each uses every open connection at once.
func each(callers []caller, do func(i int, c caller) error) error {
	var group errgroup.Group
	for i, c := range callers {
		if c.Conn != nil {
			group.Go(func() error { return do(i, c) })
		}
	}
	return group.Wait()
}

// withCallers opens connections for as long as a function runs.
func withCallers(ctx context.Context, site *url.URL, connections int, use func([]caller) error) error {
	return withCallersOver(ctx, []*url.URL{site}, connections, use)
}

// withCallersOver spreads the connections over several sites.
func withCallersOver(ctx context.Context, sites []*url.URL, connections int, use func([]caller) error) error {
	callers := make([]caller, connections)
	defer each(callers, func(_ int, c caller) error { return c.Close() }) //nolint:errcheck // Nothing is left to send.
	err := inParallel(ctx, connections, func(ctx context.Context, i int) (err error) {
		callers[i], err = call(ctx, sites[i%len(sites)], wire.Access{})
		return err
	})
	if err != nil {
		return err
	}
	return use(callers)
}

// fill has so many players join.
func (b *bench) fill(ctx context.Context, s *server, m load.Match, seats int) error {
	return withCallers(ctx, s.Site, b.connections, func(callers []caller) error {
		return shareOut(callers, seats, func(c caller, seat int) error {
			_, err := c.join(m, seat)
			return err
		})
	})
}
