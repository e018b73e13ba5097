package room

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/room/fullname"
)

// ReplaceGuests makes a list the room's only one. Whoever has joined keeps their seat. If the list
// has them under another reference, that becomes their ticket, so that it gives no second seat.
type ReplaceGuests struct {
	domain.IsCommand
	Guests []Guest
	// Rows may have all the cells of each guest's row. They are searched for the old references, and are not kept.
	Rows [][]string
}

func (c ReplaceGuests) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	entries, err := cleanGuests(c.Guests)
	if err != nil {
		return nil, err
	}
	if err := checkGuestLimit(len(entries)); err != nil {
		return nil, err
	}
	// tickets has the id of each entry's link, by the entry's key.
	tickets := make(map[string]string, len(entries))
	lister := newLister(q, by, len(entries))
	for _, e := range entries {
		tickets[e.key] = lister.list(e)
	}
	events := lister.events

	replaced := &GuestsReplaced{By: by, Transfers: q.door.transfers(entries, c.Rows, tickets)}
	for _, l := range q.door.guests {
		switch {
		case !l.isListed() || tickets[l.key] != "": // They are erased already, or stay on the list.
		case l.holder == nil:
			replaced.Erased = append(replaced.Erased, l.Link)
		default:
			replaced.Revoked = append(replaced.Revoked, l.Link)
		}
	}
	for _, t := range replaced.Transfers {
		// The ticket is now another guest's, and whoever had it may know its link.
		if from := q.door.byID[t.From]; tickets[from.key] != "" {
			events = append(events, &GuestReissued{Link: from.Link, By: by, Secret: domain.NewCode(q.Rand, secretLength)})
		}
	}
	if len(replaced.Erased)+len(replaced.Revoked)+len(replaced.Transfers) > 0 {
		events = append(events, replaced)
	}
	return events, nil
}

// transfers works out which of the guests who have joined are on a new list under another reference.
func (d *door) transfers(entries []listEntry, rows [][]string, tickets map[string]string) []TicketTransfer {
	byKey := make(map[string]listEntry, len(entries))
	for _, e := range entries {
		byKey[e.key] = e
	}
	// unsure has the tickets of those who have joined, and whose reference the new list lacks or gives to another name.
	var unsure []*link
	for _, l := range d.guests {
		e, stays := byKey[l.key]
		hasJoined := l.isListed() && l.holder != nil && l.holder.hasTicket(l)
		if hasJoined && (!stays || !l.mayBe(e)) {
			unsure = append(unsure, l)
		}
	}
	if len(unsure) == 0 {
		return nil
	}
	isUnsure := make(map[*link]bool, len(unsure))
	for _, l := range unsure {
		isUnsure[l] = true
	}
	byOldKey := d.oldColumn(entries, rows)
	byName := soleNames(entries)
	var transfers []TicketTransfer
	given := map[string]bool{} // the tickets that have got a holder, by id
	moved := map[*link]bool{}  // the tickets whose holders have got another
	for _, l := range unsure {
		// Look for the holder by their old reference, and then by their name.
		e, found := byOldKey[l.key]
		// Another column of numbers may hold a reference by chance, but an address is one person's.
		sure := found && (l.mayBe(e) || emailAddress.MatchString(l.Reference))
		if !sure {
			e = byName[unorderedName(l.Name)]
		}
		to := tickets[e.key]
		existing := d.byID[to]
		taken := existing != nil && existing.holder != nil && !isUnsure[existing]
		if to != "" && to != l.Link && !taken && !given[to] {
			given[to] = true
			moved[l] = true
			transfers = append(transfers, TicketTransfer{From: l.Link, To: to})
		}
	}
	// Whoever loses their ticket to another, and was not found, is left without one.
	for _, l := range unsure {
		if given[l.Link] && !moved[l] {
			transfers = append(transfers, TicketTransfer{From: l.Link})
		}
	}
	return transfers
}

// hasTicket reports whether a link is their ticket, or took its place without their having opened it yet.
func (p *Person) hasTicket(l *link) bool { return p.ticket != nil && p.ticket.key == l.key }

// mayBe reports whether an entry could be this guest, as far as their names tell.
func (l *link) mayBe(e listEntry) bool {
	return answersTo(l.Name, e.Name) || answersTo(e.Name, l.Name)
}

// oldColumn looks among a new list's columns for the one that the room's list was imported by. That is the
// one with the most of the room's references, if it has at least half. It returns the new entry for each of those.
func (d *door) oldColumn(entries []listEntry, rows [][]string) map[string]listEntry {
	var columns []map[string]listEntry // For each column: the room's references in it, and the entry of their row.
	for _, e := range entries {
		if e.row >= len(rows) {
			break
		}
		for i, cell := range rows[e.row] {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			if cell == "" || len(cell) > maxReferenceLength {
				continue
			}
			key := GuestKey(cell)
			if _, seen := columns[i][key]; seen || guestAmong(d.byReference[key]) == nil {
				continue
			}
			if columns[i] == nil {
				columns[i] = map[string]listEntry{}
			}
			columns[i][key] = e
		}
	}
	var best map[string]listEntry
	mostChanged := 0
	for _, column := range columns {
		changed := 0 // A reference that is the entry's own says nothing of an old column.
		for key, e := range column {
			if key != e.key {
				changed++
			}
		}
		if changed > mostChanged && 2*changed >= min(d.listed, len(entries)) {
			best = column
			mostChanged = changed
		}
	}
	return best
}

// unorderedName is the same for "Young, Cy" and "Cy Young", as two exports may write one name.
func unorderedName(name string) string {
	words := fullname.Words(name)
	if len(words) == 0 {
		return domain.SearchKey(name)
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// soleNames has the entry of each name that a list has once. Any other name gives the zero entry.
func soleNames(entries []listEntry) map[string]listEntry {
	byName := map[string]listEntry{"": {}}
	for _, e := range entries {
		name := unorderedName(e.Name)
		if _, seen := byName[name]; seen {
			e = listEntry{}
		}
		byName[name] = e
	}
	return byName
}

// GuestsReplaced takes guests off the list, once those of a new list are on it.
type GuestsReplaced struct {
	// Erased are the tickets that nobody holds. Nothing is kept of them.
	Erased []string `json:"erased,omitempty"`
	// Revoked are the tickets of those who have joined, whose standings show their references.
	Revoked   []string         `json:"revoked,omitempty"`
	Transfers []TicketTransfer `json:"transfers,omitempty"`
	By        Role             `json:"by"`
}

// TicketTransfer gives the holder of one ticket another in its place, or none.
type TicketTransfer struct {
	From string `json:"from"`
	To   string `json:"to,omitempty"`
}

func (*GuestsReplaced) EventType() string  { return "GuestsReplaced" }
func (e *GuestsReplaced) Disclosed() Event { return e }

func (e *GuestsReplaced) Erases() domain.Erasure {
	return domain.Erasure{Subjects: e.Erased, Fields: groupedFields(e.Erased)}
}

func (e *GuestsReplaced) apply(r *Room) {
	d := &r.door
	for _, id := range slices.Concat(e.Erased, e.Revoked) {
		l := d.byID[id]
		d.countGuest(l, -1)
		l.Guest = false
		l.revoked = true
		d.formerGuests++
	}
	d.guests = slices.DeleteFunc(d.guests, func(l *link) bool { return !l.Guest })
	r.erase(nil, e.Erased)

	// Two people may change places, so all let go before anyone takes.
	holders := make([]*Person, len(e.Transfers))
	for i, t := range e.Transfers {
		from := d.byID[t.From]
		holders[i] = from.holder
		if earlier := from.holder.ticket; earlier != nil && earlier != from {
			from.holder.addFormerTicket(earlier)
		}
		from.holder.ticket = nil
		if from.Guest {
			r.door.setHolder(from, nil)
			from.used = 0
		} else {
			from.holder.addFormerTicket(from)
		}
	}
	for i, t := range e.Transfers {
		if t.To != "" {
			r.giveTicket(holders[i], d.byID[t.To])
		}
		r.noteAdmission(holders[i])
	}
}

func (e *GuestsReplaced) audit(r *Room) error {
	guests := slices.Concat(e.Erased, e.Revoked)
	for _, t := range e.Transfers {
		if from := r.door.byID[t.From]; from == nil || from.holder == nil {
			return fmt.Errorf("ticket %s has no holder", t.From)
		}
		if t.To != "" {
			guests = append(guests, t.To)
		}
	}
	for _, id := range guests {
		if err := r.door.auditGuest(id); err != nil {
			return err
		}
	}
	return nil
}

// NewList is a tidy list that may replace a room's. It is made apart from the room, because a long one takes a while.
type NewList struct {
	entries []listEntry
	rows    [][]string
}

// List tidies the command's guests.
func (c ReplaceGuests) List() (NewList, error) {
	entries, err := cleanGuests(c.Guests)
	if err != nil {
		return NewList{}, err
	}
	return NewList{entries: entries, rows: c.Rows}, nil
}

// MissingGuests counts the guests whose reference a list lacks, and those of them who are in.
type MissingGuests struct {
	Count int
	In    int
	// Unmatched counts those who are in and would hold no ticket of the list.
	// If it has them all the same, nothing tells that they have a seat already.
	Unmatched int
}

// MissingFrom counts what replacing the room's list would do.
func (h Host) MissingFrom(list NewList) MissingGuests {
	d := &h.room.door
	tickets := make(map[string]string, len(list.entries))
	for _, e := range list.entries {
		tickets[e.key] = "new " + e.key // It stands for the id of a ticket that is yet to be made.
		links := d.byReference[e.key]
		if l := cmp.Or(guestAmong(links), openTicketAmong(links)); l != nil {
			tickets[e.key] = l.Link
		}
	}
	transferred := map[string]string{}
	for _, t := range d.transfers(list.entries, list.rows, tickets) {
		transferred[t.From] = t.To
	}
	var missing MissingGuests
	for _, l := range d.guests {
		if !l.isListed() {
			continue
		}
		ticket := tickets[l.key]
		if ticket == "" {
			missing.Count++
		}
		if !l.holderIs(In) {
			continue
		}
		if ticket == "" {
			missing.In++
		}
		if to, moves := transferred[l.Link]; moves {
			ticket = to
		}
		if ticket == "" {
			missing.Unmatched++
		}
	}
	return missing
}
