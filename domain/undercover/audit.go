package undercover

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// Audit implements domain.Aggregate. It reads no text, since texts can be erased.
func (g *Game) Audit(event domain.Event, at time.Time) error {
	if err := g.Match.Audit(event, at); err != nil {
		return err
	}
	if _, ofRoom := event.(room.Event); ofRoom && g.Ending() != "" {
		return nil
	}
	if due := g.table.due(); due != nil {
		return checkEqual(event, due)
	}
	if g.table.step == dealing {
		return g.auditDealing(event)
	}
	t := &g.table
	switch e := event.(type) {
	case *SettingsChosen, *WordsSupplied, *DeckSupplied, *RoomCarried, *CategoriesChosen:
		return g.CheckInLobby()
	case *DealOpened:
		return g.auditDeal(e, at)
	case *ClueGiven:
		want := &ClueGiven{
			Round:    t.round,
			Turn:     t.turn,
			Player:   t.speaker,
			Spoken:   e.Spoken && g.settings.Spoken,
			Text:     e.Text,
			Language: e.Language,
		}
		return cmp.Or(g.checkStep(describing, 0), checkEqual(e, want))
	case *TurnSkipped:
		return cmp.Or(g.checkStep(describing, 0), checkEqual(e, t.skip(e.Actor)), g.auditActor(e.Actor, at))
	case *ClueStruck:
		if err := g.CheckInPlay(); err != nil {
			return err
		}
		want, err := g.clueStruck(e.Turn, e.By)
		if err != nil {
			return err
		}
		return checkEqual(e, want)
	case *VoteCast:
		want := &VoteCast{Round: t.round, Turn: t.turn, Player: e.Player, Target: e.Target, Language: e.Language}
		return cmp.Or(g.checkStep(voting, 0), checkEqual(e, want), g.checkAlive(e.Player), t.checkVote(e.Player, e.Target))
	case *BallotClosed:
		return cmp.Or(g.checkStep(voting, 0), checkEqual(e, t.closeBallot(e.Actor)), g.auditActor(e.Actor, at))
	case *WordsChosen, *WordDealt, *RoundOpened, *ClueAsked, *BallotOpened, *RoundClosed, *PlayerDropped, *MatchFinished, *GuessAsked:
		return fmt.Errorf("the rules do not call for %s here", e.EventType())
	}
	return g.auditOptions(event, at)
}

// auditOptions checks the events of spoken clues, absences, Mr. White, suspects, the podium and one phone.
func (g *Game) auditOptions(event domain.Event, at time.Time) error {
	t := &g.table
	switch e := event.(type) {
	case *CluesEnded:
		return cmp.Or(g.checkStep(describing, 0), checkEqual(e, t.endClues(e.Actor)), g.checkMayEndClues(e.Actor))
	case *PlayersLeftOut:
		if slices.ContainsFunc(e.Players, func(id string) bool { return !seated(g.Seat(id)) }) {
			return errors.New("someone is left out who has no seat")
		}
		return g.CheckInLobby()
	case *PlayerReturned:
		if !g.isAway(e.Player) {
			return errors.New("a player returns who was not away")
		}
	case *GuessMade:
		want := &GuessMade{Turn: t.turn, Player: t.guesser, Right: e.Right, Text: e.Text}
		return cmp.Or(g.checkStep(guessing, 0), checkEqual(e, want))
	case *GuessMissed:
		return cmp.Or(g.checkStep(guessing, 0), checkEqual(e, t.skip(e.Actor)), g.auditActor(e.Actor, at))
	case *SuspectNamed:
		return cmp.Or(g.checkStep(voting, 0), checkEqual(e, g.suspectNamed(e.Player, e.Target)), g.checkSuspect(e.Player, e.Target))
	case *GuessAccepted:
		return cmp.Or(g.checkAcceptance(), checkEqual(e, g.guessAccepted(e.By)))
	case *EveningEnded:
		return g.checkPodium()
	case *WordShown:
		return cmp.Or(g.CheckInPlay(), g.checkLook(e.Player), checkEqual(e, g.wordShown(e.Player, e.Language)))
	case *PhonePassed:
		return cmp.Or(g.CheckInPlay(), checkEqual(e, &PhonePassed{Player: g.phone.holder}))
	case *VoteCalled:
		want := &VoteCalled{Round: t.round, Turn: t.turn, Out: e.Out}
		return cmp.Or(g.checkStep(voting, 0), checkEqual(e, want), g.checkCall(e.Out))
	}
	return nil
}

func checkEqual(got, want domain.Event) error {
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("the log has %s where the rules give %s", describe(got), describe(want))
	}
	return nil
}

// describe keeps vault texts out of an audit's report.
func describe(e domain.Event) string {
	if _, vaulted := e.(domain.Vaulted); vaulted {
		return e.EventType()
	}
	return fmt.Sprintf("%s%+v", e.EventType(), reflect.ValueOf(e).Elem())
}

// auditActor allows for stored times being coarser than the clock that decided.
func (g *Game) auditActor(actor Actor, at time.Time) error {
	at = at.Add(time.Millisecond)
	if !actor.hasActor() && !match.Due(g.timeUpAt(), at) {
		return errors.New("a turn runs out before its time")
	}
	return g.checkIntervention(actor, at)
}

func (g *Game) auditDeal(e *DealOpened, at time.Time) error {
	players := g.playersToDeal(at)
	switch {
	case e.Deal != g.table.deal+1:
		return fmt.Errorf("deal %d follows deal %d", e.Deal, g.table.deal)
	case !slices.Equal(slices.Sorted(slices.Values(e.Order)), slices.Sorted(slices.Values(players))):
		return errors.New("the speaking order is not the seated players")
	case len(players) < MinPlayers || e.Undercovers != g.settings.undercoversAmong(len(players)):
		return fmt.Errorf("%d undercovers among %d players do not fit the settings", e.Undercovers, len(players))
	case e.White != g.settings.whiteAmong(len(players)):
		return errors.New("the deal and the settings disagree about Mr. White")
	}
	return g.CheckInPlay()
}

// auditDealing checks the words and then the roles of a deal that has opened.
func (g *Game) auditDealing(event domain.Event) error {
	t := &g.table
	if chosen, ok := event.(*WordsChosen); ok && len(g.dealt) < t.deal {
		switch {
		case chosen.Deck == "" && !g.settings.Judge, chosen.Deck != "" && chosen.Deck != g.settings.Deck:
			return errors.New("the words come from neither the match's deck nor a judge")
		case !chosen.Reshuffled && slices.Contains(g.used[chosen.Deck], chosen.Place):
			return errors.New("a pair comes again before its deck is used up")
		}
		return nil
	}
	dealt, ok := event.(*WordDealt)
	if !ok || len(g.dealt) < t.deal || dealt.Player != t.order[len(t.roles)] {
		return fmt.Errorf("%s is out of place in a deal", event.EventType())
	}
	quota := map[Role]int{Undercover: t.undercovers, Normal: len(t.order) - t.undercovers}
	if t.white {
		quota[Normal]--
		quota[White] = min(1, len(t.roles)) // He is never first.
	}
	if len(t.side(t.order, dealt.Role)) >= quota[dealt.Role] {
		return fmt.Errorf("too many players are dealt the role %q", dealt.Role)
	}
	return nil
}

// AuditSuccessor implements domain.Predecessor: a rematch takes over the players' scores.
func (g *Game) AuditSuccessor(event domain.Event) error {
	carried, ok := event.(*RoomCarried)
	if !ok {
		return g.Match.AuditSuccessor(event)
	}
	for _, s := range g.Seats {
		if !s.Removed && g.scores[s.ID] != carried.Scores[s.ID] {
			return errors.New("the room's scores do not carry on from the match before")
		}
	}
	return nil
}
