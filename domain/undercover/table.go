package undercover

import (
	"maps"
	"slices"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// step is where play stands. Between commands it is only ever undealt, describing,
// voting, guessing or over: from the other steps the rules move on by themselves.
type step int

const (
	undealt step = iota
	dealing
	betweenRounds
	betweenTurns
	describing
	voting
	counted  // a ballot is closed, and its round is not
	guessDue // Mr. White is out, and has not been asked for his guess
	guessing
	over
)

// table is the state of play: who is alive, who speaks and how they voted. It is
// small, so that a decision can try its events on a copy.
type table struct {
	step  step
	deal  int
	round int
	turn  int
	// ballot is 1, or 2 from a tie to the end of its round.
	ballot       int
	undercovers  int
	emptyRounds  int  // rounds in a row that put nobody out
	white        bool // Mr. White was dealt
	guessedRight bool
	aloud        bool // clues are spoken
	heard        bool // the deal has had a clue

	order   []string // everyone in the deal; the lists below keep this order
	alive   []string
	removed []string
	roles   map[string]Role
	standby map[string]int // each player's WordDealt.Standby
	speaker string
	guesser string   // Mr. White, from being voted out to the end of his guess
	queue   []string // who speaks after the speaker
	leaders []string // of the round's last closed ballot
	votes   map[string]string
}

// withConsequences returns the events, followed by all that the rules then demand. It
// works on a copy of the table.
func (t table) withConsequences(events ...domain.Event) []domain.Event {
	t.roles = maps.Clone(t.roles)
	t.standby = maps.Clone(t.standby)
	t.votes = maps.Clone(t.votes)
	for _, e := range events {
		t.apply(e)
	}
	for {
		e := t.due()
		if e == nil {
			return events
		}
		t.apply(e)
		events = append(events, e)
	}
}

// due is the event that the rules demand next, or nil while play waits for someone.
func (t *table) due() domain.Event {
	if t.step == undealt || t.step == dealing || t.step == over {
		return nil
	}
	if leaving := among(t.alive, t.removed); len(leaving) > 0 {
		return &PlayerDropped{Round: t.round, Player: leaving[0], Role: t.roles[leaving[0]]}
	}
	// Mr. White has his guess before any ending.
	if t.step == guessDue {
		return &GuessAsked{Round: t.round, Turn: t.turn + 1, Player: t.guesser}
	}
	if t.step == guessing {
		return nil
	}
	if end := t.ending(); end != nil {
		return end
	}
	switch {
	case t.step == betweenRounds:
		return &RoundOpened{Round: t.round + 1}
	case t.step == betweenTurns && t.nextSpeaker() != "":
		return &ClueAsked{Round: t.round, Turn: t.turn + 1, Player: t.nextSpeaker(), TieBreak: t.ballot == 2}
	case t.step == betweenTurns:
		return &BallotOpened{Round: t.round, Turn: t.turn + 1, Ballot: t.ballot, Candidates: t.candidates()}
	case t.step == voting && len(t.votes) == len(t.alive):
		return t.closeBallot(theServer)
	case t.step == counted && len(t.leaders) == 1:
		return &RoundClosed{Round: t.round, Out: t.leaders[0], Role: t.roles[t.leaders[0]]}
	case t.step == counted:
		return &RoundClosed{Round: t.round}
	}
	return nil
}

// nextSpeaker is empty if the vote is next. Mr. White never gives the first clue.
// Passing over him alone would show who he is, so a first speaker who gives none
// is always replaced by a secret lot. With too few left for that to hide him, nobody is asked.
func (t *table) nextSpeaker() string {
	switch {
	case len(t.queue) == 0:
		return ""
	case t.heard || t.queue[0] == t.order[0] || len(t.side(t.alive, White)) == 0:
		return t.queue[0]
	case len(t.queue) < fewestForLot:
		return ""
	}
	withWords := t.side(t.queue, Normal, Undercover)
	return slices.MinFunc(withWords, func(a, b string) int { return t.standby[a] - t.standby[b] })
}

// ending is the event that ends the match, or nil while it goes on.
func (t *table) ending() domain.Event {
	hidden := len(t.side(t.alive, Undercover, White))
	switch {
	case t.guessedRight:
		return t.win(WhiteGuessed, whitePoints, White)
	case len(t.alive) == 0:
		return &match.MatchCancelled{Reason: match.NobodyLeft}
	case t.emptyRounds == maxEmptyRounds:
		return &MatchFinished{Outcome: Stalemate}
	case len(t.alive) == len(t.order):
		// Nobody wins before someone is out, so three players get their vote.
		return nil
	case hidden == 0:
		return t.win(NoUndercoverLeft, normalPoints, Normal)
	case len(t.alive) <= finalPlayers:
		return t.win(FinalThree, undercoverPoints, Undercover, White)
	case hidden == len(t.alive):
		return t.win(NoNormalLeft, undercoverPoints, Undercover, White)
	}
	return nil
}

// win is a win for the first of the roles, which the others share.
func (t *table) win(outcome Outcome, points int, roles ...Role) *MatchFinished {
	return &MatchFinished{
		Outcome: outcome,
		Winner:  roles[0],
		Winners: without(t.side(t.order, roles...), t.removed...),
		Points:  points,
	}
}

// side returns those of the players who have one of the roles.
func (t *table) side(players []string, roles ...Role) []string {
	return filter(players, func(id string) bool { return slices.Contains(roles, t.roles[id]) })
}

// candidates are the tied players in a revote, and otherwise all the living.
// If removals leave only one of the tied, the revote is open to all again.
func (t *table) candidates() []string {
	if tied := among(t.alive, t.leaders); t.ballot == 2 && len(tied) > 1 {
		return tied
	}
	return slices.Clone(t.alive)
}

// closeBallot counts the votes of the open ballot.
func (t *table) closeBallot(actor Actor) *BallotClosed {
	closed := &BallotClosed{
		Round:   t.round,
		Turn:    t.turn,
		Ballot:  t.ballot,
		Missing: len(t.alive) - len(t.votes),
		Actor:   actor,
	}
	if len(t.votes) == 0 {
		return closed
	}
	closed.Counts = map[string]int{}
	most := 0
	for _, target := range t.votes {
		closed.Counts[target]++
		most = max(most, closed.Counts[target])
	}
	closed.Leaders = filter(t.alive, func(id string) bool { return closed.Counts[id] == most })
	return closed
}

func (t *table) endClues(actor Actor) *CluesEnded {
	return &CluesEnded{Round: t.round, Turn: t.turn, Actor: actor}
}

// skip passes over the speaker, or over Mr. White's guess.
func (t *table) skip(actor Actor) domain.Event {
	if t.step == guessing {
		return &GuessMissed{Turn: t.turn, Player: t.guesser, Actor: actor}
	}
	return &TurnSkipped{Round: t.round, Turn: t.turn, Player: t.speaker, Actor: actor}
}

func (t *table) isAlive(player string) bool { return slices.Contains(t.alive, player) }

// apply never writes into a list, because copies of the table and events share them.
func (t *table) apply(event domain.Event) {
	switch e := event.(type) {
	case *SettingsChosen:
		t.aloud = e.Spoken
	case *DealOpened:
		*t = table{
			step:        dealing,
			deal:        e.Deal,
			turn:        t.turn,
			undercovers: e.Undercovers,
			white:       e.White,
			order:       e.Order,
			alive:       e.Order,
			roles:       map[string]Role{},
			standby:     map[string]int{},
			aloud:       t.aloud,
		}
	case *WordDealt:
		t.roles[e.Player] = e.Role
		t.standby[e.Player] = e.Standby
		if len(t.roles) == len(t.order) {
			t.step = betweenRounds
		}
	case *room.PlayersRemoved:
		t.removed = slices.Concat(t.removed, among(t.order, e.Players))
		if t.step == guessing && slices.Contains(e.Players, t.guesser) {
			t.step = betweenRounds
			t.guesser = ""
		}
	case *PlayerDropped:
		t.alive = without(t.alive, e.Player)
		t.queue = without(t.queue, e.Player)
		// Everyone votes afresh. Asking only those who had voted for this
		// player would show who they are.
		if t.step == voting || t.speaker == e.Player {
			t.endTurn()
		}
	case *MatchFinished, *match.MatchCancelled:
		t.endTurn()
		t.step = over
		t.guesser = ""
	default:
		t.applyToClues(event)
		t.applyToVote(event)
	}
}

// applyToClues takes a round from its opening to its last clue.
func (t *table) applyToClues(event domain.Event) {
	switch e := event.(type) {
	case *RoundOpened:
		t.step = betweenTurns
		t.round = e.Round
		t.ballot = 1
		t.queue = t.alive
		t.leaders = nil
	case *ClueAsked:
		t.step = describing
		t.turn = e.Turn
		t.speaker = e.Player
		t.queue = without(t.queue, e.Player)
	case *ClueGiven:
		t.heard = true
		t.endTurn()
	case *TurnSkipped:
		// A spoken clue needs no tap, so its timer may run out after it was said.
		timedOut := !e.hasActor()
		if t.aloud && timedOut {
			t.heard = true
		}
		t.endTurn()
	case *CluesEnded:
		t.queue = nil
		t.heard = true
		t.endTurn()
	case *ClueStruck:
		if e.Again {
			// The struck player speaks next, and then whoever was interrupted.
			yetToSpeak := append([]string{t.speaker}, t.queue...)
			t.queue = append([]string{e.Player}, without(yetToSpeak, e.Player, "")...)
			t.endTurn()
		}
	}
}

// applyToVote takes a round from its ballot to its end, and through Mr. White's guess.
func (t *table) applyToVote(event domain.Event) {
	switch e := event.(type) {
	case *BallotOpened:
		t.step = voting
		t.turn = e.Turn
		t.queue = nil
		t.votes = map[string]string{}
	case *VoteCast:
		t.votes[e.Player] = e.Target
	case *BallotClosed:
		t.step = counted
		t.leaders = e.Leaders
		t.votes = nil
		if len(e.Leaders) > 1 && e.Ballot == 1 {
			t.step = betweenTurns
			t.ballot = 2
			t.queue = e.Leaders
		}
	case *VoteCalled:
		t.step = counted
		t.leaders = without([]string{e.Out}, "")
		t.votes = nil
	case *RoundClosed:
		t.step = betweenRounds
		t.alive = without(t.alive, e.Out)
		t.emptyRounds++
		if e.Out != "" {
			t.emptyRounds = 0
		}
		if e.Role == White {
			t.step = guessDue
			t.guesser = e.Out
		}
	case *GuessAsked:
		t.step = guessing
		t.turn = e.Turn
	case *GuessMade:
		t.step = betweenRounds
		t.guesser = ""
		t.guessedRight = e.Right
	case *GuessMissed:
		t.step = betweenRounds
		t.guesser = ""
	}
}

func (t *table) endTurn() {
	t.step = betweenTurns
	t.speaker = ""
	t.votes = nil
}

// filter returns a new list, which is nil if it is empty, as after decoding.
func filter(players []string, keep func(string) bool) []string {
	var kept []string
	for _, id := range players {
		if keep(id) {
			kept = append(kept, id)
		}
	}
	return kept
}

func among(players, others []string) []string {
	return filter(players, func(id string) bool { return slices.Contains(others, id) })
}

func without(players []string, others ...string) []string {
	return filter(players, func(id string) bool { return !slices.Contains(others, id) })
}
