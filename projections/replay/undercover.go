package replay

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/prose"
	"parlor/domain/room"
	"parlor/domain/undercover"
)

var undercoverNarrator = narrator{
	game:     undercover.Kind.Name,
	sentence: (*History).tellUndercover,
	landmark: undercoverLandmark,
	lateJoin: ", and waits for the rematch",
	withheld: map[string]string{
		"WordsSupplied": "The judge supplies two words, which stay secret until the end.",
		"WordsChosen":   "The two words are chosen, and stay secret until the end.",
		"WordDealt":     "A player is dealt a word, which stays secret until the end.",
		"VoteCast":      "A vote is cast, and stays secret until it is counted or the game ends.",
	},
	screen: func(game domain.Aggregate, at time.Time) domain.View {
		// Ask as the admin, because an erasure wipes the projector's token.
		v := game.View(domain.Viewer{Admin: true}, at).(undercover.View)
		v.Host, v.Code = nil, ""
		return v
	},
}

func undercoverLandmark(event domain.Event) string {
	switch e := event.(type) {
	case *undercover.DealOpened:
		return when(e.Deal > 1, fmt.Sprintf("Deal %d", e.Deal))
	case *undercover.RoundOpened:
		return fmt.Sprintf("Round %d", e.Round)
	case *undercover.RoundClosed:
		return fmt.Sprintf("Round %d result", e.Round)
	}
	return ""
}

func (h *History) tellUndercover(event domain.Event, _ int64) string {
	switch e := event.(type) {
	case *undercover.SettingsChosen:
		return fmt.Sprintf("%s %s%s%s clues, %s and %s.", either(e.By == "", "The game has", actor(e.By)+" chooses"),
			when(e.OnePhone, "one phone, "), when(e.MrWhite, "Mr. White, "),
			either(e.Spoken, "spoken", "typed"), either(e.Judge, "a judge", "no judge"), either(e.TurnSeconds+e.VoteSeconds > 0, "timers", "no timers"))
	case *undercover.CategoriesChosen:
		if e.Count == 0 {
			return "Pairs are dealt from every category."
		}
		return fmt.Sprintf("Pairs are dealt first from %s.", quote(strings.ReplaceAll(e.Names, "\n", "”, “")))
	case *undercover.PlayersLeftOut:
		return "Left out of the deal for being away: " + h.names(e.Players) + "."
	case *undercover.PlayerReturned:
		if e.By == room.ByPlayer {
			return h.name(e.Player) + " is back."
		}
		return fmt.Sprintf("%s says that %s is back.", actor(e.By), h.name(e.Player))
	case *undercover.WordsSupplied:
		return fmt.Sprintf("The judge supplies %s and %s.", quote(e.Normal), quote(e.Undercover))
	case *undercover.DeckSupplied:
		if e.By == "" {
			return fmt.Sprintf("A deck of %s comes over from the previous match.", prose.Count(e.Size, "pair"))
		}
		return fmt.Sprintf("%s supplies a deck of %s.", actor(e.By), prose.Count(e.Size, "pair"))
	case *undercover.DeckPassedOn:
		return "The host’s deck moves on to the rematch."
	case *undercover.HostSeated:
		return "The host plays as " + h.name(e.Player) + "."
	case *undercover.RoomCarried:
		return fmt.Sprintf("This is match %d of the room, and the scores carry over.", h.Match().Number)
	case *undercover.DealOpened:
		return fmt.Sprintf("%s %s, %d of them undercover%s.", either(e.Deal > 1, h.namedActor(e.Actor)+" deals again, to", "Words are dealt to"),
			prose.Count(len(e.Order), "player"), e.Undercovers, when(e.White, " and one Mr. White"))
	case *undercover.WordsChosen:
		return fmt.Sprintf("Most players get %s, and the undercover get %s.", quote(e.Normal), quote(e.Undercover))
	case *undercover.WordDealt:
		if e.Role == undercover.White {
			return h.name(e.Player) + " is Mr. White, and is dealt no word."
		}
		return fmt.Sprintf("%s is dealt the %s word.", h.name(e.Player), sides[e.Role].word)
	case *undercover.PlayerDropped:
		return fmt.Sprintf("%s leaves the game, and was %s.", h.name(e.Player), sides[e.Role].player)
	case *undercover.MatchFinished:
		return cmp.Or(outcomes[e.Outcome], "The game ends.")
	}
	return h.tellRound(event)
}

// sides are the roles in the words of the game's pages.
var sides = map[undercover.Role]struct{ word, player string }{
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

func (h *History) tellRound(event domain.Event) string {
	switch e := event.(type) {
	case *undercover.RoundOpened:
		return fmt.Sprintf("Round %d opens.", e.Round)
	case *undercover.ClueAsked:
		return h.name(e.Player) + " is asked for " + either(e.TieBreak, "one more clue, to break the tie.", "a clue.")
	case *undercover.ClueGiven:
		return h.name(e.Player) + either(e.Spoken, " says a clue aloud.", " gives the clue "+quote(e.Text)+".")
	case *undercover.TurnSkipped:
		return either(e.By == "", "Time runs out for ", h.namedActor(e.Actor)+" skips ") + h.name(e.Player) + "."
	case *undercover.ClueStruck:
		return fmt.Sprintf("%s strikes a clue by %s%s.", actor(e.By), h.name(e.Player), when(e.Again, ", who gets the turn again"))
	case *undercover.BallotOpened:
		return either(e.Ballot > 1, "The second vote opens, between "+h.names(e.Candidates)+".", "The vote opens.")
	case *undercover.VoteCast:
		return fmt.Sprintf("%s votes for %s.", h.name(e.Player), h.name(e.Target))
	case *undercover.BallotClosed:
		return h.tellBallot(e)
	case *undercover.RoundClosed:
		if e.Out == "" {
			return fmt.Sprintf("Round %d puts nobody out.", e.Round)
		}
		return fmt.Sprintf("%s is out, and was %s.", h.name(e.Out), sides[e.Role].player)
	case *undercover.CluesEnded:
		return h.namedActor(e.Actor) + " moves on to the vote."
	case *undercover.GuessAsked:
		return h.name(e.Player) + " gets one guess at the majority's word."
	case *undercover.GuessMade:
		// The text is withheld until the end, and may have been erased since.
		return fmt.Sprintf("%s guesses%s, and is %s.", h.name(e.Player), when(e.Text != "", " "+quote(e.Text)), either(e.Right, "right", "wrong"))
	case *undercover.GuessMissed:
		return either(e.By == "", "Time runs out for", h.namedActor(e.Actor)+" skips") + " the guess of " + h.name(e.Player) + "."
	case *undercover.WordShown:
		return h.name(e.Player) + either(e.Again, " looks at their word again.", " looks at their word.")
	case *undercover.PhonePassed:
		return h.name(e.Player) + " hides their word, and passes the phone on."
	case *undercover.VoteCalled:
		return "The spoken vote goes against " + either(e.Out == "", "nobody", h.name(e.Out)) + "."
	}
	return ""
}

func (h *History) tellBallot(e *undercover.BallotClosed) string {
	closing := "The votes are counted"
	if e.Missing > 0 {
		closing = either(e.By == "", "Time runs out", h.namedActor(e.Actor)+" closes the vote") + " with " + prose.Count(e.Missing, "vote") + " missing"
	}
	switch len(e.Leaders) {
	case 0:
		return closing + ": nobody has voted."
	case 1:
		return fmt.Sprintf("%s: %s has the most, with %s.", closing, h.name(e.Leaders[0]), prose.Count(e.Counts[e.Leaders[0]], "vote"))
	}
	return fmt.Sprintf("%s: %s tie, with %s each.", closing, h.names(e.Leaders), prose.Count(e.Counts[e.Leaders[0]], "vote"))
}

// namedActor is like actor, but gives a player's name.
func (h *History) namedActor(a undercover.Actor) string {
	if a.By == room.ByPlayer {
		return h.name(a.ByPlayer)
	}
	return actor(a.By)
}

func quote(text string) string { return either(text == "", undercover.Erased, "“"+text+"”") }

// Round is what was said and who voted for whom in one round of Undercover.
type Round struct {
	Deal    int      `json:"deal"`
	Round   int      `json:"round"`
	Version int64    `json:"version"`
	Clues   []Clue   `json:"clues"`
	Ballots []Ballot `json:"ballots"`
	// Result is there once the round has closed.
	Result *Note `json:"result,omitempty"`
	// Guess is what became of Mr. White's guess, if the round put him out.
	Guess *Note `json:"guess,omitempty"`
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
	Note
	Votes []Vote `json:"votes"`
}

// Vote is who voted for whom, by name.
type Vote struct {
	Version int64  `json:"version"`
	Name    string `json:"name"`
	Target  string `json:"target"`
}

// Rounds tells a match of Undercover round by round, through all its deals.
func (h *History) Rounds() []Round {
	if h.Game() != undercover.Kind.Name {
		return nil
	}
	var rounds []Round
	var votes []Vote
	deal, now := 0, new(Round)
	for version, f := range h.steps() {
		shown, _ := h.present.Disclose(f.event)
		switch e := shown.(type) {
		case *undercover.DealOpened:
			deal = e.Deal
		case *undercover.RoundOpened:
			rounds = append(rounds, Round{Deal: deal, Round: e.Round, Version: version, Clues: []Clue{}, Ballots: []Ballot{}})
			now = &rounds[len(rounds)-1]
		case *undercover.ClueGiven:
			text := when(!e.Spoken, cmp.Or(e.Text, undercover.Erased))
			now.Clues = append(now.Clues, Clue{Version: version, Name: h.name(e.Player), Text: text, turn: e.Turn})
		case *undercover.TurnSkipped:
			now.Clues = append(now.Clues, Clue{Version: version, Name: h.name(e.Player), Skipped: true})
		case *undercover.ClueStruck:
			strike(rounds, e.Turn)
		case *undercover.BallotOpened:
			votes = []Vote{}
		case *undercover.VoteCast:
			votes = append(votes, Vote{Version: version, Name: h.name(e.Player), Target: h.name(e.Target)})
		case *undercover.BallotClosed:
			now.Ballots = append(now.Ballots, Ballot{Note: Note{Version: version, Sentence: h.tellBallot(e)}, Votes: votes})
		case *undercover.RoundClosed:
			now.Result = &Note{Version: version, Sentence: h.tellRound(e)}
		case *undercover.GuessMade, *undercover.GuessMissed:
			now.Guess = &Note{Version: version, Sentence: h.tellRound(e)}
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
