package room

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"parlor/domain"
)

var emailAddress = regexp.MustCompile(`^[^@\s]+@[^@\s]+\.[^@\s]+$`)

// ticketKey is the form in which two references mean the same ticket. Letter case
// tells them apart, as it does ticket numbers, unless they are email addresses.
func ticketKey(reference string) string {
	lower := strings.ToLower(reference)
	if lower != reference && strings.Contains(reference, "@") && emailAddress.MatchString(reference) {
		return lower
	}
	return reference
}

// GuestKey is the form in which two references mean the same guest.
func GuestKey(reference string) string {
	return plainNumber(domain.SingleSpaced(domain.Fold(reference)))
}

// spreadsheetNumber matches a whole number as spreadsheets show it: 1,017, 1 017 or 1017.0.
var spreadsheetNumber = regexp.MustCompile(`^(?:([1-9]\d{0,2}(?:[ ,.'’]\d{3})+)|(\d+)[.,]00?)$`)

// plainNumber reduces such a number to its digits, and leaves any other text alone.
func plainNumber(text string) string {
	if text == "" || text[0] > '9' || !strings.ContainsAny(text, " ,.'’") {
		return text
	}
	parts := spreadsheetNumber.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	return onlyDigits(parts[1] + parts[2])
}

// looseKey is a GuestKey without what people type differently from a list: the script of its digits, spaces,
// the shape of an apostrophe, dashes outside an email address, and a number's punctuation and leading zeros.
func looseKey(key string) string {
	isAddress := strings.Contains(key, "@")
	key = strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return -1
		case r == '’' || r == '‘' || r == 'ʼ' || r == '`':
			return '\''
		case !isAddress && (r == '#' || r == 'ー' || unicode.Is(unicode.Dash, r)):
			return -1
		}
		return domain.PlainDigit(r)
	}, key)
	if strings.ContainsFunc(key, unicode.IsLetter) || !strings.ContainsFunc(key, unicode.IsDigit) {
		return key
	}
	return cmp.Or(strings.TrimLeft(onlyDigits(key), "0"), "0")
}

func onlyDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// lookalikes counts the guests of one looseKey. The sum of their places among the door's
// links is the place of a lone one, so that neither finding nor forgetting a guest takes a search.
type lookalikes struct {
	count  int
	places int
}

// countLookalike adds a guest to their looseKey, or with -1 takes them out.
// Most keys are loose already, and byReference has those.
func (d *door) countLookalike(l *link, change int) {
	loose := looseKey(l.key)
	if loose == l.key {
		return
	}
	alike := d.byLooseKey[loose]
	alike.count += change
	alike.places += change * l.place
	d.byLooseKey[loose] = alike
	if alike.count == 0 {
		delete(d.byLooseKey, loose)
	}
}

// typedGuest returns the guest with this reference or else the only one whom it could mean, or nil.
func (d *door) typedGuest(reference string) *link {
	if exact := d.guest(reference); exact != nil {
		return exact
	}
	loose := looseKey(GuestKey(reference))
	plain := guestAmong(d.byReference[loose])
	alike := d.byLooseKey[loose]
	switch {
	case alike.count == 0:
		return plain
	case alike.count == 1 && plain == nil:
		return d.links[alike.places]
	}
	return nil
}

const (
	// mask has one length, so that it does not tell how much it hides.
	mask = "•••"
	// A masked reference keeps its last maskedTail characters, if it has minMaskedLength.
	maskedTail      = 2
	minMaskedLength = 5
)

// Reference is as much of a reference as they may see. A moderator gets only enough to tell
// namesakes apart, since a whole one is somebody's address and half of what takes their seat.
func (m Moderator) Reference(whole string) string {
	if m.Role != ByModerator || whole == "" {
		return whole
	}
	characters := []rune(whole)
	if emailAddress.MatchString(whole) {
		user, host, _ := strings.Cut(whole, "@")
		initial := string(characters[0])
		if user == initial {
			initial = ""
		}
		return initial + mask + "@" + host
	}
	if len(characters) < minMaskedLength {
		return mask
	}
	return mask + string(characters[len(characters)-maskedTail:])
}

// Searchable is what their search may look in. A moderator finds a reference only by
// all of it, or they could spell one out letter by letter.
func (m Moderator) Searchable(reference, search string) string {
	switch {
	case m.Role != ByModerator:
		return reference
	case reference != "" && GuestKey(reference) == GuestKey(search):
		return search
	}
	return ""
}
