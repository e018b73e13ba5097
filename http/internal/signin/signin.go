// Package signin lets people prove who they are at an OpenID provider, Twitch or
// Discord. The proof is a sealed cookie, which other areas read through
// web.Site.Identity. It stores nothing, and keeps no provider's token.
package signin

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"parlor/domain"
	"parlor/http/config"
	"parlor/http/internal/web"
	"parlor/templates"
)

const (
	// attemptLife is how long a person may spend at the provider.
	attemptLife  = 30 * time.Minute
	identityLife = time.Hour
	// maxAttempts is for one browser and provider. One more ends the oldest.
	maxAttempts     = 10
	maxPathBytes    = 1000
	maxCodeBytes    = 4096
	maxSubjectBytes = 255
)

// attemptCookie starts the name of a cookie for each attempt, so that tabs do not undo each other.
const attemptCookie = "parlor_attempt_"

var (
	errUnknown = domain.Refuse(domain.Invalid, "refusal.signInForeign")
	errExpired = domain.Refuse(domain.Invalid, "refusal.signInExpired")
	errSpent   = domain.Refuse(domain.Invalid, "refusal.signInUsed")
)

// attempt is a sign-in under way. It travels sealed as the OAuth state, so the
// server holds nothing for those who never come back.
type attempt struct {
	Nonce string `json:"n"`
	// Verifier is PKCE's. It is also the value of the cookie that ties the attempt to a browser.
	Verifier string `json:"v"`
	// Host is where that cookie was set.
	Host    string `json:"h"`
	To      string `json:"t"`
	Expires int64  `json:"e"`
}

// proof is what the identity cookie holds.
type proof struct {
	Subject string `json:"s"`
	Name    string `json:"n"`
	Expires int64  `json:"e"`
}

// Providers are those that the operator has set up.
type Providers struct {
	all []*provider
	now func() time.Time
}

// NewProviders reads the settings. It calls none of the providers.
func NewProviders(cfg *config.Config) Providers {
	return Providers{all: newProviders(cfg), now: cfg.Engine.Now}
}

// Identities is what the other areas learn of sign-in.
func (ps Providers) Identities() web.Identities {
	identities := web.Identities{Identity: ps.identity}
	for _, p := range ps.all {
		identities.Providers = append(identities.Providers, p.Provider)
	}
	return identities
}

// Area is the way to a provider, and back.
type Area struct {
	*web.Site
	providers Providers
	spent     spentSet
}

// New returns the area of these providers.
func New(site *web.Site, providers Providers) *Area {
	return &Area{Site: site, providers: providers, spent: newSpentSet()}
}

// Routes has two for each provider.
func (s *Area) Routes() []web.Route {
	var routes []web.Route
	for _, p := range s.providers.all {
		start := func(c echo.Context) error { return s.start(c, p) }
		finish := func(c echo.Context) error { return s.finish(c, p) }
		routes = append(routes,
			web.Route{Pattern: "GET " + p.path(), Access: web.Anyone, Handler: web.Raw(start)},
			web.Route{Pattern: "GET " + p.path() + "/callback", Access: web.Anyone, Handler: web.Raw(finish)},
		)
	}
	return routes
}

func (ps Providers) identity(c echo.Context) (web.Identity, bool) {
	cookie, err := c.Cookie(web.IdentityCookie)
	if err != nil {
		return web.Identity{}, false
	}
	for _, p := range ps.all {
		if who, ok := unseal[proof](p.proofs, cookie.Value); ok && ps.now().Unix() < who.Expires {
			return web.Identity{Issuer: p.Issuer, Subject: who.Subject, Name: who.Name}, true
		}
	}
	return web.Identity{}, false
}

func (s *Area) start(c echo.Context, p *provider) error {
	asked := c.QueryParam("to")
	to := web.LocalPath(asked, "/")
	if asked != "" && asked != to || len(to) > maxPathBytes {
		return domain.Refuse(domain.Invalid, "api.badSignInPath", "Most", maxPathBytes)
	}
	service, err := p.connect(web.Context(c))
	if err != nil {
		return s.refuse(c, p, to, err)
	}
	a := attempt{
		Nonce:    rand.Text(),
		Verifier: oauth2.GenerateVerifier(),
		Host:     c.Request().Host,
		To:       to,
		Expires:  s.Engine.Now().Add(attemptLife).Unix(),
	}
	// Browsers send cookies oldest first.
	open := slices.DeleteFunc(c.Cookies(), func(cookie *http.Cookie) bool { return !strings.HasPrefix(cookie.Name, attemptCookie) })
	for _, old := range open[:max(0, len(open)+1-maxAttempts)] {
		s.setCookie(c, old.Name, "", p.path(), 0)
	}
	s.setCookie(c, attemptCookie+a.Nonce, a.Verifier, p.path(), attemptLife)
	// Whoever is signed in here already has come to pick another account.
	current, _ := s.Identity(c)
	return c.Redirect(http.StatusSeeOther, service.authURL(seal(p.attempts, a), s.callbackURL(c, p), a, current.Issuer == p.Issuer))
}

func (s *Area) finish(c echo.Context, p *provider) error {
	a, ok := unseal[attempt](p.attempts, c.QueryParam("state"))
	if !ok {
		return s.refuse(c, p, "/", errUnknown)
	}
	if s.Engine.Now().Unix() >= a.Expires {
		return s.refuse(c, p, a.To, errExpired)
	}
	cookie, err := c.Cookie(attemptCookie + a.Nonce)
	if err != nil && a.Host != c.Request().Host {
		// It began under another of the server's names than the base URL, and its cookie is there.
		return c.Redirect(http.StatusSeeOther, p.startURL(a.To))
	}
	if err != nil || subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(a.Verifier)) != 1 {
		return s.refuse(c, p, a.To, errSpent)
	}
	s.setCookie(c, cookie.Name, "", p.path(), 0)
	who, err := s.redeem(c, p, a)
	if err != nil {
		return s.refuse(c, p, a.To, err)
	}
	sealed := seal(p.proofs, proof{
		Subject: who.subject,
		Name:    fitName(who.name),
		Expires: s.Engine.Now().Add(identityLife).Unix(),
	})
	s.setCookie(c, web.IdentityCookie, sealed, "/", identityLife)
	return c.Redirect(http.StatusSeeOther, a.To)
}

// redeem trades a callback's code for the person, once.
func (s *Area) redeem(c echo.Context, p *provider, a attempt) (person, error) {
	code := c.QueryParam("code")
	fault := c.QueryParam("error")
	switch {
	case !s.spent.add(a.Nonce):
		return person{}, errSpent
	case fault != "" || code == "" || len(code) > maxCodeBytes:
		return person{}, p.explain(callbackError(fault, c.QueryParam("error_description")))
	default:
		return p.identify(web.Context(c), s.Address(c), code, s.callbackURL(c, p), a)
	}
}

func (s *Area) callbackURL(c echo.Context, p *provider) string {
	return s.Base(c) + p.path() + "/callback"
}

func (p *provider) path() string { return "/auth/" + p.ID }

func (p *provider) startURL(to string) string {
	return p.path() + "?" + url.Values{"to": {to}}.Encode()
}

func (s *Area) setCookie(c echo.Context, name, value, path string, life time.Duration) {
	web.Cookie{Name: name, Value: value, Path: path, Life: life, Secure: s.LinksAreHTTPS(c)}.Set(c)
}

type refusedPage struct {
	Refusal *domain.Refusal
	Title   string
	Again   string
	To      string
}

// refuse says why a sign-in failed, and offers to start it again.
func (s *Area) refuse(c echo.Context, p *provider, to string, err error) error {
	return s.RenderRefused(c, err, func(refusal *domain.Refusal) templates.Page {
		data := refusedPage{Refusal: refusal, Title: p.Title, Again: p.startURL(to), To: to}
		return templates.Page{
			Title: web.Say(c, "account.refused.title"),
			Body:  templates.Part{Name: "signin-refused", Data: data},
		}
	})
}

// fitName cuts a provider's name for someone down to one that a player could have typed, or to none.
func fitName(name string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, name))
	const mostRunes = 4 * domain.MaxNameLength // A character may be several.
	for n := min(len(runes), mostRunes); n > 0; n-- {
		if fitted, err := domain.CleanName("name", string(runes[:n])); err == nil {
			return fitted
		}
	}
	return ""
}
