package migrate

import (
	"hash/crc32"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// finished stands for a game's own event that finishes its match.
type finished struct{}

func (finished) EventType() string { return "MatchFinished" }

// checksum sums up who sat down and got up in a match, in order.
type checksum uint32

func (c *checksum) add(text string) {
	*c = checksum(crc32.Update(uint32(*c), crc32.IEEETable, []byte(text)))
}

func (c *checksum) seat(player string, bot, late bool) {
	c.add("+" + player)
	if bot {
		c.add(" bot")
	}
	if late {
		c.add(" late")
	}
}

func (c *checksum) unseat(player string) { c.add("-" + player) }

// folding is today's rules applied to a translation, with only the latest match in memory.
type folding struct {
	*translation
	room    *room.Room
	version int64

	// old and match are the latest match, and are nil before the first.
	old   *oldMatch
	match *match.Match
	seats checksum
	// roomEvents counts those that concern it.
	roomEvents int64
}

// fold completes the entries with what today's rules work out. It checks that every
// match has the seats that it had, which is all that a game's rules take from the room.
func (t *translation) fold() error {
	f := &folding{translation: t, room: room.New(t.id)}
	for _, e := range t.entries {
		switch event := e.event.(type) {
		case room.Event:
			f.applyToRoom(e)
		case *match.MatchCreated:
			if err := f.closeMatch(); err != nil {
				return err
			}
			f.openMatch(e)
		case finished:
			f.match.Finish(e.at)
		default:
			f.match.Apply(event, e.at)
		}
	}
	return f.closeMatch()
}

func (f *folding) applyToRoom(e *entry) {
	if erased, ok := e.event.(*room.MatchesErased); ok {
		e.event = f.room.ErasureOfMatches(erased.Matches, erased.By)
	}
	f.room.Apply(e.event, e.at)
	f.version++
	e.version = f.version
	if f.match == nil {
		return
	}
	e.exempt = f.match.Exempt([]domain.Event{e.event})
	change := f.match.Apply(e.event, e.at)
	if !change.Ignored {
		f.roomEvents++
	}
	f.follow(change)
}

func (f *folding) openMatch(e *entry) {
	f.old = e.match
	f.old.parentVersion = f.version
	e.version = 1
	rules := match.Rules{Game: f.old.kind, StaysOpen: f.old.kind == undercoverKind}
	f.match = new(match.New(f.old.id, rules, f.room, f.room.Opening(f.old.id)))
	f.seats = 0
	f.roomEvents = 0
	f.follow(f.match.Apply(e.event, e.at))
}

func (f *folding) follow(change match.Change) {
	for _, s := range change.Seated {
		f.seats.seat(s.ID, s.Bot, s.Late)
	}
	for _, s := range change.Unseated {
		f.seats.unseat(s.ID)
	}
}

func (f *folding) closeMatch() error {
	if f.old == nil {
		return nil
	}
	// What the room does after the rematch can only raise the version further.
	f.old.created.event.(*match.MatchCreated).SkippedVersions = max(0, f.old.moved-f.roomEvents)
	if f.seats == f.old.seats || len(f.damage) > 0 {
		return nil
	}
	fault := f.old.first
	fault.Problem = "its match would have other seats than it had"
	return failedCheck(fault)
}
