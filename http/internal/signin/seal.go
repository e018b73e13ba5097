package signin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"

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

func unseal[T any](aead cipher.AEAD, text string) (T, bool) {
	var value, none T
	sealed, err := base64.RawURLEncoding.Strict().DecodeString(text)
	if err != nil {
		return none, false
	}
	data, err := aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return none, false
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return none, false
	}
	return value, true
}
