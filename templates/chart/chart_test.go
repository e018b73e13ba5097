package chart_test

import (
	"encoding/xml"
	"errors"
	"html/template"
	"io"
	"math"
	"strings"
	"testing"

	"parlor/templates/chart"
	"parlor/templates/locale"
)

// every draws each kind of chart from the same text and values.
func every(text string, values ...float64) map[string]template.HTML {
	labels := make([]string, len(values))
	var bars []chart.Bar
	for i, v := range values {
		labels[i] = text
		bars = append(bars, chart.Bar{Label: text, Value: v, Tone: chart.Tone(text)})
	}
	series := []chart.Series{{Name: text, Tone: chart.Tone(text), Values: values}, {Name: "too short"}}
	line := chart.Line{Title: text, Summary: text, Axis: text, Labels: labels, Series: series}
	return map[string]template.HTML{
		"line":  line.HTML(locale.English),
		"share": chart.Share(line).HTML(locale.English),
		"bars":  chart.Bars{Title: text, Summary: text, Axis: text, Measure: text, Bars: bars}.HTML(locale.English),
		"split": chart.Split{Title: text, Summary: text, Groups: []chart.Group{{Label: text, Note: text, Parts: bars}}}.HTML(locale.English),
		"heat":  chart.Heat{Title: text, Summary: text, Columns: labels, Rows: series}.HTML(locale.English),
	}
}

func expect(t *testing.T, html template.HTML, present, absent []string) {
	t.Helper()
	for _, want := range present {
		if !strings.Contains(string(html), want) {
			t.Errorf("missing %q in\n%s", want, html)
		}
	}
	for _, unwanted := range absent {
		if strings.Contains(string(html), unwanted) {
			t.Errorf("found %q in\n%s", unwanted, html)
		}
	}
}

func TestChartsAreAccessibleWellFormedAndKeepTextAsText(t *testing.T) {
	for _, values := range [][]float64{{3, 1, 4}, {7}, {0, 0}, {-5, 0.25, 1e9}, {math.NaN(), math.Inf(1), 2}} {
		for kind, html := range every(`"><script>é`, values...) {
			expect(t, html, []string{`role="img"`, "<title>", "<desc>", "<figcaption>", `<th scope="row">`}, []string{"<script", "style", "NaN", "Inf", "ZgotmplZ"})
			decoder := xml.NewDecoder(strings.NewReader(string(html)))
			var err error
			for err == nil {
				_, err = decoder.Token()
			}
			if !errors.Is(err, io.EOF) {
				t.Errorf("%s of %v: %v", kind, values, err)
			}
		}
	}
}

func TestAChartOfNothingSaysSo(t *testing.T) {
	for kind, html := range every("x") {
		if kind != "split" {
			expect(t, html, []string{"Nothing to draw yet"}, []string{"<svg"})
		}
	}
}

func TestLineStartsAtZeroAndLeavesGaps(t *testing.T) {
	html := chart.Line{Labels: []string{"1", "2", "3", "4", "5"}, Series: []chart.Series{
		{Name: "A", Values: []float64{50, 100, math.NaN(), 75, 25}}, {Name: "B"},
	}}.HTML(locale.English)
	expect(t, html, []string{`d="M0 50L25 0M75 25L100 75"`, "chart-dash-0", "chart-dash-1", "<td>75</td>", ">100</text>", ">0</text>"}, nil)
}

func TestShareFillsEachColumn(t *testing.T) {
	html := chart.Share{Labels: []string{"1", "2"}, Series: []chart.Series{
		{Name: "A", Values: []float64{1, 0}}, {Name: "B", Values: []float64{3, 0}},
	}}.HTML(locale.English)
	expect(t, html, []string{`d="M0 100V75H50V100Z"`, `d="M0 75V0H50V75Z"`, ">A</text>", ">B</text>"}, nil)
}

func TestBarsAreInProportion(t *testing.T) {
	expect(t, chart.Bars{Max: 5, Bars: []chart.Bar{{Label: "A", Value: 2, Text: "two"}}}.HTML(locale.English), []string{`width="40%"`, "<td>two</td>"}, nil)
	split := chart.Split{Groups: []chart.Group{{Parts: []chart.Bar{{Label: "Rock", Value: 6}, {Label: "Paper", Value: 2}}}}}
	expect(t, split.HTML(locale.English), []string{`x="75%" y="21" width="25%"`, ">Rock 75%<", ">P 25%<"}, nil)
}

func TestSmallValuesKeepTheirLabels(t *testing.T) {
	html := chart.Line{Labels: []string{"1", "2"}, Series: []chart.Series{{Values: []float64{-0.003, 0.002}}}}.HTML(locale.English)
	expect(t, html, []string{">−0.003</text>", ">0</text>", ">0.002</text>", "<td>0.002</td>"}, nil)
	if got := chart.Percent(0.004); got != "<1%" {
		t.Errorf("0.004 is %q", got)
	}
}

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{
		0: "0", 999: "999", 1234567: "1,234,567", 2.456: "2.46", -1200.5: "−1,200.5",
		-0.001: "−0.001", 0.004: "0.004", 0.0456: "0.046", 0.0997: "0.1", 0.00002: "2e-05",
	} {
		if got := chart.NumberIn(locale.English)(v); got != want {
			t.Errorf("%v is written %q, want %q", v, got, want)
		}
	}
}

func TestNegativeBarsRunToTheLeftOfZero(t *testing.T) {
	bars := chart.Bars{Bars: []chart.Bar{{Value: -1}, {Value: 3}}}
	expect(t, bars.HTML(locale.English), []string{`x="0%" y="21" width="25%"`, `x="25%" y="21" width="75%"`}, nil)
	bars = chart.Bars{Bars: []chart.Bar{{Value: -4}, {Value: -1}}}
	expect(t, bars.HTML(locale.English), []string{`x="0%" y="21" width="100%"`, `x="75%" y="21" width="25%"`}, nil)
}

func TestDifferentValuesReadDifferently(t *testing.T) {
	for _, kind := range []string{"bars", "line"} {
		expect(t, every("x", 1.004, 1.001)[kind], []string{"<td>1.004</td>", "<td>1.001</td>"}, nil)
		expect(t, every("x", 0.04561, 0.04569)[kind], []string{"<td>0.0456</td>", "<td>0.0457</td>"}, nil)
		expect(t, every("x", 2.456, math.Nextafter(2.456, 3), 7)[kind], []string{"<td>2.46</td>"}, []string{"2.456"})
	}
}
