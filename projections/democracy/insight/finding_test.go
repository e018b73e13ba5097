package insight

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// crowd makes people whose answers have nothing to do with their play.
func crowd(seed uint64, size int) []person {
	random := rand.New(rand.NewPCG(seed, 0))
	answers := [len(traits)][]string{
		{"yes", "no"}, {"yes", "no", ""}, {"spring", "summer", "autumn", "winter"},
		{"red", "orange", "yellow", "green", "blue", "purple", "pink", "black"}, {"under 20", "20s", "30s"}, {"Europe", "Europe", "Asia"},
	}
	people := make([]person, size)
	for i := range people {
		p := &people[i]
		for trait, choices := range answers {
			p.answers[trait] = choices[random.IntN(len(choices))]
		}
		for range 3 + random.IntN(40) {
			p.Shapes[random.IntN(3)]++
			points := []int{1, 2, 5}[random.IntN(3)]
			p.Points += points
			if after := map[int]*FollowUps{1: &p.AfterLoss, 5: &p.AfterWin}[points]; after != nil {
				after.Days++
				after.Stayed += random.IntN(3) / 2
			}
		}
	}
	return people
}

// confident names each confident finding by the facts of its headline.
func confident(findings []Finding) (claims []string) {
	for _, f := range findings {
		if f.Verdict == Confident {
			facts := []string{string(f.Measure), f.Trait, f.Answer, string(f.Shape)}
			if f.Measure == Staying && f.Effect > 0 {
				facts = append(facts, "after a win")
			}
			claims = append(claims, strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " "))
		}
	}
	return claims
}

func TestPlantedCorrelationsAreFound(t *testing.T) {
	for want, plant := range map[string]func(*person){
		"favourite pineapple yes scissors": func(p *person) {
			if p.answers[0] == "yes" {
				p.Points += 4 * p.Points / p.Votes()
				p.Shapes[2] += 4
			}
		},
		"success season winter": func(p *person) {
			if p.answers[2] == "winter" {
				p.Points += p.Votes() / 2
			}
		},
		"staying after a win": func(p *person) { p.AfterLoss.Stayed /= 2 },
	} {
		people := crowd(1, 300)
		for i := range people {
			plant(&people[i])
		}
		if got := confident(correlateAll(people)); len(got) != 1 || got[0] != want {
			t.Errorf("confident of %q, want only %q", got, want)
		}
	}
}

func TestNoiseGivesNoConfidentHeadline(t *testing.T) {
	for _, f := range correlateAll(crowd(1, 300)) {
		if f.Verdict != Hint && f.Verdict != Chance {
			t.Errorf("noise gave %+v", f)
		}
	}
	// One world in a hundred may fool the corrected test. Uncorrected, half would.
	const worlds = 200
	var fooled []uint64
	hinted := 0
	for seed := range uint64(worlds) {
		findings := correlateAll(crowd(seed, 30+int(seed)))
		if confident(findings) != nil {
			fooled = append(fooled, seed)
		}
		if findings[0].Verdict == Hint {
			hinted++
		}
	}
	if len(fooled) > 5 || hinted < worlds/4 {
		t.Errorf("confident for seeds %v, and hints in %d of %d worlds", fooled, hinted, worlds)
	}
}

func TestVotingOftenDoesNotCountMore(t *testing.T) {
	people := crowd(2, 100)
	before := correlateAll(people)
	for i := range people[:50] {
		p := &people[i]
		p.Shapes, p.Points = [3]int{p.Shapes[0] * 8, p.Shapes[1] * 8, p.Shapes[2] * 8}, p.Points*8
	}
	if !reflect.DeepEqual(before, correlateAll(people)) {
		t.Error("eight times the same votes changed the findings")
	}
}

func TestSmallGroupsLeaveNoTrace(t *testing.T) {
	people := crowd(3, 100)
	before := correlateAll(people)
	rare := person{Habits: Habits{Shapes: [3]int{9, 0, 0}, Points: 45}}
	rare.answers[3] = "mauve"
	if !reflect.DeepEqual(before, correlateAll(append(people, slices.Repeat([]person{rare}, MinGroup-1)...))) {
		t.Error("four people changed a public figure")
	}
	if reflect.DeepEqual(before, correlateAll(append(people, slices.Repeat([]person{rare}, MinGroup)...))) {
		t.Error("five people changed nothing")
	}
}

func TestNoSmallPartCanBeWorkedOut(t *testing.T) {
	for i := range 12 * 12 * 12 {
		counts := []int{i % 12, i / 12 % 12, i / 144}
		parts, rest := publicParts(counts), counts[0]+counts[1]+counts[2]
		for _, part := range parts {
			if rest -= part.People; part.People < MinGroup {
				t.Fatalf("%v shows %v", counts, parts)
			}
		}
		if parts != nil && rest != 0 || slices.Min(counts) >= MinGroup && len(parts) != 3 {
			t.Fatalf("%v shows %v", counts, parts)
		}
	}
}

func TestFewPeopleAreNotTested(t *testing.T) {
	for _, f := range correlateAll(crowd(4, MinGroup-1)) {
		if f.Verdict != TooFew || f.Groups != nil || f.N != 0 {
			t.Errorf("four people gave %+v", f)
		}
	}
}

// correlateAll makes the personal comparisons too, as a close does.
func correlateAll(people []person) []Finding {
	var personal []Finding
	for place, t := range traits {
		if t.personal {
			personal = append(personal, personalFindings(people, place)...)
		}
	}
	return correlate(people, personal)
}

func TestPersonalFindingsCountInFives(t *testing.T) {
	for _, f := range correlateAll(crowd(5, 123)) {
		if f.Trait != "age" && f.Trait != "region" {
			continue
		}
		counts := []int{f.N}
		for _, g := range f.Groups {
			counts = append(counts, g.People)
			for _, part := range g.Parts {
				counts = append(counts, part.People)
			}
		}
		if slices.ContainsFunc(counts, func(n int) bool { return n == 0 || n%MinGroup != 0 }) {
			t.Errorf("%s by %s shows the counts %v", f.Measure, f.Trait, counts)
		}
	}
}
