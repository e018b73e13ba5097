package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"parlor/domain"
	"parlor/eventstore"
)

// compareAliases checks that every alias which a stream claims leads to it. A
// successor claims them all again, so only the last stream of a chain is checked.
func (f *fold) compareAliases(ctx context.Context) error {
	if f.next != "" {
		return nil
	}
	var first *Finding
	for alias, rec := range f.claims {
		owner, err := f.log.Resolve(ctx, alias)
		if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
			return err
		}
		if wrong := finding(rec, "the table of aliases does not lead from the name that it claims to its stream"); owner != f.row.ID && wrong.before(first) {
			first = wrong
		}
	}
	if first != nil {
		return first
	}
	return nil
}

// aliases checks the other way round: that every alias was claimed.
func (c *checker) aliases(ctx context.Context) error {
	const pageSize = 256
	for after := ""; ; {
		page, err := c.log.AliasesAfter(ctx, after, pageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, alias := range page {
			claimed, err := c.claimed(ctx, alias)
			if err != nil {
				return err
			} else if !claimed {
				return &Finding{Problem: fmt.Sprintf("the table of aliases leads to %s by a name that none of its events claims", alias.Stream)}
			}
			after = alias.Name
		}
	}
}

func (c *checker) claimed(ctx context.Context, alias eventstore.Alias) (bool, error) {
	_, event, err := c.find(ctx, alias.Stream, func(e domain.Event) bool {
		aliased, ok := e.(domain.Aliased)
		return ok && slices.Contains(aliased.Aliases(), alias.Name)
	})
	return event != nil, err
}

// find returns the first wanted event of a stream, or no event.
func (c *checker) find(ctx context.Context, id string, wanted func(domain.Event) bool) (eventstore.Record, domain.Event, error) {
	stream, err := c.log.Stream(ctx, id)
	if errors.Is(err, eventstore.ErrNotFound) {
		return eventstore.Record{}, nil, nil
	} else if err != nil {
		return eventstore.Record{}, nil, err
	}
	for rec, err := range c.log.Events(ctx, id, 1) {
		if err != nil {
			return rec, nil, err
		}
		if event, err := c.decode(stream.Kind, rec); err != nil || wanted(event) {
			return rec, event, err
		}
	}
	return eventstore.Record{}, nil, nil
}
