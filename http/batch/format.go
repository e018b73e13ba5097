// Package batch carries many small POSTs from an edge to its origin in one HTTP exchange. Each
// is served by its own route's handler, and has its own reply.
//
// A batch's body is a series of requests, and its response a series of replies, in the order in
// which they became ready. Each is a block: a length, as a varint, and so many bytes.
//
//	request: target, host, body, headers
//	reply:   index, status, body, headers
//
// The index and the status are varints, and the rest are blocks. Headers are names and values
// in turn, to the end of the request or the reply.
package batch

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"slices"
)

const (
	// Path is where an origin takes batches.
	Path = "/edge/batch"
	// RouteHeader is how an origin tells an edge that a route may be batched. It has the route's
	// path, as in /api/matches/:id/choice, and comes with the reply to a request that came alone.
	RouteHeader = "Parlor-Batch"
	// StatusSendAlone answers a request that may not be batched. Nothing of it was done.
	StatusSendAlone = http.StatusMisdirectedRequest

	// MaxRequests is the most that a batch holds.
	MaxRequests = 1024
	// MaxBytes keeps a batch under the 1 MiB that proxies allow by default.
	MaxBytes = 512 << 10

	maxBlockBytes = 1 << 20
	mediaType     = "application/vnd.parlor.batch"
)

// ErrMalformed is a batch or a reply that is not in this format, or is over its limits.
var ErrMalformed = errors.New("malformed batch")

// Field is one line of a header. Its name is in canonical form.
type Field struct {
	Name  string
	Value string
}

// Request is one POST.
type Request struct {
	// Target is the path and the query, as they were sent.
	Target string
	Host   string
	Header []Field
	Body   []byte
}

// Reply is the answer to one Request.
type Reply struct {
	Status int
	Body   string
	fields fieldReader
}

// CopyHeader puts the reply's header into h, in place of any fields of the same names.
func (r Reply) CopyHeader(h http.Header) {
	fields := r.fields
	fields.readHeader(h)
}

// Append adds the request to a batch's body.
func (r *Request) Append(batch []byte) []byte {
	start := len(batch)
	batch = appendBlock(batch, r.Target)
	batch = appendBlock(batch, r.Host)
	batch = appendBlock(batch, r.Body)
	for _, field := range r.Header {
		batch = appendBlock(batch, field.Name)
		batch = appendBlock(batch, field.Value)
	}
	return closeBlock(batch, start)
}

// Encoded is a reply without its index. Any number of requests may get the same one.
type Encoded []byte

// Encode makes a reply.
func Encode(status int, header http.Header, body []byte) Encoded {
	reply := appendNumber(nil, status)
	reply = appendBlock(reply, body)
	for name, values := range header {
		for _, value := range values {
			reply = appendBlock(reply, name)
			reply = appendBlock(reply, value)
		}
	}
	return reply
}

func appendReply(replies []byte, index int, reply Encoded) []byte {
	start := len(replies)
	replies = appendNumber(replies, index)
	replies = append(replies, reply...)
	return closeBlock(replies, start)
}

func appendNumber(data []byte, n int) []byte {
	return binary.AppendUvarint(data, uint64(n)) //nolint:gosec // It is a length, an index or a status.
}

func appendBlock[T string | []byte](data []byte, block T) []byte {
	return append(appendNumber(data, len(block)), block...)
}

// closeBlock makes a block of everything from start on.
func closeBlock(data []byte, start int) []byte {
	var length [binary.MaxVarintLen64]byte
	return slices.Insert(data, start, appendNumber(length[:0], len(data)-start)...)
}

// blockReader reads a body's requests or replies.
type blockReader struct {
	source *bufio.Reader
	buffer []byte
}

func newBlockReader(body io.Reader) *blockReader { return &blockReader{source: bufio.NewReader(body)} }

// next returns io.EOF only between blocks.
func (r *blockReader) next() (string, error) {
	length, err := binary.ReadUvarint(r.source)
	if err != nil {
		return "", err
	}
	if length > maxBlockBytes {
		return "", ErrMalformed
	}
	r.buffer = slices.Grow(r.buffer[:0], int(length))[:length]
	_, err = io.ReadFull(r.source, r.buffer)
	if errors.Is(err, io.EOF) {
		return "", io.ErrUnexpectedEOF
	}
	if err != nil {
		return "", err
	}
	return string(r.buffer), nil
}

// fieldReader takes numbers and blocks from the front of a text. Once it has failed, they are empty.
type fieldReader struct {
	rest   string
	failed bool
}

func (r *fieldReader) fail() { *r = fieldReader{failed: true} }

func (r *fieldReader) number() int {
	n, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen32)]))
	if size <= 0 || n > maxBlockBytes {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *fieldReader) block() string {
	length := r.number()
	if length > len(r.rest) {
		r.fail()
		return ""
	}
	block := r.rest[:length]
	r.rest = r.rest[length:]
	return block
}

// readHeader reads all that is left. The values of one name follow one another.
func (r *fieldReader) readHeader(into http.Header) {
	previous := ""
	for r.rest != "" {
		name := r.block()
		value := r.block()
		if name == previous {
			into[name] = append(into[name], value)
		} else {
			into[name] = []string{value}
		}
		previous = name
	}
}
