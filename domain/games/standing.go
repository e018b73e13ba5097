package games

import (
	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/operator"
	"parlor/domain/webhook"
)

// StandingStream is a stream that a server makes at its first start. It, or a
// successor, is always open, and does not count as an open match.
type StandingStream struct {
	Kind domain.Kind
	ID   string
	// Open is the stream's first command, and By its sender.
	Open domain.Command
	By   domain.Viewer
	// Optional says that its first use makes it too, so a server with no room for it still starts.
	Optional bool
}

// Standing lists the standing streams, in the order in which they are made.
func Standing() []StandingStream {
	return []StandingStream{
		{Kind: accounts.Kind, ID: accounts.StreamID, Open: accounts.Open{}},
		{Kind: democracy.Kind, ID: democracy.StreamID(1), Open: democracy.Open{}},
		{Kind: operator.Kind, ID: operator.StreamID, Open: operator.Open{}, By: domain.Viewer{Admin: true}},
		{Kind: webhook.Kind, ID: webhook.StreamID, Open: webhook.Open{}, Optional: true},
	}
}
