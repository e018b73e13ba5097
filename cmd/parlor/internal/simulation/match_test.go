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
	*hostedRoom
	id string
	// view is the host's, from before the current step.
	view match.View
	// over counts the steps since the end, during which people linger.
	over   int
	erased bool
	// claimed has the players who were given a prize.
	claimed map[string]bool
	// standings are as they were first seen.
	standings string
	sighting  sighting
}

func (t *hostedMatch) String() string { return fmt.Sprintf("%+v", t.view) }

func (w *world) view(ref engine.Ref, viewer domain.Viewer) domain.View {
	view, err := engine.View[domain.View](w.t.Context(), w.engine, ref, viewer)
	w.check(err)
	return view
}

func (w *world) playMatches() {
	w.useWebhooks()
	if !w.calm && len(w.matches) < 5 && w.chance(0.2) {
		w.create()
	}
	if !w.calm && w.chance(0.5) {
		w.revisit()
	}
	for _, t := range slices.Clone(w.matches) {
		w.inspect(t)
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
		if !w.calm && w.chance(w.restless) {
			w.changePeople(t)
		}
	}
}

func (w *world) fillLobby(t *hostedMatch, head match.Header) {
	if head.Roll != nil && head.Roll.Open {
		w.answerRoll(t)
	}
	switch {
	case !w.calm && w.chance(0.04):
		w.host(t, match.CallRoll{})
	case w.calm && head.NeedsPlayers > 0:
		w.host(t, room.FillWithBots{Count: head.Bots + head.NeedsPlayers})
	case !w.calm && head.NeedsPlayers > 0 && w.chance(0.1):
		w.host(t, pick[domain.Command](w, room.Lock{Locked: false}, room.ReplaceCode{}, room.SetEntry{Mode: room.EntryOpen}))
	case !w.calm && head.Players < t.size && w.chance(0.8):
		w.join(t)
		w.join(t)
	case w.chance(0.3):
		w.host(t, match.Start{})
	}
}

// linger is what people do after the end.
func (w *world) linger(t *hostedMatch, head match.Header) {
	t.over++
	if head.Next != "" || t.over > 8 {
		w.compareStream(t.id, t.viewers())
		w.matches = slices.DeleteFunc(w.matches, func(other *hostedMatch) bool { return other == t })
	}
	if w.calm {
		return
	}
	switch {
	case len(t.matches) < t.planned && w.chance(0.4):
		w.host(t, w.rematch(t))
	case len(t.matches) >= t.planned && w.chance(0.07):
		w.host(t, room.EraseMatches{Match: pick(w, "", t.id)})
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

// meddle sends any command at any moment, whether or not it fits the game.
func (w *world) meddle(t *hostedMatch) {
	p := w.anyone(t)
	switch w.rand.IntN(17) {
	case 0:
		w.join(t)
	case 1:
		w.host(t, room.ErasePerson{Player: p.id})
	case 2:
		w.host(t, room.EraseMatches{Match: pick(w, t.matches...).id})
		if w.chance(0.15) {
			w.send(engine.Request{To: engine.Latest(t.id), Command: match.TakeDown{}, By: admin}, nil)
		}
	case 3:
		links := room.MakeLinks{Uses: w.rand.IntN(3), References: []string{w.address(w.personal("link"))}}
		w.host(t, pick[domain.Command](w, room.ReplaceCode{}, links))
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
		w.send(w.request(t, p.token, pick[domain.Command](w, match.Start{}, match.Resume{}, match.Cancel{}, match.Rematch{}, room.Leave{})), nil)
	case 9:
		w.changeLook(t)
	case 10:
		w.replaceToken(t)
	case 8:
		w.useCrew(t, p)
	default:
		commands := []domain.Command{
			match.CallRoll{}, match.Here{Player: p.id}, match.ChangeDetails{Details: w.plan().Details},
			match.Pause{}, match.Resume{}, match.Start{}, room.FillWithBots{Count: 1 + w.rand.IntN(4)},
			room.Rename{Player: &p.id, Name: pick(w, "", "Alex", "ALEX", "Sam")},
			room.RuleNames{Clean: new(w.chance(0.5)), Generated: w.chance(0.3), WholeWords: w.chance(0.5), DenyList: []string{pick(w, "zoe", "alex")}},
			match.Schedule{StartingTime: pick(w, time.Time{}, w.now.Add(w.upTo(10*time.Second)))},
		}
		for _, game := range matchGames {
			commands = append(commands, game.meddling(w, t)...)
		}
		request := w.request(t, t.host, pick(w, commands...))
		if w.chance(0.2) {
			request.By = admin
		}
		w.send(request, nil)
	}
}
