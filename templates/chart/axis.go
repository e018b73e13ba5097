package chart

import "math"

// tick is a label at a position along an axis, in percent.
type tick struct {
	At     float64
	Label  string
	Anchor string
}

// maxXTicks is as many short labels as fit side by side on a phone.
const maxXTicks = 5

// across places the i-th of n points along the width.
func across(i, n int) float64 {
	if n == 1 {
		return 50
	}
	return 100 * float64(i) / float64(n-1)
}

// xTicks picks evenly spaced labels.
func xTicks(labels []string) []tick {
	var ticks []tick
	step := max(1, divideUp(len(labels)-1, maxXTicks-1))
	for i := 0; i < len(labels); i += step {
		t := tick{At: across(i, len(labels)), Label: labels[i], Anchor: "middle"}
		switch {
		case t.At < 5:
			t.Anchor = "start"
		case t.At > 95:
			t.Anchor = "end"
		}
		ticks = append(ticks, t)
	}
	return ticks
}

// scale maps values onto the height. It always includes zero, so that no
// difference looks bigger than it is.
type scale struct {
	low  float64
	high float64
	step float64
}

// newScale covers low to high in round steps, whole ones if whole is set.
func newScale(low, high float64, whole bool) scale {
	low = min(low, 0)
	high = max(high, 0)
	if high-low < 1e-300 { // A smaller step would round to nothing.
		high = 1
	}
	rough := (high - low) / 5
	unit := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * unit
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*unit >= rough {
			step = multiple * unit
		}
	}
	if whole {
		step = max(step, 1)
	}
	return scale{
		low:  math.Floor(low/step) * step,
		high: math.Ceil(high/step) * step,
		step: step,
	}
}

// y is the distance from the top, in percent.
func (s scale) y(v float64) float64 { return 100 * (s.high - v) / (s.high - s.low) }

func (s scale) ticks(number func(float64) string) []tick {
	var ticks []tick
	for i := range int(math.Round((s.high-s.low)/s.step)) + 1 {
		v := (math.Round(s.low/s.step) + float64(i)) * s.step // Adding steps up would miss zero.
		label := number(v)
		switch { // The margin has room for five characters.
		case math.Abs(v) >= 1e6:
			label = number(v/1e6) + "M"
		case math.Abs(v) >= 1e4:
			label = number(v/1e3) + "k"
		}
		ticks = append(ticks, tick{At: s.y(v), Label: label})
	}
	return ticks
}

// divideUp divides, and rounds up.
func divideUp(n, by int) int { return (n + by - 1) / by }
