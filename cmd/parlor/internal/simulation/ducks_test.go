package simulation

import (
	"fmt"
	"strings"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
	"parlor/domain/match"
	"parlor/eventstore/engine"
)

var ducksGame = matchGame{
	kind:        ducks.Kind,
	create:      (*world).createDucks,
	play:        (*world).playDucks,
	meddling:    (*world).meddleInDucks,
	afterEnd:    (*world).claimPrizes,
	checkOutage: (*world).checkDucksOutage,
	standings:   ducksStandings,
	move:        ducksMove,
}

var prizes = []ducks.Prize{{Rank: 1, Name: "Cup", Link: "https://example.org/cup"}, {Rank: 2, Name: "Pin", Secrets: []string{"PIN-1", "PIN-2"}}}

func (w *world) createDucks() func(match.Setup) domain.Command {
	pace := ducks.Pace{RoundSeconds: pick(w, 2, 4, 10), ResultSeconds: pick(w, 0, 1, 3), FullRounds: w.chance(0.2)}
	pace.FinishWithinSeconds = pick(w, 0, 0, 15, 60)
	pace.IdleRoundsOut = pick(w, 0, 0, 1, 3)
	pace.CueRounds = w.chance(0.2)
	return func(setup match.Setup) domain.Command {
		return ducks.Create{Setup: setup, Pace: pace, Prizes: prizes}
	}
}

func (w *world) playDucks(t *hostedMatch) {
	v := t.view.(ducks.View)
	if v.Phase == match.PhaseLobby && len(v.Prizes) == 0 && w.chance(0.5) {
		w.host(t, ducks.OfferPrizes{Prizes: prizes})
	}
	if v.AwaitsCue() && w.chance(0.5) {
		w.host(t, ducks.Cue{Round: v.Round + 1})
	}
	if v.Phase != ducks.PhaseChoosing && !w.chance(0.05) {
		return
	}
	for _, p := range t.players {
		if choice := pick(w, ducks.Options[:]...); w.chance(0.5) {
			w.send(w.request(t, p.token, ducks.Choose{Round: v.Round, Choice: string(choice)}), func(engine.Result) {
				w.note(choice, "choice", t.id, v.Round, p.id)
			})
		}
	}
}

func (w *world) meddleInDucks(*hostedMatch) []domain.Command {
	return []domain.Command{
		ducks.Practice{}, duckstest.SetPace(`{"roundSeconds": %v, "fullRounds": %v}`, pick(w, 2, 6), w.chance(0.3)),
		ducks.OfferPrizes{Prizes: []ducks.Prize{{Rank: 1 + w.rand.IntN(3), Name: "Hat"}}},
		duckstest.SetPace(`{"finishWithinSeconds": %v, "idleRoundsOut": %v, "cueRounds": %v}`, pick(w, 0, 30), pick(w, 0, 2), w.chance(0.2)),
		pick[domain.Command](w, ducks.FinishNow{}, ducks.ShowArrivals{Names: true}, ducks.ShowArrivals{}),
	}
}

func (w *world) claimPrizes(t *hostedMatch) {
	switch w.rand.IntN(14) {
	case 0:
		w.host(t, ducks.PassPrize{Player: w.anyone(t).id})
	case 1, 2:
		for _, p := range t.players {
			w.send(w.request(t, p.token, ducks.Claim{}), func(result engine.Result) { w.noteClaim(t, p, result) })
		}
	}
}

func (w *world) noteClaim(t *hostedMatch, p *player, result engine.Result) {
	w.note("", "claim", t.id, p.id)
	if len(result.Events) == 0 {
		return
	}
	if t.claimed[p.id] {
		w.t.Fatalf("%s claims a second prize in %s", p.id, t.id)
	}
	t.claimed[p.id] = true
	claim, ok := result.Events[0].(*ducks.PrizeClaimed)
	if ok && claim.Held && !w.calm && w.chance(0.5) {
		w.host(t, ducks.ReleasePrize{Code: claim.Code})
	}
	if later := t.latest(); later != t && later.view != nil && !later.view.Head().Over() {
		w.seen["prize claimed during a later match"]++
	}
}

// ducksStandings also wants one rank a person, and so one prize.
func ducksStandings(game match.Game) (string, error) {
	all, err := game.(*ducks.Game).Standings(admin)
	if err != nil {
		return "", err
	}
	var lines strings.Builder
	for _, s := range all.Standings {
		if strings.Contains(lines.String(), s.PlayerID) {
			return "", fmt.Errorf("%s has two ranks", s.PlayerID)
		}
		fmt.Fprintln(&lines, s.Rank, s.PlayerID, s.OutIn, s.TimedOut)
	}
	return lines.String(), nil
}

func (w *world) checkDucksOutage(t *hostedMatch) {
	before := t.view.(ducks.View)
	if before.Phase != ducks.PhaseChoosing {
		return
	}
	w.seen["round through an outage"]++
	last := w.view(engine.ID(t.id), admin).(ducks.View).LastRound
	if last != nil && last.Round == before.Round && last.TimedOut > 0 {
		w.t.Fatalf("the outage made ducks in %s: %+v", t.id, last)
	}
}

func ducksMove(stream string, event domain.Event) (loggedMove, bool) {
	switch e := event.(type) {
	case *ducks.ChoiceMade:
		return loggedMove{e.Player, e.Choice, []any{"choice", stream, e.Round}}, true
	case *ducks.PrizeClaimed:
		return loggedMove{e.Player, "", []any{"claim", stream}}, true
	}
	return loggedMove{}, false
}

// rematch is a host's, which in Ducks may come with prizes.
func (w *world) rematch(t *hostedMatch) domain.Command {
	rematch := match.Rematch{Plan: w.plan()}
	if _, isDucks := t.view.(ducks.View); isDucks && w.chance(0.3) {
		return ducks.Rematch{Rematch: rematch, Prizes: prizes}
	}
	return rematch
}
