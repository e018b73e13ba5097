package http

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/match"
	"parlor/domain/prose"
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
	Game      string
	Moment    moment
	Landmarks []replay.Landmark
	// Previous and Next are the neighbouring matches of the room, or seasons.
	Previous, Next string
	IsMatch        bool
	replayPanel
}

// moment is one version of a history.
type moment struct {
	replay.Step
	ID          string
	Versions    int64
	Stage       templates.Part
	RemainingMs int64
	Raw         string
	Cut         bool
	Around      []replay.Note
	Link        string
	styles      []string
}

func (s *Server) showReplay(c echo.Context) error {
	var page templates.Page
	err := s.readHistory(c, func(h *replay.History) (err error) {
		if c.QueryParam("only") == "moment" {
			page.Body.Name = "replay-moment"
			page.Body.Data, err = s.momentOf(c, h, h.Versions())
		} else {
			page, err = s.replayPage(c, h)
		}
		return err
	})
	if code := domain.CodeOf(err); code == domain.Unauthorized || code == domain.Forbidden {
		return domain.Refuse(code, "a replay is for the game's host and the operator; open the game's control link first, or sign in as the operator")
	} else if err != nil {
		return err
	}
	return s.render(c, page)
}

func (s *Server) replayPage(c echo.Context, h *replay.History) (page templates.Page, err error) {
	p := replayPage{Game: prose.Capital(h.Game()), Landmarks: h.Landmarks(), IsMatch: h.Match() != nil}
	if p.Entry, err = index.Get(contextOf(c), s.Engine.Log(), c.Param("id")); err != nil {
		return page, err
	}
	if p.replayPanel, err = panelOf(h, c.QueryParam("search"), c.QueryParam("playerId")); err != nil {
		return page, err
	}
	opening := h.Versions()
	if p.Story != nil {
		opening = p.Story.FateVersion
	}
	if p.Moment, err = s.momentOf(c, h, opening); err != nil {
		return page, err
	}
	switch now := h.Now().(type) {
	case match.View:
		p.Previous, p.Next = h.Match().Previous(), now.Head().Next
	case democracy.View:
		if now.Season > 1 {
			p.Previous = democracy.StreamID(now.Season - 1)
		}
		if p.Entry.State != index.Open {
			p.Next = democracy.StreamID(now.Season + 1)
		}
	}
	return templates.Page{
		Title: "Replay of " + p.Entry.Name, Body: templates.Part{Name: "replay", Data: p}, Wide: true,
		Styles: append([]string{"replay.css", "chart.css"}, p.Moment.styles...), Scripts: []string{"replay.js"},
	}, nil
}

func (s *Server) momentOf(c echo.Context, h *replay.History, fallback int64) (m moment, err error) {
	version, err := versionOf(c, fallback)
	if err != nil {
		return m, err
	}
	m = moment{ID: c.Param("id"), Versions: h.Versions(), Link: s.base(c) + "/replay/" + c.Param("id")}
	if m.Step, err = h.Step(version); err != nil {
		return m, err
	}
	view, err := h.ViewAt(version)
	if err != nil {
		return m, err
	}
	m.Stage = templates.Part{Name: "replay-season", Data: seasonScene{View: view, Shapes: domain.Shapes}}
	if v, ok := view.(match.View); ok {
		stage := matchGames[h.Game()].stage(v)
		m.Stage, m.styles, m.RemainingMs = stage.Body, stage.Styles, v.Head().RemainingMs
	}
	for near := max(1, version-stepsAround); near <= min(h.Versions(), version+stepsAround); near++ {
		m.Around = append(m.Around, replay.Note{Version: near, Sentence: h.Sentence(near)})
	}
	var raw bytes.Buffer
	err = json.Indent(&raw, m.Data, "", "  ")
	m.Cut = raw.Len() > maxRawBytes
	m.Raw = strings.ToValidUTF8(string(raw.Next(maxRawBytes)), "")
	return m, err
}

// seasonScene stands in for a projector, which Democracy does not have.
type seasonScene struct {
	View   domain.View
	Shapes [3]domain.Shape
}

// Before is the version after which a listing begins with this moment's event.
func (m moment) Before() int64 { return m.Version - 1 }
