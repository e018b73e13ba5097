package web

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
)

const (
	// minCompressedBytes is the size below which an answer is sent as it is.
	minCompressedBytes = 4096
	// maxCompressing bounds memory: a compressor has about 1 MiB, for as long as its client takes to read.
	maxCompressing = 32
	// maxPaddingBytes blurs an answer's length, from which an eavesdropper could tell what it repeats.
	maxPaddingBytes = 32
	// paddingSeedBytes is how much of an answer decides its padding, and so the most that is held back.
	paddingSeedBytes = 64 << 10
)

var withGzip, _ = gzhttp.NewWrapper( // The options are valid.
	gzhttp.EnableZstd(false),
	gzhttp.CompressionLevel(gzip.BestSpeed),
	gzhttp.MinSize(minCompressedBytes),
	gzhttp.RandomJitter(maxPaddingBytes, paddingSeedBytes, true),
)

// compressors has an element for each answer that is being compressed.
type compressors chan struct{}

// compress gzips what send writes, as it is written. If all compressors are taken, it goes as it is.
func (taken compressors) compress(c echo.Context, send func() error) error {
	if isFromAnotherSite(c.Request()) {
		return send()
	}
	select {
	case taken <- struct{}{}:
		defer func() { <-taken }()
	default:
		return send()
	}
	response := c.Response()
	plain := response.Writer
	defer func() { response.Writer = plain }()
	var err error
	withGzip(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		response.Writer = w
		err = send()
	}))(plain, c.Request())
	return err
}

// isFromAnotherSite reports whether another site may have made a browser send this request with its
// cookies. That site could put guesses at a secret into a search, and watch the answer shrink.
func isFromAnotherSite(r *http.Request) bool {
	from := r.Header.Get("Sec-Fetch-Site")
	return (from == "cross-site" || from == "same-site") && r.Header.Get("Cookie") != ""
}

// Compress gzips a download as send writes it.
func (s *Site) Compress(c echo.Context, send func() error) error {
	return s.downloadCompressors.compress(c, send)
}

// Compressed gzips a handler's large answers. It is not for an answer that has a secret
// beside text which a stranger can keep changing, such as a view with a word and its clues.
func (h Handler) Compressed() Handler {
	serve := h.serve
	h.serve = func(s *Site, c echo.Context) error {
		return s.Compress(c, func() error { return serve(s, c) })
	}
	return h
}
