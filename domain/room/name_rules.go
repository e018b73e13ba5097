package room

import (
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/deny"
)

// NameRules say which names a room accepts.
type NameRules struct {
	// Generated gives everyone a made-up name.
	Generated bool
	// DenyList is never changed in place, because copies of the rules share it.
	DenyList []string
	// WholeWords finds an entry only as whole words, unless it has a * at that end.
	WholeWords bool
	// Clean applies the built-in list of offensive words too.
	Clean bool
}

func (n NameRules) equal(other NameRules) bool {
	return n.Generated == other.Generated &&
		n.WholeWords == other.WholeWords &&
		n.Clean == other.Clean &&
		slices.Equal(n.DenyList, other.DenyList)
}

// RuleNames sets which names are accepted, and replaces those that are not. A moderator may send it.
type RuleNames struct {
	domain.IsCommand
	Generated  bool
	DenyList   []string
	WholeWords bool
	// Clean turns the built-in list of offensive words on or off. Nil leaves it as it is.
	Clean *bool
	// Changes, if set, stands in place of Generated, DenyList and WholeWords.
	Changes *NameChanges
}

// NameChanges are what someone changed in the rules that they were shown. The rest
// stays as it is now, so that they undo nothing that another has done meanwhile.
type NameChanges struct {
	Generated  *bool
	WholeWords *bool
	// DenyList is what they made of DenyListWas.
	DenyList    []string
	DenyListWas []string
}

func (c NameChanges) applyTo(rules NameRules) (NameRules, error) {
	list, err := c.merge(rules.DenyList)
	if err != nil {
		return NameRules{}, err
	}
	if c.Generated != nil {
		rules.Generated = *c.Generated
	}
	switch {
	case c.WholeWords != nil:
		rules.WholeWords = *c.WholeWords
	case len(rules.DenyList) == 0 && len(list) > 0:
		rules.WholeWords = true // A new list starts out with the rule that denies the fewest names.
	}
	rules.DenyList = list
	return rules, nil
}

// merge takes the entries that were deleted out of a list, and adds the new ones.
func (c NameChanges) merge(current []string) ([]string, error) {
	after, err := cleanDenyList(c.DenyList)
	if err != nil {
		return nil, err
	}
	before, err := cleanDenyList(c.DenyListWas)
	if err != nil {
		return nil, err
	}
	deleted := func(entry string) bool { return slices.Contains(before, entry) && !slices.Contains(after, entry) }
	merged := slices.DeleteFunc(slices.Clone(current), deleted)
	for _, entry := range after {
		if !slices.Contains(before, entry) && !slices.Contains(merged, entry) {
			merged = append(merged, entry)
		}
	}
	return cleanDenyList(merged)
}

func (c RuleNames) decide(q request) ([]domain.Event, error) {
	by, err := q.moderatorWhileJoinable()
	if err != nil {
		return nil, err
	}
	rules, err := c.patch(q.settings.Names)
	if err != nil || rules.equal(q.settings.Names) {
		return nil, err
	}
	events := []domain.Event{&NamesRuled{
		Generated:  rules.Generated,
		WholeWords: rules.WholeWords,
		Clean:      rules.Clean,
		DenyList:   strings.Join(rules.DenyList, "\n"),
		By:         by,
	}}
	batch := q.names.batch()
	for _, p := range q.peopleWhoBreak(rules) {
		naming := batch.unique(generatedName(q.Rand), true)
		events = append(events, &PlayerRenamed{Player: p.ID, By: by, Naming: naming})
	}
	return events, nil
}

// patch returns the rules with the command's changes.
func (c RuleNames) patch(rules NameRules) (NameRules, error) {
	if c.Clean != nil {
		rules.Clean = *c.Clean
	}
	if c.Changes != nil {
		return c.Changes.applyTo(rules)
	}
	entries, err := cleanDenyList(c.DenyList)
	if err != nil {
		return NameRules{}, err
	}
	return NameRules{Generated: c.Generated, DenyList: entries, WholeWords: c.WholeWords, Clean: rules.Clean}, nil
}

// PreviewNames lists the people whom the command would rename.
func (m Moderator) PreviewNames(c RuleNames) ([]*Person, error) {
	rules, err := c.patch(m.room.settings.Names)
	if err != nil || rules.equal(m.room.settings.Names) {
		return nil, err
	}
	return m.room.peopleWhoBreak(rules), nil
}

// peopleWhoBreak lists the people whose names break some rules, those who have gone included.
func (r *Room) peopleWhoBreak(rules NameRules) []*Person {
	denied := deny.New(rules.DenyList, rules.WholeWords)
	var found []*Person
	for _, p := range r.people.list {
		if p.naming.Generated || p.Name() == "" {
			continue
		}
		name := p.naming.typed()
		// The built-in list does not overrule a name that the host or their list gave.
		offensive := rules.Clean && !p.nameFixed && deny.Offensive(name, r.settings.Tag())
		if rules.Generated || offensive || denied.Denies(name) {
			found = append(found, p)
		}
	}
	return found
}

// cleanDenyList also splits at commas and tabs. Names are matched without
// them, so "goose, swan" as one entry would deny neither word.
func cleanDenyList(lines []string) ([]string, error) {
	isSeparator := func(r rune) bool { return strings.ContainsRune("\r\n\t,;，、", r) }
	var entries []string
	for text := range strings.FieldsFuncSeq(strings.Join(lines, "\n"), isSeparator) {
		entry, err := domain.CleanLine("entry", text, domain.MaxNameLength)
		if err != nil {
			return nil, domain.BadField("denyList", "refusal.badDenyEntry", "Entry", domain.Quote(text), "Cause", err)
		}
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	if len(entries) > maxDenyEntries {
		return nil, domain.BadField("denyList", "refusal.tooManyDenyEntries", "Number", len(entries), "Most", maxDenyEntries)
	}
	return entries, nil
}

// NamesRuled sets which names the room accepts.
type NamesRuled struct {
	Generated  bool `json:"generated"`
	WholeWords bool `json:"wholeWords,omitempty"`
	Clean      bool `json:"cleanNames,omitempty"`
	By         Role `json:"by"`
	// DenyList has one entry a line, because the vault holds text.
	DenyList string `json:"-"`
}

func (*NamesRuled) EventType() string  { return "NamesRuled" }
func (e *NamesRuled) Disclosed() Event { return e }
func (*NamesRuled) audit(*Room) error  { return nil }

func (e *NamesRuled) Vault() (string, map[string]*string) {
	return ownSubject, map[string]*string{"denyList": &e.DenyList}
}

func (e *NamesRuled) apply(r *Room) {
	r.names.denied = deny.New(r.settings.Names.DenyList, e.WholeWords)
}

func (e *NamesRuled) rules() NameRules {
	rules := NameRules{Generated: e.Generated, WholeWords: e.WholeWords, Clean: e.Clean}
	for entry := range strings.Lines(e.DenyList) {
		rules.DenyList = append(rules.DenyList, strings.TrimSpace(entry))
	}
	return rules
}
