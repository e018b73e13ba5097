package undercover

import (
	"slices"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// PlayersLeftOut keeps those who were away at a rematch out of its deal. They keep their seats and scores.
type PlayersLeftOut struct {
	Players []string `json:"players"`
}

// PlayerReturned ends an absence. Before the deal it also lets the player into it.
type PlayerReturned struct {
	Player string    `json:"player"`
	By     room.Role `json:"by"`
}

// missesUntilAway is how many turns and votes in a row a player misses to count as away.
const missesUntilAway = 2

func (g *Game) isAway(player string) bool { return g.misses[player] >= missesUntilAway }

// awaited lists the players whom the open turn or ballot is waiting for.
func (t *table) awaited() []string {
	if t.step == voting {
		return filter(t.alive, func(id string) bool { return t.votes[id] == "" })
	}
	return without([]string{t.speaker, t.guesser}, "")
}

// waitsOnlyForTheAway reports whether nobody who is present is holding the game up.
func (g *Game) waitsOnlyForTheAway() bool {
	awaited := g.table.awaited()
	return !g.Paused && len(awaited) > 0 && len(filter(awaited, g.isAway)) == len(awaited)
}

// applyAway must see an event before the table does, which forgets who was awaited.
func (g *Game) applyAway(event domain.Event) {
	switch e := event.(type) {
	case *TurnSkipped:
		// A spoken clue needs no tap, so its timer says nothing of the speaker.
		timedOut := !e.hasActor()
		if !timedOut || !g.settings.Spoken {
			g.countMisses(e.Actor)
		}
	case *BallotClosed:
		g.countMisses(e.Actor)
	case *ClueGiven:
		delete(g.misses, e.Player)
	case *VoteCast:
		delete(g.misses, e.Player)
	case *GuessMade:
		delete(g.misses, e.Player)
	case *PlayersLeftOut:
		g.leftOut = e.Players
		for _, id := range e.Players {
			g.misses[id] = missesUntilAway
		}
	case *PlayerReturned:
		delete(g.misses, e.Player)
		if !g.Started() {
			g.leftOut = without(g.leftOut, e.Player)
		}
	case *DealOpened:
		g.leftOut = without(g.leftOut, e.Order...)
	}
}

// countMisses counts a miss for everyone whom play was waiting for, bots apart.
func (g *Game) countMisses(actor Actor) {
	for _, id := range g.table.awaited() {
		switch {
		case g.Seat(id).Bot:
		case actor.By == room.ByPlayer:
			// A player steps in only after a long wait, so one miss is enough.
			g.misses[id] = missesUntilAway
		default:
			g.misses[id]++
		}
	}
	delete(g.misses, actor.ByPlayer)
}

// sitsOut reports whether a seat has no part in this match's deal.
func (g *Game) sitsOut(s *match.Seat) bool {
	if g.Ending() != "" && slices.Contains(g.table.order, s.ID) {
		return false // Their result stands, even if they have gone and come back.
	}
	return s.Late || slices.Contains(g.leftOut, s.ID)
}

// awaySeats lists who is away, apart from the viewer, who evidently is not.
func (g *Game) awaySeats(v domain.Viewer) []string {
	var away []string
	for _, s := range g.Seats {
		if !s.Removed && g.isAway(s.ID) && s != g.Identify(v).Seat {
			away = append(away, s.ID)
		}
	}
	return away
}

// comeBack answers the roll, and ends the absence of a player who counts as away.
// A page that lies open is no sign that its player is back.
func (g *Game) comeBack(c match.Here, env domain.Env) ([]domain.Event, error) {
	answered, err := g.Match.Decide(c, env)
	if err != nil {
		return nil, err
	}
	seat, by, err := g.Answering(c.Player, env.By)
	switch {
	case err != nil:
		return nil, err
	case c.Automatic || !g.isAway(seat.ID):
		return answered.Events, nil
	case g.rematchBy != "":
		return nil, domain.ErrMoved
	}
	return append(answered.Events, &PlayerReturned{Player: seat.ID, By: by}), nil
}
