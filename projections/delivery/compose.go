package delivery

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/webhook"
	"parlor/eventstore/engine"
)

var errStale = errors.New("the message is stale")

// inert swaps what makes a mention, a link or an emoji for a look-alike. No escape
// does that in every chat: Slack links a bare domain, and Mattermost pings a bare @channel.
var inert = []string{"@", "＠", "#", "＃", ".", "․", "。", "․", ":", "∶", "/", "∕"}

// plain has, for each chat, what makes a person's text stay text.
var plain = map[webhook.Format]*strings.Replacer{
	webhook.Slack: strings.NewReplacer(append(slices.Clone(inert),
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "*", "∗", "_", "＿", "~", "∼", "`", "ˋ", "[", "［", "]", "］")...),
	webhook.Discord: strings.NewReplacer(append(slices.Clone(inert),
		`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`, "<", `\<`, ">", `\>`, "[", `\[`, "]", `\]`)...),
}

type standardBody struct {
	Type      string      `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Data      domain.View `json:"data"`
}

type slackBody struct {
	Text string `json:"text"`
}

type discordBody struct {
	Content  string `json:"content"`
	Mentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
}

// compose makes a message's body anew for each try, so that it holds nothing that was erased since.
func (c *Courier) compose(ctx context.Context, h webhook.Hook, m webhook.Message) ([]byte, error) {
	s, language := Story{Type: m.Type}, h.Language
	kind := h.Scope
	look := func(game domain.Aggregate, now time.Time) error {
		s.View = game.View(domain.Viewer{}, now)
		if played, ok := game.(match.Game); ok {
			kind, language = s.View.(match.View).Head().Game, played.Base().Language()
		}
		return nil
	}
	var err error
	switch {
	case !c.Engine.Now().Before(m.StaleAt), c.IsTopic(h.Scope) && !slices.Contains(c.topics, h.Scope):
		err = errStale
	case m.Position > 0:
		s.Event, err = c.lookBack(ctx, m.Position, look)
	case c.IsTopic(h.Scope):
		err = c.Engine.Read(ctx, engine.Alias(h.Scope), look)
		if err == nil && m.Type != webhook.TestType && c.announcerOf(kind).Reminder(s.View).Key != m.Key {
			err = errStale
		}
	default:
		err = c.Engine.Read(ctx, engine.Latest(h.Scope), look)
	}
	if err != nil {
		return nil, err
	}
	if h.Format == webhook.Standard {
		return json.Marshal(standardBody{m.Type, m.At, s.View})
	}
	s.Words, s.Plain = c.Words(language), plain[h.Format].Replace
	text, path := s.Say("chat.test"), "/"
	if m.Type != webhook.TestType {
		text, path = c.announcerOf(kind).Say(s)
	}
	if text += "\n" + h.Base + path; h.Format == webhook.Slack {
		return json.Marshal(slackBody{text})
	}
	return json.Marshal(discordBody{Content: text})
}

// lookBack returns the event at a position, and lends look the game as that left it.
// A match's start is followed until its first round is open.
func (c *Courier) lookBack(ctx context.Context, position int64, look func(domain.Aggregate, time.Time) error) (event domain.Event, _ error) {
	c.folding.Lock()
	defer c.folding.Unlock()
	rec, err := c.Engine.Log().At(ctx, position)
	if err != nil {
		return nil, err
	}
	fold, err := c.Catalog.Fold(ctx, c.Engine.Log(), rec.Stream)
	if err != nil {
		return nil, err
	}
	game := fold.Game
	for fact, err := range fold.Advance(ctx) {
		if err != nil {
			return nil, err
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
	return event, look(game, rec.At)
}
