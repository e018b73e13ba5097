package ducks

import (
	"database/sql"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/projections/stats"
)

var source = stats.Source{
	Kind:         ducks.Kind,
	Examples:     examples,
	Tables:       []stats.Table{roundsTable, choicesTable, stats.StandingsTable},
	Title:        title,
	MatchColumns: matchColumns,
	Finish:       new(ducks.MatchFinished),
	SeatsOnly:    true,
	NewRecorder:  func(m *stats.FinishedMatch) stats.Recorder { return &recorder{FinishedMatch: m} },
}

// recorder inserts each round as it closes, so that it holds one entry for
// each player however long the match.
type recorder struct {
	*stats.FinishedMatch
	// pace is as it was set at the start.
	pace     ducks.PaceSet
	prizes   int
	openedAt time.Time
	// survivors is how many the last round left, and 0 before the first.
	survivors int
	finished  ducks.MatchFinished
	// seats is indexed like Match.Seats, from the first round or the start on.
	seats []seatRecord
}

type seatRecord struct {
	// choice points into ducks.Options, and is nil until they have chosen in the round.
	choice     *ducks.Option
	changes    int
	responseMs int64
	outRound   int
}

func (s *recorder) of(player string) *seatRecord { return &s.seats[s.Match.Seat(player).Index] }

func (s *recorder) See(event domain.Event, at time.Time) {
	if s.Match.Started() || !s.openedAt.IsZero() {
		s.seats = append(s.seats, make([]seatRecord, len(s.Match.Seats)-len(s.seats))...)
	}
	switch e := event.(type) {
	case *ducks.PaceSet:
		if !s.Match.Started() {
			s.pace = *e
		}
	case *ducks.PrizesOffered:
		s.prizes = len(e.Prizes)
	case *ducks.RoundOpened:
		s.openedAt = at
		for i := range s.seats {
			s.seats[i].choice = nil
			s.seats[i].changes = 0
		}
	case *ducks.ChoiceMade:
		d := s.of(e.Player)
		if d.choice != nil {
			d.changes++
		}
		d.choice = &ducks.Options[slices.Index(ducks.Options[:], e.Choice)]
		d.responseMs = stats.Milliseconds(s.openedAt, at)
	case *ducks.RoundClosed:
		if !e.Practice {
			s.closeRound(e, at)
		}
	case *ducks.MatchFinished:
		s.finished = *e
	}
}

func (s *recorder) closeRound(e *ducks.RoundClosed, at time.Time) {
	s.Rounds++
	s.survivors = e.Counts.Total() - e.LoserCount()
	losing := e.Losing()
	for _, seat := range e.Losers(s.Match) {
		s.seats[seat.Index].outRound = e.Round
	}
	round := e.Round
	c := e.Counts
	var shapeOut string
	for _, option := range e.Out {
		if option != ducks.Duck {
			shapeOut = string(option)
		}
	}
	s.Insert("rounds", s.No, round, stats.Stamp(s.openedAt), stats.Milliseconds(s.openedAt, at), c.Total(), c.Rock, c.Paper, c.Scissors, c.Duck,
		e.TimedOut, stats.OrNull(shapeOut), e.IsOut(ducks.Duck), e.LoserCount(), e.Void, e.IdleOut)
	for i, seat := range s.Match.Seats {
		d := s.seats[i]
		ghost := seat.Late || d.outRound > 0 && d.outRound < round
		timedOut := d.choice == nil
		if seat.Removed || ghost && timedOut {
			continue
		}
		response := sql.Null[int64]{V: d.responseMs, Valid: !timedOut}
		choice := ducks.Duck
		if !timedOut {
			choice = *d.choice
		}
		survived := losing[choice] == "" && d.outRound != round
		s.Insert("choices", s.No, round, i+1, string(choice), timedOut, ghost, seat.Bot, e.Void, response, d.changes, survived)
	}
}

func (s *recorder) Finish() {
	ranks := make([]int, len(s.Match.Seats))
	for i, seat := range s.finished.Ranked(s.Match) {
		ranks[seat.Index] = i + 1
	}
	for _, seat := range s.Players {
		rank := ranks[seat.Index]
		s.InsertStanding(seat, stats.Standing{Rank: rank, OutRound: s.seats[seat.Index].outRound, Won: rank == 1})
	}
	decider := ducks.ByRemoval
	if s.finished.Draw {
		decider = ducks.ByDraw
	} else if s.survivors == 1 {
		decider = ducks.ByPlay
	}
	s.Values = map[string]any{
		"round_seconds":         s.pace.RoundSeconds,
		"result_seconds":        s.pace.ResultSeconds,
		"prizes":                s.prizes,
		"finish_within_seconds": stats.OrNull(s.pace.FinishWithinSeconds),
		"idle_rounds_out":       stats.OrNull(s.pace.IdleRoundsOut),
		"cue_rounds":            s.pace.CueRounds,
		"decided_by":            string(decider),
		"out_of_time":           s.finished.OutOfTime(),
	}
}

var roundsTable = stats.Table{
	Name:        "rounds",
	Description: "One row for each round of a finished Ducks match. Counts are of living players only.",
	Key:         []string{"match_no", "round"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.Required("round", stats.Integer, "As players and the replay number it. A practice round takes a number but has no row, so the first may be above 1."),
		stats.Required("opened_at", stats.Text, "When the round began."),
		stats.Required("duration_ms", stats.Integer, "How long it was open."),
		stats.Required("alive", stats.Integer, "How many were alive when it closed, before its losers left."),
		stats.Required("rock", stats.Integer, "How many chose rock."),
		stats.Required("paper", stats.Integer, "How many chose paper."),
		stats.Required("scissors", stats.Integer, "How many chose scissors."),
		stats.Required("duck", stats.Integer, "How many were ducks, by choice or by running out of time."),
		stats.Required("timed_out", stats.Integer, "How many of the ducks had not chosen."),
		stats.Optional("shape_out", stats.Text, "The shape that lost, or NULL if none did."),
		stats.Required("ducks_out", stats.Integer, "1 if the ducks lost."),
		stats.Required("eliminated", stats.Integer, "How many players went out."),
		stats.Required("void", stats.Integer, "1 if everyone was a duck, so that the round did not count."),
		stats.Required("idle_out", stats.Integer, "How many of the eliminated went out only because they had stopped choosing."),
	},
}

var choicesTable = stats.Table{
	Name:        "choices",
	Description: "One row for each living player in each round of a finished Ducks match, and for each ghost who chose.",
	Key:         []string{"match_no", "round", "seat"},
	Columns: []stats.Column{
		stats.MatchNoColumn,
		stats.Required("round", stats.Integer, "The round, as numbered in rounds."),
		stats.SeatColumn,
		stats.Required("choice", stats.Text, "The final choice: rock, paper, scissors or duck."),
		stats.Required("timed_out", stats.Integer, "1 for a duck who had not chosen, 0 for any choice made, duck included."),
		stats.Required("ghost", stats.Integer, "1 if the player was out already or came late, so that the choice did not count."),
		stats.Required("bot", stats.Integer, "1 for a bot."),
		stats.Required("void", stats.Integer, "1 if the round was void."),
		stats.Optional("response_ms", stats.Integer, "From the round's opening to the final choice, or NULL if timed out."),
		stats.Required("changes", stats.Integer, "How often the player changed their mind."),
		stats.Required("survived", stats.Integer, "1 if the player stayed in. For a ghost: if the choice would have been safe."),
	},
}

var matchColumns = []stats.Column{
	stats.Optional("round_seconds", stats.Integer, "Ducks: the time to choose, as set at the start."),
	stats.Optional("result_seconds", stats.Integer, "Ducks: the pause for results, as set at the start."),
	stats.Optional("prizes", stats.Integer, "Ducks: how many different prizes were offered."),
	stats.Optional("finish_within_seconds", stats.Integer, "Ducks: the time slot as set at the start, or NULL without one."),
	stats.Optional("idle_rounds_out", stats.Integer, "Ducks: the rounds without a choice that put a player out, as set at the start, or NULL."),
	stats.Optional("cue_rounds", stats.Integer, "Ducks: 1 if rounds waited for the host's cue, as set at the start."),
	stats.Optional("decided_by", stats.Text, "Ducks: play, removal (of the last rival) or draw (among the living)."),
	stats.Optional("out_of_time", stats.Integer, "Ducks: 1 if the time slot led to the draw, 0 if the host did or there was none."),
}
