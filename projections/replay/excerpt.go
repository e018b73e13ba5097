package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// maxWholeEvents is how many events, of a match and its room, are read whole for one player's sake.
// So many fit the cache, which then answers at once for every other player.
const maxWholeEvents = 400_000

// The events that a crowd makes in any game. None of the room's concerns a match after its rematch.
var (
	roomCrowd  = []domain.Event{new(room.PlayerJoined), new(room.PlayerRejoined), new(room.LinkMade), new(room.TicketListed)}
	matchCrowd = []domain.Event{new(match.PresenceNoted)}
)

// ReadAbout is Read for a function that follows one player. Of a very long match it lends an
// excerpt, which lacks the others' joins and moves, and has no view of the past. That rests
// on the live match, whose commands wait for read, so read must be quick.
func (l *Library) ReadAbout(ctx context.Context, id string, viewer domain.Viewer, player string, read func(*History) error) error {
	stream, narrator, err := l.find(ctx, id)
	if err != nil {
		return err
	}
	events, err := countEvents(ctx, l.engine.Log(), stream)
	if err != nil {
		return err
	}
	if events <= l.maxWhole || narrator.Moves == nil {
		return l.Read(ctx, id, viewer, read)
	}
	err = engine.Check(ctx, l.engine, engine.ID(id), func(game match.Game, _ time.Time) error {
		if err := mayRead(game, viewer); err != nil {
			return err
		}
		_, err := game.Base().RequireSeat(player)
		return err
	})
	if err != nil {
		return err
	}
	facts, err := l.sift(ctx, stream, narrator, player)
	if err != nil {
		return err
	}
	return engine.Check(ctx, l.engine, engine.ID(id), func(game match.Game, _ time.Time) error {
		return read(excerptOf(game, stream, narrator, facts))
	})
}

// siftedFact is an event of an excerpt, with the versions that its match and its room had reached.
type siftedFact struct {
	Fact
	matchVersion int64
	roomVersion  int64
}

// sift reads a match's events and its room's later ones, without those that the crowd made.
func (l *Library) sift(ctx context.Context, stream eventstore.Stream, n Narrator, player string) ([]siftedFact, error) {
	log := l.engine.Log()
	cut, err := log.Cut(ctx, stream.Parent)
	if err != nil {
		return nil, err
	}
	own, err := log.Sift(ctx, stream.ID, 0, cut, sieveFor(player, slices.Concat(matchCrowd, n.Moves)))
	if err != nil {
		return nil, err
	}
	shared, err := log.Sift(ctx, stream.Parent, stream.ParentVersion, cut, sieveFor(player, roomCrowd))
	if err != nil {
		return nil, err
	}
	records := slices.Concat(own, shared)
	slices.SortFunc(records, func(a, b eventstore.Record) int { return cmp.Compare(a.Position, b.Position) })
	facts := make([]siftedFact, len(records))
	next := siftedFact{roomVersion: stream.ParentVersion}
	for i, rec := range records {
		kind := stream.Kind
		if rec.Stream == stream.ID {
			next.matchVersion = rec.Version
			next.roomVersion, err = log.VersionAt(ctx, stream.Parent, next.roomVersion, rec.Position)
		} else {
			kind = room.Kind.Name
			next.roomVersion = rec.Version
			next.matchVersion, err = log.VersionAt(ctx, stream.ID, next.matchVersion, rec.Position)
		}
		if err != nil {
			return nil, err
		}
		next.Ms = rec.At.UnixMilli()
		next.Event, err = l.catalog.Decode(kind, rec)
		if err != nil {
			return nil, err
		}
		facts[i] = next
	}
	return facts, nil
}

func sieveFor(player string, crowd []domain.Event) eventstore.Sieve {
	sieve := eventstore.Sieve{Unless: player}
	for _, event := range crowd {
		sieve.Types = append(sieve.Types, event.EventType())
	}
	return sieve
}

// excerptOf gives each fact the version that a fold of all events would.
func excerptOf(game match.Game, stream eventstore.Stream, n Narrator, facts []siftedFact) *History {
	h := &History{game: stream.Kind, narrator: n, present: game}
	var version int64
	isLatest := true
	previous := siftedFact{roomVersion: stream.ParentVersion}
	for _, f := range facts {
		shared, ofRoom := f.Event.(room.Event)
		version += f.matchVersion - previous.matchVersion
		passedOver := f.roomVersion - previous.roomVersion
		previous = f
		if ofRoom {
			passedOver--
		}
		if isLatest {
			version += passedOver
		}
		if ofRoom {
			if !game.Base().Concerns(shared, isLatest) {
				continue
			}
			version++
		}
		switch e := f.Event.(type) {
		case *match.MatchCreated:
			version += e.SkippedVersions
			h.first = version
		case *room.RematchMade:
			isLatest = false
		case domain.Digest, *match.MatchCancelled:
			h.ended = version
		}
		h.versions = append(h.versions, version)
		h.facts = append(h.facts, f.Fact)
		h.noteMoment(f.Event)
	}
	return h
}
