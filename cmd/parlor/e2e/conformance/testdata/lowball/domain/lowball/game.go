package lowball

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

const (
	maxNumber      = 1_000_000
	maxTauntLength = 80
	pickingTime    = time.Minute
)

// Game is the state of one match.
type Game struct {
	match.Match
	picks    map[string]NumberPicked // by player
	closesAt time.Time
	winner   string
}

func newGame(m match.Match) match.Game {
	return &Game{Match: m, picks: map[string]NumberPicked{}}
}

// Create opens a match.
type Create struct {
	domain.IsCommand
	match.Setup
}

// Pick is a player's move. It is final.
type Pick struct {
	domain.IsCommand
	Number int
	Taunt  string
}

// Decide implements domain.Aggregate.
func (g *Game) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case Create:
		events, err := g.Create(c.Setup, env)
		return domain.Emit(events...), err
	case Pick:
		return g.pick(c, env.By)
	}
	return g.Match.Decide(cmd, env)
}

func (g *Game) pick(c Pick, by domain.Viewer) (domain.Decision, error) {
	seat, err := g.AsPlayer(by)
	if err != nil {
		return domain.Decision{}, err
	}
	taunt, err := domain.CleanLine("taunt", c.Taunt, maxTauntLength)
	if err != nil {
		return domain.Decision{}, err
	}
	picked := NumberPicked{Player: seat.ID, Number: c.Number, Taunt: taunt}
	if g.picks[seat.ID] == picked {
		return domain.Decision{}, nil // A repeat changes nothing, and succeeds.
	}
	if err := g.checkPick(&picked); err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(&picked), nil
}

// checkPick serves both Decide and Audit. It reads no text, since texts can be erased.
func (g *Game) checkPick(e *NumberPicked) error {
	if err := g.CheckInPlay(); err != nil {
		return err
	}
	if e.Number < 1 || e.Number > maxNumber {
		return domain.BadField("number", "refusal.lowballNumberRange", "Most", maxNumber)
	}
	if !g.awaits(g.Seat(e.Player)) {
		return domain.Refuse(domain.Conflict, "refusal.lowballNoPick")
	}
	return nil
}

// awaits reports whether a seat has yet to pick. Bots and latecomers only watch.
func (g *Game) awaits(seat *match.Seat) bool {
	return seat != nil && !seat.Bot && !seat.Late && !seat.Removed && g.picks[seat.ID].Number == 0
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(event domain.Event, at time.Time) {
	change := g.Match.Apply(event, at)
	if change.Ignored {
		return
	}
	for _, seat := range change.Unseated {
		delete(g.picks, seat.ID) // If they come back, it is as a latecomer.
	}
	if change.Erased {
		g.forgetTaunts(slices.Collect(maps.Keys(g.picks)))
	}
	switch e := event.(type) {
	case *match.MatchStarted, *match.MatchResumed, *match.TimersRestarted:
		g.closesAt = at.Add(pickingTime)
	case *NumberPicked:
		g.picks[e.Player] = *e
	case *MatchFinished:
		g.winner = e.Winner
		g.Finish(at)
		for _, player := range slices.Sorted(maps.Keys(g.picks)) {
			g.Credit(player, room.Tally{Played: 1})
		}
		if e.Winner != "" {
			g.Credit(e.Winner, room.Tally{Wins: 1})
		}
	case *room.PeopleErased:
		g.forgetTaunts(e.Players)
	}
}

// forgetTaunts follows an erasure. The vault is wiped for us, but this copy in memory is ours to wipe.
func (g *Game) forgetTaunts(players []string) {
	for _, player := range players {
		if pick, picked := g.picks[player]; picked {
			pick.Taunt = ""
			g.picks[player] = pick
		}
	}
}

// Deadline implements domain.Aggregate.
func (g *Game) Deadline() time.Time {
	switch {
	case g.CheckInPlay() != nil:
		return match.Earliest(g.AbandonedAt(), g.StartsAt())
	case !slices.ContainsFunc(g.Seats, g.awaits):
		return g.ChangedAt // Everyone has picked, so the end is due at once.
	}
	return g.closesAt
}

// Expire implements domain.Aggregate.
func (g *Game) Expire(env domain.Env) domain.Decision {
	if cancelled, due := g.Abandon(env.Now); due {
		return cancelled
	}
	if dismissed, due := g.DismissBots(env.Now); due {
		return dismissed
	}
	if !g.Started() {
		return domain.Emit(&match.MatchStarted{})
	}
	return domain.Emit(&MatchFinished{Winner: g.lowestAlone()})
}

// lowestAlone is the player with the lowest number that nobody else picked, or "".
func (g *Game) lowestAlone() (winner string) {
	pickers := map[int][]string{}
	for player, pick := range g.picks {
		pickers[pick.Number] = append(pickers[pick.Number], player)
	}
	lowest := maxNumber + 1
	for number, players := range pickers {
		if len(players) == 1 && number < lowest {
			lowest = number
			winner = players[0]
		}
	}
	return winner
}

// Audit implements domain.Aggregate.
func (g *Game) Audit(event domain.Event, at time.Time) error {
	var err error
	switch e := event.(type) {
	case *NumberPicked:
		err = g.checkPick(e)
	case *MatchFinished:
		err = g.CheckInPlay()
		if e.Winner != g.lowestAlone() {
			err = fmt.Errorf("the winner is %q, not %q", g.lowestAlone(), e.Winner)
		}
	}
	return cmp.Or(g.Match.Audit(event, at), err)
}
