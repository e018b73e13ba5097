package room

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"parlor/domain"
	"parlor/domain/lookup"
)

// Status says whether a person is in the room now.
type Status uint8

// The statuses.
const (
	In      Status = iota
	Left           // at their own wish
	Removed        // by the host or a moderator
)

// Person is someone who has joined a room. They are one Person whatever they do after that.
type Person struct {
	ID string
	// key is beside ID, because every move reads both.
	key domain.Key
	// Number counts the room's people from 1, in order of joining.
	Number int
	Bot    bool
	// addedByName says that they came in on the host's phone.
	addedByName bool
	// nameFixed says that the host gave the name.
	nameFixed bool
	// holdsUse says that they still count against the shared link.
	holdsUse bool
	// freed says that they have not come back since they were parted from a guest.
	freed  bool
	status Status

	tally       Tally
	stays       []*stay
	recoveryKey domain.Key
	naming      Naming

	// ticket is the link of one use that is theirs: a guest's, an identity's or a plain one.
	ticket *link
	// shared is the link of many uses that they came by, and countedWith the one whose count includes them.
	shared      *link
	countedWith *link
	// admissions has their ticket and shared link after each change, oldest first.
	admissions []admission
	// rarities is nil until there is one. Use rare and changeRare.
	rarities *rarities
}

// rarities is what few of a crowd have. Keeping it apart spares them a third of their memory.
type rarities struct {
	// ownRenames counts how often they changed their name in the match numbered renamedIn.
	ownRenames int
	renamedIn  int
	// erasedIn is the number of the match during which they were erased, or 0.
	erasedIn int

	// held has every ticket that was ever theirs.
	held []*link
	// formerTickets are those that a replaced list had for them, which are erased with them.
	formerTickets []*link
	// freedFrom is the guest that they were last parted from.
	freedFrom *link
	// weakSince is the number of the match from which their seat rests on weak evidence, or 0.
	// Prizes from then on need the host's release.
	weakSince int
	// returnedWithoutTokenIn is the number of the match in which they last came back on weak
	// evidence alone, or 0. That may have been someone else, who gets no earlier prize.
	returnedWithoutTokenIn int
}

func (p *Person) rare() rarities {
	if p.rarities == nil {
		return rarities{}
	}
	return *p.rarities
}

func (p *Person) changeRare() *rarities {
	if p.rarities == nil {
		p.rarities = &rarities{}
	}
	return p.rarities
}

// stay is a stretch of time that a person spent in the room, by the numbers of its matches.
type stay struct {
	person *Person
	from   int
	// until is the match during which they went, or 0 while they are in.
	until int
	// afterEnd says that it began too late for a seat in its first match.
	afterEnd bool
}

func (s *stay) covers(match int) bool {
	return s.from <= match && (s.until == 0 || match <= s.until)
}

// Status says whether they are in the room now.
func (p *Person) Status() Status { return p.status }

// Name is the one that they have in all their matches. It is empty once erased.
func (p *Person) Name() string { return p.naming.Name }

// Placeholder stands for a name that is erased or withheld.
func Placeholder(number int) string { return "Player " + strconv.Itoa(number) }

// Naming is their name with what is known of how it was given.
func (p *Person) Naming() Naming { return p.naming }

// Phoneless reports whether they were added by name, so that no token is theirs.
func (p *Person) Phoneless() bool { return p.key == "" && !p.Bot }

// Restorable reports whether Restore would bring them back.
func (p *Person) Restorable() bool { return p.status == Removed && !p.Bot && !p.freed }

// WasIn reports whether they had a seat in the match with this number.
func (p *Person) WasIn(match int) bool {
	return slices.ContainsFunc(p.stays, func(s *stay) bool {
		return s.covers(match) && (match > s.from || !s.afterEnd)
	})
}

// people is everyone who has ever joined.
type people struct {
	list []*Person
	// These lead to positions in list.
	byID       lookup.Table
	byKey      lookup.Table
	byRecovery lookup.Table
	// stays are in order of coming in. They give every match its roster.
	stays []*stay
	// present counts those who are in, and bots lists the bots among them.
	present int
	bots    []*Person
	// addedByName lists those who came in on the host's phone.
	addedByName []*Person

	anyErased bool
}

func (all *people) idAt(i int) string       { return all.list[i].ID }
func (all *people) keyAt(i int) string      { return string(all.list[i].key) }
func (all *people) recoveryAt(i int) string { return string(all.list[i].recoveryKey) }

// at takes what a lookup.Table has found.
func (all *people) at(position int, found bool) *Person {
	if !found {
		return nil
	}
	return all.list[position]
}

func (all *people) add(p *Person) {
	all.list = append(all.list, p)
	all.byID.Put(p.Number-1, all.idAt)
}

// withKey returns the person whose token has this key, or nil.
func (all *people) withKey(key domain.Key) *Person {
	return all.at(all.byKey.Find(string(key), all.keyAt))
}

// withRecovery returns the person whose recovery code has this key, or nil.
func (all *people) withRecovery(key domain.Key) *Person {
	return all.at(all.byRecovery.Find(string(key), all.recoveryAt))
}

// roster lists those who were in the room as a match opened.
func (all *people) roster(match int) []Entrant {
	roster := make([]Entrant, 0, all.present)
	for _, s := range all.stays {
		if s.from < match && s.covers(match) {
			roster = append(roster, Entrant{ID: s.person.ID, Bot: s.person.Bot})
		}
	}
	return roster
}

func (all *people) setKeys(p *Person, key, recovery domain.Key) {
	p.key = key
	p.recoveryKey = recovery
	if key == "" {
		p.recoveryKey = ""
		return
	}
	all.byKey.Put(p.Number-1, all.keyAt)
	all.byRecovery.Put(p.Number-1, all.recoveryAt)
}

// Person returns the person with this id, or nil.
func (r *Room) Person(id string) *Person { return r.people.at(r.people.byID.Find(id, r.people.idAt)) }

// ErrNoSuchPerson refuses an id that someone sent.
var ErrNoSuchPerson = domain.Refuse(domain.NotFound, "refusal.noSuchPlayer")

func (r *Room) findPerson(id string) (*Person, error) {
	if p := r.Person(id); p != nil {
		return p, nil
	}
	return nil, ErrNoSuchPerson
}

// PeopleIn counts those who are in the room now.
func (r *Room) PeopleIn() int { return r.people.present }

// People yields everyone who has ever joined, newest first.
func (m Moderator) People() iter.Seq[*Person] {
	return func(yield func(*Person) bool) {
		for _, p := range slices.Backward(m.room.people.list) {
			if !yield(p) {
				return
			}
		}
	}
}

// HadBots reports whether a bot ever had a seat in one of the room's matches.
func (r *Room) HadBots(match string) bool {
	number := r.matches.numbers[match]
	return slices.ContainsFunc(r.people.list, func(p *Person) bool { return p.Bot && p.WasIn(number) })
}

// MatchesOf lists the ids of the matches in which a person had a seat, newest first.
func (r *Room) MatchesOf(p *Person) []string {
	ids := []string{}
	for i, m := range slices.Backward(r.matches.list) {
		if p.WasIn(i + 1) {
			ids = append(ids, m.id)
		}
	}
	return ids
}

// beginStay puts a person in the room. Whoever had left gets their name reserved again.
func (r *Room) beginStay(p *Person) *stay {
	if p.status == Left {
		r.names.take(p.naming)
	}
	r.setStatus(p, In)
	p.freed = false
	begun := &stay{person: p, from: r.matches.count()}
	p.stays = append(p.stays, begun)
	r.people.stays = append(r.people.stays, begun)
	r.people.present++
	if p.Bot {
		r.people.bots = append(r.people.bots, p)
	}
	return begun
}

// endStay takes a person out. Whoever leaves gives up their name, which they may want again
// from another browser. Whoever is removed keeps it, since they may be restored.
func (r *Room) endStay(p *Person, status Status) {
	p.stays[len(p.stays)-1].until = r.matches.count()
	r.people.present--
	if p.Bot {
		status = Left // A bot is never restored.
		r.people.bots = slices.DeleteFunc(r.people.bots, func(bot *Person) bool { return bot == p })
	}
	r.setStatus(p, status)
	if status == Left {
		r.names.release(p.naming)
	}
}

// auditPeople reports an id that is nobody's.
func (r *Room) auditPeople(ids ...string) error {
	for _, id := range ids {
		if r.Person(id) == nil {
			return fmt.Errorf("player %s is not of this room", id)
		}
	}
	return nil
}

// Headcount is how many people have ever been in the room.
func (r *Room) Headcount() int { return len(r.people.list) }
