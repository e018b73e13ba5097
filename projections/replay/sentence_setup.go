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
		return Actor(e.By) + Either(e.Generated, " gives out generated names only.",
			" lets players pick their names"+When(e.DenyList != "", ", with "+prose.Count(denied, "word")+" denied")+"."+
				When(e.Clean, " Offensive names are refused."))
	case *room.TokenRotated:
		return Actor(e.By) + " replaces the host’s token."
	case *room.AccessReset:
		return Actor(e.By) + " ends the shared links, the code, the projector’s link and the webhooks. Tickets move no seat until they are reissued."
	case *room.LanguageSet:
		return fmt.Sprintf("%s sets the game’s language to “%s”.", Actor(e.By), cmp.Or(e.Language, "en"))
	case *room.LookSet:
		return Actor(e.By) + " changes the colour or the sponsor’s line."
	case *room.LogoSet:
		return Actor(e.By) + Either(e.Logo == "", " takes the logo away.", " uploads a logo.")
	case *room.ReportShared:
		return Actor(e.By) + " makes a link to the sponsor’s report."
	case *room.ReportRevoked:
		return Actor(e.By) + " revokes the link to the sponsor’s report."
	case *room.CrewAdded:
		return fmt.Sprintf("%s makes a link for a %s.", Actor(e.By), Either(e.Role == room.ByStage, "stage hand", "moderator"))
	case *room.CrewRevoked:
		return Actor(e.By) + " revokes a crew link."
	}
	return ""
}
