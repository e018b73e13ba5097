package undercover

import (
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// settingsForm fills in the fields that the setup form and the lobby share.
type settingsForm struct {
	undercover.Settings
	// Own is the host's own deck, whether it is in use or not.
	Own deckChoice
}

// deckChoice is a deck to choose, with its categories.
type deckChoice struct {
	ID         string
	Size       int
	Categories []string
}

// chineseCategories has the English names of the Chinese deck's categories, which messages go by.
var chineseCategories = map[string]string{
	"人物":   "Characters",
	"出行":   "Travel",
	"动物":   "Animals",
	"地点":   "Places",
	"文体":   "Arts and sports",
	"日用品":  "Things",
	"水果蔬菜": "Fruit and vegetables",
	"生活":   "Everyday life",
	"自然":   "Nature",
	"食物":   "Food",
	"饮料":   "Drinks",
}

// MessageOf is the id of a category's name. Those of the host's own deck have none.
func (d deckChoice) MessageOf(category string) string {
	isOwn := d.Size > 0 // Only the host's own deck is shown with its size.
	if isOwn {
		return ""
	}
	name := cmp.Or(chineseCategories[category], category)
	return "undercover.category." + strings.ReplaceAll(strings.ToLower(name), " ", "-")
}

// Decks lists the built-in decks, and then the host's own if there is one.
func (f settingsForm) Decks() []deckChoice {
	var decks []deckChoice
	for _, deck := range words.Decks() {
		decks = append(decks, deckChoice{ID: deck.ID, Categories: undercover.CategoriesIn(deck.Pairs)})
	}
	if f.Own.Size > 0 {
		decks = append(decks, f.Own)
	}
	return decks
}

// Counts lists the numbers of undercovers to choose from.
func (settingsForm) Counts() []int {
	counts := make([]int, undercover.MaxUndercovers)
	for i := range counts {
		counts[i] = i + 1
	}
	return counts
}

// Timers lists the usual lengths of a timer, and the chosen one.
func (settingsForm) Timers(chosen int) []int {
	seconds := []int{0, 15, 30, 45, 60, 90, 120, 180, chosen}
	slices.Sort(seconds)
	return slices.Compact(seconds)
}

// setupForm is Undercover's part of the hosting form, as it was last sent.
type setupForm struct {
	Settings settingsForm
	Words    undercover.Words
	HostName string
	// Names are the players on one phone, as they were typed.
	Names    string
	OwnPairs bool
	// Open unfolds the further options, one of which was refused.
	Open bool
}

// foldedFields are those under the further options.
var foldedFields = []string{"undercovers", "turnSeconds", "voteSeconds", "deck", "categories"}

func options(c echo.Context, form url.Values, refusal *domain.Refusal) templates.Page {
	f := setupForm{
		Words:    typedWords(form),
		HostName: form.Get("yourName"),
		Names:    form.Get("names"),
		OwnPairs: form.Has("ownPairs"),
		Open:     refusal != nil && slices.Contains(foldedFields, refusal.Field),
	}
	_ = fillSettings(&f.Settings.Settings, form) // The refusal has named any fault.
	f.Settings.Deck = cmp.Or(f.Settings.Deck, words.DeckFor(web.Language(c).Tag))
	return templates.Page{
		Body:    templates.Part{Name: "undercover-options", Data: f},
		Styles:  []string{"undercover/play.css", "undercover/host.css"},
		Scripts: []string{"undercover/host.js"},
	}
}

func typedWords(form url.Values) undercover.Words {
	return undercover.Words{Normal: form.Get("normal"), Undercover: form.Get("undercover")}
}

// fillSettings sets each setting from the form's field that has its JSON name. It goes on
// after a fault, so that the refused form comes back with all that the host chose.
func fillSettings(settings *undercover.Settings, form url.Values) error {
	var firstErr error
	for field, value := range reflect.ValueOf(settings).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch value.Kind() {
		case reflect.Bool:
			value.SetBool(form.Get(name) == "true")
		case reflect.Int:
			// The lobby sends the same fields as JSON, so "recommended" has the value null.
			number, err := web.Number(name, strings.TrimPrefix(form.Get(name), "null"), 0)
			value.SetInt(int64(number))
			firstErr = cmp.Or(firstErr, err)
		case reflect.Slice:
			value.Set(reflect.ValueOf(form[name]))
		case reflect.String:
			value.SetString(form.Get(name))
		default: // The blank field that names the schema.
		}
	}
	return firstErr
}

// splitNames takes names on lines of their own, or between commas.
func splitNames(typed string) []string {
	names := []string{}
	for name := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune("\r\n\t,;，、،", r) }) {
		if strings.TrimSpace(name) != "" {
			names = append(names, name)
		}
	}
	return names
}

// Fill implements lobby.FormRequest.
func (r *request) Fill(form url.Values) error {
	if err := fillSettings(&r.Settings, form); err != nil {
		return err
	}
	typed := typedWords(form)
	switch {
	case r.OnePhone:
		r.Names = splitNames(form.Get("names"))
		r.Lobby = form.Has("ownPairs")
	case r.Judge && strings.TrimSpace(typed.Normal+typed.Undercover) != "":
		r.Words = &typed
	}
	_, err := playingHost(form)
	return err
}

// playingHost is the name under which the host takes a seat, or empty.
func playingHost(form url.Values) (string, error) {
	if form.Get("onePhone") == "true" || form.Get("judge") == "true" {
		return "", nil
	}
	return domain.CleanLine("yourName", form.Get("yourName"), domain.MaxNameLength)
}

// land follows the hosting form. It seats a host who plays, and leads to the player's page, which has the host's controls too.
func (s *server) land(c echo.Context, made lobby.Created, form url.Values) string {
	name, _ := playingHost(form) // Fill has checked it.
	if name != "" {
		s.SeatHost(c, made, name, form)
	}
	if form.Has("ownPairs") {
		return "/play/" + made.ID + "#own-deck"
	}
	return "/play/" + made.ID
}
