package migrate

import (
	"cmp"

	"parlor/domain/room"
)

// link is a link as the old rules kept it.
type link struct {
	made *room.LinkMade
	// secret and name point into the latest events that gave it one.
	secret *string
	name   *string

	guest   bool
	used    int
	revoked bool
	erased  bool
	// holders are all who have had it as their ticket, oldest first.
	holders []*person
}

func (l *link) isTicket() bool { return l != nil && l.made.Uses == 1 }

func (l *link) isOpen() bool {
	return l != nil && !l.revoked && (l.made.Uses == 0 || l.used < l.made.Uses)
}

// makeLink takes a new link, or a rematch's copy of one.
func (t *translation) makeLink(e *oldEvent) {
	l := t.links[e.Link]
	if l == nil {
		made := &room.LinkMade{Link: e.Link, Uses: e.Uses, Code: e.Code, By: e.By, Guest: e.Guest, SignIn: e.SignIn}
		l = &link{made: made, secret: &made.Secret, name: &made.Name, guest: e.Guest}
		t.links[e.Link] = l
		t.add(e, made)
	}
	if e.Revoked && !l.revoked { // The event that revoked it is lost.
		l.revoked = true
		t.insert(e.position, e.at, t.latest, &room.LinkRevoked{Link: e.Link})
	}
	l.used = e.Used
	l.made.Reference = cmp.Or(e.texts.Reference, l.made.Reference)
	l.made.Identity = cmp.Or(e.texts.Identity, l.made.Identity)
	*l.secret = cmp.Or(e.texts.Secret, *l.secret)
	*l.name = cmp.Or(e.texts.Name, *l.name)
}

func (t *translation) changeLink(e *oldEvent) {
	l := t.links[e.Link]
	if l == nil {
		t.leaveOut(e, "it names no link")
		return
	}
	suits := l.guest
	switch e.kind {
	case "LinkRevoked":
		suits = true
		l.revoked = true
		t.add(e, &room.LinkRevoked{Link: e.Link, By: e.By})
	case "TicketListed":
		suits = l.isTicket() && !l.made.SignIn && l.guest == e.Renamed
		listed := &room.TicketListed{Link: e.Link, Renamed: e.Renamed, By: e.By, Name: e.texts.Name}
		l.guest = true
		l.name = &listed.Name
		t.add(e, listed)
	case "GuestReissued":
		reissued := &room.GuestReissued{Link: e.Link, By: e.By, Secret: e.texts.Secret}
		l.revoked = false
		l.secret = &reissued.Secret
		t.add(e, reissued)
	case "GuestFreed":
		l.used = 0
		if len(l.holders) > 0 {
			l.holders[len(l.holders)-1].link = nil
		}
		t.add(e, &room.GuestFreed{Link: e.Link, By: e.By})
	}
	if !suits {
		t.noteDamage(e, "it does not suit its link")
	}
}
