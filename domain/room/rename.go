package room

import (
	"strings"

	"parlor/domain"
)

// Rename gives a person a name in all their matches. From a moderator, an empty Name
// is a generated one. Without a Player, or with their own id, a player mends their own.
type Rename struct {
	domain.IsCommand
	Player *string
	Name   string
}

func (c Rename) decide(q request) ([]domain.Event, error) {
	sender := q.Identify(q.By).Person
	moderator, err := q.AsModerator(q.By)
	isModerator := err == nil
	if sender != nil && c.Player == nil {
		return q.renameSelf(sender, c.Name)
	}
	if sender != nil && *c.Player == sender.ID && !isModerator {
		return q.renameSelf(sender, c.Name)
	}
	if err != nil {
		return nil, err
	}
	if c.Player == nil {
		return nil, ErrNoSuchPerson
	}
	p, err := q.findPerson(*c.Player)
	if err != nil {
		return nil, err
	}
	name, err := domain.CleanLine("name", c.Name, domain.MaxNameLength)
	if err != nil {
		return nil, err
	}
	if !q.MayRename(p) {
		return nil, domain.Refuse(domain.Gone, "refusal.namesErased")
	}
	return q.giveName(p, name, moderator.Role), nil
}

func (q request) renameSelf(p *Person, typed string) ([]domain.Event, error) {
	switch p.status {
	case Removed:
		return nil, ErrRemoved
	case Left:
		return nil, ErrNoPlayerToken
	case In:
	}
	name, err := q.checkName(typed)
	if err != nil || p.naming.is(name) {
		return nil, err
	}
	if err := q.match.CheckInLobby(); err != nil {
		return nil, err
	}
	if err := q.CheckOwnName(p); err != nil {
		return nil, err
	}
	return q.giveName(p, name, ByPlayer), nil
}

// CheckOwnName refuses a person who may not change their name even in a lobby.
func (r *Room) CheckOwnName(p *Person) error {
	switch {
	case r.settings.Names.Generated:
		return domain.Refuse(domain.Forbidden, "refusal.namesGenerated")
	case p.nameFixed:
		return domain.Refuse(domain.Forbidden, "refusal.namedByHost")
	case p.rare().renamedIn == r.matches.count() && p.rare().ownRenames >= maxOwnRenames:
		return domain.Refuse(domain.Conflict, "refusal.tooManyRenames", "Most", maxOwnRenames)
	}
	return nil
}

// giveName makes up a name in place of an empty one. It returns no event if nothing would change.
func (q request) giveName(p *Person, name string, by Role) []domain.Event {
	generated := name == ""
	switch {
	case generated && p.naming.Generated && p.Name() != "":
		return nil
	case generated:
		name = generatedName(q.Rand)
	case p.naming.is(name):
		return nil
	}
	naming := q.names.batchFor(p).unique(name, generated)
	return []domain.Event{&PlayerRenamed{Player: p.ID, By: by, Naming: naming}}
}

// nameOnReturn returns the rename that someone who comes back needs, if any. They keep the
// name that they had, unless they bring a guest's, or type another and may choose their own.
func (q request) nameOnReturn(p *Person, a arrival, typed string) ([]domain.Event, error) {
	nameless := p.Name() == ""
	picksAnother := strings.TrimSpace(typed) != "" && q.mayPickOnReturn(p)
	var events []domain.Event
	switch {
	case q.settings.Names.Generated:
		events = q.giveName(p, "", "")
	case a.ticket != nil && a.ticket.Name != "":
		name, err := q.guestName(a, typed)
		if err != nil {
			return nil, err
		}
		if a.ticket != p.ticket || nameless {
			events = q.giveName(p, name, ByHost)
		} else if a.mode == EntryGuests {
			events = q.giveName(p, name, "") // The name that they had may be the list's.
		}
	case nameless || picksAnother:
		name, err := q.checkName(typed)
		if err != nil {
			return nil, err
		}
		events = q.giveName(p, name, ByPlayer)
	}
	batch := q.names.batchFor(p)
	if len(events) == 0 && batch.taken(p.Name()) {
		// Someone else took their name while they were away.
		naming := batch.unique(p.naming.typed(), p.naming.Generated)
		return emit(&PlayerRenamed{Player: p.ID, Naming: naming})
	}
	return events, nil
}

// mayPickOnReturn is also true for whoever was given a made-up name because their seat was freed.
func (r *Room) mayPickOnReturn(p *Person) bool { return p.freed || r.CheckOwnName(p) == nil }

// PlayerRenamed replaces a name in every match, and wipes the old one from the vault.
type PlayerRenamed struct {
	Player string `json:"player"`
	By     Role   `json:"by,omitempty"`
	Naming
}

func (*PlayerRenamed) EventType() string        { return "PlayerRenamed" }
func (e *PlayerRenamed) Disclosed() Event       { return e }
func (e *PlayerRenamed) Erases() domain.Erasure { return domain.Wipe(e.Player) }

func (e *PlayerRenamed) Vault() (string, map[string]*string) {
	return e.Player, map[string]*string{"name": &e.Name}
}

func (e *PlayerRenamed) apply(r *Room) {
	p := r.Person(e.Player)
	r.setName(p, e.Naming)
	switch e.By {
	case "": // A name that the server gave changes nobody's right to pick one.
	case ByPlayer:
		p.nameFixed = false
		p.countOwnRename(r.matches.count())
	default:
		p.nameFixed = true
	}
}

func (p *Person) countOwnRename(match int) {
	if p.rare().renamedIn != match {
		p.changeRare().renamedIn = match
		p.changeRare().ownRenames = 0
	}
	p.changeRare().ownRenames++
}

func (e *PlayerRenamed) audit(r *Room) error {
	if p := r.Person(e.Player); p != nil && p.status == In && e.By == ByPlayer {
		return r.CheckOwnName(p)
	}
	return r.auditPeople(e.Player)
}

// MayRename reports whether a moderator can still give a person a name.
func (r *Room) MayRename(p *Person) bool { return r.hasKeptMatch(p, nil) }
