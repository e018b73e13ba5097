package match

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"parlor/domain"
)

// nameRegistry keeps a match's names unique, and holds the host's rules for them.
type nameRegistry struct {
	taken map[string]bool // by folded name
	// lastSuffix is the highest number given to each name, so that a join costs the same
	// however many players share its name.
	lastSuffix map[string]int // by stem
	generated  bool
	denyList   []string
	denyKeys   []string // the denyKey of each entry
}

func newNameRegistry() nameRegistry {
	return nameRegistry{taken: map[string]bool{}, lastSuffix: map[string]int{}}
}

// stem is the start of a name, folded: the part that is left whole even when the name
// is shortened to make room for a number.
func stem(name string) string {
	const longestSuffix = len(" 999999")
	return domain.Fold(shorten(name, domain.MaxNameLength-longestSuffix))
}

func shorten(name string, length int) string {
	if runes := []rune(name); len(runes) > length {
		return strings.TrimSpace(string(runes[:length]))
	}
	return name
}

func suffixText(n int) string { return " " + strconv.Itoa(n) }

func (r *nameRegistry) take(n Naming) {
	if n.Name == "" {
		return
	}
	r.taken[domain.Fold(n.Name)] = true
	if n.Suffix > 0 {
		key := stem(strings.TrimSuffix(n.Name, suffixText(n.Suffix)))
		r.lastSuffix[key] = max(r.lastSuffix[key], n.Suffix)
	}
}

func (r *nameRegistry) release(n Naming) {
	if n.Name != "" {
		delete(r.taken, domain.Fold(n.Name))
	}
}

func (r *nameRegistry) setRules(e *NamesRuled) {
	r.generated, r.denyList, r.denyKeys = e.Generated, nil, nil
	for entry := range strings.Lines(e.DenyList) {
		entry = strings.TrimSpace(entry)
		r.denyList, r.denyKeys = append(r.denyList, entry), append(r.denyKeys, denyKey(entry))
	}
}

// denyKey is the form in which names are compared with the deny list. It ignores case,
// accents, spacing, punctuation and digits written for letters.
func denyKey(text string) string {
	const disguises, letters = "013457@$!l", "oieastasii"
	bare := strings.Map(func(r rune) rune {
		if i := strings.IndexRune(disguises, r); i >= 0 {
			return rune(letters[i])
		}
		if unicode.IsSpace(r) || unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r) || unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(domain.Fold(text)))
	if bare == "" {
		return text
	}
	return bare
}

func (r *nameRegistry) denies(name string) bool {
	if len(r.denyKeys) == 0 {
		return false
	}
	bare := denyKey(name)
	return slices.ContainsFunc(r.denyKeys, func(entry string) bool { return strings.Contains(bare, entry) })
}

// assign turns what a player typed into the name that they get.
func (r *nameRegistry) assign(typed string, random *rand.Rand) (Naming, error) {
	if r.generated {
		return r.batch().unique(generatedName(random), true), nil
	}
	name, err := domain.CleanName("name", typed)
	if err != nil {
		return Naming{}, err
	}
	if r.denies(name) {
		return Naming{}, domain.BadField("name", "is not allowed in this game; please pick another")
	}
	return r.batch().unique(name, false), nil
}

// nameBatch gives out unique names within one decision. Deciding must not change the
// registry, so the batch remembers its own names.
type nameBatch struct {
	registry *nameRegistry
	given    nameRegistry
}

func (r *nameRegistry) batch() *nameBatch { return &nameBatch{registry: r, given: newNameRegistry()} }

func (b *nameBatch) unique(name string, generated bool) Naming {
	n := Naming{Name: name, Generated: generated}
	for folded := domain.Fold(name); b.registry.taken[folded] || b.given.taken[folded]; folded = domain.Fold(n.Name) {
		n.Suffix = max(n.Suffix, 1, b.registry.lastSuffix[stem(name)], b.given.lastSuffix[stem(name)]) + 1
		suffix := suffixText(n.Suffix)
		n.Name = shorten(name, domain.MaxNameLength-len(suffix)) + suffix
	}
	b.given.take(n)
	return n
}

func (m *Match) rename(c Rename, by Role, env domain.Env) ([]domain.Event, error) {
	seat, err := m.SeatNamed(c.Player)
	if err != nil {
		return nil, err
	}
	name, err := domain.CleanLine("name", c.Name, domain.MaxNameLength)
	if err != nil {
		return nil, err
	}
	if m.erased {
		return nil, domain.Refuse(domain.Gone, "this game's names were erased")
	}
	current, generated := seat.naming, name == ""
	switch {
	case generated && current.Generated, !generated && (current.Name == name || current.Name == name+suffixText(current.Suffix)):
		return nil, nil
	case generated:
		name = generatedName(env.Rand)
	case domain.Fold(name) == domain.Fold(current.Name):
		return []domain.Event{&PlayerRenamed{Player: seat.ID, By: by, Naming: Naming{Name: name}}}, nil
	}
	return []domain.Event{&PlayerRenamed{Player: seat.ID, By: by, Naming: m.names.batch().unique(name, generated)}}, nil
}

func (m *Match) ruleNames(c RuleNames, by Role, env domain.Env) ([]domain.Event, error) {
	if err := m.checkJoinable(env.Now); err != nil {
		return nil, err
	}
	entries, err := cleanDenyList(c.DenyList)
	if err != nil {
		return nil, err
	}
	if c.Generated == m.names.generated && slices.Equal(entries, m.names.denyList) {
		return nil, nil
	}
	ruled := &NamesRuled{Generated: c.Generated, DenyList: strings.Join(entries, "\n"), By: by}
	var ruledNames nameRegistry
	ruledNames.setRules(ruled)
	events, batch := []domain.Event{ruled}, m.names.batch()
	for _, s := range m.Seats {
		if !s.naming.Generated && s.naming.Name != "" && (c.Generated || ruledNames.denies(s.naming.Name)) {
			events = append(events, &PlayerRenamed{Player: s.ID, By: by, Naming: batch.unique(generatedName(env.Rand), true)})
		}
	}
	return events, nil
}

// cleanDenyList also splits at commas and tabs. Names are matched without
// them, so "goose, swan" as one entry would deny neither word.
func cleanDenyList(lines []string) ([]string, error) {
	var entries []string
	for text := range strings.FieldsFuncSeq(strings.Join(lines, "\n"), func(r rune) bool { return strings.ContainsRune("\r\n\t,;，、", r) }) {
		entry, err := domain.CleanLine("entry", text, domain.MaxNameLength)
		if err != nil {
			return nil, domain.BadField("denyList", "has a fault in %.40q: the %s", text, err)
		}
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	if len(entries) > maxDenyEntries {
		return nil, domain.BadField("denyList", "has %d entries; the most is %d", len(entries), maxDenyEntries)
	}
	return entries, nil
}
