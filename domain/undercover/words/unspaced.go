package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestDistinctWord bounds the search for a distinct word around an occurrence, in characters.
const longestDistinctWord = 6

// occurrence is a place where a clue in a script without spaces has the characters of a word.
type occurrence struct {
	said []token
	from int
	to   int
	// asDealt is set for the spelling on the speaker's card. Any other is likelier to be chance.
	asDealt bool
}

// findUnspaced looks for a spelling that is not just part of another word, as さい is of 小さい and 말 of 정말.
func (g *grammar) findUnspaced(said, spelling []token, isDealt bool) bool {
	sameKey := func(a, b token) bool { return a.key == b.key }
	for from := range len(said) - len(spelling) + 1 {
		run := said[from : from+len(spelling)]
		if !slices.EqualFunc(run, spelling, sameKey) {
			continue
		}
		o := occurrence{said: said, from: from, to: from + len(run), asDealt: isDealt}
		if g.tag == "ja" && joinTyped(run) != joinTyped(spelling) {
			o.asDealt = false
		}
		crossesGap := slices.ContainsFunc(run[1:], func(t token) bool { return t.afterGap })
		beginsInAWord := o.before() != ""
		endsInAWord := o.after() != "" && len(run) < 3
		if crossesGap && (beginsInAWord || endsInAWord) {
			continue // The end of one word and the start of the next spell it by chance.
		}
		if o.standsAsWord(g.tag) && !g.isInLongerWord(o) {
			return true
		}
	}
	return false
}

// before is the character before the occurrence, or empty after a gap.
func (o occurrence) before() string {
	if o.said[o.from].afterGap {
		return ""
	}
	return o.said[o.from-1].typed
}

// after is all that follows the occurrence, up to the next gap.
func (o occurrence) after() string {
	rest := o.said[o.to:]
	if gap := slices.IndexFunc(rest, func(t token) bool { return t.afterGap }); gap >= 0 {
		rest = rest[:gap]
	}
	return joinTyped(rest)
}

// touches reports whether a character on either side is of a kind.
func (o occurrence) touches(isKind func(rune) bool) bool {
	last, _ := utf8.DecodeLastRuneInString(o.before())
	next, _ := utf8.DecodeRuneInString(o.after())
	return isKind(last) || isKind(next)
}

func isHan(r rune) bool      { return unicode.Is(unicode.Han, r) }
func isKatakana(r rune) bool { return unicode.Is(unicode.Katakana, r) || r == longVowel }

// standsAsWord goes by length: a long word is not there by chance, and a short one needs edges.
func (o occurrence) standsAsWord(language string) bool {
	length := o.to - o.from
	text := joinTyped(o.said[o.from:o.to])
	switch {
	case hasScript(text, unicode.Hangul):
		return length >= 3 || (o.before() == "" && isKoreanEnding(text, o.after()))
	case hasScript(text, unicode.Han):
		// Chinese has no kana to show where a word ends, so its file lists the other words.
		return length >= 2 || (language == "zh" && o.asDealt) || !o.touches(isHan)
	case hasScript(text, unicode.Katakana):
		return length >= 4 || !o.touches(isKatakana)
	case hasScript(text, unicode.Hiragana):
		return o.standsInHiragana()
	}
	return true
}

var japaneseParticle = regexp.MustCompile(`^($|[はがをにのともへや]|で|だ|から|みたい)`)

// standsInHiragana is the strictest, because Japanese writes all its grammar in these letters.
func (o occurrence) standsInHiragana() bool {
	length := o.to - o.from
	switch {
	case length >= 4, length == 3 && o.asDealt:
		return true
	case length == 1:
		return len(o.said) == 1
	}
	followsParticle := o.asDealt && strings.ContainsAny(o.before(), "はがをにのともいな")
	begins := o.before() == "" || followsParticle
	return begins && japaneseParticle.MatchString(o.after())
}

// Korean particles, and the forms of "to be". Some differ after a vowel and after a consonant.
var (
	koreanEnding         = regexp.MustCompile(`^(들.*|[의도만]|에.*|처럼.*|보다.*|같.*|한테.*|하고|부터|까지|마다|입니.*|인데.*)?$`)
	koreanAfterVowel     = regexp.MustCompile(`^([가는를와랑나야다요]|로[는도]?|예요|에요|라고|라는|였.*)$`)
	koreanAfterConsonant = regexp.MustCompile(`^([이은을과]|으?로[는도]?|이[랑나야다요고]|이에요|이라.*|이었.*)$`)
)

func isKoreanEnding(word, ending string) bool {
	const finals = 28 // Unicode lists each syllable bare, and then with 27 final consonants.
	last, _ := utf8.DecodeLastRuneInString(word)
	particles := koreanAfterConsonant
	if (last-'가')%finals == 0 {
		particles = koreanAfterVowel
	}
	return koreanEnding.MatchString(ending) || particles.MatchString(ending)
}

// isInLongerWord reports whether a longer, distinct word covers an occurrence, as 马上 covers 马.
func (g *grammar) isInLongerWord(o occurrence) bool {
	for from := max(0, o.to-longestDistinctWord); from <= o.from; from++ {
		for to := o.to; to <= min(len(o.said), from+longestDistinctWord); to++ {
			around := o.said[from:to]
			unbroken := !slices.ContainsFunc(around[1:], func(t token) bool { return t.afterGap })
			if to-from > o.to-o.from && unbroken && g.distinct[joinTyped(around)] {
				return true
			}
		}
	}
	return false
}
