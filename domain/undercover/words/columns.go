package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"parlor/domain"
	"parlor/domain/table"
)

// What a column holds, as Format.Columns names it.
const (
	wordColumn       = "word"
	categoryColumn   = "category"
	difficultyColumn = "difficulty"
	numberColumn     = "number"
	ignoredColumn    = "ignored"
)

// layout says what each column holds. Exactly two hold words.
type layout []string

func (l layout) words() (a, b int) {
	a = slices.Index(l, wordColumn)
	return a, a + 1 + slices.Index(l[a+1:], wordColumn)
}

func (l layout) count(kind string) int {
	return len(slices.DeleteFunc(slices.Clone(l), func(column string) bool { return column != kind }))
}

// choose gives a kind to the columns that the host names, and takes it from the others.
func (l layout) choose(columns []table.Column, kind string, parameters, names []string) error {
	if strings.Join(names, "") == "" {
		return nil
	}
	for i := range l {
		if l[i] == kind {
			l[i] = ignoredColumn
		}
	}
	for i, name := range names {
		if name == "" {
			return domain.Refuse(domain.Invalid, "pick a column for each of the two words")
		}
		at, err := table.Pick(columns, parameters[i], name)
		if err != nil {
			return err
		} else if at >= 0 {
			l[at] = kind
		}
	}
	return nil
}

func oneOf(names string) *regexp.Regexp { return regexp.MustCompile("^(?:" + names + ")$") }

const (
	// roles head a column of words by themselves.
	roles = "a|b|c|1|2|3|first|second|normal|civilian|citizen|majority|minority|spy|undercover|impost[eo]r|平民|好人|卧底|臥底"
	// sides do so only beside "word": "left, right" is a pair to play.
	sides = roles + "|one|two|left|right|common|main|regular|other|odd|similar|decoy"
)

var (
	wordHeading       = oneOf("(?:" + roles + ")s?|(?:" + sides + ")?s?(?:words?|terms?|[词詞][语語]?)(?:" + sides + "|一|二)?")
	categoryHeading   = oneOf("categor(?:y|ies|ie|ia)|kategorie|topic|theme|group|类别|分类|類別|分類|主题")
	difficultyHeading = oneOf("difficulty(?:level)?|level|difficulte|dificultad|schwierigkeit|难度|難度")
	numberHeading     = oneOf("n[or]?|num(?:ber)?|id|index|row|序号|编号")
	// unmistakableHeading is a heading that nobody would mean as a word to play.
	unmistakableHeading = regexp.MustCompile("word|undercover|categor|difficulty|[词詞]|[卧臥]底")
	// namedWord is a heading such as "painter_word", if it has an underscore or stands beside a known one.
	namedWord = regexp.MustCompile(`(?i:[_ -]words?$|^words?[_ -])|\p{Ll}Words?$|..[词詞]$`)
	numeral   = regexp.MustCompile(`^[#(]?\d{1,6}(?:\.0|[.):])?$`)
	// listMark is a number or bullet typed before the first word.
	listMark = regexp.MustCompile(`^(?:\(?\d{1,5}(?:[.:]\s+|[)）．]\s*)|[-*–]\s+|•\s*)(.+)|^\d{1,5}\.(\D.*)`)
)

// marked reports a number or bullet in front. Inside quotes it is part of the word.
func marked(r table.Row) bool { return listMark.MatchString(strings.TrimSpace(r.Text)) }

// heading reduces a cell to its letters and digits: "Word_A" is "worda".
func heading(cell string) string {
	if len(cell) > 4*MaxWordLength {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, plain(cell))
}

// headerLayout reads a row as a header.
func headerLayout(r table.Row) (layout, bool) {
	r.Cells = r.Cells[:min(len(r.Cells), MaxColumns)]
	l := make(layout, len(r.Cells))
	var unknown []int
	for i, cell := range r.Cells {
		switch name := heading(cell); {
		case wordHeading.MatchString(name):
			l[i] = wordColumn
		case categoryHeading.MatchString(name):
			l[i] = categoryColumn
		case difficultyHeading.MatchString(name):
			l[i] = difficultyColumn
		case cell == "#" || numberHeading.MatchString(name):
			l[i] = numberColumn
		default:
			if l[i] = ignoredColumn; cell != "" {
				unknown = append(unknown, i)
			}
		}
	}
	for _, i := range unknown {
		if l.count(wordColumn) < 2 && namedWord.MatchString(r.Cells[i]) && (strings.Contains(r.Cells[i], "_") || unmistakableHeader(r)) {
			l[i], unknown = wordColumn, slices.DeleteFunc(slices.Clone(unknown), func(j int) bool { return j == i })
		}
	}
	// Headings in any language: two that are numbered, or two beside known ones.
	known := l.count(wordColumn)
	beside := l.count(categoryColumn)+l.count(difficultyColumn) > 0 && unmistakableHeader(r) || r.Cell(0) == "#"
	if known+len(unknown) == 2 && beside || known == 0 && len(unknown) >= 2 && numbered(r.Cells[unknown[0]], r.Cells[unknown[1]]) {
		for _, i := range unknown[:2-known] {
			l[i] = wordColumn
		}
	}
	// In "1,a,b" or "1,2,numbers" the 1 is not a heading.
	counts := slices.ContainsFunc(r.Cells, numeral.MatchString) && !unmistakableHeader(r)
	if l.count(wordColumn) != 2 {
		// Report an unmistakable header even so. The caller refuses it for its columns.
		return l, unmistakableHeader(r) && len(l)-l.count(ignoredColumn) >= 2
	}
	return l, !counts
}

// numbered reports headings such as "Mot 1" and "Mot 2".
func numbered(a, b string) bool {
	for _, marks := range [][2]string{{"1", "2"}, {" a", " b"}, {"_a", "_b"}} {
		stem, ok := strings.CutSuffix(domain.Fold(a), marks[0])
		if ok && strings.ContainsFunc(stem, unicode.IsLetter) && domain.Fold(b) == stem+marks[1] {
			return true
		}
	}
	return false
}

// unmistakableHeader tells "word 1, word 2" from "civilian, spy", which could be a pair.
func unmistakableHeader(r table.Row) bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool {
		name := heading(cell)
		return unmistakableHeading.MatchString(name) &&
			(wordHeading.MatchString(name) || categoryHeading.MatchString(name) || difficultyHeading.MatchString(name))
	})
}

// findHeader returns the place of the header among the first rows, or -1.
func findHeader(all []table.Row) (int, layout) {
	const titleRows = 10
	pairAbove := false
	for i, r := range all[:min(len(all), titleRows+1)] {
		if l, ok := headerLayout(r); ok && (!pairAbove || unmistakableHeader(r) && (len(l) > 2 || l.count(wordColumn) == 2)) {
			return i, l
		}
		pairAbove = pairAbove || r.Filled() >= 2 && !r.Comment()
	}
	return -1, nil
}

// guessLayout works out the columns of a file without a header from what most
// of its rows hold.
func guessLayout(all []table.Row) layout {
	all = slices.DeleteFunc(slices.Clone(all), func(r table.Row) bool { return r.Filled() < 2 })
	width := 0
	for _, r := range all {
		width = max(width, min(len(r.Cells), MaxColumns))
	}
	var l layout
	var free []int
	for i := range width {
		kind := ignoredColumn
		switch {
		case !slices.ContainsFunc(all, func(r table.Row) bool { return r.Cell(i) != "" }):
		case len(free) == 0 && l.count(numberColumn) == 0 && most(all, func(r table.Row) bool {
			return r.Filled() > 2 && numeral.MatchString(r.Cell(i)) && !numeral.MatchString(r.Cell(i+1))
		}):
			kind = numberColumn
		case l.count(difficultyColumn) == 0 && most(all, func(r table.Row) bool { return r.Filled() > 2 && difficulty(r.Cell(i)) != "" }):
			kind = difficultyColumn
		case len(free) < 2 || most(all, func(r table.Row) bool { return r.Cell(i) != "" }):
			free = append(free, i)
		}
		l = append(l, kind)
	}
	switch {
	case len(free) < 2:
		return layout{wordColumn, wordColumn}
	case len(free) == 2:
	case repeats(all, free[0]) && !repeats(all, free[1]) && !repeats(all, free[2]):
		l[free[0]], free = categoryColumn, free[1:]
	default:
		l[free[2]] = categoryColumn
	}
	l[free[0]], l[free[1]] = wordColumn, wordColumn
	for l[len(l)-1] == ignoredColumn {
		l = l[:len(l)-1]
	}
	return l
}

// most reports whether more than half of the rows pass a test.
func most(all []table.Row, test func(table.Row) bool) bool {
	n := 0
	for _, r := range all {
		if test(r) {
			n++
		}
	}
	return 2*n > len(all)
}

// repeats reports a column with few different values, as categories are.
func repeats(all []table.Row, column int) bool {
	values := map[string]bool{}
	for _, r := range all {
		values[r.Cell(column)] = true
	}
	return 3*len(values) <= 2*len(all)
}

// difficulty returns Easy, Medium or Hard, or "" for anything else.
func difficulty(cell string) string {
	switch heading(cell) {
	case "easy", "simple", "简单", "簡單", "容易", "易":
		return Easy
	case "medium", "normal", "moderate", "中等", "普通", "中":
		return Medium
	case "hard", "difficult", "困难", "困難", "难", "難":
		return Hard
	}
	return ""
}
