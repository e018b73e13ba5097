package room

import (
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
	switch stillOn := q.match.Ending() == ""; {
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
	if c.Retention {
		return emit(q.ErasureOfMatches(chosen, ""))
	}
	return emit(q.ErasureOfMatches(chosen, host.Role))
}

// Erased reports whether one of the room's matches is erased.
func (r *Room) Erased(match string) bool {
	number := r.matches.numbers[match]
	return number > 0 && r.matches.at(number).erased
}

// ErasureOfMatches is the event that erases some matches. A person's name goes with the last
// of their matches. The room's own texts go with its latest, and from then on so does
// every link but those of the people who are still named.
func (r *Room) ErasureOfMatches(ids []string, by Role) *MatchesErased {
	going := map[int]bool{}
	for _, id := range ids {
		going[r.matches.numbers[id]] = true
	}
	erased := &MatchesErased{Matches: ids, Closes: going[r.matches.count()], By: by}
	if !r.keepsAny(1, r.matches.count(), going) {
		erased.Room = r.id
		return erased
	}
	kept := map[*link]bool{}
	for _, p := range r.people.list {
		if r.hasKeptMatch(p, going) {
			for _, e := range p.entries {
				kept[e.ticket] = true
				kept[e.shared] = true
			}
		} else if p.Name() != "" {
			erased.Players = append(erased.Players, p.ID)
		}
	}
	if erased.Closes || r.Closed() {
		for _, id := range slices.Sorted(maps.Keys(r.door.byID)) {
			// A shared link stays only for the label that standings show.
			l := r.door.byID[id]
			if l.hasTexts() && (!kept[l] || !l.isTicket() && l.Reference == "") {
				erased.Links = append(erased.Links, id)
			}
		}
	}
	if erased.Closes {
		for _, l := range r.crew.open {
			erased.Crew = append(erased.Crew, l.ID)
		}
	}
	return erased
}

// hasKeptMatch reports whether a person was in a match that is neither erased nor about to be.
func (r *Room) hasKeptMatch(p *Person, going map[int]bool) bool {
	return slices.ContainsFunc(p.stays, func(s *stay) bool {
		if s.until == 0 {
			return r.keepsAny(s.from, r.matches.count(), going)
		}
		return r.keepsAny(s.from, s.until, going)
	})
}

// keepsAny looks at the newest match first, because matches are mostly erased from the oldest on.
func (r *Room) keepsAny(from, until int, going map[int]bool) bool {
	for number := until; number >= from; number-- {
		if !r.matches.at(number).erased && !going[number] {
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
}

func (*MatchesErased) EventType() string  { return "MatchesErased" }
func (e *MatchesErased) Disclosed() Event { return e }

func (e *MatchesErased) Erases() domain.Erasure {
	erasure := domain.Erasure{Streams: slices.Clone(e.Matches), Subjects: slices.Concat(e.Players, e.Links, e.Crew)}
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
	if e.Closes {
		r.close()
	}
	if e.Room != "" {
		r.eraseEveryone()
	}
}

// close forgets the room's own texts.
func (r *Room) close() {
	r.keys = keys{host: r.keys.host}
	r.look = look{}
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
