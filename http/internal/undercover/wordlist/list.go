// Package wordlist finds pairs of words in what a host pastes or uploads.
package wordlist

import (
	"strings"

	"parlor/domain"
	"parlor/domain/undercover/words"
	"parlor/http/internal/upload/table"
)

// The limits of a list that a host brings.
const (
	MaxFileBytes = 2 << 20
	// MaxRows counts all that is not blank, and so bounds the problems too.
	MaxRows    = 2 * words.MaxPairs
	MaxColumns = 32
	// maxUnzipped bounds what a workbook holds.
	maxUnzipped = 16 << 20
)

// List is a host's file as it was understood. Every row that is not blank is
// an entry, a problem or a skipped line.
type List struct {
	Entries  []Entry        `json:"entries"`
	Problems []Problem      `json:"problems"`
	Format   Format         `json:"format"`
	Columns  []table.Column `json:"columns" doc:"The columns to pick from. format.columns says what each was taken for."`
}

// Entry is a usable pair. Lines count from 1.
type Entry struct {
	words.Pair
	Line     int             `json:"line"`
	Warnings []words.Warning `json:"warnings,omitempty"`
}

// Problem is a line that gave no pair. Text is the start of the line.
type Problem struct {
	Line    int    `json:"line"`
	Text    string `json:"text" doc:"The start of the line"`
	Message string `json:"message"`
	// Explanation is for whoever shows the problem, who words Cause in the reader's language.
	Explanation string `json:"explanation" doc:"The message as a sentence, in the request's language"`
	// Cause is the refusal behind Message.
	Cause error `json:"-"`
}

// Format is what Parse detected, for the host to confirm.
type Format struct {
	// Encoding is "UTF-8", "UTF-16", the one that the host named, or empty for a workbook.
	Encoding string `json:"encoding"`
	// Separator is a name such as "comma", "semicolon" or "tab".
	Separator string `json:"separator"`
	// Sheet is the sheet of a workbook that was read, and Sheets are all that it has.
	Sheet  string        `json:"sheet,omitempty"`
	Sheets []table.Sheet `json:"sheets,omitempty"`
	// Columns has "word", "category", "difficulty", "number" or "ignored" for each.
	Columns []string  `json:"columns"`
	Skipped []Skipped `json:"skipped"`
}

// ColumnsOf numbers, from 1, the columns that hold a kind.
func (f Format) ColumnsOf(kind string) []int {
	var numbers []int
	for i, held := range f.Columns {
		if held == kind {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// HeaderLine is 0 for a list without a header.
func (f Format) HeaderLine() int {
	for _, skipped := range f.Skipped {
		if skipped.As == "header" {
			return skipped.Line
		}
	}
	return 0
}

// Skipped is a line that was not meant as a pair.
type Skipped struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	// As is "title", "header" or "comment".
	As string `json:"as" jsonschema:"enum=title,enum=header,enum=comment"`
}

// Pairs returns the usable pairs in the order of the file.
func (l List) Pairs() []words.Pair {
	pairs := make([]words.Pair, len(l.Entries))
	for i, entry := range l.Entries {
		pairs[i] = entry.Pair
	}
	return pairs
}

// Choices are what a host says of a list. What is empty is worked out.
type Choices struct {
	table.Choices
	// Header is the number of the header's line, or "0" if there is none.
	Header string
	// The rest name columns, as table.Pick takes them. A and B go together.
	A          string
	B          string
	Category   string
	Difficulty string
}

// Parse reads pairs as people save or paste them, and checks each. It refuses
// a file that is too large or cannot be read at all. A fault in one line is a
// Problem, so a list may come back with no usable pair.
func Parse(file []byte, chosen Choices) (List, error) {
	if len(file) > MaxFileBytes {
		return List{}, domain.Refuse(domain.TooLarge, "refusal.listTooLarge", "Most", MaxFileBytes>>20)
	}
	t, err := readTable(file, chosen.Choices)
	if err != nil {
		return List{}, err
	}
	rd := reader{
		List: List{
			Entries:  []Entry{},
			Problems: []Problem{},
			Format:   Format{Encoding: t.Encoding, Separator: t.Separator, Sheet: t.Sheet, Sheets: t.Sheets, Skipped: []Skipped{}},
		},
		firstLine: map[[2]string]int{},
	}
	if chosen.A == "" {
		blankHiddenColumns(t)
	}
	if err := rd.findColumns(t, chosen); err != nil {
		return List{}, err
	}
	for _, r := range t.Rows {
		rd.read(r)
	}
	switch {
	case len(rd.Entries)+len(rd.Problems) == 0:
		return List{}, domain.Refuse(domain.Invalid, "refusal.noPairs")
	case len(rd.Entries) > words.MaxPairs:
		return List{}, domain.Refuse(domain.TooLarge, "refusal.tooManyPairs", "Number", len(rd.Entries), "Most", words.MaxPairs)
	}
	return rd.List, nil
}

// blankHiddenColumns leaves the cells that the host sees.
func blankHiddenColumns(t table.Table) {
	for _, r := range t.Rows {
		for i := range r.Cells {
			if t.HiddenColumns[i] {
				r.Cells[i] = ""
			}
		}
	}
}

// readTable also tries a slash and a dash as the separator and, if nothing else parts the words, a space.
func readTable(file []byte, chosen table.Choices) (table.Table, error) {
	limits := table.Limits{Rows: MaxRows, Unzipped: maxUnzipped}
	chosen.Unusual = []string{"slash", "dash"}
	t, err := table.Read(file, chosen, limits)
	if err != nil {
		return table.Table{}, err
	}
	if chosen.Separator == "" && t.Separator == "none" && most(t.Rows, spaceParted) {
		chosen.Separator = "space"
		return table.Read(file, chosen, limits)
	}
	return t, nil
}

// spaceParted reports a space in a script that puts none in a phrase: "ice cream" may be a single word.
func spaceParted(r table.Row) bool {
	return len(strings.Fields(r.Text)) >= 2 && strings.ContainsFunc(r.Text, words.Unspaced)
}
