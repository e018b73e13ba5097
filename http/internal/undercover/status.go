package undercover

import (
	"html/template"

	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/templates/locale"
)

// This file says how a game stands, in the words that phones and the shared screen both use.

// mostNamedVoters is how many of those who have yet to vote are named. More are only counted.
const mostNamedVoters = 5

// plain words a message that has no markup.
func plain(l *locale.Language, id string, values ...any) template.HTML {
	return template.HTML(template.HTMLEscapeString(l.Say(id, values...))) //nolint:gosec // It is escaped.
}

// markup words a message that has markup or names a player. Like Say, it shows a faulty message as its id.
func markup(l *locale.Language, id string, values ...any) template.HTML {
	html, err := l.HTML(id, values...)
	if err != nil {
		return plain(l, id)
	}
	return html
}

// Kicker is the small line above the headline: which game and round this is.
func (s scene) Kicker(l *locale.Language) template.HTML {
	var game template.HTML
	if s.Number > 1 {
		game = plain(l, "undercover.gameNumber", "Number", s.Number) + " · "
	}
	round := plain(l, "common.round", "Number", s.Round)
	switch {
	case s.Over():
		return game + plain(l, "undercover.theEnd")
	case s.Round == 0:
		return game + plain(l, "undercover.lobby")
	case s.Ballot == 2:
		return game + round + " · " + plain(l, "undercover.tieBreak")
	case s.Deal > 1 && s.Round == 1:
		return game + round + " · " + plain(l, "undercover.newWords")
	}
	return game + round
}

// Headline says what the game is waiting for, or who has won.
func (s scene) Headline(l *locale.Language) template.HTML {
	switch {
	case s.Phase == match.PhaseLobby && s.NeedsPlayers > 0:
		return plain(l, "undercover.needsPlayers", "Count", s.NeedsPlayers)
	case len(s.YetToTap()) > 0 && s.Me != nil:
		return plain(l, "undercover.othersTap")
	case len(s.YetToTap()) > 0:
		return plain(l, "undercover.tapYourNames")
	case s.Podium:
		return plain(l, "undercover.podium")
	case s.Phase == match.PhaseLobby:
		return plain(l, "undercover.ready")
	case s.Phase == match.PhasePaused:
		return plain(l, "undercover.paused")
	case s.Phase == match.PhaseCancelled:
		return plain(l, "undercover.cancelled")
	case s.Holder != nil:
		return markup(l, "undercover.getsPhone", "Name", s.Holder.Name)
	case s.Phase == undercover.PhaseDescribing:
		return s.clueHeadline(l)
	case s.Phase == undercover.PhaseVoting:
		return plain(l, "undercover.whoIsIt")
	case s.Phase == undercover.PhaseGuessing && s.Guesser != nil && s.Guesser.Me:
		return plain(l, "undercover.lastChance")
	case s.Phase == undercover.PhaseGuessing:
		return plain(l, "undercover.whiteGuesses")
	}
	return s.WhoWon(l)
}

func (s scene) clueHeadline(l *locale.Language) template.HTML {
	switch {
	case len(s.ToSpeak) == 0:
		return plain(l, "undercover.dealing")
	case s.Speaking == nil:
		return markup(l, "undercover.speaksFirst", "Name", s.ToSpeak[0].Name)
	case s.Speaking.Me:
		return plain(l, "undercover.yourTurn")
	case s.Settings.Spoken:
		return markup(l, "undercover.isSpeaking", "Name", s.Speaking.Name)
	}
	return markup(l, "undercover.isThinking", "Name", s.Speaking.Name)
}

// WhoWon names the winning side of a finished game.
func (s scene) WhoWon(l *locale.Language) template.HTML {
	switch {
	case s.Winner == undercover.Normal:
		return plain(l, "undercover.majorityWins")
	case s.Winner == undercover.White:
		return plain(l, "undercover.whiteWins")
	case s.Winner == "":
		return plain(l, "undercover.nobodyWins")
	case s.Winner == undercover.Undercover && s.MrWhite != nil && s.MrWhite.Won > 0:
		return plain(l, "undercover.bothWin")
	}
	return plain(l, "undercover.undercoverWins", "Count", s.Undercovers)
}

// Detail is the line below the headline.
func (s scene) Detail(l *locale.Language) template.HTML {
	switch {
	case s.Podium:
		return plain(l, "undercover.scoreAfter", "Number", s.Number)
	case s.Phase == match.PhaseLobby:
		return s.lobbyDetail(l)
	case s.Phase == match.PhasePaused:
		return plain(l, "undercover.clockStopped")
	case s.Phase == match.PhaseCancelled:
		return s.whyCancelled(l)
	case s.Holder != nil:
		return plain(l, "undercover.lookAway")
	case s.Phase == undercover.PhaseDescribing:
		return s.clueDetail(l)
	case s.Phase == undercover.PhaseVoting && s.MyVote != nil:
		return markup(l, "undercover.youVoted", "Name", s.MyVote.Name) + " " + s.voteDetail(l)
	case s.Phase == undercover.PhaseVoting && s.MySuspect != nil:
		return markup(l, "undercover.youSuspect", "Name", s.MySuspect.Name) + " " + s.voteDetail(l)
	case s.Phase == undercover.PhaseVoting:
		return s.voteDetail(l)
	case s.Phase == undercover.PhaseGuessing:
		return s.guessDetail(l)
	case s.Me != nil && s.Me.Won > 0:
		return "<b>" + plain(l, "undercover.youWin", "Count", s.Me.Won) + "</b> " + s.WhyFinished(l)
	}
	return s.WhyFinished(l)
}

func (s scene) lobbyDetail(l *locale.Language) template.HTML {
	switch {
	case s.RemainingMs != 0:
		return markup(l, "undercover.startsIn")
	case len(s.YetToTap()) > 0:
		return markup(l, "undercover.yetToTap", "Names", s.YetToTap().Names(l))
	case s.Settings.Judge && !s.WordsReady:
		return plain(l, "undercover.deckDeals")
	}
	return plain(l, "undercover.playersHere", "Count", s.Players)
}

func (s scene) clueDetail(l *locale.Language) template.HTML {
	switch {
	case len(s.ToSpeak) == 0:
		return ""
	case s.Speaking == nil && s.Ballot == 2:
		return markup(l, "undercover.oneMoreClue", "Names", s.ToSpeak.Names(l))
	case s.Speaking == nil:
		return plain(l, "undercover.inThisOrder")
	case s.White:
		return plain(l, "undercover.dealHadWhite", "Count", s.Undercovers)
	}
	return plain(l, "undercover.otherWordDealt", "Count", s.Undercovers, "Players", len(s.Table))
}

func (s scene) voteDetail(l *locale.Language) template.HTML {
	switch {
	case s.Settings.OnePhone:
		return plain(l, "undercover.voteAloud")
	case s.Restarted && s.MyVote == nil:
		return plain(l, "undercover.voteRestarted") + " " + plain(l, "undercover.countYetToVote", "Count", len(s.YetToVote))
	case len(s.YetToVote) > mostNamedVoters, s.Me != nil && !s.Me.Voted:
		// A list of names would lose lines as votes come in, and so move the choices under a voter's finger.
		return plain(l, "undercover.countYetToVote", "Count", len(s.YetToVote))
	}
	return markup(l, "undercover.yetToVote", "Names", s.YetToVote.Names(l))
}

func (s scene) guessDetail(l *locale.Language) template.HTML {
	switch {
	case s.Guesser == nil:
		return ""
	case s.Guesser.Me:
		return plain(l, "undercover.youMayWin")
	}
	return markup(l, "undercover.whiteMayWin", "Name", s.Guesser.Name)
}

func (s scene) whyCancelled(l *locale.Language) template.HTML {
	switch s.Reason {
	case match.Abandoned:
		return plain(l, "undercover.abandoned")
	case match.NobodyLeft:
		return plain(l, "undercover.nobodyLeft")
	case match.TakenDown:
		return plain(l, "control.takenDown")
	default:
		return plain(l, "undercover.hostEnded")
	}
}

// WhyFinished says which rule ended the game, and names a removal that brought it about.
func (s scene) WhyFinished(l *locale.Language) template.HTML {
	if s.Leaver != nil {
		return markup(l, "undercover.endedByRemoval", "Name", s.Leaver.Name) + " " + s.outcome(l)
	}
	return s.outcome(l)
}

func (s scene) outcome(l *locale.Language) template.HTML {
	switch s.Outcome {
	case undercover.WhiteGuessed:
		return plain(l, "undercover.whiteGuessed")
	case undercover.NoUndercoverLeft:
		return plain(l, "undercover.noUndercoverLeft")
	case undercover.FinalThree:
		return plain(l, "undercover.finalThree")
	case undercover.NoNormalLeft:
		return plain(l, "undercover.noNormalLeft")
	default:
		return plain(l, "undercover.stalemate")
	}
}

// Verdict says what came of a vote.
func (t sceneTally) Verdict(l *locale.Language) template.HTML {
	switch {
	case t.Out != nil:
		return markup(l, "undercover.isOut", "Name", t.Out.Name)
	case t.Tied:
		return plain(l, "undercover.tie")
	case t.Aloud:
		return plain(l, "undercover.nobodyOut")
	case len(t.Rows) > 0:
		return plain(l, "undercover.tiedAgain")
	}
	return plain(l, "undercover.noVotes")
}

// WhyWatching tells a player why they have no part just now. It is empty if they
// have one, or if something else on the page says it.
func (p playPage) WhyWatching(l *locale.Language) string {
	switch {
	case p.You == nil, p.HoldsPhone():
		return ""
	case p.You.Status == undercover.Removed:
		return l.Say("undercover.youRemoved")
	case p.Over() || p.MayGuess() || p.AmAway():
		return ""
	case p.Settings.OnePhone:
		return l.Say("undercover.onHostsPhone")
	case p.You.Status == undercover.Out:
		return l.Say("undercover.youOut")
	case p.You.Status == undercover.Waiting && p.cameLate:
		return l.Say("undercover.youLate")
	case p.You.Status == undercover.Waiting:
		return l.Say("undercover.youReturned")
	}
	return ""
}

// TableHeading is the heading above the list of players.
func (p playPage) TableHeading(l *locale.Language) string {
	switch {
	case p.Deal == 0:
		return l.Say("undercover.atTable")
	case p.Settings.Spoken && p.Over():
		return l.Say("undercover.whoWas")
	case p.Settings.Spoken:
		return l.Say("undercover.order")
	case p.Over():
		return l.Say("undercover.whoSaid")
	}
	return l.Say("undercover.cluesSoFar")
}

// Mascot names the icon beside the headline.
func (p playPage) Mascot() string {
	switch {
	case p.Podium, p.Me != nil && p.Me.Won > 0, p.Me == nil && p.Winner != "":
		return "trophy"
	case p.Me != nil && !p.Me.Alive:
		return "ghost"
	case p.Phase == undercover.PhaseVoting:
		return "ballot"
	}
	return "mask"
}

// stepIn is the button with which a player moves a stalled game on. Label is a message's id.
type stepIn struct {
	Route     string
	Label     string
	NeedsTurn bool
}

// StepIn is the button for the present phase.
func (p playPage) StepIn() stepIn {
	switch p.Phase {
	case match.PhaseLobby:
		return stepIn{Route: "start", Label: "undercover.startWithoutHost"}
	case match.PhasePaused:
		return stepIn{Route: "resume", Label: "undercover.resumeGame"}
	case undercover.PhaseVoting:
		return stepIn{Route: "close-vote", Label: "undercover.closeVote", NeedsTurn: true}
	default:
		return stepIn{Route: "skip", Label: "undercover.skipTurn", NeedsTurn: true}
	}
}
