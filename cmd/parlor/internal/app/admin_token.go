package app

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"parlor/cmd/parlor/internal/app/tokenfile"
	"parlor/domain"
	"parlor/domain/operator"
	"parlor/eventstore/engine"
)

var (
	operatorRef = engine.OrNew(operator.Kind, operator.StreamID)

	errTokenConfigured = errors.New("the server has its token from --admin-token or PARLOR_ADMIN_TOKEN: sign in at /signin with that")
)

// HasAdminToken reports whether anyone can sign in as the operator.
func (a *App) HasAdminToken() bool { return a.adminKey.Load() != "" }

// Home is where the operator's links begin.
func (a *App) Home() string {
	if a.Options.BaseURL != nil {
		return a.Options.BaseURL.String()
	}
	return a.URL
}

// settleAdminToken chooses the token that the server starts with: the configured
// one, or one that was asked for while it was stopped, or the stored one, or a new one.
func (a *App) settleAdminToken(ctx context.Context) error {
	stored, err := engine.Read(ctx, a.Engine, operatorRef, func(game *operator.Game, _ time.Time) (domain.Key, error) {
		return game.AdminKey(), nil
	})
	if err != nil && !errors.Is(err, engine.ErrNoStream) {
		return err
	}
	fromBackup, err := a.tokenIsFromBackup(ctx)
	if err != nil {
		return err
	}
	if stored != "" && (fromBackup || a.Options.AdminToken != "") {
		a.retireAdminToken(ctx)
		stored = ""
	}
	a.adminKey.Store(stored)
	if a.Options.AdminToken != "" {
		a.adminKey.Store(domain.KeyOf(a.Options.AdminToken))
	}
	a.answerTokenRequest(ctx, a.ReplaceAdminToken)
	if a.HasAdminToken() || !a.Options.ShowsAdminToken {
		return nil
	}
	a.NewAdminToken = rand.Text()
	return a.ReplaceAdminToken(ctx, domain.KeyOf(a.NewAdminToken))
}

// tokenIsFromBackup reports whether no token has been stored since the log was restored.
// A backup cannot know whether its token was replaced afterwards, so that never counts.
func (a *App) tokenIsFromBackup(ctx context.Context) (bool, error) {
	copied, err := a.Store.CopiedThrough(ctx)
	if err != nil || copied == 0 {
		return false, err
	}
	tokenSet := new(operator.AdminTokenSet).EventType()
	for record, err := range a.Store.Events(ctx, operator.StreamID, 1) {
		if err != nil {
			return false, err
		}
		if record.Type == tokenSet && record.Position > copied {
			return false, nil
		}
	}
	return true, nil
}

// retireAdminToken only warns of a failure, so that a server starts on a full disk. The next start tries again.
func (a *App) retireAdminToken(ctx context.Context) {
	request := engine.Request{To: operatorRef, Command: operator.RetireAdminToken{}, By: domain.Viewer{Admin: true}}
	if err := a.Engine.Do(ctx, request).Err; err != nil {
		a.Log.Warn("cannot retire the operator's stored token, which a start without --admin-token would accept", "error", err)
	}
}

// ReplaceAdminToken stores the hash of a new token, and ends the last.
func (a *App) ReplaceAdminToken(ctx context.Context, key domain.Key) error {
	if a.Options.AdminToken != "" {
		return errTokenConfigured
	}
	request := engine.Request{To: operatorRef, Command: operator.SetAdminToken{Key: key}, By: domain.Viewer{Admin: true}}
	if err := a.Engine.Do(ctx, request).Err; err != nil {
		return err
	}
	a.adminKey.Store(key)
	return nil
}

// WatchTokenRequests serves parlor operator-link. A request stays in its file until ready.
func (a *App) WatchTokenRequests(ctx context.Context, ready func() bool, replace func(context.Context, domain.Key) error) {
	ticker := time.NewTicker(tokenfile.PollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if ready() {
				a.answerTokenRequest(ctx, replace)
			}
		case <-ctx.Done():
			return
		}
	}
}

func (a *App) answerTokenRequest(ctx context.Context, replace func(context.Context, domain.Key) error) {
	key, ok := tokenfile.TakeRequest(a.Options.Data)
	if !ok {
		return
	}
	reply := tokenfile.Reply{Key: key, Home: a.Home()}
	if err := replace(ctx, key); err != nil {
		reply.Refusal = err.Error()
		a.Log.Warn("refused a token from parlor operator-link", "error", err)
	} else {
		a.Log.Info("parlor operator-link has replaced the operator's token")
	}
	if err := tokenfile.Answer(a.Options.Data, reply); err != nil {
		a.Log.Warn("cannot answer parlor operator-link", "error", err)
	}
}
