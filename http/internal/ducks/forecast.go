package ducks

import (
	"strings"

	"parlor/domain/match"
	"parlor/templates/locale"
)

// Expectation says how long the rest of the match is likely to take.
func (p panelPage) Expectation(l *locale.Language) string {
	forecast := p.Forecast
	var sentences []string
	say := func(id string, values ...any) { sentences = append(sentences, l.Say(id, values...)) }
	if p.Phase == match.PhaseLobby {
		say("ducks.host.expectRounds", "Players", p.Alive, "Count", forecast.Rounds)
	} else {
		say("ducks.host.expectMore", "Count", forecast.Rounds)
	}
	if !p.SlotRuns() {
		say("ducks.host.expectMinutes", "Count", span(forecast.Seconds).Minutes())
	}
	if forecast.RoundSeconds < p.RoundSeconds {
		say("ducks.host.shrink", "Count", forecast.RoundSeconds)
	}
	if forecast.Tight {
		say("ducks.host.tight")
	}
	switch {
	case p.CueRounds && p.FinishWithinSeconds > 0:
		say("ducks.host.cueInSlot")
	case p.CueRounds:
		say("ducks.host.cueOnTop")
	}
	return strings.Join(sentences, " ")
}

// SlotRuns reports whether a time slot has begun.
func (p panelPage) SlotRuns() bool {
	return p.FinishWithinSeconds > 0 && p.Phase != match.PhaseLobby && !p.Practice
}

// SlotLeft says how much longer rounds can open. The slot's last seconds are not
// counted, because a match ends as soon as no round fits into them.
func (p panelPage) SlotLeft(l *locale.Language) string {
	if p.Forecast.OpenSeconds == 0 {
		return l.Say("ducks.host.slotOver")
	}
	return l.Say("ducks.host.slotLeft", "Time", span(p.Forecast.OpenSeconds).Clock())
}
