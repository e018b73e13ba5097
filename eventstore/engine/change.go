package engine

import (
	"fmt"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// change is what a decision adds to one stream and its parent.
type change struct {
	family  *family
	stream  *stream
	events  []domain.Event
	entries []eventstore.Entry // one for each event
	claims  []eventstore.Alias
	size    int64
	// opens is set if the stream has its first event among these.
	opens bool

	// These are known once it is applied.
	rows   []eventstore.Stream // new or altered
	erased bool                // by an event of the parent
}

// newChange encodes events, and sends each to the stream whose kind lists it. It alters nothing.
func newChange(f *family, s *stream, events []domain.Event) (change, error) {
	ch := change{family: f, stream: s, events: events, entries: make([]eventstore.Entry, len(events))}
	for i, event := range events {
		entry, err := encode(event)
		if err != nil {
			return change{}, err
		}
		switch {
		case s.types[entry.Type] != nil:
			entry.Stream = s.info.ID
			ch.opens = s.version == 0
		case f.parent != nil && f.parent.types[entry.Type] != nil:
			entry.Stream = f.id
		default:
			return change{}, notListed(s.info.Kind, event)
		}
		if eraser, ok := event.(domain.Eraser); ok {
			entry.Erasure = erasureIn(f, eraser.Erases())
		}
		if aliased, ok := event.(domain.Aliased); ok {
			for _, alias := range aliased.Aliases() {
				ch.claims = append(ch.claims, eventstore.Alias{Name: alias, Stream: entry.Stream})
			}
		}
		ch.entries[i] = entry
		ch.size += entry.Size()
	}
	if s.version == 0 && len(events) > 0 && !ch.opens {
		return change{}, fmt.Errorf("the new stream %s has no event of its own", s.info.ID)
	}
	return ch, nil
}

func erasureIn(f *family, e domain.Erasure) *eventstore.Erasure {
	if len(e.Subjects)+len(e.Streams)+len(e.Fields) == 0 {
		return nil
	}
	return &eventstore.Erasure{Family: f.id, Subjects: e.Subjects, Streams: e.Streams, Fields: e.Fields}
}

// apply folds the events into the family, and gives the entries their versions and time.
func (ch *change) apply(at time.Time) {
	for i, event := range ch.events {
		entry := &ch.entries[i]
		entry.At = at
		if entry.Stream == ch.stream.info.ID {
			entry.Version = ch.applyOwn(event, at)
		} else {
			entry.Version = ch.applyToParent(event, at)
		}
	}
}

func (ch *change) applyOwn(event domain.Event, at time.Time) (version int64) {
	s := ch.stream
	if s.version == 0 {
		ch.open(at)
	}
	s.game.Apply(event, at)
	s.version++
	if _, ok := event.(domain.Restatement); ok {
		s.info.Base = s.version
		ch.rows = append(ch.rows, s.info)
	}
	ch.noteEnding(s, at)
	return s.version
}

// open makes the stream its family's latest, just before its first event.
func (ch *change) open(at time.Time) {
	f := ch.family
	s := ch.stream
	if f.isOpen() {
		panic("it hands over without ending")
	}
	if f.latest != nil {
		f.addEarlier(f.latest, at)
	}
	if f.parent != nil {
		s.info.ParentVersion = f.parent.version
	}
	if f.parent != nil && f.latest == nil {
		ch.rows = append(ch.rows, f.parent.info)
	}
	s.reset(f.parent)
	f.setLatest(s)
	ch.rows = append(ch.rows, s.info)
}

func (ch *change) applyToParent(event domain.Event, at time.Time) (version int64) {
	f := ch.family
	f.parent.state.Apply(event, at)
	f.parent.version++
	for _, s := range f.earlier {
		s.game.Apply(event, at)
	}
	if f.latest != nil {
		f.latest.game.Apply(event, at)
		ch.noteEnding(f.latest, at)
	}
	if _, ok := event.(domain.Eraser); ok {
		ch.erased = true
	}
	return f.parent.version
}

func (ch *change) noteEnding(s *stream, at time.Time) {
	if ending := s.game.Ending(); ending != s.info.Ending {
		s.info.Ending = ending
		s.info.EndedAt = at
		ch.rows = append(ch.rows, s.info)
	}
}
