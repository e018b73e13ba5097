package undercover

import (
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain/prose"
	"parlor/domain/undercover/words"
	"parlor/http/internal/undercover/wordlist"
	"parlor/http/internal/upload"
	"parlor/http/internal/upload/table"
	"parlor/http/internal/web"
	"parlor/templates/locale"
)

// deckPreview shows a host's pairs, line by line, before they are used.
func deckPreview(c echo.Context, file []byte) upload.Preview {
	language := web.Language(c)
	none := language.Say("upload.none")
	a := upload.Picker{Name: "a", Label: language.Say("undercover.list.oneWord")}
	b := upload.Picker{Name: "b", Label: language.Say("undercover.list.otherWord")}
	category := upload.Picker{Name: "category", Label: language.Say("undercover.list.category"), None: none}
	difficulty := upload.Picker{Name: "difficulty", Label: language.Say("undercover.difficulty"), None: none}

	chosen := deckChoices(c)
	list, err := wordlist.Parse(file, chosen)
	if err != nil {
		preview := upload.Refused(c, file, err, a, b, category, difficulty)
		preview.Columns = columnsToPickFrom(file, chosen)
		return preview
	}
	if chosen.A == "" {
		wordColumns := list.Format.ColumnsOf(wordlist.WordColumn)
		a.Taken = strconv.Itoa(wordColumns[0])
		b.Taken = strconv.Itoa(wordColumns[1])
	}
	category.Taken = takenColumn(list, wordlist.CategoryColumn)
	difficulty.Taken = takenColumn(list, wordlist.DifficultyColumn)
	preview := upload.Preview{
		Columns:  list.Columns,
		Pickers:  []upload.Picker{a, b, category, difficulty},
		Header:   strconv.Itoa(list.Format.HeaderLine()),
		Messages: deckMessages(c, list, chosen),
		Groups:   deckGroups(c, list),
		Sheet:    list.Format.Sheet,
		Sheets:   list.Format.Sheets,
		Doubtful: len(list.Problems) > 0,
	}
	if len(list.Entries) > 0 {
		preview.Buttons = []upload.Button{{ID: "deck-use", Label: language.Say("undercover.list.use", "Count", len(list.Entries))}}
	}
	return preview
}

func takenColumn(list wordlist.List, kind string) string {
	columns := list.Format.ColumnsOf(kind)
	if len(columns) == 0 {
		return "none"
	}
	return strconv.Itoa(columns[0])
}

// columnsToPickFrom reads a refused list again, with any two columns as its words.
func columnsToPickFrom(file []byte, chosen wordlist.Choices) []table.Column {
	chosen.A = "1"
	chosen.B = "2"
	chosen.Category = "none"
	chosen.Difficulty = "none"
	list, err := wordlist.Parse(file, chosen)
	if err != nil {
		return nil
	}
	return list.Columns
}

func deckMessages(c echo.Context, list wordlist.List, chosen wordlist.Choices) []upload.Message {
	language := web.Language(c)
	summary := upload.Message{Class: "done", Role: "status", Text: language.Say("undercover.list.found", "Count", len(list.Entries))}
	if len(list.Entries) == 0 {
		summary.Class = "error"
	}
	messages := []upload.Message{summary}
	if !upload.Pasted(c) && list.Format.Encoding != "" {
		text := language.Say("undercover.list.encoding", "Encoding", list.Format.Encoding)
		messages = append(messages, upload.Message{Class: "hint", Text: text})
	}
	for _, note := range notesOn(list, chosen) {
		text := language.Say("undercover.list.guessedCategory", "Number", note.Column)
		messages = append(messages, upload.Message{Class: "notice", Text: text})
	}
	return messages
}

func deckGroups(c echo.Context, list wordlist.List) []upload.Group {
	language := web.Language(c)
	var problems, doubted, skipped, pairs []upload.Line
	for _, problem := range list.Problems {
		problems = append(problems, upload.Line{Number: problem.Line, Text: problem.Text, Note: upload.Explain(c, problem.Cause)})
	}
	for _, line := range list.Format.Skipped {
		skipped = append(skipped, upload.Line{Number: line.Line, Text: line.Text, Note: language.Say("undercover.list.as." + line.As)})
	}
	for _, entry := range list.Entries {
		line := upload.Line{Number: entry.Line, Text: entry.A + " / " + entry.B, Note: entry.Category}
		if len(entry.Warnings) > 0 {
			line.Note = warningsText(language, entry.Warnings)
			doubted = append(doubted, line)
		}
		pairs = append(pairs, line)
	}
	return []upload.Group{
		{Label: language.Say("undercover.list.problems", "Count", len(problems)), Lines: problems, LeftOut: true},
		{Label: language.Say("undercover.list.warnings", "Count", len(doubted)), Lines: doubted},
		{Label: language.Say("undercover.list.skipped", "Count", len(skipped)), Lines: skipped},
		{Label: language.Say("undercover.list.all"), Lines: pairs},
	}
}

func warningsText(language *locale.Language, warnings []words.Warning) string {
	sentences := make([]string, len(warnings))
	for i, warning := range warnings {
		sentences[i] = language.Say("undercover.warning."+warning.Rule,
			"Word", prose.Isolate(warning.Word), "Other", prose.Isolate(warning.Other))
	}
	return strings.Join(sentences, " ")
}
