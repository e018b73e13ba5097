package lowball

import (
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// PhasePicking lasts from the start to the end.
const PhasePicking match.Phase = "picking"

// View is a match as one viewer may see it.
type View struct {
	match.Header
	Picks []PickView `json:"picks,omitempty"`
	// MayPick says that the game waits for the viewer.
	MayPick bool `json:"mayPick,omitempty"`
}

// PickView is one player's move. Until the end only they see its number.
type PickView struct {
	Name   string `json:"name"`
	Taunt  string `json:"taunt,omitempty"`
	Number int    `json:"number,omitempty" doc:"Until the end only in its player's view"`
	Won    bool   `json:"won,omitempty"`
}

// Mark implements domain.View.
func (v View) Mark() domain.Mark { return v.MarkAt("") }

// View implements domain.Aggregate.
func (g *Game) View(viewer domain.Viewer, now time.Time) domain.View {
	who := g.Identify(viewer)
	phase := match.PhaseLobby
	if g.Started() {
		phase = PhasePicking
	}
	v := View{Header: g.Header(who, phase, g.closesAt, now), MayPick: g.CheckInPlay() == nil && g.awaits(who.Seat)}
	for _, seat := range g.Seats {
		pick, picked := g.picks[seat.ID]
		if !picked || seat.Removed {
			continue
		}
		shown := PickView{Name: seat.Name(), Taunt: pick.Taunt, Won: seat.ID == g.winner}
		if v.Over() || seat == who.Seat {
			shown.Number = pick.Number
		}
		v.Picks = append(v.Picks, shown)
	}
	return v
}

// Disclose implements match.Game. The host may be playing, so picks wait for the end.
func (g *Game) Disclose(event domain.Event) (domain.Event, bool) {
	switch event.(type) {
	case *NumberPicked, *MatchFinished:
		return event, g.Ending() != ""
	}
	return g.Match.Disclose(event)
}
