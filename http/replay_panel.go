package http

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/projections/index"
	"parlor/projections/replay"
	"parlor/templates/chart"
)

// maxErasable is the most players that the erase form lists. In a larger match
// it lists those whom a search has found.
const maxErasable = 200

// replayPanel is what the viewer tells of a whole match or season.
type replayPanel struct {
	Search   string
	Found    match.Roster
	Story    *replay.Story
	Chart    template.HTML
	Rounds   []replay.Round
	Days     []replay.Day
	Erasable []match.SeatView
}

func panelOf(h *replay.History, search, player string) (p replayPanel, err error) {
	if p.Search, err = domain.CleanLine("search", search, index.MaxSearchLength); err != nil {
		return p, err
	}
	p.Found, p.Rounds, p.Days = h.Find(p.Search), h.Rounds(), h.Days()
	if h.Match() == nil {
		p.Chart = scoreChart(p.Days)
		return p, nil
	}
	if found := p.Found.Players; player == "" && len(found) > 0 && (len(found) == 1 || domain.Fold(found[0].Name) == domain.Fold(p.Search)) {
		player = found[0].PlayerID
	}
	p.Erasable = p.Found.Players
	if seats := h.Match().Seats; len(seats) <= maxErasable {
		p.Erasable = nil
		for _, seat := range seats {
			p.Erasable = append(p.Erasable, seat.View())
		}
	}
	if h.Game() != ducks.Kind.Name {
		return p, nil
	}
	if p.Chart = survivalChart(h.Survival()); player == "" {
		return p, nil
	}
	story, err := h.Story(player)
	if p.Story = &story; !slices.Contains(p.Erasable, story.SeatView) {
		p.Erasable = append([]match.SeatView{story.SeatView}, p.Erasable...)
	}
	return p, err
}

func survivalChart(curve []replay.Survivors) template.HTML {
	if len(curve) == 0 {
		return ""
	}
	labels, alive := make([]string, len(curve)), make([]float64, len(curve))
	for i, point := range curve {
		labels[i], alive[i] = strconv.Itoa(point.Round), float64(point.Alive)
	}
	labels[0] = "Start"
	return chart.Line{
		Title: "Survival", Axis: "Round", Labels: labels, Series: []chart.Series{{Name: "Still standing", Tone: chart.Duck, Values: alive}},
		Summary: fmt.Sprintf("Players still standing after each round: from %s down to %s.", chart.Number(alive[0]), chart.Number(alive[len(alive)-1])),
	}.HTML()
}

func scoreChart(days []replay.Day) template.HTML {
	if len(days) < 2 {
		return ""
	}
	line := chart.Line{
		Title: "The race", Summary: "The teams’ scores and the target at the close of each day.", Axis: "Day",
		Series: []chart.Series{{Name: days[0].Teams[0].Name, Tone: chart.Team1}, {Name: days[0].Teams[1].Name, Tone: chart.Team2}, {Name: "Target", Tone: chart.Muted}},
	}
	for _, day := range days {
		line.Labels = append(line.Labels, strconv.Itoa(day.Number))
		for i, value := range []int{day.Teams[0].Score, day.Teams[1].Score, day.Target} {
			line.Series[i].Values = append(line.Series[i].Values, float64(value))
		}
	}
	return line.HTML()
}
