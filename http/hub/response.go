package hub

import (
	"net/http"
	"sync"
	"time"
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

// response is the portable client, for TLS, HTTP/2 and systems without
// non-blocking writes. Its request's goroutine does the waiting.
type response struct {
	backlog backlog
	done    chan struct{}
	once    sync.Once
}

func newResponse() *response { return &response{backlog: newBacklog(), done: make(chan struct{})} }

func (c *response) offer(event []byte) bool {
	c.backlog.push(event)
	return c.present()
}

func (c *response) present() bool {
	select {
	case <-c.done:
		return false
	default:
		return true
	}
}

func (c *response) close() { c.once.Do(func() { close(c.done) }) }

func (c *response) pump(w http.ResponseWriter, r *http.Request) {
	defer c.close()
	control := http.NewResponseController(w)
	for {
		select {
		case <-r.Context().Done():
			return
		case <-c.done:
			return
		case event := <-c.backlog:
			// The deadline covers one write. Left standing it would end an HTTP/2 stream.
			_ = control.SetWriteDeadline(time.Now().Add(StallLimit))
			if _, err := w.Write(event); err != nil || control.Flush() != nil {
				return
			}
			_ = control.SetWriteDeadline(time.Time{})
		}
	}
}
