package insight

import (
	"encoding/json"
	"math"
	"slices"
)

// Findings about age and region are not made when the page is read. If they were, two
// readings could differ by one member, and show that member's answer. The statistics
// store them in _comparisons at some closes, and the page shows what is stored.

// Respondent is a player who has given a personal answer.
type Respondent struct {
	Habits
	Answer string
}

// ComparePersonal sets a personal trait against play, and returns the findings as they are stored.
func ComparePersonal(name string, respondents []Respondent) (string, error) {
	place := slices.IndexFunc(traits[:], func(t trait) bool { return t.column == name })
	people := make([]person, len(respondents))
	for i, r := range respondents {
		people[i].Habits = r.Habits
		people[i].answers[place] = r.Answer
	}
	stored, err := json.Marshal(personalFindings(people, place))
	return string(stored), err
}

// personalFindings rounds its counts and means, because exact ones would fit only one set of members.
func personalFindings(everyone []person, trait int) []Finding {
	people := regulars(everyone)
	findings := []Finding{favourites(people, trait), success(people, trait)}
	for i := range findings {
		f := &findings[i]
		f.N = roundDown(f.N)
		for j := range f.Groups {
			f.Groups[j].round()
		}
	}
	return findings
}

func (g *Group) round() {
	g.People = roundDown(g.People)
	g.Mean = math.Round(g.Mean*10) / 10
	for i := range g.Parts {
		g.Parts[i].People = roundDown(g.Parts[i].People)
	}
}

func roundDown(people int) int { return people / MinGroup * MinGroup }

// readPersonal returns the stored findings, and untested ones for a trait that has none yet.
func readPersonal(r *querier) []Finding {
	var all []Finding
	for place, t := range traits {
		if !t.personal {
			continue
		}
		stored := one(r, func(text *string) []any { return []any{text} }, "SELECT findings FROM _comparisons WHERE trait = ?", t.column)
		if stored == "" {
			all = append(all, personalFindings(nil, place)...)
			continue
		}
		var findings []Finding
		r.err = json.Unmarshal([]byte(stored), &findings)
		all = append(all, findings...)
	}
	return all
}
