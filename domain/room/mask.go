package room

import "strings"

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
