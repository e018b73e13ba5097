// Package webhook keeps the receivers that hosts and the operator have set up,
// and what waits to be sent to each. It sends nothing: projections/delivery does.
package webhook

import (
	"time"

	"parlor/domain"
)

// StreamID names the one stream of this kind.
const StreamID = "webhooks"

// Kind describes the stream to the engine.
var Kind = domain.Kind{
	Name: "webhooks",
	New:  func(string) domain.Aggregate { return &Game{} },
	Events: []func() domain.Event{
		domain.Blank[Opened],
		domain.Blank[Added],
		domain.Blank[Removed],
		domain.Blank[Queued],
		domain.Blank[Tried],
	},
}

// Format is how a receiver wants its messages.
type Format string

// The formats.
const (
	Standard Format = "standard"
	Slack    Format = "slack"
	Discord  Format = "discord"
	Teams    Format = "teams"
)

// TestType is the type of the test button's message.
const TestType = "webhook.test"

// Outcome is how one try at a delivery ended.
type Outcome string

// The outcomes. Gone turns the webhook off.
const (
	Delivered   Outcome = "delivered"
	Refused     Outcome = "refused"
	Unreachable Outcome = "unreachable"
	Blocked     Outcome = "blocked"
	Gone        Outcome = "gone"
	Stale       Outcome = "stale"
)

// Opened starts the stream.
type Opened struct{}

// Added sets up a webhook.
type Added struct {
	ID string `json:"id"`
	// Scope is a room, or the topic of a game that is not played in matches.
	Scope  string `json:"scope"`
	Format Format `json:"format"`
	// Language and RemindHours are for a topic. A match has its own language.
	Language    string `json:"language,omitempty"`
	RemindHours int    `json:"remindHours,omitempty"`
	// Names lets a topic's posts name its members.
	Names bool `json:"names,omitempty"`
	// After is the log's last position at the time. Nothing up to it is announced.
	After  int64  `json:"after"`
	URL    string `json:"-"`
	Secret string `json:"-"`
	// Base starts the links in its messages.
	Base string `json:"-"`
}

// Removed ends a webhook, and erases its URL and secret.
type Removed struct {
	ID string `json:"id"`
}

// Message points at something to announce. It holds no text, so an erasure need not find it.
type Message struct {
	// Key tells it from a webhook's other messages.
	Key  string    `json:"key"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	// Position is that of the event that it tells of, and 0 for a reminder or a test.
	Position int64     `json:"position,omitempty"`
	StaleAt  time.Time `json:"staleAt"`
}

// Queued gives a webhook a message to send.
type Queued struct {
	Hook string `json:"hook"`
	Message
}

// Tried records one try. Without RetryAt it is the message's last.
type Tried struct {
	Hook    string    `json:"hook"`
	Key     string    `json:"key"`
	Outcome Outcome   `json:"outcome"`
	Status  int       `json:"status,omitempty"`
	RetryAt time.Time `json:"retryAt,omitzero"`
}

// EventType implements domain.Event.
func (*Opened) EventType() string { return "WebhooksOpened" }

// EventType implements domain.Event.
func (*Added) EventType() string { return "WebhookAdded" }

// EventType implements domain.Event.
func (*Removed) EventType() string { return "WebhookRemoved" }

// EventType implements domain.Event.
func (*Queued) EventType() string { return "DeliveryQueued" }

// EventType implements domain.Event.
func (*Tried) EventType() string { return "DeliveryTried" }

// Vault implements domain.Vaulted.
func (e *Added) Vault() (subject string, fields map[string]*string) {
	return e.ID, map[string]*string{"url": &e.URL, "secret": &e.Secret, "base": &e.Base}
}

// Erases implements domain.Eraser.
func (e *Removed) Erases() domain.Erasure { return domain.Wipe(e.ID) }
