package hub

import (
	"net/http"
	"sync"
	"time"

	"parlor/http/listen"
)

// backlog is the events that a slow client has yet to be sent. When it is full
// the oldest goes: each frame is a whole view, so a newer one makes up for it.
type backlog chan []byte

func newBacklog() backlog { return make(backlog, 16) }

// push is called by one goroutine at a time.
func (b backlog) push(event []byte) {
	for {
		select {
		case b <- event:
			return
		default:
		}
		select {
		case <-b:
		default:
		}
	}
}

// responseClient is the portable client, for HTTP/2 and for systems without
// non-blocking writes. Its request's goroutine does the waiting.
type responseClient struct {
	backlog backlog
	done    chan struct{}
	once    sync.Once
}

func newResponseClient() *responseClient {
	return &responseClient{backlog: newBacklog(), done: make(chan struct{})}
}

func (c *responseClient) send(e event) bool {
	c.backlog.push(e.plain)
	return c.connected()
}

func (c *responseClient) connected() bool {
	select {
	case <-c.done:
		return false
	default:
		return true
	}
}

func (c *responseClient) close() { c.once.Do(func() { close(c.done) }) }

func (c *responseClient) writeLoop(w http.ResponseWriter, r *http.Request) {
	defer c.close()
	// Over HTTP/2 each change of a deadline wakes the connection's goroutine. So the
	// listener's deadlines are passed by, and one is set only for a write that has stalled.
	w = listen.WithoutDeadlines(w)
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Time{})
	cutOff := make(chan struct{})
	stall := time.AfterFunc(StallLimit, func() {
		_ = control.SetWriteDeadline(time.Now())
		close(cutOff)
	})
	for stall.Stop() {
		select {
		case <-r.Context().Done():
			return
		case <-c.done:
			return
		case event := <-c.backlog:
			stall.Reset(StallLimit)
			if _, err := w.Write(event); err != nil || control.Flush() != nil {
				c.close()
			}
		}
	}
	<-cutOff
}
