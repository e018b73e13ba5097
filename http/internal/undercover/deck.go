package undercover

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/http/internal/undercover/wordlist"
	"parlor/http/internal/upload"
	"parlor/http/internal/web"
	"parlor/projections/admission"
)

// Reading and checking the largest list is the costliest thing that a host can
// ask for. An address may send so many at once, and then one in each period.
const (
	deckBurst = 200
	deckEvery = 5 * time.Second
	// maxListsWaiting is how many lists, from all addresses, wait while one is read.
	maxListsWaiting = 32
)

// newListQueue keeps the reading of lists to one core.
func newListQueue() *admission.Queue {
	full := domain.Refuse(domain.Unavailable, "refusal.listsBusy")
	return admission.New(admission.Limits{Running: 1, Waiting: maxListsWaiting}, full)
}

func (s *server) previewDeck(c echo.Context) error {
	list, err := s.readList(c)
	if err != nil {
		return err
	}
	return sendList(c, list)
}

// supplyDeck deals from a list's usable pairs from now on. Its reply is the
// preview, so that nobody loses a line without being told.
func (s *server) supplyDeck(c echo.Context) error {
	list, err := s.readList(c)
	if err != nil {
		return err
	}
	if len(list.Entries) == 0 && len(list.Problems) > 0 {
		first := list.Problems[0]
		return domain.Refuse(domain.Invalid, "refusal.noUsablePair", "Line", first.Line, "Cause", first.Cause)
	}
	deck, err := undercover.NewDeck(list.Pairs())
	if err != nil {
		return err
	}
	if result := s.Do(c, undercover.Configure{Deck: deck}); result.Err != nil {
		return result.Err
	}
	return sendList(c, list)
}

// readList reads a host's pairs in the way that the query chooses.
func (s *server) readList(c echo.Context) (wordlist.List, error) {
	if err := s.mayConfigure(c); err != nil {
		return wordlist.List{}, err
	}
	if !s.uploads.Charge(s.Address(c), s.Engine.Now()) {
		return wordlist.List{}, domain.SlowDown(deckEvery, "refusal.listRate")
	}
	file, chosen, err := upload.ReadFile(c, wordlist.MaxFileBytes)
	if err != nil {
		return wordlist.List{}, err
	}
	if err := s.lists.Enter(web.Context(c)); err != nil {
		s.uploads.RefundIfBusy(s.Address(c), s.Engine.Now(), err)
		return wordlist.List{}, err
	}
	defer s.lists.Leave()
	return wordlist.Parse(file, wordlist.Choices{
		Choices: chosen, Header: c.QueryParam("header"), A: c.QueryParam("a"), B: c.QueryParam("b"),
		Category: c.QueryParam("category"), Difficulty: c.QueryParam("difficulty"),
	})
}

// note tells of a guess about a whole list that its host should check. Column counts from 1.
type note struct {
	Kind    string `json:"kind"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// notesOn names a category that neither a heading nor the host has asked for: it may be a third word.
func notesOn(c echo.Context, list wordlist.List) []note {
	at := slices.Index(list.Format.Columns, "category")
	if at < 0 || list.Columns[at].Heading != "" || c.QueryParam("category") != "" {
		return nil
	}
	return []note{{Kind: "guessedCategory", Column: at + 1, Message: fmt.Sprintf(
		"no heading names column %d, so it was taken as the category; if it is not, pick the columns, or send category=none", at+1)}}
}

// sendList replies with a list, whose problems gain a sentence in the request's language.
func sendList(c echo.Context, list wordlist.List) error {
	type problem struct {
		wordlist.Problem
		Explanation string `json:"explanation"`
	}
	language := web.Language(c)
	problems := make([]problem, len(list.Problems))
	for i, p := range list.Problems {
		problems[i].Problem = p
		if refusal, ok := errors.AsType[*domain.Refusal](p.Cause); ok {
			problems[i].Explanation = language.Explain(refusal)
		}
	}
	return c.JSON(http.StatusOK, struct {
		wordlist.List
		Problems []problem `json:"problems"`
		Notes    []note    `json:"notes,omitempty"`
	}{list, problems, notesOn(c, list)})
}
