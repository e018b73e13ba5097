package signin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"sync"

	"parlor/http/internal/web"
)

// newCipher derives a key from settings that hold a secret. So what was sealed
// opens after a restart, and stops opening when one of the settings changes.
func newCipher(settings ...string) cipher.AEAD {
	key := sha256.Sum256(web.Encode(settings))
	block, _ := aes.NewCipher(key[:]) // The key has a valid length.
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// seal makes a value unreadable and unchangeable, and fit for a URL or a cookie.
func seal[T any](aead cipher.AEAD, value T) string {
	return base64.RawURLEncoding.EncodeToString(aead.Seal(nil, nil, web.Encode(value), nil))
}

func unseal[T any](aead cipher.AEAD, text string) (value T, ok bool) {
	data, err := base64.RawURLEncoding.Strict().DecodeString(text)
	if err == nil {
		data, err = aead.Open(nil, nil, data, nil)
	}
	ok = err == nil && json.Unmarshal(data, &value) == nil
	return value, ok
}

// spentPerGeneration is half of the most attempts that are remembered.
const spentPerGeneration = 50_000

// spentSet is the latest attempts whose callback has come. Forgetting one is
// safe, as its cookie is gone and the provider takes each code once.
type spentSet struct {
	mu           sync.Mutex
	newer, older map[string]bool
}

// add reports whether a nonce is new.
func (s *spentSet) add(nonce string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newer[nonce] || s.older[nonce] {
		return false
	}
	if s.newer == nil || len(s.newer) >= spentPerGeneration {
		s.newer, s.older = map[string]bool{}, s.newer
	}
	s.newer[nonce] = true
	return true
}
