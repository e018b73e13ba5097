package match

import (
	"errors"
	"fmt"

	"parlor/domain"
)

// Mode is what a link that many share asks of whoever joins by it.
type Mode string

// The modes of entry.
const (
	EntryOpen   Mode = "open"
	EntryGuests Mode = "guests"
	EntrySignIn Mode = "signIn"
)

// Identity is a person as a provider of sign-in vouches for them. The zero Identity is nobody.
type Identity struct{ Issuer, Subject, Name string }

func (i Identity) key() string {
	if i.Subject == "" {
		return ""
	}
	return i.Issuer + " " + i.Subject
}

// SetEntry is the host's choice of a mode. Seats that are taken stay.
type SetEntry struct {
	domain.Is
	Mode Mode
}

// FollowMove repeats, in an earlier match of a room, the move that a Join made in the latest.
// It checks nothing, so only the server may send it.
type FollowMove struct {
	domain.Is
	Move SeatMoved
}

// EntrySet changes the mode of entry.
type EntrySet struct {
	Mode Mode `json:"mode"`
	By   Role `json:"by,omitempty"`
}

func (*EntrySet) EventType() string { return "EntrySet" }

// entry is who may come in. Each guest and each identity has a personal link of one use,
// which keeps them to one seat, goes on to a rematch and is erased with their seat.
type entry struct {
	mode Mode
	// guests are in Match.links too. Identities are not, and have no secret.
	guests, identities []*link
	guestByKey         map[string]*link
	linkByIdentity     map[string]*link
	unnamedGuests      int
}

func newEntry() entry {
	return entry{mode: EntryOpen, guestByKey: map[string]*link{}, linkByIdentity: map[string]*link{}}
}

func (l *link) personal() bool { return l.Guest || l.SignIn }

// seated reports whether the latest seat taken by the link is still held.
func (l *link) seated() bool { return l != nil && l.seat != nil && !l.seat.Removed }

// Entry is the mode of entry.
func (m *Match) Entry() Mode { return m.entry.mode }

// asks is the mode that holds for a link. One of a single use is its holder's own, and asks nothing.
func (m *Match) asks(l *link) Mode {
	if l == nil || l.Uses == 1 {
		return EntryOpen
	}
	return m.entry.mode
}

func (mode Mode) check() error {
	if mode != EntryOpen && mode != EntryGuests && mode != EntrySignIn {
		return domain.BadField("mode", `must be "open", "guests" or "signIn"`)
	}
	return nil
}

func (m *Match) setEntry(c SetEntry, by Role, env domain.Env) ([]domain.Event, error) {
	if err := c.Mode.check(); err != nil {
		return nil, err
	}
	return eventUnless(c.Mode == m.entry.mode, &EntrySet{Mode: c.Mode, By: by}), m.checkJoinable(env.Now)
}

var errRemoved = domain.Refuse(domain.Forbidden, "the host has removed you from this game")

// admit finds the personal link of whoever joins by a shared one, or makes it.
func (m *Match) admit(c Join, shared *link, env domain.Env) (*link, []domain.Event, error) {
	switch m.asks(shared) {
	case EntryGuests:
		l, err := m.admitGuest(c.Reference)
		return l, nil, err
	case EntrySignIn:
		switch l := m.entry.linkByIdentity[c.Identity.key()]; {
		case c.Identity.key() == "":
			return nil, nil, domain.Refuse(domain.Unauthorized, "this game needs you to sign in before you join")
		case l == nil:
			made := &LinkMade{Link: env.NewID(), Uses: 1, SignIn: true, Identity: c.Identity.key()}
			return &link{LinkMade: *made}, []domain.Event{made}, nil
		case l.Revoked || l.usedUp():
			return nil, nil, errRemoved
		default:
			return l, nil, nil
		}
	default:
		return shared, nil, nil
	}
}

// ownSeat is the seat that a guest's ticket or an identity already holds. Joining again moves it,
// even in a match that is locked, full or over.
func (m *Match) ownSeat(secret string, identity Identity) *Seat {
	l := m.linkBySecret[secret]
	if l == nil || l.closedTo(secret) || m.next != "" {
		return nil
	}
	if m.asks(l) == EntrySignIn {
		l = m.entry.linkByIdentity[identity.key()]
	}
	if !l.seated() || !l.personal() {
		return nil
	}
	return l.seat
}

func (m *Match) followMove(c FollowMove) ([]domain.Event, error) {
	seat, err := m.SeatNamed(c.Move.Player)
	if err != nil {
		return nil, err
	}
	return eventUnless(seat.key == c.Move.Key, &c.Move), nil
}

// carryEntry lists the events that give a rematch the same mode and identities.
func (m *Match) carryEntry() []domain.Event {
	events := eventUnless(m.entry.mode == EntryOpen, &EntrySet{Mode: m.entry.mode})
	for _, l := range m.entry.identities {
		if l.Identity != "" {
			events = append(events, new(l.LinkMade))
		}
	}
	return events
}

func (m *Match) addIdentity(l *link) {
	if m.entry.identities = append(m.entry.identities, l); l.Identity != "" {
		m.entry.linkByIdentity[l.Identity] = l
	}
}

// applyEntry folds in the events of this file and of the guest list.
func (m *Match) applyEntry(event domain.Event) {
	switch e := event.(type) {
	case *EntrySet:
		m.entry.mode = e.Mode
	case *TicketListed:
		l := m.linkByID[e.Link]
		if !e.Renamed {
			l.Guest = true
			m.addGuest(l)
		}
		if e.Name != "" && l.Name == "" && l.Reference != "" {
			m.entry.unnamedGuests--
		}
		l.Name = e.Name
	case *GuestFreed:
		l := m.linkByID[e.Link]
		if l.seat != nil {
			l.seat.link, l.seat.freed = nil, true
		}
		l.seat, l.Used = nil, 0
	case *GuestReissued:
		l := m.linkByID[e.Link]
		if l.replaced, l.Secret, l.Revoked = append(l.replaced, l.Secret), e.Secret, false; l.Secret != "" {
			m.linkBySecret[l.Secret] = l
		}
	case *GuestErased:
		for _, id := range e.Links {
			m.eraseLink(m.linkByID[id])
		}
	}
}

func (m *Match) auditEntry(event domain.Event) error {
	switch e := event.(type) {
	case *EntrySet:
		return e.Mode.check()
	case *LinkMade:
		if m.entry.linkByIdentity[e.Identity] != nil || e.Guest && m.guest(e.Reference) != nil {
			return errors.New("one person gets a second personal link")
		}
	case *TicketListed:
		if l := m.linkByID[e.Link]; l == nil || l.SignIn || l.Guest != e.Renamed || l.Uses != 1 {
			return fmt.Errorf("link %s is not a ticket", e.Link)
		}
	case *GuestFreed:
		if l := m.linkByID[e.Link]; l == nil || !l.Guest || l.seated() {
			return fmt.Errorf("link %s is not that of a guest without a seat", e.Link)
		}
	case *GuestReissued:
		if l := m.linkByID[e.Link]; l == nil || !l.Guest {
			return fmt.Errorf("link %s is not a guest's", e.Link)
		}
	case *GuestErased:
		for _, id := range e.Links {
			if _, err := m.findLink(id); err != nil {
				return err
			}
		}
	}
	return nil
}

// eraseEntry forgets whose a personal link is.
func (m *Match) eraseEntry(l *link) {
	if l.Guest && l.Reference != "" {
		if delete(m.entry.guestByKey, GuestKey(l.Reference)); l.Name == "" {
			m.entry.unnamedGuests--
		}
	}
	for _, secret := range l.replaced {
		delete(m.linkBySecret, secret)
	}
	delete(m.entry.linkByIdentity, l.Identity)
	l.Name, l.Identity, l.replaced = "", "", nil
}
