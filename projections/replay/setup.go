package replay

import (
	"cmp"
	"fmt"

	"parlor/domain"
	"parlor/domain/room"
)

// tellSetup tells the events of a match's language, look and crew.
func tellSetup(event domain.Event) string {
	switch e := event.(type) {
	case *room.LanguageSet:
		return fmt.Sprintf("%s sets the game’s language to “%s”.", actor(e.By), cmp.Or(e.Language, "en"))
	case *room.LookSet:
		return either(e.By == "", "The colour and the sponsor’s line come over from the previous match.",
			actor(e.By)+" changes the colour or the sponsor’s line.")
	case *room.LogoSet:
		return either(e.By == "", "The logo comes over from the previous match.",
			actor(e.By)+either(e.Logo == "", " takes the logo away.", " uploads a logo."))
	case *room.CrewAdded:
		role := either(e.Role == room.ByStage, "stage hand", "moderator")
		if e.By == "" {
			return fmt.Sprintf("A %s’s link comes over from the previous match.", role)
		}
		return fmt.Sprintf("%s makes a link for a %s.", actor(e.By), role)
	case *room.CrewRevoked:
		return actor(e.By) + " revokes a crew link."
	}
	return ""
}
