package match

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"parlor/domain"
	"parlor/domain/deny"
)

// nameRegistry keeps a match's names unique, and holds the host's rules for them.
type nameRegistry struct {
	// taken counts, because a stored match may have seated look-alikes without a number.
	taken map[nameKey]int
	// lastSuffix is the highest number given to each name, so that a join costs the same
	// however many players share its name.
	lastSuffix map[string]int // by stem
	generated  bool
	denyList   []string
	wholeWords bool
	denied     *deny.List
	// clean applies the built-in list of offensive words too.
	clean bool
}

// nameKey is a name folded, or its skeleton. Two names clash if they share either.
type nameKey struct {
	text     string
	skeleton bool
}

func keysOf(name string) [2]nameKey {
	return [2]nameKey{{text: domain.Fold(name)}, {text: domain.Skeleton(name), skeleton: true}}
}

func newNameRegistry() nameRegistry {
	return nameRegistry{taken: map[nameKey]int{}, lastSuffix: map[string]int{}}
}

// stem is the start of a name, folded: the part that is left whole even when the name
// is shortened to make room for a number.
func stem(name string) string {
	const longestSuffix = len(" 999999")
	return domain.Skeleton(domain.Fold(shorten(name, domain.MaxNameLength-longestSuffix)))
}

func shorten(name string, length int) string {
	if runes := []rune(name); len(runes) > length {
		return strings.TrimSpace(string(runes[:length]))
	}
	return name
}

func suffixText(n int) string { return " " + strconv.Itoa(n) }

// typed is the name without its number.
func (n Naming) typed() string {
	if n.Suffix == 0 {
		return n.Name
	}
	return strings.TrimSuffix(n.Name, suffixText(n.Suffix))
}

func (r *nameRegistry) take(n Naming) {
	if n.Name == "" {
		return
	}
	for _, key := range keysOf(n.Name) {
		r.taken[key]++
	}
	if n.Suffix > 0 {
		key := stem(n.typed())
		r.lastSuffix[key] = max(r.lastSuffix[key], n.Suffix)
	}
}

func (r *nameRegistry) release(n Naming) {
	if n.Name == "" {
		return
	}
	for _, key := range keysOf(n.Name) {
		if r.taken[key]--; r.taken[key] <= 0 {
			delete(r.taken, key)
		}
	}
}

func (r *nameRegistry) setRules(e *NamesRuled) {
	r.generated, r.wholeWords, r.clean, r.denyList = e.Generated, e.WholeWords, e.Clean, nil
	for entry := range strings.Lines(e.DenyList) {
		r.denyList = append(r.denyList, strings.TrimSpace(entry))
	}
	r.denied = deny.New(r.denyList, e.WholeWords)
}

// assignName turns what a player typed into the name that they get.
func (m *Match) assignName(typed string, random *rand.Rand) (Naming, error) {
	if m.names.generated {
		return m.names.batch().unique(generatedName(random), true), nil
	}
	name, err := m.checkName(typed)
	if err != nil {
		return Naming{}, err
	}
	return m.names.batch().unique(name, false), nil
}

// checkName tidies a name that a player typed, or refuses it.
func (m *Match) checkName(typed string) (string, error) {
	name, err := domain.CleanName("name", typed)
	if err == nil && (m.names.denied.Denies(name) || m.names.clean && deny.Offensive(name, m.Language())) {
		return "", domain.BadField("name", "is not allowed in this game; please pick another")
	}
	return name, err
}

// nameBatch gives out unique names within one decision. Deciding must not change the
// registry, so the batch remembers its own names.
type nameBatch struct {
	registry *nameRegistry
	given    nameRegistry
	// freed are the keys of a name that the decision gives up.
	freed [2]nameKey
}

func (b *nameBatch) taken(name string) bool {
	for i, key := range keysOf(name) {
		if holders := b.registry.taken[key] + b.given.taken[key]; holders > 1 || holders == 1 && key != b.freed[i] {
			return true
		}
	}
	return false
}

func (r *nameRegistry) batch() *nameBatch { return &nameBatch{registry: r, given: newNameRegistry()} }

func (b *nameBatch) unique(name string, generated bool) Naming {
	n := Naming{Name: name, Generated: generated}
	for b.taken(n.Name) {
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
	return m.giveName(seat, name, by, env), nil
}

// giveName makes up a name in place of an empty one.
func (m *Match) giveName(seat *Seat, name string, by Role, env domain.Env) []domain.Event {
	current, generated := seat.naming, name == ""
	switch {
	case generated && current.Generated, !generated && (current.Name == name || current.Name == name+suffixText(current.Suffix)):
		return nil
	case generated:
		name = generatedName(env.Rand)
	}
	// The seat's own name is no obstacle to another spelling of it.
	batch := m.names.batch()
	if !seat.left {
		batch.freed = keysOf(current.Name)
	}
	return []domain.Event{&PlayerRenamed{Player: seat.ID, By: by, Naming: batch.unique(name, generated)}}
}

// CheckRenameSelf refuses a seat whose player may not change their name.
func (m *Match) CheckRenameSelf(seat *Seat) error { return cmp.Or(m.InLobby(), m.CheckOwnName(seat)) }

// CheckOwnName refuses a seat whose player may not change their name even in a lobby.
func (m *Match) CheckOwnName(seat *Seat) error {
	switch {
	case m.names.generated:
		return domain.Refuse(domain.Forbidden, "in this game everyone has a made-up name")
	case seat.nameFixed:
		return domain.Refuse(domain.Forbidden, "the host gave you this name, so only the host can change it")
	case seat.ownRenames >= maxOwnRenames:
		return domain.Refuse(domain.Conflict, "you can change your name %d times; ask the host to change it again", maxOwnRenames)
	}
	return nil
}

func (m *Match) renameSelf(c RenameSelf, env domain.Env) ([]domain.Event, error) {
	seat, err := m.AsPlayer(env.By)
	if err != nil {
		return nil, err
	}
	name, err := m.checkName(c.Name)
	if err != nil {
		return nil, err
	}
	if events := m.giveName(seat, name, ByPlayer, env); len(events) > 0 {
		return events, m.CheckRenameSelf(seat)
	}
	return nil, nil
}

func (m *Match) ruleNames(c RuleNames, by Role, env domain.Env) ([]domain.Event, error) {
	if err := m.checkJoinable(env.Now); err != nil {
		return nil, err
	}
	ruled, seats, err := m.judgeNames(c)
	if ruled == nil {
		return nil, err
	}
	ruled.By = by
	events, batch := []domain.Event{ruled}, m.names.batch()
	for _, s := range seats {
		events = append(events, &PlayerRenamed{Player: s.ID, By: by, Naming: batch.unique(generatedName(env.Rand), true)})
	}
	return events, nil
}

// PreviewNames lists for the host the seats that RuleNames would rename.
func (m *Match) PreviewNames(v domain.Viewer, c RuleNames) ([]*Seat, error) {
	if _, err := m.AsModerator(v); err != nil {
		return nil, err
	}
	_, seats, err := m.judgeNames(c)
	return seats, err
}

// judgeNames returns new rules and the seats that break them, or nil if nothing changes.
func (m *Match) judgeNames(c RuleNames) (*NamesRuled, []*Seat, error) {
	if c.OnlyClean {
		c.Generated, c.WholeWords, c.DenyList = m.names.generated, m.names.wholeWords, m.names.denyList
	}
	entries, err := cleanDenyList(c.DenyList)
	clean := m.names.clean
	if c.Clean != nil {
		clean = *c.Clean
	}
	same := c.Generated == m.names.generated && c.WholeWords == m.names.wholeWords && clean == m.names.clean
	if err != nil || same && slices.Equal(entries, m.names.denyList) {
		return nil, nil, err
	}
	denied := deny.New(entries, c.WholeWords)
	var seats []*Seat
	for _, s := range m.Seats {
		if s.naming.Generated || s.naming.Name == "" {
			continue
		}
		// The built-in list does not overrule a name that the host or their list gave.
		if name := s.naming.typed(); c.Generated || denied.Denies(name) || clean && !s.nameFixed && deny.Offensive(name, m.Language()) {
			seats = append(seats, s)
		}
	}
	return &NamesRuled{Generated: c.Generated, WholeWords: c.WholeWords, Clean: clean, DenyList: strings.Join(entries, "\n")}, seats, nil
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
