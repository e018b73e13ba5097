package cluster

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"

	"parlor/eventstore"
)

const (
	keySize = 32
	// partBytes is the most of a commit that one message carries. NATS takes 1 MiB.
	partBytes = 512 << 10
)

// The kinds of message.
const (
	// kindLease begins a term, or renews its lease.
	kindLease = iota
	// kindRelease ends a term, whose leader serves no more.
	kindRelease
	// kindPart carries a piece of a commit.
	kindPart
	// kindLastPart makes a commit whole. The parts before it count for nothing without it.
	kindLastPart
)

// message is one entry of the stream.
type message struct {
	kind byte
	// number is that of the commit that this is a part of, or else of the last one.
	number int64
	// offset is where data begins within the commit.
	offset int64
	data   []byte
}

// headerBytes has the kind, the number and the offset.
const headerBytes = 1 + 8 + 8

func (m message) encode() []byte {
	out := make([]byte, 0, headerBytes+len(m.data))
	out = append(out, m.kind)
	out = binary.BigEndian.AppendUint64(out, uint64(m.number)) //nolint:gosec // It is never negative.
	out = binary.BigEndian.AppendUint64(out, uint64(m.offset)) //nolint:gosec // It is never negative.
	return append(out, m.data...)
}

func decodeMessage(data []byte) (message, error) {
	if len(data) < headerBytes || data[0] > kindLastPart {
		return message{}, errors.New("the cluster's stream has a message that cannot be read")
	}
	return message{
		kind:   data[0],
		number: int64(binary.BigEndian.Uint64(data[1:])), //nolint:gosec // It was an int64.
		offset: int64(binary.BigEndian.Uint64(data[9:])), //nolint:gosec // It was an int64.
		data:   data[headerBytes:],
	}, nil
}

// A commit is encrypted with the key in the mark before it, and the log overwrites that key as it takes
// the commit in. JetStream keeps copies of a message for as long as it likes, and this makes them
// useless: an erasure need only reach the log. A log with another history has other keys, too.
func cipherAt(mark eventstore.Mark) (cipher.AEAD, error) {
	block, err := aes.NewCipher(mark.Key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func markAfter(mark eventstore.Mark, sealed []byte) eventstore.Mark {
	const tagBytes = 16
	mac := hmac.New(sha256.New, mark.Key)
	mac.Write(sealed[len(sealed)-tagBytes:])
	return eventstore.Mark{History: mark.History, Number: mark.Number + 1, Key: mac.Sum(nil)}
}

func seal(mark eventstore.Mark, change []byte) ([]byte, error) {
	aead, err := cipherAt(mark)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, change, nil), nil //nolint:gosec // This cipher draws its own nonce.
}

func unseal(mark eventstore.Mark, sealed []byte) ([]byte, error) {
	aead, err := cipherAt(mark)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, nil, sealed, nil)
}
