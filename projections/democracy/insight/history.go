package insight

import (
	"context"
	"database/sql"

	"parlor/domain"
	"parlor/domain/democracy"
)

// Limits on what one page shows.
const (
	// WindowDays is how many days a chart over time covers.
	WindowDays = 90
	// maxSeasons is how many seasons are listed, and maxRaceDays how many days
	// of one are drawn.
	maxSeasons  = 20
	maxRaceDays = 400
)

// History is the past as seen from one closed day.
type History struct {
	// Day is that day, and LastDay the latest that has closed. Both are zero
	// before the first close.
	Day     Day
	LastDay int
	Marks   []Mark
	// Days are the WindowDays that include Day, oldest first.
	Days []Day
	// Season is the one in which Day closed, and Race its scores day by day.
	Season Season
	Race   []Score
	// Seasons are those around it, latest first.
	Seasons []Season
}

// Day is a closed day.
type Day struct {
	Number int
	Season int
	Date   string
	Votes  democracy.Tally
	Points democracy.Tally
	Winner domain.Shape
	Missed bool
}

// Season is a season that has had a close. Winner is 1 or 2, or 0 while it runs.
type Season struct {
	Number   int
	FirstDay int
	LastDay  int
	Teams    [2]string
	Scores   [2]int
	Target   int
	Winner   int
	// LastFullDay is the last day that closed in it, or else LastDay.
	LastFullDay int
}

// WinnerName is empty while the season runs.
func (s Season) WinnerName() string {
	if s.Winner != 1 && s.Winner != 2 {
		return ""
	}
	return s.Teams[s.Winner-1]
}

// Score is how the race stood at the end of a day.
type Score struct {
	Day    int
	Scores [2]int
	Target int
}

// ReadHistory reads the history around a day. Any number that is not a closed
// day means the latest one.
func ReadHistory(ctx context.Context, tx *sql.Tx, day int) (History, error) {
	r := &querier{ctx: ctx, tx: tx}
	h := History{LastDay: lastDay(r)}
	if day < 1 || day > h.LastDay {
		day = h.LastDay
	}
	// Windows are counted back from the latest day, so stepping through one leaves its charts still.
	end := h.LastDay - (h.LastDay-day)/WindowDays*WindowDays
	h.Days = list(r, (*Day).fields, selectDays, end-WindowDays, end)
	for _, d := range h.Days {
		if d.Number == day {
			h.Day = d
		}
	}
	h.Marks = list(r, (*Mark).fields, selectMarks, day)
	h.Seasons = list(r, (*Season).fields, selectSeasons, h.LastDay, h.Day.Season, maxSeasons)
	for _, s := range h.Seasons {
		if s.Number == h.Day.Season {
			h.Season = s
		}
	}
	raceStart := max(h.Season.FirstDay, day-maxRaceDays+1)
	h.Race = list(r, (*Score).fields, selectScores, h.Season.Number, raceStart, maxRaceDays)
	return h, r.err
}

const selectDays = `
	SELECT day, season, date,
		rock, paper, scissors,
		rock_points, paper_points, scissors_points,
		coalesce(winner, ''), missed
	FROM days WHERE day > ? AND day <= ? ORDER BY day`

func (d *Day) fields() []any {
	return []any{
		&d.Number, &d.Season, &d.Date,
		&d.Votes.Rock, &d.Votes.Paper, &d.Votes.Scissors,
		&d.Points.Rock, &d.Points.Paper, &d.Points.Scissors,
		&d.Winner, &d.Missed,
	}
}

const selectMarks = `
	SELECT hour, season, rock, paper, scissors, team1_score, team2_score
	FROM marks WHERE day = ? ORDER BY at, hour`

func (m *Mark) fields() []any {
	return []any{&m.Hour, &m.Season, &m.Votes.Rock, &m.Votes.Paper, &m.Votes.Scissors, &m.Scores[0], &m.Scores[1]}
}

// selectSeasons takes the last closed day, the season in the middle, and how many to list.
const selectSeasons = `
	SELECT season, first_day, coalesce(last_day, ?1),
		team1_name, team2_name,
		team1_score, team2_score, target, coalesce(winner, 0),
		coalesce(
			(SELECT max(day) FROM days WHERE day >= first_day AND day <= coalesce(last_day, ?1) AND days.season = seasons.season),
			last_day, ?1)
	FROM seasons WHERE first_day <= ?1 AND season <= ?2 + ?3 / 2 ORDER BY season DESC LIMIT ?3`

func (s *Season) fields() []any {
	return []any{
		&s.Number, &s.FirstDay, &s.LastDay,
		&s.Teams[0], &s.Teams[1],
		&s.Scores[0], &s.Scores[1], &s.Target, &s.Winner,
		&s.LastFullDay,
	}
}

const selectScores = `
	SELECT day, team1_score, team2_score, target
	FROM scores WHERE season = ? AND day >= ? ORDER BY day LIMIT ?`

func (s *Score) fields() []any { return []any{&s.Day, &s.Scores[0], &s.Scores[1], &s.Target} }
