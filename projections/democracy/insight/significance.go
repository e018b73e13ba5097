package insight

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Test is the outcome of one significance test.
type Test struct {
	// Method names the test, and Statistic is its value.
	Method    string
	Statistic float64
	// N is how many people it rests on.
	N int
	// EffectName names the effect size, and Size puts it into a word.
	EffectName string
	Effect     float64
	Size       string
	// P is the chance of a pattern this strong if there is nothing to it.
	P float64
}

// sizeWord names an effect by Cohen's conventional thresholds.
func sizeWord(effect, small, medium, large float64) string {
	effect = math.Abs(effect)
	switch {
	case effect >= large:
		return "large"
	case effect >= medium:
		return "medium"
	case effect >= small:
		return "small"
	}
	return "tiny"
}

// crosstab counts people by two categories.
type crosstab [][]int

func (c crosstab) margins() (rows, columns []int, n int) {
	rows = make([]int, len(c))
	columns = make([]int, len(c[0]))
	for i, row := range c {
		for j, count := range row {
			rows[i] += count
			columns[j] += count
			n += count
		}
	}
	return rows, columns, n
}

// chiSquare is Pearson's statistic. sparse reports a breach of Cochran's rule:
// an expected count under 1, or over a fifth of them under 5.
func (c crosstab) chiSquare() (statistic float64, sparse bool) {
	rows, columns, n := c.margins()
	cells := 0
	small := 0
	for i, row := range c {
		for j, count := range row {
			expected := float64(rows[i]) * float64(columns[j]) / float64(n)
			if expected == 0 {
				continue
			}
			statistic += (float64(count) - expected) * (float64(count) - expected) / expected
			cells++
			if expected < 5 {
				small++
			}
			sparse = sparse || expected < 1
		}
	}
	return statistic, sparse || small*5 > cells
}

// independence tests whether rows and columns are related. No row is empty.
func independence(c crosstab) Test {
	_, columns, n := c.margins()
	used := len(slices.DeleteFunc(columns, func(count int) bool { return count == 0 }))
	t := Test{Method: "chi-squared test", N: n, EffectName: "Cramér's V", Size: "tiny", P: 1}
	if used < 2 {
		return t
	}
	var sparse bool
	t.Statistic, sparse = c.chiSquare()
	t.Effect = math.Sqrt(t.Statistic / float64(n*(min(len(c), used)-1)))
	t.Size = sizeWord(t.Effect, 0.1, 0.3, 0.5)
	if sparse {
		t.Method = "permutation test, as some counts are small"
		t.P = c.shuffledP(t.Statistic)
	} else {
		t.P = distuv.ChiSquared{K: float64((len(c) - 1) * (used - 1))}.Survival(t.Statistic)
	}
	return t
}

const (
	maxShuffles = 9999
	// enoughHits ends the shuffling once a pattern is plainly common (Besag
	// and Clifford's sequential test).
	enoughHits = 200
)

// shuffledP deals the columns out to the rows at random, and counts how often
// that looks at least as striking. The seed is fixed, so that a page shows the
// same figure for the same data.
func (c crosstab) shuffledP(observed float64) float64 {
	random := rand.New(rand.NewPCG(1, 2))
	rows, columns, n := c.margins()
	largest := slices.Index(rows, slices.Max(rows))
	dealt := make(crosstab, len(c))
	for i := range dealt {
		dealt[i] = make([]int, len(columns))
	}
	hits := 0
	for shuffle := 1; shuffle <= maxShuffles; shuffle++ {
		// The largest row starts with everyone, and the others draw from it.
		pool := dealt[largest]
		left := n
		copy(pool, columns)
		for i, size := range rows {
			if i == largest {
				continue
			}
			clear(dealt[i])
			for range size {
				j := columnOf(pool, random.IntN(left))
				pool[j]--
				dealt[i][j]++
				left--
			}
		}
		if statistic, _ := dealt.chiSquare(); statistic >= observed-1e-9 {
			hits++
			if hits == enoughHits {
				return enoughHits / float64(shuffle)
			}
		}
	}
	return float64(hits+1) / (maxShuffles + 1)
}

// columnOf finds the nth person, from 0, among columns with these counts.
func columnOf(counts []int, nth int) int {
	column := 0
	for nth >= counts[column] {
		nth -= counts[column]
		column++
	}
	return column
}

// kruskalWallis tests whether some groups tend to have higher values. It uses
// ranks, because the average of a person with few votes can be extreme.
func kruskalWallis(groups [][]float64) Test {
	all := slices.Sorted(slices.Values(slices.Concat(groups...)))
	t := Test{Method: "Kruskal–Wallis test", N: len(all), EffectName: "ε²", Size: "tiny", P: 1}
	// Ranks are centred on zero, and tied values share theirs.
	ranks := map[float64]float64{}
	for i := 0; i < len(all); {
		j := i
		for j < len(all) && all[j] == all[i] {
			j++
		}
		ranks[all[i]] = float64(i+j-len(all)) / 2
		i = j
	}
	var between, total float64
	for _, group := range groups {
		var sum float64
		for _, v := range group {
			sum += ranks[v]
			total += ranks[v] * ranks[v]
		}
		between += sum * sum / float64(len(group))
	}
	if total == 0 {
		return t
	}
	t.Effect = between / total
	t.Size = sizeWord(t.Effect, 0.01, 0.06, 0.14)
	t.Statistic = float64(len(all)-1) * t.Effect
	t.P = distuv.ChiSquared{K: float64(len(groups) - 1)}.Survival(t.Statistic)
	return t
}

// pairedT tests whether differences, one for each person, are centred on zero.
func pairedT(differences []float64) Test {
	n := float64(len(differences))
	mean, deviation := stat.MeanStdDev(differences, nil)
	t := Test{Method: "paired t-test", N: len(differences), EffectName: "Cohen's d", Size: "tiny", P: 1}
	if deviation < 1e-12 {
		// Without any spread t would be infinite, however few people there are.
		if math.Abs(mean) > 1e-12 {
			t.Method = "sign test"
			t.EffectName = "difference in share"
			t.Effect = mean
			t.P = math.Pow(0.5, n-1)
			t.Size = sizeWord(mean, 0.1, 0.25, 0.4)
		}
		return t
	}
	t.Effect = mean / deviation
	t.Size = sizeWord(t.Effect, 0.2, 0.5, 0.8)
	t.Statistic = t.Effect * math.Sqrt(n)
	t.P = 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(math.Abs(t.Statistic))
	return t
}

// holm corrects p-values for having looked at all of them.
func holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected := make([]float64, len(p))
	var floor float64
	for rank, i := range order {
		floor = max(floor, min(1, float64(len(p)-rank)*p[i]))
		corrected[i] = floor
	}
	return corrected
}
