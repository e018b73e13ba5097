package room

import (
	"slices"

	"parlor/domain"
)

// link is a way in. One of a single use is a ticket, and is one person's for good.
type link struct {
	LinkMade
	// key is the GuestKey of its reference, and place is its index in the door's links.
	key     string
	place   int
	used    int
	revoked bool
	// present counts those who came by a shared link and are in.
	present int
	// exposed marks a ticket whose secret the holder of a replaced host's token could have copied.
	exposed bool
	// holder is the person whose ticket this is, once that is known.
	holder *Person
	// oldSecrets are a guest's earlier secrets. They still lead here, so that
	// whoever opens one is told that it was revoked.
	oldSecrets []string
}

func (l *link) isTicket() bool { return l.Uses == 1 }

// isListed reports whether it is the ticket of a guest who is not erased.
func (l *link) isListed() bool { return l.Guest && l.Reference != "" }

func (l *link) usedUp() bool { return l.Uses > 0 && l.used >= l.Uses }

// opens reports whether a secret or a code that leads to the link still works.
func (l *link) opens(secret string) bool {
	return !l.revoked && (secret == l.Secret || secret == l.Code)
}

// holderIs reports whether the ticket, which may be nil, has a holder of this status.
func (l *link) holderIs(status Status) bool {
	return l != nil && l.holder != nil && l.holder.status == status
}

// door is every way into the room.
type door struct {
	// links are oldest first. They include the guests, but not the tickets of those who signed in.
	links  []*link
	guests []*link
	byID   map[string]*link
	// bySecret has secrets and codes, which differ in length.
	bySecret map[string]*link
	// byReference has the links of each GuestKey, oldest first.
	byReference map[string][]*link
	byLooseKey  map[string]lookalikes
	byIdentity  map[string]*link
	// joinAll is the latest link for everybody, which has the join code.
	joinAll *link
	// joinAlls are all that it has had.
	joinAlls []*link
	// listed counts the guests who are not erased, and unnamed those of them without a name.
	listed  int
	unnamed int
	// formerGuests counts the links that were guests' until a list was replaced.
	formerGuests int
	// guestsIn counts the listed guests whose holder is in.
	guestsIn int
	// hasTickets says that the host has made a ticket, for a guest or not.
	hasTickets bool
}

func newDoor() door {
	return door{
		byID:        map[string]*link{},
		bySecret:    map[string]*link{},
		byReference: map[string][]*link{},
		byLooseKey:  map[string]lookalikes{},
		byIdentity:  map[string]*link{},
	}
}

func (d *door) add(l *link) {
	d.byID[l.Link] = l
	l.holder.hold(l)
	if l.SignIn {
		if l.Identity != "" {
			d.byIdentity[l.Identity] = l
		}
		return
	}
	l.key = GuestKey(l.Reference)
	l.place = len(d.links)
	d.links = append(d.links, l)
	d.hasTickets = d.hasTickets || l.isTicket()
	if l.Guest {
		d.guests = append(d.guests, l)
		d.countGuest(l, 1)
	}
	if l.Secret != "" {
		d.bySecret[l.Secret] = l
	}
	if l.Code != "" {
		d.bySecret[l.Code] = l
		d.joinAll = l
		d.joinAlls = append(d.joinAlls, l)
	}
	if l.Reference != "" {
		d.byReference[l.key] = append(d.byReference[l.key], l)
	}
}

// countGuest adds a guest to the door's counts, or with -1 takes them out.
func (d *door) countGuest(l *link, change int) {
	if !l.isListed() {
		return
	}
	d.listed += change
	d.countLookalike(l, change)
	if l.holderIs(In) {
		d.guestsIn += change
	}
	if l.Name == "" {
		d.unnamed += change
	}
}

// erase forgets a link's secrets, and whose it is.
func (d *door) erase(l *link) {
	d.countGuest(l, -1)
	delete(d.bySecret, l.Secret)
	for _, secret := range l.oldSecrets {
		delete(d.bySecret, secret)
	}
	delete(d.byIdentity, l.Identity)
	if l.Reference != "" {
		key := l.key
		d.byReference[key] = slices.DeleteFunc(d.byReference[key], func(other *link) bool { return other == l })
		if len(d.byReference[key]) == 0 {
			delete(d.byReference, key)
		}
	}
	l.Secret = ""
	l.Reference = ""
	l.key = ""
	l.Name = ""
	l.Identity = ""
	l.oldSecrets = nil
}

func (l *link) hasTexts() bool { return l.Secret != "" || l.Reference != "" || l.Identity != "" }

func (d *door) find(id string) (*link, error) {
	if l := d.byID[id]; l != nil {
		return l, nil
	}
	return nil, domain.Refuse(domain.NotFound, "api.unknownLinkID")
}

// guest returns the guest with this reference, or nil.
func (d *door) guest(reference string) *link { return guestAmong(d.byReference[GuestKey(reference)]) }

func guestAmong(links []*link) *link {
	for _, l := range links {
		if l.Guest {
			return l
		}
	}
	return nil
}

// linkOf returns a reference's guest, or else its latest link, or nil.
func (d *door) linkOf(reference string) *link {
	links := d.byReference[GuestKey(reference)]
	if guest := guestAmong(links); guest != nil {
		return guest
	}
	return latestWith(links, reference)
}

// latestWith returns the latest of some links that has this reference, or nil.
func latestWith(links []*link, reference string) *link {
	for _, l := range slices.Backward(links) {
		if ticketKey(l.Reference) == ticketKey(reference) {
			return l
		}
	}
	return nil
}
