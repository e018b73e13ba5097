package room

import (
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
)

// Look is what the room's pages show of the event that it is part of.
type Look struct {
	// Accent is a colour as #rrggbb.
	Accent      string
	Sponsor     string
	SponsorLink string
	// Logo is the id of the picture, and differs for each upload.
	Logo string
	// LogoGround is what a transparent logo is shown on.
	LogoGround string
}

// The grounds that a transparent logo can have.
const (
	LightGround = "light"
	DarkGround  = "dark"
	GreyGround  = "grey"
)

// lookEvents is the latest of each of the two events that make the look.
type lookEvents struct {
	set  LookSet
	logo LogoSet
}

// Look is the room's look, which is empty once the room is erased.
func (r *Room) Look() Look {
	shown := Look{Accent: r.look.set.Accent, Sponsor: r.look.set.Sponsor, SponsorLink: r.look.set.SponsorLink}
	if r.look.logo.Picture != "" {
		shown.Logo = r.look.logo.Logo
		shown.LogoGround = r.look.logo.Ground
	}
	return shown
}

// Logo returns the picture with this id, unless it has been replaced or erased.
func (r *Room) Logo(id string) ([]byte, error) {
	if id == "" || id != r.Look().Logo {
		return nil, domain.Refuse(domain.NotFound, "api.noSuchLogo")
	}
	return base64.StdEncoding.DecodeString(r.look.logo.Picture)
}

// SetLook changes the fields that are not nil. An empty one is taken away.
type SetLook struct {
	domain.IsCommand
	Accent      *string
	Sponsor     *string
	SponsorLink *string
}

func (c SetLook) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	old := q.look.set
	accent, err := CleanAccent(givenOr(c.Accent, old.Accent))
	if err != nil {
		return nil, err
	}
	sponsor, err := domain.CleanLine("sponsor", givenOr(c.Sponsor, old.Sponsor), maxSponsorLength)
	if err != nil {
		return nil, err
	}
	link, err := cleanSponsorLink(givenOr(c.SponsorLink, old.SponsorLink))
	if err != nil {
		return nil, err
	}
	if sponsor == "" && c.SponsorLink == nil {
		link = "" // The link goes with its line.
	}
	if sponsor == "" && link != "" {
		return nil, domain.BadField("sponsor", "refusal.sponsorNeeded")
	}
	if accent == old.Accent && sponsor == old.Sponsor && link == old.SponsorLink {
		return nil, nil
	}
	return emit(&LookSet{Accent: accent, Sponsor: sponsor, SponsorLink: link, By: by})
}

func givenOr(given *string, old string) string {
	if given == nil {
		return old
	}
	return *given
}

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

// CleanAccent returns a colour as #rrggbb, or nothing for no colour.
func CleanAccent(text string) (string, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" {
		return "", nil
	}
	if !hexColour.MatchString(text) {
		return "", domain.BadField("accent", "api.badAccent", "Text", domain.Quote(text))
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
	if !isWebAddress(text) {
		return "", domain.BadField("sponsorLink", "refusal.badSponsorLink")
	}
	return text, nil
}

// isWebAddress refuses a user name, which can disguise the host, as in https://bank.com@evil.example.
func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil {
		return false
	}
	isWeb := address.Scheme == "https" || address.Scheme == "http"
	return isWeb && address.Hostname() != "" && address.User == nil
}

// LookSet replaces the accent colour and the sponsor's line, and wipes the old line.
type LookSet struct {
	Accent      string `json:"accent,omitempty"`
	By          Role   `json:"by"`
	Sponsor     string `json:"-"`
	SponsorLink string `json:"-"`
}

func (*LookSet) EventType() string      { return "LookSet" }
func (e *LookSet) Disclosed() Event     { return e }
func (*LookSet) Erases() domain.Erasure { return domain.Wipe(lookSubject) }
func (e *LookSet) apply(r *Room)        { r.look.set = *e }

func (e *LookSet) Vault() (string, map[string]*string) {
	return lookSubject, map[string]*string{"sponsor": &e.Sponsor, "sponsorLink": &e.SponsorLink}
}

func (e *LookSet) audit(r *Room) error {
	if clean, err := CleanAccent(e.Accent); err != nil || clean != e.Accent {
		return errors.New("the look has no proper colour")
	}
	return r.auditOpen()
}

// SetLogo replaces the logo with a picture that is fit to serve, or with none.
type SetLogo struct {
	domain.IsCommand
	Picture []byte
	Ground  string
}

func (c SetLogo) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	if len(c.Picture) > MaxLogoBytes {
		return nil, domain.Refuse(domain.TooLarge, "refusal.storedLogoTooLarge", "Most", MaxLogoBytes>>10)
	}
	set := &LogoSet{Picture: base64.StdEncoding.EncodeToString(c.Picture), Ground: c.Ground, By: by}
	if set.Picture == q.look.logo.Picture {
		return nil, nil
	}
	if set.Picture != "" {
		set.Logo = q.NewID()
	}
	return emit(set)
}

// LogoSet replaces the logo, and wipes the old one. Without an id it takes the logo away.
type LogoSet struct {
	Logo   string `json:"logo,omitempty"`
	Ground string `json:"ground,omitempty"`
	By     Role   `json:"by"`
	// Picture is in base64, because the vault holds text.
	Picture string `json:"-"`
}

func (*LogoSet) EventType() string      { return "LogoSet" }
func (e *LogoSet) Disclosed() Event     { return &LogoSet{Logo: e.Logo, By: e.By} }
func (*LogoSet) Erases() domain.Erasure { return domain.Wipe(logoSubject) }
func (e *LogoSet) apply(r *Room)        { r.look.logo = *e }
func (*LogoSet) audit(r *Room) error    { return r.auditOpen() }

func (e *LogoSet) Vault() (string, map[string]*string) {
	return logoSubject, map[string]*string{"picture": &e.Picture}
}

func (r *Room) auditOpen() error {
	if r.Closed() {
		return errors.New("it follows the room's erasure")
	}
	return nil
}
