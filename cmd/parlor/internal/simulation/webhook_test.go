package simulation

import (
	"time"

	"parlor/domain"
	"parlor/domain/webhook"
	"parlor/eventstore/engine"
)

// useWebhooks plays the hosts and the courier of two scopes. Nothing is posted.
func (w *world) useWebhooks() {
	if w.calm || w.step%8 != 0 {
		return
	}
	ref := engine.OrNew(webhook.Kind, webhook.StreamID)
	scope := pick(w, "one", "another")
	var hooks []webhook.Hook
	_ = engine.Check(w.t.Context(), w.engine, engine.ID(webhook.StreamID), func(game domain.Aggregate, _ time.Time) error { // There may be none yet.
		hooks = game.(*webhook.Game).Hooks(func(h *webhook.Hook) bool { return h.Scope == scope })
		return nil
	})
	commands := []domain.Command{
		webhook.Open{},
		webhook.Add{Added: webhook.Added{Scope: scope, Format: webhook.Slack, URL: w.unique("url")}},
	}
	for _, h := range hooks {
		news := webhook.Message{Key: w.unique("key"), Type: "news", At: w.now, Position: int64(w.step), StaleAt: w.now.Add(time.Hour)}
		commands = append(commands, webhook.Announce{Scope: scope, Message: news}, webhook.Test{Scope: scope, ID: h.ID},
			pick[domain.Command](w, webhook.Remove{Scope: scope, ID: h.ID}, webhook.Clear{Scope: scope}))
		for _, d := range h.Waiting {
			commands = append(commands, webhook.Report{ID: h.ID, Key: d.Key, Outcome: pick(w, webhook.Delivered, webhook.Refused, webhook.Gone)})
		}
	}
	w.send(engine.Request{To: ref, Command: pick(w, commands...)}, nil)
}
