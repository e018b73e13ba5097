package replay

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// tellEntry tells of guest lists and sign-in. It names no guest and no identity.
func (h *History) tellEntry(event domain.Event) string {
	switch e := event.(type) {
	case *room.EntrySet:
		switch e.Mode {
		case room.EntryGuests:
			return actor(e.By) + " lets in only those on the guest list."
		case room.EntrySignIn:
			return actor(e.By) + " lets in only those who sign in."
		default:
			return actor(e.By) + " lets in anyone who has the link."
		}
	case *room.LinkMade:
		switch {
		case e.SignIn:
			return "A person who has signed in is noted, so that they hold one seat only."
		case e.Guest && e.By == "":
			return "A guest stays on the list from the previous match."
		case e.Guest:
			return actor(e.By) + " adds a guest to the list."
		}
	case *room.SeatMoved:
		if e.Rejoined {
			return h.name(e.Player) + " joins again from another browser, and their seat moves there."
		}
	case *room.TicketListed:
		if e.Renamed {
			return actor(e.By) + " changes a name on the guest list."
		}
		return actor(e.By) + " adds the holder of a ticket to the guest list."
	case *room.GuestFreed:
		return actor(e.By) + " frees a guest’s seat."
	case *room.GuestReissued:
		return actor(e.By) + " gives a guest a new ticket link."
	case *match.GuestErased:
		return actor(e.By) + " erases a guest from the list."
	}
	return ""
}
