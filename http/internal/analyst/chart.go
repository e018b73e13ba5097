package analyst

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"html/template"
	"math"
	"net/url"
	"slices"

	"parlor/projections/analyst"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

const (
	// maxBars is the most rows that are drawn as bars.
	maxBars = 40
	// maxLabelLength is the most characters of a label that fit a phone.
	maxLabelLength = 28
	// maxChartValue is the largest value that an axis can write out.
	maxChartValue = 1e15
)

// chartPick is what the analyst chose to draw. What is empty, or names no column
// of the result, is chosen for them.
type chartPick struct {
	// Kind is "bars" or "line". X, Y and Series name columns.
	Kind   string
	X      string
	Y      string
	Series string
	// Query is a checksum of the SQL that the pick was made for.
	Query string
}

// readPick drops a pick that was made for other SQL, whose columns meant other things.
func readPick(form url.Values, sql string) chartPick {
	query := fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(sql)))
	if form.Has("picked") && form.Get("picked") != query {
		return chartPick{Query: query}
	}
	return chartPick{
		Kind:   form.Get("chart"),
		X:      form.Get("x"),
		Y:      form.Get("y"),
		Series: form.Get("series"),
		Query:  query,
	}
}

// misfit tells the analyst why a result cannot be drawn as picked.
type misfit string

const (
	noValues      misfit = "A chart needs one column for its labels, and another with numbers for its values."
	repeatedPoint misfit = "Several rows have the same label and series. Group the query by both columns."
	hugeValue     misfit = "A value is too large for a chart’s axis. Divide the column in the query."
)

var (
	shapeTones = []chart.Tone{chart.Rock, chart.Paper, chart.Scissors, chart.Duck}
	// seriesTones has one for each series that a chart may have.
	seriesTones = []chart.Tone{chart.Team1, chart.Team2, chart.Scissors, chart.Duck, chart.Paper, chart.Rock}
)

// pickedColumns finds the columns of labels, values and series. The last two may be -1.
func (a *queryAnswer) pickedColumns() (x, y, series int) {
	named := func(name string) int {
		return slices.IndexFunc(a.Columns, func(c queryColumn) bool { return name != "" && c.Name == name })
	}
	x = named(a.Pick.X)
	y = named(a.Pick.Y)
	series = named(a.Pick.Series)
	if y >= 0 && !a.Columns[y].Numeric {
		y = -1
	}
	firstFree := func(numeric bool) int {
		for i, c := range a.Columns {
			if i != x && i != y && i != series && (c.Numeric || !numeric) {
				return i
			}
		}
		return -1
	}
	if x < 0 {
		x = max(0, firstFree(false))
	}
	if y < 0 {
		y = firstFree(true)
	}
	return x, y, series
}

// draw charts one numeric column by another. A single row needs no chart.
func (a *queryAnswer) draw() (template.HTML, misfit) {
	if len(a.Rows) < 2 {
		return "", ""
	}
	x, y, series := a.pickedColumns()
	if y < 0 {
		return "", noValues
	}
	axis := a.Columns[x].Name
	measure := a.Columns[y].Name
	title := measure + " by " + axis
	labels := make([]string, len(a.Rows))
	values := make([]float64, len(a.Rows))
	for i, row := range a.Rows {
		labels[i] = labelOf(row[x])
		values[i] = math.NaN()
		if v, ok := row[y].Number(); ok {
			values[i] = v
		}
		if math.Abs(values[i]) > maxChartValue {
			return "", hugeValue
		}
	}
	if series >= 0 {
		title += " and " + a.Columns[series].Name
	}
	suitsLine := a.Columns[x].Numeric || len(a.Rows) > maxBars
	if a.Pick.Kind == "bars" || (a.Pick.Kind != "line" && !suitsLine) {
		return a.drawBars(chart.Bars{Title: title, Axis: axis, Measure: measure}, labels, values, series), ""
	}
	line := chart.Line{Title: title, Axis: axis}
	if series >= 0 {
		return a.drawSeries(line, x, series, values)
	}
	line.Summary = "One step for each row, in the result’s order."
	line.Labels = labels
	line.Series = []chart.Series{{Name: measure, Values: values}}
	return line.HTML(locale.English), ""
}

func (a *queryAnswer) drawBars(bars chart.Bars, labels []string, values []float64, series int) template.HTML {
	if len(a.Rows) > maxBars {
		bars.Summary = fmt.Sprintf("The first %d rows.", maxBars)
	}
	var names []string
	var places []int
	if series >= 0 {
		names, places = distinct(a.Rows, series)
	}
	for i, label := range labels[:min(len(labels), maxBars)] {
		bar := chart.Bar{Label: label, Value: values[i]}
		if series >= 0 {
			bar.Label = label + " · " + names[places[i]]
			bar.Tone = seriesTone(names, places[i])
		} else if isShape(label) {
			bar.Tone = chart.Tone(label)
		}
		bars.Bars = append(bars.Bars, bar)
	}
	return bars.HTML(locale.English)
}

// drawSeries draws a line for each value of a column.
func (a *queryAnswer) drawSeries(line chart.Line, x, series int, values []float64) (template.HTML, misfit) {
	names, seriesOf := distinct(a.Rows, series)
	if len(names) > len(seriesTones) {
		return "", misfit(fmt.Sprintf("A chart has room for %d lines. Split by a column with fewer values.", len(seriesTones)))
	}
	labels, stepOf := distinct(a.Rows, x)
	line.Labels = labels
	for i, name := range names {
		gaps := slices.Repeat([]float64{math.NaN()}, len(line.Labels))
		line.Series = append(line.Series, chart.Series{Name: name, Tone: seriesTone(names, i), Values: gaps})
	}
	for i, value := range values {
		point := &line.Series[seriesOf[i]].Values[stepOf[i]]
		if !math.IsNaN(*point) {
			return "", repeatedPoint
		}
		*point = value
	}
	line.Summary = "One step for each label, in rising order."
	return line.HTML(locale.English), ""
}

// distinct labels a column's different values in rising order, and gives each row's place among them.
func distinct(rows [][]analyst.Value, column int) (labels []string, places []int) {
	compare := func(a, b analyst.Value) int {
		m, _ := a.Number()
		n, _ := b.Number()
		return cmp.Or(cmp.Compare(m, n), cmp.Compare(a.String(), b.String()))
	}
	values := make([]analyst.Value, len(rows))
	for i, row := range rows {
		values[i] = row[column]
	}
	slices.SortFunc(values, compare)
	values = slices.CompactFunc(values, func(a, b analyst.Value) bool { return compare(a, b) == 0 })
	for _, value := range values {
		labels = append(labels, labelOf(value))
	}
	for _, row := range rows {
		place, _ := slices.BinarySearchFunc(values, row[column], compare)
		places = append(places, place)
	}
	return labels, places
}

func isShape(name string) bool { return slices.Contains(shapeTones, chart.Tone(name)) }

// seriesTone gives shapes their own colours, if every series is a shape.
func seriesTone(names []string, i int) chart.Tone {
	if slices.ContainsFunc(names, func(name string) bool { return !isShape(name) }) {
		return seriesTones[i%len(seriesTones)]
	}
	return chart.Tone(names[i])
}

func labelOf(v analyst.Value) string {
	if v.IsNull() {
		return "NULL"
	}
	if label := []rune(v.String()); len(label) > maxLabelLength {
		return string(label[:maxLabelLength-1]) + "…"
	}
	return v.String()
}
