package simulation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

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
	standings:   undercoverStandings,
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
		Spoken: w.chance(0.2), TurnSeconds: pick(w, 0, 3, 20), VoteSeconds: pick(w, 0, 3, 20), Undercovers: pick[undercover.Count](w, 0, 0, 1, 2),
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
		c.Settings.Categories = []string{"Animals", "Food"}
	}
	return c
}

// configure replaces every setting.
func (w *world) configure() undercover.Configure {
	c := w.choices()
	fields := map[string]any{"undercovers": nil, "categories": []string{}, "mrWhite": false, "onePhone": false}
	c.Settings.Judge = c.Words != nil
	given, err := json.Marshal(c.Settings)
	w.check(err)
	w.check(json.Unmarshal(given, &fields))
	patch, err := json.Marshal(fields)
	w.check(err)
	return undercover.Configure{Patch: patch, Words: c.Words, Deck: c.Deck}
}

func (w *world) playUndercover(t *hostedMatch) {
	v := t.view.(undercover.View)
	// Bots cannot fill the lobby of one phone.
	if v.Settings.OnePhone && (w.calm && v.NeedsPlayers > 0 || !w.calm && w.chance(0.1)) {
		w.send(w.request(t, t.host, undercover.AddPlayer{Name: w.personal("Name")}), func(engine.Result) {
			w.note("", "seat", t.roomID(), domain.Key(""))
			if v.Locked || v.Entry != "" {
				w.seen["added by name behind a closed door"]++
			}
		})
	}
	w.movePhones(t, v)
	if v.Over() || v.Turn == 0 {
		return
	}
	if v.Settings.OnePhone {
		w.send(w.request(t, t.host, w.onePhoneMove(v)), nil)
		return
	}
	for _, p := range t.players {
		switch {
		case v.Phase == undercover.PhaseGuessing && v.Guess.PlayerID == p.id && w.chance(0.8):
			text := w.personal("guess")
			w.send(w.request(t, p.token, undercover.Guess{Turn: v.Turn, Text: text}), func(result engine.Result) {
				w.note("", "guess", t.id, v.Turn, p.id)
				w.noteWritten(t, p, text, result)
			})
		case v.Speaker == p.id && w.chance(0.8):
			text := w.personal("clue")
			w.send(w.request(t, p.token, undercover.Clue{Round: v.Round, Turn: v.Turn, Text: text}), func(result engine.Result) {
				w.note("", "clue", t.id, v.Turn, p.id)
				w.noteWritten(t, p, text, result)
			})
		case v.Phase == undercover.PhaseVoting && !slices.Contains(v.Candidates, p.id) && w.chance(0.5):
			target := pick(w, v.Candidates...)
			w.send(w.request(t, p.token, undercover.Suspect{Turn: v.Turn, Target: target}), func(engine.Result) {
				w.note(target, "suspect", t.id, v.Turn, p.id)
			})
		case v.Phase == undercover.PhaseVoting && w.chance(0.5):
			target := pick(w, v.Candidates...)
			w.send(w.request(t, p.token, undercover.Vote{Round: v.Round, Turn: v.Turn, Target: target}), func(engine.Result) {
				w.note(target, "ballot", t.id, v.Turn, p.id)
			})
		}
	}
	// Someone who was added by name has no token, and would hold up a game without timers.
	if w.chance(0.05) {
		step := pick[domain.Command](w, undercover.Skip{Turn: v.Turn}, undercover.CloseVote{Turn: v.Turn}, undercover.OpenVote{Turn: v.Turn})
		w.send(w.request(t, pick(w, t.host, w.anyone(t).token), step), nil)
	}
}

// movePhones has those who were added by name tap it, and the host take some of that back.
func (w *world) movePhones(t *hostedMatch, v undercover.View) {
	for _, seat := range v.Seats {
		switch {
		case seat.Phoneless && (!v.Settings.OnePhone || w.chance(0.3)):
			w.joinWith(t, "", room.Join{Secret: t.secret, Player: seat.PlayerID})
		case seat.Tapped && !w.calm && w.chance(0.3):
			w.send(w.request(t, t.host, room.UndoTap{Player: seat.PlayerID}), nil)
		}
	}
}

// noteWritten leaves out a repeat, which stores nothing, and may come after an erasure.
func (w *world) noteWritten(t *hostedMatch, p *player, text string, result engine.Result) {
	if len(result.Events) > 0 {
		w.noteText(t.id+" "+p.id, text)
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
		w.configure(), match.Here{Player: w.anyone(t).id},
	}
}

func (w *world) rematchUndercover(t *hostedMatch) {
	if v, ok := t.view.(undercover.View); ok && v.Guess != nil {
		w.send(w.request(t, t.host, undercover.AcceptGuess{}), nil)
	}
	if w.chance(0.05) {
		w.send(w.request(t, t.host, undercover.EndEvening{}), nil)
	}
	if w.rand.IntN(14) == 0 {
		rematch := undercover.Rematch{Words: pick(w, nil, nil, w.words()), Lobby: w.chance(0.3), WithoutAway: w.chance(0.5)}
		w.send(w.request(t, pick(w, t.host, w.anyone(t).token), rematch), nil)
	}
}

// undercoverStandings leaves out those who were not dealt in, since they may come and go after the finish.
func undercoverStandings(game match.Game) (string, error) {
	v := game.View(admin, time.Time{}).(undercover.View)
	lines := []string{fmt.Sprint(v.Winner, " ", v.Outcome)}
	for _, s := range v.Seats {
		if slices.Contains(v.Order, s.PlayerID) {
			if v.Guess != nil && v.Guess.Accepted && v.Guess.PlayerID == s.PlayerID {
				// These are the only points that may come after the finish.
				s.Score -= s.Won
				s.Won = 0
			}
			lines = append(lines, fmt.Sprintln(s.PlayerID, s.Role, s.Alive, s.Won, s.Score))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, ""), nil
}

func (w *world) checkUndercoverOutage(t *hostedMatch) {
	for fact, err := range w.factsOf(t.id) {
		w.check(err)
		if fact.Position <= w.outageHead {
			continue
		}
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
	case *undercover.SuspectNamed:
		return loggedMove{e.Player, e.Target, []any{"suspect", stream, e.Turn}}, true
	case *undercover.VoteCast:
		return loggedMove{e.Player, e.Target, []any{"ballot", stream, e.Turn}}, true
	}
	return loggedMove{}, false
}
