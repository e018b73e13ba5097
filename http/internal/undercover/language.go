package undercover

import (
	"fmt"

	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/templates/locale"
)

// translateOwn translates a text if it is the server's own, and no person's.
func translateOwn(l *locale.Language, text string, byBot bool) string {
	line := undercover.BotLine(text)
	switch {
	case byBot && line > 0:
		return l.Say(fmt.Sprint("undercover.bot.", line))
	case text == undercover.Erased:
		return l.Say("undercover.erased")
	}
	return text
}

// In is a clue's text for a reader.
func (c sceneClue) In(l *locale.Language) string { return translateOwn(l, c.Text, c.bot) }

// IsEmoji reports whether a clue is a picture, which needs more room than a letter.
func (c sceneClue) IsEmoji() bool { return words.IsEmojiClue(c.Text) }

// GuessIn is the text of Mr. White's guess for a reader.
func (s scene) GuessIn(l *locale.Language) string {
	if s.Guess == nil {
		return ""
	}
	return translateOwn(l, s.Guess.Text, s.Guesser.Bot)
}

// WordsIn are the two words for a reader, if the view shows them. A stage is drawn
// from a view that is in nobody's language.
func (s scene) WordsIn(l *locale.Language) *undercover.Words {
	if s.Words == nil {
		return nil
	}
	w, translated := s.Translations[undercover.TranslationFor(s.Translations, l.Tag)]
	if !translated {
		w = *s.Words
	}
	return &undercover.Words{Normal: translateOwn(l, w.Normal, false), Undercover: translateOwn(l, w.Undercover, false)}
}
