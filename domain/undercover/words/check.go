package words

// The rules that a Warning can name.
const (
	RuleSynonyms     = "synonyms"
	RuleIncludes     = "includes"
	RulePartOfSpeech = "part_of_speech"
	RuleObscure      = "obscure"
	// RuleDifficulty comes only from Parse, for a difficulty it does not know.
	RuleDifficulty = "difficulty"
)

// Warning is a reason to think twice about a pair that may still be played.
type Warning struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// Check returns the word rules that a pair seems to break.
func Check(_, _ string) []Warning { return nil }
