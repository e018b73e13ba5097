package chart

import (
	"html/template"
	"math"

	"parlor/templates/locale"
)

// Heat shows counts in a grid. A busier cell is both stronger and bigger.
type Heat struct {
	Title   string
	Summary string
	// Axis names what the columns are.
	Axis    string
	Columns []string
	Rows    []Series
}

const (
	heatLevels      = 5
	heatPitch       = 26
	maxColumnLabels = 6
)

type cell struct {
	X      float64
	Y      float64
	Width  float64
	Height float64
	Level  int
}

type heatDrawing struct {
	Height int
	X      []tick
	Y      []tick
	Cells  []cell
	Most   string
}

// HTML draws the chart with a language's numbers and fixed words.
func (c Heat) HTML(l *locale.Language) template.HTML {
	drawing := heatDrawing{Height: heatPitch * len(c.Rows)}
	width := 100 / float64(len(c.Columns))
	height := 100 / float64(len(c.Rows))
	var most float64
	for y, row := range c.Rows {
		drawing.Y = append(drawing.Y, tick{At: (float64(y) + 0.5) * height, Label: row.Name})
		for x := range c.Columns {
			most = max(most, positive(row.at(x)))
		}
	}
	drawing.Most = NumberIn(l)(most)
	step := divideUp(len(c.Columns), maxColumnLabels)
	for x := 0; x < len(c.Columns); x += step {
		drawing.X = append(drawing.X, tick{At: (float64(x) + 0.5) * width, Label: c.Columns[x], Anchor: "middle"})
	}
	for y, row := range c.Rows {
		for x := range c.Columns {
			if positive(row.at(x)) == 0 {
				continue
			}
			share := row.at(x) / most
			size := 0.2 + 0.72*math.Sqrt(share)
			drawing.Cells = append(drawing.Cells, cell{
				X:      (float64(x) + (1-size)/2) * width,
				Y:      (float64(y) + (1-size)/2) * height,
				Width:  size * width,
				Height: size * height,
				Level:  int(math.Ceil(share * heatLevels)),
			})
		}
	}
	// The table is turned, because a phone has room for many rows but few columns.
	return render("heat", seriesFigure(l, c.Title, c.Summary, c.Axis, c.Columns, c.Rows), drawing)
}
