package undercover

import (
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
	"parlor/domain/undercover/words"
)

func reader(v domain.Viewer, language string) domain.Viewer {
	v.Language = language
	return v
}

func (r *party) viewIn(v domain.Viewer, language string) View { return r.view(reader(v, language)) }

func TestOnlyTheLanguagesAtTheTableCount(t *testing.T) {
	for firstReads, want := range map[string]GuessResult{"en": Wrong, "ru": Right} {
		r := newParty(t, 1, 5, Choices{Settings: Settings{Deck: words.World, MrWhite: true}})
		r.do(host, match.Start{})
		first := r.tokens[r.view(public).Speaker]
		r.do(reader(first, firstReads), Clue{Round: 1, Text: r.viewIn(first, "ko").You.Word})
		inRussian := r.viewIn(r.tokens[r.living(Normal)[0]], "ru").You.Word
		white := r.living(White)[0]
		r.voteOut(white)
		r.do(reader(r.tokens[white], "en"), Guess{Text: inRussian})
		equal(r, "the guess", r.view(public).Guess.Result, want)
		r.replaysAlike()
	}
}

func TestTheWorldDeckIsReadAndJudgedInEveryLanguage(t *testing.T) {
	for seed := range uint64(6) {
		r := newParty(t, seed, 5, Choices{Settings: Settings{Deck: words.World, MrWhite: true}})
		r.do(host, match.Start{})
		all := words.Translations(words.World, r.game.used[words.World][0])
		white := r.living(White)[0]
		first := r.view(public).Speaker
		wordOf := func(id string, in words.Translation) string {
			if r.view(r.tokens[id]).You.Word == all[0].A {
				return in.A
			}
			return in.B
		}
		for _, in := range all {
			own := r.viewIn(r.tokens[first], in.Language)
			equal(r, "the word", []any{own.You.Word, own.Words, len(own.Translations)}, []any{wordOf(first, in), (*Words)(nil), 0})
			equal(r, "Mr. White's", r.viewIn(r.tokens[white], in.Language).You.Word, "")
			r.refuses(reader(r.tokens[first], in.Language), Clue{Round: 1, Text: "1 " + wordOf(first, in)}, domain.Invalid, "your own word")
		}
		equal(r, "another language", r.viewIn(r.tokens[first], "tlh").You.Word, wordOf(first, all[0]))

		in := all[1+seed]
		want := &Words{Normal: wordOf(r.living(Normal)[0], in), Undercover: wordOf(r.living(Undercover)[0], in)}
		r.voteOut(white)
		r.do(reader(r.tokens[white], in.Language), Guess{Text: want.Normal})
		end := r.viewIn(public, in.Language)
		equal(r, "the end", []any{end.Winner, end.Words}, []any{White, want})
		r.replaysAlike()

		r.do(host, room.EraseMatches{})
		equal(r, "erased", r.viewIn(public, in.Language).Words, &Words{Normal: Erased, Undercover: Erased})
		if slices.ContainsFunc(r.Log, func(s matchtest.Record) bool {
			return strings.Contains(s.Data, `"`+want.Normal) || s.Texts["translations"] != ""
		}) {
			t.Error("the log keeps a translation")
		}
		r.replaysAlike()
	}
}

func TestMrWhiteNeverGivesTheFirstClueAndIsNotSingledOut(t *testing.T) {
	// These count, by whether he is second in the order, the deals in which the second is passed over.
	passedOver := map[bool]int{}
	deals := map[bool]int{}
	for seed := range uint64(200) {
		r := newParty(t, seed, 5, withWhite)
		r.do(host, match.Start{})
		white := r.living(White)[0]
		order := r.view(public).Order
		r.do(host, Skip{})
		deals[order[1] == white]++
		if r.view(public).Speaker != order[1] {
			passedOver[order[1] == white]++
		}
		if seed%2 == 0 {
			standIn := r.view(public).Speaker
			r.do(r.tokens[standIn], Clue{Round: 1, Text: "qq"})
			equal(r, "then the order goes on", r.view(public).Speaker, without(order, standIn)[1])
			continue
		}
		asked := 1
		for v := r.view(public); v.Phase == PhaseDescribing; v, asked = r.view(public), asked+1 {
			equal(r, "Mr. White is asked", v.Speaker == white, false)
			r.do(host, Skip{})
		}
		equal(r, "players asked before the vote", asked, 3)
	}
	if passedOver[true] != deals[true] || passedOver[false] < deals[false]/2 {
		t.Errorf("the second was passed over in %v of %v deals", passedOver, deals)
	}
}

func TestAPlayersPlainRematchDealsAtOnceUnderAJudge(t *testing.T) {
	r := started(t, 3, Choices{Settings: Settings{Judge: true}})
	r.voteOut(r.ids[0])
	r.do(r.tokens[r.ids[0]], match.Rematch{})
	equal(r, "phase", r.view(public).Phase, PhaseDescribing)
}

func TestADealWithoutAReadersScriptIsReadInTheOther(t *testing.T) {
	older := map[string]Words{"en": {}, "zh-Hans": {}}
	newer := map[string]Words{"en": {}, "zh-Hans": {}, "zh-Hant": {}}
	for language, want := range map[string]string{"zh-Hant": "zh-Hans", "de": "", "": ""} {
		if got := TranslationFor(older, language); got != want {
			t.Errorf("%q reads %q, want %q", language, got, want)
		}
	}
	if got := TranslationFor(newer, "zh-Hant"); got != "zh-Hant" {
		t.Errorf("zh-Hant reads %q though it has a column", got)
	}
}
