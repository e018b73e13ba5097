package table

import (
	"regexp"
	"slices"
	"strings"

	"parlor/domain"
)

// sampleRows and sampleBytes bound the start of a file, by which its format is told.
const (
	sampleRows  = 200
	sampleBytes = 256 << 10
)

// marks holds the characters of each separator. Those after the first are what other keyboards type.
var marks = map[string]string{
	"tab":          "\t",
	"semicolon":    ";；",
	"vertical bar": "|",
	"comma":        ",，،、",
	"slash":        "/",
	"dash":         dashMark,
	"space":        " \u3000",
	"none":         "\x1f",
}

// Usual names the separators that are looked for. A tab or a semicolon is less
// likely than a comma to be part of a phrase, so it wins a tie.
var Usual = []string{"tab", "semicolon", "vertical bar", "comma"}

// Has reports whether a text holds the separator of this name.
func Has(text, separator string) bool { return strings.ContainsAny(text, marks[separator]) }

// excelHint is the line with which Excel names a file's separator.
var excelHint = regexp.MustCompile(`(?i)^\s*"?sep=([^\n"])"?[,;\t ]*(?:\n|$)`)

// separator is what stands between cells: any one of its marks.
type separator struct {
	name  string
	marks string
}

func separatorNamed(name string) separator { return separator{name: name, marks: marks[name]} }

// hintedSeparator is the one mark that Excel names. A mark that has no name is its own.
func hintedSeparator(mark string) separator {
	for name := range marks {
		if Has(mark, name) {
			return separator{name: name, marks: mark}
		}
	}
	return separator{name: mark, marks: mark}
}

func readText(file []byte, chosen Choices, limits Limits, b *budget) (Table, error) {
	d, err := decode(file, chosen.Charset)
	if err != nil {
		return Table{}, err
	}
	text := d.text
	hint := excelHint.FindStringSubmatch(text)
	if hint != nil {
		// The hint leaves its line breaks, so that lines keep their numbers.
		text = strings.Repeat("\n", strings.Count(hint[0], "\n")) + text[len(hint[0]):]
	}
	var between separator
	switch {
	case chosen.Separator != "":
		between = separatorNamed(chosen.Separator)
	case hint != nil:
		between = hintedSeparator(hint[1])
	default:
		between = findSeparator(text, slices.Concat(Usual, chosen.Unusual), b)
	}
	if between.marks == "" {
		return Table{}, domain.BadField("separator", "api.badSeparator")
	}
	rows, err := newSplitter(between).split(text, limits.Rows+1, b)
	if err != nil {
		return Table{}, err
	}
	return Table{Encoding: d.encoding, Separator: between.name, Rows: rows}, nil
}

// findSeparator picks the first of those that split most of the first rows.
func findSeparator(text string, names []string, b *budget) separator {
	sample := text[:min(len(text), sampleBytes)]
	best := "none"
	mostSplit := 0
	for _, name := range names {
		split := 0
		rows, err := newSplitter(separatorNamed(name)).split(sample, sampleRows, newBudget(b.deadline))
		if err != nil {
			return separatorNamed(name) // Splitting the whole text refuses it too.
		}
		for _, r := range rows {
			if r.Filled() >= 2 && !r.Comment() && !r.Unclosed {
				split++
			}
		}
		if split > mostSplit {
			best = name
			mostSplit = split
		}
	}
	return separatorNamed(best)
}
