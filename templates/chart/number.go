package chart

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/number"

	"parlor/templates/locale"
)

// NumberIn returns a function that writes a value as charts do: with a language's separators
// and at most two decimals, or as many as a small value needs for two significant digits.
func NumberIn(l *locale.Language) func(float64) string { return numberWith(l, 0) }

// maxExtraDigits stops short of the digits that are only the error of arithmetic.
const maxExtraDigits = 8

// numberAmong is NumberIn with as many more digits as it takes to tell some values apart.
func numberAmong(l *locale.Language, values []float64) func(float64) string {
	countDistinct := func(extraDigits int) int {
		shown := map[float64]bool{}
		for _, v := range values {
			size, _ := rounded(math.Abs(v), extraDigits)
			shown[math.Copysign(size, v)] = true
		}
		return len(shown)
	}
	all := countDistinct(maxExtraDigits)
	extraDigits := 0
	for countDistinct(extraDigits) < all {
		extraDigits++
	}
	return numberWith(l, extraDigits)
}

func numberWith(l *locale.Language, extraDigits int) func(float64) string {
	return func(v float64) string {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return "–"
		}
		size, decimals := rounded(math.Abs(v), extraDigits)
		if size != 0 && size < smallestDecimal {
			decimalMark := strings.Trim(l.Decimal(0.5), "05")
			return strings.Replace(strconv.FormatFloat(v, 'g', 2+extraDigits, 64), ".", decimalMark, 1)
		}
		text := l.Decimal(size, number.MaxFractionDigits(decimals))
		if v < 0 {
			return "−" + text
		}
		return text
	}
}

// smallestDecimal is the least value that is written without an exponent.
const smallestDecimal = 0.0001

// rounded returns a value as it is shown, and the most decimals that it can have.
// It does not leave small values to number.Precision, which writes 0.0997 as 0.01.
func rounded(size float64, extraDigits int) (float64, int) {
	if size >= 0.1 {
		unit := math.Pow10(2 + extraDigits)
		return math.Round(size*unit) / unit, 2 + extraDigits
	}
	significant, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'g', 2+extraDigits, 64), 64) // It has just been written.
	return significant, 5 + extraDigits
}

// Percent writes a share of 1 as a whole percentage.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return "–"
	}
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return NumberIn(locale.English)(math.Round(share*100)) + "%"
}
