package undercover

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// The phases of a round.
const (
	PhaseDescribing match.Phase = "describing"
	PhaseVoting     match.Phase = "voting"
	PhaseGuessing   match.Phase = "guessing"
)

// Erased stands in for a word or a clue that has been erased.
const Erased = "(erased)"

// View is a match as one viewer sees it.
type View struct {
	_ struct{} `schema:"UndercoverView"`
	match.Header
	Settings    Settings  `json:"settings"`
	HostDeck    int       `json:"hostDeck,omitempty" doc:"The number of pairs, if the host supplied the deck"`
	OwnDeck     int       `json:"ownDeck,omitempty" doc:"For the host: the size of their own deck, which is kept while another is in use"`
	WordsReady  bool      `json:"wordsReady,omitempty" doc:"A judge's words are waiting for the deal"`
	Undercovers int       `json:"undercovers" doc:"How many were dealt or, in the lobby, would be"`
	White       bool      `json:"white,omitempty" doc:"Mr. White was dealt or, in the lobby, would be"`
	Number      int       `json:"number" doc:"Counts the room's matches from 1"`
	Previous    string    `json:"previous,omitempty" doc:"The id of the match before"`
	RematchBy   room.Role `json:"rematchBy,omitempty" jsonschema:"enum=host,enum=admin,enum=player" doc:"Who asked for the next match"`

	Deal       int      `json:"deal" doc:"0 in the lobby; a redeal raises it"`
	Round      int      `json:"round"`
	Turn       int      `json:"turn" doc:"Rises with each clue or guess asked for and each ballot opened"`
	Ballot     int      `json:"ballot,omitempty" jsonschema:"enum=1,enum=2" doc:"2 from a tie to the end of its round"`
	Restarted  bool     `json:"restarted,omitempty" doc:"The open ballot started over after a removal, and its earlier votes do not count"`
	Speaker    string   `json:"speaker,omitempty"`
	Order      []string `json:"order" doc:"The speaking order"`
	Queue      []string `json:"queue,omitempty" doc:"Who speaks after the speaker"`
	Candidates []string `json:"candidates"`
	// IdleAt is a time, not a countdown, so that it stays true when a frame is repeated.
	IdleAt   time.Time  `json:"idleAt,omitzero" doc:"When players may start, skip, close the vote or resume without the host"`
	Guess    *GuessView `json:"guess,omitempty" doc:"Mr. White's turn, once he is voted out"`
	PassTo   string     `json:"passTo,omitempty" doc:"Who must have the one phone before the game goes on"`
	Looking  bool       `json:"looking,omitempty" doc:"That player has opened their word"`
	PassNext string     `json:"passNext,omitempty" doc:"Who has the phone after passTo, if anyone"`

	Seats   []SeatView  `json:"seats"`
	Waiting []SeatView  `json:"waiting,omitempty" doc:"Who came after the deal or was away at it"`
	Rounds  []RoundView `json:"rounds" doc:"Without a token the oldest rounds are left out once there are over 100 clues."`

	Winner       Role             `json:"winner,omitempty"`
	Outcome      Outcome          `json:"outcome,omitempty"`
	Podium       bool             `json:"podium,omitempty" doc:"The host has ended the evening"`
	EndedBy      string           `json:"endedBy,omitempty" doc:"The player whose leaving or removal decided the match"`
	Words        *Words           `json:"words,omitempty" doc:"For a judge, and for everyone once the match is over"`
	Translations map[string]Words `json:"translations,omitempty" doc:"With words from the world deck: those words by language"`
	You          *You             `json:"you,omitempty"`
}

// SeatView is one player.
type SeatView struct {
	_           struct{} `schema:"UndercoverSeat"`
	PlayerID    string   `json:"playerId"`
	Name        string   `json:"name"`
	Alive       bool     `json:"alive"`
	Role        Role     `json:"role,omitempty" doc:"Once the player is out or the match is over, and for a judge"`
	Voted       bool     `json:"voted,omitempty" doc:"In the open ballot"`
	Vote        string   `json:"vote,omitempty" doc:"For a judge only"`
	Score       int      `json:"score" doc:"Over all of the room's matches"`
	Won         int      `json:"won,omitempty" doc:"The points from this match"`
	Host        bool     `json:"host,omitempty"`
	Bot         bool     `json:"bot,omitempty"`
	Removed     bool     `json:"removed,omitempty"`
	Away        bool     `json:"away,omitempty" doc:"The player has stopped taking their turns or, in the lobby, has not answered the roll"`
	LookedAgain int      `json:"lookedAgain,omitempty" doc:"Their looks at the one phone after the first"`
	Phoneless   bool     `json:"phoneless,omitempty" doc:"In the lobby: they were added by name, and have not tapped it on a phone of their own"`
	Tapped      bool     `json:"tapped,omitempty" doc:"In the lobby: they were added by name, and have tapped it"`
	Suspects    []string `json:"suspects,omitempty" doc:"Once the match is over: whom they named after they were out"`
}

// Status is a player's part in a match.
type Status string

// The statuses. In the lobby everyone is alive.
const (
	Alive   Status = "alive"
	Out     Status = "out"
	Waiting Status = "waiting"
	Removed Status = "removed"
)

// Enum lists the values, for the API's description.
func (Status) Enum() []string {
	return []string{string(Alive), string(Out), string(Waiting), string(Removed)}
}

// You is what only one player sees. It holds no role but Mr. White's.
type You struct {
	PlayerID string   `json:"playerId"`
	Name     string   `json:"name"`
	Status   Status   `json:"status"`
	Word     string   `json:"word,omitempty" doc:"Absent for Mr. White and on one phone. From the world deck, it is in the request's language."`
	White    bool     `json:"white,omitempty"`
	Vote     string   `json:"vote,omitempty" doc:"Their target in the open ballot"`
	Suspect  string   `json:"suspect,omitempty" doc:"Whom they have named during the open ballot, if they are out"`
	Clues    []string `json:"clues,omitempty" doc:"For the speaker in a trial: emoji that fit their word, and that bots can read"`
}

// RoundView is what was said and counted in one round of the present deal.
type RoundView struct {
	_       struct{}     `schema:"UndercoverRound"`
	Round   int          `json:"round"`
	Clues   []ClueView   `json:"clues"`
	Ballots []BallotView `json:"ballots" doc:"Those that have been counted"`
	Closed  bool         `json:"closed"`
	Out     string       `json:"out,omitempty"`
}

// ClueView is one turn. A clue that was spoken, skipped or struck has no text.
type ClueView struct {
	Turn     int    `json:"turn"`
	PlayerID string `json:"playerId"`
	Text     string `json:"text,omitempty"`
	TieBreak bool   `json:"tieBreak,omitempty"`
	Spoken   bool   `json:"spoken,omitempty"`
	Skipped  bool   `json:"skipped,omitempty"`
	Struck   bool   `json:"struck,omitempty"`
}

// BallotView is a ballot that has been counted.
type BallotView struct {
	Turn    int        `json:"turn"`
	Votes   []VoteView `json:"votes"`
	Leaders []string   `json:"leaders"`
}

// VoteView is who voted for whom.
type VoteView struct {
	PlayerID string `json:"playerId"`
	Target   string `json:"target"`
}

// Mark implements domain.View.
func (v View) Mark() domain.Mark { return v.MarkAt(strconv.Itoa(v.Turn)) }

// View implements domain.Aggregate. The result is a View.
func (g *Game) View(viewer domain.Viewer, now time.Time) domain.View {
	who := g.Identify(viewer)
	t := &g.table
	v := View{
		Header:      g.Header(who, g.roundPhase(), g.timeUpAt(), now),
		Settings:    g.settings,
		WordsReady:  g.supplied != nil,
		Undercovers: t.undercovers,
		White:       t.white,
		Number:      g.Number,
		Previous:    g.Previous(),
		RematchBy:   g.rematchBy,
		Deal:        t.deal,
		Round:       t.round,
		Turn:        t.turn,
		Speaker:     t.speaker,
		Order:       copyOrEmpty(t.order),
		Candidates:  []string{},
		Rounds:      g.rounds(who.Known()),
		Winner:      g.finish.Winner,
		Outcome:     g.finish.Outcome,
		Podium:      g.podium,
	}
	if g.settings.Deck == customDeck {
		v.HostDeck = g.deck.size
	}
	if v.Phase == match.PhaseFinished {
		v.EndedBy = g.lastDropped
	}
	if who.Runs() {
		v.OwnDeck = g.deck.size
	}
	if v.Phase == match.PhaseLobby {
		available := len(g.available(now))
		v.NeedsPlayers = max(0, g.settings.fewestPlayers()-available)
		v.Undercovers = cmp.Or(int(g.settings.Undercovers), recommended(available))
		v.White = g.settings.MrWhite
	}
	if !v.Over() {
		v.Ballot = t.ballot
		v.Restarted = g.ballotRestarted()
		v.Queue = slices.Clone(t.queue)
		v.Candidates = copyOrEmpty(t.candidates())
		v.IdleAt = g.idleAt().UTC().Truncate(time.Millisecond)
		v.PassTo = g.passTo()
		v.PassNext = g.yetToLook(g.passTo())
		v.Looking = g.phone.holder != ""
	}
	// A browser that holds a judge's token and a seat is a player's.
	judge := who.Host && g.settings.Judge && !seated(who.Seat)
	v.Seats, v.Waiting = g.seats(judge)
	for i, seat := range v.Seats {
		if v.Phase == match.PhaseLobby && !g.InTime(g.Seat(seat.PlayerID), now) {
			v.Seats[i].Away = true
		}
	}
	isGuesser := who.Seat != nil && who.Seat.ID == g.guess.PlayerID
	v.Guess = g.guessView(judge || v.Over() || isGuesser)
	if judge && g.supplied != nil {
		v.Words = orErased(*g.supplied)
	} else if (judge || v.Over()) && len(g.dealt) > 0 {
		v.Words = orErased(g.wordsIn(viewer.Language))
		v.Translations = maps.Clone(g.translations)
	}
	if who.Seat != nil {
		v.You = g.you(who.Seat, viewer.Language)
	}
	return v
}

// roundPhase is empty before the start.
func (g *Game) roundPhase() match.Phase {
	switch {
	case g.table.step == voting:
		return PhaseVoting
	case g.table.guesser != "":
		return PhaseGuessing
	case g.Started():
		return PhaseDescribing
	}
	return ""
}

func (g *Game) seats(judge bool) (seats, waiting []SeatView) {
	t := &g.table
	seats = []SeatView{}
	for _, seat := range g.Seats {
		// Someone who was dealt in keeps their place at the table, even if they go and come back.
		dealtSeat, dealtIn := g.dealtSeats[seat.ID]
		if (dealtIn && seat != dealtSeat) || (!dealtIn && seat.Removed) {
			continue
		}
		s := g.Seat(seat.ID) // their latest
		v := SeatView{
			PlayerID:    s.ID,
			Name:        s.Name(),
			Alive:       !g.sitsOut(s) && (!dealtIn || t.isAlive(s.ID)),
			Voted:       t.votes[s.ID] != "",
			Score:       g.scores[s.ID],
			Host:        s.ID == g.hostPlayer,
			Bot:         s.Bot,
			Removed:     s.Removed,
			Away:        g.isAway(s.ID) && !s.Removed,
			LookedAgain: max(0, g.phone.looks[s.ID]-1),
		}
		if !g.Started() {
			v.Phoneless = s.Person().Phoneless()
			v.Tapped = s.Person().Tapped()
		}
		if g.Ending() != "" {
			v.Suspects = g.suspectsOf(s.ID)
		}
		if judge || !v.Alive || g.Ending() != "" {
			v.Role = t.roles[s.ID]
		}
		if judge {
			v.Vote = t.votes[s.ID]
		}
		if slices.Contains(g.finish.Winners, s.ID) {
			v.Won = g.finish.Points
		} else if g.guess.Accepted && g.guess.PlayerID == s.ID {
			v.Won = whitePoints
		}
		if g.sitsOut(s) && !dealtIn {
			waiting = append(waiting, v)
		} else {
			seats = append(seats, v)
		}
	}
	return seats, waiting
}

func (g *Game) you(s *match.Seat, language string) *You {
	t := &g.table
	you := &You{PlayerID: s.ID, Name: s.Name(), Status: Alive, Vote: t.votes[s.ID]}
	switch {
	case s.Removed:
		you.Status = Removed
	case g.sitsOut(s):
		you.Status = Waiting
	case t.roles[s.ID] != "":
		if !t.isAlive(s.ID) {
			you.Status = Out
			you.Suspect = g.suspectOf(s.ID, t.turn)
		}
		if !g.settings.OnePhone {
			card := g.cardOf(s.ID, language)
			you.Word = card.Word
			you.White = card.White
		}
		if g.Trial() && t.speaker == s.ID {
			you.Clues = g.freshClues(s.ID)
		}
	}
	return you
}

// cardOf is the one place where a player is shown their word.
func (g *Game) cardOf(player, language string) Card {
	role := g.table.roles[player]
	return Card{Word: orErased(g.wordsIn(language)).of(role), White: role == White}
}

// rounds lists the rounds of the present deal: all, or only the latest that fit MaxPublicClues.
func (g *Game) rounds(whole bool) []RoundView {
	rounds := []RoundView{}
	clues := 0
	for i, past := range g.turns {
		if past.deal != g.table.deal {
			continue
		}
		if len(rounds) < past.round {
			rounds = append(rounds, RoundView{Round: past.round, Clues: []ClueView{}, Ballots: []BallotView{}})
		}
		round := &rounds[len(rounds)-1]
		if past.given || past.skipped {
			round.Clues = append(round.Clues, past.clue(i+1))
			clues++
		}
		if past.closed != nil {
			round.Ballots = append(round.Ballots, BallotView{
				Turn:    i + 1,
				Votes:   copyOrEmpty(past.votes),
				Leaders: copyOrEmpty(past.closed.Leaders),
			})
		}
		if past.result != nil {
			round.Closed = true
			round.Out = past.result.Out
		}
	}
	for !whole && clues > MaxPublicClues && len(rounds) > 2 {
		clues -= len(rounds[0].Clues)
		rounds = rounds[1:]
	}
	return rounds
}

func (t turn) clue(number int) ClueView {
	v := ClueView{
		Turn:     number,
		PlayerID: t.player,
		TieBreak: t.tieBreak,
		Spoken:   t.spoken,
		Skipped:  t.skipped,
		Struck:   t.struck,
	}
	if t.given && !t.spoken && !t.struck {
		v.Text = cmp.Or(t.text, Erased)
	}
	return v
}

func orErased(w Words) *Words {
	return &Words{Normal: cmp.Or(w.Normal, Erased), Undercover: cmp.Or(w.Undercover, Erased)}
}

// copyOrEmpty copies a slice, so that JSON shows an empty one as [].
func copyOrEmpty[T any](items []T) []T { return append([]T{}, items...) }
