package replay

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/prose"
	"parlor/domain/room"
)

// tellEntry tells of links, guest lists and sign-in. It names no guest and no identity.
func tellEntry(event domain.Event) string {
	switch e := event.(type) {
	case *room.EntrySet:
		switch e.Mode {
		case room.EntryGuests:
			return Actor(e.By) + " lets in only those on the guest list."
		case room.EntrySignIn:
			return Actor(e.By) + " lets in only those who sign in."
		default:
			return Actor(e.By) + " lets in anyone who has the link."
		}
	case *room.LinkMade:
		switch {
		case e.SignIn:
			return "A person who has signed in is noted, so that they hold one seat only."
		case e.Guest:
			return Actor(e.By) + " adds a guest to the list."
		}
		return fmt.Sprintf("%s makes a link for %s.", Actor(e.By), Either(e.Uses == 0, "any number of players", prose.Count(e.Uses, "player")))
	case *room.GuestsListed:
		return fmt.Sprintf("%s adds %s to the list.", Actor(e.By), prose.Count(e.Count, "guest"))
	case *room.LinkRevoked:
		return Actor(e.By) + " revokes a link."
	case *room.LobbyLocked:
		return Actor(e.By) + Either(e.Locked, " locks the game, so nobody can join.", " unlocks the game.")
	case *room.TicketListed:
		if e.Renamed {
			return Actor(e.By) + " changes a name on the guest list."
		}
		return Actor(e.By) + " adds the holder of a ticket to the guest list."
	case *room.GuestsReplaced:
		return fmt.Sprintf("%s replaces the guest list, which takes %s off it.", Actor(e.By), prose.Count(len(e.Erased)+len(e.Revoked), "guest"))
	case *room.GuestFreed:
		return Actor(e.By) + " frees a guest’s seat."
	case *room.GuestReissued:
		return Actor(e.By) + " gives a guest a new ticket link."
	}
	return ""
}
