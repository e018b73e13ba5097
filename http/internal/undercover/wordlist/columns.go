package wordlist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"parlor/domain"
	"parlor/domain/undercover/words"
	"parlor/http/internal/upload/table"
)

// What a column holds, as Format.Columns names it.
const (
	WordColumn       = "word"
	CategoryColumn   = "category"
	DifficultyColumn = "difficulty"
	NumberColumn     = "number"
	IgnoredColumn    = "ignored"
)

// layout says what each column holds.
type layout []string

func (l layout) count(kind string) int {
	return len(slices.DeleteFunc(slices.Clone(l), func(column string) bool { return column != kind }))
}

// with gives a kind to each column that the host names, and takes it from the others.
func (l layout) with(chosen Choices, columns []table.Column) (layout, error) {
	if (chosen.A == "") != (chosen.B == "") {
		return nil, domain.Refuse(domain.Invalid, "refusal.wordColumnsMissing")
	}
	picks := []struct {
		parameter string
		name      string
		kind      string
	}{
		{"a", chosen.A, WordColumn},
		{"b", chosen.B, WordColumn},
		{"category", chosen.Category, CategoryColumn},
		{"difficulty", chosen.Difficulty, DifficultyColumn},
	}
	for _, pick := range picks {
		if pick.name == "" {
			continue
		}
		at, err := table.Pick(columns, pick.parameter, pick.name)
		if err != nil {
			return nil, err
		}
		l = append(l, slices.Repeat(layout{IgnoredColumn}, max(0, len(columns)-len(l)))...)
		for i := range l {
			if i == at {
				l[i] = pick.kind
			} else if l[i] == pick.kind && pick.parameter != "b" { // Picking b must not undo a.
				l[i] = IgnoredColumn
			}
		}
	}
	return l, nil
}

// vocabulary has the ways to spell each meaning, in letters and digits alone: "Word_A" is "worda".
type vocabulary map[string]*regexp.Regexp

// meaning is empty for a cell that has none.
func (v vocabulary) meaning(cell string) string {
	name := strings.Join(words.Tokens(table.Excerpt(cell)), "")
	for meaning, spellings := range v {
		if spellings.MatchString(name) {
			return meaning
		}
	}
	return ""
}

// oneOf matches any of some names, whose letters it spells as meaning does a cell's.
func oneOf(names string) *regexp.Regexp {
	var plain []byte
	for _, r := range names {
		if unicode.IsLetter(r) {
			plain = append(plain, strings.Join(words.Tokens(string(r)), "")...)
		} else {
			plain = utf8.AppendRune(plain, r)
		}
	}
	return regexp.MustCompile("^(?:" + string(plain) + ")$")
}

// These are model-written, for the languages of the pages.
const (
	// roles head a column of words by themselves.
	roles = "a|b|c|1|2|3|first|second|normal|civilian|citizen|majority|minority|spy|undercover|impost[eo]r|" +
		"civil(?:e|es)?|civis|imposteur|infiltré|espion|zivilist(?:en)?|bürger|spion|espía|infiltrado|ciudadano|espião|cidadão|" +
		"мирны[йех]|шпиона?|平民|好人|卧底|臥底|市民|人狼|ウルフ|多数派|少数派|시민|라이어|스파이|(?:ال)?(?:مدني(?:ين)?|جاسوس|متخفي)"
	// sides do so only beside "word": "left, right" is a pair to play.
	sides = roles + "|one|two|left|right|common|main|regular|other|odd|similar|decoy|" +
		"principal|commun|intrus|secret[ao]?|haupt|geheim(?:es)?|normale?s|mayoría|maioria|一|二"
	// word is that word, with what may join it to a side.
	word = "(?:words?|terms?|mots?|wort|wörter|begriffe?|palabras?|palavras?|слово|слова|[词詞][语語]?|単語|ワード|お題|단어|제시어|(?:ال)?كلمة)" +
		"(?:de|des|du|del|dela|delos|do|dos|da|der)?"
)

var (
	headings = vocabulary{
		WordColumn: oneOf("(?:" + roles + ")s?|(?:" + sides + ")?[sの]?" + word + "(?:(?:" + sides + ")s?)?"),
		CategoryColumn: oneOf("categor(?:y|ies|ie|ia)|kategorie|topic|theme|thema|tema|group|категория|тема|" +
			"类别|分类|類別|分類|主题|カテゴリー?|ジャンル|카테고리|분류|주제|(?:ال)?(?:فئة|تصنيف)"),
		DifficultyColumn: oneOf("difficulty(?:level)?|level|difficulté|dificultad|dificuldade|schwierigkeit|сложность|" +
			"难度|難度|難易度|난이도|(?:ال)?صعوبة"),
		NumberColumn: oneOf("n[or]?|num(?:ber)?|id|index|row|序号|编号|番号|번호"),
	}
	difficulties = vocabulary{
		words.Easy:   oneOf("easy|simple|facile?|leicht|einfach|легко|лёгкая|쉬움|سهل|简单|簡單|容易|易"),
		words.Medium: oneOf("medium|normal|moderate|moyen|mittel|medi[oa]|средне|средняя|보통|متوسط|中等|普通|中"),
		words.Hard:   oneOf("hard|difficult|difficile|difícil|schwer|сложно|сложная|難しい|어려움|صعب|困难|困難|难|難"),
	}
	// unmistakableHeading is in the headings that nobody would mean as a word to play.
	unmistakableHeading = regexp.MustCompile("word|term|undercover|categor|difficulty|[词詞]|[卧臥]底")
	// namedWord is a heading such as "painter_word", if it has an underscore or stands beside a known one.
	namedWord = regexp.MustCompile(`(?i:[_ -]words?$|^words?[_ -])|\p{Ll}Words?$|..[词詞]$`)
	numeral   = regexp.MustCompile(`^[#(]?\d{1,6}(?:\.0|[.):])?$`)
	// firstHeading matches "mot 1" and "wort a".
	firstHeading = regexp.MustCompile(`\pL.*(1|[ _]a)$`)
)

// headerLayout reads a row as a header, and reports whether it is one.
func headerLayout(r table.Row) (layout, bool) {
	var l layout
	var unknown []int
	sure := unmistakable(r)
	for i, cell := range r.Cells[:min(len(r.Cells), MaxColumns)] {
		l = append(l, cmp.Or(headings.meaning(cell), IgnoredColumn))
		if cell == "#" {
			l[i] = NumberColumn
		} else if l[i] == IgnoredColumn && cell != "" {
			unknown = append(unknown, i)
		}
	}
	// A heading in a language that we do not know is still one of words if it is one of the
	// only two beside known headings, if it is numbered, or if it is named like "painter_word".
	besideKnown := sure && l.count(CategoryColumn)+l.count(DifficultyColumn) > 0
	areTheOtherTwo := l.count(WordColumn)+len(unknown) == 2 && (besideKnown || r.Cell(0) == "#")
	areNumbered := l.count(WordColumn) == 0 && len(unknown) >= 2 && numbered(r.Cells[unknown[0]], r.Cells[unknown[1]])
	for _, i := range unknown {
		isNamed := namedWord.MatchString(r.Cells[i]) && (sure || strings.Contains(r.Cells[i], "_"))
		if l.count(WordColumn) < 2 && (areTheOtherTwo || areNumbered || isNamed) {
			l[i] = WordColumn
		}
	}
	// An unmistakable header is one even with the wrong columns, to be refused for them.
	if sure && len(l)-l.count(IgnoredColumn) >= 2 {
		return l, true
	}
	// In "1,a,b" the 1 is not a heading.
	return l, l.count(WordColumn) == 2 && !slices.ContainsFunc(r.Cells, numeral.MatchString)
}

// numbered reports headings such as "Mot 1" and "Mot 2", in that order.
func numbered(a, b string) bool {
	a = domain.Fold(a)
	b = domain.Fold(b)
	if !firstHeading.MatchString(a) {
		return false
	}
	last := len(a) - 1
	next := a[:last] + string(a[last]+1) // 1 becomes 2, and a becomes b.
	return b == next
}

// unmistakable tells "word 1, word 2" from "civilian, spy", which could be a pair.
func unmistakable(r table.Row) bool {
	return slices.ContainsFunc(r.Cells[:min(len(r.Cells), MaxColumns)], func(cell string) bool {
		return headings.meaning(cell) != "" && unmistakableHeading.MatchString(domain.WordKey(cell))
	})
}

// findHeader returns the place of the header among the first rows, or -1.
func findHeader(rows []table.Row) int {
	const titleRows = 10
	pairAbove := false
	for i, r := range rows[:min(len(rows), titleRows+1)] {
		l, isHeader := headerLayout(r)
		// Below what may be a pair, only an unmistakable row is the header.
		hasColumns := len(l) > 2 || l.count(WordColumn) == 2
		if isHeader && (!pairAbove || (hasColumns && unmistakable(r))) {
			return i
		}
		if r.Filled() >= 2 && !r.Comment() {
			pairAbove = true
		}
	}
	return -1
}

// guessLayout works out the columns of a file without a header from what most of its rows hold.
func guessLayout(columns []table.Column, rows []table.Row) layout {
	var l layout
	var free []int // the columns of free text: two of words, and perhaps a category
	for i, column := range columns {
		hasNumber := func(r table.Row) bool {
			return r.Filled() > 2 && numeral.MatchString(r.Cell(i)) && !numeral.MatchString(r.Cell(i+1))
		}
		hasDifficulty := func(r table.Row) bool { return r.Filled() > 2 && difficulties.meaning(r.Cell(i)) != "" }
		l = append(l, IgnoredColumn)
		switch {
		case len(free)+l.count(NumberColumn) == 0 && most(rows, hasNumber):
			l[i] = NumberColumn
		case l.count(DifficultyColumn) == 0 && most(rows, hasDifficulty):
			l[i] = DifficultyColumn
		case len(free) < 2 && column.Sample != "":
			l[i] = WordColumn
			free = append(free, i)
		case len(free) == 2 && most(rows, func(r table.Row) bool { return r.Cell(i) != "" }):
			l[i] = CategoryColumn
			free = append(free, i)
		}
	}
	if len(free) < 2 {
		return layout{WordColumn, WordColumn}
	}
	if len(free) == 3 && repeats(rows, free[0]) && !repeats(rows, free[1]) && !repeats(rows, free[2]) {
		l[free[0]] = CategoryColumn
		l[free[2]] = WordColumn
	}
	lastUsed := max(free[len(free)-1], slices.Index(l, DifficultyColumn))
	return l[:lastUsed+1]
}

// most reports whether more than half of the rows pass a test.
func most(rows []table.Row, test func(table.Row) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(rows), test)) < len(rows)
}

// repeats reports a column with at most two different values for every three rows, as categories have.
func repeats(rows []table.Row, column int) bool { return 3*countValues(rows, column) <= 2*len(rows) }

// groupingColumn returns the one of two columns that seems to sort the other's single words into themes, or -1.
func groupingColumn(rows []table.Row, a, b int) int {
	const fewestRows = 4
	// It has at most three different values for every five rows.
	groups := func(column int) bool { return len(rows) >= fewestRows && 5*countValues(rows, column) <= 3*len(rows) }
	switch {
	case groups(a) && !repeats(rows, b):
		return a
	case groups(b) && !repeats(rows, a):
		return b
	}
	return -1
}

func countValues(rows []table.Row, column int) int {
	values := map[string]bool{}
	for _, r := range rows {
		values[r.Cell(column)] = true
	}
	return len(values)
}
