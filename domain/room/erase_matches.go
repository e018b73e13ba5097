package room

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"parlor/domain"
)

// EraseMatches wipes the texts of one match that is over or, without one, of the whole room.
type EraseMatches struct {
	domain.IsCommand
	Match string
	// Retention marks an erasure that the server makes by itself.
	Retention bool
}

func (c EraseMatches) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil {
		return nil, err
	}
	chosen := q.Matches()
	if c.Match != "" {
		chosen = slices.DeleteFunc(chosen, func(id string) bool { return id != c.Match })
	}
	stillOn := q.match.Ending() == ""
	switch {
	case len(chosen) == 0:
		return nil, domain.Refuse(domain.NotFound, "refusal.noSuchGame")
	case stillOn && len(chosen) > 1:
		return nil, domain.Refuse(domain.Conflict, "refusal.eraseRoomStillOn")
	case stillOn && chosen[0] == q.Latest():
		return nil, domain.Refuse(domain.Conflict, "refusal.eraseGameStillOn")
	}
	chosen = slices.DeleteFunc(chosen, q.Erased)
	if len(chosen) == 0 {
		return nil, nil
	}
	by := host.Role
	if c.Retention {
		by = ""
	}
	return emit(q.ErasureOfMatches(chosen, by))
}

// Erased reports whether one of the room's matches is erased.
func (r *Room) Erased(match string) bool {
	number := r.matches.numbers[match]
	return number > 0 && r.matches.at(number).erased
}

// TakenDown reports whether it was the operator's takedown that erased the room.
func (r *Room) TakenDown() bool { return r.takenDown }

// ErasureOfMatches is the event that erases some matches. A person's name goes with the last
// of their matches. The room's own texts go with its latest, and from then on so does
// every link but those of the people who are still named.
func (r *Room) ErasureOfMatches(ids []string, by Role) *MatchesErased {
	erasing := map[int]bool{} // by number
	for _, id := range ids {
		erasing[r.matches.numbers[id]] = true
	}
	erased := &MatchesErased{Matches: ids, Closes: erasing[r.matches.count()], By: by}
	if !r.keepsAny(1, r.matches.count(), erasing) {
		erased.Room = r.id
		return erased
	}
	inUse := map[*link]bool{}
	for _, p := range r.people.list {
		if r.hasKeptMatch(p, erasing) {
			for _, a := range p.admissions {
				inUse[a.ticket] = true
				inUse[a.shared] = true
			}
		} else if p.Name() != "" {
			erased.Players = append(erased.Players, p.ID)
		}
	}
	if erased.Closes || r.Closed() {
		erased.Links = r.door.erasable(inUse)
	}
	if erased.Closes {
		for _, l := range r.crew.open {
			erased.Crew = append(erased.Crew, l.ID)
		}
	}
	return erased
}

// erasable lists the ids of the links that a closed room has no more need of. Of those that its
// people came by, it needs the tickets, and the shared links whose reference shows in standings.
func (d *door) erasable(inUse map[*link]bool) []string {
	var ids []string
	for _, id := range slices.Sorted(maps.Keys(d.byID)) {
		l := d.byID[id]
		needed := inUse[l] && (l.isTicket() || l.Reference != "")
		if l.hasTexts() && !needed {
			ids = append(ids, id)
		}
	}
	return ids
}

// hasKeptMatch reports whether a person was in a match that is neither erased nor about to be.
func (r *Room) hasKeptMatch(p *Person, erasing map[int]bool) bool {
	return slices.ContainsFunc(p.stays, func(s *stay) bool {
		return r.keepsAny(s.from, cmp.Or(s.until, r.matches.count()), erasing)
	})
}

// keepsAny reports whether a match in a range of numbers is neither erased nor about to be.
// It looks at the newest first, because matches are mostly erased from the oldest on.
func (r *Room) keepsAny(from, until int, erasing map[int]bool) bool {
	for number := until; number >= from; number-- {
		if !r.matches.at(number).erased && !erasing[number] {
			return true
		}
	}
	return false
}

// MatchesErased wipes some matches' texts for good, and what the room kept only for them.
type MatchesErased struct {
	Matches []string `json:"matches"`
	// Closes says that the latest is among them, so that the room's own texts go too.
	Closes bool `json:"closes,omitempty"`
	// Room is the room's id if no match is left. Everything goes then, and nothing more is listed.
	Room    string   `json:"room,omitempty"`
	Players []string `json:"players,omitempty"`
	Links   []string `json:"links,omitempty"`
	Crew    []string `json:"crew,omitempty"`
	By      Role     `json:"by,omitempty"`
	// TakenDown says that the operator ended the room with it.
	TakenDown bool `json:"takenDown,omitempty"`
}

func (*MatchesErased) EventType() string  { return "MatchesErased" }
func (e *MatchesErased) Disclosed() Event { return e }

func (e *MatchesErased) Erases() domain.Erasure {
	erasure := domain.Erasure{
		Streams:  slices.Clone(e.Matches),
		Subjects: slices.Concat(e.Players, e.Links, e.Crew),
		Fields:   groupedFields(e.Links),
	}
	if e.Room != "" {
		erasure.Streams = append(erasure.Streams, StreamID(e.Room))
	} else if e.Closes {
		erasure.Subjects = append(erasure.Subjects, ownSubject, lookSubject, logoSubject)
	}
	return erasure
}

func (e *MatchesErased) apply(r *Room) {
	for _, id := range e.Matches {
		r.matches.at(r.matches.numbers[id]).erased = true
	}
	r.erase(e.Players, e.Links)
	if e.TakenDown {
		r.takenDown = true
	}
	if e.Closes {
		r.close()
	}
	if e.Room != "" {
		r.eraseEveryone()
	}
}

// close forgets the room's own texts.
func (r *Room) close() {
	r.keys = roomKeys{host: r.keys.host}
	r.look = lookEvents{}
	for len(r.crew.open) > 0 {
		r.crew.revoke(r.crew.open[0].ID)
	}
	r.names.denied = nil
	r.settings.Names.DenyList = nil
	for i := range r.matches.list {
		r.matches.list[i].settings.Names.DenyList = nil
	}
}

func (r *Room) eraseEveryone() {
	for _, p := range r.people.list {
		r.erasePerson(p)
	}
	for _, l := range r.door.byID {
		r.door.erase(l)
	}
}

func (e *MatchesErased) audit(r *Room) error {
	for _, id := range e.Matches {
		if r.matches.numbers[id] == 0 || r.Erased(id) {
			return errors.New("it erases a match that is not the room's, or is erased already")
		}
	}
	if e.Closes != slices.Contains(e.Matches, r.Latest()) {
		return errors.New("the room's own texts must go with its latest match, and with no other")
	}
	return r.auditErasure(e.Players, e.Links)
}
