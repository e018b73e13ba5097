package ducks

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// gameName is the game's name in the API and in the log.
const gameName = "ducks"

// The phases of a round.
const (
	PhaseChoosing match.Phase = "choosing"
	PhaseResults  match.Phase = "results"
)

// Game is the state of one match.
type Game struct {
	match.Match
	draw    DrawSealed
	pace    Pace
	prizes  []Prize
	players []player // by Seat.Index
	bots    []*match.Seat
	alive   int

	phase      match.Phase
	round      int
	practice   bool
	roundPace  Pace      // as it was when the round opened
	timerFrom  time.Time // when the phase's timer last started
	counts     Counts    // of the living who have chosen
	last       *Result
	idleRounds int
	survivors  []int // how many were alive at the start, and after each round

	ranking []*match.Seat
	claims  map[string]*match.Seat // by code
	passes  int
}

type player struct {
	ghost bool
	// move is the latest choice, and earlier is the last one of a previous round. Both are
	// kept so that a retry still succeeds after its round has closed.
	move, earlier move
	changes       int
	out           move // without an option if they timed out
	streak        int  // rounds in a row that a ghost would have survived

	rank   int
	prize  int // the Rank of the prize that they hold
	passed bool
	code   string
}

type move struct {
	round  int
	option Option
}

// choiceIn returns the player's choice in a recent round, or "".
func (p *player) choiceIn(round int) Option {
	switch round {
	case p.move.round:
		return p.move.option
	case p.earlier.round:
		return p.earlier.option
	}
	return ""
}

// New returns a match before its first event.
func New(id string) *Game {
	rules := match.Rules{Game: gameName, MinPlayers: 2, MaxPlayers: maxPlayers}
	return &Game{Match: match.New(id, rules), phase: match.PhaseLobby, claims: map[string]*match.Seat{}}
}

func (g *Game) player(id string) *player { return &g.players[g.Seat(id).Index] }

func (g *Game) living(s *match.Seat) bool { return !s.Removed && !g.players[s.Index].ghost }

// Apply implements domain.Game.
func (g *Game) Apply(event domain.Event, at time.Time) {
	g.Match.Apply(event, at)
	switch e := event.(type) {
	case *ChoiceMade:
		g.applyChoice(e)
	case *match.PlayerJoined:
		g.applyJoin(g.Seat(e.Player))
	case *match.PlayersRemoved:
		for _, id := range e.Players {
			g.applyRemoval(g.player(id))
		}
	case *match.MatchStarted:
		g.last, g.survivors = nil, []int{g.alive}
	case *match.MatchResumed:
		g.timerFrom, g.idleRounds = at, 0
	case *match.TimersRestarted:
		g.timerFrom = at
	case *match.TextsErased:
		if e.Player == "" {
			g.erasePrizes()
		}
	case *DrawSealed:
		g.draw = *e
	case *PaceSet:
		g.pace = e.Pace
	case *PrizesOffered:
		g.prizes = slices.Clone(e.Prizes)
	case *RoundOpened:
		g.phase, g.round, g.practice, g.roundPace, g.timerFrom, g.counts = PhaseChoosing, e.Round, e.Practice, g.pace, at, Counts{}
	case *RoundClosed:
		g.applyClose(e, at)
	case *PracticeEnded:
		g.phase, g.practice, g.counts = match.PhaseLobby, false, Counts{}
	case *MatchFinished:
		g.applyFinish(e, at)
	case *PrizeClaimed:
		g.player(e.Player).code, g.claims[e.Code] = e.Code, g.Seat(e.Player)
	case *PrizePassed:
		from := g.player(e.From)
		from.prize, from.passed, g.player(e.To).prize = 0, true, e.Prize
		g.passes++
	}
}

func (g *Game) applyJoin(s *match.Seat) {
	g.players = append(g.players, player{ghost: s.Late})
	if !s.Late {
		g.alive++
	}
	if s.Bot {
		g.bots = append(g.bots, s)
	}
}

func (g *Game) applyRemoval(p *player) {
	if p.ghost {
		return
	}
	g.alive--
	if choice := p.choiceIn(g.round); choice != "" && g.phase == PhaseChoosing {
		*g.counts.of(choice)--
	}
}

func (g *Game) applyChoice(e *ChoiceMade) {
	p := g.player(e.Player)
	if p.move.round == e.Round {
		p.changes++
		if !p.ghost {
			*g.counts.of(p.move.option)--
		}
	} else {
		p.earlier, p.changes = p.move, 0
	}
	p.move = move{e.Round, e.Choice}
	if !p.ghost {
		*g.counts.of(e.Choice)++
	}
}

func (g *Game) applyClose(e *RoundClosed, at time.Time) {
	g.phase, g.timerFrom, g.last = PhaseResults, at, &e.Result
	if e.Practice {
		return
	}
	for i := range g.players {
		p := &g.players[i]
		if choice := p.choiceIn(e.Round); p.ghost && choice != "" && !e.IsOut(choice) {
			p.streak++
		} else {
			p.streak = 0
		}
	}
	for _, id := range e.Eliminated {
		p := g.player(id)
		p.ghost, p.out = true, move{e.Round, p.choiceIn(e.Round)}
	}
	g.alive -= len(e.Eliminated)
	g.survivors = append(g.survivors, g.alive)
	if g.idleRounds++; e.TimedOut < e.Counts.Total() {
		g.idleRounds = 0
	}
}

func (g *Game) applyFinish(e *MatchFinished, at time.Time) {
	g.Finish(at)
	for i, id := range e.Ranking {
		seat, p := g.Seat(id), g.player(id)
		g.ranking, p.rank = append(g.ranking, seat), i+1
		if prize := g.prizeFor(p.rank); prize != nil && !seat.Bot {
			p.prize = prize.Rank
		}
	}
}

func (g *Game) erasePrizes() {
	for i, prize := range g.prizes {
		g.prizes[i] = Prize{Rank: prize.Rank}
	}
}
