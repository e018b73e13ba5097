// Package config is what the program tells the site: its dependencies, and the operator's choices.
package config

import (
	"log/slog"
	"net/netip"
	"net/url"
	"sync/atomic"

	"parlor/domain"
	"parlor/eventstore/engine"
	"parlor/http/hub"
	"parlor/projections"
	"parlor/projections/delivery"
	"parlor/projections/index"
	"parlor/projections/live"
	"parlor/projections/replay"
	"parlor/projections/stats"
)

// Config is what a server runs on.
type Config struct {
	Engine *engine.Engine
	Hub    *hub.Hub
	Stats  *stats.Projector
	Log    *slog.Logger
	// Listed is every game, even one that the operator has turned off.
	Listed projections.Games
	// Index finds matches and seasons.
	Index *index.Index
	// Views is what strangers see of games.
	Views *live.Views
	// Replays is the cache of decoded histories.
	Replays *replay.Library
	// Webhooks delivers to webhooks.
	Webhooks *delivery.Courier
	// Installation describes the server as it is now.
	Installation func() Installation
	// BaseURL starts every link. Without it links follow each request's host.
	BaseURL *url.URL
	// LANURL is where phones on the same network can reach the server, if known.
	LANURL string
	// AdminKey is the hash of the operator's token.
	AdminKey *ReplaceableKey
	// HostingKey, if set, is the hash of the token that creating a match needs.
	HostingKey domain.Key
	// Guessable says that one of those two tokens is short.
	Guessable bool
	// TrustedProxies include the edges.
	TrustedProxies []netip.Prefix
	// SignIn is the providers that people may sign in with.
	SignIn SignIn
	// CleanUsernames holds new usernames against the built-in list of offensive words.
	CleanUsernames bool
	// GameOptions are the operator's choices for single games. Each game finds its own with OptionsOf.
	GameOptions []any
	// PrivateResults shows placeholders for the names and texts of a match, from an hour
	// after its end, to anyone without one of its tokens.
	PrivateResults bool
	Privacy        Privacy
}

// Privacy is what the privacy page says beyond the rest of Config.
type Privacy struct {
	// Contact says who runs the server, and how to reach them.
	Contact string
	// RetentionDays is how long a finished match keeps its texts, and 0 is for ever.
	RetentionDays int
	// BackupDays is how long a scheduled backup is kept, and 0 means that there are none.
	BackupDays int
}

// ReplaceableKey is the hash of a token that may change while the server runs.
type ReplaceableKey struct{ key atomic.Value }

// Load returns "" while there is no token. A nil ReplaceableKey has none.
func (k *ReplaceableKey) Load() domain.Key {
	if k == nil {
		return ""
	}
	key, _ := k.key.Load().(domain.Key)
	return key
}

// Store ends the earlier token at once.
func (k *ReplaceableKey) Store(key domain.Key) { k.key.Store(key) }
