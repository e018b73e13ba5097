package domain

import (
	"crypto/sha256"
	"encoding/base64"
)

// Key is the stored hash of a token.
type Key string

// KeyOf hashes a token. Tokens are long and random, so a fast hash is enough.
func KeyOf(token string) Key {
	sum := sha256.Sum256([]byte(token))
	return Key(base64.RawURLEncoding.EncodeToString(sum[:24]))
}

// Viewer is what someone has shown to prove who they are. Each game works out
// what that entitles them to. The zero Viewer is the public.
type Viewer struct {
	// Keys are the hashes of the tokens shown. A browser may hold several.
	Keys []Key
	// Admin is set for the operator.
	Admin bool
	// Account is the id of the signed-in Democracy account.
	Account string
	// Language is the BCP 47 tag that they read in, for a game whose own words come in several.
	Language string
	// Address is the network that they send from, for the engine's quotas. No game reads it.
	Address string
}

// Holder is the viewer who shows these tokens.
func Holder(tokens ...string) Viewer {
	keys := make([]Key, len(tokens))
	for i, token := range tokens {
		keys[i] = KeyOf(token)
	}
	return Viewer{Keys: keys}
}

// Anonymous reports whether the viewer has shown nothing at all.
func (v Viewer) Anonymous() bool { return len(v.Keys) == 0 && !v.Admin && v.Account == "" }

// NeedAdmin refuses everyone but the admin.
func (v Viewer) NeedAdmin() error {
	switch {
	case v.Admin:
		return nil
	case v.Anonymous():
		return Refuse(Unauthorized, "api.adminTokenNeeded")
	}
	return Refuse(Forbidden, "api.adminOnly")
}
