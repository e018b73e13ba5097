package insight

import (
	"context"
	"database/sql"
	"strings"

	"parlor/domain/democracy"
)

// Report is what the statistics page shows.
type Report struct {
	// Days, Voters, Votes, Points and Wins are over all closed days. Wins
	// counts the days that each shape won.
	Days   int
	Voters int
	Votes  democracy.Tally
	Points democracy.Tally
	Wins   democracy.Tally
	// Hours is the table local_hours, from Monday. An hour that it leaves out is 0.
	Hours    [7][24]int
	Findings []Finding
	Boards   []Board
}

// ReadReport reads and tests everything for the statistics page.
func ReadReport(ctx context.Context, tx *sql.Tx) (Report, error) {
	r := &querier{ctx: ctx, tx: tx}
	report := one(r, func(t *Report) []any {
		return []any{&t.Days, &t.Voters, &t.Votes.Rock, &t.Votes.Paper, &t.Votes.Scissors,
			&t.Points.Rock, &t.Points.Paper, &t.Points.Scissors, &t.Wins.Rock, &t.Wins.Paper, &t.Wins.Scissors}
	}, `SELECT count(*), (SELECT count(*) FROM streaks), sum(rock), sum(paper), sum(scissors),
		sum(rock * rock_points), sum(paper * paper_points), sum(scissors * scissors_points),
		sum(winner IS 'rock'), sum(winner IS 'paper'), sum(winner IS 'scissors') FROM days HAVING count(*) > 0`)
	type cell struct {
		weekday int
		hour    int
		votes   int
	}
	for _, c := range list(r, func(c *cell) []any { return []any{&c.weekday, &c.hour, &c.votes} },
		"SELECT weekday, local_hour, votes FROM local_hours") {
		report.Hours[c.weekday-1][c.hour] = c.votes
	}
	report.Boards = readBoards(r)
	report.Findings = correlate(readPeople(r))
	return report, r.err
}

func readPeople(r *querier) []person {
	var answers strings.Builder
	for _, t := range traits {
		answers.WriteString(", coalesce(" + t.column + ", '')")
	}
	return list(r, func(p *person) []any {
		fields := []any{&p.shapes[0], &p.shapes[1], &p.shapes[2], &p.points, &p.afterWin.days, &p.afterWin.stayed, &p.afterLoss.days, &p.afterLoss.stayed}
		for i := range p.answers {
			fields = append(fields, &p.answers[i])
		}
		return fields
	}, "SELECT rock, paper, scissors, points, after_win, stayed_after_win, after_loss, stayed_after_loss"+answers.String()+
		" FROM streaks JOIN players USING (player_id) ORDER BY player_id")
}
