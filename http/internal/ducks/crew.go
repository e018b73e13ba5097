package ducks

import (
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/http/internal/lobby"
	"parlor/templates"
)

// crewPanel is drawn from the view alone, which has no prize's secret.
func crewPanel(v lobby.Visit, role match.Role) templates.Page {
	view := v.View.(ducks.View)
	data := panelPage{View: view, API: "/api/matches/" + view.ID, Options: ducks.Options, NextRound: view.Round + 1}
	return templates.Page{Body: templates.Part{Name: "ducks-crew-" + string(role), Data: data}, Styles: []string{"ducks/panel.css"}}
}
