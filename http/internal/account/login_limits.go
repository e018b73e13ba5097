package account

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/http/internal/web"
)

// How many wrong passwords may come at once, and how soon one more.
const (
	// For one username from one address.
	guessBurst = 10
	guessEvery = 30 * time.Second
	// For one username from anywhere. It refills faster than one address can
	// drain it, so a lone guesser does not lock the owner out elsewhere.
	nameGuessBurst = 50
	nameGuessEvery = 10 * time.Second
	// From one address, for any usernames. Past this the address is not shut
	// out, as a whole office may be behind it: each username gets one wrong
	// password in every guessEvery.
	addressGuessBurst = 200
	addressGuessEvery = 5 * time.Second
)

// How fast one address may make accounts, and one account log in and save its
// profile. Each of these adds to the stream that every start reads whole.
const (
	loginBurst       = 500
	loginEvery       = time.Minute
	signUpBurst      = 10_000
	signUpEvery      = 10 * time.Second
	profileSaveBurst = 100
	profileSaveEvery = time.Minute
)

// loginLimits limits what accounts may cost, and how fast passwords may be guessed.
type loginLimits struct {
	// Sign-ups wait in newcomers, so that a rush of them leaves members room in hashing.
	hashing, newcomers                *hashQueue
	pairs, lastMiss, names, addresses *web.Throttle
	signUps, logins, saves            *web.Throttle
}

func newLoginLimits() loginLimits {
	hashing := newHashQueue()
	return loginLimits{
		hashing: hashing, newcomers: hashing.beside(),
		pairs: web.NewThrottle(guessBurst, guessEvery), lastMiss: web.NewThrottle(1, guessEvery),
		names: web.NewThrottle(nameGuessBurst, nameGuessEvery), addresses: web.NewThrottle(addressGuessBurst, addressGuessEvery),
		logins:  web.NewThrottle(loginBurst, loginEvery),
		signUps: web.NewThrottle(signUpBurst, signUpEvery), saves: web.NewThrottle(profileSaveBurst, profileSaveEvery),
	}
}

// guess is who tries a password, and for which username.
type guess struct{ address, name string }

func (g guess) pair() string { return g.address + " " + g.name }

func (d loginLimits) admit(g guess, now time.Time) error {
	if d.pairs.Blocked(g.pair(), now) || d.names.Blocked(g.name, now) ||
		d.addresses.Blocked(g.address, now) && d.lastMiss.Blocked(g.pair(), now) {
		return domain.SlowDown(guessEvery, "too many wrong passwords for this username; wait half a minute")
	}
	return nil
}

func (d loginLimits) missed(g guess, now time.Time) {
	d.pairs.Charge(g.pair(), now)
	d.lastMiss.Charge(g.pair(), now)
	d.names.Charge(g.name, now)
	d.addresses.Charge(g.address, now)
}

// matched counts a right password. Only its owner can use up an account's share.
func (d loginLimits) matched(account string, now time.Time) error {
	if !d.logins.Charge(account, now) {
		return domain.SlowDown(loginEvery, "this account has logged in very often; wait a minute, and keep the token that a login gives")
	}
	return nil
}

// checkPassword returns the credentials that a password matches.
func (s *Accounts) checkPassword(c echo.Context, username, password string) (checked accounts.Credentials, err error) {
	if len(username)+len(password) > maxLoginBytes {
		return checked, accounts.ErrWrongLogin // Such texts would fill memory while they wait.
	}
	g := guess{address: s.Address(c), name: string(domain.KeyOf(accounts.NameKey(username)))}
	if err := s.limits.admit(g, s.Engine.Now()); err != nil {
		return checked, err
	}
	if err := s.Read(c, func(all *accounts.Game, _ time.Time) { checked, _ = all.Credentials(username) }); err != nil {
		return checked, err
	}
	return checked, s.limits.hashing.do(web.Context(c), s.Address(c), func() error {
		// Guesses sent together all passed the first look before any had failed.
		if err := s.limits.admit(g, s.Engine.Now()); err != nil {
			return err
		}
		if !passwordMatches(password, checked.PasswordHash) {
			s.limits.missed(g, s.Engine.Now())
			return accounts.ErrWrongLogin
		}
		return s.limits.matched(checked.Account, s.Engine.Now())
	})
}

// newPassword checks and hashes a member's password that is about to be set.
func (s *Accounts) newPassword(c echo.Context, field, password string) (hash string, err error) {
	if err := checkNewPassword(field, password); err != nil {
		return "", err
	}
	return s.hashInTurn(c, s.limits.hashing, password)
}

func (s *Accounts) hashInTurn(c echo.Context, queue *hashQueue, password string) (hash string, err error) {
	err = queue.do(web.Context(c), s.Address(c), func() error {
		hash = hashPassword(password)
		return nil
	})
	return hash, err
}
