package chart

import (
	"cmp"
	"html/template"
	"math"

	"parlor/templates/locale"
)

// Bars compares a few named values, as horizontal bars that start at zero. A negative one runs to the left.
type Bars struct {
	Title   string
	Summary string
	// Axis names what the bars are, and Measure what their length is.
	Axis    string
	Measure string
	// Max is the value of a full bar. It is at least the largest value.
	Max  float64
	Bars []Bar
}

// Bar is one of Bars.
type Bar struct {
	Label string
	Tone  Tone
	Value float64
	// Text stands for the value, if the plain number will not do.
	Text string
}

// Split shows how each of a few groups divides, as horizontal stacked bars.
type Split struct {
	Title   string
	Summary string
	// Axis names what the groups are.
	Axis   string
	Groups []Group
}

// Group is one bar of a Split. Its parts are counts, and may be withheld.
type Group struct {
	Label string
	Note  string
	Parts []Bar
}

const (
	barPitch = 46
	// The narrowest parts, in percent, with room on a phone for their name and
	// share, and for their initial.
	minNamed      = 32
	minInitialled = 5
)

type piece struct {
	Tone  Tone
	X     float64
	Width float64
	Mid   float64
	Text  string
}

type barRow struct {
	Top    int
	Label  string
	Text   string
	Pieces []piece
}

type barDrawing struct {
	Height int
	Rows   []barRow
}

func (d *barDrawing) add(row barRow) {
	row.Top = d.Height
	d.Rows = append(d.Rows, row)
	d.Height += barPitch
}

// HTML draws the chart with a language's numbers and fixed words.
func (c Bars) HTML(l *locale.Language) template.HTML {
	f := figure{Language: l, Title: c.Title, Summary: c.Summary, Head: []string{c.Axis, c.Measure}}
	low := 0.0
	high := c.Max
	var values []float64
	for _, b := range c.Bars {
		low = min(low, negative(b.Value))
		high = max(high, positive(b.Value))
		values = append(values, b.Value)
	}
	number := numberAmong(l, values)
	span := cmp.Or(high-low, 1)
	var drawing barDrawing
	for _, b := range c.Bars {
		text := cmp.Or(b.Text, number(b.Value))
		f.Rows = append(f.Rows, []string{b.Label, text})
		left := negative(b.Value)
		right := positive(b.Value)
		bar := piece{Tone: b.Tone, X: 100 * math.Abs(left-low) / span, Width: 100 * math.Abs(right-left) / span}
		drawing.add(barRow{Label: b.Label, Text: text, Pieces: []piece{bar}})
	}
	return render("bars", f, drawing)
}

// HTML draws the chart with a language's numbers and fixed words.
func (c Split) HTML(l *locale.Language) template.HTML {
	number := NumberIn(l)
	f := figure{
		Language: l,
		Title:    c.Title,
		Summary:  c.Summary,
		Head:     []string{c.Axis, l.Say("chart.part"), l.Say("chart.count"), l.Say("chart.share")},
	}
	var drawing barDrawing
	for _, g := range c.Groups {
		row := barRow{Label: g.Label, Text: g.Note}
		var total, x float64
		for _, part := range g.Parts {
			total += positive(part.Value)
		}
		if total == 0 {
			f.Rows = append(f.Rows, []string{g.Label, g.Note, "–", "–"})
		}
		for _, part := range g.Parts {
			if positive(part.Value) == 0 {
				continue
			}
			share := part.Value / total
			f.Rows = append(f.Rows, []string{g.Label, part.Label, number(part.Value), Percent(share)})
			row.Pieces = append(row.Pieces, piece{
				Tone:  part.Tone,
				X:     x,
				Width: 100 * share,
				Mid:   x + 50*share,
				Text:  partText(part.Label, share),
			})
			x += 100 * share
		}
		drawing.add(row)
	}
	return render("bars", f, drawing)
}

func partText(label string, share float64) string {
	width := 100 * share
	switch {
	case width >= minNamed:
		return label + " " + Percent(share)
	case width < minInitialled || label == "":
		return ""
	case width >= minNamed/2:
		return string([]rune(label)[:1]) + " " + Percent(share)
	}
	return string([]rune(label)[:1])
}
