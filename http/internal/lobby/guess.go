package lobby

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
)

// How many wrong guesses one address may make at once, and how soon it may make one more.
const (
	wrongGuessBurst = 1000
	wrongGuessEvery = 500 * time.Millisecond
)

const maxKnownCodes = 100_000

// guesses throttles what is short enough to try at random.
type guesses struct {
	// codes are join codes and recovery codes.
	codes      *web.Throttle
	references *web.Throttle
	// known has the join codes that an address has got right or been shown. Those are no
	// guesses, so one guesser on a hall's Wi-Fi does not close the hall's own code.
	known *lru.Cache[knownCode, struct{}]
}

type knownCode struct {
	address string
	code    string
}

func newGuesses() guesses {
	known, _ := lru.New[knownCode, struct{}](maxKnownCodes) // It fails only for a size below 1.
	return guesses{
		codes:      web.NewThrottle(wrongGuessBurst, wrongGuessEvery),
		references: web.NewThrottle(wrongGuessBurst, wrongGuessEvery),
		known:      known,
	}
}

// learnCode notes that the request's address has a join code. An empty one is ignored.
func (s *Lobby) learnCode(c echo.Context, code string) {
	if code != "" {
		s.guesses.known.Add(knownCode{address: s.Address(c), code: code}, struct{}{})
	}
}

// guess runs an attempt, unless the address has got too many wrong.
func guess[T any](s *Lobby, c echo.Context, wrong *web.Throttle, attempt func() (T, error)) (T, error) {
	if wrong.Blocked(s.Address(c), s.Engine.Now()) {
		var none T
		return none, domain.SlowDown(wrongGuessEvery, "refusal.wrongCodeRate")
	}
	found, err := attempt()
	if domain.CodeOf(err) == domain.NotFound {
		wrong.ChargeAfter(s.Address(c), s.Engine.Now())
	}
	return found, err
}

// guessCode runs an attempt at a join code, which is a guess unless the address knows it.
func guessCode[T any](s *Lobby, c echo.Context, inv invite, attempt func() (T, error)) (T, error) {
	if _, known := s.guesses.known.Get(knownCode{address: s.Address(c), code: inv.secret}); known {
		return attempt()
	}
	found, err := guess(s, c, s.guesses.codes, attempt)
	// A link that names its room proves nothing, since a match that is over answers any code alike.
	foundByCode := inv.ref.ID() == ""
	if err == nil && foundByCode {
		s.learnCode(c, inv.secret)
	}
	return found, err
}
