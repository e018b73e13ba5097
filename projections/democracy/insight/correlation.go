package insight

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"parlor/domain"
)

// answerGroup is the people who gave one answer.
type answerGroup struct {
	answer string
	people []*person
}

// byAnswer groups people by one trait, without the groups that are too small.
// It returns none unless there are two to compare.
func byAnswer(people []*person, trait int) []answerGroup {
	members := map[string][]*person{}
	for _, p := range people {
		if answer := p.answers[trait]; answer != "" {
			members[answer] = append(members[answer], p)
		}
	}
	var groups []answerGroup
	for _, answer := range slices.SortedFunc(maps.Keys(members), compareAnswers) {
		if len(members[answer]) >= MinGroup {
			groups = append(groups, answerGroup{answer, members[answer]})
		}
	}
	if len(groups) < 2 {
		return nil
	}
	return groups
}

// favourites compares a trait with the shape that people play most.
func favourites(people []*person, trait int) Finding {
	f := Finding{Trait: traits[trait].id, Measure: Favourite}
	groups := byAnswer(slices.DeleteFunc(slices.Clone(people), func(p *person) bool {
		_, decided := p.favourite()
		return !decided
	}), trait)
	if groups == nil {
		return f
	}
	counts := make(crosstab, len(groups))
	for i, g := range groups {
		counts[i] = make([]int, len(domain.Shapes))
		for _, p := range g.people {
			shape, _ := p.favourite()
			counts[i][shape]++
		}
		f.Groups = append(f.Groups, Group{Answer: g.answer, People: len(g.people), Parts: publicParts(counts[i])})
	}
	f.Test = independence(counts)

	// The headline is about the shown part that most exceeds what was expected,
	// weighted by its share so that it is true of many in its group.
	rows, columns, n := counts.margins()
	var best float64
	for i, g := range f.Groups {
		for _, part := range g.Parts {
			shape := slices.Index(domain.Shapes[:], part.Shape)
			if shape < 0 {
				continue
			}
			expected := float64(rows[i]) * float64(columns[shape]) / float64(n)
			share := float64(part.People) / float64(g.People)
			if excess := share * (float64(part.People) - expected) / math.Sqrt(expected); excess > best {
				best = excess
				f.Answer = g.Answer
				f.Shape = part.Shape
			}
		}
	}
	return f
}

// publicParts divides a group by shape. If a part is too small to show, it is
// merged with the next smallest, and failing that nothing is shown: hiding the
// small part alone would leave it to be worked out from the total.
func publicParts(counts []int) []Part {
	small := func(n int) bool { return n > 0 && n < MinGroup }
	var parts []Part
	total := 0
	for shape, n := range counts {
		total += n
		if n > 0 {
			parts = append(parts, Part{domain.Shapes[shape], n})
		}
	}
	if !slices.ContainsFunc(counts, small) {
		return parts
	}
	largest := slices.MaxFunc(parts, func(a, b Part) int { return cmp.Compare(a.People, b.People) })
	if small(largest.People) || small(total-largest.People) {
		return nil
	}
	return []Part{largest, {People: total - largest.People}}
}

// success compares a trait with the points that people earn for a vote.
func success(people []*person, trait int) Finding {
	f := Finding{Trait: traits[trait].id, Measure: Success}
	var values [][]float64
	var best float64
	for _, g := range byAnswer(people, trait) {
		perVote := make([]float64, len(g.people))
		for i, p := range g.people {
			perVote[i] = float64(p.Points) / float64(p.Votes())
		}
		values = append(values, perVote)
		mean := stat.Mean(perVote, nil)
		f.Groups = append(f.Groups, Group{Answer: g.answer, People: len(g.people), Mean: mean})
		if mean > best {
			best = mean
			f.Answer = g.answer
		}
	}
	if values != nil {
		f.Test = kruskalWallis(values)
	}
	return f
}

// staying compares how often each person repeats a shape that won with how
// often they repeat one that lost.
func staying(people []*person) Finding {
	f := Finding{Measure: Staying}
	var afterWin, afterLoss, differences []float64
	for _, p := range people {
		if p.AfterWin.Days > 0 && p.AfterLoss.Days > 0 {
			afterWin = append(afterWin, p.AfterWin.share())
			afterLoss = append(afterLoss, p.AfterLoss.share())
			differences = append(differences, p.AfterWin.share()-p.AfterLoss.share())
		}
	}
	if len(differences) < MinGroup {
		return f
	}
	f.Groups = []Group{
		{People: len(differences), Mean: stat.Mean(afterWin, nil)},
		{People: len(differences), Mean: stat.Mean(afterLoss, nil)},
	}
	f.Test = pairedT(differences)
	return f
}
