package verify

import (
	"context"
	"errors"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// successor is the id of the stream that the game has handed over to, or "".
func (s *stream) successor() string {
	if predecessor, ok := s.game.(domain.Predecessor); ok {
		return predecessor.Successor()
	}
	return ""
}

func (s *stream) noSuccessor() error {
	return s.blame(finding(s.handover, "it hands over to %s, which does not take over", s.successor()))
}

// checkPlainSuccessor looks for the successor of a plain stream, and audits it.
func (s *stream) checkPlainSuccessor(ctx context.Context) error {
	if s.successor() == "" {
		return nil
	}
	next, err := s.log.Stream(ctx, s.successor())
	if errors.Is(err, eventstore.ErrNotFound) {
		return s.noSuccessor()
	}
	if err != nil {
		return err
	}
	return s.checkSuccessor(ctx, next)
}

// checkSuccessor checks the hand-over to the next season or the rematch, which no game can
// see from inside one stream. A stream opens with the leading events that share its first one's time.
func (s *stream) checkSuccessor(ctx context.Context, next eventstore.Stream) error {
	if s.successor() == "" {
		return nil
	}
	if s.successor() != next.ID {
		return s.noSuccessor()
	}
	var openedAt time.Time
	for rec, err := range s.log.Events(ctx, next.ID, 1) {
		if err != nil {
			return err
		}
		if openedAt.IsZero() {
			openedAt = rec.At
		}
		if !rec.At.Equal(openedAt) {
			break
		}
		event, err := s.decode(next.Kind, rec)
		if err != nil {
			return err
		}
		if err := guard(rec, func() error { return s.game.(domain.Predecessor).AuditSuccessor(event) }); err != nil {
			return err
		}
	}
	if openedAt.IsZero() {
		return s.noSuccessor()
	}
	return nil
}
