package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
)

// settleAdmission reports whether Democracy is for members only. It stores the
// operator's choice, which then holds for every start that does not make another.
func (a *App) settleAdmission(ctx context.Context) (membersOnly bool, err error) {
	ref := engine.ID(accounts.StreamID)
	stored, err := engine.Read(ctx, a.Engine, ref, func(all *accounts.Game, _ time.Time) (bool, error) {
		return all.MembersOnly(), nil
	})
	if err != nil && !errors.Is(err, engine.ErrNoStream) {
		return false, fmt.Errorf("reading who may play Democracy: %w", err)
	}
	choice := a.Options.Democracy
	if choice != "members" && choice != "open" {
		return stored, nil
	}
	membersOnly = choice == "members"
	if membersOnly == stored {
		return stored, nil
	}
	request := engine.Request{To: ref, Command: accounts.SetAdmission{MembersOnly: membersOnly}, By: domain.Viewer{Admin: true}}
	if err := a.Engine.Do(ctx, request).Err; err != nil {
		// On a full disk the server starts all the same. Of the two choices, the safe one holds.
		a.Log.Warn("cannot store who may play Democracy, so it is for members only until the next start", "error", err)
		return true, nil
	}
	return membersOnly, nil
}
