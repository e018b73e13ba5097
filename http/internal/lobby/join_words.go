package lobby

import "parlor/domain/room"

// What the join page says and asks. A label or a note is a message's id.

// Waits reports whether the page opens by itself once the room has a next match.
func (p joinPage) Waits() bool { return p.live.URL != "" }

// Branded reports whether the page is the event's own, without the site's menu.
func (p joinPage) Branded() bool { return p.Head.Look != room.Look{} }

// Mascot names the symbol at the top.
func (p joinPage) Mascot() string {
	if p.Closed {
		return "ghost"
	}
	return p.Game.Icon
}

// joinNote is what someone should know before they join. Its sentences may have their GivenName.
type joinNote struct {
	// ID is the element's.
	ID        string
	Sentences []string
}

// Note is nil for a newcomer to a lobby.
func (p joinPage) Note() *joinNote {
	switch {
	case p.Keeps:
		return &joinNote{ID: "keeps", Sentences: []string{"join.keeps"}}
	case p.Moves:
		return &joinNote{ID: "moves", Sentences: []string{"join.moves"}}
	case p.Head.Over():
		return &joinNote{ID: "over", Sentences: []string{"join.over"}}
	case p.Started:
		return &joinNote{ID: "started", Sentences: []string{"join.started", "game." + p.Game.Kind + ".lateJoin"}}
	}
	return nil
}

// KnownLabel is on the button for someone who has a seat, and so types nothing. It is empty for anyone else.
func (p joinPage) KnownLabel() string {
	switch {
	case p.Keeps:
		return "join.join"
	case p.Moves:
		return "join.moveHere"
	}
	return ""
}

// NeedsSignIn reports whether they must sign in before they see the form.
func (p joinPage) NeedsSignIn() bool { return p.Asks == room.EntrySignIn && !p.Identified }

// SignInAgainLabel is on the small links to the providers, if there are any.
func (p joinPage) SignInAgainLabel() string {
	switch {
	case p.Asks != room.EntrySignIn:
		return ""
	case p.Identified:
		return "join.otherAccount"
	case p.Closed:
		return "join.signInAgain"
	}
	return ""
}

// AsksReference reports whether only guests can join.
func (p joinPage) AsksReference() bool { return p.Asks == room.EntryGuests }

// TicketHasName reports whether they will play under the name on their ticket.
func (p joinPage) TicketHasName() bool {
	return p.GivenName != "" && !p.GeneratedNames && !p.AsksReference()
}

// AsksName reports whether they type a name, to play under or to match the guest list's.
func (p joinPage) AsksName() bool { return !p.TicketHasName() && (p.SomeNamed || !p.GeneratedNames) }
