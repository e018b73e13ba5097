package lowball

import (
	"fmt"

	"parlor/domain"
	"parlor/domain/lowball"
	"parlor/projections/replay"
)

var narrator = replay.Narrator{
	Kind:     lowball.Kind,
	Sentence: tell,
	Withheld: map[string]string{"NumberPicked": "A number is picked, and stays secret until the end."},
	Automatic: func(event domain.Event) bool {
		_, finished := event.(*lowball.MatchFinished)
		return finished
	},
}

func tell(h *replay.History, event domain.Event, _ int64) string {
	switch e := event.(type) {
	case *lowball.NumberPicked:
		return fmt.Sprintf("%s picks %d%s.", h.Name(e.Player), e.Number, replay.When(e.Taunt != "", " and says “"+e.Taunt+"”"))
	case *lowball.MatchFinished:
		return replay.Either(e.Winner == "", "Nobody", h.Name(e.Winner)) + " wins."
	}
	return ""
}
