package undercover

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/projections/stats"
)

var source = stats.Source{
	Kind:         undercover.Kind,
	Examples:     examples,
	Tables:       []stats.Table{stats.StandingsTable, dealsTable, speakersTable, wordPairsTable, pairLabelsTable, ballotsTable},
	Erasable:     []string{wordPairsTable.Name, pairLabelsTable.Name},
	Title:        title,
	MatchColumns: matchColumns,
	Finish:       new(undercover.MatchFinished),
	NewRecorder:  func(m *stats.FinishedMatch) stats.Recorder { return &recorder{FinishedMatch: m} },
}

// recorder inserts everything at the end, because a redeal voids all
// that came before it.
type recorder struct {
	*stats.FinishedMatch
	settings undercover.Settings
	deal     deal
	end      undercover.MatchFinished
}

type deal struct {
	undercovers int
	rounds      int
	white       bool
	guess       undercover.GuessResult
	order       []string
	lookedAgain map[string]int
	words       undercover.WordsChosen
	roles       map[string]undercover.Role
	outRound    map[string]int
	open        ballot
	closed      []ballot
	// seats are those that were dealt. Someone who goes and comes back has another by the end.
	seats map[string]*match.Seat
}

// seatOf numbers a player from 1.
func (d *deal) seatOf(player string) int { return d.seats[player].Index + 1 }

type ballot struct {
	round    int
	number   int
	openedAt time.Time
	votes    []timedVote
	out      string
}

type timedVote struct {
	*undercover.VoteCast
	responseMs int64
}

func (s *recorder) See(event domain.Event, at time.Time) {
	d := &s.deal
	switch e := event.(type) {
	case *undercover.SettingsChosen:
		s.settings = e.Settings
	case *undercover.DealOpened:
		*d = deal{
			undercovers: e.Undercovers,
			white:       e.White,
			order:       e.Order,
			roles:       map[string]undercover.Role{},
			outRound:    map[string]int{},
			lookedAgain: map[string]int{},
			seats:       map[string]*match.Seat{},
		}
	case *undercover.WordsChosen:
		d.words = *e
	case *undercover.WordDealt:
		d.roles[e.Player] = e.Role
		d.seats[e.Player] = s.Match.Seat(e.Player)
	case *undercover.RoundOpened:
		d.rounds = e.Round
	case *undercover.BallotOpened:
		d.open = ballot{round: e.Round, number: 1, openedAt: at}
		if n := len(d.closed); n > 0 && d.closed[n-1].round == e.Round {
			d.open.number = d.closed[n-1].number + 1
		}
	case *undercover.VoteCast:
		d.open.votes = append(d.open.votes, timedVote{e, stats.Milliseconds(d.open.openedAt, at)})
	case *undercover.WordShown:
		if e.Again {
			d.lookedAgain[e.Player]++
		}
	case *undercover.GuessAsked:
		d.guess = undercover.Missed
	case *undercover.GuessMade:
		d.guess = undercover.Wrong
		if e.Right {
			d.guess = undercover.Right
		}
	case *undercover.BallotClosed, *undercover.VoteCalled:
		d.closed = append(d.closed, d.open)
	case *undercover.RoundClosed:
		if e.Out != "" {
			d.outRound[e.Out] = e.Round
			d.closed[len(d.closed)-1].out = e.Out
		}
	case *undercover.MatchFinished:
		s.end = *e
	}
}

func (s *recorder) Finish() {
	d := s.deal
	winner := stats.OrNull(string(s.end.Winner))
	judged := d.words.Deck == ""
	s.Rounds = d.rounds
	s.Values = map[string]any{
		"undercovers":  d.undercovers,
		"judged":       judged,
		"spoken":       s.settings.Spoken,
		"turn_seconds": s.settings.TurnSeconds,
		"vote_seconds": s.settings.VoteSeconds,
		"winner":       winner,
	}
	s.Insert("deals", s.No, stats.OrNull(d.words.Deck), s.settings.OnePhone, d.white, stats.OrNull(string(d.guess)))
	s.Players = nil // Only those in the last deal count.
	for _, seat := range s.Match.Seats {
		if d.seats[seat.ID] == seat {
			s.Players = append(s.Players, seat)
			s.InsertStanding(seat, stats.Standing{
				Role:     string(d.roles[seat.ID]),
				OutRound: d.outRound[seat.ID],
				Won:      slices.Contains(s.end.Winners, seat.ID),
			})
			s.Insert("speakers", s.No, d.seatOf(seat.ID), slices.Index(d.order, seat.ID)+1, d.lookedAgain[seat.ID])
		}
	}
	for _, b := range d.closed {
		for _, v := range b.votes {
			s.Insert("ballots", s.No, b.round, b.number, d.seatOf(v.Player), string(d.roles[v.Player]),
				d.seatOf(v.Target), string(d.roles[v.Target]), v.Target == b.out, v.responseMs)
		}
	}
	if d.words.Normal != "" {
		category, difficulty := labelsOf(d.words)
		s.Insert("word_pairs", s.No, d.words.Normal, d.words.Undercover, winner)
		s.Insert("pair_labels", s.No, stats.OrNull(category), stats.OrNull(difficulty))
	}
}

// labelsOf looks a pair up in its built-in deck if the log does not have its labels.
func labelsOf(dealt undercover.WordsChosen) (category, difficulty string) {
	if dealt.Category == "" && dealt.Difficulty == "" {
		deck, _ := words.BuiltIn(dealt.Deck)
		for _, p := range deck.Pairs {
			if p.A == dealt.Normal && p.B == dealt.Undercover || p.B == dealt.Normal && p.A == dealt.Undercover {
				return p.Category, p.Difficulty
			}
		}
	}
	return dealt.Category, dealt.Difficulty
}

var wordPairsTable = stats.Table{
	Name:        "word_pairs",
	Description: "The words of each finished Undercover match. The row goes when the match's texts are erased.",
	Key:         []string{"match_no"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.Required("normal_word", stats.Text, "The majority's word."),
		stats.Required("undercover_word", stats.Text, "The other word."),
		stats.Optional("winner", stats.Text, "normal, undercover or white, or NULL if nobody won."),
	},
}

var pairLabelsTable = stats.Table{
	Name:        "pair_labels",
	Description: "What its deck says of each pair in word_pairs. The row goes when the match's texts are erased.",
	Key:         []string{"match_no"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.Optional("category", stats.Text, "The pair's category, or NULL if it has none."),
		stats.Optional("difficulty", stats.Text, "easy, medium or hard, or NULL if the pair has none."),
	},
}

var dealsTable = stats.Table{
	Name:        "deals",
	Description: "The deck and the modes of each finished Undercover match, as of its last deal.",
	Key:         []string{"match_no"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.Optional("deck", stats.Text, "The id of a built-in deck, custom for the host's own, or NULL for a judge's words."),
		stats.Required("one_phone", stats.Integer, "1 if everyone shared one phone. Its spoken votes leave no ballots."),
		stats.Required("mr_white", stats.Integer, "1 if Mr. White was dealt. His role in standings is white."),
		stats.Optional("guess", stats.Text, "right, wrong or missed, or NULL unless Mr. White was voted out."),
	},
}

var speakersTable = stats.Table{
	Name:        "speakers",
	Description: "One row for each player in the last deal of a finished Undercover match. It joins standings.",
	Key:         []string{"match_no", "seat"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.SeatColumn,
		stats.Required("speaking_order", stats.Integer, "From 1 for the player who spoke first."),
		stats.Required("looked_again", stats.Integer, "On one phone, how often they looked at their word after the first time."),
	},
}

var ballotsTable = stats.Table{
	Name:        "ballots",
	Description: "One row for each counted vote in a finished Undercover match. After a redeal only the last deal counts.",
	Key:         []string{"match_no", "round", "ballot", "seat"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.Required("round", stats.Integer, "From 1."),
		stats.Required("ballot", stats.Integer, "1 for the round's first vote, 2 for the vote after a tie."),
		stats.Required("seat", stats.Integer, "The voter, as in standings."),
		stats.Required("role", stats.Text, "The voter's role: normal, undercover or white."),
		stats.Required("target_seat", stats.Integer, "Whom they voted for."),
		stats.Required("target_role", stats.Text, "That player's role."),
		stats.Required("target_out", stats.Integer, "1 if this ballot put that player out."),
		stats.Required("response_ms", stats.Integer, "From the ballot's opening to the vote."),
	},
}

var matchColumns = []stats.Column{
	stats.Optional("undercovers", stats.Integer, "Undercover: how many had the other word."),
	stats.Optional("judged", stats.Integer, "Undercover: 1 if a judge chose the words."),
	stats.Optional("spoken", stats.Integer, "Undercover: 1 if clues were spoken aloud, 0 if typed."),
	stats.Optional("turn_seconds", stats.Integer, "Undercover: the time for a clue, or 0 for no timer."),
	stats.Optional("vote_seconds", stats.Integer, "Undercover: the time for a vote, or 0 for no timer."),
	stats.Optional("winner", stats.Text, "Undercover: normal, undercover or white, or NULL if nobody won. For Ducks see standings."),
}
