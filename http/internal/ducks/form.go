package ducks

import (
	"fmt"
	"iter"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
)

// optionsForm is Ducks' part of the hosting form.
type optionsForm struct {
	Prizes       prizeForm
	Pace         paceForm
	OnePrizeEach bool
	// Open unfolds the timing, which is not the usual one or was refused.
	Open bool
}

func options(_ echo.Context, form url.Values, _ *domain.Refusal) templates.Page {
	pace := typedPace(form)
	data := optionsForm{
		Prizes:       newPrizeForm(typedPrizes(form)),
		Pace:         pace,
		OnePrizeEach: form.Has("onePrizeEach"),
		Open:         form.Has("onePrizeEach") || !maps.Equal(pace, newPaceForm(ducks.DefaultPace)),
	}
	return templates.Page{
		Body:    templates.Part{Name: "ducks-options", Data: data},
		Styles:  []string{"ducks/create.css"},
		Scripts: []string{"ducks/prizes.js"},
	}
}

// planForm is Ducks' part of the form for the next match.
type planForm struct {
	// Prizes is nil if the next match keeps this one's.
	Prizes       *prizeForm
	OnePrizeEach bool
}

func planFields(v lobby.Visit) templates.Part {
	game := v.Game.(*ducks.Game)
	data := planForm{OnePrizeEach: game.Room.OnePrizeEach()}
	if !game.KeepsPrizes() {
		data.Prizes = new(newPrizeForm(nil))
	}
	return templates.Part{Name: "ducks-plan", Data: data}
}

// paceForm has the text of each field of a pace, by its name in JSON, as it was
// saved or last typed. A box that is not ticked has "".
type paceForm map[string]string

const ticked = "on"

// paceFields yields the fields of a pace, which are numbers and booleans, by their names in JSON.
func paceFields(pace *ducks.Pace) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for field, value := range reflect.ValueOf(pace).Elem().Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && !yield(name, value) {
				return
			}
		}
	}
}

func newPaceForm(pace ducks.Pace) paceForm {
	f := paceForm{}
	for name, value := range paceFields(&pace) {
		switch {
		case value.CanInt():
			f[name] = strconv.FormatInt(value.Int(), 10)
		case value.Bool():
			f[name] = ticked
		default:
			f[name] = ""
		}
	}
	return f
}

// typedPace is what a form was sent with. A number that was left blank is the usual one.
func typedPace(form url.Values) paceForm {
	f := newPaceForm(ducks.DefaultPace)
	for name, value := range paceFields(&ducks.Pace{}) {
		switch {
		case value.CanInt() && form.Get(name) != "":
			f[name] = form.Get(name)
		case !value.CanInt() && form.Has(name):
			f[name] = ticked
		}
	}
	return f
}

// parsePace refuses a text that is not a number. The game checks the limits.
func parsePace(form url.Values) (ducks.Pace, error) {
	pace := ducks.DefaultPace
	for name, value := range paceFields(&pace) {
		if !value.CanInt() {
			value.SetBool(form.Has(name))
			continue
		}
		number, err := web.Number(name, form.Get(name), int(value.Int()))
		if err != nil {
			return ducks.Pace{}, err
		}
		value.SetInt(int64(number))
	}
	return pace, nil
}

// Slots are the time slots on offer, in seconds, with any other that was set through the API.
func (f paceForm) Slots() []span {
	slots := []span{60, 120, 180, 240, 300, 420, 600, 900, 1200, 1800, 3600, 7200}
	own, err := strconv.Atoi(f["finishWithinSeconds"])
	if err == nil && own > 0 {
		slots = append(slots, span(own))
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// span is a number of seconds.
type span int

// Clock writes it as minutes and seconds.
func (s span) Clock() string { return fmt.Sprintf("%d:%02d", s/60, s%60) }

// Minutes rounds up.
func (s span) Minutes() int { return (int(s) + 59) / 60 }

// Whole reports whether it is a whole number of minutes.
func (s span) Whole() bool { return s%60 == 0 }
