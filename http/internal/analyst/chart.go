package analyst

import (
	"fmt"
	"html/template"
	"math"
	"slices"

	"parlor/projections/analyst"
	"parlor/templates/chart"
)

const (
	// maxQuickBars is the most rows that are drawn as bars.
	maxQuickBars = 40
	// maxQuickLabel is the most characters of a label that fit a phone.
	maxQuickLabel = 28
	// maxQuickValue is the largest value that an axis can write out.
	maxQuickValue = 1e15
)

// chartPick is what the analyst chose to draw. What is empty, or does not fit
// the result, is chosen for them.
type chartPick struct {
	// Kind is "bars" or "line". X and Y name columns.
	Kind, X, Y string
}

// draw charts one numeric column by another, or returns nothing if there is none.
func (a *queryAnswer) draw() template.HTML {
	x := max(0, slices.IndexFunc(a.Columns, func(c queryColumn) bool { return c.Name == a.Pick.X }))
	y := slices.IndexFunc(a.Columns, func(c queryColumn) bool { return c.Numeric && c.Name == a.Pick.Y })
	for i := 0; i < len(a.Columns) && y < 0; i++ {
		if i != x && a.Columns[i].Numeric {
			y = i
		}
	}
	if y < 0 || len(a.Rows) < 2 {
		return ""
	}
	axis, measure := a.Columns[x].Name, a.Columns[y].Name
	title, labels, values := measure+" by "+axis, make([]string, len(a.Rows)), make([]float64, len(a.Rows))
	for i, row := range a.Rows {
		labels[i], values[i] = quickLabel(row[x]), math.NaN()
		if v, ok := row[y].Number(); ok && math.Abs(v) <= maxQuickValue {
			values[i] = v
		}
	}
	// Bars start at zero, so they cannot show a negative value.
	suitsLine := a.Columns[x].Numeric || len(a.Rows) > maxQuickBars || slices.ContainsFunc(values, func(v float64) bool { return v < 0 })
	if a.Pick.Kind == "line" || a.Pick.Kind != "bars" && suitsLine {
		series := []chart.Series{{Name: measure, Values: values}}
		return chart.Line{Title: title, Summary: "One step for each row, in the result’s order.", Axis: axis, Labels: labels, Series: series}.HTML()
	}
	bars := chart.Bars{Title: title, Axis: axis, Measure: measure}
	if len(a.Rows) > maxQuickBars {
		bars.Summary = fmt.Sprintf("The first %d rows.", maxQuickBars)
	}
	for i, label := range labels[:min(len(labels), maxQuickBars)] {
		bar := chart.Bar{Label: label, Value: values[i]}
		if tone := chart.Tone(label); slices.Contains([]chart.Tone{chart.Rock, chart.Paper, chart.Scissors, chart.Duck}, tone) {
			bar.Tone = tone
		}
		bars.Bars = append(bars.Bars, bar)
	}
	return bars.HTML()
}

func quickLabel(v analyst.Value) string {
	if v.IsNull() {
		return "NULL"
	}
	if label := []rune(v.String()); len(label) > maxQuickLabel {
		return string(label[:maxQuickLabel-1]) + "…"
	}
	return v.String()
}
