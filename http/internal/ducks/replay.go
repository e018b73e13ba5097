package ducks

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/prose"
	"parlor/http/internal/web"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/index"
	"parlor/projections/replay"
	"parlor/templates"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

// search is the replay's answer to "What happened to…?".
type search struct {
	ID, Search string
	Found      match.Roster
	Story      *ducksproj.Story
}

func review(c echo.Context, h *replay.History) (r web.Review, err error) {
	data := &search{ID: c.Param("id")}
	if data.Search, err = domain.CleanLine("search", c.QueryParam("search"), index.MaxSearchLength); err != nil {
		return r, err
	}
	data.Found = h.Find(data.Search)
	r = web.Review{
		Above: templates.Part{Name: "ducks-find", Data: data}, Below: templates.Part{Name: "replay-chart", Data: survivalChart(ducksproj.Survival(h))},
		Styles: []string{"ducks/replay.css"}, Searchable: true, Found: data.Found.Players, Player: c.QueryParam("playerId"),
	}
	if r.Player == "" && len(r.Found) > 0 && (len(r.Found) == 1 || isExactly(r.Found[0], data.Search)) {
		r.Player = r.Found[0].PlayerID
	}
	if r.Player == "" {
		return r, nil
	}
	story, err := ducksproj.StoryOf(h, r.Player, locale.English.Say)
	data.Story, r.Opening = &story, story.FateVersion
	if !slices.Contains(r.Found, story.SeatView) {
		r.Found = append([]match.SeatView{story.SeatView}, r.Found...)
	}
	return r, err
}

// isExactly reports whether a search is a player's whole name or reference.
func isExactly(player match.SeatView, search string) bool {
	key := domain.SearchKey(search)
	return key == domain.SearchKey(player.Name) || key == domain.SearchKey(player.Reference)
}

func survivalChart(curve []ducksproj.Survivors) template.HTML {
	if len(curve) == 0 {
		return ""
	}
	labels, alive := make([]string, len(curve)), make([]float64, len(curve))
	for i, point := range curve {
		labels[i], alive[i] = strconv.Itoa(point.Round), float64(point.Alive)
	}
	labels[0] = "Start"
	first := prose.Number(curve[0].Alive)
	last := prose.Number(curve[len(curve)-1].Alive)
	return chart.Line{
		Title: "Survival", Axis: "Round", Labels: labels, Series: []chart.Series{{Name: "Still standing", Tone: chart.Duck, Values: alive}},
		Summary: fmt.Sprintf("Players still standing after each round: from %s down to %s.", first, last),
	}.HTML(locale.English)
}
