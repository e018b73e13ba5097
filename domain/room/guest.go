package room

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"parlor/domain"
)

// Guest is all that is kept of a row of a guest list. Name may be empty.
type Guest struct {
	Reference string `json:"reference"`
	Name      string `json:"name"`
}

// Clean tidies a guest, or refuses them. A name that is too long for a player is cut.
func (g Guest) Clean() (Guest, error) {
	reference, err := cleanReference(g.Reference)
	if err != nil {
		return Guest{}, err
	}
	name, err := domain.CleanLine("name", fitName(g.Name), domain.MaxNameLength)
	if err != nil {
		return Guest{}, err
	}
	return Guest{Reference: plainNumber(reference), Name: name}, nil
}

// fitName cuts a name to a player's length. It is for names from a list or a provider,
// whose owners are not there to shorten them.
func fitName(name string) string {
	name = domain.SingleSpaced(name)
	mayBeMark := func(r rune) bool { return r > unicode.MaxASCII && !unicode.IsLetter(r) }
	if strings.ContainsFunc(name, mayBeMark) {
		words := strings.Fields(name)
		for i, word := range words {
			words[i] = domain.Trim(word)
		}
		name = strings.Join(words, " ")
	}
	return shorten(name, domain.MaxNameLength)
}

var (
	errNoSuchGuest = domain.NewRefusal(domain.NotFound, "reference", "refusal.noSuchGuest")
	// errWrongGuest does not say whether the reference or the name was wrong.
	errWrongGuest = domain.NewRefusal(domain.NotFound, "reference", "refusal.wrongGuest")
)

// AddGuests lists those who are not listed yet, and gives the others the names that it has.
type AddGuests struct {
	domain.IsCommand
	Guests []Guest
}

func (c AddGuests) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	entries, err := cleanGuests(c.Guests)
	if err != nil {
		return nil, err
	}
	lister := newLister(q, by, len(entries))
	for _, e := range entries {
		// A list that is added takes no name away, or the reference alone would take that guest's seat.
		if listed := guestAmong(q.door.byReference[e.key]); listed == nil || e.Name != "" {
			lister.list(e)
		}
	}
	if err := checkGuestLimit(q.door.listed + CountAdded(lister.events)); err != nil {
		return nil, err
	}
	return lister.events, nil
}

// listEntry is a tidy guest of a list.
type listEntry struct {
	Guest
	key string
	// row is their index in the list as it was given.
	row int
}

// cleanGuests tidies a list, and keeps the first guest of each reference.
func cleanGuests(given []Guest) ([]listEntry, error) {
	entries := make([]listEntry, 0, len(given))
	seen := make(map[string]bool, len(given))
	for i, g := range given {
		guest, err := g.Clean()
		if err != nil {
			return nil, err
		}
		key := GuestKey(guest.Reference)
		if !seen[key] {
			seen[key] = true
			entries = append(entries, listEntry{Guest: guest, key: key, row: i})
		}
	}
	return entries, nil
}

func checkGuestLimit(total int) error {
	if total > MaxGuests {
		return domain.Refuse(domain.Conflict, "refusal.tooManyGuests", "Most", MaxGuests, "Number", total)
	}
	return nil
}

// openTicketAmong is the latest of some links that is a ticket and not revoked, or nil.
func openTicketAmong(links []*link) *link {
	for _, l := range slices.Backward(links) {
		if l.isTicket() && !l.revoked {
			return l
		}
	}
	return nil
}

// lister decides the events that put a list's entries on the room's.
type lister struct {
	request
	by Role
	// groups says that new guests are stored in groups, of which group is the latest event, or else nil.
	groups bool
	group  *GuestsListed

	events []domain.Event
}

func newLister(q request, by Role, length int) *lister {
	return &lister{request: q, by: by, groups: length >= minGroupedList}
}

// list renames an entry's guest, or makes a guest of their open ticket, or gives them a new one. It returns the ticket's id.
func (l *lister) list(e listEntry) string {
	links := l.door.byReference[e.key]
	if listed := guestAmong(links); listed != nil {
		if e.Name != listed.Name {
			l.emit(&TicketListed{Link: listed.Link, Renamed: true, By: l.by, Name: e.Name})
		}
		return listed.Link
	}
	if open := openTicketAmong(links); open != nil {
		l.emit(&TicketListed{Link: open.Link, By: l.by, Name: e.Name})
		return open.Link
	}
	if l.groups && len(links) == 0 {
		return l.addToGroup(e.Guest)
	}
	made := newLink(1, l.by, l.Env)
	made.Guest = true
	made.Reference = e.Reference
	made.Name = e.Name
	// Whoever came by a revoked ticket of this reference is the same person, and holds the new one.
	for _, revoked := range links {
		if revoked.holder != nil {
			made.Holder = revoked.holder.ID
		}
	}
	l.emit(made)
	return made.Link
}

func (l *lister) addToGroup(guest Guest) string {
	if l.group == nil || l.group.Count == maxGroup {
		group := &GuestsListed{Group: l.NewID(), By: l.by}
		l.emit(group)
		l.group = group
	}
	return l.group.add(guest, domain.NewCode(l.Rand, secretLength))
}

// emit ends the group, so that guests keep the order of their list.
func (l *lister) emit(event domain.Event) {
	l.events = append(l.events, event)
	l.group = nil
}

// CountAdded counts the guests whom the events of an import have put on the list.
func CountAdded(events []domain.Event) int {
	added := 0
	for _, event := range events {
		switch e := event.(type) {
		case *LinkMade:
			added++
		case *GuestsListed:
			added += e.Count
		case *TicketListed:
			if !e.Renamed {
				added++
			}
		}
	}
	return added
}

// TicketListed puts a ticket that was made before on the guest list, with its link and its holder.
type TicketListed struct {
	Link string `json:"link"`
	// Renamed marks a guest who was on the list already, and only gets the name.
	Renamed bool   `json:"renamed,omitempty"`
	By      Role   `json:"by"`
	Name    string `json:"-"`
}

func (*TicketListed) EventType() string { return "TicketListed" }

func (e *TicketListed) Disclosed() Event {
	return &TicketListed{Link: e.Link, Renamed: e.Renamed, By: e.By}
}

func (e *TicketListed) Vault() (string, map[string]*string) {
	return e.Link, map[string]*string{"name": &e.Name}
}

func (e *TicketListed) apply(r *Room) {
	l := r.door.byID[e.Link]
	r.door.countGuest(l, -1)
	if !l.Guest {
		l.Guest = true
		r.door.guests = append(r.door.guests, l)
	}
	l.Name = e.Name
	r.door.countGuest(l, 1)
}

func (e *TicketListed) audit(r *Room) error {
	l := r.door.byID[e.Link]
	if l == nil || l.SignIn || l.Guest != e.Renamed || !l.isTicket() {
		return fmt.Errorf("link %s is not a ticket", e.Link)
	}
	return nil
}

// FreeGuest parts a guest from whoever came in their name, and removes that person.
type FreeGuest struct {
	domain.IsCommand
	Reference string
}

func (c FreeGuest) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	guest := q.door.guest(c.Reference)
	if guest == nil {
		return nil, errNoSuchGuest
	}
	holder := guest.holder
	if holder == nil {
		return nil, nil
	}
	events := []domain.Event{&GuestFreed{Link: guest.Link, By: by}}
	if guest.Name != "" && holder.Name() != "" {
		// The guest can then have their name without a number.
		events = append(events, q.giveName(holder, "", by)...)
	}
	if holder.status == In {
		events = append(events, &PlayersRemoved{Players: []string{holder.ID}, By: by})
	}
	return events, nil
}

// GuestFreed parts a guest from the person who came in their name.
type GuestFreed struct {
	Link string `json:"link"`
	By   Role   `json:"by"`
}

func (*GuestFreed) EventType() string     { return "GuestFreed" }
func (e *GuestFreed) Disclosed() Event    { return e }
func (e *GuestFreed) audit(r *Room) error { return r.door.auditGuest(e.Link) }

func (e *GuestFreed) apply(r *Room) {
	guest := r.door.byID[e.Link]
	if holder := guest.holder; holder != nil {
		holder.ticket = nil
		holder.freed = true
		holder.changeRare().freedFrom = guest
		r.noteAdmission(holder)
	}
	r.door.setHolder(guest, nil)
	guest.used = 0
}

// GuestReissued gives a guest's ticket a new secret.
type GuestReissued struct {
	Link   string `json:"link"`
	By     Role   `json:"by"`
	Secret string `json:"-"`
}

func (*GuestReissued) EventType() string     { return "GuestReissued" }
func (e *GuestReissued) Disclosed() Event    { return &GuestReissued{Link: e.Link, By: e.By} }
func (e *GuestReissued) audit(r *Room) error { return r.door.auditGuest(e.Link) }

func (e *GuestReissued) Vault() (string, map[string]*string) {
	return e.Link, map[string]*string{"secret": &e.Secret}
}

func (e *GuestReissued) apply(r *Room) {
	guest := r.door.byID[e.Link]
	guest.oldSecrets = append(guest.oldSecrets, guest.Secret)
	guest.Secret = e.Secret
	guest.revoked = false
	guest.exposed = false
	if guest.Secret != "" {
		r.door.bySecret[guest.Secret] = guest
	}
}

func (d *door) auditGuest(id string) error {
	if l := d.byID[id]; l == nil || !l.Guest {
		return fmt.Errorf("link %s is not a guest's", id)
	}
	return nil
}

// GuestView is a guest as the host sees them.
type GuestView struct {
	Guest
	LinkID string `json:"linkId"`
	Secret string `json:"-"`
	// Status is "expected", "in", "removed" or "revoked".
	Status   string `json:"status" jsonschema:"enum=expected,enum=in,enum=removed,enum=revoked"`
	PlayerID string `json:"playerId,omitempty"`
}

func (l *link) guestView() GuestView {
	v := GuestView{
		Guest:  Guest{Reference: l.Reference, Name: l.Name},
		LinkID: l.Link,
		Secret: l.Secret,
		Status: "expected",
	}
	switch {
	case l.holderIs(In):
		v.Status = "in"
		v.PlayerID = l.holder.ID
	case l.revoked:
		v.Status = "revoked"
	case l.holderIs(Removed):
		v.Status = "removed"
	}
	return v
}

// GuestList is what a search finds. Listed and In count the whole list.
type GuestList struct {
	Listed int
	In     int
	Found  []GuestView
}

// FindGuests searches the guests' references and names. A status that is not empty narrows it.
func (h Host) FindGuests(search, status string) GuestList {
	list := GuestList{Listed: h.room.door.listed, In: h.room.door.guestsIn}
	finder := domain.NewFinder[*link](search)
	for _, l := range h.room.door.guests {
		if !l.isListed() {
			continue // The guest is erased.
		}
		if status == "" || status == l.guestView().Status {
			finder.Offer(l, l.Link, l.Reference, l.Name)
		}
	}
	for _, l := range finder.Results() {
		list.Found = append(list.Found, l.guestView())
	}
	return list
}
