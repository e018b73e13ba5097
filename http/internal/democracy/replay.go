package democracy

import (
	"html/template"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/http/internal/web"
	democracyproj "parlor/projections/democracy"
	"parlor/projections/replay"
	"parlor/templates"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

// seasonScene is a replay's screen.
type seasonScene struct {
	View   domain.View
	Shapes [3]domain.Shape
}

func stage(view domain.View) templates.Page {
	return templates.Page{Body: templates.Part{
		Name: "democracy-stage",
		Data: seasonScene{View: view, Shapes: domain.Shapes},
	}}
}

// seasonReview is what a replay tells of a whole season.
type seasonReview struct {
	Chart template.HTML
	Days  []democracyproj.Day
}

func review(_ echo.Context, h *replay.History) (web.Review, error) {
	days := democracyproj.Days(h)
	now := h.Now().(democracy.View)
	r := web.Review{
		Below:  templates.Part{Name: "democracy-review", Data: seasonReview{Chart: scoreChart(days, now), Days: days}},
		Styles: []string{"democracy/replay.css"},
	}
	season := now.Season
	if season > 1 {
		r.Previous = democracy.StreamID(season - 1)
	}
	r.Next = democracy.StreamID(season + 1)
	return r, nil
}

// scoreChart ends with the win, which may come in mid-day.
func scoreChart(days []democracyproj.Day, now democracy.View) template.HTML {
	if won := now.LastSeason; won != nil && won.Season == now.Season && len(days) > 0 {
		last := days[len(days)-1].Teams
		if last[0].Score != won.Teams[0].Score || last[1].Score != won.Teams[1].Score {
			days = append(slices.Clip(days), democracyproj.Day{Number: won.Day, Teams: won.Teams, Target: won.Target})
		}
	}
	if len(days) < 2 {
		return ""
	}
	line := chart.Line{
		Title:   "The race",
		Summary: "The teams’ scores and the target at the close of each day, and at the win.",
		Axis:    "Day",
		Series: []chart.Series{
			{Name: days[0].Teams[0].Name, Tone: chart.Team1},
			{Name: days[0].Teams[1].Name, Tone: chart.Team2},
			{Name: "Target", Tone: chart.Muted},
		},
	}
	for _, day := range days {
		line.Labels = append(line.Labels, strconv.Itoa(day.Number))
		for i, value := range []int{day.Teams[0].Score, day.Teams[1].Score, day.Target} {
			line.Series[i].Values = append(line.Series[i].Values, float64(value))
		}
	}
	return line.HTML(locale.English)
}
