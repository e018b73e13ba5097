package replay

import (
	"cmp"
	"fmt"
	"strings"

	"parlor/domain"
	"parlor/domain/prose"
	"parlor/domain/room"
)

// tellSetup tells the events of a room's language, rules for names, look, token and crew.
func tellSetup(event domain.Event) string {
	switch e := event.(type) {
	case *room.Opened:
		return "The room opens."
	case *room.NamesRuled:
		denied := strings.Count(e.DenyList, "\n") + 1
		return actor(e.By) + either(e.Generated, " gives out generated names only.",
			" lets players pick their names"+when(e.DenyList != "", ", with "+prose.Count(denied, "word")+" denied")+"."+
				when(e.Clean, " Offensive names are refused."))
	case *room.TokenRotated:
		return actor(e.By) + " replaces the host’s token."
	case *room.LanguageSet:
		return fmt.Sprintf("%s sets the game’s language to “%s”.", actor(e.By), cmp.Or(e.Language, "en"))
	case *room.LookSet:
		return actor(e.By) + " changes the colour or the sponsor’s line."
	case *room.LogoSet:
		return actor(e.By) + either(e.Logo == "", " takes the logo away.", " uploads a logo.")
	case *room.CrewAdded:
		return fmt.Sprintf("%s makes a link for a %s.", actor(e.By), either(e.Role == room.ByStage, "stage hand", "moderator"))
	case *room.CrewRevoked:
		return actor(e.By) + " revokes a crew link."
	}
	return ""
}
