package room

import (
	"cmp"
	"strings"

	"golang.org/x/text/language"

	"parlor/domain"
)

// Settings are the room's choices that a match's view shows. A match keeps its own
// copy up to date while it is the latest, so that it goes on showing how it was played.
type Settings struct {
	// Language is empty for English.
	Language string
	Locked   bool
	Entry    Mode
	Names    NameRules
	// OnePrizeEach changes only as a match opens.
	OnePrizeEach bool
	// Links counts the links and the guests.
	Links int
}

// Apply folds in an event of the room.
func (s *Settings) Apply(event domain.Event) {
	switch e := event.(type) {
	case *Opened:
		s.Language = e.Language
		s.OnePrizeEach = e.OnePrizeEach
	case *LanguageSet:
		s.Language = e.Language
	case *LobbyLocked:
		s.Locked = e.Locked
	case *EntrySet:
		s.Entry = e.Mode
	case *NamesRuled:
		s.Names = e.rules()
	case *LinkMade:
		if !e.SignIn {
			s.Links++
		}
	case *GuestsListed:
		s.Links += e.Count
	}
}

const (
	defaultLanguage   = "en"
	maxLanguageLength = 35
)

// Tag is the BCP 47 tag for what the whole room shares, such as the projector.
func (s *Settings) Tag() string { return cmp.Or(s.Language, defaultLanguage) }

// Entry is the room's mode of entry.
func (r *Room) Entry() Mode { return r.settings.Entry }

// SetLanguage changes the room's language. It is for the host and the admin.
type SetLanguage struct {
	domain.IsCommand
	Language string
}

func (c SetLanguage) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	tag, err := cleanLanguage(c.Language)
	if err != nil || tag == q.settings.Language {
		return nil, err
	}
	return emit(&LanguageSet{Language: tag, By: by})
}

// cleanLanguage returns a tag in its usual spelling, and nothing for the default.
func cleanLanguage(text string) (string, error) {
	text = strings.TrimSpace(text)
	tag, err := language.Parse(cmp.Or(text, defaultLanguage))
	switch {
	case err != nil || len(text) > maxLanguageLength || tag == language.Und:
		return "", domain.BadField("language", "api.badLanguageTag", "Text", domain.Quote(text))
	case tag.String() == defaultLanguage:
		return "", nil
	}
	return tag.String(), nil
}

// LanguageSet changes the room's language. It is empty for English.
type LanguageSet struct {
	Language string `json:"language,omitempty"`
	By       Role   `json:"by"`
}

func (*LanguageSet) EventType() string  { return "LanguageSet" }
func (e *LanguageSet) Disclosed() Event { return e }
func (*LanguageSet) apply(*Room)        {}

func (e *LanguageSet) audit(*Room) error {
	_, err := cleanLanguage(e.Language)
	return err
}

// Lock stops joins, or allows them again. A moderator may send it.
type Lock struct {
	domain.IsCommand
	Locked bool
}

func (c Lock) decide(q request) ([]domain.Event, error) {
	by, err := q.moderatorWhileJoinable()
	if err != nil || c.Locked == q.settings.Locked {
		return nil, err
	}
	return emit(&LobbyLocked{Locked: c.Locked, By: by})
}

// LobbyLocked stops joins, or allows them again.
type LobbyLocked struct {
	Locked bool `json:"locked"`
	By     Role `json:"by"`
}

func (*LobbyLocked) EventType() string  { return "LobbyLocked" }
func (e *LobbyLocked) Disclosed() Event { return e }
func (*LobbyLocked) apply(*Room)        {}
func (*LobbyLocked) audit(*Room) error  { return nil }

// Mode is what a link that many share asks of whoever joins by it.
type Mode string

// The modes of entry.
const (
	EntryOpen   Mode = "open"
	EntryGuests Mode = "guests"
	EntrySignIn Mode = "signIn"
)

func (mode Mode) check() error {
	if mode != EntryOpen && mode != EntryGuests && mode != EntrySignIn {
		return domain.BadField("mode", "api.badEntryMode")
	}
	return nil
}

// SetEntry is the host's choice of a mode. Those who are in stay.
type SetEntry struct {
	domain.IsCommand
	Mode Mode
}

func (c SetEntry) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	if err := c.Mode.check(); err != nil || c.Mode == q.settings.Entry {
		return nil, err
	}
	return emit(&EntrySet{Mode: c.Mode, By: by})
}

// EntrySet changes the mode of entry.
type EntrySet struct {
	Mode Mode `json:"mode"`
	By   Role `json:"by"`
}

func (*EntrySet) EventType() string   { return "EntrySet" }
func (e *EntrySet) Disclosed() Event  { return e }
func (*EntrySet) apply(*Room)         {}
func (e *EntrySet) audit(*Room) error { return e.Mode.check() }
