package verify

import (
	"context"
	"errors"
	"slices"

	"parlor/domain"
	"parlor/eventstore"
)

// compareAliases checks that every alias which a stream claims leads to it. A
// successor claims them all again, so only the last stream of a chain is checked.
func (s *stream) compareAliases(ctx context.Context, cut int64) error {
	if s.successor() != "" {
		return nil
	}
	for alias, rec := range s.claims {
		kept, err := s.keptUntil(ctx, alias, cut)
		if err != nil {
			return err
		}
		if !kept {
			s.keep(finding(rec, "the table of aliases does not lead from the name that it claims to its stream"))
		}
	}
	return nil
}

// keptUntil reports whether an alias led to the stream at a cut. A running server
// may since have passed it on, but only to a stream that opened later.
func (s *stream) keptUntil(ctx context.Context, alias string, cut int64) (bool, error) {
	owner, err := s.log.Resolve(ctx, alias)
	if errors.Is(err, eventstore.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if owner == s.listed.ID {
		return true, nil
	}
	for first, err := range s.log.Events(ctx, owner, 1) {
		if err != nil {
			return false, err
		}
		return first.Position > cut, nil
	}
	return false, nil
}

// checkAliases checks the other way round: that every alias was claimed.
func (c *checker) checkAliases(ctx context.Context) error {
	const pageSize = 256
	after := ""
	for {
		page, err := c.log.AliasesAfter(ctx, after, pageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, alias := range page {
			claimed, err := c.claimed(ctx, alias)
			if err := c.note(err); err != nil {
				return err
			}
			if !claimed {
				c.keep(rowFinding(alias.Stream, "the table of aliases leads to %s by a name that none of its events claims", alias.Stream))
			}
			after = alias.Name
		}
	}
}

// claimed reports whether an event of the alias's stream claims it.
func (c *checker) claimed(ctx context.Context, alias eventstore.Alias) (bool, error) {
	listed, err := c.log.Stream(ctx, alias.Stream)
	if errors.Is(err, eventstore.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	for rec, err := range c.log.Events(ctx, listed.ID, 1) {
		if err != nil {
			return false, err
		}
		event, err := c.decode(listed.Kind, rec)
		if err != nil {
			return false, err
		}
		if aliased, ok := event.(domain.Aliased); ok && slices.Contains(aliased.Aliases(), alias.Name) {
			return true, nil
		}
	}
	return false, nil
}
