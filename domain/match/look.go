package match

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"parlor/domain"
)

const (
	maxSponsorLength     = 100
	maxSponsorLinkLength = 500
	// MaxLogoBytes bounds a logo as it is stored and served.
	MaxLogoBytes = 128 << 10

	// The vault's subjects. Each new look or logo wipes the one before.
	lookSubject = "look"
	logoSubject = "logo"
)

// Look is what the match's pages show of the event that it is part of.
type Look struct {
	// Accent is a colour as #rrggbb.
	Accent      string
	Sponsor     string
	SponsorLink string
	// Logo is the id of the picture, and differs for each upload.
	Logo string
}

// Commands for the host and the admin.
type (
	// SetLook changes the fields that are not nil. An empty one is taken away.
	SetLook struct {
		domain.Is
		Accent, Sponsor, SponsorLink *string
	}
	// SetLogo replaces the logo with a picture that is fit to serve, or with none.
	SetLogo struct {
		domain.Is
		Picture []byte
	}
)

// LookSet replaces the accent colour and the sponsor's line.
type LookSet struct {
	Accent      string `json:"accent,omitempty"`
	By          Role   `json:"by,omitempty"`
	Sponsor     string `json:"-"`
	SponsorLink string `json:"-"`
}

// LogoSet replaces the logo. Without an id it takes the logo away.
type LogoSet struct {
	Logo string `json:"logo,omitempty"`
	By   Role   `json:"by,omitempty"`
	// Picture is in base64, because the vault holds text.
	Picture string `json:"-"`
}

func (*LookSet) EventType() string { return "LookSet" }
func (*LogoSet) EventType() string { return "LogoSet" }

func (e *LookSet) Vault() (string, map[string]*string) {
	return lookSubject, map[string]*string{"sponsor": &e.Sponsor, "sponsorLink": &e.SponsorLink}
}

func (e *LogoSet) Vault() (string, map[string]*string) {
	return logoSubject, map[string]*string{"picture": &e.Picture}
}

func (*LookSet) Erases() ([]string, bool) { return []string{lookSubject}, false }
func (*LogoSet) Erases() ([]string, bool) { return []string{logoSubject}, false }

// lookState is the latest of each of the two events.
type lookState struct {
	set     LookSet
	logo    LogoSet
	changes int
}

// Look is the match's look, which is empty once the match is erased.
func (m *Match) Look() Look {
	look := Look{Accent: m.look.set.Accent, Sponsor: m.look.set.Sponsor, SponsorLink: m.look.set.SponsorLink}
	if m.look.logo.Picture != "" {
		look.Logo = m.look.logo.Logo
	}
	return look
}

// Logo returns the picture with this id, unless it has been replaced or erased.
func (m *Match) Logo(id string) ([]byte, error) {
	if id == "" || id != m.Look().Logo {
		return nil, domain.Refuse(domain.NotFound, "this game has no such logo")
	}
	return base64.StdEncoding.DecodeString(m.look.logo.Picture)
}

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

// CleanAccent returns a colour as #rrggbb, or nothing for no colour.
func CleanAccent(text string) (string, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" {
		return "", nil
	}
	if !hexColour.MatchString(text) {
		return "", domain.BadField("accent", "must be a colour such as #ff6600, not %.40q", text)
	}
	hex := strings.TrimPrefix(text, "#")
	if len(hex) == 3 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	return "#" + hex, nil
}

// cleanSponsorLink accepts a web address, with or without its https://.
func cleanSponsorLink(text string) (string, error) {
	text, err := domain.CleanLine("sponsorLink", text, maxSponsorLinkLength)
	if err != nil || text == "" {
		return "", err
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	link, err := url.Parse(text)
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || link.Hostname() == "" || link.User != nil {
		return "", domain.BadField("sponsorLink", "must be a web address such as https://example.com")
	}
	return text, nil
}

func (m *Match) setLook(c SetLook, by Role, env domain.Env) ([]domain.Event, error) {
	old := m.look.set
	old.By = by
	accent, badAccent := CleanAccent(*cmp.Or(c.Accent, &old.Accent))
	sponsor, badSponsor := domain.CleanLine("sponsor", *cmp.Or(c.Sponsor, &old.Sponsor), maxSponsorLength)
	link, badLink := cleanSponsorLink(*cmp.Or(c.SponsorLink, &old.SponsorLink))
	if err := cmp.Or(m.checkJoinable(env.Now), badAccent, badSponsor, badLink); err != nil {
		return nil, err
	}
	if sponsor == "" && c.SponsorLink == nil {
		link = "" // The link goes with its line.
	}
	if sponsor == "" && link != "" {
		return nil, domain.BadField("sponsor", "is needed as the text of the link")
	}
	set := LookSet{Accent: accent, Sponsor: sponsor, SponsorLink: link, By: by}
	return eventUnless(set == old, &set), nil
}

func (m *Match) setLogo(c SetLogo, by Role, env domain.Env) ([]domain.Event, error) {
	if len(c.Picture) > MaxLogoBytes {
		return nil, domain.Refuse(domain.TooLarge, "the logo is larger than %d KiB", MaxLogoBytes>>10)
	}
	set := &LogoSet{Picture: base64.StdEncoding.EncodeToString(c.Picture), By: by}
	if set.Picture != "" {
		set.Logo = env.NewID()
	}
	return eventUnless(set.Picture == m.look.logo.Picture, set), m.checkJoinable(env.Now)
}

// applyLook does not count a carried look as a change, because the pages that follow a rematch have it.
func (m *Match) applyLook(set LookSet, logo LogoSet, carried bool) {
	if m.look.set, m.look.logo = set, logo; !carried {
		m.look.changes++
	}
}

// carriedLook is the events that give a rematch this look.
func (m *Match) carriedLook() []domain.Event {
	set, logo := m.look.set, m.look.logo
	set.By, logo.By = "", ""
	return append(eventUnless(set == LookSet{}, &set), eventUnless(logo.Picture == "", &logo)...)
}

func (m *Match) auditLook(accent string) error {
	if clean, err := CleanAccent(accent); err != nil || clean != accent || m.erased {
		return errors.New("the look has no proper colour, or follows the match's erasure")
	}
	return nil
}
