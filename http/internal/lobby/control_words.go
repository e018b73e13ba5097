package lobby

import (
	"fmt"

	"parlor/domain/match"
	"parlor/domain/room"
)

// What the host's and the crew's pages say and offer. A label or a note is a message's id.

// shortRoster is how many players need no search.
const shortRoster = 5

// InLobby is true during a practice round too.
func (p controlPage) InLobby() bool { return p.Head.Phase == match.PhaseLobby }

// PhaseLabel names the phase.
func (p controlPage) PhaseLabel() string {
	if p.Practice {
		return "phase.practice"
	}
	return "phase." + string(p.Head.Phase)
}

// StartNote says when the match starts, if it does so by itself.
func (p controlPage) StartNote() string {
	switch {
	case p.Practice:
		return "control.practice"
	case p.Head.RemainingMs == 0:
		return ""
	case p.Head.StartingTime.IsZero():
		return "control.startsIn"
	}
	return "control.startsAt"
}

// CancelNote says why the match was cancelled, or that its room was taken down.
func (p controlPage) CancelNote() string {
	switch {
	case p.TakenDown || p.Head.Reason == match.TakenDown:
		return "control.takenDown"
	case p.Head.Phase != match.PhaseCancelled:
		return ""
	case p.Head.Reason == match.Abandoned:
		return "control.abandoned"
	case p.Head.Reason == match.NobodyLeft:
		return "control.nobodyLeft"
	}
	return "control.cancelled"
}

// PostponeLabel heads the controls for the starting time.
func (p controlPage) PostponeLabel() string {
	if p.Head.StartingTime.IsZero() {
		return "control.setTime"
	}
	return "control.postpone"
}

// LaterLabel is for the button that leads to Later.
func (p controlPage) LaterLabel() string {
	if p.FromNow {
		return "control.inFiveMinutes"
	}
	return "control.fiveMinutesLater"
}

// LockLabel is for the button that locks or unlocks the room.
func (p controlPage) LockLabel() string {
	if p.Room.Locked {
		return "link.unlock"
	}
	return "link.lock"
}

// EmptyRosterNote stands in place of the players.
func (p controlPage) EmptyRosterNote() string {
	if p.Search != "" {
		return "roster.noMatch"
	}
	return "roster.empty"
}

// MayStart reports whether Start would be accepted.
func (p controlPage) MayStart() bool { return p.Head.NeedsPlayers == 0 || p.Game.StartsWhenReady }

// Plans reports whether the host can set up the next match.
func (p controlPage) Plans() bool { return p.Head.Over() && p.Head.Next == "" && !p.Head.Host.Erased }

// OffersSeat reports whether the host can join by the code.
func (p controlPage) OffersSeat() bool { return p.Game.PlayToo && p.Head.Code != "" && !p.Head.Locked }

// OffersSearch reports whether the roster is long enough to be searched.
func (p controlPage) OffersSearch() bool {
	return p.Search != "" || p.Offset > 0 || len(p.Roster) > shortRoster
}

// SearchesLinks reports whether the host has searched or paged the links.
func (p controlPage) SearchesLinks() bool { return p.LinkSearch != "" || p.LinkPager.Offset > 0 }

// SearchesEntry reports whether the host has searched or paged the guests or the links.
func (p controlPage) SearchesEntry() bool { return p.SearchesLinks() || p.Entry.searched() }

// OpensEntry unfolds the mode of entry and the guests, where they are the host's next concern.
func (p controlPage) OpensEntry() bool {
	return p.Entry.searched() || !p.Room.Open || p.InLobby() && p.Entry.Mode != room.EntryOpen
}

// ShortLink is the link in the QR code.
func (p controlPage) ShortLink() string { return ShortLink(p.Base, p.Room.Code) }

// LinkCommand is an example of making links with the host's token.
func (p controlPage) LinkCommand() string {
	const command = `curl -X POST %s/api/newLink -H 'Authorization: Bearer %s' -H 'Content-Type: application/json' -d '{"count": 3, "uses": 1}'`
	return fmt.Sprintf(command, p.Base, p.Token)
}

// removal is the offer to remove all who came by one link.
type removal struct {
	API    string
	Link   string
	People int
	// EndsGame says that fewer than two would be left in a match that is being played.
	EndsGame bool
}

// Removal offers to remove the people of a link.
func (p controlPage) Removal(link string, people int) removal {
	return removal{API: p.API, Link: link, People: people, EndsGame: p.Room.Playing && p.Room.People-people < 2}
}

// rosterRow is a player in the roster.
type rosterRow struct {
	match.SeatView
	// SameLink counts those who are in and came by this player's link.
	SameLink int
}

// Badges mark a player who is not simply playing.
func (r rosterRow) Badges() []string {
	var badges []string
	if r.Bot {
		badges = append(badges, "roster.bot")
	}
	if r.Late {
		badges = append(badges, "roster.late")
	}
	switch {
	case r.Absent && !r.Removed:
		badges = append(badges, "roster.absent")
	case r.Left:
		badges = append(badges, "roster.left")
	case r.Removed:
		badges = append(badges, "roster.removed")
	}
	return badges
}

// Label names a crew link by its role and its Number.
func (r crewReply) Label() string {
	if r.Role == room.ByStage {
		return "crew.stageLink"
	}
	return "crew.moderatorLink"
}

// UseLabel says how often the link was Used, of its Uses.
func (r linkReply) UseLabel() string {
	if r.Uses == 0 {
		return "link.used"
	}
	return "link.usedOf"
}

// Fresh reports whether the link waits to be handed to someone.
func (r linkReply) Fresh() bool { return r.Reference == "" && r.Used == 0 && !r.Revoked }

// Badge marks a guest who is no longer expected.
func (r guestReply) Badge() string {
	return map[string]string{"in": "guests.isIn", "removed": "roster.removed", "revoked": "guests.revoked"}[r.Status]
}

// Label says who can join now.
func (e entryPanel) Label() string { return "entry." + string(e.Mode) }

// Modes are those that this server can offer.
func (e entryPanel) Modes() []room.Mode {
	modes := []room.Mode{room.EntryOpen, room.EntryGuests}
	if len(e.Providers) > 0 {
		modes = append(modes, room.EntrySignIn)
	}
	return modes
}

// LacksGuests reports whether only guests can join, and there are none.
func (e entryPanel) LacksGuests() bool { return e.Mode == room.EntryGuests && e.Listed == 0 }

// LacksProvider reports whether the room asks for a sign-in that the server does not offer.
func (e entryPanel) LacksProvider() bool { return e.Mode == room.EntrySignIn && len(e.Providers) == 0 }

func (e entryPanel) searched() bool { return e.guestQuery != guestQuery{} || e.Offset > 0 }
