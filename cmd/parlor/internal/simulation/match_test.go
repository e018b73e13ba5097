package simulation

import (
	"fmt"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/eventstore/engine"
)

// table is a match as the people at it know it.
type table struct {
	id, host, secret string
	links            []string
	players          []*player
	size             int
	// view is the host's, from before the step in hand.
	view match.View
	// over counts the steps since the end, during which people linger.
	over int
}

type player struct{ id, token string }

func (t *table) String() string { return fmt.Sprintf("%+v", t.view) }

func (t *table) viewers() []domain.Viewer {
	viewers := []domain.Viewer{{}, admin, domain.Holder(t.host)}
	for _, p := range t.players {
		viewers = append(viewers, domain.Holder(p.token))
	}
	return viewers
}

func (t *table) request(token string, cmd domain.Command) engine.Request {
	return engine.Request{To: engine.ID(t.id), Command: cmd, By: domain.Holder(token)}
}

func (w *world) host(t *table, cmd domain.Command) { w.send(t.request(t.host, cmd), nil) }

func (w *world) view(ref engine.Ref, viewer domain.Viewer) domain.View {
	view, err := w.engine.View(w.t.Context(), ref, viewer)
	w.check(err)
	return view
}

func (w *world) playMatches() {
	if !w.calm && len(w.tables) < 6 && w.chance(0.2) {
		w.create()
	}
	for _, t := range slices.Clone(w.tables) {
		t.view = w.view(engine.ID(t.id), domain.Holder(t.host)).(match.View)
		head := t.view.Head()
		switch {
		case head.Over():
			w.linger(t, head)
		case head.Phase == match.PhaseLobby:
			w.gather(t, head)
		case head.Phase == match.PhasePaused && w.chance(0.3):
			w.host(t, match.Resume{})
		}
		switch v := t.view.(type) {
		case ducks.View:
			w.playDucks(t, v)
		case undercover.View:
			w.playUndercover(t, v)
		}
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
	pace := ducks.Pace{RoundSeconds: pick(w, 2, 4, 10), ResultSeconds: pick(w, 0, 1, 3), FullRounds: w.chance(0.2)}
	kind, choices := pick(w, ducks.Kind, undercover.Kind), w.choices()
	w.sendOnce(func(token string) engine.Request {
		setup.HostKey = domain.KeyOf(token)
		request := engine.Request{To: engine.OrNew(kind, "match-"+token), Command: undercover.Create{Setup: setup, Choices: choices}}
		if kind.Name == ducks.Kind.Name {
			request.Command = ducks.Create{Setup: setup, Pace: pace, Prizes: []ducks.Prize{{Rank: 1, Name: "Cup", Link: "https://example.org/cup"}, {Rank: 2, Name: "Pin"}}}
		}
		return request
	}, func(token string, events []domain.Event) {
		w.note("", "host", domain.KeyOf(token))
		for _, event := range events {
			if link, ok := event.(*match.LinkMade); ok {
				w.tables = append(w.tables, &table{id: "match-" + token, host: token, secret: link.Secret, links: []string{link.Link}, size: 3 + w.rand.IntN(7)})
			}
		}
	})
}

func (w *world) words() *undercover.Words {
	return &undercover.Words{Normal: w.unique("word"), Undercover: w.unique("word")}
}

func (w *world) choices() undercover.Choices {
	c := undercover.Choices{Settings: undercover.Settings{
		Spoken: w.chance(0.2), TurnSeconds: pick(w, 0, 3, 20), VoteSeconds: pick(w, 0, 3, 20), Undercovers: pick(w, 0, 0, 1, 2),
	}}
	if w.chance(0.25) {
		c.Words = w.words()
	}
	if w.chance(0.3) {
		var err error
		c.Deck, err = undercover.NewDeck([]words.Pair{{A: "tea", B: "coffee"}, {A: "cat", B: "dog"}, {A: "sun", B: "moon"}}[:1+w.rand.IntN(3)])
		w.check(err)
	}
	return c
}

func (w *world) join(t *table) {
	name, secret, by := pick(w, "Alex", "alex", "Zoë", "小明", w.unique("Guest")), t.secret, pick(w, "", "", "", t.host)
	w.sendOnce(func(token string) engine.Request {
		return t.request(by, match.Join{Secret: secret, Name: name, Keys: keysOf(token)})
	}, func(token string, events []domain.Event) {
		if w.note("", "seat", t.id, domain.KeyOf(token)); len(events) > 0 {
			t.players = append(t.players, &player{id: events[0].(*match.PlayerJoined).Player, token: token})
		}
	})
}

func keysOf(token string) match.Keys {
	return match.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
}

func (w *world) gather(t *table, head match.Header) {
	switch {
	case w.calm && head.NeedsPlayers > 0:
		w.host(t, match.FillWithBots{Count: head.Bots + head.NeedsPlayers})
	case !w.calm && head.Players < t.size && w.chance(0.8):
		w.join(t)
		w.join(t)
	case w.chance(0.3):
		w.host(t, match.Start{})
	}
}

// linger is what people do after the end.
func (w *world) linger(t *table, head match.Header) {
	if t.over++; head.Next != "" {
		next := &table{id: head.Next, host: t.host, secret: t.secret, links: slices.Clone(t.links), size: t.size}
		for _, p := range t.players {
			next.players = append(next.players, new(*p))
		}
		w.tables = append(w.tables, next)
	}
	if head.Next != "" || t.over > 8 {
		w.compareStream(t.id, t.viewers())
		w.tables = slices.DeleteFunc(w.tables, func(other *table) bool { return other == t })
	}
	if w.calm {
		return
	}
	switch p := w.anyone(t); w.rand.IntN(14) {
	case 0:
		w.host(t, match.Rematch{})
	case 1:
		w.send(t.request(pick(w, t.host, p.token), undercover.Rematch{Words: pick(w, nil, nil, w.words()), Lobby: w.chance(0.3)}), nil)
	case 2:
		w.erase(t, "")
	case 3:
		w.host(t, ducks.PassPrize{Player: p.id})
	case 4, 5:
		for _, p := range t.players {
			w.send(t.request(p.token, ducks.Claim{}), func(engine.Result) { w.note("", "claim", t.id, p.id) })
		}
	}
}

func (w *world) anyone(t *table) *player {
	if len(t.players) == 0 {
		return &player{id: "nobody", token: "nothing"}
	}
	return pick(w, t.players...)
}

func (w *world) erase(t *table, player string) {
	w.send(t.request(t.host, match.Erase{Player: player}), func(engine.Result) { w.noteErased(t.id + " " + player) })
}

func (w *world) playDucks(t *table, v ducks.View) {
	if v.Phase != ducks.PhaseChoosing && !w.chance(0.05) {
		return
	}
	for _, p := range t.players {
		if choice := pick(w, ducks.Options[:]...); w.chance(0.5) {
			w.send(t.request(p.token, ducks.Choose{Round: v.Round, Choice: string(choice)}), func(engine.Result) {
				w.note(choice, "choice", t.id, v.Round, p.id)
			})
		}
	}
}

func (w *world) playUndercover(t *table, v undercover.View) {
	if v.Over() || v.Turn == 0 {
		return
	}
	for _, p := range t.players {
		switch {
		case v.Speaker == p.id && w.chance(0.8):
			text := w.unique("clue")
			w.send(t.request(p.token, undercover.Clue{Round: v.Round, Turn: v.Turn, Text: text}), func(engine.Result) {
				w.note("", "clue", t.id, v.Turn, p.id)
				w.noteText(t.id+" "+p.id, text)
			})
		case v.Phase == undercover.PhaseVoting && w.chance(0.5):
			target := pick(w, v.Candidates...)
			w.send(t.request(p.token, undercover.Vote{Round: v.Round, Turn: v.Turn, Target: target}), func(engine.Result) {
				w.note(target, "ballot", t.id, v.Turn, p.id)
			})
		}
	}
	// Whoever recovers a seat just as a rematch is made is left with the wrong token, and never plays.
	if w.chance(0.05) {
		w.send(t.request(pick(w, t.host, w.anyone(t).token), pick[domain.Command](w, undercover.Skip{Turn: v.Turn}, undercover.CloseVote{Turn: v.Turn})), nil)
	}
}

// meddle sends any command at any moment, whether or not it fits the game.
func (w *world) meddle(t *table) {
	p, turn := w.anyone(t), 0
	if v, ok := t.view.(undercover.View); ok {
		turn = pick(w, 0, v.Turn, v.Turn-1)
	}
	switch w.rand.IntN(14) {
	case 0:
		w.join(t)
	case 1:
		w.erase(t, p.id)
	case 2:
		recovery := keysOf(p.token).Recovery
		w.sendOnce(func(token string) engine.Request {
			return t.request("", match.Recover{Recovery: recovery, Keys: keysOf(token)})
		}, func(token string, events []domain.Event) {
			if w.note("", "seat", t.id, domain.KeyOf(token)); len(events) > 0 {
				p.token = token
			}
		})
	case 3:
		links := match.MakeLinks{Uses: w.rand.IntN(3), References: []string{w.unique("ticket")}}
		w.send(t.request(t.host, pick[domain.Command](w, match.ReplaceCode{}, links)), func(result engine.Result) {
			for _, event := range result.Events {
				if link, ok := event.(*match.LinkMade); ok {
					t.secret, t.links = link.Secret, append(t.links, link.Link)
				}
			}
		})
	case 4:
		w.host(t, match.Remove{Player: p.id})
	case 5:
		w.host(t, pick[domain.Command](w, match.Cancel{}, match.Remove{Link: pick(w, t.links...)}, match.Remove{Bots: true},
			match.RevokeLink{Link: pick(w, t.links...)}, match.Lock{Locked: w.chance(0.5)}))
	case 6:
		w.send(t.request(p.token, pick[domain.Command](w, match.Start{}, match.Resume{}, match.Cancel{}, match.Rematch{})), nil)
	default:
		request := t.request(t.host, pick[domain.Command](w,
			match.Pause{}, match.Resume{}, match.Start{}, match.FillWithBots{Count: 1 + w.rand.IntN(4)},
			match.Rename{Player: p.id, Name: pick(w, "", "Alex", "ALEX", "Sam")}, match.RotateToken{HostKey: domain.KeyOf(t.host)},
			match.RuleNames{Generated: w.chance(0.3), DenyList: []string{pick(w, "zoe", "alex")}},
			match.Schedule{StartingTime: pick(w, time.Time{}, w.now.Add(w.upTo(10*time.Second)))},
			ducks.Practice{}, ducks.SetPace{RoundSeconds: new(pick(w, 2, 6)), FullRounds: new(w.chance(0.3))},
			ducks.OfferPrizes{Prizes: []ducks.Prize{{Rank: 1 + w.rand.IntN(3), Name: "Hat"}}},
			undercover.Strike{Turn: turn}, undercover.Redeal{Turn: turn, Words: pick(w, nil, nil, w.words())}, undercover.Configure{Choices: w.choices()},
		))
		if w.chance(0.2) {
			request.By = admin
		}
		w.send(request, nil)
	}
}
