package migrate

import (
	"cmp"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// translation turns the events of one old chain of matches, in the order of the log, into a room's.
//
// A rematch began with copies of the links, crew, look, settings and seats. Those make no
// event, but they hold the only texts left if the match before was erased. A command about a
// person or a token was repeated in each match, and only one of its events is kept.
type translation struct {
	id      string
	matches map[string]*oldMatch
	// chain has the matches that have opened, oldest first.
	chain  []*oldMatch
	latest *oldMatch

	opened   *room.Opened
	hostKey  domain.Key
	settings settings
	people   map[string]*person
	links    map[string]*link
	crew     map[string]*crewLink
	// seated are those who sat down in the latest match, and seatedBefore in the one before.
	seated       []*person
	seatedBefore []*person

	entries []*entry
	// unseen are the entries from earlier matches that no wait has taken.
	unseen []*entry
	waits  []wait
	damage []Fault
}

// entry is an event of the new log.
type entry struct {
	// position is that of the old event that it replaces or follows.
	position int64
	id       string
	at       time.Time
	event    domain.Event
	// match was the latest at the time.
	match *oldMatch

	// The fold sets these. An entry without a version is not written.
	version int64
	exempt  bool
}

// wait is a stretch of time that a match's rules measured from its previous event. The match now
// also sees what was done in earlier ones, which would change the measure that its events rest on.
type wait struct {
	stream string
	// endedBy is the version of the event that rests on it.
	endedBy int64
	unseen  []*entry
}

func newTranslation(id string) *translation {
	return &translation{
		id:       id,
		matches:  map[string]*oldMatch{},
		settings: settings{mode: room.EntryOpen},
		people:   map[string]*person{},
		links:    map[string]*link{},
		crew:     map[string]*crewLink{},
	}
}

// take translates the room's next event.
func (t *translation) take(e *oldEvent, schema int, data, texts []byte) {
	m := t.matches[e.stream]
	unreadable := e.decodeData(schema, data)
	if err := e.decodeTexts(texts); err != nil {
		t.noteDamage(e, err.Error())
	}
	if m.number == 0 {
		t.open(m, e)
	}
	if e.version == 1 || t.followLifecycle(m, e) {
		return
	}
	m.moveOut(e.version)
	switch {
	case unreadable != nil:
		t.leaveOut(e, unreadable.Error())
	case t.translateRepeated(m, e):
	case m != t.latest:
		t.leaveOut(e, "it follows its match's rematch")
	default:
		t.translateLatest(e)
	}
}

// translateRepeated takes the events that any match of a room could get, and reports false for the rest.
func (t *translation) translateRepeated(m *oldMatch, e *oldEvent) bool {
	switch e.kind {
	case "PlayerRenamed":
		t.rename(m, e)
	case "SeatMoved":
		t.moveSeat(m, e)
	case "TokenRotated":
		t.rotateToken(m, e)
	case "CrewRevoked":
		t.revokeCrew(m, e)
	case "TextsErased":
		t.eraseTexts(m, e)
	case "GuestErased":
		t.erase(m, e, nil, e.Links)
	default:
		return false
	}
	return true
}

func (t *translation) translateLatest(e *oldEvent) {
	switch e.kind {
	case "RematchMade":
		t.latest.rematch = t.add(e, t.latest.rematchMade(e.Next, e.By))
	case "PlayerJoined":
		t.join(e)
	case "PlayersRemoved":
		t.remove(e)
	case "LinkMade":
		t.makeLink(e)
	case "LinkRevoked", "TicketListed", "GuestFreed", "GuestReissued":
		t.changeLink(e)
	case "CrewAdded":
		t.addCrew(e)
	case "MatchCreated":
		t.leaveOut(e, "its match exists already")
	default:
		t.changeSettings(e)
	}
}

// add makes the entry that replaces an old event.
func (t *translation) add(e *oldEvent, event domain.Event) *entry {
	added := &entry{position: e.position, id: e.id, at: e.at, event: event, match: t.latest}
	t.entries = append(t.entries, added)
	// The latest match takes no notice of another's erasure.
	if _, ignored := event.(*room.MatchesErased); e.stream != t.latest.id && !ignored {
		t.unseen = append(t.unseen, added)
	}
	return added
}

// insert makes an entry that replaces no event, after all that are at a position so far.
func (t *translation) insert(position int64, at time.Time, m *oldMatch, event domain.Event) *entry {
	inserted := &entry{position: position, id: newID(at), at: at, event: event, match: m}
	t.entries = append(t.entries, inserted)
	return inserted
}

// noteDamage reports an event that the old rules refused too.
func (t *translation) noteDamage(e *oldEvent, problem string) {
	t.damage = append(t.damage, e.fault(problem))
}

// leaveOut reports a damaged event that would make the whole room unreadable.
func (t *translation) leaveOut(e *oldEvent, problem string) {
	t.noteDamage(e, problem+", so it is left out")
}

// followLifecycle takes the events that stay in their match, and reports false for the rest.
func (t *translation) followLifecycle(m *oldMatch, e *oldEvent) bool {
	switch e.kind {
	case "MatchStarted":
		m.started = true
		m.lobby = e.version - m.moved - 1
		t.showFold(m, e, &match.MatchStarted{})
		if e.By == room.ByPlayer {
			t.endWait(e)
		}
	case "MatchCancelled":
		m.cancelled = true
		t.showFold(m, e, &match.MatchCancelled{})
	case "MatchFinished":
		t.showFold(m, e, finished{})
	case "TimersRestarted":
		t.endWait(e)
	default:
		return false
	}
	return true
}

// showFold tells the fold of an event that is copied.
func (t *translation) showFold(m *oldMatch, e *oldEvent, event domain.Event) {
	if m == t.latest {
		t.add(e, event)
	}
}

func (t *translation) endWait(e *oldEvent) {
	if len(t.unseen) > 0 {
		t.waits = append(t.waits, wait{stream: e.stream, endedBy: e.version, unseen: t.unseen})
		t.unseen = nil
	}
}

// finish follows the room's last event.
func (t *translation) finish() {
	t.removeUncarried()
	t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool { return e.event == nil })
	slices.SortStableFunc(t.entries, func(a, b *entry) int { return cmp.Compare(a.position, b.position) })
	t.passTicketsOn()
}
