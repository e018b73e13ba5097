package ducks

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

var rules = match.Rules{Game: "ducks", MinPlayers: 2, MaxPlayers: maxPlayers, MaxTrustedPlayers: maxTrustedPlayers, Crowd: Crowd}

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
	carried []Prize // spare secrets of earlier matches
	// prizesVersion is the version at which the prizes last changed.
	prizesVersion int64
	players       []player // by Seat.Index
	bots          []*match.Seat
	alive         int

	namesArrivals bool
	played        time.Duration // from the start to the latest event, without pauses and outages
	autoPaused    bool
	runs          moveRuns

	phase      match.Phase
	round      int
	practice   bool
	sittingOut int       // how many of the living were absent as a practice round opened
	roundPace  Pace      // as it was when the round opened, with the round's real length
	timerFrom  time.Time // when the phase's timer last started
	counts     Counts    // of the living who have chosen
	last       *Result
	idleRounds int   // in a row in which nobody chose
	survivors  []int // how many were alive at the start, and after each round

	ranking []*match.Seat
	winners map[int]int            // how many won each prize, by its Rank
	claims  map[string]*match.Seat // by code
	passes  int                    // how often a prize was passed on
	finish  MatchFinished
}

// player is kept small, since a match may have a million.
type player struct {
	move     move  // the latest choice
	earlier  move  // the last choice of a previous round, so that a retry succeeds after its round has closed
	out      move  // without an option if they timed out
	changes  int32 // of mind, in the round of move
	streak   int32 // rounds in a row that a ghost would have survived
	idle     int32 // rounds in a row without a choice, while alive
	survived int32 // rounds, once they are out

	ghost   bool
	outIdle bool // out for being idle alone
	played  bool // chose in a real round while alive
	passed  bool
	// unreleased marks a claim that was held, and that the host has not released.
	unreleased bool

	rank  int
	prize int // the Rank of the prize that they hold
	place int // among that prize's winners, from 0, which picks their secret
	code  string
}

// narrow fits a number into a player's field.
func narrow(number int) int32 { return int32(number) } //nolint:gosec // They count rounds, and no match has billions.

// move is a round with an option or none, in one number.
type move int32

// moveOptions must never change, because a MoveDigest stores moves as these numbers.
var moveOptions = [...]Option{"", Rock, Paper, Scissors, Duck}

func newMove(round int, option Option) move {
	return move(narrow(round*len(moveOptions) + slices.Index(moveOptions[:], option)))
}

func (m move) round() int     { return int(m) / len(moveOptions) }
func (m move) option() Option { return moveOptions[int(m)%len(moveOptions)] }

// choiceIn returns the player's choice in a recent round, or "".
func (p *player) choiceIn(round int) Option {
	switch round {
	case p.move.round():
		return p.move.option()
	case p.earlier.round():
		return p.earlier.option()
	}
	return ""
}

// timedOut reports whether the player is out without having chosen.
func (p *player) timedOut() bool { return p.ghost && p.out.option() == "" }

func newGame(m match.Match) match.Game {
	return &Game{Match: m, phase: match.PhaseLobby, claims: map[string]*match.Seat{}}
}

func (g *Game) player(id string) *player { return &g.players[g.Seat(id).Index] }

func (g *Game) living(s *match.Seat) bool { return !s.Removed && !g.players[s.Index].ghost }

// Apply implements domain.Aggregate.
func (g *Game) Apply(event domain.Event, at time.Time) {
	played := g.playedAt(at)
	change := g.Match.Apply(event, at)
	if change.Ignored {
		return
	}
	// The log cannot say when an outage began, so all the time since the event before counts as one.
	if _, outage := event.(*match.TimersRestarted); !outage {
		g.played = played
	}
	g.follow(change)
	g.runs.count(event)
	switch e := event.(type) {
	case *ChoiceMade:
		g.applyChoice(e)
		g.NoteActivity(at)
	case *match.MatchStarted:
		g.last = nil
		g.survivors = []int{g.alive}
	case *match.MatchPaused:
		g.autoPaused = e.By == ""
	case *ArrivalsShown:
		g.namesArrivals = e.Names
	case *match.MatchResumed:
		g.timerFrom = at
		g.idleRounds = 0
	case *match.TimersRestarted:
		g.timerFrom = at
	case *DrawSealed:
		g.draw = *e
	case *PaceSet:
		g.pace = e.Pace
		g.NoteActivity(at)
	case *PrizesOffered:
		g.NotePrizes(len(e.Prizes) > 0)
		g.prizes = clonePrizes(e.Prizes)
		g.prizesVersion = g.Version()
	case *SecretsCarried:
		g.carried = clonePrizes(e.Prizes)
	case *RoundOpened:
		g.applyOpening(e, at)
	case *RoundClosed:
		g.applyClose(e, at)
	case *PracticeEnded:
		g.phase = match.PhaseLobby
		g.practice = false
		g.counts = Counts{}
	case *MatchFinished:
		g.applyFinish(e, at)
	case *PrizeClaimed:
		g.player(e.Player).code = e.Code
		g.player(e.Player).unreleased = e.Held
		g.claims[e.Code] = g.Seat(e.Player)
	case *PrizeReleased:
		g.player(e.Player).unreleased = false
		g.MarkSeat(g.Seat(e.Player))
	case *PrizePassed:
		g.applyPass(e)
	}
}

// follow takes in what an event did to the seats and the texts.
func (g *Game) follow(change match.Change) {
	g.players = slices.Grow(g.players, len(change.Seated))
	for _, seat := range change.Seated {
		g.applyJoin(seat)
	}
	for _, seat := range change.Unseated {
		g.applyRemoval(&g.players[seat.Index])
	}
	for _, seat := range change.Absent {
		g.players[seat.Index].ghost = true
		g.alive--
	}
	if change.Erased {
		g.erasePrizes()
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
	choice := p.choiceIn(g.round)
	if choice != "" && g.phase == PhaseChoosing {
		*g.counts.of(choice)--
	}
}

func (g *Game) applyOpening(e *RoundOpened, at time.Time) {
	if e.By != "" {
		g.NoteActivity(at)
	}
	g.phase = PhaseChoosing
	g.round = e.Round
	g.practice = e.Practice
	g.sittingOut = e.Absent
	g.roundPace = g.pace
	g.roundPace.RoundSeconds = cmp.Or(e.Seconds, g.pace.RoundSeconds)
	g.timerFrom = at
	g.counts = Counts{}
}

func (g *Game) applyChoice(e *ChoiceMade) {
	p := g.player(e.Player)
	if p.move.round() == e.Round {
		p.changes++
		if !p.ghost {
			*g.counts.of(p.move.option())--
		}
	} else {
		p.earlier = p.move
		p.changes = 0
	}
	p.move = newMove(e.Round, e.Choice)
	if !p.ghost {
		*g.counts.of(e.Choice)++
		p.played = p.played || !g.practice
	}
}

// applyClose settles each player's fate. The script ducks/fate.js does the same for
// its own player, and duckstest/fates.json holds the two to the same cases.
func (g *Game) applyClose(e *RoundClosed, at time.Time) {
	g.phase = PhaseResults
	g.timerFrom = at
	g.last = &e.Result
	if e.Practice {
		return
	}
	losing := e.Losing()
	for i := range g.players {
		g.players[i].countRound(e.Round, losing)
	}
	for _, seat := range e.Losers(&g.Match) {
		p := &g.players[seat.Index]
		p.goOut(&e.Result)
		p.survived = narrow(g.roundsPlayed())
	}
	g.alive -= e.LoserCount()
	g.survivors = append(g.survivors, g.alive)
	if e.TimedOut < e.Counts.Total() {
		g.idleRounds = 0
	} else {
		g.idleRounds++
	}
}

// countRound extends or ends a ghost's streak, and a living player's run of idle rounds.
func (p *player) countRound(round int, losing map[Option]Cause) {
	choice := p.choiceIn(round)
	switch {
	case p.ghost && choice != "" && losing[choice] == "":
		p.streak++
	case p.ghost:
		p.streak = 0
	case choice == "":
		p.idle++
	default:
		p.idle = 0
	}
}

func (p *player) goOut(result *Result) {
	p.ghost = true
	p.out = newMove(result.Round, p.choiceIn(result.Round))
	p.outIdle = p.timedOut() && !result.IsOut(Duck)
	p.idle = 0
}

// roundsPlayed counts the real rounds that have closed.
func (g *Game) roundsPlayed() int { return len(g.survivors) - 1 }

func (g *Game) applyFinish(e *MatchFinished, at time.Time) {
	g.Finish(at)
	g.finish = *e
	g.finish.Moves = nil
	if e.Moves != nil {
		g.restoreMoves(e.Moves)
	}
	g.winners = map[int]int{}
	passedOver := 0 // Both lists are in order of rank.
	for i, seat := range e.Ranked(&g.Match) {
		g.ranking = append(g.ranking, seat)
		p := &g.players[seat.Index]
		p.rank = i + 1
		if passedOver < len(e.HadPrizes) && e.HadPrizes[passedOver] == seat.ID {
			passedOver++
		} else if prize := g.prizeFor(p.rank - passedOver); prize != nil && !seat.Bot {
			p.prize = prize.Rank
			p.place = g.winners[prize.Rank]
			g.winners[prize.Rank]++
		}
		g.Credit(seat.ID, g.tallyOf(p))
	}
}

func (g *Game) tallyOf(p *player) room.Tally {
	tally := room.Tally{Played: 1, Points: g.roundsPlayed()}
	if p.ghost {
		tally.Points = int(p.survived)
	}
	if p.rank == 1 {
		tally.Wins = 1
	}
	if p.prize != 0 {
		tally.Prizes = 1
	}
	return tally
}

func (g *Game) applyPass(e *PrizePassed) {
	from := g.player(e.From)
	from.prize = 0
	from.passed = true
	delete(g.claims, from.code)
	from.code = ""
	from.unreleased = false
	to := g.player(e.To)
	to.prize = e.Prize
	to.place = from.place
	g.passes++
	g.Credit(e.From, room.Tally{Prizes: -1})
	g.Credit(e.To, room.Tally{Prizes: 1})
	g.MarkSeat(g.Seat(e.From))
	g.MarkSeat(g.Seat(e.To))
}

func (g *Game) erasePrizes() {
	g.carried = nil
	for i, prize := range g.prizes {
		g.prizes[i] = Prize{Rank: prize.Rank}
	}
}

// Clone implements domain.Cloner, while the match is in play.
func (g *Game) Clone() (domain.Aggregate, bool) {
	if !g.Started() || g.Ending() != "" {
		return nil, false
	}
	c := *g
	c.CopyFrom(&g.Match)
	c.prizes = clonePrizes(g.prizes)
	c.players = slices.Clone(g.players)
	c.survivors = slices.Clone(g.survivors)
	c.runs.long = slices.Clone(g.runs.long)
	c.claims = maps.Clone(g.claims)
	c.bots = slices.Clone(g.bots)
	for i, bot := range g.bots {
		c.bots[i] = c.Seats[bot.Index]
	}
	return &c, true
}
