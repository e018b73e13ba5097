package stats

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/undercover"
)

// undercoverScribe enters everything at the end, because a redeal voids all
// that came before it.
type undercoverScribe struct {
	*sheet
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

func (s *undercoverScribe) see(event domain.Event, at time.Time) {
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

func (s *undercoverScribe) finish() matchRow {
	d := s.deal
	row := matchRow{
		rounds: d.rounds, undercovers: known(d.undercovers), judged: known(d.words.Deck == ""), spoken: known(s.settings.Spoken),
		turnSeconds: known(s.settings.TurnSeconds), voteSeconds: known(s.settings.VoteSeconds), winner: orNull(string(s.end.Winner)),
	}
	for _, seat := range s.match.Seats {
		if role, dealt := d.roles[seat.ID]; dealt {
			row.players = append(row.players, seat)
			s.insert("standings", s.no, seat.Index+1, nil, string(role), orNull(d.outRound[seat.ID]),
				slices.Contains(s.end.Winners, seat.ID), seat.Removed, seat.Bot)
		}
	}
	for _, b := range d.closed {
		for _, v := range b.votes {
			s.insert("ballots", s.no, b.round, b.number, s.seatOf(v.Player), string(d.roles[v.Player]),
				s.seatOf(v.Target), string(d.roles[v.Target]), v.Target == b.out, v.responseMs)
		}
	}
	if d.words.Normal != "" {
		s.insert("word_pairs", s.no, d.words.Normal, d.words.Undercover, row.winner)
	}
	return row
}
