package democracy

import (
	"fmt"
	"strings"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/prose"
	"parlor/projections/replay"
)

var narrator = replay.Narrator{
	Kind:      democracy.Kind,
	Sentence:  tell,
	Landmark:  landmark,
	Automatic: automatic,
}

func automatic(event domain.Event) bool {
	switch event.(type) {
	case *democracy.AccoladeEarned, *democracy.SeasonWon, *democracy.SeasonRestated, *democracy.DayMoved:
		return true
	}
	return false
}

func landmark(event domain.Event) string {
	switch e := event.(type) {
	case *democracy.SeasonOpened:
		return fmt.Sprintf("Day %d", e.Day.Number)
	case *democracy.DayClosed:
		return fmt.Sprintf("Day %d", e.Next.Number)
	}
	return ""
}

func tell(h *replay.History, event domain.Event, _ int64) string {
	switch e := event.(type) {
	case *democracy.SeasonOpened:
		return fmt.Sprintf("Season %d opens on day %d: the %s against the %s, with a target of %s.",
			e.Season, e.Day.Number, e.Teams[0].Name, e.Teams[1].Name, prose.Number(e.Target))
	case *democracy.SeasonRestated:
		return "The server writes the season’s state down, so that it starts quickly; nothing changes."
	case *democracy.SimulationMarked:
		return "The play on this server is marked as simulated."
	case *democracy.MemberJoined:
		return fmt.Sprintf("%s joins %s.", member(e.Account), team(h, e.Team))
	case *democracy.MemberLeft:
		return fmt.Sprintf("%s leaves the game, and forfeits %s.", member(e.Account), prose.Count(e.Forfeited, "point"))
	case *democracy.VoteCast:
		return fmt.Sprintf("%s votes for %s on day %d.", member(e.Account), e.Shape, e.Day)
	case *democracy.DayClosed:
		return tellClose(e)
	case *democracy.DayMoved:
		return fmt.Sprintf("The server’s zone, clock or calendar has changed, so day %d now ends on %s.", e.Day.Number, replay.Clock(e.Day.EndsAt))
	case *democracy.CalendarSet:
		return tellCalendar(e.Calendar())
	case *democracy.DayOpened:
		return fmt.Sprintf("The weekend is over, and day %d opens.", e.Day)
	case *democracy.SeasonAcknowledged:
		return fmt.Sprintf("%s has read how season %d ended.", member(e.Account), e.Season)
	case *democracy.PointsSpent:
		return tellSpend(h, e)
	case *democracy.TeamSwitched:
		return fmt.Sprintf("%s switches to %s, and forfeits %s.", member(e.Account), team(h, e.To), prose.Count(e.Forfeited, "point"))
	case *democracy.AccoladeEarned:
		return fmt.Sprintf("%s earns “%s”, tier %d.", member(e.Account), e.Accolade.Title(), e.Tier)
	case *democracy.SeasonWon:
		a := e.Teams[0].Score
		b := e.Teams[1].Score
		return fmt.Sprintf("%s win season %d, %s to %s.", prose.Capital(team(h, e.Winner)), e.Season, prose.Number(max(a, b)), prose.Number(min(a, b)))
	}
	return ""
}

func tellClose(e *democracy.DayClosed) string {
	closes := fmt.Sprintf("Day %d closes", e.Day.Number)
	if e.By != "" {
		closes = fmt.Sprintf("The admin closes day %d early,", e.Day.Number)
	}
	votes := e.Fight.Votes
	points := e.Fight.Points
	return fmt.Sprintf("%s with %s rock, %s paper and %s scissors, which earn %d, %d and %d points.",
		closes,
		prose.Number(votes.Rock), prose.Number(votes.Paper), prose.Number(votes.Scissors),
		points.Rock, points.Paper, points.Scissors)
}

func tellSpend(h *replay.History, e *democracy.PointsSpent) string {
	aim := replay.Either(e.Action == democracy.Boost, "boost them", "sabotage the others")
	return fmt.Sprintf("%s of %s spends %s to %s, which makes it %s to %s.",
		member(e.Account), team(h, e.Team), prose.Count(e.Points, "point"), aim,
		prose.Number(e.Teams[0].Score), prose.Number(e.Teams[1].Score))
}

func tellCalendar(c democracy.Calendar) string {
	var weekend []string
	for _, day := range c.Weekend.Days() {
		weekend = append(weekend, day.String())
	}
	except := replay.Either(weekend == nil, "", " but "+strings.Join(weekend, ", "))
	return fmt.Sprintf("The admin opens the vote on every day of the week%s, closing at %s.", except, c.DayEnds)
}

// member tells accounts apart by the end of their ids. A replay holds no
// username, so that deleting an account leaves none behind.
func member(account string) string {
	const shown = 6
	if account == "" {
		return "Someone"
	}
	return "Member " + account[max(0, len(account)-shown):]
}

func team(h *replay.History, id string) string {
	if opened, ok := h.FactAt(h.First()).Event.(*democracy.SeasonOpened); ok {
		for _, team := range opened.Teams {
			if team.ID == id {
				return "the " + team.Name
			}
		}
	}
	return "a team"
}

// Day is a day that closed during a season.
type Day struct {
	Number  int    `json:"day"`
	Date    string `json:"date"`
	Version int64  `json:"version"`
	democracy.Fight
	// Teams and Target are as the close left them.
	Teams  [2]democracy.Team `json:"teams"`
	Target int               `json:"target"`
	// Early marks a day that the admin closed.
	Early bool `json:"early,omitempty"`
}

// Days lists a season's closed days, oldest first.
func Days(h *replay.History) []Day {
	var days []Day
	for _, l := range h.Landmarks() {
		if e, ok := h.FactAt(l.Version).Event.(*democracy.DayClosed); ok {
			days = append(days, Day{
				Number:  e.Day.Number,
				Date:    e.Day.Date,
				Version: l.Version,
				Fight:   e.Fight,
				Teams:   e.Teams,
				Target:  e.Target,
				Early:   e.By != "",
			})
		}
	}
	return days
}
