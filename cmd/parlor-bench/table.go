package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"parlor/cmd/internal/load"
)

// samples are the repeats of one measurement.
type samples []float64

func (s *samples) add(value float64) { *s = append(*s, value) }

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s samples) String() string {
	switch len(s) {
	case 0:
		return ""
	case 1:
		return figure(s[0])
	}
	return fmt.Sprintf("%s (%s to %s)", figure(s.median()), figure(slices.Min(s)), figure(slices.Max(s)))
}

func figure(value float64) string {
	if value >= 100 || value == math.Trunc(value) {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.1f", value)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// line is one row of the table: a figure, perhaps against another, perhaps with a target.
type line struct {
	Measure string  `json:"measure"`
	Samples samples `json:"samples"`
	Peer    string  `json:"peer,omitempty"`
	Against samples `json:"against,omitempty"`
	// Ratio is of the two medians.
	Ratio  float64 `json:"ratio,omitempty"`
	Target string  `json:"target,omitempty"`
	Met    *bool   `json:"met,omitempty"`
	// Report is the load generator's, for a match that was played once.
	Report *load.Report `json:"report,omitempty"`
}

func report(measure string, values ...float64) line { return line{Measure: measure, Samples: values} }

func compare(measure string, own samples, peer string, against samples) line {
	l := line{Measure: measure, Samples: own, Peer: peer, Against: against}
	if against.median() > 0 {
		l.Ratio = own.median() / against.median()
	}
	return l
}

// besideBaseline repeats a line against the baseline's samples, if there are any.
func (l line) besideBaseline(baseline samples) []line {
	if len(baseline) == 0 {
		return []line{l}
	}
	return []line{l, compare(l.Measure, l.Samples, "baseline", baseline)}
}

// A ratio of 0 is one that was too small to measure, and meets no target.
func (l line) atMost(ratio float64) line {
	return l.must(fmt.Sprintf("at most %g×", ratio), l.Ratio > 0 && l.Ratio <= ratio)
}

func (l line) atLeast(ratio float64) line {
	return l.must(fmt.Sprintf("at least %g×", ratio), l.Ratio >= ratio)
}

func (l line) must(target string, met bool) line {
	l.Target = target
	l.Met = &met
	return l
}

func (l line) missed() bool { return l.Met != nil && !*l.Met }

func writeTable(out io.Writer, lines []line) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, "Measure\tMedian (range)\tAgainst\tRatio\tTarget") // Flush reports.
	for _, l := range lines {
		against := ""
		ratio := ""
		target := l.Target
		if l.Peer != "" {
			against = l.Peer + ": " + l.Against.String()
			ratio = fmt.Sprintf("%.2f×", l.Ratio)
		}
		if l.missed() {
			target += ": MISSED"
		} else if l.Met != nil {
			target += ": met"
		}
		_, _ = fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", l.Measure, l.Samples, against, ratio, target)
	}
	return w.Flush()
}

func (b *bench) writeJSON(lines []line) error {
	if b.json == "" {
		return nil
	}
	data, err := json.MarshalIndent(struct {
		Go    string `json:"go"`
		Cores int    `json:"cores"`
		Lines []line `json:"lines"`
	}{runtime.Version(), runtime.NumCPU(), lines}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(b.json, append(data, '\n'), 0o600)
}
