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
		case e.Guest:
			return actor(e.By) + " adds a guest to the list."
		}
		return fmt.Sprintf("%s makes a link for %s.", actor(e.By), either(e.Uses == 0, "any number of players", prose.Count(e.Uses, "player")))
	case *room.LinkRevoked:
		return actor(e.By) + " revokes a link."
	case *room.LobbyLocked:
		return actor(e.By) + either(e.Locked, " locks the game, so nobody can join.", " unlocks the game.")
	case *room.TicketListed:
		if e.Renamed {
			return actor(e.By) + " changes a name on the guest list."
		}
		return actor(e.By) + " adds the holder of a ticket to the guest list."
	case *room.GuestFreed:
		return actor(e.By) + " frees a guest’s seat."
	case *room.GuestReissued:
		return actor(e.By) + " gives a guest a new ticket link."
	}
	return ""
}
