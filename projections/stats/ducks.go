package stats

import (
	"database/sql"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
)

var ducksSource = source{
	kind:        ducks.Kind,
	tables:      []Table{roundsTable, choicesTable, standingsTable},
	finish:      new(ducks.MatchFinished),
	newRecorder: func(m *finishedMatch) recorder { return &ducksRecorder{finishedMatch: m} },
}

// ducksRecorder inserts each round as it closes, so that it holds one entry for
// each player however long the match.
type ducksRecorder struct {
	*finishedMatch
	// pace is as it was set at the start.
	pace     ducks.PaceSet
	prizes   int
	openedAt time.Time
	// survivors is how many the last round left, and 0 before the first.
	survivors int
	finished  ducks.MatchFinished
	// seats is indexed like Match.Seats.
	seats []ducksSeat
}

type ducksSeat struct {
	choice         ducks.Option
	changes        int
	chosenAt       time.Time
	outRound, rank int
}

func (s *ducksRecorder) of(player string) *ducksSeat { return &s.seats[s.match.Seat(player).Index] }

func (s *ducksRecorder) see(event domain.Event, at time.Time) {
	for len(s.seats) < len(s.match.Seats) {
		s.seats = append(s.seats, ducksSeat{})
	}
	switch e := event.(type) {
	case *ducks.PaceSet:
		if !s.match.Started() {
			s.pace = *e
		}
	case *ducks.PrizesOffered:
		s.prizes = len(e.Prizes)
	case *ducks.RoundOpened:
		s.openedAt = at
		for i := range s.seats {
			s.seats[i].choice, s.seats[i].changes = "", 0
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
		s.finished = *e
		for i, player := range e.Ranking {
			s.of(player).rank = i + 1
		}
	}
}

func (s *ducksRecorder) closeRound(e *ducks.RoundClosed, at time.Time) {
	s.rounds++
	s.survivors = e.Counts.Total() - len(e.Eliminated)
	losing := e.Losing()
	for _, player := range e.Eliminated {
		s.of(player).outRound = e.Round
	}
	round, c := e.Round, e.Counts
	var shapeOut string
	for _, option := range e.Out {
		if option != ducks.Duck {
			shapeOut = string(option)
		}
	}
	s.insert("rounds", s.no, round, stamp(s.openedAt), milliseconds(s.openedAt, at), c.Total(), c.Rock, c.Paper, c.Scissors, c.Duck,
		e.TimedOut, orNull(shapeOut), e.IsOut(ducks.Duck), len(e.Eliminated), e.Void, e.IdleOut)
	for i, seat := range s.match.Seats {
		d := s.seats[i]
		ghost, timedOut := seat.Late || d.outRound > 0 && d.outRound < round, d.choice == ""
		if seat.Removed || ghost && timedOut {
			continue
		}
		response := sql.Null[int64]{V: milliseconds(s.openedAt, d.chosenAt), Valid: !timedOut}
		if timedOut {
			d.choice = ducks.Duck
		}
		survived := losing[d.choice] == "" && d.outRound != round
		s.insert("choices", s.no, round, i+1, string(d.choice), timedOut, ghost, seat.Bot, e.Void, response, d.changes, survived)
	}
}

func (s *ducksRecorder) finish() {
	for _, seat := range s.players {
		d := s.seats[seat.Index]
		s.insertStanding(seat, standing{rank: d.rank, outRound: d.outRound, won: d.rank == 1})
	}
	decider := ducks.ByRemoval
	if s.finished.Draw {
		decider = ducks.ByDraw
	} else if s.survivors == 1 {
		decider = ducks.ByPlay
	}
	s.values = map[string]any{
		"round_seconds":         s.pace.RoundSeconds,
		"result_seconds":        s.pace.ResultSeconds,
		"prizes":                s.prizes,
		"finish_within_seconds": orNull(s.pace.FinishWithinSeconds),
		"idle_rounds_out":       orNull(s.pace.IdleRoundsOut),
		"cue_rounds":            s.pace.CueRounds,
		"decided_by":            string(decider),
		"out_of_time":           s.finished.Draw && s.finished.By == "",
	}
}

var roundsTable = Table{
	Name:        "rounds",
	Description: "One row for each round of a finished Ducks match. Counts are of living players only.",
	Key:         []string{"match_no", "round"},
	Columns: []Column{
		matchNoColumn,
		column("round", Integer, "As players and the replay number it. A practice round takes a number but has no row, so the first may be above 1."),
		column("opened_at", Text, "When the round began."),
		column("duration_ms", Integer, "How long it was open."),
		column("alive", Integer, "How many were alive when it closed, before its losers left."),
		column("rock", Integer, "How many chose rock."),
		column("paper", Integer, "How many chose paper."),
		column("scissors", Integer, "How many chose scissors."),
		column("duck", Integer, "How many were ducks, by choice or by running out of time."),
		column("timed_out", Integer, "How many of the ducks had not chosen."),
		optional("shape_out", Text, "The shape that lost, or NULL if none did."),
		column("ducks_out", Integer, "1 if the ducks lost."),
		column("eliminated", Integer, "How many players went out."),
		column("void", Integer, "1 if everyone was a duck, so that the round did not count."),
		column("idle_out", Integer, "How many of the eliminated went out only because they had stopped choosing."),
	},
}

var choicesTable = Table{
	Name:        "choices",
	Description: "One row for each living player in each round of a finished Ducks match, and for each ghost who chose.",
	Key:         []string{"match_no", "round", "seat"},
	Columns: []Column{
		matchNoColumn,
		column("round", Integer, "The round, as numbered in rounds."),
		seatColumn,
		column("choice", Text, "The final choice: rock, paper, scissors or duck."),
		column("timed_out", Integer, "1 for a duck who had not chosen, 0 for any choice made, duck included."),
		column("ghost", Integer, "1 if the player was out already or came late, so that the choice did not count."),
		column("bot", Integer, "1 for a bot."),
		column("void", Integer, "1 if the round was void."),
		optional("response_ms", Integer, "From the round's opening to the final choice, or NULL if timed out."),
		column("changes", Integer, "How often the player changed their mind."),
		column("survived", Integer, "1 if the player stayed in. For a ghost: if the choice would have been safe."),
	},
}
