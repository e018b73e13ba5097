package democracy

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/projections/insight"
	"parlor/templates/chart"
)

// drawnHistory is a history with its charts.
type drawnHistory struct {
	insight.History
	Date string
	// Previous and Next are the closed days beside Day, or 0.
	Previous, Next int
	// Newest is Days, latest first.
	Newest                                        []insight.Day
	DayChart, ShareChart, RaceChart, TurnoutChart template.HTML
}

var shapeTitles = map[domain.Shape]string{domain.Rock: "Rock", domain.Paper: "Paper", domain.Scissors: "Scissors"}

func shapeSeries(tallies []democracy.Tally) (series []chart.Series) {
	for _, shape := range domain.Shapes {
		s := chart.Series{Name: shapeTitles[shape], Tone: chart.Tone(shape)}
		for _, tally := range tallies {
			s.Values = append(s.Values, float64(tally.Of(shape)))
		}
		series = append(series, s)
	}
	return series
}

func (h *drawnHistory) draw() {
	if len(h.Days) == 0 {
		return
	}
	if date, err := time.Parse(time.DateOnly, h.Day.Date); err == nil {
		h.Date = date.Format("Monday 2 January 2006")
	}
	if h.Previous = h.Day.Number - 1; h.Day.Number < h.LastDay {
		h.Next = h.Day.Number + 1
	}
	h.Newest = slices.Clone(h.Days)
	slices.Reverse(h.Newest)
	h.drawDay()
	h.drawDays()
	h.drawRace()
}

func (h *drawnHistory) drawDay() {
	labels, tallies := []string{"Start"}, []democracy.Tally{{}}
	for _, m := range h.Marks {
		labels, tallies = append(labels, m.Label()), append(tallies, m.Votes)
	}
	h.DayChart = chart.Line{
		Title: "How the votes came in", Summary: "The running counts at each four-hour mark.",
		Axis: "Time", Labels: labels, Series: shapeSeries(tallies),
	}.HTML()
}

func (h *drawnHistory) drawDays() {
	var labels []string
	var tallies []democracy.Tally
	turnout, busiest := chart.Series{Name: "Voters"}, h.Days[0]
	for _, day := range h.Days {
		labels, tallies = append(labels, strconv.Itoa(day.Number)), append(tallies, day.Votes)
		turnout.Values = append(turnout.Values, float64(day.Votes.Total()))
		if day.Votes.Total() > busiest.Votes.Total() {
			busiest = day
		}
	}
	h.ShareChart = chart.Share{
		Title: "Shape share over time", Summary: fmt.Sprintf("Each shape’s part of the votes, day by day up to day %s.", labels[len(labels)-1]),
		Axis: "Day", Labels: labels, Series: shapeSeries(tallies),
	}.HTML()
	h.TurnoutChart = chart.Line{
		Title: "Turnout", Summary: fmt.Sprintf("Voters on each day. The busiest was day %d, with %s.", busiest.Number, chart.Number(float64(busiest.Votes.Total()))),
		Axis: "Day", Labels: labels, Series: []chart.Series{turnout},
	}.HTML()
}

func (h *drawnHistory) drawRace() {
	season := h.Season
	race := chart.Line{
		Title: fmt.Sprintf("The teams’ race in season %d", season.Number), Axis: "Day",
		Summary: "The scores at the end of each day. A team wins by leading at or above the target.",
		Series:  []chart.Series{{Name: season.Teams[0], Tone: chart.Team1}, {Name: season.Teams[1], Tone: chart.Team2}, {Name: "Target", Tone: chart.Muted}},
	}
	if season.Winner != 0 {
		race.Summary = fmt.Sprintf("The scores at the end of each day. The %s won on day %d.", season.WinnerName(), season.LastDay)
	}
	for _, score := range h.Race {
		race.Labels = append(race.Labels, strconv.Itoa(score.Day))
		for i, value := range []int{score.Scores[0], score.Scores[1], score.Target} {
			race.Series[i].Values = append(race.Series[i].Values, float64(value))
		}
	}
	h.RaceChart = race.HTML()
}
