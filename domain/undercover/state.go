// Package undercover holds the rules of Undercover: most players share a word,
// a few have a similar one, and clues and votes must tell them apart.
//
// Players' moves and the host's interventions are decided as commands. All
// that follows from them by the rules alone comes from one function,
// table.due, which both plays a match and audits its log.
//
// The words used here:
//
//	deal      one pair of words and one set of roles. A redeal starts the match again with another.
//	round     everyone's clues, a ballot and, after a tie, more clues and a second ballot
//	turn      one clue, guess or ballot. Turns are numbered through the whole match.
//	table     the state of play in the present deal, and not the room's table of results
//	hidden    the undercovers and Mr. White
//	judge     a host who sees the words and does not play
//	actor     whoever skips a turn, closes a vote or starts: the host, a player or the server
//	away      said of a player who has stopped taking turns. Absent, in package match, is about the roll.
//	left out  said of a player who was away at the rematch, and so is not dealt in
//	look      a player's sight of their word on the one phone, and not the room's look
package undercover

import (
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

var rules = match.Rules{Game: "undercover", MinPlayers: MinPlayers, MaxPlayers: MaxPlayers, StaysOpen: true}

// Game is one match of Undercover.
type Game struct {
	match.Match
	table table

	settings   Settings
	supplied   *Words // a judge's, until they are dealt
	deck       Deck
	hostPlayer string // the id of the player whose seat is the host's

	// What the room keeps from match to match.
	scores map[string]int   // by player
	used   map[string][]int // by deck: the places of the pairs dealt since its last reshuffle

	dealt        []Words                // of each deal
	translations map[string]Words       // of the last deal's words, by language
	languages    []string               // the translations that players have made their moves in
	dealtByJudge bool                   // the last deal's words came from a judge
	turns        []turn                 // turn n is at n-1
	dealtSeats   map[string]*match.Seat // of the last deal, by player
	strikes      int
	guess        GuessView
	phone        phone
	finish       MatchFinished
	rematchBy    room.Role
	podium       bool
	lastDropped  string // who left play by a removal, until play goes on without them

	misses  map[string]int // turns and votes missed in a row
	leftOut []string       // who was away at the rematch, and so is not dealt in

	timerFrom time.Time // when the timer of the open turn or ballot began
	idleFrom  time.Time // when play last moved on; see idleAt
}

var _ match.Game = (*Game)(nil)

// turn is the record of one clue or guess asked for, or one ballot opened.
type turn struct {
	deal  int
	round int
	// redealt marks the turn that a redeal cut short.
	redealt bool

	player   string // empty for a ballot and a guess
	tieBreak bool
	given    bool
	text     string
	spoken   bool
	skipped  bool
	struck   bool
	// ballot marks the turn of a vote.
	ballot bool

	votes    []VoteView        // in the order in which they were cast
	suspects map[string]string // by player who is out
	closed   *BallotClosed
	result   *RoundClosed
}

func newGame(m match.Match) *Game {
	return &Game{Match: m, scores: map[string]int{}, used: map[string][]int{}, misses: map[string]int{}}
}

// Apply implements domain.Aggregate.
func (g *Game) Apply(event domain.Event, at time.Time) {
	change := g.Match.Apply(event, at)
	if change.Ignored {
		return
	}
	if change.Erased {
		g.eraseAll()
	}
	g.applyAway(event)
	g.table.apply(event)
	g.applyGuess(event)
	g.applyLanguages(event)
	g.applyPhone(event)
	g.applySetup(event)
	g.applyOutcome(event)
	g.applyTurn(event)
	g.applyDrop(event)
	g.applyEvening(event)
	g.applyClocks(event, at)
}

// applyDrop remembers a removal for as long as it could be the cause of the ending.
func (g *Game) applyDrop(event domain.Event) {
	switch e := event.(type) {
	case *PlayerDropped:
		g.lastDropped = e.Player
	case *DealOpened, *RoundClosed, *GuessMade, *GuessMissed:
		g.lastDropped = ""
	}
}

// applySetup folds what a deal starts from: the settings, the words, and what the match before has left.
func (g *Game) applySetup(event domain.Event) {
	switch e := event.(type) {
	case *SettingsChosen:
		categories := g.settings.Categories // They have an event of their own.
		g.settings = e.Settings
		g.settings.Categories = categories
		g.NoteAllPresent(e.OnePhone)
		if !e.Judge {
			g.supplied = nil
		}
	case *CategoriesChosen:
		g.settings.Categories = e.Categories()
	case *WordsSupplied:
		g.supplied = &Words{Normal: e.Normal, Undercover: e.Undercover}
	case *DeckSupplied:
		g.deck = Deck{size: e.Size, lines: e.Pairs}
		if e.By != "" {
			delete(g.used, customDeck)
		}
	case *DeckPassedOn:
		g.deck.lines = ""
	case *HostSeated:
		g.hostPlayer = e.Player
	case *room.TapUndone:
		if g.hostPlayer == e.Player {
			g.hostPlayer = ""
		}
	case *RoomCarried:
		maps.Copy(g.scores, e.Scores)
		maps.Copy(g.used, e.Used)
	case *WordsChosen:
		g.dealt = append(g.dealt, Words{Normal: e.Normal, Undercover: e.Undercover})
		g.supplied = nil
		g.dealtByJudge = e.Deck == ""
		g.translations = unpackTranslations(e.Translations)
		if e.Reshuffled {
			delete(g.used, e.Deck)
		}
		if e.Deck != "" {
			g.used[e.Deck] = append(slices.Clip(g.used[e.Deck]), e.Place)
		}
	}
}

// applyOutcome folds the result, and what the room does to the match afterwards.
func (g *Game) applyOutcome(event domain.Event) {
	switch e := event.(type) {
	case *MatchFinished:
		g.finish = *e
		for _, id := range e.Winners {
			g.scores[id] += e.Points
			g.Credit(id, room.Tally{Wins: 1, Points: e.Points})
		}
		for _, id := range g.table.order {
			g.Credit(id, room.Tally{Played: 1})
		}
	case *room.RematchMade:
		g.rematchBy = e.By
	case *room.PeopleErased:
		for _, id := range e.Players {
			g.erasePlayer(id)
		}
	}
}

func (g *Game) applyTurn(event domain.Event) {
	switch e := event.(type) {
	case *DealOpened:
		if current := g.turnAt(g.table.turn); current != nil {
			current.redealt = true
		}
		g.dealtSeats = map[string]*match.Seat{}
		for _, id := range e.Order {
			g.dealtSeats[id] = g.Seat(id)
		}
	case *ClueAsked:
		g.turns = append(g.turns, turn{deal: g.table.deal, round: e.Round, player: e.Player, tieBreak: e.TieBreak})
	case *ClueGiven:
		clue := g.turnAt(e.Turn)
		clue.given = true
		clue.text = e.Text
		clue.spoken = e.Spoken
	case *TurnSkipped:
		g.turnAt(e.Turn).skipped = true
	case *ClueStruck:
		g.turnAt(e.Turn).struck = true
		g.strikes++
	case *BallotOpened:
		g.turns = append(g.turns, turn{deal: g.table.deal, round: e.Round, ballot: true, suspects: map[string]string{}})
	case *GuessAsked:
		g.turns = append(g.turns, turn{deal: g.table.deal, round: e.Round})
	case *VoteCast:
		ballot := g.turnAt(e.Turn)
		ballot.votes = append(ballot.votes, VoteView{PlayerID: e.Player, Target: e.Target})
	case *SuspectNamed:
		g.turnAt(e.Turn).suspects[e.Player] = e.Target
	case *BallotClosed:
		g.turnAt(e.Turn).closed = e
	case *RoundClosed:
		g.turnAt(g.table.turn).result = e
	}
}

func (g *Game) applyClocks(event domain.Event, at time.Time) {
	switch event.(type) {
	case *ClueAsked, *BallotOpened, *GuessAsked, *match.MatchPaused, *match.MatchResumed, *match.TimersRestarted:
		g.timerFrom = at
		g.idleFrom = at
	case *VoteCast:
		g.idleFrom = at
	case *MatchFinished:
		g.Finish(at)
	}
	if !g.Started() {
		g.idleFrom = at
	}
	if isActivity(event) {
		g.NoteActivity(at)
	}
}

// isActivity reports whether an event is somebody's doing, and not a timer's.
func isActivity(event domain.Event) bool {
	switch e := event.(type) {
	case *ClueGiven, *VoteCast, *GuessMade, *ClueStruck, *SuspectNamed:
		return true
	case interface{ hasActor() bool }:
		return e.hasActor()
	}
	return false
}

// erasePlayer forgets one player's clues and guess, which the vault has lost.
func (g *Game) erasePlayer(player string) {
	for i := range g.turns {
		if g.turns[i].player == player {
			g.turns[i].text = ""
		}
	}
	if g.guess.PlayerID == player {
		g.guess.Text = ""
	}
}

// eraseAll forgets every text.
func (g *Game) eraseAll() {
	for i := range g.turns {
		g.turns[i].text = ""
	}
	g.guess.Text = ""
	clear(g.dealt)
	g.translations = nil
	g.settings.Categories = nil
	g.deck.lines = ""
	if g.supplied != nil {
		g.supplied = &Words{}
	}
}

// turnAt returns the record of a turn, or nil.
func (g *Game) turnAt(number int) *turn {
	if number < 1 || number > len(g.turns) {
		return nil
	}
	return &g.turns[number-1]
}

// ballotRestarted reports whether the open ballot follows straight on one whose votes were dropped.
func (g *Game) ballotRestarted() bool {
	before := g.turnAt(g.table.turn - 1)
	return g.table.step == voting && before != nil && before.closed == nil && len(before.votes) > 0
}

// words are those of the present deal. They are empty before it, and once erased.
func (g *Game) words() Words {
	if g.table.deal == 0 || len(g.dealt) < g.table.deal {
		return Words{}
	}
	return g.dealt[g.table.deal-1]
}
