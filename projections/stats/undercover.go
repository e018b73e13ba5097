package stats

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

var undercoverSource = source{
	kind:        undercover.Kind,
	tables:      []Table{standingsTable, dealsTable, speakersTable, wordPairsTable, pairLabelsTable, ballotsTable},
	erasable:    []string{wordPairsTable.Name, pairLabelsTable.Name},
	finish:      new(undercover.MatchFinished),
	newRecorder: func(m *finishedMatch) recorder { return &undercoverRecorder{finishedMatch: m} },
}

// undercoverRecorder inserts everything at the end, because a redeal voids all
// that came before it.
type undercoverRecorder struct {
	*finishedMatch
	settings undercover.Settings
	deal     deal
	end      undercover.MatchFinished
}

type deal struct {
	undercovers, rounds int
	white               bool
	guess               undercover.GuessResult
	order               []string
	lookedAgain         map[string]int
	words               undercover.WordsChosen
	roles               map[string]undercover.Role
	outRound            map[string]int
	open                ballot
	closed              []ballot
	// seats are those that were dealt. Someone who goes and comes back has another by the end.
	seats map[string]*match.Seat
}

// seatOf numbers a player from 1.
func (d *deal) seatOf(player string) int { return d.seats[player].Index + 1 }

type ballot struct {
	round, number int
	openedAt      time.Time
	votes         []timedVote
	out           string
}

type timedVote struct {
	*undercover.VoteCast
	responseMs int64
}

func (s *undercoverRecorder) see(event domain.Event, at time.Time) {
	d := &s.deal
	switch e := event.(type) {
	case *undercover.SettingsChosen:
		s.settings = e.Settings
	case *undercover.DealOpened:
		*d = deal{
			undercovers: e.Undercovers, white: e.White, order: e.Order,
			roles: map[string]undercover.Role{}, outRound: map[string]int{}, lookedAgain: map[string]int{},
			seats: map[string]*match.Seat{},
		}
	case *undercover.WordsChosen:
		d.words = *e
	case *undercover.WordDealt:
		d.roles[e.Player] = e.Role
		d.seats[e.Player] = s.match.Seat(e.Player)
	case *undercover.RoundOpened:
		d.rounds = e.Round
	case *undercover.BallotOpened:
		d.open = ballot{round: e.Round, number: 1, openedAt: at}
		if n := len(d.closed); n > 0 && d.closed[n-1].round == e.Round {
			d.open.number = d.closed[n-1].number + 1
		}
	case *undercover.VoteCast:
		d.open.votes = append(d.open.votes, timedVote{e, milliseconds(d.open.openedAt, at)})
	case *undercover.WordShown:
		if e.Again {
			d.lookedAgain[e.Player]++
		}
	case *undercover.GuessAsked:
		d.guess = undercover.Missed
	case *undercover.GuessMade:
		if d.guess = undercover.Wrong; e.Right {
			d.guess = undercover.Right
		}
	case *undercover.BallotClosed, *undercover.VoteCalled:
		d.closed = append(d.closed, d.open)
	case *undercover.RoundClosed:
		if e.Out != "" {
			d.outRound[e.Out], d.closed[len(d.closed)-1].out = e.Round, e.Out
		}
	case *undercover.MatchFinished:
		s.end = *e
	}
}

func (s *undercoverRecorder) finish() {
	d, winner := s.deal, orNull(string(s.end.Winner))
	judged := d.words.Deck == ""
	s.rounds = d.rounds
	s.values = map[string]any{
		"undercovers":  d.undercovers,
		"judged":       judged,
		"spoken":       s.settings.Spoken,
		"turn_seconds": s.settings.TurnSeconds,
		"vote_seconds": s.settings.VoteSeconds,
		"winner":       winner,
	}
	s.insert("deals", s.no, orNull(d.words.Deck), s.settings.OnePhone, d.white, orNull(string(d.guess)))
	s.players = nil // Only those in the last deal count.
	for _, seat := range s.match.Seats {
		if d.seats[seat.ID] == seat {
			s.players = append(s.players, seat)
			s.insertStanding(seat, standing{role: string(d.roles[seat.ID]), outRound: d.outRound[seat.ID], won: slices.Contains(s.end.Winners, seat.ID)})
			s.insert("speakers", s.no, d.seatOf(seat.ID), slices.Index(d.order, seat.ID)+1, d.lookedAgain[seat.ID])
		}
	}
	for _, b := range d.closed {
		for _, v := range b.votes {
			s.insert("ballots", s.no, b.round, b.number, d.seatOf(v.Player), string(d.roles[v.Player]),
				d.seatOf(v.Target), string(d.roles[v.Target]), v.Target == b.out, v.responseMs)
		}
	}
	if d.words.Normal != "" {
		category, difficulty := labelsOf(d.words)
		s.insert("word_pairs", s.no, d.words.Normal, d.words.Undercover, winner)
		s.insert("pair_labels", s.no, orNull(category), orNull(difficulty))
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

var wordPairsTable = Table{
	Name:        "word_pairs",
	Description: "The words of each finished Undercover match. The row goes when the match's texts are erased.",
	Key:         []string{"match_no"},
	Columns: []Column{
		matchNoColumn,
		column("normal_word", Text, "The majority's word."),
		column("undercover_word", Text, "The other word."),
		optional("winner", Text, "normal, undercover or white, or NULL if nobody won."),
	},
}

var pairLabelsTable = Table{
	Name:        "pair_labels",
	Description: "What its deck says of each pair in word_pairs. The row goes when the match's texts are erased.",
	Key:         []string{"match_no"},
	Columns: []Column{
		matchNoColumn,
		optional("category", Text, "The pair's category, or NULL if it has none."),
		optional("difficulty", Text, "easy, medium or hard, or NULL if the pair has none."),
	},
}

var dealsTable = Table{
	Name:        "deals",
	Description: "The deck and the modes of each finished Undercover match, as of its last deal.",
	Key:         []string{"match_no"},
	Columns: []Column{
		matchNoColumn,
		optional("deck", Text, "The id of a built-in deck, custom for the host's own, or NULL for a judge's words."),
		column("one_phone", Integer, "1 if everyone shared one phone. Its spoken votes leave no ballots."),
		column("mr_white", Integer, "1 if Mr. White was dealt. His role in standings is white."),
		optional("guess", Text, "right, wrong or missed, or NULL unless Mr. White was voted out."),
	},
}

var speakersTable = Table{
	Name:        "speakers",
	Description: "One row for each player in the last deal of a finished Undercover match. It joins standings.",
	Key:         []string{"match_no", "seat"},
	Columns: []Column{
		matchNoColumn,
		seatColumn,
		column("speaking_order", Integer, "From 1 for the player who spoke first."),
		column("looked_again", Integer, "On one phone, how often they looked at their word after the first time."),
	},
}

var ballotsTable = Table{
	Name:        "ballots",
	Description: "One row for each counted vote in a finished Undercover match. After a redeal only the last deal counts.",
	Key:         []string{"match_no", "round", "ballot", "seat"},
	Columns: []Column{
		matchNoColumn,
		column("round", Integer, "From 1."),
		column("ballot", Integer, "1 for the round's first vote, 2 for the vote after a tie."),
		column("seat", Integer, "The voter, as in standings."),
		column("role", Text, "The voter's role: normal, undercover or white."),
		column("target_seat", Integer, "Whom they voted for."),
		column("target_role", Text, "That player's role."),
		column("target_out", Integer, "1 if this ballot put that player out."),
		column("response_ms", Integer, "From the ballot's opening to the vote."),
	},
}
