package report

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"

	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
	"parlor/templates"
	"parlor/templates/chart"
	"parlor/templates/locale"
)

const (
	// maxReportMatches is how many of a room's latest matches a report looks at.
	maxReportMatches = 200
	// maxReportWinners is how many winners it names, in all its matches.
	maxReportWinners = 3000
	// keptSummaries is how many matches' summaries the server keeps.
	keptSummaries = 512
)

// reports draws the sponsors' reports. Reading a large match takes seconds, so each one's summary is kept.
type reports struct {
	matches   *lobby.Matches
	summaries *lru.Cache[string, summary]
}

func newReports(matches *lobby.Matches) reports {
	summaries, _ := lru.New[string, summary](keptSummaries) // It refuses only a size below 1.
	return reports{matches: matches, summaries: summaries}
}

// summary is a finished match. A claim or a passed prize raises its stream's version, and so outdates it.
type summary struct {
	match.Summary
	Name      string
	EndedAt   time.Time
	id        string
	version   int64
	erased    bool
	rehearsal bool
}

// listedMatch is what a room knows of a match.
type listedMatch struct {
	id     string
	erased bool
}

type reportPage struct {
	Head match.Header
	room.Turnout
	Prizes  int
	Claims  int
	Matches []reportedMatch
	// Most is set if the room has more matches than a report looks at.
	Most int
}

type reportedMatch struct {
	summary
	Chart template.HTML
	Named []namedWinner
	// Unnamed counts the prizes' winners for whom there was no room.
	Unnamed int
}

type namedWinner struct {
	match.Winner
	Name string
}

func (r reports) show(c echo.Context) (templates.Page, error) {
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	listed, err := readRoom(r.matches, c, func(m *match.Match, _ time.Time) []listedMatch {
		var listed []listedMatch
		for _, id := range m.Room.Matches() {
			if len(listed) < maxReportMatches {
				listed = append(listed, listedMatch{id: id, erased: m.Room.Erased(id)})
			}
		}
		return listed
	})
	if err != nil {
		return templates.Page{}, err
	}
	job := r.matches.NewJob(c, c.Param("id"))
	var played []summary
	for _, m := range slices.Backward(listed) {
		found, finished, err := r.summaryOf(c, job, m)
		if err != nil {
			return templates.Page{}, err
		}
		if finished && !found.rehearsal {
			played = append(played, found)
		}
	}
	var page templates.Page
	err = r.matches.Work(c, job, func() (err error) {
		page, err = r.draw(c, played)
		return err
	})
	return page, err
}

// readRoom lends the room's latest match to whoever has the report's secret.
func readRoom[T any](matches *lobby.Matches, c echo.Context, read func(*match.Match, time.Time) T) (T, error) {
	return engine.Read(web.Context(c), matches.Engine, engine.Latest(c.Param("id")), func(game match.Game, now time.Time) (T, error) {
		m := game.Base()
		if err := m.Room.CheckReport(c.Param("secret")); err != nil {
			var none T
			return none, err
		}
		return read(m, now), nil
	})
}

// summaryOf reads a match only if it has finished, and has changed since its summary was kept.
func (r reports) summaryOf(c echo.Context, job web.Job, m listedMatch) (found summary, finished bool, _ error) {
	ctx := web.Context(c)
	log := r.matches.Engine.Log()
	stream, err := log.Stream(ctx, m.id)
	if err != nil || stream.Ending != match.Finished {
		return summary{}, false, err
	}
	version, err := log.LastVersion(ctx, m.id)
	if err != nil {
		return summary{}, false, err
	}
	isKept := func() bool {
		found, _ = r.summaries.Get(m.id)
		return found.version == version && found.erased == m.erased
	}
	if isKept() {
		return found, true, nil
	}
	job.Large = true
	err = r.matches.Work(c, job, func() error {
		if isKept() { // Another reader may have had their turn first.
			return nil
		}
		found, err = engine.Read(ctx, r.matches.Engine, engine.ID(m.id), summarize)
		if err != nil {
			return err
		}
		found.version = version
		r.summaries.Add(m.id, found)
		return nil
	})
	if err != nil {
		return summary{}, false, err
	}
	return found, true, nil
}

func summarize(game match.Game, now time.Time) (summary, error) {
	m := game.Base()
	s := summary{Name: m.Title(), EndedAt: m.EndedAt, id: m.ID, erased: m.Erased(), rehearsal: m.Rehearsal()}
	s.Came = m.CountPresent(now)
	s.Played = s.Came
	if summarizer, ok := game.(match.Summarizer); ok {
		s.Summary = summarizer.Summary()
	}
	return s, nil
}

// draw takes names from the room as it is now, and checks the secret again, since reading the matches may have taken long.
func (r reports) draw(c echo.Context, played []summary) (templates.Page, error) {
	data, err := readRoom(r.matches, c, func(m *match.Match, now time.Time) reportPage {
		data := reportPage{Head: m.Header(match.Who{}, "", time.Time{}, now), Turnout: m.Room.Turnout()}
		if m.Number > maxReportMatches {
			data.Most = maxReportMatches
		}
		namesLeft := maxReportWinners
		for _, s := range played {
			if m.Room.Erased(s.id) && !s.erased {
				continue // It was erased just now, and its summary still has its texts.
			}
			reported := reportedMatch{summary: s, Unnamed: s.Prizes}
			reported.nameWinners(m.Room, namesLeft)
			namesLeft -= len(reported.Named)
			data.Prizes += s.Prizes
			data.Claims += s.Claims
			data.Matches = append(data.Matches, reported)
		}
		return data
	})
	if err != nil {
		return templates.Page{}, err
	}
	language := web.Language(c)
	for i := range data.Matches {
		m := &data.Matches[i]
		m.Chart = survivalChart(language, m.Survivors)
		data.Played = max(data.Played, m.Played) // Matches from before the room's table are not in it.
	}
	return templates.Page{
		Title:        language.Say("report.title"),
		Body:         templates.Part{Name: "report", Data: data},
		Styles:       []string{"chart.css", "lobby/report.css"},
		Bare:         true,
		Abuse:        r.matches.AbuseURL(c, data.Head.ID),
		Placeholders: true,
	}, nil
}

func (m *reportedMatch) nameWinners(r *room.Room, most int) {
	for _, winner := range m.Winners[:min(len(m.Winners), most)] {
		name := ""
		if !m.erased {
			name = r.Person(winner.Player).Name()
		}
		m.Named = append(m.Named, namedWinner{Winner: winner, Name: cmp.Or(name, room.Placeholder(winner.Seat+1))})
		if winner.Prize != "" {
			m.Unnamed--
		}
	}
}

// survivalChart is empty for a match in which no round was played.
func survivalChart(language *locale.Language, survivors []int) template.HTML {
	if len(survivors) < 2 {
		return ""
	}
	labels := make([]string, len(survivors))
	alive := make([]float64, len(survivors))
	for round, count := range survivors {
		labels[round] = strconv.Itoa(round)
		alive[round] = float64(count)
	}
	return chart.Line{
		Title:  language.Say("report.survival"),
		Axis:   language.Say("report.round"),
		Labels: labels,
		Series: []chart.Series{{Name: language.Say("report.standing"), Tone: chart.Duck, Values: alive}},
	}.HTML(language)
}
