// Package tokenfile carries the hash of a new operator's token from the command
// line to the server, which alone may write to the log.
//
// It goes by files in the data folder, so whoever may write there may ask, and nobody on the network can.
package tokenfile

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"parlor/domain"
)

// PollEvery is how often each side looks for the other's file.
const PollEvery = 250 * time.Millisecond

const (
	requestFile = "operator-link.request"
	replyFile   = "operator-link.reply"
)

// Reply is the server's answer to a request.
type Reply struct {
	Key domain.Key `json:"key"`
	// Home is where the server's links begin.
	Home string `json:"home"`
	// Refusal says why the token was not stored, if it was not.
	Refusal string `json:"refusal,omitempty"`
}

// Request leaves a key for the server that runs on a folder, or for the next one that does.
func Request(dir string, key domain.Key) error {
	return write(filepath.Join(dir, requestFile), []byte(key))
}

// TakeRequest returns each request once.
func TakeRequest(dir string) (domain.Key, bool) {
	path := filepath.Join(dir, requestFile)
	key, err := os.ReadFile(path) //nolint:gosec // The folder is the operator's choice.
	if err != nil || os.Remove(path) != nil {
		return "", false
	}
	return domain.Key(key), true
}

// Answer leaves a reply for Await.
func Answer(dir string, reply Reply) error {
	data, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return write(filepath.Join(dir, replyFile), data)
}

// Await returns the reply to a request. If ctx ends first, it withdraws the request.
func Await(ctx context.Context, dir string, key domain.Key) (Reply, error) {
	path := filepath.Join(dir, replyFile)
	for {
		var reply Reply
		data, err := os.ReadFile(path) //nolint:gosec // The folder is the operator's choice.
		if err == nil && json.Unmarshal(data, &reply) == nil && reply.Key == key {
			_ = os.Remove(path) // The next reply would replace it.
			return reply, nil
		}
		select {
		case <-time.After(PollEvery):
		case <-ctx.Done():
			TakeRequest(dir)
			return Reply{}, ctx.Err()
		}
	}
}

// write makes a file appear whole. Anyone in the folder may read it, because
// root may be asking a server that runs as another user, and a hash is no secret.
func write(path string, data []byte) error {
	const mode = 0o644
	partial := path + "." + rand.Text()
	err := os.WriteFile(partial, data, mode) //nolint:gosec // See above.
	if err == nil {
		err = os.Chmod(partial, mode) //nolint:gosec // The umask may have narrowed it.
	}
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(partial))
	}
	return nil
}
