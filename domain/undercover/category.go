package undercover

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/undercover/words"
)

// Categories are the names of some categories. The list is never changed in place, because views share it.
type Categories []string

// Has reports whether a category is one of these.
func (c Categories) Has(name string) bool { return slices.Contains(c, name) }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Categories) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil // A patch's null leaves them as they are.
	}
	var names []string
	if json.Unmarshal(data, &names) != nil || slices.Contains(names, "") {
		return domain.BadField("categories", "api.badCategories")
	}
	*c = names
	return nil
}

// CategoriesChosen replaces the categories that are dealt first. It is apart from
// SettingsChosen because a host's own categories are texts to be erased.
type CategoriesChosen struct {
	Count int `json:"count"`
	// Names has one on each line, because the vault holds text.
	Names string `json:"-"`
}

// Categories lists the names.
func (e *CategoriesChosen) Categories() Categories {
	if e.Names == "" {
		return nil
	}
	return strings.Split(e.Names, "\n")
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
	if len(s.Categories) == 0 {
		return nil, nil
	}
	known := CategoriesIn(pairsOf(s.Deck, own))
	var chosen []string
	for _, name := range s.Categories {
		folded := domain.Fold(strings.TrimSpace(name))
		i := slices.IndexFunc(known, func(k string) bool { return domain.Fold(k) == folded })
		if i >= 0 {
			chosen = append(chosen, known[i])
		} else if !g.settings.Categories.Has(name) {
			return nil, domain.BadField("categories", "refusal.unknownCategory", "Text", domain.Quote(name))
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// settingsEvents turn the settings before into those after.
func settingsEvents(before Settings, after SettingsChosen) []domain.Event {
	var events []domain.Event
	categories := after.Categories
	sameCategories := slices.Equal(categories, before.Categories)
	before.Categories = nil
	after.Categories = nil
	if !reflect.DeepEqual(after.Settings, before) {
		events = append(events, &after)
	}
	if !sameCategories {
		events = append(events, &CategoriesChosen{Count: len(categories), Names: strings.Join(categories, "\n")})
	}
	return events
}
