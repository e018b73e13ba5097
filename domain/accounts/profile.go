package accounts

import (
	"cmp"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode"

	"parlor/domain"
)

// Limits on a profile, in characters.
const (
	maxEmailLength    = 254
	maxRealNameLength = 100
	maxAnswerLength   = 64
	earliestBirthYear = 1900
)

// The answers to choose from. They are fixed so that statistics can group them.
var (
	Colours = []string{"red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey"}
	Seasons = []string{"spring", "summer", "autumn", "winter"}
	YesNo   = []string{"yes", "no"}
)

var otherSpellings = map[string]string{"gray": "grey", "fall": "autumn", "true": "yes", "false": "no"}

// Profile is a player's optional answers. An empty field is unanswered.
type Profile struct {
	_ struct{} `schema:"AccountProfile"`

	Email         string `json:"email" jsonschema:"maxLength=254"`
	FirstName     string `json:"firstName" jsonschema:"maxLength=100"`
	MiddleInitial string `json:"middleInitial" doc:"One letter"`
	LastName      string `json:"lastName" jsonschema:"maxLength=100"`
	BirthDate     string `json:"birthDate" doc:"YYYY-MM-DD"`
	// TimeZone is an IANA name. Whether it exists is the sender's to check,
	// because that reads files.
	TimeZone  string `json:"timeZone" doc:"An IANA name"`
	Colour    string `json:"colour" jsonschema:"enum=,enum=red,enum=orange,enum=yellow,enum=green,enum=blue,enum=purple,enum=pink,enum=brown,enum=black,enum=white,enum=grey"`
	Season    string `json:"season" jsonschema:"enum=,enum=spring,enum=summer,enum=autumn,enum=winter"`
	Spicy     string `json:"spicy" jsonschema:"enum=,enum=yes,enum=no"`
	Pineapple string `json:"pineapple" jsonschema:"enum=,enum=yes,enum=no"`
}

// ProfilePatch is a change to a profile. A nil field stays as it is.
type ProfilePatch struct {
	Email         *string `json:"email"`
	FirstName     *string `json:"firstName"`
	MiddleInitial *string `json:"middleInitial"`
	LastName      *string `json:"lastName"`
	BirthDate     *string `json:"birthDate"`
	TimeZone      *string `json:"timeZone"`
	Colour        *string `json:"colour"`
	Season        *string `json:"season"`
	Spicy         *string `json:"spicy"`
	Pineapple     *string `json:"pineapple"`
}

func (p Profile) with(patch ProfilePatch) Profile {
	set := func(answer, to *string) {
		if to != nil {
			*answer = *to
		}
	}
	set(&p.Email, patch.Email)
	set(&p.FirstName, patch.FirstName)
	set(&p.MiddleInitial, patch.MiddleInitial)
	set(&p.LastName, patch.LastName)
	set(&p.BirthDate, patch.BirthDate)
	set(&p.TimeZone, patch.TimeZone)
	set(&p.Colour, patch.Colour)
	set(&p.Season, patch.Season)
	set(&p.Spicy, patch.Spicy)
	set(&p.Pineapple, patch.Pineapple)
	return p
}

// fields points at each answer, under its name in the vault.
func (p *Profile) fields() map[string]*string {
	return map[string]*string{
		"email":         &p.Email,
		"firstName":     &p.FirstName,
		"middleInitial": &p.MiddleInitial,
		"lastName":      &p.LastName,
		"birthDate":     &p.BirthDate,
		"timeZone":      &p.TimeZone,
		"colour":        &p.Colour,
		"season":        &p.Season,
		"spicy":         &p.Spicy,
		"pineapple":     &p.Pineapple,
	}
}

// clean tidies the answers, or refuses the first that makes no sense.
func (p Profile) clean(now time.Time) (Profile, error) {
	err := cmp.Or(
		tidy("email", &p.Email, maxEmailLength),
		tidy("firstName", &p.FirstName, maxRealNameLength),
		tidy("middleInitial", &p.MiddleInitial, maxAnswerLength),
		tidy("lastName", &p.LastName, maxRealNameLength),
		tidy("birthDate", &p.BirthDate, maxAnswerLength),
		tidy("timeZone", &p.TimeZone, maxAnswerLength),
		checkEmail(p.Email),
		cleanInitial(&p.MiddleInitial),
		checkBirthDate(p.BirthDate, now),
		choose("colour", &p.Colour, Colours),
		choose("season", &p.Season, Seasons),
		choose("spicy", &p.Spicy, YesNo),
		choose("pineapple", &p.Pineapple, YesNo),
	)
	if err != nil {
		return Profile{}, err
	}
	return p, nil
}

func tidy(field string, text *string, maxLength int) (err error) {
	*text, err = domain.CleanLine(field, *text, maxLength)
	return err
}

func choose(field string, answer *string, choices []string) error {
	folded := strings.TrimSpace(domain.Fold(*answer))
	*answer = cmp.Or(otherSpellings[folded], folded)
	if *answer == "" || slices.Contains(choices, *answer) {
		return nil
	}
	return domain.BadField(field, "api.notAChoice", "Choices", strings.Join(choices, ", "))
}

func checkEmail(email string) error {
	if email == "" {
		return nil
	}
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return domain.BadField("email", "refusal.badEmail")
	}
	return nil
}

func cleanInitial(initial *string) error {
	*initial = strings.TrimSuffix(*initial, ".")
	for i, r := range *initial {
		if (i == 0 && !unicode.IsLetter(r)) || (i > 0 && !unicode.IsMark(r)) {
			return domain.BadField("middleInitial", "refusal.badMiddleInitial")
		}
	}
	return nil
}

func checkBirthDate(date string, now time.Time) error {
	born, err := time.Parse(time.DateOnly, date)
	switch {
	case date == "":
		return nil
	case err != nil:
		return domain.BadField("birthDate", "refusal.badBirthDate")
	case born.Year() < earliestBirthYear || born.After(now):
		return domain.BadField("birthDate", "refusal.birthDateRange", "Year", earliestBirthYear)
	}
	return nil
}
