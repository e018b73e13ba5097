// Package insight reads Democracy's statistics for its public pages: history,
// habits, leaderboards, and correlations between profile answers and play.
package insight

import (
	"cmp"
	"slices"

	"parlor/domain"
)

const (
	// MinGroup is the fewest people whom a public figure may describe.
	MinGroup = 5
	// MinVotes is the fewest votes from which a person's play is judged.
	MinVotes = 3
	// confidentBelow is the corrected p-value that a confident headline needs.
	// It is strict because the page is looked at again after every day.
	confidentBelow = 0.01
	// hintBelow is the uncorrected p-value under which a pattern is mentioned.
	hintBelow = 0.05
)

// person is one player's answers and play. Every test counts a person once,
// however often they voted.
type person struct {
	Habits
	id      string
	answers [len(traits)]string
}

// Habits is how one player has played over all closed days.
type Habits struct {
	// Shapes counts their votes, in the order of domain.Shapes.
	Shapes    [3]int
	Points    int
	AfterWin  FollowUps
	AfterLoss FollowUps
}

// Votes is how often they voted.
func (h *Habits) Votes() int { return h.Shapes[0] + h.Shapes[1] + h.Shapes[2] }

// FollowUps counts the votes on the day after a win or a loss, and those for the same shape again.
type FollowUps struct {
	Days   int
	Stayed int
}

// Add takes in the next vote, whenever it came.
func (f *FollowUps) Add(nextDay, sameShape bool) {
	if nextDay {
		f.Days++
	}
	if sameShape {
		f.Stayed++
	}
}

func (f *FollowUps) share() float64 { return float64(f.Stayed) / float64(f.Days) }

// favourite is the index of the most played shape, unless two tie for that.
func (p *person) favourite() (int, bool) {
	most := slices.Max(p.Shapes[:])
	i := slices.Index(p.Shapes[:], most)
	return i, !slices.Contains(p.Shapes[i+1:], most)
}

// Verdict says how far a finding can be trusted.
type Verdict string

// The verdicts, from the strongest.
const (
	Confident Verdict = "confident" // unlikely to be chance, even after correction
	Hint      Verdict = "hint"      // striking alone, but could be chance among so many
	Chance    Verdict = "chance"    // what chance alone would give
	TooFew    Verdict = "few"       // not tested
)

// Measure is what a finding compares.
type Measure string

// The measures.
const (
	Favourite Measure = "favourite" // people by their most played shape
	Success   Measure = "success"   // points for each vote
	Staying   Measure = "staying"   // the share of days with yesterday's shape again
)

// Finding is one comparison. People in groups under MinGroup are left out of
// all its figures, totals included, so that no subtraction brings them back.
type Finding struct {
	Measure Measure
	Verdict Verdict
	Groups  []Group
	Test
	// CorrectedP is P after Holm's correction for all findings that were tested.
	CorrectedP float64
	// Trait, Answer and Shape are the headline's facts, for wording it in any language:
	// the question (none for Staying), and the answer and the shape that stand out, if any.
	Trait  string
	Answer string
	Shape  domain.Shape
}

// Group is the people who gave one answer.
type Group struct {
	// Answer is as the statistics store it. Staying has none: its groups are after a win and after a loss.
	Answer string
	People int
	// Mean is the average over the people, for Success and Staying.
	Mean float64
	// Parts divides the people by Favourite, as far as that shows no small group.
	Parts []Part
}

// Part is those of a group who favour one shape, or with no Shape, the rest.
type Part struct {
	Shape  domain.Shape
	People int
}

// regulars are those who have voted often enough to be compared.
func regulars(everyone []person) []*person {
	var people []*person
	for i := range everyone {
		if everyone[i].Votes() >= MinVotes {
			people = append(people, &everyone[i])
		}
	}
	return people
}

// correlate makes the comparisons that are not personal, judges them together with
// the personal ones, and lists the most convincing first.
func correlate(everyone []person, personal []Finding) []Finding {
	people := regulars(everyone)
	findings := []Finding{staying(people)}
	for i, t := range traits {
		if !t.personal {
			findings = append(findings, favourites(people, i), success(people, i))
		}
	}
	findings = append(findings, personal...)
	var tested []*Finding
	var p []float64
	for i := range findings {
		if f := &findings[i]; f.N > 0 {
			tested = append(tested, f)
			p = append(p, f.P)
		} else {
			f.Verdict = TooFew
			f.P = 1
			f.CorrectedP = 1
		}
	}
	for i, corrected := range holm(p) {
		tested[i].judge(corrected)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.P, b.P) })
	return findings
}

func (f *Finding) judge(corrected float64) {
	f.CorrectedP = corrected
	switch {
	case corrected < confidentBelow:
		f.Verdict = Confident
	case f.P < hintBelow:
		f.Verdict = Hint
	default:
		f.Verdict = Chance
	}
}
