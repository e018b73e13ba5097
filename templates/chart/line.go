package chart

import (
	"html/template"
	"math"
	"strings"

	"parlor/templates/locale"
)

// Line shows values over time. Each series has its own dashes as well as its
// own colour.
type Line struct {
	Title string
	// Summary says in a sentence what the chart shows.
	Summary string
	// Axis names what the labels are, such as "Day".
	Axis   string
	Labels []string
	Series []Series
}

const (
	dashStyles = 4
	// maxDotted is the most points that each get a dot. Beyond it only a point
	// between two gaps does, which would otherwise be invisible.
	maxDotted = 16
)

type point struct {
	X float64
	Y float64
}

type stroke struct {
	Name string
	Tone Tone
	Dash int
	Path string
	Dots []point
}

type lineDrawing struct {
	X       []tick
	Y       []tick
	Strokes []stroke
}

// HTML draws the chart with a language's numbers and fixed words.
func (c Line) HTML(l *locale.Language) template.HTML {
	y := c.scale()
	drawing := lineDrawing{X: xTicks(c.Labels), Y: y.ticks(NumberIn(l))}
	for i, s := range c.Series {
		line := stroke{Name: s.Name, Tone: s.Tone, Dash: i % dashStyles}
		line.Path, line.Dots = trace(s, len(c.Labels), y)
		drawing.Strokes = append(drawing.Strokes, line)
	}
	return render("line", seriesFigure(l, c.Title, c.Summary, c.Axis, c.Labels, c.Series), drawing)
}

func (c Line) scale() scale {
	low := 0.0
	high := 0.0
	whole := true
	for _, s := range c.Series {
		for i := range c.Labels {
			if v := s.at(i); !math.IsNaN(v) {
				low = min(low, v)
				high = max(high, v)
				whole = whole && v == math.Trunc(v)
			}
		}
	}
	return newScale(low, high, whole)
}

func trace(s Series, n int, y scale) (string, []point) {
	var path strings.Builder
	var dots []point
	for i := range n {
		if math.IsNaN(s.at(i)) {
			continue
		}
		p := point{X: across(i, n), Y: y.y(s.at(i))}
		first := i == 0 || math.IsNaN(s.at(i-1))
		command := "L"
		if first {
			command = "M"
		}
		path.WriteString(command + coordinate(p.X) + " " + coordinate(p.Y))
		alone := first && math.IsNaN(s.at(i+1))
		if n <= maxDotted || alone {
			dots = append(dots, p)
		}
	}
	return path.String(), dots
}
