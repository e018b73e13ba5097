package stats

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/undercover"
)

var undercoverSource = source{
	kind:        undercover.Kind,
	tables:      []Table{standingsTable, wordPairsTable, ballotsTable},
	erasable:    []string{wordPairsTable.Name},
	finish:      new(undercover.MatchFinished),
	newRecorder: func(m *finishedMatch) recorder { return &undercoverRecorder{finishedMatch: m} },
	matchColumns: []Column{
		optional("undercovers", Integer, "Undercover: how many had the other word."),
		optional("judged", Integer, "Undercover: 1 if a judge chose the words."),
		optional("spoken", Integer, "Undercover: 1 if clues were spoken aloud, 0 if typed."),
		optional("turn_seconds", Integer, "Undercover: the time for a clue, or 0 for no timer."),
		optional("vote_seconds", Integer, "Undercover: the time for a vote, or 0 for no timer."),
		optional("winner", Text, "Undercover: normal or undercover, or NULL if nobody won. For Ducks see standings."),
	},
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
	words               undercover.WordsChosen
	roles               map[string]undercover.Role
	outRound            map[string]int
	open                ballot
	closed              []ballot
}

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
		*d = deal{undercovers: e.Undercovers, roles: map[string]undercover.Role{}, outRound: map[string]int{}}
	case *undercover.WordsChosen:
		d.words = *e
	case *undercover.WordDealt:
		d.roles[e.Player] = e.Role
	case *undercover.RoundOpened:
		d.rounds = e.Round
	case *undercover.BallotOpened:
		d.open = ballot{round: e.Round, number: 1, openedAt: at}
		if n := len(d.closed); n > 0 && d.closed[n-1].round == e.Round {
			d.open.number = d.closed[n-1].number + 1
		}
	case *undercover.VoteCast:
		d.open.votes = append(d.open.votes, timedVote{e, milliseconds(d.open.openedAt, at)})
	case *undercover.BallotClosed:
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
	s.values = []any{d.undercovers, judged, s.settings.Spoken, s.settings.TurnSeconds, s.settings.VoteSeconds, winner}
	s.players = nil // Only those in the last deal count.
	for _, seat := range s.match.Seats {
		if role, dealt := d.roles[seat.ID]; dealt {
			s.players = append(s.players, seat)
			s.insertStanding(seat, standing{role: string(role), outRound: d.outRound[seat.ID], won: slices.Contains(s.end.Winners, seat.ID)})
		}
	}
	for _, b := range d.closed {
		for _, v := range b.votes {
			s.insert("ballots", s.no, b.round, b.number, s.seatOf(v.Player), string(d.roles[v.Player]),
				s.seatOf(v.Target), string(d.roles[v.Target]), v.Target == b.out, v.responseMs)
		}
	}
	if d.words.Normal != "" {
		s.insert("word_pairs", s.no, d.words.Normal, d.words.Undercover, winner)
	}
}

var wordPairsTable = Table{
	Name:        "word_pairs",
	Description: "The words of each finished Undercover match. The row goes when the match's texts are erased.",
	Key:         []string{"match_no"},
	Columns: []Column{
		matchNoColumn,
		column("normal_word", Text, "The majority's word."),
		column("undercover_word", Text, "The other word."),
		optional("winner", Text, "normal or undercover, or NULL if nobody won."),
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
		column("role", Text, "The voter's role: normal or undercover."),
		column("target_seat", Integer, "Whom they voted for."),
		column("target_role", Text, "That player's role."),
		column("target_out", Integer, "1 if this ballot put that player out."),
		column("response_ms", Integer, "From the ballot's opening to the vote."),
	},
}
