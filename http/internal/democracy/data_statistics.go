package democracy

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"

	"parlor/domain"
	democracyproj "parlor/projections/democracy"
	"parlor/projections/democracy/insight"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

// drawnReport is a report with its charts.
type drawnReport struct {
	insight.Report
	WinsChart  template.HTML
	PayChart   template.HTML
	HoursChart template.HTML
	// Patterns and NoSigns are the findings that were tested, and Untested counts the others.
	Patterns []drawnFinding
	NoSigns  []drawnFinding
	Untested int
}

type drawnFinding struct {
	insight.Finding
	Headline string
	Chart    template.HTML
	// EffectText and PText are the figures, rounded.
	EffectText string
	PText      string
}

func drawReport(l *locale.Language, report insight.Report) drawnReport {
	r := drawnReport{Report: report}
	r.drawShapes(l)
	r.drawHours(l)
	for _, f := range r.Findings {
		if f.Verdict == insight.TooFew {
			r.Untested++
			continue
		}
		drawn := drawnFinding{
			Finding:    wordTest(l, f),
			Headline:   headline(l, f),
			Chart:      drawFinding(l, f),
			EffectText: decimal(l, f.Effect, 2),
			PText:      pText(l, f.CorrectedP),
		}
		if f.Verdict == insight.Chance {
			r.NoSigns = append(r.NoSigns, drawn)
		} else {
			r.Patterns = append(r.Patterns, drawn)
		}
	}
	return r
}

// Tested counts the comparisons that could be made.
func (r drawnReport) Tested() int { return len(r.Patterns) + len(r.NoSigns) }

// pText rounds down, so that a figure just under a threshold is not shown as on it.
func pText(l *locale.Language, p float64) string {
	if p < 0.001 {
		return "< " + decimal(l, 0.001, -1)
	}
	return "= " + decimal(l, math.Floor(p*1000)/1000, -1)
}

// decimal writes a small figure to some places, or with -1 to as many as it has.
func decimal(l *locale.Language, v float64, places int) string {
	mark := strings.Trim(chart.NumberIn(l)(1.5), "15")
	return strings.Replace(strconv.FormatFloat(v, 'f', places, 64), ".", mark, 1)
}

func (r *drawnReport) drawShapes(l *locale.Language) {
	wins := chart.Bars{
		Title:   l.Say("democracy.chart.wins"),
		Summary: l.Say("democracy.chart.winsText"),
		Axis:    l.Say("democracy.chart.shape"),
		Measure: l.Say("democracy.measure.won"),
	}
	pay := chart.Bars{
		Title:   l.Say("democracy.chart.pay"),
		Summary: l.Say("democracy.chart.payText"),
		Axis:    l.Say("democracy.chart.shape"),
		Measure: l.Say("democracy.chart.perVote"),
		Max:     5,
	}
	for _, shape := range domain.Shapes {
		bar := chart.Bar{Label: shapeTitle(l, shape), Tone: chart.Tone(shape), Value: float64(r.Wins.Of(shape))}
		wins.Bars = append(wins.Bars, bar)
		bar.Value = float64(r.Points.Of(shape)) / float64(r.Votes.Of(shape))
		pay.Bars = append(pay.Bars, bar)
	}
	wins.Bars = append(wins.Bars, chart.Bar{
		Label: l.Say("democracy.chart.noWinner"),
		Tone:  chart.Muted,
		Value: float64(r.Days - r.Wins.Total()),
	})
	r.WinsChart = wins.HTML(l)
	r.PayChart = pay.HTML(l)
}

func (r *drawnReport) drawHours(l *locale.Language) {
	heat := chart.Heat{
		Title:   l.Say("democracy.chart.hours"),
		Axis:    l.Say("democracy.chart.hour"),
		Summary: l.Say("democracy.chart.hoursText", "Days", democracyproj.HourDays, "People", insight.MinGroup),
	}
	if r.Hours == [7][24]int{} {
		r.HoursChart = heat.HTML(l)
		return
	}
	for hour := range 24 {
		heat.Columns = append(heat.Columns, fmt.Sprintf("%02d", hour))
	}
	for weekday := range r.Hours {
		row := chart.Series{Name: l.Say("democracy.weekday." + strconv.Itoa(weekday+1))}
		for _, votes := range r.Hours[weekday] {
			row.Values = append(row.Values, cmp.Or(float64(votes), math.NaN()))
		}
		heat.Rows = append(heat.Rows, row)
	}
	r.HoursChart = heat.HTML(l)
}
