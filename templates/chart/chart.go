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

	"golang.org/x/text/number"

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

// NumberIn returns a function that writes a value as charts do: with a language's separators
// and at most two decimals, or as many as a small value needs for two significant digits.
func NumberIn(l *locale.Language) func(float64) string { return numberWith(l, 0) }

// maxExtraDigits stops short of the digits that are only the error of arithmetic.
const maxExtraDigits = 8

// numberAmong is NumberIn with as many more digits as it takes to tell some values apart.
func numberAmong(l *locale.Language, values []float64) func(float64) string {
	different := func(extraDigits int) int {
		shown := map[float64]bool{}
		for _, v := range values {
			size, _ := rounded(math.Abs(v), extraDigits)
			shown[math.Copysign(size, v)] = true
		}
		return len(shown)
	}
	all := different(maxExtraDigits)
	extraDigits := 0
	for different(extraDigits) < all {
		extraDigits++
	}
	return numberWith(l, extraDigits)
}

func numberWith(l *locale.Language, extraDigits int) func(float64) string {
	return func(v float64) string {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return "–"
		}
		size, decimals := rounded(math.Abs(v), extraDigits)
		if size != 0 && size < smallestDecimal {
			decimalMark := strings.Trim(l.Decimal(0.5), "05")
			return strings.Replace(strconv.FormatFloat(v, 'g', 2+extraDigits, 64), ".", decimalMark, 1)
		}
		text := l.Decimal(size, number.MaxFractionDigits(decimals))
		if v < 0 {
			return "−" + text
		}
		return text
	}
}

// smallestDecimal is the least value that is written without an exponent.
const smallestDecimal = 0.0001

// rounded returns a value as it is shown, and the most decimals that it can have.
// It does not leave small values to number.Precision, which writes 0.0997 as 0.01.
func rounded(size float64, extraDigits int) (float64, int) {
	if size >= 0.1 {
		unit := math.Pow10(2 + extraDigits)
		return math.Round(size*unit) / unit, 2 + extraDigits
	}
	significant, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'g', 2+extraDigits, 64), 64) // It has just been written.
	return significant, 5 + extraDigits
}

// Percent writes a share of 1 as a whole percentage.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return "–"
	}
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return NumberIn(locale.English)(math.Round(share*100)) + "%"
}
