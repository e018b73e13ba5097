package migrate

import (
	"strings"

	"parlor/domain/room"
)

// passTicketsOn gives a ticket that replaced a used one to that one's holder, so that it moves their
// seat where it used to give a second. It follows the last event, since a reference may come from any copy.
func (t *translation) passTicketsOn() {
	holders := map[string]string{} // by link
	byReference := map[string][]*room.LinkMade{}
	for _, e := range t.entries {
		switch event := e.event.(type) {
		case *room.PlayerJoined:
			if t.links[event.Link].isTicket() {
				holders[event.Link] = event.Player
			}
		case *room.GuestFreed:
			delete(holders, event.Link)
		case *room.PeopleErased:
			for _, id := range event.Links {
				delete(holders, id)
			}
		case *room.LinkMade:
			if event.Uses != 1 || event.Reference == "" {
				continue
			}
			key := room.GuestKey(event.Reference)
			for _, earlier := range byReference[key] {
				if holder := holders[earlier.Link]; holder != "" && replaces(event, earlier) {
					event.Holder = holder
				}
			}
			holders[event.Link] = event.Holder
			byReference[key] = append(byReference[key], event)
		}
	}
}

// replaces compares two tickets of one GuestKey. Letter case tells them apart, but for guests and email addresses.
func replaces(made, earlier *room.LinkMade) bool {
	isEmail := strings.Contains(made.Reference, "@")
	return made.Guest || made.Reference == earlier.Reference || (isEmail && strings.EqualFold(made.Reference, earlier.Reference))
}
