package undercover

import (
	"cmp"
	"fmt"
	"slices"

	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/lobby"
	"parlor/templates"
)

// playPage is a scene with what a player or the host can do in it.
type playPage struct {
	scene
	API      string
	Recovery string
	// ControlLink is for the host to save.
	ControlLink string
	// LastGame is the match before this one, for the host and for those who were in it.
	LastGame string
	// InControl is set on the control page, which has some buttons of its own.
	InControl bool
	// Judging is set for the judge, and Hosting for the host whether judge or not.
	Judging bool
	Hosting bool
	// Early makes dealing ask first.
	Early bool
	// IdleInMs is how long until the viewer may step in, and Stalled says that they may.
	IdleInMs int64
	Stalled  bool
	// AskedToLook says that the Holder has the phone for another look, which counts only once they hold the card.
	AskedToLook bool
	// ownCategories are those of the host's own deck.
	ownCategories []string
	// cameLate says that the viewer first sat down after the deal. Whoever else waits was here before, and is back.
	cameLate bool
}

func newPlayPage(v lobby.Visit) playPage {
	view := v.View.(undercover.View)
	p := playPage{scene: newScene(view), API: "/api/matches/" + view.ID, Recovery: v.Recovery, Hosting: v.Who().Host}
	p.ControlLink = v.ControlLink
	p.Early = v.Early()
	if p.HoldsPhone() {
		// Everyone gets this phone, and the code would give them the host's own seat.
		p.Recovery = ""
	}
	p.Judging = p.Hosting && view.Settings.Judge && p.Me == nil
	seat := v.Who().Seat
	p.cameLate = seat != nil && seat.Late && seat.Comeback == 0 && !seat.MissedStart()
	if view.Host != nil || (seat != nil && seat.PlayedBefore()) {
		p.LastGame = view.Previous
	}
	if view.Phase == match.PhaseLobby {
		p.ownCategories = v.Game.(*undercover.Game).OwnCategories(v.Viewer)
	}
	p.lendPhone(v.Query.Get("look"))
	if p.mayStepIn() {
		p.Stalled = !v.Now.Before(view.IdleAt)
		if !p.Stalled {
			// IdleAt is cut to the millisecond, so the button waits for the next one.
			p.IdleInMs = view.IdleAt.Sub(v.Now).Milliseconds() + 1
		}
	}
	return p
}

// lendPhone shows the covered card of a player who has forgotten their word.
func (p *playPage) lendPhone(player string) {
	asking := p.Living().where(func(other *scenePlayer) bool { return other.PlayerID == player })
	inRound := p.Step == undercover.PhaseDescribing || p.Step == undercover.PhaseVoting
	if len(asking) > 0 && inRound && p.HoldsPhone() {
		p.Holder = cmp.Or(p.Holder, asking[0])
		p.AskedToLook = p.Holder == asking[0]
	}
}

// Path is the page's address, without a query.
func (p playPage) Path() string {
	if p.InControl {
		return "/control/" + p.ID
	}
	return "/play/" + p.ID
}

// mayStepIn reports whether the viewer is a player who could move a stalled game on.
func (p playPage) mayStepIn() bool {
	if p.Me == nil || !p.Me.Alive || p.Over() || p.Host != nil || p.Settings.OnePhone || p.Trial {
		return false
	}
	switch p.Phase {
	case undercover.PhaseDescribing:
		return !p.Me.Speaking && !p.Settings.Spoken
	case match.PhaseLobby:
		return len(p.Table) >= undercover.MinPlayers && len(p.YetToTap()) == 0
	default:
		return true
	}
}

// IdleClock is IdleInMs in minutes and seconds.
func (p playPage) IdleClock() string {
	seconds := p.IdleInMs / 1000
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// The forms for moves stay through a pause, with whatever has been typed into them.

// MayClue reports whether the viewer has a turn to take.
func (p playPage) MayClue() bool { return p.Me != nil && p.Me.Speaking }

// MayVote reports whether the open ballot is waiting for the viewer.
func (p playPage) MayVote() bool {
	return p.Step == undercover.PhaseVoting && p.Me != nil && p.Me.Alive && !p.Me.Voted && !p.Settings.OnePhone
}

// MaySuspect reports whether the viewer is out, and has yet to name a suspect in the open ballot.
func (p playPage) MaySuspect() bool {
	isOut := p.You != nil && p.You.Status == undercover.Out
	return p.Step == undercover.PhaseVoting && isOut && p.MySuspect == nil && !p.Settings.OnePhone
}

// MayAcceptGuess reports whether the viewer can give Mr. White the points of a wrong guess.
func (p playPage) MayAcceptGuess() bool {
	isWrong := p.Guess != nil && p.Guess.Result == undercover.Wrong && p.Guesser.Won == 0 && !p.Guesser.Removed
	return isWrong && p.Host != nil && p.Phase == match.PhaseFinished && p.Next == ""
}

// MayPlayAgain reports whether the viewer can open the next game.
func (p playPage) MayPlayAgain() bool {
	if p.Host != nil {
		return !p.Host.Erased
	}
	return p.You != nil && p.You.Status != undercover.Removed && p.Phase == match.PhaseFinished && !p.Podium
}

// MayGuess reports whether the viewer types Mr. White's guess.
func (p playPage) MayGuess() bool {
	return p.Step == undercover.PhaseGuessing && (p.Guesser.Me || p.HoldsPhone())
}

// TeachesRules reports whether the page says how to play. A trial has no lobby to read that in.
func (p playPage) TeachesRules() bool {
	return p.Phase == match.PhaseLobby || (p.Trial && !p.Over())
}

// HasMove reports whether the game is waiting for the viewer.
func (p playPage) HasMove() bool { return p.MayClue() || p.MayVote() || p.MayGuess() || p.MaySuspect() }

// MayOpenVote reports whether the viewer can end a round of spoken clues.
func (p playPage) MayOpenVote() bool {
	dealtIn := p.Me != nil && !p.Me.Removed && p.You.Status != undercover.Waiting
	return p.Phase == undercover.PhaseDescribing && p.Settings.Spoken && !p.Settings.OnePhone && (dealtIn || p.Host != nil)
}

// HoldsPhone reports whether this is the one phone that everybody shares.
func (p playPage) HoldsPhone() bool { return p.Hosting && p.Settings.OnePhone }

// AmAway reports whether the viewer counts as away.
func (p playPage) AmAway() bool {
	return p.You != nil && slices.ContainsFunc(p.AwaySeats(), func(s *scenePlayer) bool { return s.PlayerID == p.You.PlayerID })
}

// Strikable lists the clues that the host can strike, newest first.
func (p playPage) Strikable() []sceneClue {
	var clues []sceneClue
	for _, player := range p.Table {
		clues = append(clues, player.Clues...)
	}
	clues = slices.DeleteFunc(clues, func(c sceneClue) bool { return c.Skipped || c.Struck })
	slices.SortFunc(clues, func(a, b sceneClue) int { return b.Turn - a.Turn })
	return clues
}

// Warnings are the word rules that the judge's words seem to break.
func (p playPage) Warnings() []words.Warning {
	if !p.Judging || p.Words == nil {
		return nil
	}
	return words.Check(p.Words.Normal, p.Words.Undercover)
}

// Form fills in the lobby's settings.
func (p playPage) Form() settingsForm {
	return settingsForm{Settings: p.Settings, Own: deckChoice{ID: "custom", Size: p.OwnDeck, Categories: p.ownCategories}}
}

func (p playPage) withTemplate(template string) templates.Page {
	page := templates.Page{
		Body:    templates.Part{Name: template, Data: p},
		Styles:  []string{"undercover/play.css", "undercover/cast.css", "undercover/pictures.css", "undercover/moment.css"},
		Scripts: []string{"undercover/play.js"},
	}
	if p.Hosting {
		page.Scripts = append(page.Scripts, "undercover/phone.js")
	}
	if p.Host != nil {
		page.Styles = append(page.Styles, "undercover/host.css")
		page.Scripts = append(page.Scripts, "undercover/host.js", "undercover/deck.js")
	}
	return page
}

func play(v lobby.Visit) templates.Page {
	page := newPlayPage(v).withTemplate("undercover-play")
	page.Bare = true
	return page
}

func panel(v lobby.Visit) templates.Page {
	p := newPlayPage(v)
	p.InControl = true
	return p.withTemplate("undercover-panel")
}
