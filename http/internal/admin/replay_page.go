package admin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/http/internal/web"
	"parlor/projections/index"
	"parlor/projections/replay"
	"parlor/templates"
)

const (
	// maxRawBytes is how much of an event the page shows. A ranking can take megabytes.
	maxRawBytes = 4000
	// stepsAround is how many sentences show before and after the moment's own.
	stepsAround = 3
)

// replayPage is the viewer. Only its moment changes as the timeline moves.
type replayPage struct {
	Entry     index.Entry
	Game      web.Game
	Moment    moment
	Landmarks []replay.Landmark
	IsMatch   bool
	Erasable  []match.SeatView
	// Players and People are how many an erasure of the match, and of its room, touches.
	Players int
	People  int
	web.Review
}

// Running reports whether the match or the season is still on.
func (p replayPage) Running() bool { return p.Entry.State == index.Open }

// Noun is what the page calls the thing that it replays.
func (p replayPage) Noun() string {
	if p.IsMatch {
		return "match"
	}
	return "season"
}

// pace is a way to play a replay. Move names one of the script's moves.
type pace struct {
	Move     string
	Label    string
	Selected bool
}

// Paces are the ways to play. A long history starts out jumping from landmark to landmark.
func (p replayPage) Paces() []pace {
	const longSteps = 1000
	jumping := pace{Move: "later", Label: "Day by day", Selected: p.Moment.Versions > longSteps}
	if p.IsMatch {
		jumping.Label = "Round by round"
	}
	return []pace{{Move: "forward", Label: "Step by step"}, {Move: "fast", Label: "Fast"}, jumping}
}

// moment is one version of a history.
type moment struct {
	replay.Step
	ID string
	// First is above 1 in a match that was stored anew in fewer events.
	First    int64
	Versions int64
	// Stage is the screen, and Shown its version, which is that of the last event of the step's command.
	Stage       templates.Part
	Shown       int64
	RemainingMs int64
	Raw         string
	Cut         bool
	Around      []replay.Note
	Link        string
	styles      []string
}

func (s *Area) showReplay(c echo.Context) (templates.Page, error) {
	page, err := readHistory(s, c, func(h *replay.History) (templates.Page, error) {
		if c.QueryParam("only") == "moment" {
			return s.momentPage(c, h)
		}
		return s.replayPage(c, h)
	})
	if code := domain.CodeOf(err); code == domain.Unauthorized || code == domain.Forbidden {
		return templates.Page{}, domain.Refuse(code, "api.replayNeedsHost")
	}
	return page, err
}

func (s *Area) momentPage(c echo.Context, h *replay.History) (templates.Page, error) {
	m, err := s.momentOf(c, h, h.Versions())
	if err != nil {
		return templates.Page{}, err
	}
	return templates.Page{Body: templates.Part{Name: "replay-moment", Data: m}}, nil
}

func (s *Area) replayPage(c echo.Context, h *replay.History) (templates.Page, error) {
	game, err := s.Games.Named(h.Game())
	if err != nil {
		return templates.Page{}, err
	}
	p := replayPage{Game: game, Landmarks: h.Landmarks(), IsMatch: h.Match() != nil}
	p.Entry, err = s.Index.Get(web.Context(c), c.Param("id"))
	if err != nil {
		return templates.Page{}, err
	}
	if p.Game.Review != nil {
		p.Review, err = p.Game.Review(c, h)
		if err != nil {
			return templates.Page{}, err
		}
	}
	p.Moment, err = s.momentOf(c, h, cmp.Or(p.Opening, h.Versions()))
	if err != nil {
		return templates.Page{}, err
	}
	if p.IsMatch {
		p.Previous = h.Match().Previous()
		p.Next = h.Now().(match.View).Head().Next
		p.Erasable = erasable(h.Match(), p.Found)
		p.Players = h.Match().Players
		p.People = h.Match().Room.Headcount()
	} else if p.Running() {
		p.Next = ""
	}
	return templates.Page{
		Title:       "Replay of " + p.Entry.Name,
		Body:        templates.Part{Name: "replay", Data: p},
		Wide:        true,
		EnglishOnly: true,
		Styles:      slices.Concat([]string{"admin/replay.css", "chart.css", "lobby/fit.css"}, p.Styles, p.Moment.styles),
		Scripts:     []string{"admin/replay.js", "lobby/fit.js"},
	}, nil
}

// erasable lists the people that the erase form offers, each once: all, or in a large
// match those whom a search has found.
func erasable(m *match.Match, found []match.SeatView) []match.SeatView {
	const mostListed = 200
	if len(m.Seats) > mostListed {
		return found
	}
	var seats []match.SeatView
	for _, seat := range m.FindSeats("") {
		seats = append(seats, seat.View())
	}
	return seats
}

func (s *Area) momentOf(c echo.Context, h *replay.History, fallback int64) (moment, error) {
	version, err := versionOf(c, fallback)
	if err != nil {
		return moment{}, err
	}
	m := moment{ID: c.Param("id"), First: h.First(), Versions: h.Versions(), Link: s.Base(c) + "/replay/" + c.Param("id")}
	m.Step, err = h.Step(version)
	if err != nil {
		return moment{}, err
	}
	m.Shown = h.Settled(m.Version)
	view, err := h.ViewAt(m.Shown)
	if err != nil {
		return moment{}, err
	}
	game, err := s.Games.Named(h.Game())
	if err != nil {
		return moment{}, err
	}
	stage := game.Stage(view)
	m.Stage = stage.Body
	m.styles = stage.Styles
	if v, ok := view.(match.View); ok {
		m.RemainingMs = v.Head().RemainingMs
	}
	for near := max(m.First, m.Version-stepsAround); near <= min(m.Versions, m.Version+stepsAround); near++ {
		m.Around = append(m.Around, replay.Note{Version: near, Sentence: h.Sentence(near)})
	}
	var raw bytes.Buffer
	if err := json.Indent(&raw, m.Data, "", "  "); err != nil {
		return moment{}, err
	}
	m.Cut = raw.Len() > maxRawBytes
	m.Raw = strings.ToValidUTF8(string(raw.Next(maxRawBytes)), "")
	return m, nil
}

// Before is the version after which a listing begins with this moment's event.
func (m moment) Before() int64 { return m.Version - 1 }
