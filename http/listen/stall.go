package listen

import (
	"net/http"
	"time"
)

// Each chunk of a response has its own deadline. One for the whole response would
// cut off streams and long exports.

const (
	// StallLimit is how long a client may take to read each chunk of a response.
	StallLimit = 30 * time.Second
	chunkBytes = 32 << 10
)

// writeChunks calls write for each chunk of p, and once if p is empty.
func writeChunks(p []byte, write func([]byte) (int, error)) (int, error) {
	written := 0
	for {
		n, err := write(p[written:min(len(p), written+chunkBytes)])
		written += n
		if err != nil || written >= len(p) {
			return written, err
		}
	}
}

// Write implements net.Conn. A deadline that was set a moment ago will do, which
// saves a timer for each request: see the choices benchmark of parlor-bench.
func (h *http1Conn) Write(p []byte) (int, error) {
	return writeChunks(p, func(chunk []byte) (int, error) {
		now := time.Now()
		limit := h.socket.listener.stallLimit
		if now.Sub(h.renewedAt) > limit/100 {
			h.renewedAt = now
			_ = h.Conn.SetWriteDeadline(now.Add(limit)) // It fails only if the write will.
		}
		return h.Conn.Write(chunk)
	})
}

// SetWriteDeadline implements net.Conn. It keeps Write's deadline, which net/http
// would clear after each response.
func (h *http1Conn) SetWriteDeadline(t time.Time) error {
	if t.IsZero() {
		return nil
	}
	return h.Conn.SetWriteDeadline(t)
}

// deadlineWriter does the same for a response of HTTP/2, which can stall while its
// connection goes on. There a deadline that passes between writes ends the response.
type deadlineWriter struct {
	http.ResponseWriter
	limit time.Duration
}

// WithoutDeadlines returns the writer below the one that Guard added, for a
// handler that bounds its own writes.
func WithoutDeadlines(w http.ResponseWriter) http.ResponseWriter {
	inner := w
	for {
		switch wrapper := inner.(type) {
		case *deadlineWriter:
			return wrapper.ResponseWriter
		case interface{ Unwrap() http.ResponseWriter }:
			inner = wrapper.Unwrap()
		default:
			return w
		}
	}
}

// Unwrap is for http.ResponseController.
func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *deadlineWriter) control() *http.ResponseController {
	return http.NewResponseController(w.ResponseWriter)
}

func (w *deadlineWriter) setDeadline() {
	_ = w.control().SetWriteDeadline(time.Now().Add(w.limit)) // It fails only if the write will.
}

func (w *deadlineWriter) clearDeadline() { _ = w.control().SetWriteDeadline(time.Time{}) }

// Write implements http.ResponseWriter.
func (w *deadlineWriter) Write(p []byte) (int, error) {
	defer w.clearDeadline()
	return writeChunks(p, func(chunk []byte) (int, error) {
		w.setDeadline()
		return w.ResponseWriter.Write(chunk)
	})
}

// FlushError is for http.ResponseController.
func (w *deadlineWriter) FlushError() error {
	defer w.clearDeadline()
	w.setDeadline()
	return w.control().Flush()
}

// Flush implements http.Flusher.
func (w *deadlineWriter) Flush() { _ = w.FlushError() }
