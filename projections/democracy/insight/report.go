package insight

import (
	"context"
	"database/sql"
	"slices"

	"parlor/domain/democracy"
)

// Report is what the statistics page shows.
type Report struct {
	Play
	Findings []Finding
}

// Play is the part of a report that only a close or a deletion changes.
type Play struct {
	// Days, Voters, Votes, Points and Wins are over all closed days. Wins
	// counts the days that each shape won.
	Days   int
	Voters int
	Votes  democracy.Tally
	Points democracy.Tally
	Wins   democracy.Tally
	// Hours is the table local_hours, from Monday. An hour that it leaves out is 0.
	Hours  [7][24]int
	Boards []Board

	asOf edition
	// people are without their answers, which may change at any time.
	people   []person
	personal []Finding
}

// edition tells one state of the closed days from another.
type edition struct {
	position  int64
	deletions int
}

// ReadReport reads and tests everything for the statistics page. It reuses the Play
// of an earlier report if that still holds, as it does when only profiles have changed.
func ReadReport(ctx context.Context, tx *sql.Tx, earlier Report) (Report, error) {
	r := &querier{ctx: ctx, tx: tx}
	now := one(r, func(e *edition) []any { return []any{&e.position, &e.deletions} }, "SELECT after, deletions FROM _democracy")
	play := earlier.Play
	if play.Days == 0 || play.asOf != now {
		play = readPlay(r)
		play.asOf = now
	}
	findings := correlate(withPlayfulAnswers(r, play.people), play.personal)
	if r.err != nil {
		return Report{}, r.err
	}
	return Report{Play: play, Findings: findings}, nil
}

func readPlay(r *querier) Play {
	play := one(r, (*Play).totalFields, selectTotals)
	play.Hours = readHours(r)
	play.Boards = readBoards(r)
	play.people = list(r, (*person).playFields, selectPeople)
	play.personal = readPersonal(r)
	return play
}

const selectTotals = `
	SELECT count(*), (SELECT count(*) FROM streaks),
		sum(rock), sum(paper), sum(scissors),
		sum(rock * rock_points), sum(paper * paper_points), sum(scissors * scissors_points),
		sum(winner IS 'rock'), sum(winner IS 'paper'), sum(winner IS 'scissors')
	FROM days HAVING count(*) > 0`

func (p *Play) totalFields() []any {
	return []any{
		&p.Days, &p.Voters,
		&p.Votes.Rock, &p.Votes.Paper, &p.Votes.Scissors,
		&p.Points.Rock, &p.Points.Paper, &p.Points.Scissors,
		&p.Wins.Rock, &p.Wins.Paper, &p.Wins.Scissors,
	}
}

func readHours(r *querier) (hours [7][24]int) {
	type cell struct {
		weekday int
		hour    int
		votes   int
	}
	fields := func(c *cell) []any { return []any{&c.weekday, &c.hour, &c.votes} }
	for _, c := range list(r, fields, "SELECT weekday, local_hour, votes FROM local_hours") {
		hours[c.weekday-1][c.hour] = c.votes
	}
	return hours
}

const selectPeople = `
	SELECT player_id, rock, paper, scissors, points,
		after_win, stayed_after_win, after_loss, stayed_after_loss
	FROM streaks JOIN players USING (player_id) ORDER BY player_id`

func (p *person) playFields() []any {
	return []any{
		&p.id, &p.Shapes[0], &p.Shapes[1], &p.Shapes[2], &p.Points,
		&p.AfterWin.Days, &p.AfterWin.Stayed, &p.AfterLoss.Days, &p.AfterLoss.Stayed,
	}
}

// withPlayfulAnswers returns a copy of people with the answers that their profiles have now.
func withPlayfulAnswers(r *querier, people []person) []person {
	people = slices.Clone(people)
	byID := make(map[string]*person, len(people))
	for i := range people {
		byID[people[i].id] = &people[i]
	}
	columns, places := playfulColumns()
	fields := func(p *person) []any { return append([]any{&p.id}, p.answerFields(places)...) }
	for _, profile := range list(r, fields, "SELECT player_id"+columns+" FROM players") {
		if p := byID[profile.id]; p != nil {
			for _, place := range places {
				p.answers[place] = profile.answers[place]
			}
		}
	}
	return people
}

// playfulColumns is the SQL that adds the answers that are not personal to a query, and their places in traits.
func playfulColumns() (columns string, places []int) {
	for i, t := range traits {
		if !t.personal {
			columns += ", coalesce(" + t.column + ", '')"
			places = append(places, i)
		}
	}
	return columns, places
}

func (p *person) answerFields(places []int) (fields []any) {
	for _, place := range places {
		fields = append(fields, &p.answers[place])
	}
	return fields
}
