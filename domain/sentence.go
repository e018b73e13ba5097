package domain

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"strings"
)

// The files in refusals/ map each refusal's id to its English sentence, as the API
// sends it. An id that starts with "refusal." is translated in every catalog. One that
// starts with "api." is not, because only a program or an operator can cause it.
//
//go:embed refusals/*.json
var sentenceFiles embed.FS

var sentences = readSentences()

// readSentences panics at a malformed file, so no test passes with one.
func readSentences() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(sentenceFiles, "refusals/*.json") // The pattern is well formed.
	for _, name := range names {
		data, _ := sentenceFiles.ReadFile(name) // It is embedded.
		if err := json.Unmarshal(data, &all); err != nil {
			panic(name + ": " + err.Error())
		}
	}
	return all
}

// RefusalSentences returns the English sentence of every refusal, by id.
func RefusalSentences() map[string]string { return maps.Clone(sentences) }

// RefusalID returns the id of a message that has no values, or "". The API does
// not send ids, so a server that passes on another's refusal needs this to translate it.
func RefusalID(message string) string {
	for id, sentence := range sentences {
		if sentence == message {
			return id
		}
	}
	return ""
}

// fillSentence puts the field's name and the values in a refusal's sentence.
// An unknown id, which the catalogs' test finds first, shows as itself.
func fillSentence(id, field string, values []any) string {
	sentence, known := sentences[id]
	if !known {
		return id
	}
	var message strings.Builder
	for {
		text, rest, found := strings.Cut(sentence, "{{.")
		message.WriteString(text)
		if !found {
			return message.String()
		}
		name, rest, _ := strings.Cut(rest, "}}")
		if name == "Field" {
			message.WriteString(field)
		} else {
			fmt.Fprint(&message, valueNamed(name, values))
		}
		sentence = rest
	}
}

func valueNamed(name string, pairs []any) any {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i] == name {
			return pairs[i+1]
		}
	}
	return nil
}
