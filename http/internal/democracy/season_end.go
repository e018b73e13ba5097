package democracy

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// maxSeasonsTold is how many seasons back a returning member is told of lost points.
const maxSeasonsTold = 5

// keptOutcomes is how many ended seasons are remembered. Reading one again takes every member's moves.
const keptOutcomes = 32

// seasonEnd is how a season ended for one member.
type seasonEnd struct {
	democracy.Victory
	democracy.Stake
	LastDay int `json:"lastDay" doc:"The day on which it was won, by a spend or at its close"`
}

// Won says that the member was on the winning team.
func (e seasonEnd) Won() bool { return e.Team == e.Winner }

// outcome reads a season that has ended from its own stream, because the
// statistics take in a win only when its day closes.
func (s *server) outcome(ctx context.Context, season int) (democracy.Outcome, error) {
	if outcome, ok := s.outcomes.Get(season); ok {
		return outcome, nil
	}
	return engine.Read(ctx, s.Engine, engine.ID(democracy.StreamID(season)), func(game *democracy.Game, _ time.Time) (democracy.Outcome, error) {
		s.outcomes.Add(season, game.Outcome())
		return game.Outcome(), nil
	})
}

// untoldEnds lists the ends that a member has not acknowledged, latest first:
// the last season's, and those of earlier ones that cost them points since they last voted.
func (s *server) untoldEnds(c echo.Context, f frame) (ends []seasonEnd, err error) {
	you := f.View.You
	if you == nil {
		return nil, nil
	}
	oldest := max(you.Acknowledged+1, f.View.Season-maxSeasonsTold)
	for season := f.View.Season - 1; season >= oldest; season-- {
		outcome, err := s.outcome(web.Context(c), season)
		if err != nil {
			return nil, err
		}
		stake, wasIn := outcome.Stake(f.Account.ID)
		if wasIn && (len(ends) == 0 || stake.Lost > 0) {
			ends = append(ends, seasonEnd{Victory: outcome.Victory, Stake: stake, LastDay: outcome.LastDay})
		}
		if !wasIn || you.Record.Votes == 0 || you.Record.LastDay >= outcome.Day-outcome.Days {
			break // They have lost no points in an earlier season since they last voted.
		}
	}
	return ends, nil
}

// endsBetween lists the ends of a member's seasons from one day to another, oldest first.
func (s *server) endsBetween(c echo.Context, me *accounts.Account, running democracy.View, first, last int) (ends []seasonEnd, err error) {
	const query = "SELECT coalesce(max(season), 0) FROM seasons WHERE last_day < ? OR unixepoch(won_at) < ?"
	earlier, err := readValue[int](web.Context(c), s.Stats, query, first, me.CreatedAt.Unix())
	if err != nil {
		return nil, s.statsUnreadable(c, err)
	}
	for season := earlier + 1; season < running.Season; season++ {
		outcome, err := s.outcome(web.Context(c), season)
		if err != nil {
			return nil, err
		}
		if outcome.LastDay > last {
			break
		}
		if stake, wasIn := outcome.Stake(me.ID); wasIn && outcome.LastDay >= first {
			ends = append(ends, seasonEnd{Victory: outcome.Victory, Stake: stake, LastDay: outcome.LastDay})
		}
	}
	return ends, nil
}
