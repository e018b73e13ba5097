package insight

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"slices"
)

// Findings about age and region are not made when the page is read. If they were, two
// readings could differ by one member, and show that member's answer. The statistics
// store them in _comparisons at some closes, and the page shows what is stored.

// ComparePersonal sets a personal trait of _traits against play, and returns the findings as they are stored.
func ComparePersonal(ctx context.Context, tx *sql.Tx, name string) (string, error) {
	r := &querier{ctx: ctx, tx: tx}
	place := slices.IndexFunc(traits[:], func(t trait) bool { return t.column == name })
	fields := func(p *person) []any { return append(p.playFields(), &p.answers[place]) }
	people := list(r, fields, "SELECT "+playColumns+", answer FROM _traits JOIN streaks USING (player_id) WHERE trait = ? ORDER BY player_id", name)
	if r.err != nil {
		return "", r.err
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
