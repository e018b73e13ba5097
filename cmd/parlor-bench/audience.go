package main

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"parlor/cmd/internal/wire"
)

// audience is the clients of one stream. Every server gets the same.
type audience struct {
	streams []*wire.Stream
	awaited atomic.Pointer[awaited]
}

// awaited is an event that every client should get.
type awaited struct {
	marker  []byte
	missing atomic.Int64
	done    chan struct{}
	// The last client sets these.
	at   time.Time
	data []byte
}

// inParallel does something n times, a few hundred at once.
func inParallel(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(256)
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

func subscribe(ctx context.Context, dialer wire.Dialer, site *url.URL, path string) (*wire.Stream, error) {
	conn, err := wire.Dial(ctx, dialer, site)
	if err != nil {
		return nil, err
	}
	return conn.Subscribe(path, "")
}

// connectAudience connects clients, who do not read before listen. Call closeAll even after an error.
func connectAudience(ctx context.Context, dialer wire.Dialer, site *url.URL, path string, clients int) (*audience, error) {
	a := &audience{streams: make([]*wire.Stream, clients)}
	return a, inParallel(ctx, clients, func(ctx context.Context, i int) (err error) {
		a.streams[i], err = subscribe(ctx, dialer, site, path)
		return err
	})
}

func (a *audience) closeAll() {
	for _, stream := range a.streams {
		if stream != nil {
			_ = stream.Close()
		}
	}
}

func (a *audience) listen() {
	for _, stream := range a.streams {
		go func() {
			var seen *awaited
			for event, err := stream.Next(); err == nil; event, err = stream.Next() {
				if w := a.awaited.Load(); w != seen && bytes.Contains(event.Data, w.marker) {
					seen = w
					if w.missing.Add(-1) == 0 {
						w.at = time.Now()
						w.data = bytes.Clone(event.Data)
						close(w.done)
					}
				}
			}
		}()
	}
}

// timeDelivery times a request, from just before it is sent until the last client has
// read an event with the marker. It returns that event too.
func (a *audience) timeDelivery(ctx context.Context, marker string, request func() error) (time.Duration, []byte, error) {
	w := &awaited{marker: []byte(marker), done: make(chan struct{})}
	w.missing.Store(int64(len(a.streams)))
	a.awaited.Store(w)
	began := time.Now()
	if err := request(); err != nil {
		return 0, nil, err
	}
	select {
	case <-w.done:
		return w.at.Sub(began), w.data, nil
	case <-ctx.Done():
		return 0, nil, ctx.Err()
	case <-time.After(wire.Patience):
		return 0, nil, fmt.Errorf("%d clients were never sent %s", w.missing.Load(), marker)
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
