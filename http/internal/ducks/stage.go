package ducks

import (
	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/templates"
)

type stageScene struct {
	ducks.View
	Options [4]ducks.Option
	// Field has a state for each dot that stands for the players who started.
	Field []string
	// Before is how many were alive before the last round.
	Before int
}

func stage(v domain.View) templates.Page {
	scene := stageScene{View: v.(ducks.View), Options: ducks.Options}
	if scene.Stage != nil && len(scene.Stage.Survivors) > 0 {
		const mostDots = 120
		survivors := scene.Stage.Survivors
		started := max(1, survivors[0])
		dots := func(players int) int { return (players*min(started, mostDots) + started - 1) / started }
		scene.Before = survivors[max(0, len(survivors)-2)]
		for i := range dots(started) {
			switch {
			case i < dots(scene.Alive):
				scene.Field = append(scene.Field, "in")
			case i < dots(scene.Before) && scene.Phase == ducks.PhaseResults:
				scene.Field = append(scene.Field, "falling")
			default:
				scene.Field = append(scene.Field, "gone")
			}
		}
	}
	return templates.Page{Body: templates.Part{Name: "ducks-stage", Data: scene}, Styles: []string{"ducks/stage.css"}}
}
