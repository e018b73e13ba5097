package simulation

import (
	"fmt"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// hostedMatch is a match as its host and players know it.
type hostedMatch struct {
	game             matchGame
	id, host, secret string
	links            []string
	players          []*player
	crew             []room.CrewLink
	size             int
	// view is the host's, from before the current step.
	view match.View
	// over counts the steps since the end, during which people linger.
	over int
}

type player struct{ id, token string }

func (t *hostedMatch) String() string { return fmt.Sprintf("%+v", t.view) }

func (t *hostedMatch) viewers() []domain.Viewer {
	viewers := []domain.Viewer{{}, admin, domain.Holder(t.host)}
	for _, p := range t.players {
		viewers = append(viewers, domain.Holder(p.token))
	}
	for _, l := range t.crew {
		viewers = append(viewers, domain.Holder(l.Token))
	}
	return viewers
}

func (t *hostedMatch) request(token string, cmd domain.Command) engine.Request {
	return engine.Request{To: engine.ID(t.id), Command: cmd, By: domain.Holder(token)}
}

func (w *world) host(t *hostedMatch, cmd domain.Command) { w.send(t.request(t.host, cmd), nil) }

func (w *world) view(ref engine.Ref, viewer domain.Viewer) domain.View {
	view, err := w.engine.View(w.t.Context(), ref, viewer)
	w.check(err)
	return view
}

func (w *world) playMatches() {
	w.useWebhooks()
	if !w.calm && len(w.matches) < 6 && w.chance(0.2) {
		w.create()
	}
	for _, t := range slices.Clone(w.matches) {
		t.view = w.view(engine.ID(t.id), domain.Holder(t.host)).(match.View)
		head := t.view.Head()
		switch {
		case head.Over():
			w.linger(t, head)
		case head.Phase == match.PhaseLobby:
			w.fillLobby(t, head)
		case head.Phase == match.PhasePaused && w.chance(0.3):
			w.host(t, match.Resume{})
		}
		t.game.play(w, t)
		if !w.calm && w.chance(w.meddling) {
			w.meddle(t)
		}
	}
}

func (w *world) create() {
	setup := match.Setup{Name: "Party", Intro: "Welcome"}
	if w.chance(0.3) {
		setup.StartingTime = w.now.Add(w.upTo(20 * time.Second))
	}
	game := pick(w, matchGames...)
	create := game.create(w)
	w.sendOnce(func(token string) engine.Request {
		setup.HostKey = domain.KeyOf(token)
		return engine.Request{To: engine.OrNew(game.kind, "match-"+token), Command: create(setup)}
	}, func(token string, events []domain.Event) {
		w.note("", "host", domain.KeyOf(token))
		for _, event := range events {
			if link, ok := event.(*room.LinkMade); ok {
				w.matches = append(w.matches, &hostedMatch{
					game: game, id: "match-" + token, host: token,
					secret: link.Secret, links: []string{link.Link}, size: 3 + w.rand.IntN(7),
				})
			}
		}
	})
}

func (w *world) join(t *hostedMatch) {
	name, secret, by := pick(w, "Alex", "alex", "Zoë", "小明", w.unique("Guest")), t.secret, pick(w, "", "", "", t.host)
	reference, identity := w.anyGuest().Reference, room.Identity{Issuer: "office", Subject: w.anyGuest().Reference}
	w.sendOnce(func(token string) engine.Request {
		return t.request(by, room.Join{Secret: secret, Name: name, Reference: reference, Identity: identity, Keys: keysOf(token)})
	}, func(token string, events []domain.Event) {
		if w.note("", "seat", t.id, domain.KeyOf(token)); len(events) > 0 {
			t.seat(events, token)
		}
	})
}

func keysOf(token string) room.Keys {
	return room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
}

func (w *world) fillLobby(t *hostedMatch, head match.Header) {
	switch {
	case w.calm && head.NeedsPlayers > 0:
		w.host(t, room.FillWithBots{Count: head.Bots + head.NeedsPlayers})
	case !w.calm && head.Players < t.size && w.chance(0.8):
		w.join(t)
		w.join(t)
	case w.chance(0.3):
		w.host(t, match.Start{})
	}
}

// linger is what people do after the end.
func (w *world) linger(t *hostedMatch, head match.Header) {
	if t.over++; head.Next != "" {
		next := &hostedMatch{game: t.game, id: head.Next, host: t.host, secret: t.secret, links: slices.Clone(t.links), size: t.size}
		next.crew = slices.Clone(t.crew)
		for _, p := range t.players {
			next.players = append(next.players, new(*p))
		}
		w.matches = append(w.matches, next)
	}
	if head.Next != "" || t.over > 8 {
		w.compareStream(t.id, t.viewers())
		w.matches = slices.DeleteFunc(w.matches, func(other *hostedMatch) bool { return other == t })
	}
	if w.calm {
		return
	}
	switch w.rand.IntN(14) {
	case 0:
		w.host(t, match.Rematch{})
	case 1:
		w.erase(t, "")
	}
	for _, game := range matchGames {
		game.afterEnd(w, t)
	}
}

func (w *world) anyone(t *hostedMatch) *player {
	if len(t.players) == 0 {
		return &player{id: "nobody", token: "nothing"}
	}
	return pick(w, t.players...)
}

func (w *world) erase(t *hostedMatch, player string) {
	w.send(t.request(t.host, match.Erase{Player: player}), func(engine.Result) { w.noteErased(t.id + " " + player) })
}

// meddle sends any command at any moment, whether or not it fits the game.
func (w *world) meddle(t *hostedMatch) {
	p := w.anyone(t)
	switch w.rand.IntN(16) {
	case 0:
		w.join(t)
	case 1:
		w.erase(t, p.id)
	case 2:
		recovery := keysOf(p.token).Recovery
		w.sendOnce(func(token string) engine.Request {
			return t.request("", room.Recover{Recovery: recovery, Keys: keysOf(token)})
		}, func(token string, events []domain.Event) {
			if w.note("", "seat", t.id, domain.KeyOf(token)); len(events) > 0 {
				p.token = token
			}
		})
	case 3:
		links := room.MakeLinks{Uses: w.rand.IntN(3), References: []string{w.unique("ticket")}}
		reissue := room.ReissueLinks{Uses: 1, References: []string{"lost ticket"}}
		w.send(t.request(t.host, pick[domain.Command](w, room.ReplaceCode{}, links, reissue)), func(result engine.Result) {
			for _, event := range result.Events {
				if link, ok := event.(*room.LinkMade); ok {
					t.secret, t.links = link.Secret, append(t.links, link.Link)
				}
			}
		})
	case 4:
		w.host(t, room.Remove{Player: p.id})
		if w.chance(0.5) {
			w.host(t, room.Restore{Player: p.id})
		}
	case 7:
		w.changeEntry(t)
	case 5:
		w.host(t, pick[domain.Command](w, match.Cancel{}, room.Remove{Link: pick(w, t.links...)}, room.Remove{Bots: true},
			room.RevokeLink{Link: pick(w, t.links...)}, room.Lock{Locked: w.chance(0.5)}))
	case 6:
		w.send(t.request(p.token, pick[domain.Command](w, match.Start{}, match.Resume{}, match.Cancel{}, match.Rematch{},
			room.Leave{}, match.RenameSelf{Name: pick(w, "Alex", "AIex", "Sam")})), nil)
	case 9:
		w.changeLook(t)
	case 8:
		w.useCrew(t, p)
	default:
		commands := []domain.Command{
			match.Pause{}, match.Resume{}, match.Start{}, room.FillWithBots{Count: 1 + w.rand.IntN(4)},
			room.Rename{Player: p.id, Name: pick(w, "", "Alex", "ALEX", "Sam")}, room.RotateToken{HostKey: domain.KeyOf(t.host)},
			room.RuleNames{Clean: new(w.chance(0.5)), Generated: w.chance(0.3), WholeWords: w.chance(0.5), DenyList: []string{pick(w, "zoe", "alex")}},
			match.Schedule{StartingTime: pick(w, time.Time{}, w.now.Add(w.upTo(10*time.Second)))},
		}
		for _, game := range matchGames {
			commands = append(commands, game.meddling(w, t)...)
		}
		request := t.request(t.host, pick(w, commands...))
		if w.chance(0.2) {
			request.By = admin
		}
		w.send(request, nil)
	}
}
