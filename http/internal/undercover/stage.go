package undercover

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/templates"
)

// This file chooses the one thing that the shared screen shows.

func stage(v domain.View) templates.Page {
	view := v.(undercover.View)
	view.You = nil // A stage speaks to the room, whoever opened it.
	return templates.Page{
		Body: templates.Part{Name: "undercover-stage", Data: newScene(view)},
		Styles: []string{
			"undercover/play.css",
			"undercover/cast.css",
			"undercover/pictures.css",
			"undercover/stage.css",
			"undercover/moment.css",
		},
		Scripts: []string{"undercover/stage.js"},
	}
}

// The most players that stand in one row, and that stand at all. More are listed.
const (
	mostInARow   = 8
	mostStanding = 14
)

// Crowding is the class that sizes the line-up.
func (s scene) Crowding() string {
	switch {
	case len(s.Table) > mostStanding:
		return "throng"
	case len(s.Table) > mostInARow:
		return "crowd"
	}
	return "few"
}

// ShowsClues reports whether the line-up fills the screen, each with their last clue, for the room to vote on.
func (s scene) ShowsClues() bool { return s.Phase == undercover.PhaseVoting && s.Holder == nil }

// spotlight is one character in the middle of the screen, with their clue if they have just given one.
type spotlight struct {
	Player *scenePlayer
	Clue   *sceneClue
}

// Spotlight is nil if the moment is nobody's.
func (s scene) Spotlight() *spotlight {
	switch {
	case s.Phase == match.PhasePaused:
		return nil
	case s.Holder != nil:
		return &spotlight{Player: s.Holder}
	case s.Phase == undercover.PhaseGuessing && s.Guesser != nil:
		return &spotlight{Player: s.Guesser}
	case len(s.ToSpeak) == 0:
		return nil
	}
	if said := s.justSaid(); said != nil {
		return said
	}
	return &spotlight{Player: s.ToSpeak[0]}
}

// justSaid is the typed clue of the turn before this one, or nil.
func (s scene) justSaid() *spotlight {
	for _, p := range s.Table {
		if clue := p.LastClue(); clue != nil && clue.Turn == s.Turn-1 && clue.Text != "" {
			return &spotlight{Player: p, Clue: clue}
		}
	}
	return nil
}

// FreshNews is the last vote's result, until somebody has spoken since.
func (s scene) FreshNews() *sceneTally {
	if s.News == nil || s.Over() {
		return nil
	}
	round := s.Rounds[len(s.Rounds)-1]
	for _, clue := range round.Clues {
		if round.Round > s.News.Round || (clue.TieBreak && s.News.Tied) {
			return nil
		}
	}
	return s.News
}

// Culprits are the undercovers and Mr. White, at the end.
func (s scene) Culprits() group {
	return s.Table.where(func(p *scenePlayer) bool { return s.Over() && p.Role != undercover.Normal })
}
