package democracy

import (
	"html/template"
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/http/internal/web"
	"parlor/projections/replay"
	"parlor/templates"
	"parlor/templates/chart"
)

// seasonScene stands in for a projector, which Democracy does not have.
type seasonScene struct {
	View   domain.View
	Shapes [3]domain.Shape
}

func stage(view domain.View) templates.Page {
	return templates.Page{Body: templates.Part{Name: "democracy-stage", Data: seasonScene{View: view, Shapes: domain.Shapes}}}
}

// seasonReview is what a replay tells of a whole season.
type seasonReview struct {
	Chart template.HTML
	Days  []replay.Day
}

func review(_ echo.Context, h *replay.History) (web.Review, error) {
	days := h.Days()
	r := web.Review{
		Below:  templates.Part{Name: "democracy-review", Data: seasonReview{Chart: scoreChart(days), Days: days}},
		Styles: []string{"democracy/replay.css"},
	}
	season := h.Now().(democracy.View).Season
	if season > 1 {
		r.Previous = democracy.StreamID(season - 1)
	}
	r.Next = democracy.StreamID(season + 1)
	return r, nil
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
