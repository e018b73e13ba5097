package batch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
)

// ErrRefused is a batch that the origin, or a proxy before it, does not take. Nothing of it was done.
var ErrRefused = errors.New("the origin takes no batches")

// Client sends batches to an origin.
type Client struct {
	// Origin is a URL without a path.
	Origin    string
	Transport http.RoundTripper
}

// Send posts a body of so many requests, and passes each reply on as it comes, with its
// request's index. Without an error, every request has had one reply.
func (c Client) Send(ctx context.Context, body []byte, count int, deliver func(int, Reply)) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Origin+Path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", mediaType)
	res, err := c.Transport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode >= http.StatusMultipleChoices && res.StatusCode < http.StatusInternalServerError {
		return fmt.Errorf("%w: %s", ErrRefused, res.Status)
	}
	if res.Header.Get("Content-Type") != mediaType {
		return fmt.Errorf("a batch was answered with %s and no replies", res.Status)
	}
	replies := replyReader{blocks: newBlockReader(res.Body), answered: make([]bool, count)}
	for range count {
		index, reply, err := replies.next()
		if err != nil {
			return fmt.Errorf("reading the replies to a batch: %w", err)
		}
		deliver(index, reply)
	}
	_, _ = replies.blocks.next() // A connection is used again only if its response was read to the end.
	return nil
}

type replyReader struct {
	blocks   *blockReader
	answered []bool // by index
}

func (r *replyReader) next() (int, Reply, error) {
	block, err := r.blocks.next()
	if err != nil {
		return 0, Reply{}, err
	}
	fields := fieldReader{rest: block}
	index := fields.number()
	status := fields.number()
	body := fields.block()
	if fields.failed || index >= len(r.answered) || r.answered[index] || http.StatusText(status) == "" {
		return 0, Reply{}, ErrMalformed
	}
	r.answered[index] = true
	return index, Reply{Status: status, Body: body, fields: fields}, nil
}
