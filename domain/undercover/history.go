package undercover

import "parlor/domain"

// Disclose implements match.Game. It does not know who reads, so it shows a
// judge no more than a playing host: words, roles, suspects, a guess's text and uncounted votes wait for the end.
func (g *Game) Disclose(event domain.Event) (domain.Event, bool) {
	shown := true
	switch e := event.(type) {
	case *WordsSupplied, *WordsChosen, *WordDealt, *SuspectNamed:
		shown = g.Ending() != ""
	case *VoteCast:
		ballot := g.turnAt(e.Turn)
		isCounted := ballot != nil && ballot.closed != nil
		shown = isCounted || g.Ending() != ""
	case *GuessMade:
		if g.Ending() == "" {
			event = &GuessMade{Turn: e.Turn, Player: e.Player, Right: e.Right}
		}
	case *DeckSupplied:
		event = &DeckSupplied{Size: e.Size, By: e.By}
	case *RoomCarried:
		event = &RoomCarried{Scores: e.Scores}
	case *SettingsChosen, *DeckPassedOn, *HostSeated, *DealOpened, *RoundOpened, *ClueAsked, *ClueGiven, *TurnSkipped,
		*ClueStruck, *BallotOpened, *BallotClosed, *RoundClosed, *PlayerDropped, *MatchFinished,
		*CategoriesChosen, *CluesEnded, *PlayersLeftOut, *PlayerReturned, *GuessAsked, *GuessMissed,
		*WordShown, *PhonePassed, *VoteCalled, *GuessAccepted, *EveningEnded:
		// These hold no secret.
	default:
		return g.Match.Disclose(event)
	}
	if !shown {
		return nil, false
	}
	return event, true
}
