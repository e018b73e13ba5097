// Package chart draws charts as SVG on the server.
//
// Each chart is a figure with a caption, a description for screen readers and
// its numbers in a table. Positions are percentages and text keeps its CSS
// size, so one drawing suits a phone and a desktop. All styling is by class,
// because the pages' content security policy forbids inline styles.
package chart

import (
	_ "embed"
	"html/template"
	"math"
	"strconv"
	"strings"

	"parlor/templates/locale"
)

// Tone picks the colour of a series or bar.
type Tone string

// The tones. The zero Tone is the accent colour.
const (
	Rock     Tone = "rock"
	Paper    Tone = "paper"
	Scissors Tone = "scissors"
	Duck     Tone = "duck"
	Team1    Tone = "team1"
	Team2    Tone = "team2"
	Muted    Tone = "muted"
)

// Series is one named value for each label of a chart. NaN leaves a gap.
type Series struct {
	Name   string
	Tone   Tone
	Values []float64
}

// at is NaN past the end, so that a short series cannot break a page.
func (s Series) at(i int) float64 {
	if i >= len(s.Values) || math.IsInf(s.Values[i], 0) {
		return math.NaN()
	}
	return s.Values[i]
}

// positive reads a gap or a negative value as 0.
func positive(v float64) float64 {
	if v > 0 && !math.IsInf(v, 0) {
		return v
	}
	return 0
}

// negative reads a gap or a positive value as 0.
func negative(v float64) float64 { return -positive(-v) }

// figure is what all charts share.
type figure struct {
	Language *locale.Language
	Title    string
	Summary  string
	Head     []string
	Rows     [][]string
}

// seriesFigure tabulates series with one row for each label.
func seriesFigure(l *locale.Language, title, summary, axis string, labels []string, series []Series) figure {
	var values []float64
	for _, s := range series {
		values = append(values, s.Values...)
	}
	number := numberAmong(l, values)
	f := figure{Language: l, Title: title, Summary: summary, Head: []string{axis}}
	for _, s := range series {
		f.Head = append(f.Head, s.Name)
	}
	for i, label := range labels {
		row := []string{label}
		for _, s := range series {
			row = append(row, number(s.at(i)))
		}
		f.Rows = append(f.Rows, row)
	}
	return f
}

//go:embed chart.html
var source string

var drawings = template.Must(template.New("").Funcs(template.FuncMap{"pct": position}).Parse(source))

func render[T any](name string, f figure, drawing T) template.HTML {
	if len(f.Rows) == 0 {
		name = "empty"
	}
	var out strings.Builder
	data := struct {
		Figure  figure
		Drawing T
	}{Figure: f, Drawing: drawing}
	if err := drawings.ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // Only a mistake in chart.html can cause this, and the tests draw every chart.
	}
	return template.HTML(out.String()) //nolint:gosec // html/template has escaped it.
}

func coordinate(percent float64) string {
	return strconv.FormatFloat(math.Round(percent*100)/100, 'f', -1, 64)
}

func position(percent float64) string { return coordinate(percent) + "%" }
