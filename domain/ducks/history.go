package ducks

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// Disclose implements match.Game.
func (g *Game) Disclose(event domain.Event) (domain.Event, bool) {
	switch e := event.(type) {
	case *ChoiceMade:
		if e.Round == g.round && g.phase == PhaseChoosing && g.Ending() == "" {
			return &ChoiceMade{Player: e.Player, Round: e.Round, Ghost: e.Ghost}, true
		}
		return e, true
	case *DrawSealed:
		if g.Ending() != match.Finished {
			return &DrawSealed{Commitment: e.Commitment}, true
		}
		return e, true
	case *PrizesOffered:
		shown := &PrizesOffered{Prizes: slices.Clone(e.Prizes), By: e.By}
		for i := range shown.Prizes {
			shown.Prizes[i].Link = ""
			shown.Prizes[i].Secret = ""
			shown.Prizes[i].Secrets = nil
		}
		return shown, true
	case *SecretsCarried:
		shown := &SecretsCarried{}
		for _, p := range e.Prizes {
			shown.Prizes = append(shown.Prizes, Prize{Rank: p.Rank, SecretCount: p.SecretCount})
		}
		return shown, true
	case *PrizeClaimed:
		return &PrizeClaimed{Player: e.Player, Prize: e.Prize, Held: e.Held}, true
	case *MatchFinished:
		shown := *e
		shown.Moves = nil // It only restates the steps before it.
		return &shown, true
	case *PaceSet, *RoundOpened, *RoundClosed, *PracticeEnded, *PrizeReleased, *PrizePassed, *ArrivalsShown:
		return e, true
	}
	return g.Match.Disclose(event)
}

// Audit implements domain.Aggregate.
func (g *Game) Audit(event domain.Event, at time.Time) error {
	if err := g.Match.Audit(event, at); err != nil {
		return err
	}
	switch e := event.(type) {
	case *DrawSealed:
		if g.draw.Seed != "" || hexHash(e.Seed) != e.Commitment {
			return errors.New("the draw's seed is not the one that was committed to")
		}
	case *SecretsCarried:
		if g.Previous() == "" {
			return errors.New("secrets are carried into a room's first match")
		}
		return g.CheckInLobby()
	case *RoundOpened:
		return g.auditOpening(e, at)
	case *ChoiceMade:
		return g.auditChoice(e)
	case *RoundClosed:
		return g.auditClose(e, at)
	case *MatchFinished:
		return g.auditFinish(e, at)
	case *PrizeClaimed:
		if !g.holdsPrize(e.Player, e.Prize) {
			return fmt.Errorf("player %s does not hold the prize for rank %d", e.Player, e.Prize)
		}
	case *PrizeReleased:
		return g.auditRelease(e)
	case *PrizePassed:
		want, err := g.prizePassed(e.From, e.By)
		if err != nil || *want != *e {
			return fmt.Errorf("the prize for rank %d cannot pass from %s to %s", e.Prize, e.From, e.To)
		}
	}
	return nil
}

func (g *Game) holdsPrize(id string, prize int) bool {
	if g.Seat(id) == nil {
		return false
	}
	p := g.player(id)
	return g.mayClaim(p) == nil && p.prize == prize
}

func (g *Game) auditOpening(e *RoundOpened, at time.Time) error {
	inLobby := !g.Started()
	if e.Round != g.round+1 || e.Practice != inLobby || g.inRealRound() || g.decided() {
		return fmt.Errorf("round %d cannot open here", e.Round)
	}
	if e.Absent != g.alive-g.contenders(at) {
		return fmt.Errorf("round %d counts %d players as absent", e.Round, e.Absent)
	}
	if e.Practice {
		return nil
	}
	if g.awaitsCue() && e.By == "" {
		return fmt.Errorf("round %d opens without its cue", e.Round)
	}
	want, fits := g.nextRound(e.By, at).(*RoundOpened)
	if !fits || want.Seconds != e.Seconds {
		return fmt.Errorf("round %d is not as long as the time slot allows", e.Round)
	}
	return nil
}

func (g *Game) auditFinish(e *MatchFinished, at time.Time) error {
	switch {
	case g.CheckInPlay() != nil || g.alive == 0 || e.Draw == g.decided():
		return fmt.Errorf("the match finishes with %d players alive", g.alive)
	case e.Abandoned && !g.drawnWhenIdle(at):
		return errors.New("the draw decides the match as abandoned, but it has no prizes or was not left for a day")
	case e.OutOfTime() && !g.outOfTime(at):
		return errors.New("the draw decides the match before its time slot has run out")
	}
	ranking := g.rank(e.IdleLast)
	ids, indexes := listSeats(ranking)
	switch {
	case !slices.Equal(e.Ranking, ids) || !slices.Equal(e.RankedSeats, indexes):
		return errors.New("the ranking is not the one that the moves and the draw give")
	case !slices.Equal(e.HadPrizes, g.hadPrizes(ranking)):
		return errors.New("the prizes do not pass over those who hold one of the room")
	case e.Moves != nil && !reflect.DeepEqual(e.Moves, g.moveDigest()):
		return errors.New("the digest of the moves is not the one that they give")
	}
	return nil
}

func (g *Game) auditChoice(e *ChoiceMade) error {
	seat := g.Seat(e.Player)
	if seat == nil || seat.Removed || e.Ghost == g.living(seat) {
		return fmt.Errorf("player %s does not stand as the choice says", e.Player)
	}
	if !slices.Contains(Options[:], e.Choice) {
		return fmt.Errorf("%q is not an option", e.Choice)
	}
	return g.mayChoose(g.player(e.Player), e.Round)
}

func (g *Game) auditClose(e *RoundClosed, at time.Time) error {
	due := g.allChose() || match.Due(g.timeUpAt(), at)
	if g.phase != PhaseChoosing || !due {
		return fmt.Errorf("round %d closes before its time", e.Round)
	}
	want := g.outcome()
	if !reflect.DeepEqual(want.Result, e.Result) {
		return fmt.Errorf("the moves give %+v, but the log has %+v", want.Result, e.Result)
	}
	if !slices.Equal(want.Eliminated, e.Eliminated) || !slices.Equal(want.EliminatedSeats, e.EliminatedSeats) {
		return fmt.Errorf("the moves of round %d put other players out than the log has", e.Round)
	}
	return nil
}
