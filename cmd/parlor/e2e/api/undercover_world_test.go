package api_test

import (
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/templates/locale"
)

func TestAWordOfTheWorldDeckFollowsTheRequest(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(3, obj{"deck": "world"}).AsHost("/start", nil)
	normal, hidden := r.Sides()
	own := map[string]string{}
	for _, l := range locale.All() {
		own[l.Tag] = apptest.Decode[undercover.View](r.Get(r.API(""), r.Tokens[hidden[0]], "Accept-Language", l.Tag).Lacks("translations")).You.Word
	}
	r.VoteOut(normal[0])
	all := r.View("").Translations
	for tag, word := range own {
		if all[tag].Undercover != word {
			t.Errorf("in %s the word was %q, and the reveal has %+v", tag, word, all[tag])
		}
	}
	r.AsHost("/erase", obj{})
	r.Get(r.API(""), r.Token).OK(undercover.Erased).Lacks("translations")
}

func TestTheWorldDeckIsJudgedInTheLanguagesOfTheRequests(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	r := s.NewUndercover(5, obj{"deck": "world", "mrWhite": true}).AsHost("/start", nil)
	wordOf := func(player, language string) string {
		return apptest.Decode[undercover.View](r.Get(r.API(""), r.Tokens[player], "Accept-Language", language)).You.Word
	}
	speaker := r.View("").Speaker
	clue := func(text string) apptest.Response {
		return r.Post(r.API("/clue"), r.Tokens[speaker], obj{"round": 1, "text": text}, "Accept-Language", "ru")
	}
	clue(wordOf(speaker, "ru")).Is(http.StatusBadRequest, "own word")
	clue(wordOf(speaker, "en")).OK()

	holders := map[string][]string{}
	for player := range r.Tokens {
		word := wordOf(player, "ru")
		holders[word] = append(holders[word], player)
	}
	white := holders[""][0]
	r.VoteOut(white)
	for word, players := range holders {
		if len(players) > 1 {
			r.Post(r.API("/guess"), r.Tokens[white], obj{"text": word}).OK()
		}
	}
	r.Get(r.API(""), "").OK(`"winner":"white"`)
	s.Verify()
}

func TestTheSetUpOffersADeckInTheHostsLanguage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, l := range append(locale.All(), locale.Pseudo) {
		want := map[string]string{"en": "english", "zh-Hans": "chinese"}[l.Tag]
		if want == "" {
			want = words.World
		}
		s.Get("/undercover", "", "Accept-Language", l.Tag).Is(http.StatusOK, `<option value="`+want+`" selected>`)
	}
	if page := s.Get("/undercover?lang=en-XA", "").Body; strings.Contains(page, "<span>Animals") {
		t.Error("a category of the world deck is not translated")
	}
}

func TestAListsReplyExplainsItsProblemsAndGuesses(t *testing.T) {
	t.Parallel()
	r := apptest.NewServer(t).NewUndercover(0, obj{})
	const list = "cat,dog,mouse\ndog,cat,rat"
	r.Post(r.API("/deck"), r.Token, list).OK(`"kind":"guessedCategory","column":3`, `"explanation":"Repeats the pair on line 1."`)
	r.Post(r.API("/deck"), r.Token, list, "Accept-Language", "en-XA").OK(`"message":"repeats the pair on line 1"`).Lacks("Repeats")
	r.Post(r.API("/deck/preview?category=3"), r.Token, list).OK().Lacks("guessedCategory")
	for _, named := range []string{"word a,word b,category\n" + list, "cat,dog"} {
		r.Post(r.API("/deck/preview"), r.Token, named).OK().Lacks("guessedCategory")
	}
}
