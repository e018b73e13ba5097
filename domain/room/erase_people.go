package room

import (
	"cmp"
	"slices"

	"parlor/domain"
)

// The vault's subjects for a room's own texts. A person's name has their id as its
// subject, so that a rename wipes the name alone, and a link's texts have the link's.
const (
	ownSubject  = "room"
	lookSubject = "look"
	logoSubject = "logo"
)

// TextsOf is the vault subject for what a player wrote in any match.
func TextsOf(player string) string { return "texts:" + player }

// ErasePerson wipes a person's name, what they wrote and their ticket, in every match.
type ErasePerson struct {
	domain.IsCommand
	Player string
}

func (c ErasePerson) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil {
		return nil, err
	}
	p, err := q.findPerson(c.Player)
	if err != nil {
		return nil, err
	}
	erased := q.ErasureOfPerson(p, host.Role)
	if q.wipesNothing(erased) {
		return nil, nil
	}
	return emit(erased)
}

// ErasureOfPerson is the event that erases a person, with every link that has been their ticket.
func (r *Room) ErasureOfPerson(p *Person, by Role) *PeopleErased {
	if p.ticket == nil && len(p.rare().formerTickets) > 0 {
		return r.erasureOfLinks(p.rare().formerTickets, by)
	}
	if p.ticket == nil {
		return &PeopleErased{Players: []string{p.ID}, By: by}
	}
	tickets := []*link{p.ticket}
	for _, l := range r.door.byReference[GuestKey(p.ticket.Reference)] {
		sameTicket := l.Guest || p.ticket.Guest || ticketKey(l.Reference) == ticketKey(p.ticket.Reference)
		if l != p.ticket && sameTicket {
			tickets = append(tickets, l)
		}
	}
	return r.erasureOfLinks(tickets, by)
}

// EraseGuest takes a guest off the list, and erases them in every match.
type EraseGuest struct {
	domain.IsCommand
	Reference string
	// IfAny makes an unknown reference succeed, as it must when an erasure is repeated.
	IfAny bool
}

func (c EraseGuest) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil {
		return nil, err
	}
	links := q.door.byReference[GuestKey(c.Reference)]
	if len(links) == 0 && c.IfAny {
		return nil, nil
	}
	if len(links) == 0 {
		return nil, errNoSuchGuest
	}
	return emit(q.erasureOfLinks(links, host.Role))
}

// erasureOfLinks erases some links and everyone who has had one of them as their ticket.
// That includes whoever was parted from it and has no other ticket now, since
// they may have played under the guest's name.
func (r *Room) erasureOfLinks(links []*link, by Role) *PeopleErased {
	erased := &PeopleErased{By: by}
	for _, l := range links {
		erased.Links = append(erased.Links, l.Link)
	}
	isErased := func(l *link) bool { return slices.Contains(links, l) }
	for _, p := range r.people.list {
		lastTicket := cmp.Or(p.ticket, p.rare().freedFrom)
		if !isErased(lastTicket) && !slices.ContainsFunc(p.rare().formerTickets, isErased) {
			continue
		}
		erased.Players = append(erased.Players, p.ID)
		for _, l := range append([]*link{p.ticket}, p.rare().formerTickets...) {
			if l != nil && !isErased(l) {
				erased.Links = append(erased.Links, l.Link)
			}
		}
	}
	return erased
}

// wipesNothing reports whether an erasure would find nothing to wipe. The room cannot see
// into earlier matches, so only an erasure during the latest one counts.
func (q request) wipesNothing(e *PeopleErased) bool {
	for _, id := range e.Players {
		if q.Person(id).rare().erasedIn != q.matches.count() || q.match.HasTexts(id) {
			return false
		}
	}
	return !slices.ContainsFunc(e.Links, func(id string) bool { return q.door.byID[id].hasTexts() })
}

// PeopleErased wipes some people's names and texts, and their tickets' secrets and references.
type PeopleErased struct {
	Players []string `json:"players,omitempty"`
	Links   []string `json:"links,omitempty"`
	By      Role     `json:"by"`
}

func (*PeopleErased) EventType() string  { return "PeopleErased" }
func (e *PeopleErased) Disclosed() Event { return e }

func (e *PeopleErased) Erases() domain.Erasure {
	subjects := slices.Concat(e.Players, e.Links)
	for _, id := range e.Players {
		subjects = append(subjects, TextsOf(id))
	}
	return domain.Erasure{Subjects: subjects, Fields: groupedFields(e.Links)}
}

func (e *PeopleErased) apply(r *Room)       { r.erase(e.Players, e.Links) }
func (e *PeopleErased) audit(r *Room) error { return r.auditErasure(e.Players, e.Links) }

func (r *Room) erase(players, links []string) {
	for _, id := range players {
		r.erasePerson(r.Person(id))
	}
	for _, id := range links {
		r.door.erase(r.door.byID[id])
	}
}

func (r *Room) erasePerson(p *Person) {
	r.setName(p, Naming{Suffix: p.naming.Suffix, Generated: p.naming.Generated})
	p.changeRare().erasedIn = r.matches.count()
	r.people.anyErased = true
	p.forgetFreedTickets()
}

func (r *Room) auditErasure(players, links []string) error {
	for _, id := range links {
		if _, err := r.door.find(id); err != nil {
			return err
		}
	}
	return r.auditPeople(players...)
}

// HasErasedPeople reports whether anyone's name has ever been erased.
func (r *Room) HasErasedPeople() bool { return r.people.anyErased }
