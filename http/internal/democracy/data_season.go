package democracy

import (
	"context"
	"slices"

	"parlor/domain/democracy"
	"parlor/projections/democracy/insight"
)

// addWins brings a history up to the running season. The statistics take in a
// win only when its day closes, and until then call that season running.
func (s *server) addWins(ctx context.Context, h *insight.History, running democracy.View) error {
	if len(h.Seasons) == 0 || h.Seasons[0].Number > running.Season {
		return nil
	}
	latest := h.Seasons[0]
	if latest.LastDay < h.LastDay {
		return nil // The list is of older seasons.
	}
	for number := latest.Number; number <= running.Season; number++ {
		// The newest season comes first.
		if number > latest.Number {
			before, err := s.outcome(ctx, number-1)
			if err != nil {
				return err
			}
			h.Seasons = slices.Insert(h.Seasons, 0, insight.Season{Number: number, FirstDay: before.Day})
		}
		season := &h.Seasons[0]
		if number == running.Season {
			season.Teams = teamNames(running.Teams)
			season.Target = running.Target
			season.LastDay = running.Day
			break
		}
		if season.Winner != 0 {
			continue
		}
		outcome, err := s.outcome(ctx, number)
		if err != nil {
			return err
		}
		season.Teams = teamNames(outcome.Teams)
		season.Scores = [2]int{outcome.Teams[0].Score, outcome.Teams[1].Score}
		season.Target = outcome.Target
		season.LastDay = outcome.LastDay
		season.Winner = slices.Index(outcome.Teams[:], outcome.Winners()) + 1
		if number == h.Season.Number {
			h.Season = *season
			h.Race = append(h.Race, insight.Score{Day: outcome.LastDay, Scores: season.Scores, Target: outcome.Target})
		}
	}
	return nil
}

func teamNames(teams [2]democracy.Team) [2]string { return [2]string{teams[0].Name, teams[1].Name} }

// seasonMarks are the marks of a day that lie in one season, whose teams the scores belong to.
type seasonMarks struct {
	Season int
	Teams  [2]string
	Marks  []insight.Mark
}

// groupMarks parts a day's marks where a season was won.
func groupMarks(marks []insight.Mark, teamsOf func(season int) [2]string) (groups []seasonMarks) {
	for _, mark := range marks {
		if len(groups) == 0 || groups[len(groups)-1].Season != mark.Season {
			groups = append(groups, seasonMarks{Season: mark.Season, Teams: teamsOf(mark.Season)})
		}
		last := &groups[len(groups)-1]
		last.Marks = append(last.Marks, mark)
	}
	return groups
}

func (p historyPage) teamsOf(number int) [2]string {
	for _, season := range p.Seasons {
		if season.Number == number {
			return season.Teams
		}
	}
	if last := p.View.LastSeason; last != nil && last.Season == number {
		return teamNames(last.Teams)
	}
	return teamNames(p.View.Teams)
}

// DayMarks are those of the closed day on show.
func (p historyPage) DayMarks() []seasonMarks { return groupMarks(p.Marks, p.teamsOf) }

// TodayMarks end with how things stand now, as a mark with a negative hour.
func (p historyPage) TodayMarks() []seasonMarks {
	now := insight.Mark{
		Hour:   -1,
		Season: p.View.Season,
		Votes:  p.View.Votes,
		Scores: [2]int{p.View.Teams[0].Score, p.View.Teams[1].Score},
	}
	return groupMarks(append(slices.Clip(p.OpenMarks), now), p.teamsOf)
}
