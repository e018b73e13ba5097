package democracy

import (
	"cmp"
	"html/template"

	"parlor/projections/democracy/insight"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

// testMessages are those for the names that insight gives its tests and effect sizes.
var testMessages = map[string]string{
	"chi-squared test":                           "democracy.method.chiSquared",
	"permutation test, as some counts are small": "democracy.method.permutation",
	"Kruskal–Wallis test":                        "democracy.method.kruskalWallis",
	"paired t-test":                              "democracy.method.pairedT",
	"sign test":                                  "democracy.method.sign",
	"Cramér's V":                                 "democracy.effect.cramer",
	"Cohen's d":                                  "democracy.effect.cohen",
	"difference in share":                        "democracy.effect.share",
}

var ageBands = map[string]string{
	"under 20":    "0–19",
	"20s":         "20–29",
	"30s":         "30–39",
	"40s":         "40–49",
	"50s":         "50–59",
	"60 and over": "60+",
}

// wordTest names a finding's test and effect size in a language.
func wordTest(l *locale.Language, f insight.Finding) insight.Finding {
	f.Method = l.Say(testMessages[f.Method])
	if id, ok := testMessages[f.EffectName]; ok { // A symbol needs no message.
		f.EffectName = l.Say(id)
	}
	return f
}

func headline(l *locale.Language, f insight.Finding) string {
	topic := l.Say("democracy.topic." + f.Trait)
	var claim, quip string
	switch {
	case f.Verdict == insight.Chance:
		return l.Say("democracy.noPattern."+string(f.Measure), "Topic", topic)
	case f.Measure == insight.Staying && f.Effect < 0:
		claim = "shift"
		quip = "shift"
	case f.Measure == insight.Staying:
		claim = "stay"
		quip = "stay"
	case f.Measure == insight.Success:
		claim = "success"
		quip = "success"
	default:
		claim = cmp.Or(string(f.Shape), "some")
		quip = f.Trait
	}
	if f.Verdict == insight.Hint {
		quip = "rumour"
	}
	claim = l.Say("democracy.claim."+claim, "People", whoAnswered(l, f.Trait, f.Answer), "Topic", topic)
	return l.Say("democracy.finding", "Claim", claim, "Quip", l.Say("democracy.quip."+quip))
}

// whoAnswered is the subject of a claim.
func whoAnswered(l *locale.Language, trait, answer string) string {
	switch trait {
	case "pineapple", "spicy":
		return l.Say("democracy.people." + trait + "." + answer)
	case "season", "colour":
		return l.Say("democracy.people.fans", "Answer", answerLabel(l, trait, answer))
	}
	return l.Say("democracy.people."+trait, "Answer", answerLabel(l, trait, answer))
}

func answerLabel(l *locale.Language, trait, answer string) string {
	switch trait {
	case "age":
		return ageBands[answer]
	case "region":
		return l.Say("democracy.region." + answer)
	}
	return l.Say("democracy.answer." + answer)
}

func drawFinding(l *locale.Language, f insight.Finding) template.HTML {
	switch f.Measure {
	case insight.Favourite:
		return favouriteChart(l, f).HTML(l)
	case insight.Success:
		topic := l.Say("democracy.topic." + f.Trait)
		bars := chart.Bars{
			Title:   topic,
			Summary: l.Say("democracy.chart.payText"),
			Axis:    topic,
			Measure: l.Say("democracy.chart.perVote"),
			Max:     5,
		}
		for _, g := range f.Groups {
			label := answerLabel(l, f.Trait, g.Answer) + " · " + l.Say("democracy.chart.people", "Count", g.People)
			bars.Bars = append(bars.Bars, chart.Bar{Label: label, Value: g.Mean})
		}
		return bars.HTML(l)
	}
	bars := chart.Bars{
		Title:   l.Say("democracy.chart.stay"),
		Summary: l.Say("democracy.chart.stayText"),
		Axis:    l.Say("democracy.chart.when"),
		Measure: l.Say("democracy.chart.again"),
		Max:     1,
	}
	for i, id := range []string{"democracy.chart.afterWin", "democracy.chart.afterLoss"} {
		bars.Bars = append(bars.Bars, chart.Bar{
			Label: l.Say(id),
			Value: f.Groups[i].Mean,
			Text:  chart.Percent(f.Groups[i].Mean),
		})
	}
	return bars.HTML(l)
}

func favouriteChart(l *locale.Language, f insight.Finding) chart.Split {
	topic := l.Say("democracy.topic." + f.Trait)
	split := chart.Split{
		Title:   topic + " · " + l.Say("democracy.chart.favourite"),
		Summary: l.Say("democracy.chart.favouriteText"),
		Axis:    topic,
	}
	for _, g := range f.Groups {
		group := chart.Group{
			Label: answerLabel(l, f.Trait, g.Answer),
			Note:  l.Say("democracy.chart.people", "Count", g.People),
		}
		if g.Parts == nil {
			group.Note = l.Say("democracy.chart.undivided", "Count", g.People)
		}
		for _, part := range g.Parts {
			bar := chart.Bar{Label: l.Say("democracy.chart.others"), Tone: chart.Muted, Value: float64(part.People)}
			if part.Shape != "" {
				bar.Label = shapeTitle(l, part.Shape)
				bar.Tone = chart.Tone(part.Shape)
			}
			group.Parts = append(group.Parts, bar)
		}
		split.Groups = append(split.Groups, group)
	}
	return split
}
