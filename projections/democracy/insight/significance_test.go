package insight

import (
	"math"
	"strings"
	"testing"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// Party by gender, from Agresti's An Introduction to Categorical Data Analysis.
func TestChiSquaredMatchesTheTextbook(t *testing.T) {
	got := independence(crosstab{{762, 327, 468}, {484, 239, 477}})
	near(t, "χ²", got.Statistic, 30.07, 0.005)
	near(t, "p", got.P, 2.954e-7, 1e-10)
	near(t, "V", got.Effect, math.Sqrt(30.07/2757), 1e-4)
}

// Fisher's tea tasting: the exact two-sided p is 34/70, where the chi-squared
// distribution would claim 0.157.
func TestSmallCountsAreShuffled(t *testing.T) {
	got := independence(crosstab{{3, 1}, {1, 3}})
	near(t, "p", got.P, 34.0/70, 0.06)
	if !strings.Contains(got.Method, "permutation") {
		t.Errorf("the method is %q", got.Method)
	}
	near(t, "p of a perfect split", independence(crosstab{{5, 0, 0}, {0, 0, 5}}).P, 2.0/252, 0.003)
}

// Mucociliary efficiency, from Hollander and Wolfe's Nonparametric Statistical Methods.
func TestKruskalWallisMatchesTheTextbook(t *testing.T) {
	got := kruskalWallis([][]float64{{2.9, 3.0, 2.5, 2.6, 3.2}, {3.8, 2.7, 4.0, 2.4}, {2.8, 3.4, 3.7, 2.2, 2.0}})
	near(t, "H", got.Statistic, 0.77143, 1e-5)
	near(t, "p", got.P, 0.68, 0.001)
}

// Student's extra hours of sleep.
func TestPairedTMatchesTheTextbook(t *testing.T) {
	got := pairedT([]float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4})
	near(t, "t", got.Statistic, 4.0621, 1e-4)
	near(t, "p", got.P, 0.002833, 1e-6)
}

func TestDataWithoutSpread(t *testing.T) {
	near(t, "one shape", independence(crosstab{{5, 0, 0}, {9, 0, 0}}).P, 1, 0)
	near(t, "equal points", kruskalWallis([][]float64{{2, 2}, {2, 2}}).P, 1, 0)
	near(t, "no difference", pairedT([]float64{0, 0, 0, 0, 0}).P, 1, 0)
	near(t, "five alike", pairedT([]float64{1, 1, 1, 1, 1}).P, 1.0/16, 0)
}

func TestHolm(t *testing.T) {
	for i, got := range holm([]float64{0.01, 0.04, 0.03, 0.005}) {
		near(t, "corrected p", got, []float64{0.03, 0.06, 0.06, 0.02}[i], 1e-12)
	}
}
