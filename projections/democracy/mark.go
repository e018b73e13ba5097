package democracy

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
)

// MarkHours is the time between marks.
const MarkHours = 4

// markTracker follows a day's events, and notes the standing as each mark passes.
type markTracker struct {
	// now is the standing after the events seen so far.
	now     insight.Mark
	pending []insight.Mark
	marks   []insight.Mark
}

// openDay starts a markTracker for the day after the last closed one, with its
// marks before end. That day's events lie after the position returned.
func openDay(ctx context.Context, db stats.Querier, day democracy.Day, zone *time.Location, end time.Time) (m *markTracker, after int64, err error) {
	m = new(markTracker)
	var start int64
	err = db.QueryRowContext(ctx, `SELECT after, season, team1_score, team2_score,
			unixepoch(coalesce((SELECT closed_at FROM days ORDER BY day DESC LIMIT 1), opened_at))
		FROM _democracy, seasons ORDER BY season DESC LIMIT 1`).Scan(&after, &m.now.Season, &m.now.Scores[0], &m.now.Scores[1], &start)
	if errors.Is(err, sql.ErrNoRows) {
		err = errors.Join(stats.ErrUnfit, errors.New("it has no season"))
	}
	if err != nil {
		return nil, 0, err
	}
	marks, err := clockMarks(day, zone)
	if err != nil {
		return nil, 0, err
	}
	m.pending = slices.DeleteFunc(marks, func(mark insight.Mark) bool { return mark.At.Unix() <= start || !mark.At.Before(end) })
	return m, after, nil
}

// clockMarks lists the marks of a day's date. A day with a closing hour also has those of the evening before.
func clockMarks(day democracy.Day, zone *time.Location) (marks []insight.Mark, err error) {
	date, err := time.Parse(time.DateOnly, day.Date)
	if err != nil {
		return nil, err
	}
	endsAtMidnight := day.EndsAt.In(zone).Day() != date.Day()
	// A day that was moved may be longer than 24 hours, and must not have an hour twice.
	last := day.EndsAt.Add(-time.Second).In(zone).Hour()
	lastMark := last - last%MarkHours
	// A negative hour is one of the evening before.
	for hour := lastMark - 24 + MarkHours; hour <= lastMark; hour += MarkHours {
		at := time.Date(date.Year(), date.Month(), date.Day(), hour, 0, 0, 0, zone)
		if hour == 0 {
			at = democracy.TimeOfDay(0).On(date, zone)
		}
		if hour > 0 || (!endsAtMidnight && at.After(day.StartsAt)) {
			marks = append(marks, insight.Mark{Hour: (hour + 24) % 24, At: at})
		}
	}
	return marks, nil
}

func (m *markTracker) pass(now time.Time) {
	for len(m.pending) > 0 && !m.pending[0].At.After(now) {
		m.now.Hour = m.pending[0].Hour
		m.now.At = m.pending[0].At
		m.marks = append(m.marks, m.now)
		m.pending = m.pending[1:]
	}
}

func (m *markTracker) see(event domain.Event, at time.Time) {
	m.pass(at)
	switch e := event.(type) {
	case *democracy.VoteCast:
		m.count(e.Shape)
	case *democracy.PointsSpent:
		m.now.Scores = [2]int{e.Teams[0].Score, e.Teams[1].Score}
	case *democracy.SeasonOpened:
		m.now.Season = e.Season
		m.now.Scores = [2]int{}
	}
}

// seeBallots takes in the leading ballots that were cast before a time, and returns the rest.
func (m *markTracker) seeBallots(ballots []democracy.Ballot, before time.Time) []democracy.Ballot {
	for len(ballots) > 0 && ballots[0].At.Before(before) {
		m.seeBallot(ballots[0])
		ballots = ballots[1:]
	}
	return ballots
}

func (m *markTracker) seeBallot(b democracy.Ballot) {
	m.pass(b.At)
	m.count(b.Shape)
}

func (m *markTracker) count(shape domain.Shape) {
	switch shape {
	case domain.Rock:
		m.now.Votes.Rock++
	case domain.Paper:
		m.now.Votes.Paper++
	case domain.Scissors:
		m.now.Votes.Scissors++
	}
}

// close returns all the day's marks, the last of them its close.
func (m *markTracker) close(at time.Time) []insight.Mark {
	m.pending = append(m.pending, insight.Mark{Hour: insight.CloseHour, At: at})
	m.pass(at)
	return m.marks
}

// OpenMarks returns the marks that the open day has passed. They are as public
// as the running counts, but come from the log, because the file holds nothing
// of an open day. There are none while the file lags by a close.
func OpenMarks(ctx context.Context, p *stats.Projector, today democracy.View, now time.Time) ([]insight.Mark, error) {
	zone, err := time.LoadLocation(today.Zone)
	if err != nil {
		zone = time.UTC
	}
	var m *markTracker
	var after int64
	err = p.Read(ctx, func(tx *sql.Tx) error {
		var open int
		err := tx.QueryRowContext(ctx, "SELECT coalesce(max(day), 0) + (SELECT after > 0 FROM _democracy) FROM days").Scan(&open)
		if err == nil && open == today.Day {
			m, after, err = openDay(ctx, tx, today.Current, zone, now.Add(time.Millisecond))
		}
		return err
	})
	if err != nil || m == nil {
		return nil, err
	}
	head, err := p.Log().Head(ctx)
	if err != nil {
		return nil, err
	}
	for fact, err := range dayFacts(ctx, p.Log(), after, head, "VoteCast", "PointsSpent", "SeasonOpened") {
		if err != nil {
			return nil, err
		}
		if len(m.pending) == 0 {
			return m.marks, nil
		}
		m.see(fact.Event, fact.At)
	}
	m.pass(now)
	return m.marks, nil
}
