package replay

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/lowball"
)

var lowballNarrator = narrator{
	game:     lowball.Kind.Name,
	sentence: (*History).tellLowball,
	withheld: map[string]string{"NumberPicked": "A number is picked, and stays secret until the end."},
}

func (h *History) tellLowball(event domain.Event, _ int64) string {
	switch e := event.(type) {
	case *lowball.NumberPicked:
		return fmt.Sprintf("%s picks %d%s.", h.name(e.Player), e.Number, when(e.Taunt != "", " and says “"+e.Taunt+"”"))
	case *lowball.MatchFinished:
		return either(e.Winner == "", "Nobody", h.name(e.Winner)) + " wins."
	}
	return ""
}
