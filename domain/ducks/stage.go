package ducks

import (
	"slices"
	"time"

	"parlor/domain"
)

// Stage is what a projector shows beyond the public view.
type Stage struct {
	// Survivors is how many were alive at the start and after each of the latest rounds.
	Survivors []int `json:"survivors"`
	// Finalists are the living, once they are few.
	Finalists []Named     `json:"finalists,omitempty"`
	Cast      []Character `json:"cast,omitempty" doc:"The finalists and, between rounds, those who have just gone out, if all of them are few"`
	Podium    []Standing  `json:"podium,omitempty"`
	// Troupe has the ids of all who have been in the Cast, and then of those on the Podium.
	// Whoever goes out stays in it, so that the others keep their costumes.
	Troupe []string `json:"-"`
	Awards
	// Arrivals are the latest to join the lobby, newest first, if NamesArrivals allows it.
	Arrivals      []Named `json:"arrivals,omitempty" doc:"Newest first"`
	NamesArrivals bool    `json:"namesArrivals,omitempty"`
	// SlotLeftMs is what is left of the time slot.
	SlotLeftMs int64 `json:"slotLeftMs,omitempty"`
}

// Character is one of the last few players.
type Character struct {
	Named
	// Chosen says that they chose in the view's round, and Choice what, once it has closed.
	Chosen bool   `json:"chosen,omitempty"`
	Choice Option `json:"choice,omitempty"`
	Out    bool   `json:"out,omitempty"`
}

const (
	// maxFinalists and maxArrivals are how many names a hall can read on a projector.
	maxFinalists = 8
	maxArrivals  = 6
	podiumPlaces = 3
	// survivorRounds keeps the view of a long match small.
	survivorRounds = 40
)

func (g *Game) showArrivals(c ShowArrivals, env domain.Env) (domain.Decision, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	if c.Names == g.namesArrivals {
		return domain.Decision{}, nil
	}
	if err := g.CheckNotOver(); err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(&ArrivalsShown{Names: c.Names, By: host.Role}), nil
}

func (g *Game) stage(now time.Time) *Stage {
	stage := &Stage{
		Survivors:     append([]int{}, g.survivors...),
		Awards:        g.Awards(),
		NamesArrivals: g.namesArrivals,
		SlotLeftMs:    g.slotLeft(now).Milliseconds(),
	}
	if extra := len(stage.Survivors) - survivorRounds; extra > 0 {
		stage.Survivors = slices.Delete(stage.Survivors, 1, 1+extra)
	}
	if g.namesArrivals && g.CheckInLobby() == nil {
		stage.Arrivals = g.arrivals(now)
	}
	if g.Started() && g.alive <= maxFinalists {
		stage.Cast = g.cast()
		stage.Troupe = g.troupe()
	}
	for _, c := range stage.Cast {
		if !c.Out && g.Ending() == "" {
			stage.Finalists = append(stage.Finalists, c.Named)
		}
	}
	for _, seat := range g.ranking[:min(podiumPlaces, len(g.ranking))] {
		place := g.standing(seat)
		place.Reference = "" // It may be an email address.
		stage.Podium = append(stage.Podium, place)
		stage.Troupe = append(stage.Troupe, place.PlayerID)
	}
	return stage
}

func (g *Game) arrivals(now time.Time) []Named {
	var latest []Named
	for _, seat := range slices.Backward(g.Seats) {
		if len(latest) == maxArrivals {
			break
		}
		if !seat.Removed && g.InTime(seat, now) {
			latest = append(latest, named(seat))
		}
	}
	return latest
}

func (g *Game) cast() []Character {
	closed := g.last != nil && g.last.Round == g.round
	withLosers := closed && g.last.Counts.Total() <= maxFinalists
	var cast []Character
	for _, seat := range g.Seats {
		p := &g.players[seat.Index]
		onStage := !p.ghost || (withLosers && p.out.round() == g.round)
		if seat.Removed || !onStage {
			continue
		}
		c := Character{Named: named(seat), Chosen: p.choiceIn(g.round) != "", Out: p.ghost}
		if closed {
			c.Choice = p.choiceIn(g.round)
		}
		cast = append(cast, c)
	}
	return cast
}

// troupe lists the living, and those who went out in rounds that had only a cast's few players.
func (g *Game) troupe() []string {
	firstRound := g.round + 1
	if g.last != nil {
		firstRound = g.last.Round + 1
	}
	for i := g.roundsPlayed() - 1; i >= 0 && g.survivors[i] <= maxFinalists; i-- {
		firstRound--
	}
	var ids []string
	for _, seat := range g.Seats {
		p := &g.players[seat.Index]
		if !seat.Removed && (!p.ghost || p.out.round() >= firstRound) {
			ids = append(ids, named(seat).PlayerID)
		}
	}
	return ids
}
