// Package operator keeps who may run the server and who may read its
// statistics: the hash of the admin's token, and the analysts' tokens.
package operator

import "parlor/domain"

// StreamID names the one stream of this kind.
const StreamID = "operator"

// Kind describes the stream to the engine.
var Kind = domain.Kind{
	Name: "operator",
	New:  func(string) domain.Aggregate { return &Game{} },
	Events: []func() domain.Event{
		domain.Blank[Opened],
		domain.Blank[AdminTokenSet],
		domain.Blank[AdminTokenRetired],
		domain.Blank[AnalystTokenIssued],
		domain.Blank[AnalystTokenRevoked],
	},
}

// Opened begins the stream.
type Opened struct{}

// EventType implements domain.Event.
func (*Opened) EventType() string { return "Opened" }

// AdminTokenSet gives the admin a token in place of any earlier one.
type AdminTokenSet struct {
	Key domain.Key `json:"key"`
}

// AdminTokenRetired ends the stored token, because the server was given one of its own or was restored.
type AdminTokenRetired struct{}

// EventType implements domain.Event.
func (*AdminTokenRetired) EventType() string { return "AdminTokenRetired" }

// AnalystTokenIssued lets the holder of a token read the statistics.
type AnalystTokenIssued struct {
	ID  string     `json:"id"`
	Key domain.Key `json:"key"`
	// Label is often a person's name.
	Label string `json:"-"`
}

// AnalystTokenRevoked ends a token and erases its label.
type AnalystTokenRevoked struct {
	ID string `json:"id"`
}

// EventType implements domain.Event.
func (*AdminTokenSet) EventType() string { return "AdminTokenSet" }

// EventType implements domain.Event.
func (*AnalystTokenIssued) EventType() string { return "AnalystTokenIssued" }

// EventType implements domain.Event.
func (*AnalystTokenRevoked) EventType() string { return "AnalystTokenRevoked" }

// Vault implements domain.Vaulted.
func (e *AnalystTokenIssued) Vault() (subject string, fields map[string]*string) {
	return e.ID, map[string]*string{"label": &e.Label}
}

// Erases implements domain.Eraser.
func (e *AnalystTokenRevoked) Erases() domain.Erasure { return domain.Wipe(e.ID) }
