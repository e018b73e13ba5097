package democracy

import (
	"html/template"
	"slices"
	"strconv"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/prose"
	"parlor/projections/democracy/insight"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

// drawnHistory is a history with its charts.
type drawnHistory struct {
	insight.History
	// Date stands in until a script words it in the reader's language.
	Date string
	// Previous and Next are the closed days beside Day, or 0.
	Previous int
	Next     int
	// Newest is Days, latest first.
	Newest       []insight.Day
	DayChart     template.HTML
	ShareChart   template.HTML
	RaceChart    template.HTML
	TurnoutChart template.HTML
}

func shapeTitle(l *locale.Language, shape domain.Shape) string {
	return l.Say("shape." + string(shape))
}

func shapeSeries(l *locale.Language, tallies []democracy.Tally) (series []chart.Series) {
	for _, shape := range domain.Shapes {
		s := chart.Series{Name: shapeTitle(l, shape), Tone: chart.Tone(shape)}
		for _, tally := range tallies {
			s.Values = append(s.Values, float64(tally.Of(shape)))
		}
		series = append(series, s)
	}
	return series
}

func drawHistory(l *locale.Language, history insight.History) drawnHistory {
	h := drawnHistory{History: history}
	if len(h.Days) == 0 {
		return h
	}
	if date, err := time.Parse(time.DateOnly, h.Day.Date); err == nil {
		h.Date = date.Format("Monday 2 January 2006")
	}
	h.Previous = h.Day.Number - 1
	if h.Day.Number < h.LastDay {
		h.Next = h.Day.Number + 1
	}
	h.Newest = slices.Clone(h.Days)
	slices.Reverse(h.Newest)
	h.drawDay(l)
	h.drawDays(l)
	h.drawRace(l)
	return h
}

func (h *drawnHistory) drawDay(l *locale.Language) {
	labels := []string{l.Say("democracy.data.start")}
	tallies := []democracy.Tally{{}}
	for _, m := range h.Marks {
		labels = append(labels, m.Label())
		tallies = append(tallies, m.Votes)
		if m.Hour == insight.CloseHour {
			labels[len(labels)-1] = l.Say("democracy.data.close")
		}
	}
	h.DayChart = chart.Line{
		Title:   l.Say("democracy.chart.votes"),
		Summary: l.Say("democracy.chart.votesText"),
		Axis:    l.Say("democracy.data.time"),
		Labels:  labels,
		Series:  shapeSeries(l, tallies),
	}.HTML(l)
}

func (h *drawnHistory) drawDays(l *locale.Language) {
	var labels []string
	var tallies []democracy.Tally
	turnout := chart.Series{Name: l.Say("democracy.chart.voters")}
	busiest := h.Days[0]
	for _, day := range h.Days {
		labels = append(labels, strconv.Itoa(day.Number))
		tallies = append(tallies, day.Votes)
		turnout.Values = append(turnout.Values, float64(day.Votes.Total()))
		if day.Votes.Total() > busiest.Votes.Total() {
			busiest = day
		}
	}
	h.ShareChart = chart.Share{
		Title:   l.Say("democracy.chart.share"),
		Summary: l.Say("democracy.chart.shareText", "Day", h.Days[len(h.Days)-1].Number),
		Axis:    l.Say("democracy.data.day"),
		Labels:  labels,
		Series:  shapeSeries(l, tallies),
	}.HTML(l)
	h.TurnoutChart = chart.Line{
		Title:   l.Say("democracy.chart.turnout"),
		Summary: l.Say("democracy.chart.turnoutText", "Day", busiest.Number, "Voters", busiest.Votes.Total()),
		Axis:    l.Say("democracy.data.day"),
		Labels:  labels,
		Series:  []chart.Series{turnout},
	}.HTML(l)
}

func (h *drawnHistory) drawRace(l *locale.Language) {
	season := h.Season
	race := chart.Line{
		Title:   l.Say("democracy.chart.race", "Season", season.Number),
		Axis:    l.Say("democracy.data.day"),
		Summary: l.Say("democracy.chart.raceText"),
		Series: []chart.Series{
			{Name: prose.Isolate(season.Teams[0]), Tone: chart.Team1},
			{Name: prose.Isolate(season.Teams[1]), Tone: chart.Team2},
			{Name: l.Say("democracy.chart.target"), Tone: chart.Muted},
		},
	}
	if season.Winner != 0 {
		race.Summary = l.Say("democracy.chart.raceWon", "Team", prose.Isolate(season.WinnerName()), "Day", season.LastDay)
	}
	for _, score := range h.Race {
		race.Labels = append(race.Labels, strconv.Itoa(score.Day))
		for i, value := range []int{score.Scores[0], score.Scores[1], score.Target} {
			race.Series[i].Values = append(race.Series[i].Values, float64(value))
		}
	}
	h.RaceChart = race.HTML(l)
}
