package domain_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"parlor/domain"
)

func TestNamesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"  Ada \t\n":                  "Ada",
		"Ada\u00a0 \u3000Lovelace":    "Ada Lovelace",
		"Zoe\u0308":                   "Zoë",
		"\ufeff\u200eAda\u200b":       "Ada",
		"👩\u200d💻":                    "👩\u200d💻",
		"می\u200cخواهم":               "می\u200cخواهم",
		"<b>'; DROP TABLE--":          "<b>'; DROP TABLE--",
		strings.Repeat("e\u0301", 32): strings.Repeat("é", 32),
	} {
		if got, err := domain.CleanName("name", typed); got != want || err != nil {
			t.Errorf("%q became %q (%v), want %q", typed, got, err, want)
		}
	}
}

func TestRefusedNamesSayWhy(t *testing.T) {
	for typed, cause := range map[string]string{
		"":                      "is empty",
		"\u200b \u3164\u2800":   "is empty",
		"\u0301":                "is empty",
		"A\x00da":               "U+0000",
		"A\nda":                 "U+000A",
		"\u202eadA":             "U+202E",
		"A\u2066da":             "U+2066",
		"\xff":                  "UTF-8",
		strings.Repeat("語", 33): "33 characters",
	} {
		_, err := domain.CleanName("name", typed)
		if domain.CodeOf(err) != domain.Invalid || !strings.HasPrefix(err.Error(), "name ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v, want a refusal with %q", typed, err, cause)
		}
	}
}

func TestTextKeepsItsLines(t *testing.T) {
	got, err := domain.CleanText("intro", "\r\n One\tline \r\n\r\nTwo\rThree\n", 20)
	if want := "One line\n\nTwo\nThree"; got != want || err != nil {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestFoldIgnoresCaseFormAndInvisibles(t *testing.T) {
	for _, same := range [][2]string{{"Straße", "STRASSE"}, {"ＡＤＡ", "ada"}, {"Zoe\u0308", "ZOË"}, {"A\u200dda", "Ada"}} {
		if domain.Fold(same[0]) != domain.Fold(same[1]) {
			t.Errorf("%q and %q fold apart", same[0], same[1])
		}
	}
	if domain.Fold("Zoë") == domain.Fold("Zoe") {
		t.Error("an accent must make a difference")
	}
}

func TestCodesAsPeopleTypeThem(t *testing.T) {
	for _, typed := range []string{"BC2DF3", "bc٢df۳", " bc2 df3\n", "bc2-df3", "Bc2. Df3.", "“BC2DF3”", "ＢＣ２ＤＦ３", "BC2\u2013DF3\u200b"} {
		if got := domain.CleanCode(typed); got != "BC2DF3" {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func FuzzCleanName(f *testing.F) {
	for _, seed := range []string{"Ada", " Zoe\u0308 ", "\u202e", "👩\u200d💻", "a\u200b \u0301"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		name, err := domain.CleanName("name", typed)
		if err != nil {
			if domain.CodeOf(err) != domain.Invalid {
				t.Fatalf("%q: %v is not a refusal", typed, err)
			}
			return
		}
		length := utf8.RuneCountInString(name)
		hidden := strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if length < 1 || length > domain.MaxNameLength || hidden || name != strings.TrimSpace(name) {
			t.Fatalf("%q became %q", typed, name)
		}
		if again, err := domain.CleanName("name", name); again != name || err != nil {
			t.Fatalf("cleaning %q again gave %q (%v)", name, again, err)
		}
	})
}

func TestAHugeTextIsRefusedBeforeItIsTidied(t *testing.T) {
	for _, clean := range []func(string, string, int) (string, error){domain.CleanLine, domain.CleanText} {
		if got, err := clean("text", strings.Repeat(" ", 4000)+"Ada", 3); got != "Ada" || err != nil {
			t.Errorf("a padded text became %q: %v", got, err)
		}
		if _, err := clean("text", strings.Repeat("\n", 100_000)+"Ada", 3); err == nil || !strings.Contains(err.Error(), "100003 characters") {
			t.Errorf("a huge text got %v", err)
		}
	}
}

// BenchmarkFold compares the path for ASCII with the one for all other text.
func BenchmarkFold(b *testing.B) {
	for _, name := range []string{"Zoe Example", "Zoë Example"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				domain.Fold(name)
			}
		})
	}
}

// A leading space takes a text past the shortcut for those that are tidy already.
func TestTheShortcutForTidyTextsChangesNothing(t *testing.T) {
	for r := range rune(0x600) {
		for _, text := range []string{string(r), "a" + string(r) + "b"} {
			quick, quickErr := domain.CleanName("name", text)
			slow, slowErr := domain.CleanName("name", " "+text)
			if quick != slow || (quickErr == nil) != (slowErr == nil) {
				t.Errorf("%q becomes %q (%v), and after a space %q (%v)", text, quick, quickErr, slow, slowErr)
			}
		}
	}
}
