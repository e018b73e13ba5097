package replay

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/prose"
	"parlor/domain/room"
)

// tellPeople tells of those who come, go, move, and are renamed or erased.
func (h *History) tellPeople(event domain.Event, version int64) string {
	switch e := event.(type) {
	case *room.PlayerJoined:
		if e.Bot {
			return h.subject(e.Player) + ", a bot, is given a seat."
		}
		return h.subject(e.Player) + " joins" + h.lateness(version) + "."
	case *room.PlayerRejoined:
		return h.subject(e.Player) + " joins" + h.lateness(version) + "."
	case *room.PlayerRestored:
		if h.AfterEnd(version) {
			return fmt.Sprintf("%s lets %s back into the room.", Actor(e.By), h.Name(e.Player))
		}
		return fmt.Sprintf("%s gives %s their seat back%s.", Actor(e.By), h.Name(e.Player), h.lateness(version))
	case *room.SeatMoved:
		return h.subject(e.Player) + tellMove(e)
	case *room.TapUndone:
		return fmt.Sprintf("%s takes the name %s back from the phone that tapped it.", Actor(e.By), h.Name(e.Player))
	case *room.PlayerRenamed:
		if e.By == room.ByPlayer {
			return h.subject(e.Player) + " changes their own name."
		}
		return fmt.Sprintf("%s renames the player who is now %s.", Actor(e.By), h.Name(e.Player))
	case *room.PlayersRemoved:
		if e.By == room.ByPlayer {
			return h.Names(e.Players) + " leaves the game."
		}
		if e.By == "" {
			return "The starting time has come, so the bots leave: " + h.Names(e.Players) + "."
		}
		return fmt.Sprintf("%s removes %s.", Actor(e.By), h.Names(e.Players))
	case *room.PeopleErased:
		if len(e.Players) == 0 {
			return Actor(e.By) + " erases a guest from the list."
		}
		return fmt.Sprintf("%s erases the name and texts of %s.", Actor(e.By), h.Names(e.Players))
	}
	return ""
}

func tellMove(e *room.SeatMoved) string {
	switch {
	case e.Tapped:
		return " taps their name, and plays on a phone of their own."
	case e.Link != "":
		return " joins again with a ticket, which is theirs from now on, and keeps their seat."
	case e.Rejoined:
		return " joins again from another browser, and their seat moves there."
	}
	return " moves to another browser with a recovery code."
}

// lateness ends the sentence of someone who sits down at a version.
func (h *History) lateness(version int64) string {
	return When(h.AfterStart(version), " after the start"+h.narrator.LateJoin)
}

// subject is name at the start of a sentence. A name keeps its own spelling.
func (h *History) subject(player string) string {
	if name := h.Name(player); name != unnamed {
		return name
	}
	return prose.Capital(unnamed)
}
