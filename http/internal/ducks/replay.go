package ducks

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/prose"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/index"
	"parlor/projections/replay"
	"parlor/templates"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

func (a *area) replayRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "GET " + lobby.MatchPath + "/story",
			Access:  web.Host | web.Admin,
			Summary: "One player's match of Ducks",
			Params:  web.MatchID,
			Query:   storyQuery{},
			Handler: web.Read(a.story),
		},
	}
}

type storyQuery struct {
	PlayerID string `json:"playerId" jsonschema:"required"`
}

func (a *area) story(c echo.Context) (ducksproj.Story, error) {
	player := c.QueryParam("playerId")
	history, err := a.site.HistoryOf(c, a.matches.Viewer(c), player)
	if err != nil {
		return ducksproj.Story{}, err
	}
	return replay.Read(history, func(h *replay.History) (ducksproj.Story, error) {
		return ducksproj.StoryOf(h, player, locale.English.Say)
	})
}

// search is the replay's answer to "What happened to…?".
type search struct {
	ID     string
	Search string
	Found  match.Roster
	Story  *ducksproj.Story
}

// Matches introduces the list of those whom the search has found.
func (s *search) Matches() string {
	found := prose.Count(s.Found.Total, "player") + " match"
	if s.Found.Total > len(s.Found.Players) {
		return found + "; type more of the name to narrow it down:"
	}
	return found + ":"
}

// DrawTold says what decided the player's place.
func (s *search) DrawTold() string {
	draw := s.Story.Draw
	var idle string
	if draw.Idle && draw.Rank > 1 {
		idle = "This player never chose, and so ranks below all who did. "
	}
	if draw.Tied == 1 {
		return idle + "No draw was needed for this place."
	}
	how := "went out alike"
	if draw.Alive {
		how = "were still in"
	}
	place := locale.English.Ordinal(draw.Place)
	return idle + fmt.Sprintf("%s players %s, and the draw put this one %s among them.", prose.Number(draw.Tied), how, place)
}

func review(c echo.Context, h *replay.History) (web.Review, error) {
	typed, err := domain.CleanLine("search", c.QueryParam("search"), index.MaxSearchLength)
	if err != nil {
		return web.Review{}, err
	}
	data := &search{ID: c.Param("id"), Search: typed, Found: h.Find(typed)}
	r := web.Review{
		Above:      templates.Part{Name: "ducks-find", Data: data},
		Below:      templates.Part{Name: "replay-chart", Data: survivalChart(ducksproj.Survival(h))},
		Styles:     []string{"ducks/replay.css"},
		Searchable: true,
		Found:      data.Found.Players,
		Player:     cmp.Or(c.QueryParam("playerId"), data.clearMatch()),
	}
	if r.Player == "" {
		return r, nil
	}
	story, err := ducksproj.StoryOf(h, r.Player, locale.English.Say)
	if err != nil {
		return web.Review{}, err
	}
	data.Story = &story
	r.Opening = story.FateVersion
	if !slices.Contains(r.Found, story.SeatView) {
		r.Found = append([]match.SeatView{story.SeatView}, r.Found...)
	}
	return r, nil
}

// clearMatch is the id of the one player whom the search must mean, or "".
func (s *search) clearMatch() string {
	found := s.Found.Players
	if len(found) == 0 || (len(found) > 1 && !isExactly(found[0], s.Search)) {
		return ""
	}
	return found[0].PlayerID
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
	labels := make([]string, len(curve))
	alive := make([]float64, len(curve))
	for i, point := range curve {
		labels[i] = strconv.Itoa(point.Round)
		alive[i] = float64(point.Alive)
	}
	labels[0] = "Start"
	first := prose.Number(curve[0].Alive)
	last := prose.Number(curve[len(curve)-1].Alive)
	return chart.Line{
		Title:   "Survival",
		Axis:    "Round",
		Labels:  labels,
		Series:  []chart.Series{{Name: "Still standing", Tone: chart.Duck, Values: alive}},
		Summary: fmt.Sprintf("Players still standing after each round: from %s down to %s.", first, last),
	}.HTML(locale.English)
}
