package analyst

import (
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/projections/analyst"
	"parlor/projections/stats"
	"parlor/templates"
)

type queryPage struct {
	SQL string
	// Example is the one that SQL is, if any.
	Example   stats.Example
	Examples  []stats.Example
	Tables    []stats.Table
	Admin     bool
	Simulated bool
	// Base starts the address of the API.
	Base    string
	Answer  *queryAnswer
	Refusal *domain.Refusal
}

type queryAnswer struct {
	Columns   []queryColumn
	Rows      [][]analyst.Value
	Truncated bool
	Position  int
	Lag       int
	Millis    int
	Pick      chartPick
	Chart     template.HTML
	// Misfit is why there is no chart.
	Misfit misfit
}

type queryColumn struct {
	Name string
	// Numeric columns have a number, and nothing else but NULL.
	Numeric bool
}

func (queryPage) MaxRows() int    { return analyst.MaxRows }
func (queryPage) MaxSeconds() int { return int(analyst.MaxQueryTime.Seconds()) }

// showQuery takes its fields from the address, so that a query can be linked
// to, or from a form, which has room for a long one.
func (s *Area) showQuery(c echo.Context) (err error) {
	form := c.QueryParams()
	if token := web.LinkToken(c); token != "" {
		return s.signInAnalyst(c, token, form)
	}
	if c.Request().Method == http.MethodPost {
		form, err = web.ReadForm(c)
		if err != nil {
			return err
		}
	}
	if err := s.requireAnalyst(c); err != nil {
		showedToken := len(web.Tokens(c, analystCookie)) > 0
		return s.askForAnalystToken(c, err, form, showedToken)
	}
	return s.answerQuery(c, form)
}

// answerQuery is for a visitor who is known to be an analyst.
func (s *Area) answerQuery(c echo.Context, form url.Values) error {
	data := queryPage{
		SQL:       strings.ReplaceAll(form.Get("sql"), "\r\n", "\n"),
		Examples:  s.Stats.Schema().Examples,
		Tables:    s.Stats.Schema().Tables,
		Admin:     s.IsAdmin(c),
		Simulated: s.holdsSimulatedPlay(c),
		Base:      s.Base(c),
	}
	for _, example := range data.Examples {
		if example.ID == form.Get("example") || example.SQL == data.SQL {
			data.Example = example
			data.SQL = example.SQL
			break
		}
	}
	build := func(refusal *domain.Refusal) templates.Page {
		data.Refusal = refusal
		return templates.Page{
			Title:       "Ask the statistics",
			Wide:        true,
			EnglishOnly: true,
			Body:        templates.Part{Name: "analyst", Data: data},
			Styles:      []string{"chart.css", "analyst/analyst.css"},
			Scripts:     []string{"analyst/analyst.js"},
		}
	}
	if data.SQL == "" && !form.Has("sql") {
		return s.Render(c, build(nil))
	}
	began := time.Now()
	result, err := s.service.Query(web.Context(c), data.SQL)
	if err != nil {
		return s.RenderRefused(c, err, build)
	}
	if form.Get("format") == string(analyst.CSV) {
		web.Download(c, web.CSVType, "result.csv")
		return s.Compress(c, func() error { return sendFile(c, result.WriteCSV) })
	}
	data.Answer = newQueryAnswer(result, readPick(form, data.SQL), time.Since(began))
	return s.Render(c, build(nil))
}

func newQueryAnswer(result analyst.Result, pick chartPick, took time.Duration) *queryAnswer {
	a := &queryAnswer{
		Rows:      result.Rows,
		Truncated: result.Truncated,
		Position:  int(result.Position),
		Lag:       int(result.Lag),
		Millis:    int(took.Milliseconds()),
		Pick:      pick,
	}
	for i, name := range result.Columns {
		a.Columns = append(a.Columns, queryColumn{Name: name, Numeric: isNumeric(result.Rows, i)})
	}
	a.Chart, a.Misfit = a.draw()
	return a
}

func isNumeric(rows [][]analyst.Value, column int) bool {
	hasNumber := false
	for _, row := range rows {
		if _, ok := row[column].Number(); ok {
			hasNumber = true
		} else if !row[column].IsNull() {
			return false
		}
	}
	return hasNumber
}
