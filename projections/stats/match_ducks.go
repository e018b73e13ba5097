package stats

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
)

// ducksScribe enters each round as it closes, so that it holds one entry for
// each player however long the match.
type ducksScribe struct {
	*sheet
	row      matchRow
	openedAt time.Time
	// ducklings are by seat, from 0.
	ducklings []duckling
}

type duckling struct {
	choice         ducks.Option
	changes        int
	chosenAt       time.Time
	outRound, rank int
}

func (s *ducksScribe) of(player string) *duckling { return &s.ducklings[s.seatOf(player)-1] }

func (s *ducksScribe) see(event domain.Event, at time.Time) {
	switch e := event.(type) {
	case *match.PlayerJoined:
		s.ducklings = append(s.ducklings, duckling{})
	case *match.MatchStarted:
		s.row.players = slices.DeleteFunc(slices.Clone(s.match.Seats), func(seat *match.Seat) bool { return seat.Removed })
	case *ducks.PaceSet:
		if !s.match.Started() {
			s.row.roundSeconds, s.row.resultSeconds = known(e.RoundSeconds), known(e.ResultSeconds)
		}
	case *ducks.PrizesOffered:
		s.row.prizes.V = len(e.Prizes)
	case *ducks.RoundOpened:
		s.openedAt = at
		for i := range s.ducklings {
			s.ducklings[i].choice, s.ducklings[i].changes = "", 0
		}
	case *ducks.ChoiceMade:
		d := s.of(e.Player)
		if d.choice != "" {
			d.changes++
		}
		d.choice, d.chosenAt = e.Choice, at
	case *ducks.RoundClosed:
		if !e.Practice {
			s.closeRound(e, at)
		}
	case *ducks.MatchFinished:
		for i, player := range e.Ranking {
			s.of(player).rank = i + 1
		}
	}
}

func (s *ducksScribe) closeRound(e *ducks.RoundClosed, at time.Time) {
	s.row.rounds++
	round, c := e.Round, e.Counts
	var shapeOut string
	for _, option := range e.Out {
		if option != ducks.Duck {
			shapeOut = string(option)
		}
	}
	s.insert("rounds", s.no, round, stamp(s.openedAt), milliseconds(s.openedAt, at), c.Total(), c.Rock, c.Paper, c.Scissors, c.Duck,
		e.TimedOut, orNull(shapeOut), e.IsOut(ducks.Duck), len(e.Eliminated), e.Void)
	for i, seat := range s.match.Seats {
		d := s.ducklings[i]
		ghost, timedOut := seat.Late || d.outRound > 0, d.choice == ""
		if seat.Removed || ghost && timedOut {
			continue
		}
		response := known(milliseconds(s.openedAt, d.chosenAt))
		if timedOut {
			d.choice, response.Valid = ducks.Duck, false
		}
		s.insert("choices", s.no, round, i+1, string(d.choice), timedOut, ghost, seat.Bot, e.Void, response, d.changes, !e.IsOut(d.choice))
	}
	for _, player := range e.Eliminated {
		s.of(player).outRound = round
	}
}

func (s *ducksScribe) finish() matchRow {
	for _, seat := range s.row.players {
		d := s.ducklings[seat.Index]
		s.insert("standings", s.no, seat.Index+1, orNull(d.rank), nil, orNull(d.outRound), d.rank == 1, seat.Removed, seat.Bot)
	}
	s.row.prizes.Valid = true
	return s.row
}
