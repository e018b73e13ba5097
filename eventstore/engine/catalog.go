package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"parlor/domain"
	"parlor/eventstore"
)

// Catalog turns the events of known kinds of stream into records and back.
type Catalog struct {
	kinds        map[string]domain.Kind
	constructors map[string]map[string]func() domain.Event // by kind, then by type
}

// NewCatalog lists the kinds of stream that a log may hold.
func NewCatalog(kinds ...domain.Kind) *Catalog {
	c := &Catalog{kinds: map[string]domain.Kind{}, constructors: map[string]map[string]func() domain.Event{}}
	for _, kind := range kinds {
		c.kinds[kind.Name], c.constructors[kind.Name] = kind, map[string]func() domain.Event{}
		for _, construct := range kind.Events {
			c.constructors[kind.Name][construct().EventType()] = construct
		}
	}
	return c
}

// New returns the state of a stream before its first event.
func (c *Catalog) New(s eventstore.Stream) (domain.Game, error) {
	kind, ok := c.kinds[s.Kind]
	if !ok {
		return nil, fmt.Errorf("stream %s is of the unknown kind %q, so the log %w", s.ID, s.Kind, eventstore.ErrNewer)
	}
	return kind.New(s.ID), nil
}

func schemaOf(e domain.Event) int {
	if evolved, ok := e.(domain.Evolved); ok {
		return evolved.Schema()
	}
	return 1
}

// Encode returns the stored form of an event, without its place and time.
func (c *Catalog) Encode(kind string, e domain.Event) (eventstore.Entry, error) {
	entry := eventstore.Entry{Record: eventstore.Record{Type: e.EventType(), Schema: schemaOf(e)}}
	if c.constructors[kind][entry.Type] == nil {
		return entry, fmt.Errorf("%s is not among the events of %s, and could not be read back", entry.Type, kind)
	}
	var err error
	if entry.Data, err = json.Marshal(e); err != nil {
		return entry, err
	}
	if eraser, ok := e.(domain.Eraser); ok {
		entry.Erases, entry.ErasesAll = eraser.Erases()
	}
	if vaulted, ok := e.(domain.Vaulted); ok {
		var fields map[string]*string
		entry.Subject, fields = vaulted.Vault()
		texts := map[string]string{}
		for name, text := range fields {
			if *text != "" {
				texts[name] = *text
			}
		}
		if len(texts) > 0 {
			entry.Texts, err = json.Marshal(texts)
		}
	}
	return entry, err
}

// Decode reads a record of a stream of the given kind, upgrading older schemas.
func (c *Catalog) Decode(kind string, rec eventstore.Record) (domain.Event, error) {
	e, err := c.decode(kind, rec)
	if err != nil {
		return nil, fmt.Errorf("event %d (%s, version %d of stream %s): %w", rec.Position, rec.Type, rec.Version, rec.Stream, err)
	}
	return e, nil
}

func (c *Catalog) decode(kind string, rec eventstore.Record) (domain.Event, error) {
	construct := c.constructors[kind][rec.Type]
	if construct == nil {
		return nil, fmt.Errorf("its type is unknown, so the log %w", eventstore.ErrNewer)
	}
	e, data := construct(), rec.Data
	if rec.Schema > schemaOf(e) || rec.Schema < 1 {
		return nil, fmt.Errorf("its schema %d is unknown, so the log %w", rec.Schema, eventstore.ErrNewer)
	}
	for from := rec.Schema; from < schemaOf(e); from++ {
		var err error
		if data, err = e.(domain.Evolved).Upgrade(from, data); err != nil {
			return nil, fmt.Errorf("upgrading it from schema %d: %w", from, err)
		}
	}
	if err := json.Unmarshal(data, e); err != nil {
		return nil, fmt.Errorf("its data %w: %w", eventstore.ErrDamaged, err)
	}
	if vaulted, ok := e.(domain.Vaulted); ok && rec.Texts != nil {
		var texts map[string]string
		if err := json.Unmarshal(rec.Texts, &texts); err != nil {
			return nil, fmt.Errorf("its vault entry %w: %w", eventstore.ErrDamaged, err)
		}
		_, fields := vaulted.Vault()
		for name, text := range fields {
			*text = texts[name]
		}
	}
	return e, nil
}

// Fact is a stored event, decoded.
type Fact struct {
	eventstore.Record
	Event domain.Event
}

// Facts yields a stream's events in order, starting at a version. A missing
// version is an error, and an error is the last thing yielded.
func (c *Catalog) Facts(ctx context.Context, log *eventstore.Reader, s eventstore.Stream, from int64) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		want := from
		for rec, err := range log.Events(ctx, s.ID, from) {
			fact := Fact{Record: rec}
			if err == nil && rec.Version != want {
				err = fmt.Errorf("stream %s %w: version %d is missing before event %d", s.ID, eventstore.ErrDamaged, want, rec.Position)
			} else if err == nil {
				fact.Event, err = c.Decode(s.Kind, rec)
			}
			if want++; !yield(fact, err) || err != nil {
				return
			}
		}
	}
}
