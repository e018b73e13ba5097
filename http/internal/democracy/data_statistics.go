package democracy

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"strconv"

	"parlor/domain"
	"parlor/projections/insight"
	"parlor/templates/chart"
)

// drawnReport is a report with its charts.
type drawnReport struct {
	insight.Report
	WinsChart, PayChart, HoursChart template.HTML
	// Shown are the findings that were tested, and Untested counts the others.
	Shown    []drawnFinding
	Untested int
}

type drawnFinding struct {
	insight.Finding
	Chart template.HTML
	// EffectText and PText are the figures, rounded.
	EffectText, PText string
}

func (r *drawnReport) draw() {
	r.drawShapes()
	r.drawHours()
	for _, f := range r.Findings {
		if f.Verdict == insight.TooFew {
			r.Untested++
			continue
		}
		r.Shown = append(r.Shown, drawnFinding{f, drawFinding(f), strconv.FormatFloat(f.Effect, 'f', 2, 64), pText(f.CorrectedP)})
	}
}

// pText rounds down, so that a figure just under a threshold is not shown as on it.
func pText(p float64) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return "= " + strconv.FormatFloat(math.Floor(p*1000)/1000, 'f', -1, 64)
}

func (r *drawnReport) drawShapes() {
	wins := chart.Bars{Title: "Which shape wins", Summary: "Days on which it earned five points.", Axis: "Shape", Measure: "Days won"}
	pay := chart.Bars{Title: "Which shape pays", Summary: "Average points a vote, out of 5.", Axis: "Shape", Measure: "Points a vote", Max: 5}
	for _, shape := range domain.Shapes {
		bar := chart.Bar{Label: shapeTitles[shape], Tone: chart.Tone(shape), Value: float64(r.Wins.Of(shape))}
		wins.Bars = append(wins.Bars, bar)
		bar.Value = float64(r.Points.Of(shape)) / float64(r.Votes.Of(shape))
		pay.Bars = append(pay.Bars, bar)
	}
	wins.Bars = append(wins.Bars, chart.Bar{Label: "No winner", Tone: chart.Muted, Value: float64(r.Days - r.Wins.Total())})
	r.WinsChart, r.PayChart = wins.HTML(), pay.HTML()
}

func (r *drawnReport) drawHours() {
	heat := chart.Heat{Title: "When people vote", Axis: "Hour", Summary: fmt.Sprintf(
		"Votes of the last %d days, on each voter’s own clock. Hours with fewer than %d people are left blank.", insight.WindowDays, insight.MinGroup)}
	if r.Hours == [7][24]int{} {
		r.HoursChart = heat.HTML()
		return
	}
	for hour := range 24 {
		heat.Columns = append(heat.Columns, fmt.Sprintf("%02d", hour))
	}
	for weekday, name := range []string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"} {
		row := chart.Series{Name: name}
		for _, votes := range r.Hours[weekday] {
			row.Values = append(row.Values, cmp.Or(float64(votes), math.NaN()))
		}
		heat.Rows = append(heat.Rows, row)
	}
	r.HoursChart = heat.HTML()
}

func drawFinding(f insight.Finding) template.HTML {
	people := func(g insight.Group) string { return chart.Number(float64(g.People)) + " people" }
	switch f.Measure {
	case insight.Favourite:
		split := chart.Split{Title: "Favourite shape by " + f.Topic, Summary: "People by the shape they vote for most.", Axis: "Answer"}
		for _, g := range f.Groups {
			group := chart.Group{Label: g.Label, Note: people(g)}
			if g.Parts == nil {
				group.Note += ", too few to divide"
			}
			for _, part := range g.Parts {
				tone := cmp.Or(chart.Tone(part.Shape), chart.Muted)
				group.Parts = append(group.Parts, chart.Bar{Label: cmp.Or(shapeTitles[part.Shape], "Others"), Tone: tone, Value: float64(part.People)})
			}
			split.Groups = append(split.Groups, group)
		}
		return split.HTML()
	case insight.Success:
		bars := chart.Bars{Title: "Success by " + f.Topic, Summary: "Average points a vote, out of 5.", Axis: "Answer", Measure: "Points a vote", Max: 5}
		for _, g := range f.Groups {
			bars.Bars = append(bars.Bars, chart.Bar{Label: g.Label + ", " + people(g), Value: g.Mean, Text: strconv.FormatFloat(g.Mean, 'f', 2, 64)})
		}
		return bars.HTML()
	default:
		bars := chart.Bars{Title: "Stay or shift?", Summary: "How often the average person picks yesterday’s shape again.", Axis: "When", Measure: "Same shape again", Max: 1}
		for _, g := range f.Groups {
			bars.Bars = append(bars.Bars, chart.Bar{Label: g.Label, Value: g.Mean, Text: chart.Percent(g.Mean)})
		}
		return bars.HTML()
	}
}
