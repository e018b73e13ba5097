package account

import (
	"time"

	"parlor/domain"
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
	hashing *hashQueue
	// Sign-ups wait in newcomers, so that a rush of them leaves members room in hashing.
	newcomers *hashQueue

	// These count wrong passwords. A pair is a username at one address.
	pairs     *web.Throttle
	lastMiss  *web.Throttle
	names     *web.Throttle
	addresses *web.Throttle

	signUps *web.Throttle
	logins  *web.Throttle
	saves   *web.Throttle
}

func newLoginLimits() loginLimits {
	hashing := newHashQueue()
	return loginLimits{
		hashing:   hashing,
		newcomers: hashing.sharingCores(),
		pairs:     web.NewThrottle(guessBurst, guessEvery),
		lastMiss:  web.NewThrottle(1, guessEvery),
		names:     web.NewThrottle(nameGuessBurst, nameGuessEvery),
		addresses: web.NewThrottle(addressGuessBurst, addressGuessEvery),
		logins:    web.NewThrottle(loginBurst, loginEvery),
		signUps:   web.NewThrottle(signUpBurst, signUpEvery),
		saves:     web.NewThrottle(profileSaveBurst, profileSaveEvery),
	}
}

// guess is who tries a password, and for which username.
type guess struct {
	address string
	name    string
}

func (g guess) pair() string { return g.address + " " + g.name }

func (l loginLimits) admit(g guess, now time.Time) error {
	addressIsGuessing := l.addresses.Blocked(g.address, now) && l.lastMiss.Blocked(g.pair(), now)
	if l.pairs.Blocked(g.pair(), now) || l.names.Blocked(g.name, now) || addressIsGuessing {
		return domain.SlowDown(guessEvery, "refusal.wrongPasswordRate")
	}
	return nil
}

func (l loginLimits) missed(g guess, now time.Time) {
	l.pairs.ChargeAfter(g.pair(), now)
	l.lastMiss.Charge(g.pair(), now)
	l.names.ChargeAfter(g.name, now)
	l.addresses.Charge(g.address, now)
}

// matched counts a right password. Only its owner can use up an account's share.
func (l loginLimits) matched(account string, now time.Time) error {
	if !l.logins.Charge(account, now) {
		return domain.SlowDown(loginEvery, "refusal.loginRate")
	}
	return nil
}
