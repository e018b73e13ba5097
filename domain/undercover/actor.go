package undercover

import (
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Actor says who stepped in. It is empty when the server did.
type Actor struct {
	By room.Role `json:"by,omitempty"`
	// ByPlayer is the player's id, if By is room.ByPlayer.
	ByPlayer string `json:"byPlayer,omitempty"`
}

func (a Actor) hasActor() bool { return a.By != "" }

// theServer is the actor of what a timer or the rules bring about.
var theServer = Actor{}

// actor checks who may try to skip a turn, or to open or close a vote.
func (g *Game) actor(v domain.Viewer) (Actor, error) {
	host, err := g.Room.AsHost(v)
	if err == nil {
		return Actor{By: host.Role}, nil
	}
	if g.Identify(v).Seat == nil {
		return Actor{}, err
	}
	return g.playerActor(v)
}

// starter checks who may try to start or resume, which a stage hand may too.
func (g *Game) starter(v domain.Viewer) (Actor, error) {
	by, err := g.Room.AsStage(v)
	if err == nil {
		return Actor{By: by}, nil
	}
	if g.Identify(v).Seat == nil {
		return Actor{}, err
	}
	return g.playerActor(v)
}

func (g *Game) playerActor(v domain.Viewer) (Actor, error) {
	seat, err := g.AsPlayer(v)
	if err != nil {
		return Actor{}, err
	}
	return Actor{By: room.ByPlayer, ByPlayer: seat.ID}, nil
}

// checkIntervention lets the host do what keeps a game moving, and players too once it has stalled.
func (g *Game) checkIntervention(actor Actor, now time.Time) error {
	if actor.By != room.ByPlayer {
		return nil
	}
	if g.Started() {
		if err := g.checkAlive(actor.ByPlayer); err != nil {
			return err
		}
	}
	switch {
	case !now.Before(g.idleAt()):
		return nil
	case g.waitsOnlyForTheAway():
		return domain.Refuse(domain.Forbidden, "refusal.hostOnlyUntilAway")
	}
	return domain.Refuse(domain.Forbidden, "refusal.hostOnlyUntilIdle")
}
