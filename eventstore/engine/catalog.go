package engine

import (
	"encoding/json"
	"fmt"
	"slices"

	fastjson "github.com/segmentio/encoding/json"

	"parlor/domain"
	"parlor/eventstore"
)

// Catalog turns the events of known kinds of stream into records and back.
type Catalog struct {
	kinds   map[string]domain.Kind
	parents map[string]domain.ParentKind
	types   map[string]eventTypes // by kind
	// digests has the type of domain.Digest, for each kind that has one.
	digests map[string]string
}

// eventTypes makes an empty event for the name of each type that one kind lists.
type eventTypes map[string]func() domain.Event

// textless reports whether a type is known, and has nothing in the vault.
func (t eventTypes) textless(name string) bool {
	if t[name] == nil {
		return false
	}
	_, vaulted := t[name]().(domain.Vaulted)
	return !vaulted
}

func typesOf(events []func() domain.Event) eventTypes {
	types := eventTypes{}
	for _, construct := range events {
		types[construct().EventType()] = construct
	}
	return types
}

// NewCatalog lists the kinds of stream that a log may hold, and with them their parents.
// It panics if a kind and its parent list one type, since such an event has no one stream.
func NewCatalog(kinds ...domain.Kind) *Catalog {
	c := &Catalog{
		kinds:   map[string]domain.Kind{},
		parents: map[string]domain.ParentKind{},
		types:   map[string]eventTypes{},
		digests: map[string]string{},
	}
	for _, kind := range kinds {
		c.kinds[kind.Name] = kind
		c.types[kind.Name] = typesOf(kind.Events)
		for name, construct := range c.types[kind.Name] {
			if _, ok := construct().(domain.Digest); ok {
				c.digests[kind.Name] = name
			}
		}
		if kind.Parent == nil {
			continue
		}
		c.parents[kind.Parent.Name] = *kind.Parent
		c.types[kind.Parent.Name] = typesOf(kind.Parent.Events)
		for name := range c.types[kind.Parent.Name] {
			if c.types[kind.Name][name] != nil {
				panic(fmt.Sprintf("both %s and its parent list the event %s", kind.Name, name))
			}
		}
	}
	return c
}

// Events lists every type of event with its kind and its schema number, in order.
func (c *Catalog) Events() []string {
	var names []string
	for kind, types := range c.types {
		for name, construct := range types {
			names = append(names, fmt.Sprintf("%s/%s/%d", kind, name, schemaOf(construct())))
		}
	}
	slices.Sort(names)
	return names
}

// Kind returns the kind of a child or a plain stream.
func (c *Catalog) Kind(s eventstore.Stream) (domain.Kind, error) {
	kind, ok := c.kinds[s.Kind]
	if !ok {
		return domain.Kind{}, unknownKind(s)
	}
	if (kind.Parent == nil) != (s.Parent == "") {
		return domain.Kind{}, fmt.Errorf("stream %s %w: its parent %q does not suit its kind %s", s.ID, eventstore.ErrDamaged, s.Parent, s.Kind)
	}
	return kind, nil
}

// ParentKind returns the kind of a parent.
func (c *Catalog) ParentKind(s eventstore.Stream) (domain.ParentKind, error) {
	kind, ok := c.parents[s.Kind]
	if !ok {
		return domain.ParentKind{}, unknownKind(s)
	}
	return kind, nil
}

func unknownKind(s eventstore.Stream) error {
	return fmt.Errorf("stream %s is of the unknown kind %q, so the log %w", s.ID, s.Kind, eventstore.ErrNewer)
}

func schemaOf(e domain.Event) int {
	if evolved, ok := e.(domain.Evolved); ok {
		return evolved.Schema()
	}
	return 1
}

// Encode returns the stored form of an event, without its place, time and erasure.
// The kind may be a parent's.
func (c *Catalog) Encode(kind string, e domain.Event) (eventstore.Entry, error) {
	if c.types[kind][e.EventType()] == nil {
		return eventstore.Entry{}, notListed(kind, e)
	}
	return encode(e)
}

func notListed(kind string, e domain.Event) error {
	return fmt.Errorf("%s is not among the events of %s, and could not be read back", e.EventType(), kind)
}

func encode(e domain.Event) (eventstore.Entry, error) {
	data, err := json.Marshal(e)
	if err != nil {
		return eventstore.Entry{}, err
	}
	entry := eventstore.Entry{Record: eventstore.Record{Type: e.EventType(), Schema: schemaOf(e), Data: data}}
	if vaulted, ok := e.(domain.Vaulted); ok {
		subject, fields := vaulted.Vault()
		entry.Subject = subject
		entry.Texts = encodeTexts(fields)
	}
	return entry, nil
}

func encodeTexts(fields map[string]*string) []byte {
	texts := map[string]string{}
	for name, text := range fields {
		if *text != "" {
			texts[name] = *text
		}
	}
	if len(texts) == 0 {
		return nil
	}
	data, _ := json.Marshal(texts) // Strings always encode.
	return data
}

// Decode reads a record of a stream of the given kind, upgrading older schemas.
// The kind may be a parent's.
func (c *Catalog) Decode(kind string, rec eventstore.Record) (domain.Event, error) {
	e, err := c.decode(kind, rec)
	if err != nil {
		return nil, fmt.Errorf("event %d (%s, version %d of stream %s): %w", rec.Position, rec.Type, rec.Version, rec.Stream, err)
	}
	return e, nil
}

func (c *Catalog) decode(kind string, rec eventstore.Record) (domain.Event, error) {
	construct := c.types[kind][rec.Type]
	if construct == nil {
		return nil, fmt.Errorf("its type is unknown, so the log %w", eventstore.ErrNewer)
	}
	e := construct()
	data := rec.Data
	if rec.Schema > schemaOf(e) || rec.Schema < 1 {
		return nil, fmt.Errorf("its schema %d is unknown, so the log %w", rec.Schema, eventstore.ErrNewer)
	}
	for from := rec.Schema; from < schemaOf(e); from++ {
		var err error
		data, err = e.(domain.Evolved).Upgrade(from, data)
		if err != nil {
			return nil, fmt.Errorf("upgrading it from schema %d: %w", from, err)
		}
	}
	// It decodes as encoding/json does, only faster: see BenchmarkDecode.
	if err := fastjson.Unmarshal(data, e); err != nil {
		return nil, fmt.Errorf("its data %w: %w", eventstore.ErrDamaged, err)
	}
	if vaulted, ok := e.(domain.Vaulted); ok && rec.Texts != nil {
		texts := map[string]string{} // The decoder would make one of 5 KB.
		if err := fastjson.Unmarshal(rec.Texts, &texts); err != nil {
			return nil, fmt.Errorf("its vault entry %w: %w", eventstore.ErrDamaged, err)
		}
		_, fields := vaulted.Vault()
		for name, text := range fields {
			*text = texts[name]
		}
	}
	return e, nil
}
