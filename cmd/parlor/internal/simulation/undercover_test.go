package simulation

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/eventstore/engine"
)

var undercoverGame = matchGame{
	kind:        undercover.Kind,
	create:      (*world).createUndercover,
	play:        (*world).playUndercover,
	meddling:    (*world).meddleInUndercover,
	afterEnd:    (*world).rematchUndercover,
	checkOutage: (*world).checkUndercoverOutage,
	move:        undercoverMove,
}

func (w *world) createUndercover() func(match.Setup) domain.Command {
	choices := w.choices()
	return func(setup match.Setup) domain.Command { return undercover.Create{Setup: setup, Choices: choices} }
}

func (w *world) words() *undercover.Words {
	return &undercover.Words{Normal: w.unique("word"), Undercover: w.unique("word")}
}

func (w *world) choices() undercover.Choices {
	c := undercover.Choices{Settings: undercover.Settings{
		Spoken: w.chance(0.2), TurnSeconds: pick(w, 0, 3, 20), VoteSeconds: pick(w, 0, 3, 20), Undercovers: pick(w, 0, 0, 1, 2),
		MrWhite: w.chance(0.4), OnePhone: w.chance(0.15),
	}}
	if !c.Settings.OnePhone && w.chance(0.25) {
		c.Words = w.words()
	}
	if w.chance(0.3) {
		var err error
		c.Deck, err = undercover.NewDeck([]words.Pair{{A: "tea", B: "coffee"}, {A: "cat", B: "dog"}, {A: "sun", B: "moon"}}[:1+w.rand.IntN(3)])
		w.check(err)
	} else if w.chance(0.3) {
		c.Settings.Categories = undercover.CategoriesOf("Animals", "Food")
	}
	return c
}

func (w *world) playUndercover(t *hostedMatch) {
	v := t.view.(undercover.View)
	// A lock refuses even the players whom the host adds by name.
	if w.calm && v.Settings.OnePhone && v.NeedsPlayers > 0 && v.Locked {
		w.host(t, room.Lock{Locked: false})
	}
	// Bots cannot fill the lobby of one phone.
	if v.Settings.OnePhone && (w.calm && v.NeedsPlayers > 0 || !w.calm && w.chance(0.1)) {
		w.send(t.request(t.host, undercover.AddPlayer{Name: w.unique("name")}), func(engine.Result) { w.note("", "seat", t.id, domain.Key("")) })
	}
	if v.Over() || v.Turn == 0 {
		return
	}
	if v.Settings.OnePhone {
		w.send(t.request(t.host, w.onePhoneMove(v)), nil)
		return
	}
	for _, p := range t.players {
		switch {
		case v.Phase == undercover.PhaseGuessing && v.Guess.PlayerID == p.id && w.chance(0.8):
			text := w.unique("guess")
			w.send(t.request(p.token, undercover.Guess{Turn: v.Turn, Text: text}), func(engine.Result) {
				w.note("", "guess", t.id, v.Turn, p.id)
				w.noteText(t.id+" "+p.id, text)
			})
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
		step := pick[domain.Command](w, undercover.Skip{Turn: v.Turn}, undercover.CloseVote{Turn: v.Turn}, undercover.OpenVote{Turn: v.Turn})
		w.send(t.request(pick(w, t.host, w.anyone(t).token), step), nil)
	}
}

func (w *world) onePhoneMove(v undercover.View) domain.Command {
	switch {
	case v.Phase == undercover.PhaseGuessing:
		return undercover.Skip{Turn: v.Turn}
	case v.Looking:
		return undercover.Pass{Player: v.PassTo}
	case v.PassTo != "":
		return undercover.Look{Player: v.PassTo}
	case w.chance(0.2):
		return pick[domain.Command](w, undercover.Look{Player: pick(w, v.Order...)}, undercover.CallVote{Turn: v.Turn, Nobody: true})
	}
	return undercover.CallVote{Turn: v.Turn, Player: pick(w, v.Order...)}
}

func (w *world) meddleInUndercover(t *hostedMatch) []domain.Command {
	turn := 0
	if v, ok := t.view.(undercover.View); ok {
		turn = pick(w, 0, v.Turn, v.Turn-1)
	}
	return []domain.Command{
		undercover.Strike{Turn: turn}, undercover.Redeal{Turn: turn, Words: pick(w, nil, nil, w.words())},
		undercover.Configure{Choices: w.choices()}, undercover.Return{Player: w.anyone(t).id},
	}
}

func (w *world) rematchUndercover(t *hostedMatch) {
	if w.rand.IntN(14) == 0 {
		rematch := undercover.Rematch{Words: pick(w, nil, nil, w.words()), Lobby: w.chance(0.3), WithoutAway: w.chance(0.5)}
		w.send(t.request(pick(w, t.host, w.anyone(t).token), rematch), nil)
	}
}

func (w *world) checkUndercoverOutage(t *hostedMatch) {
	for fact, err := range w.factsOf(t.id, t.view.Head().Version+1) {
		w.check(err)
		skipped, _ := fact.Event.(*undercover.TurnSkipped)
		closed, _ := fact.Event.(*undercover.BallotClosed)
		missed, _ := fact.Event.(*undercover.GuessMissed)
		if missed != nil && missed.By == "" || skipped != nil && skipped.By == "" || closed != nil && closed.By == "" && closed.Missing > 0 {
			w.t.Fatalf("the outage ran a turn out in %s: %+v", t.id, fact.Event)
		}
	}
}

func undercoverMove(stream string, event domain.Event) (loggedMove, bool) {
	switch e := event.(type) {
	case *undercover.ClueGiven:
		return loggedMove{e.Player, "", []any{"clue", stream, e.Turn}}, true
	case *undercover.GuessMade:
		return loggedMove{e.Player, "", []any{"guess", stream, e.Turn}}, true
	case *undercover.VoteCast:
		return loggedMove{e.Player, e.Target, []any{"ballot", stream, e.Turn}}, true
	}
	return loggedMove{}, false
}
