package delivery

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/match"
	"parlor/domain/webhook"
	"parlor/eventstore/engine"
)

var errStale = errors.New("the message is stale")

type standardBody struct {
	Type      string      `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Data      domain.View `json:"data"`
	People    any         `json:"people,omitempty"`
	Awards    any         `json:"awards,omitempty"`
}

// compose makes a message's body anew for each try, so that it holds nothing that was erased since.
func (c *Courier) compose(ctx context.Context, h webhook.Hook, m webhook.Message) ([]byte, error) {
	about, err := c.subjectOf(ctx, h, m)
	if err != nil {
		return nil, err
	}
	s := Story{Type: m.Type, Event: about.event, View: about.view}
	if mention := c.announcerOf(about.kind).Mention; mention != nil && h.Names && about.event != nil {
		usernames, err := c.usernames(ctx)
		if err != nil {
			return nil, err
		}
		s.People = mention(about.event, about.game, usernames)
	}
	if awards := c.announcerOf(about.kind).Awards; awards != nil && about.event != nil {
		s.Awards = awards(about.game)
	}
	if h.Format == webhook.Standard {
		return json.Marshal(standardBody{Type: m.Type, Timestamp: m.At, Data: s.View, People: s.People, Awards: s.Awards})
	}
	s.Words = c.Words(about.language)
	s.Plain = chats[h.Format].plain.Replace
	text := s.Say("chat.test")
	path := "/"
	if m.Type != webhook.TestType {
		text, path = c.announcerOf(about.kind).Say(s)
	}
	return chats[h.Format].encode(chatMessage{text: text, link: h.Base + path, button: s.Say("chat.open")})
}

// usernames are by account.
func (c *Courier) usernames(ctx context.Context) (map[string]string, error) {
	ref := engine.OrNew(accounts.Kind, accounts.StreamID)
	return engine.Read(ctx, c.Engine, ref, func(all *accounts.Game, _ time.Time) (map[string]string, error) {
		usernames := map[string]string{}
		for _, account := range all.Listings() {
			usernames[account.ID] = account.Username
		}
		return usernames, nil
	})
}

// subject is the game that a message is about, as the public may see it.
type subject struct {
	kind     string
	language string
	view     domain.View
	// event and game are nil in a reminder or a test.
	event domain.Event
	game  domain.Aggregate
}

func newSubject(h webhook.Hook, game domain.Aggregate, now time.Time) subject {
	s := subject{kind: h.Scope, language: h.Language, view: game.View(domain.Viewer{}, now)}
	if played, ok := game.(match.Game); ok {
		s.kind = s.view.(match.View).Head().Game
		s.language = played.Base().Language()
	}
	return s
}

// subjectOf returns errStale for a message that is no longer worth sending.
func (c *Courier) subjectOf(ctx context.Context, h webhook.Hook, m webhook.Message) (subject, error) {
	look := func(game domain.Aggregate, now time.Time) (subject, error) { return newSubject(h, game, now), nil }
	switch {
	case !c.Engine.Now().Before(m.StaleAt), c.IsTopic(h.Scope) && !slices.Contains(c.topics, h.Scope):
		return subject{}, errStale
	case m.Position > 0:
		return c.lookBack(ctx, h, m.Position)
	case !c.IsTopic(h.Scope):
		return engine.Read(ctx, c.Engine, engine.Latest(h.Scope), look)
	}
	s, err := engine.Read(ctx, c.Engine, engine.Alias(h.Scope), look)
	if err != nil {
		return subject{}, err
	}
	if m.Type != webhook.TestType && c.announcerOf(s.kind).Reminder(s.view).Key != m.Key {
		return subject{}, errStale
	}
	return s, nil
}

// lookBack returns the event at a position, with the game as that left it.
// A match's start is followed until its first round is open.
func (c *Courier) lookBack(ctx context.Context, h webhook.Hook, position int64) (subject, error) {
	c.folding.Lock()
	defer c.folding.Unlock()
	rec, err := c.Engine.Log().At(ctx, position)
	if err != nil {
		return subject{}, err
	}
	fold, err := c.Catalog.Fold(ctx, c.Engine.Log(), rec.Stream)
	if err != nil {
		return subject{}, err
	}
	game := fold.Game
	var event domain.Event
	for fact, err := range fold.Advance(ctx) {
		if err != nil {
			return subject{}, err
		}
		if fact.Position == position {
			event = fact.Event
		}
		if event != nil {
			if view, ok := game.View(domain.Viewer{}, rec.At).(match.View); !ok || view.Head().Phase != match.PhaseLobby {
				break
			}
		}
	}
	s := newSubject(h, game, rec.At)
	s.event = event
	s.game = game
	return s, nil
}
