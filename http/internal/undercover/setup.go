package undercover

import (
	"cmp"
	"crypto/rand"
	"net/http"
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
	if d.Size > 0 {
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

// Timers lists the usual lengths of a timer, and the present one.
func (settingsForm) Timers(present int) []int {
	seconds := []int{0, 15, 30, 45, 60, 90, 120, 180, present}
	slices.Sort(seconds)
	return slices.Compact(seconds)
}

// setupForm is the form that creates a game of Undercover, as it was last sent.
type setupForm struct {
	Settings settingsForm
	Words    undercover.Words
	Name     string
	HostName string
	// Names are the players on one phone, as they were typed.
	Names   string
	Key     string
	MayHost bool
	Refusal *domain.Refusal
	title   string
}

// blankSetup is the data of a blank "undercover-setup" template.
func (s *server) blankSetup(c echo.Context) setupForm {
	f := setupForm{Key: rand.Text(), MayHost: s.MayHost(c), title: web.Say(c, "undercover.setupTitle")}
	f.Settings.Deck = words.DeckFor(web.Language(c).Tag)
	return f
}

func (f setupForm) page(refusal *domain.Refusal) templates.Page {
	f.Refusal = refusal
	return f.as("undercover-new")
}

func (f setupForm) as(template string) templates.Page {
	return templates.Page{
		Title:   f.title,
		Body:    templates.Part{Name: template, Data: f},
		Styles:  []string{"undercover/play.css", "undercover/host.css"},
		Scripts: []string{"undercover/host.js"},
	}
}

func (s *server) showSetup(c echo.Context) (templates.Page, error) {
	return s.blankSetup(c).page(nil), nil
}

func (s *server) createFromSetup(c echo.Context) error {
	form, err := web.ReadForm(c)
	if err != nil {
		return err
	}
	setup := s.blankSetup(c)
	if err := setup.fill(form); err != nil {
		return s.RenderRefused(c, err, setup.page)
	}
	id, err := s.openRoom(c, setup, form)
	if err != nil {
		return s.RenderRefused(c, err, setup.page)
	}
	if form.Has("ownPairs") {
		return c.Redirect(http.StatusSeeOther, "/play/"+id+"#own-deck")
	}
	return c.Redirect(http.StatusSeeOther, "/play/"+id)
}

func (f *setupForm) fill(form url.Values) error {
	f.Name = form.Get("name")
	f.HostName = form.Get("yourName")
	f.Names = form.Get("names")
	f.Words = undercover.Words{Normal: form.Get("normal"), Undercover: form.Get("undercover")}
	return fillSettings(&f.Settings.Settings, form)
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

// openRoom creates the match, seats a playing host, and gives the browser both cookies.
func (s *server) openRoom(c echo.Context, f setupForm, form url.Values) (string, error) {
	chosen := f.Settings.Settings
	body := &request{
		MatchFields:  lobby.MatchFields{Name: cmp.Or(strings.TrimSpace(f.Name), web.Say(c, "undercover.defaultName"))},
		choiceFields: choiceFields{Settings: chosen},
	}
	var name string
	switch {
	case chosen.OnePhone:
		body.Names = splitNames(f.Names)
		body.Lobby = form.Has("ownPairs")
	case !chosen.Judge:
		cleaned, err := domain.CleanLine("yourName", f.HostName, domain.MaxNameLength)
		if err != nil {
			return "", err
		}
		name = cleaned
	case strings.TrimSpace(f.Words.Normal+f.Words.Undercover) != "":
		body.Words = &f.Words
	}
	made, err := s.CreateAsHost(c, undercover.Kind.Name, body, form)
	if err != nil {
		return "", err
	}
	if name != "" {
		s.SeatHost(c, made, name, form)
	}
	return made.ID, nil
}
