package match

import (
	"regexp"
	"slices"
	"strings"

	"parlor/domain"
)

// MaxGuests is the most guests on a match's list.
const MaxGuests = 50_000

// Guest is all that is kept of a row of a guest list. Name may be empty.
type Guest struct {
	Reference string `json:"reference"`
	Name      string `json:"name"`
}

// GuestKey is the form in which two references mean the same guest.
func GuestKey(reference string) string {
	return plainNumber(strings.Join(strings.Fields(domain.Fold(reference)), " "))
}

// formatted matches a whole number as spreadsheets show it: 1,017, 1 017 or 1017.0.
var formatted = regexp.MustCompile(`^(?:([1-9]\d{0,2}(?:[ ,.'’]\d{3})+)|(\d+)[.,]00?)$`)

func plainNumber(text string) string {
	parts := formatted.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	return strings.Join(strings.FieldsFunc(parts[1]+parts[2], func(r rune) bool { return r < '0' || r > '9' }), "")
}

// Clean tidies a guest, or refuses them. A name that is too long for a seat is cut.
func (g Guest) Clean() (_ Guest, err error) {
	if g.Reference, err = cleanReference(g.Reference); err != nil {
		return g, err
	}
	g.Reference = plainNumber(g.Reference)
	g.Name, err = domain.CleanLine("name", fitName(g.Name), domain.MaxNameLength)
	return g, err
}

// fitName cuts a name that its owner did not type here.
func fitName(name string) string {
	return shorten(strings.Join(strings.Fields(name), " "), domain.MaxNameLength)
}

// The host's commands for the guest list.
type (
	// AddGuests lists those who are not listed yet, and gives the others the names that it has.
	AddGuests struct {
		domain.Is
		Guests []Guest
	}
	// FreeGuest lets a guest's reference take a seat again, once its holder is removed.
	FreeGuest struct {
		domain.Is
		Reference string
	}
	// EraseGuest takes a guest off the list, and erases them and their seats.
	EraseGuest struct {
		domain.Is
		Reference string
	}
)

// TicketListed puts a ticket that was made before on the guest list, with its link and its seat.
type TicketListed struct {
	Link string `json:"link"`
	// Renamed marks a guest who was on the list already, and only gets the name.
	Renamed bool   `json:"renamed,omitempty"`
	By      Role   `json:"by"`
	Name    string `json:"-"`
}

// GuestFreed parts a guest from the seat that was taken in their name.
type GuestFreed struct {
	Link string `json:"link"`
	By   Role   `json:"by"`
}

// GuestReissued gives a guest's ticket link a new secret.
type GuestReissued struct {
	Link   string `json:"link"`
	By     Role   `json:"by"`
	Secret string `json:"-"`
}

// GuestErased wipes the reference, the name and the secrets of one guest's links.
type GuestErased struct {
	Links []string `json:"links"`
	By    Role     `json:"by"`
}

func (*TicketListed) EventType() string  { return "TicketListed" }
func (*GuestFreed) EventType() string    { return "GuestFreed" }
func (*GuestReissued) EventType() string { return "GuestReissued" }
func (*GuestErased) EventType() string   { return "GuestErased" }

func (e *TicketListed) Vault() (string, map[string]*string) {
	return e.Link, map[string]*string{"name": &e.Name}
}

func (e *GuestReissued) Vault() (string, map[string]*string) {
	return e.Link, map[string]*string{"secret": &e.Secret}
}

func (e *GuestErased) Erases() ([]string, bool) { return e.Links, false }

func (m *Match) guest(reference string) *link { return m.entry.guestByKey[GuestKey(reference)] }

func (m *Match) addGuest(l *link) {
	if m.entry.guests = append(m.entry.guests, l); l.Reference == "" {
		return
	}
	if m.entry.guestByKey[GuestKey(l.Reference)] = l; l.Name == "" {
		m.entry.unnamedGuests++
	}
}

func (m *Match) addGuests(c AddGuests, by Role, env domain.Env) ([]domain.Event, error) {
	if err := m.checkJoinable(env.Now); err != nil {
		return nil, err
	}
	tickets := map[string]*link{}
	for _, l := range m.links {
		if !l.Guest && l.Uses == 1 && !l.Revoked {
			tickets[GuestKey(l.Reference)] = l
		}
	}
	var events []domain.Event
	seen, total := map[string]bool{}, len(m.entry.guests)
	for _, g := range c.Guests {
		g, err := g.Clean()
		if err != nil {
			return nil, err
		}
		key := GuestKey(g.Reference)
		switch listed := m.entry.guestByKey[key]; {
		case seen[key] || listed != nil && (g.Name == "" || g.Name == listed.Name):
		case listed != nil:
			events = append(events, &TicketListed{Link: listed.Link, Renamed: true, By: by, Name: g.Name})
		case tickets[key] != nil:
			events, total = append(events, &TicketListed{Link: tickets[key].Link, By: by, Name: g.Name}), total+1
		default:
			l := newLink(1, by, env)
			l.Guest, l.Reference, l.Name = true, g.Reference, g.Name
			events, total = append(events, l), total+1
		}
		seen[key] = true
	}
	if total > MaxGuests {
		return nil, domain.Refuse(domain.Conflict, "a guest list can have %d guests, and this would make %d", MaxGuests, total)
	}
	return events, nil
}

var errNoSuchGuest = &domain.Refusal{Code: domain.NotFound, Field: "reference", Message: "that reference is not on the guest list"}

func (m *Match) admitGuest(typed string) (*link, error) {
	reference, err := domain.RequiredLine("reference", typed, maxReferenceLength)
	switch l := m.guest(reference); {
	case err != nil:
		return nil, err
	case l == nil:
		return nil, errNoSuchGuest
	case l.Revoked:
		return nil, domain.Refuse(domain.Gone, "the host has revoked this guest’s ticket")
	case l.seated():
		return nil, domain.Refuse(domain.Conflict, "this guest’s seat is taken; open your ticket link, or ask the host to free the seat")
	case l.usedUp():
		return nil, errRemoved
	default:
		return l, nil
	}
}

func (m *Match) freeGuest(c FreeGuest, by Role, env domain.Env) ([]domain.Event, error) {
	l := m.guest(c.Reference)
	switch {
	case l == nil:
		return nil, errNoSuchGuest
	case l.seated():
		return nil, domain.Refuse(domain.Conflict, "someone has just taken this guest’s seat")
	case l.Used == 0:
		return nil, nil
	}
	events := []domain.Event{&GuestFreed{Link: l.Link, By: by}}
	if l.seat != nil && l.Name != "" { // The guest gets their name without a number.
		events = append(events, m.giveName(l.seat, "", by, env)...)
	}
	return events, m.checkJoinable(env.Now)
}

func (m *Match) eraseGuest(c EraseGuest, by Role) ([]domain.Event, error) {
	key, erased := GuestKey(c.Reference), &GuestErased{By: by}
	for _, l := range m.links {
		if l.Reference != "" && GuestKey(l.Reference) == key {
			erased.Links = append(erased.Links, l.Link)
		}
	}
	if len(erased.Links) == 0 {
		return nil, errNoSuchGuest
	}
	events := []domain.Event{erased}
	for _, s := range m.Seats {
		if s.link != nil && s.link.Uses == 1 && m.seatByID[s.ID] == s && slices.Contains(erased.Links, s.link.Link) {
			events = append(events, &TextsErased{Player: s.ID, By: by})
		}
	}
	return events, nil
}

// GuestView is a guest as the host sees them.
type GuestView struct {
	Guest
	LinkID string `json:"linkId"`
	Secret string `json:"-"`
	// Status is "expected", "in", "removed" or "revoked".
	Status   string `json:"status"`
	PlayerID string `json:"playerId,omitempty"`
}

func (l *link) guestView() GuestView {
	v := GuestView{Guest: Guest{l.Reference, l.Name}, LinkID: l.Link, Secret: l.Secret, Status: "expected"}
	switch {
	case l.seated():
		v.Status, v.PlayerID = "in", l.seat.ID
	case l.Revoked:
		v.Status = "revoked"
	case l.usedUp():
		v.Status = "removed"
	}
	return v
}

// GuestList is what a search finds. Listed and In count the whole list.
type GuestList struct {
	Listed, In int
	Found      []GuestView
}

// FindGuests searches references and names as FindSeats does. A status that is not empty narrows it.
func (m *Match) FindGuests(v domain.Viewer, search, status string) (list GuestList, _ error) {
	if _, err := m.AsHost(v); err != nil {
		return list, err
	}
	f := newFinder[*link](search)
	for _, l := range m.entry.guests {
		if l.Reference == "" {
			continue
		}
		if list.Listed++; l.seated() {
			list.In++
		}
		if status == "" || status == l.guestView().Status {
			f.offer(l, l.Link, l.Reference, l.Name)
		}
	}
	for _, l := range f.results() {
		list.Found = append(list.Found, l.guestView())
	}
	return list, nil
}

// GuestSeat is the id of the player who holds a guest's seat, or "".
func (m *Match) GuestSeat(reference string) string {
	if l := m.guest(reference); l.seated() {
		return l.seat.ID
	}
	return ""
}
