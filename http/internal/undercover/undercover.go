// Package undercover is the pages and routes of Undercover.
package undercover

import (
	"slices"

	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

type server struct {
	*lobby.Matches
}

// New makes the game's pages and routes.
func New(matches *lobby.Matches) lobby.Game {
	s := &server{Matches: matches}
	return lobby.Game{
		Game: web.Game{
			Kind:        undercover.Kind.Name,
			Icon:        "mask",
			Path:        lobby.HostPath(undercover.Kind.Name),
			Picture:     templates.Part{Name: "undercover-picture"},
			Routes:      s.routes(),
			Rules:       templates.Part{Name: "undercover-rules"},
			RulesStyles: []string{"undercover/pictures.css"},
			Credits:     templates.Part{Name: "undercover-credits", Data: words.Licences()},
			Stage:       stage,
			Review:      review,
		},
		View:         undercover.View{},
		Phases:       []string{string(undercover.PhaseDescribing), string(undercover.PhaseVoting), string(undercover.PhaseGuessing)},
		RematchBody:  rematchBody{},
		Warnings:     []words.Warning{},
		Request:      func() lobby.Request { return &request{} },
		Play:         play,
		Panel:        panel,
		Options:      options,
		DefaultName:  "undercover.defaultName",
		Land:         s.land,
		FormPath:     "/undercover",
		Trial:        trial,
		TrialBots:    trialBots,
		PlanFields:   func(lobby.Visit) templates.Part { return templates.Part{Name: "undercover-plan"} },
		Rematch:      readRematch,
		Strip:        "undercover-strip",
		StageFollows: true,
		SetupForms:   "settings deck supply",
	}
}

func (s *server) routes() []web.Route {
	return slices.Concat(s.setupRoutes(), s.deckRoutes(), s.moveRoutes(), s.interventionRoutes(), s.revealRoutes(), s.phoneRoutes())
}

// setupRoutes are for what a host does before the deal.
func (s *server) setupRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/settings",
			Access:      web.Host | web.Admin,
			Summary:     "Changes Undercover's settings in the lobby",
			Description: "Fields that are left out stay as they are. With words, which only the host may send, the reply has their warnings.",
			Params:      web.MatchID,
			Handler:     web.Command(s.changeSettings).Takes(web.JSONBody(describedSettingsBody{})),
		},
		{
			Pattern: "GET " + lobby.MatchPath + "/invitation",
			Access:  web.Host | web.Admin,
			Summary: "Draws an Undercover room's code, link and QR code",
			Params:  web.MatchID,
			Handler: web.Page(s.showInvitation).Sends(web.File("text/html", "OK")),
		},
		{
			Pattern: "POST /api/words/check",
			Access:  web.Anyone,
			Summary: "Lists the word rules that a pair seems to break",
			Handler: web.Command(checkWords),
		},
	}
}
