package engine

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"time"

	"parlor/eventstore"
)

// ReceiptLife is how long a repeated request gets the first one's reply.
const ReceiptLife = 10 * time.Minute

// IdempotencyKey marks a request that must take effect one time however often it is sent.
// Its reply is stored as a receipt in the same commit as its events, so it survives a
// crash. The receipt is encrypted with the client's key, so the log never holds a
// token.
type IdempotencyKey struct {
	lookup []byte // finds the receipt, and does not reveal the key
	body   [sha256.Size]byte
	aead   cipher.AEAD
}

// NewIdempotencyKey binds a client's secret key to a scope (the route and the caller)
// and to a body.
func NewIdempotencyKey(key, scope string, body []byte) *IdempotencyKey {
	secret := sha256.Sum256([]byte(scope + "\x00" + key))
	lookup := sha256.Sum256(secret[:])
	block, _ := aes.NewCipher(secret[:])           // The key's size is right.
	aead, _ := cipher.NewGCMWithRandomNonce(block) // The block is AES.
	return &IdempotencyKey{lookup: lookup[:16], body: sha256.Sum256(body), aead: aead}
}

// seal encrypts a reply, after the hash of the request's body.
func (k *IdempotencyKey) seal(reply []byte) []byte {
	return k.aead.Seal(nil, nil, append(k.body[:], reply...), nil) //nolint:gosec // This cipher draws its own nonce.
}

// open returns the reply in a receipt, unless that was made for another body.
func (k *IdempotencyKey) open(sealed []byte) ([]byte, error) {
	opened, err := k.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, err
	}
	reply, sameBody := bytes.CutPrefix(opened, k.body[:])
	if !sameBody {
		return nil, errKeyReused
	}
	if len(reply) == 0 {
		return nil, nil // as it was the first time
	}
	return reply, nil
}

// findReceipt returns the result for a request that is a repeat, or of which the log cannot tell.
func (j *job) findReceipt(key *IdempotencyKey) (_ Result, found bool) {
	sealed := j.receipts[string(key.lookup)]
	if sealed == nil {
		var err error
		sealed, err = j.cfg.Store.Own().Receipt(j.ctx, key.lookup, j.now)
		if errors.Is(err, eventstore.ErrNotFound) {
			return Result{}, false
		}
		if err != nil {
			return Result{Err: j.cannotRead(err)}, true
		}
	}
	reply, err := key.open(sealed)
	return Result{reply: reply, Err: err}, true
}

func (j *job) addReceipt(key *IdempotencyKey, reply []byte) {
	sealed := key.seal(reply)
	if j.receipts == nil {
		j.receipts = map[string][]byte{}
	}
	j.receipts[string(key.lookup)] = sealed
	j.batch.Receipts = append(j.batch.Receipts, eventstore.Receipt{
		Key:     key.lookup,
		Expires: j.now.Add(ReceiptLife),
		Sealed:  sealed,
	})
}
