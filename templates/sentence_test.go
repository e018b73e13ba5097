package templates

import "testing"

func TestASentenceHasNoFieldNames(t *testing.T) {
	for message, want := range map[string]string{
		"words.undercover is empty":                    "The undercover word is empty.",
		"startingTime is ambiguous: send timeZone":     "Starting time is ambiguous: send time zone.",
		"prizes.10.link is too long":                   "The link of prize 10 is too long.",
		`denyList has a fault in "iPhone": it is long`: `The list of denied words has a fault in "iPhone": it is long.`,
		"this game has finished":                       "This game has finished.",
	} {
		if got := Sentence(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}
