package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"parlor/cmd/internal/load"
	"parlor/http/batch"
)

// A feeder has feederLanes batches under way, each of feederDepth requests.
const (
	feederLanes = 16
	feederDepth = 256
)

// feeder stands in for edges. It speaks their protocol to an origin, and has no visitors.
type feeder struct {
	client    batch.Client
	transport *http.Transport
}

func newFeeder(origin *url.URL) *feeder {
	transport := &http.Transport{MaxIdleConnsPerHost: feederLanes}
	return &feeder{client: batch.Client{Origin: origin.String(), Transport: transport}, transport: transport}
}

func (f *feeder) close() { f.transport.CloseIdleConnections() }

// inLanes shares out the numbers below count in runs of feederDepth. A lane does one run at a time.
func inLanes(ctx context.Context, count int, do func(ctx context.Context, lane, from, to int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for lane := range feederLanes {
		group.Go(func() error {
			for {
				from := int(taken.Add(feederDepth)) - feederDepth
				if from >= count {
					return nil
				}
				if err := do(ctx, lane, from, min(from+feederDepth, count)); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}

// send makes count requests, each of which must succeed. read is given the body of each reply.
func (f *feeder) send(ctx context.Context, count int, write func(batch []byte, i int) []byte, read func(i int, reply string) error) error {
	var bodies [feederLanes][]byte
	return inLanes(ctx, count, func(ctx context.Context, lane, from, to int) error {
		body := bodies[lane][:0]
		for i := from; i < to; i++ {
			body = write(body, i)
		}
		bodies[lane] = body
		var failure error
		err := f.client.Send(ctx, body, to-from, func(index int, reply batch.Reply) {
			if reply.Status != http.StatusOK {
				failure = fmt.Errorf("request %d: status %d: %.200s", from+index, reply.Status, reply.Body)
			} else if failure == nil {
				failure = read(from+index, reply.Body)
			}
		})
		if err != nil {
			return err
		}
		return failure
	})
}

// appendRequest adds what an edge would send for a seat, which has an address of its own.
func appendRequest(to []byte, seat int, path string, field batch.Field, body []byte) []byte {
	address := netip.AddrFrom4([4]byte{10, byte(seat >> 16), byte(seat >> 8), byte(seat)}) //nolint:gosec // Three of its bytes are wanted.
	request := batch.Request{
		Target: path,
		Host:   "games.example.org",
		Header: []batch.Field{
			{Name: "X-Forwarded-For", Value: address.String()},
			{Name: "X-Forwarded-Proto", Value: "https"},
			{Name: "Content-Type", Value: "application/json"},
			field,
		},
		Body: body,
	}
	return request.Append(to)
}

// fedSeat is a player who has joined through a feeder.
type fedSeat struct {
	id            string
	authorization string
}

// join seats so many players, each with an idempotency key, as a phone has.
func (f *feeder) join(ctx context.Context, m load.Match, count int) ([]fedSeat, error) {
	seats := make([]fedSeat, count)
	write := func(to []byte, i int) []byte {
		key := batch.Field{Name: "Idempotency-Key", Value: rand.Text()}
		return appendRequest(to, i, m.JoinAll, key, fmt.Appendf(nil, `{"name":"Duckling %d"}`, i))
	}
	read := func(i int, reply string) error {
		var seat struct{ PlayerID, Token string }
		err := json.Unmarshal([]byte(reply), &seat)
		seats[i] = fedSeat{id: seat.PlayerID, authorization: "Bearer " + seat.Token}
		return err
	}
	return seats, f.send(ctx, count, write, read)
}

// choose sends a move for each of the seats that order lists.
func (f *feeder) choose(ctx context.Context, m load.Match, seats []fedSeat, order []int, body func(seat int) []byte) error {
	path := m.Path("/choice")
	write := func(to []byte, i int) []byte {
		seat := order[i]
		return appendRequest(to, seat, path, batch.Field{Name: "Authorization", Value: seats[seat].authorization}, body(seat))
	}
	read := func(_ int, reply string) error {
		if !strings.Contains(reply, `"ok":true`) {
			return fmt.Errorf("a move was answered with %.200s", reply)
		}
		return nil
	}
	return f.send(ctx, len(order), write, read)
}
