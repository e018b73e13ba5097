package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/url"

	"parlor/cmd/internal/wire"
)

// fillingFrames is several times what a narrow socket holds.
const fillingFrames = 600

// stalled is clients whose sockets are full. Merely not reading would prove
// nothing, since loopback's buffers hold thousands of frames.
type stalled struct{ *audience }

func stall(ctx context.Context, site *url.URL, d *duel, clients int) (stalled, error) {
	a, err := connectAudience(ctx, wire.Dialer{Dialer: net.Dialer{Control: narrow}}, site, d.Path("/stream"), clients)
	for sent := 0; sent < fillingFrames && clients > 0 && err == nil; sent += 2 {
		err = d.command("/pause", "/resume")
	}
	return stalled{a}, err
}

// confirm reads the clients at last. Each must still be connected, and must
// have missed many frames, which shows that its socket was full.
func (s stalled) confirm(d *duel) error {
	if err := d.command("/cancel"); err != nil {
		return err
	}
	return inParallel(context.Background(), len(s.streams), func(_ context.Context, i int) error {
		for frames := 0; frames < fillingFrames/2; frames++ {
			event, err := s.streams[i].Next()
			if err != nil {
				return fmt.Errorf("a stalled client was dropped before the measurement was over: %w", err)
			}
			if bytes.Contains(event.Data, []byte(`"phase":"cancelled"`)) {
				return nil
			}
		}
		return fmt.Errorf("a stalled client's socket took over %d frames, and may never have been full", fillingFrames/2)
	})
}
