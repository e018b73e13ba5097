package migrate

import (
	"cmp"
	"math"

	"parlor/domain/match"
	"parlor/domain/room"
)

// oldMatch is one match of a chain.
type oldMatch struct {
	id       string
	kind     string
	openedAt int64
	// missing counts the versions that its stream lacks.
	missing int64

	// number counts from 1, and is 0 until it has opened.
	number    int
	first     Fault
	created   *entry
	rematch   *entry
	started   bool
	cancelled bool
	erased    bool
	// seats sums up its comings and goings as the old events give them.
	seats checksum

	// moved counts the events that have left its stream, and shifts has that count after each run of them.
	moved  int64
	shifts []shift
	// lobby counts its own events before its start, or is more than all of them.
	lobby int64

	parentVersion int64
	size          int64
}

// shift says how many events had left a stream by an old version. The later ones move down by that.
type shift struct {
	version int64
	moved   int64
}

func (m *oldMatch) moveOut(version int64) {
	m.moved++
	if last := len(m.shifts) - 1; last >= 0 && m.shifts[last].version == version-1 {
		m.shifts = m.shifts[:last]
	}
	m.shifts = append(m.shifts, shift{version: version, moved: m.moved})
}

func (m *oldMatch) rematchMade(next string, by room.Role) *room.RematchMade {
	return &room.RematchMade{Next: next, By: by, WithoutBots: m.kind == ducksKind}
}

// open makes a match the latest. The event is its MatchCreated, unless that is lost.
func (t *translation) open(m *oldMatch, e *oldEvent) {
	created := &match.MatchCreated{Game: m.kind, Room: t.id}
	if t.latest == nil {
		t.opened = &room.Opened{HostKey: e.HostKey, Language: e.Language}
		t.hostKey = e.HostKey
		t.insert(e.position, e.at, m, t.opened)
	} else {
		created.Previous = t.latest.id
		t.handOver(m, e)
	}
	t.opened.ScreenSecret = cmp.Or(e.texts.ScreenSecret, t.opened.ScreenSecret)
	t.chain = append(t.chain, m)
	t.latest = m
	m.number = len(t.chain)
	m.first = e.fault("")
	m.lobby = math.MaxInt64
	if e.version == 1 {
		created.StartingTime = e.StartingTime
		created.Name = e.texts.Name
		created.Intro = e.texts.Intro
		m.created = t.add(e, created)
	} else {
		m.created = t.insert(e.position-1, e.at, m, created)
		t.entries[0].position = min(t.entries[0].position, m.created.position)
	}
	if e.HostKey != "" && e.HostKey != t.hostKey {
		t.hostKey = e.HostKey
		t.insert(e.position, e.at, m, &room.TokenRotated{HostKey: e.HostKey})
	}
	switch {
	case m.missing > 0:
		t.damage = append(t.damage, Fault{Stream: m.id, Problem: "some events of " + m.id + " are missing"})
	case e.Room != t.id || e.Previous != created.Previous || e.at.UnixMilli() != m.openedAt:
		t.noteDamage(e, "it does not open the match that the log lists")
	}
}

// handOver ends the latest match's turn.
func (t *translation) handOver(next *oldMatch, e *oldEvent) {
	t.removeUncarried()
	previous := t.latest
	made := previous.rematchMade(next.id, "")
	if previous.rematch == nil {
		t.noteDamage(e, "the match before does not name it")
		previous.rematch = t.insert(e.position-1, e.at, previous, made)
	}
	made = previous.rematch.event.(*room.RematchMade)
	if made.Next != next.id {
		t.noteDamage(e, "the match before names another")
		made.Next = next.id
	}
	for _, p := range t.seated {
		if p.bot && made.WithoutBots {
			p.status = room.Left
		}
	}
	t.seatedBefore = t.seated
	t.seated = nil
	t.unseen = nil
}

// rotateToken follows the latest match, because the others may have missed a change.
func (t *translation) rotateToken(m *oldMatch, e *oldEvent) {
	if m == t.latest {
		t.hostKey = e.HostKey
		t.add(e, &room.TokenRotated{HostKey: e.HostKey, By: e.By})
	}
}
