package undercover

import (
	"encoding/json"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/undercover/words"
)

// Categories are the names of some categories, one on each line, so that
// Settings can be compared. In JSON they are a list.
type Categories string

// CategoriesOf joins names.
func CategoriesOf(names ...string) Categories { return Categories(strings.Join(names, "\n")) }

// Names lists the categories.
func (c Categories) Names() []string {
	return strings.FieldsFunc(string(c), func(r rune) bool { return r == '\n' })
}

// Has reports whether a category is one of these.
func (c Categories) Has(name string) bool { return slices.Contains(c.Names(), name) }

// MarshalJSON implements json.Marshaler.
func (c Categories) MarshalJSON() ([]byte, error) { return json.Marshal(c.Names()) }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Categories) UnmarshalJSON(data []byte) error {
	var names []string
	if json.Unmarshal(data, &names) != nil || slices.Contains(names, "") {
		return domain.BadField("categories", "must be a list of names, or an empty list for all")
	}
	*c = CategoriesOf(names...)
	return nil
}

// CategoriesChosen replaces the categories that are dealt first. It is apart from
// SettingsChosen because a host's own categories are texts to be erased.
type CategoriesChosen struct {
	Count int    `json:"count"`
	Names string `json:"-"`
}

// CategoriesIn lists the first MaxCategories categories of some pairs, sorted.
func CategoriesIn(pairs []words.Pair) []string {
	var names []string
	for _, pair := range pairs {
		if pair.Category != "" && len(names) < MaxCategories && !slices.Contains(names, pair.Category) {
			names = append(names, pair.Category)
		}
	}
	slices.Sort(names)
	return names
}

// OwnCategories gives the host the categories of their own deck.
func (g *Game) OwnCategories(v domain.Viewer) []string {
	if !g.Identify(v).Runs() {
		return nil
	}
	return CategoriesIn(g.deck.pairs())
}

// cleanCategories spells categories as the deck does. A new one that the deck
// lacks is refused, and one that was chosen for another deck is dropped.
func (g *Game) cleanCategories(s Settings, own Deck) (Categories, error) {
	if s.Categories == "" {
		return "", nil
	}
	known := CategoriesIn(pairsOf(s.Deck, own))
	var chosen []string
	for _, name := range s.Categories.Names() {
		folded := domain.Fold(strings.TrimSpace(name))
		if i := slices.IndexFunc(known, func(k string) bool { return domain.Fold(k) == folded }); i >= 0 {
			chosen = append(chosen, known[i])
		} else if !g.settings.Categories.Has(name) {
			return "", domain.BadField("categories", "has %.40q, which is not a category of this deck", name)
		}
	}
	slices.Sort(chosen)
	return CategoriesOf(slices.Compact(chosen)...), nil
}

// settingsEvents turn the settings before into those after.
func settingsEvents(before Settings, after SettingsChosen) []domain.Event {
	var events []domain.Event
	categories := after.Categories
	changed := categories != before.Categories
	if before.Categories, after.Categories = "", ""; after.Settings != before {
		events = append(events, &after)
	}
	if changed {
		events = append(events, &CategoriesChosen{Count: len(categories.Names()), Names: string(categories)})
	}
	return events
}
