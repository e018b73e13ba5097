package undercover

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/prose"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/projections/replay"
)

var narrator = replay.Narrator{
	Kind:      undercover.Kind,
	Sentence:  tell,
	Landmark:  landmark,
	Automatic: automatic,
	LateJoin:  ", and waits for the rematch",
	Withheld: map[string]string{
		"WordsSupplied": "The judge supplies two words, which stay secret until the end.",
		"WordsChosen":   "The two words are chosen, and stay secret until the end.",
		"WordDealt":     "A player is dealt a word, which stays secret until the end.",
		"SuspectNamed":  "A player who is out names a suspect, which stays secret until the end.",
		"VoteCast":      "A vote is cast, and stays secret until it is counted or the game ends.",
	},
	Screen: func(game domain.Aggregate, at time.Time) domain.View {
		// Ask as the admin, because an erasure wipes the projector's token.
		v := game.View(domain.Viewer{Admin: true}, at).(undercover.View)
		v.Host = nil
		v.Code = ""
		return v
	},
}

func automatic(event domain.Event) bool {
	switch e := event.(type) {
	case *undercover.WordsChosen, *undercover.WordDealt, *undercover.RoundOpened, *undercover.ClueAsked,
		*undercover.BallotOpened, *undercover.RoundClosed, *undercover.GuessAsked, *undercover.PlayerDropped,
		*undercover.MatchFinished, *undercover.RoomCarried, *undercover.PlayersLeftOut, *undercover.DeckPassedOn:
		return true
	case *undercover.SettingsChosen:
		return e.By == ""
	case *undercover.DeckSupplied:
		return e.By == ""
	case *undercover.DealOpened:
		return e.Deal == 1 // The start deals.
	case *undercover.BallotClosed:
		return e.By == ""
	}
	return false
}

func landmark(event domain.Event) string {
	switch e := event.(type) {
	case *undercover.DealOpened:
		return replay.When(e.Deal > 1, fmt.Sprintf("Deal %d", e.Deal))
	case *undercover.RoundOpened:
		return fmt.Sprintf("Round %d", e.Round)
	case *undercover.RoundClosed:
		return fmt.Sprintf("Round %d result", e.Round)
	}
	return ""
}

func tell(h *replay.History, event domain.Event, _ int64) string {
	switch e := event.(type) {
	case *undercover.SettingsChosen:
		return tellSettings(e)
	case *undercover.CategoriesChosen:
		if e.Count == 0 {
			return "Pairs are dealt from every category."
		}
		return fmt.Sprintf("Pairs are dealt first from %s.", quote(strings.ReplaceAll(e.Names, "\n", "”, “")))
	case *undercover.PlayersLeftOut:
		return "Left out of the deal for being away: " + h.Names(e.Players) + "."
	case *undercover.PlayerReturned:
		if e.By == room.ByPlayer {
			return h.Name(e.Player) + " is back."
		}
		return fmt.Sprintf("%s says that %s is back.", replay.Actor(e.By), h.Name(e.Player))
	case *undercover.WordsSupplied:
		return fmt.Sprintf("The judge supplies %s and %s.", quote(e.Normal), quote(e.Undercover))
	case *undercover.DeckSupplied:
		if e.By == "" {
			return fmt.Sprintf("A deck of %s comes over from the previous match.", prose.Count(e.Size, "pair"))
		}
		return fmt.Sprintf("%s supplies a deck of %s.", replay.Actor(e.By), prose.Count(e.Size, "pair"))
	case *undercover.DeckPassedOn:
		return "The host’s deck moves on to the rematch."
	case *undercover.HostSeated:
		return "The host plays as " + h.Name(e.Player) + "."
	case *undercover.RoomCarried:
		return fmt.Sprintf("This is match %d of the room, and the scores carry over.", h.Match().Number)
	case *undercover.DealOpened:
		return tellDeal(h, e)
	case *undercover.WordsChosen:
		return fmt.Sprintf("Most players get %s, and the undercover get %s.", quote(e.Normal), quote(e.Undercover))
	case *undercover.WordDealt:
		if e.Role == undercover.White {
			return h.Name(e.Player) + " is Mr. White, and is dealt no word."
		}
		return fmt.Sprintf("%s is dealt the %s word.", h.Name(e.Player), sides[e.Role].word)
	case *undercover.GuessAccepted:
		return fmt.Sprintf("%s gives %s %s for the guess.", replay.Actor(e.By), h.Name(e.Player), prose.Count(e.Points, "point"))
	case *undercover.EveningEnded:
		return replay.Actor(e.By) + " ends the evening with a podium."
	case *undercover.PlayerDropped:
		return fmt.Sprintf("%s leaves the game, and was %s.", h.Name(e.Player), sides[e.Role].player)
	case *undercover.MatchFinished:
		return cmp.Or(outcomes[e.Outcome], "The game ends.")
	}
	return tellRound(h, event)
}

func tellSettings(e *undercover.SettingsChosen) string {
	subject := replay.Either(e.By == "", "The game has", replay.Actor(e.By)+" chooses")
	extras := replay.When(e.OnePhone, "one phone, ") + replay.When(e.MrWhite, "Mr. White, ")
	clues := replay.Either(e.Spoken, "spoken", "typed")
	judge := replay.Either(e.Judge, "a judge", "no judge")
	timers := replay.Either(e.TurnSeconds+e.VoteSeconds > 0, "timers", "no timers")
	return fmt.Sprintf("%s %s%s clues, %s and %s.", subject, extras, clues, judge, timers)
}

func tellDeal(h *replay.History, e *undercover.DealOpened) string {
	opening := replay.Either(e.Deal > 1, namedActor(h, e.Actor)+" deals again, to", "Words are dealt to")
	white := replay.When(e.White, " and one Mr. White")
	return fmt.Sprintf("%s %s, %d of them undercover%s.", opening, prose.Count(len(e.Order), "player"), e.Undercovers, white)
}

// sides are the roles in the words of the game's pages.
var sides = map[undercover.Role]struct {
	word   string
	player string
}{
	undercover.Normal:     {"majority's", "in the majority"},
	undercover.Undercover: {"undercover", "undercover"},
	undercover.White:      {"", "Mr. White"},
}

var outcomes = map[undercover.Outcome]string{
	undercover.WhiteGuessed:     "Mr. White has guessed the majority's word, so he wins alone.",
	undercover.NoUndercoverLeft: "No undercover is left, so the majority wins.",
	undercover.FinalThree:       "An undercover is among the last three, so the undercover win.",
	undercover.NoNormalLeft:     "Nobody of the majority is left, so the undercover win.",
	undercover.Stalemate:        "Three rounds in a row have put nobody out, so nobody wins.",
}

func tellRound(h *replay.History, event domain.Event) string {
	switch e := event.(type) {
	case *undercover.RoundOpened:
		return fmt.Sprintf("Round %d opens.", e.Round)
	case *undercover.ClueAsked:
		return h.Name(e.Player) + " is asked for " + replay.Either(e.TieBreak, "one more clue, to break the tie.", "a clue.")
	case *undercover.ClueGiven:
		return h.Name(e.Player) + replay.Either(e.Spoken, " says a clue aloud.", " gives the clue "+quote(e.Text)+".")
	case *undercover.TurnSkipped:
		return replay.Either(e.By == "", "Time runs out for ", namedActor(h, e.Actor)+" skips ") + h.Name(e.Player) + "."
	case *undercover.ClueStruck:
		again := replay.When(e.Again, ", who gets the turn again")
		return fmt.Sprintf("%s strikes a clue by %s%s.", replay.Actor(e.By), h.Name(e.Player), again)
	case *undercover.BallotOpened:
		return replay.Either(e.Ballot > 1, "The second vote opens, between "+h.Names(e.Candidates)+".", "The vote opens.")
	case *undercover.VoteCast:
		return fmt.Sprintf("%s votes for %s.", h.Name(e.Player), h.Name(e.Target))
	case *undercover.SuspectNamed:
		return fmt.Sprintf("%s, who is out, suspects %s.", h.Name(e.Player), h.Name(e.Target))
	case *undercover.BallotClosed:
		return tellBallot(h, e)
	case *undercover.RoundClosed:
		if e.Out == "" {
			return fmt.Sprintf("Round %d puts nobody out.", e.Round)
		}
		return fmt.Sprintf("%s is out, and was %s.", h.Name(e.Out), sides[e.Role].player)
	case *undercover.CluesEnded:
		return namedActor(h, e.Actor) + " moves on to the vote."
	case *undercover.GuessAsked:
		return h.Name(e.Player) + " gets one guess at the majority's word."
	case *undercover.GuessMade:
		// The text is withheld until the end, and may have been erased since.
		guess := replay.When(e.Text != "", " "+quote(e.Text))
		return fmt.Sprintf("%s guesses%s, and is %s.", h.Name(e.Player), guess, replay.Either(e.Right, "right", "wrong"))
	case *undercover.GuessMissed:
		return replay.Either(e.By == "", "Time runs out for", namedActor(h, e.Actor)+" skips") + " the guess of " + h.Name(e.Player) + "."
	case *undercover.WordShown:
		return h.Name(e.Player) + replay.Either(e.Again, " looks at their word again.", " looks at their word.")
	case *undercover.PhonePassed:
		return h.Name(e.Player) + " hides their word, and passes the phone on."
	case *undercover.VoteCalled:
		return "The spoken vote goes against " + replay.Either(e.Out == "", "nobody", h.Name(e.Out)) + "."
	}
	return ""
}

func tellBallot(h *replay.History, e *undercover.BallotClosed) string {
	closing := "The votes are counted"
	if e.Missing > 0 {
		cause := replay.Either(e.By == "", "Time runs out", namedActor(h, e.Actor)+" closes the vote")
		closing = cause + " with " + prose.Count(e.Missing, "vote") + " missing"
	}
	switch len(e.Leaders) {
	case 0:
		return closing + ": nobody has voted."
	case 1:
		return fmt.Sprintf("%s: %s has the most, with %s.", closing, h.Name(e.Leaders[0]), prose.Count(e.Counts[e.Leaders[0]], "vote"))
	}
	return fmt.Sprintf("%s: %s tie, with %s each.", closing, h.Names(e.Leaders), prose.Count(e.Counts[e.Leaders[0]], "vote"))
}

// namedActor is like replay.Actor, but gives a player's name.
func namedActor(h *replay.History, a undercover.Actor) string {
	if a.By == room.ByPlayer {
		return h.Name(a.ByPlayer)
	}
	return replay.Actor(a.By)
}

func quote(text string) string { return replay.Either(text == "", undercover.Erased, "“"+text+"”") }

// Round is what was said and who voted for whom in one round of Undercover.
type Round struct {
	Deal    int      `json:"deal"`
	Round   int      `json:"round"`
	Version int64    `json:"version"`
	Clues   []Clue   `json:"clues"`
	Ballots []Ballot `json:"ballots"`
	// Result is there once the round has closed.
	Result *replay.Note `json:"result,omitempty"`
	// Guess is what became of Mr. White's guess, if the round put him out.
	Guess *replay.Note `json:"guess,omitempty"`
}

// Clue is one turn. One that was spoken or skipped has no text.
type Clue struct {
	Version int64  `json:"version"`
	Name    string `json:"name"`
	Text    string `json:"text,omitempty"`
	Skipped bool   `json:"skipped,omitempty"`
	Struck  bool   `json:"struck,omitempty"`
	turn    int
}

// Ballot is a vote that was counted.
type Ballot struct {
	replay.Note
	Votes []Vote `json:"votes"`
}

// Vote is who voted for whom, by name.
type Vote struct {
	Version int64  `json:"version"`
	Name    string `json:"name"`
	Target  string `json:"target"`
}

// Rounds tells a match of Undercover round by round, through all its deals.
func Rounds(h *replay.History) []Round {
	if h.Game() != undercover.Kind.Name {
		return nil
	}
	var rounds []Round
	var votes []Vote
	deal := 0
	now := new(Round)
	for version, f := range h.Facts() {
		shown, _ := h.Disclose(f.Event)
		switch e := shown.(type) {
		case *undercover.DealOpened:
			deal = e.Deal
		case *undercover.RoundOpened:
			rounds = append(rounds, Round{Deal: deal, Round: e.Round, Version: version, Clues: []Clue{}, Ballots: []Ballot{}})
			now = &rounds[len(rounds)-1]
		case *undercover.ClueGiven:
			text := replay.When(!e.Spoken, cmp.Or(e.Text, undercover.Erased))
			now.Clues = append(now.Clues, Clue{Version: version, Name: h.Name(e.Player), Text: text, turn: e.Turn})
		case *undercover.TurnSkipped:
			now.Clues = append(now.Clues, Clue{Version: version, Name: h.Name(e.Player), Skipped: true})
		case *undercover.ClueStruck:
			strike(rounds, e.Turn)
		case *undercover.BallotOpened:
			votes = []Vote{}
		case *undercover.VoteCast:
			votes = append(votes, Vote{Version: version, Name: h.Name(e.Player), Target: h.Name(e.Target)})
		case *undercover.BallotClosed:
			now.Ballots = append(now.Ballots, Ballot{
				Note:  replay.Note{Version: version, Sentence: tellBallot(h, e)},
				Votes: votes,
			})
		case *undercover.RoundClosed:
			now.Result = &replay.Note{Version: version, Sentence: tellRound(h, e)}
		case *undercover.GuessMade, *undercover.GuessMissed:
			now.Guess = &replay.Note{Version: version, Sentence: tellRound(h, e)}
		}
	}
	return rounds
}

func strike(rounds []Round, turn int) {
	for _, round := range rounds {
		for i := range round.Clues {
			if round.Clues[i].turn == turn {
				round.Clues[i].Struck = true
			}
		}
	}
}
