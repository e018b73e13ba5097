package verify

import (
	"context"
	"errors"
	"slices"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/match"
	"parlor/domain/undercover"
)

// checkSuccessor checks the hand-over to the next season or the rematch, which
// no game can see from inside one stream.
func (f *fold) checkSuccessor(ctx context.Context) error {
	if f.next == "" {
		return nil
	}
	if err := f.inherited(ctx, func(domain.Event) bool { return true }, f.auditOpening); err != nil {
		return err
	}
	if _, scored := f.game.(*undercover.Game); !scored {
		return nil
	}
	return f.inherited(ctx, func(e domain.Event) bool { _, ok := e.(*undercover.RoomCarried); return ok }, f.auditScores)
}

// inherited audits the first wanted event of the successor.
func (f *fold) inherited(ctx context.Context, wanted func(domain.Event) bool, audit func(domain.Event) error) error {
	rec, event, err := f.find(ctx, f.next, wanted)
	if err != nil {
		return err
	} else if event == nil {
		return finding(f.handOver, "it hands over to %s, which does not take over", f.next)
	}
	return guard(rec, func() error { return audit(event) })
}

func (f *fold) auditOpening(first domain.Event) error {
	if season, ok := f.game.(*democracy.Game); ok {
		return season.AuditSuccessor(first)
	}
	created, ok := first.(*match.MatchCreated)
	if !ok || created.Previous != f.row.ID || created.Room != f.game.(match.Game).Base().Room() {
		return errors.New("the rematch does not carry on from the match before")
	}
	return nil
}

func (f *fold) auditScores(event domain.Event) error {
	carried, before := event.(*undercover.RoomCarried), f.game.View(domain.Viewer{}, f.last.At).(undercover.View)
	changed := func(seat undercover.SeatView) bool {
		return !seat.Removed && seat.Score != carried.Scores[seat.PlayerID]
	}
	if carried.Number != before.Number+1 || slices.ContainsFunc(slices.Concat(before.Seats, before.Waiting), changed) {
		return errors.New("the room's scores do not carry on from the match before")
	}
	return nil
}
