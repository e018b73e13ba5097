package chart

import (
	"html/template"
	"math"
	"strings"

	"parlor/templates/locale"
)

// Share shows how a whole divides over time, as stacked columns with the first
// series at the bottom. Values are counts. Each band carries its name.
type Share Line

// minLabelled is the thinnest band, in percent, that has room for its name.
const minLabelled = 10

type band struct {
	Name string
	Tone Tone
	// Path is its area, and Edge the line along its top.
	Path  string
	Edge  string
	Label *point
}

type shareDrawing struct {
	X     []tick
	Y     []tick
	Bands []band
}

// HTML draws the chart with a language's numbers and fixed words.
func (c Share) HTML(l *locale.Language) template.HTML {
	n := len(c.Labels)
	drawing := shareDrawing{
		X: xTicks(c.Labels),
		Y: []tick{{At: 0, Label: "100%"}, {At: 50, Label: "50%"}, {At: 100, Label: "0%"}},
	}
	for i, t := range drawing.X { // Labels stand under the middle of their column.
		drawing.X[i].At = (t.At/100*float64(n-1) + 0.5) * 100 / float64(n)
	}
	totals := make([]float64, n)
	filled := make([]float64, n)
	for _, s := range c.Series {
		for i := range n {
			totals[i] += positive(s.at(i))
		}
	}
	for _, s := range c.Series {
		drawing.Bands = append(drawing.Bands, stack(s, totals, filled))
	}
	return render("share", seriesFigure(l, c.Title, c.Summary, c.Axis, c.Labels, c.Series), drawing)
}

// stack draws a series on top of what is filled, and adds it to that.
func stack(s Series, totals, filled []float64) band {
	b := band{Name: s.Name, Tone: s.Tone}
	width := 100 / float64(len(totals))
	var path, edge strings.Builder
	best := math.Inf(-1)
	for i, total := range totals {
		if positive(s.at(i)) == 0 {
			continue
		}
		height := 100 * s.at(i) / total
		left := width * float64(i)
		bottom := 100 - filled[i]
		filled[i] += height
		path.WriteString("M" + coordinate(left) + " " + coordinate(bottom) + "V" + coordinate(bottom-height) +
			"H" + coordinate(left+width) + "V" + coordinate(bottom) + "Z")
		join := "M" + coordinate(left) + " "
		if i > 0 && positive(s.at(i-1)) > 0 {
			join = "V"
		}
		edge.WriteString(join + coordinate(bottom-height) + "H" + coordinate(left+width))
		// The name goes where the band is thick, and near the middle.
		x := left + width/2
		score := min(height, 30) - math.Abs(x-50)
		if height >= minLabelled && score > best {
			best = score
			b.Label = &point{X: min(max(x, 12), 88), Y: bottom - height/2}
		}
	}
	b.Path = path.String()
	b.Edge = edge.String()
	return b
}
