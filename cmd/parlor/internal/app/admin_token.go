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
	a.adminKey.Store(stored)
	if a.Options.AdminToken != "" {
		a.adminKey.Store(domain.KeyOf(a.Options.AdminToken))
		if stored != "" {
			a.retireAdminToken(ctx)
		}
	}
	a.answerTokenRequest(ctx)
	if a.HasAdminToken() || !a.Options.ShowsAdminToken {
		return nil
	}
	a.NewAdminToken = rand.Text()
	return a.replaceAdminToken(ctx, domain.KeyOf(a.NewAdminToken))
}

// retireAdminToken only warns of a failure, so that a server starts on a full disk. The next start tries again.
func (a *App) retireAdminToken(ctx context.Context) {
	request := engine.Request{To: operatorRef, Command: operator.RetireAdminToken{}, By: domain.Viewer{Admin: true}}
	if err := a.Engine.Do(ctx, request).Err; err != nil {
		a.Log.Warn("cannot retire the operator's stored token, which a start without --admin-token would accept", "error", err)
	}
}

func (a *App) replaceAdminToken(ctx context.Context, key domain.Key) error {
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

// watchTokenRequests serves parlor operator-link.
func (a *App) watchTokenRequests(ctx context.Context) {
	ticker := time.NewTicker(tokenfile.PollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			a.answerTokenRequest(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (a *App) answerTokenRequest(ctx context.Context) {
	key, ok := tokenfile.TakeRequest(a.Options.Data)
	if !ok {
		return
	}
	reply := tokenfile.Reply{Key: key, Home: a.Home()}
	if err := a.replaceAdminToken(ctx, key); err != nil {
		reply.Refusal = err.Error()
		a.Log.Warn("refused a token from parlor operator-link", "error", err)
	} else {
		a.Log.Info("parlor operator-link has replaced the operator's token")
	}
	if err := tokenfile.Answer(a.Options.Data, reply); err != nil {
		a.Log.Warn("cannot answer parlor operator-link", "error", err)
	}
}
