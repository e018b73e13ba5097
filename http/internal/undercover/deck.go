package undercover

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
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
	full := domain.Refuse(domain.Unavailable, "many lists are being read just now; try again in a moment")
	return admission.New(admission.Limits{Running: 1, Waiting: maxListsWaiting}, full)
}

func (s *server) previewDeck(c echo.Context) error {
	list, err := s.readList(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, list)
}

// supplyDeck deals from a list's usable pairs from now on. Its reply is the
// preview, so that nobody loses a line without being told.
func (s *server) supplyDeck(c echo.Context) error {
	list, err := s.readList(c)
	if err != nil {
		return err
	}
	if len(list.Entries) == 0 && len(list.Problems) > 0 {
		return domain.Refuse(domain.Invalid, "the list has no usable pair; line %d: %s", list.Problems[0].Line, list.Problems[0].Message)
	}
	deck, err := undercover.NewDeck(list.Pairs())
	if err != nil {
		return err
	}
	settings, err := s.lobbySettings(c)
	if err != nil {
		return err
	}
	if result := s.Do(c, undercover.Configure{Choices: undercover.Choices{Settings: settings, Deck: deck}}); result.Err != nil {
		return result.Err
	}
	return c.JSON(http.StatusOK, list)
}

// readList reads a host's pairs from the body, or from the first part of a multipart form.
func (s *server) readList(c echo.Context) (words.List, error) {
	if _, err := s.lobbySettings(c); err != nil {
		return words.List{}, err
	}
	if !s.uploads.Charge(s.Address(c), s.Engine.Now()) {
		return words.List{}, domain.SlowDown(deckEvery, "too many lists have come from your address; wait a moment")
	}
	const envelope = 8 << 10
	file, err := web.ReadBody(c, words.MaxFileBytes+envelope)
	if domain.CodeOf(err) == domain.TooLarge {
		err = domain.Refuse(domain.TooLarge, "the list is larger than %d MiB", words.MaxFileBytes>>20)
	}
	if err != nil {
		return words.List{}, err
	}
	switch kind, params, _ := mime.ParseMediaType(c.Request().Header.Get("Content-Type")); {
	case kind == "multipart/form-data":
		part, err := multipart.NewReader(bytes.NewReader(file), params["boundary"]).NextPart()
		if err == nil {
			file, err = io.ReadAll(part)
		}
		if err != nil {
			return words.List{}, domain.Refuse(domain.Invalid, "the form has no whole file")
		}
	case bytes.HasPrefix(web.TrimBody(file), []byte(`{"`)) || kind == "application/json" && bytes.IndexAny(web.TrimBody(file), "[{") == 0:
		// JSON has commas enough to pass for a list of very odd words.
		return words.List{}, domain.Refuse(domain.Invalid, "the body must be the list itself, one pair a line, not JSON")
	}
	if err := s.lists.Enter(web.Context(c)); err != nil {
		return words.List{}, err
	}
	defer s.lists.Leave()
	return words.Parse(file)
}
