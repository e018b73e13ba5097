package words

import (
	"fmt"
	"slices"

	"parlor/domain/undercover/words/lexicon"
)

// The rules that a Warning can name.
const (
	RuleSynonyms     = "synonyms"
	RuleIncludes     = "includes"
	RulePartOfSpeech = "part_of_speech"
	RuleObscure      = "obscure"
	// RuleDifficulty is for a difficulty in a host's list that is none of ours.
	RuleDifficulty = "difficulty"
)

// Warning is a reason to think twice about a pair that may still be played.
type Warning struct {
	Rule    string `json:"rule" jsonschema:"enum=synonyms,enum=includes,enum=part_of_speech,enum=obscure,enum=difficulty"`
	Message string `json:"message"`
	// Word and Other are the words that Message names, in its order, for wording it in another language.
	Word  string `json:"word,omitempty" doc:"The first word that the message names"`
	Other string `json:"other,omitempty" doc:"The second, if any"`
}

const (
	// likelyReading is the least weight, out of 1, at which a reading of a pair
	// is one that players would think of.
	likelyReading = 0.25
	// usualPart is the least use at which a word passes as that part of speech.
	usualPart = lexicon.Full / 7
)

var partNames = [lexicon.Parts]string{"a noun", "a verb", "an adjective", "an adverb"}

// Check returns the word rules that a pair seems to break. It knows English
// only, and does not fault names or words outside its index.
func Check(a, b string) []Warning {
	x := lookUp(a)
	y := lookUp(b)
	var warnings []Warning
	warn := func(rule, word, other, message string) {
		warnings = append(warnings, Warning{Rule: rule, Message: message, Word: word, Other: other})
	}
	const kindOf = "One word includes the other: “%s” is a kind of “%s”."
	switch relate(x, y) {
	case alike:
		warn(RuleSynonyms, a, b, fmt.Sprintf("Synonyms: “%s” and “%s” can mean the same.", a, b))
	case narrower:
		warn(RuleIncludes, a, b, fmt.Sprintf(kindOf, a, b))
	case broader:
		warn(RuleIncludes, b, a, fmt.Sprintf(kindOf, b, a))
	case unrelated:
		if len(x.Senses) > 0 && len(y.Senses) > 0 && !sharePart(x, y) {
			warn(RulePartOfSpeech, a, b,
				fmt.Sprintf("Different parts of speech: “%s” is usually %s, and “%s” %s.", a, mainPart(x), b, mainPart(y)))
		}
	}
	if mayBeName(a, x) && mayBeName(b, y) {
		return warnings // A name may be spelt like a rare word.
	}
	const rare = "Obscure: some players may not know “%s”."
	if x.Obscure {
		warn(RuleObscure, a, "", fmt.Sprintf(rare, a))
	}
	if y.Obscure {
		warn(RuleObscure, b, "", fmt.Sprintf(rare, b))
	}
	return warnings
}

// relation is how the first word of a pair stands to the second.
type relation int

const (
	unrelated relation = iota
	narrower
	broader
	alike
)

// relate finds the likeliest reading in which two words are related. A reading
// weighs as much as both its senses together, and less in a part of speech that
// the pair does not suggest: "dog" can mean "chase", but beside "cat" it does not.
func relate(x, y lexicon.Word) relation {
	var fit [lexicon.Parts]int
	for part := range fit {
		fit[part] = x.Use[part] * y.Use[part]
	}
	if !sharePart(x, y) {
		return unrelated
	}
	bestFit := float64(slices.Max(fit[:]))
	found := unrelated
	best := 0.0
	for _, s := range x.Senses {
		for _, t := range y.Senses {
			weight := float64(s.Weight*t.Weight*fit[s.Part]) / (lexicon.Full * lexicon.Full * bestFit)
			if s.Part != t.Part || weight < likelyReading || weight < best {
				continue
			}
			if r := relateMeanings(s.Meaning, t.Meaning); r != unrelated && (weight > best || r > found) {
				found = r
				best = weight
			}
		}
	}
	return found
}

func relateMeanings(m, n int) relation {
	switch {
	case m == n, slices.Contains(index().Meaning(m).Close, n), slices.Contains(index().Meaning(n).Close, m):
		return alike
	case isKindOf(m, n):
		return narrower
	case isKindOf(n, m):
		return broader
	}
	return unrelated
}

func isKindOf(m, n int) bool {
	// WordNet has a few loops, so the walk remembers where it has been.
	seen := []int{m}
	for i := 0; i < len(seen); i++ {
		for _, parent := range index().Meaning(seen[i]).Broader {
			if parent == n {
				return true
			}
			if !slices.Contains(seen, parent) {
				seen = append(seen, parent)
			}
		}
	}
	return false
}

func sharePart(x, y lexicon.Word) bool {
	for part := range lexicon.Parts {
		if min(x.Use[part], y.Use[part]) >= usualPart {
			return true
		}
	}
	return false
}

func mainPart(w lexicon.Word) string {
	return partNames[slices.Index(w.Use[:], slices.Max(w.Use[:]))]
}
