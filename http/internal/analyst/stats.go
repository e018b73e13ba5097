package analyst

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/projections/analyst"
	"parlor/projections/stats"
)

// maxExportTime is how long a client may keep one of the few places for exports.
const maxExportTime = time.Hour

var exportTypes = map[analyst.Format]string{analyst.CSV: web.CSVType, analyst.NDJSON: "application/x-ndjson"}

func (s *server) statsRoutes() {
	s.Echo.GET("/api/stats", s.listTables, s.onlyAnalysts)
	s.Echo.GET("/api/stats.db", s.downloadStats, s.onlyAnalysts)
	s.Echo.GET("/api/stats/:table", s.readTable, s.onlyAnalysts)
	s.Echo.POST("/api/stats/sql", s.runSQL, s.onlyAnalysts)
}

func (s *server) listTables(c echo.Context) error {
	return c.JSON(http.StatusOK, struct {
		Tables    []stats.Table   `json:"tables"`
		Examples  []stats.Example `json:"examples"`
		Simulated bool            `json:"simulated"`
		analyst.Progress
	}{s.Stats.Schema().Tables, s.Stats.Schema().Examples, s.holdsSimulatedPlay(c), s.desk.Progress(web.Context(c))})
}

// holdsSimulatedPlay reports whether parlor demo filled the data folder.
func (s *server) holdsSimulatedPlay(c echo.Context) bool {
	return slices.ContainsFunc(s.Games, func(g web.Game) bool { return g.Simulated != nil && g.Simulated(c) })
}

func (s *server) runSQL(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		SQL string `json:"sql"`
	}](c)
	if err != nil {
		return err
	}
	result, err := s.desk.Query(web.Context(c), body.SQL)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

// readTable serves the exports too, because a route's parameter cannot have an ending.
func (s *server) readTable(c echo.Context) error {
	// Echo drops a parameter that it cannot read, which would drop a filter in silence.
	parameters, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return domain.Refuse(domain.Invalid, "api.filtersNotEncoded", "Cause", fmt.Sprintf("%.80s", err.Error()))
	}
	table, ending, isFile := strings.Cut(strings.ToLower(c.Param("table")), ".")
	selection, err := s.desk.Select(table, parameters)
	if err != nil {
		return err
	}
	if isFile {
		return s.exportTable(c, selection, analyst.Format(ending))
	}
	page, err := s.desk.Page(web.Context(c), selection)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

func (s *server) exportTable(c echo.Context, selection analyst.Selection, format analyst.Format) error {
	if exportTypes[format] == "" {
		return domain.Refuse(domain.NotFound, "api.badExportFormat")
	}
	web.Download(c, exportTypes[format], selection.Table()+"."+string(format))
	setProgress(c, s.desk.Progress(web.Context(c)))
	return sendFile(c, func(w io.Writer) error { return s.desk.Export(web.Context(c), selection, format, w) })
}

func (s *server) downloadStats(c echo.Context) error {
	return sendFile(c, func(w io.Writer) error {
		return s.desk.Download(web.Context(c), func(file analyst.Download) error {
			web.Download(c, "application/vnd.sqlite3", stats.FileName)
			setProgress(c, file.Progress)
			c.Response().Header().Set("Content-Length", strconv.FormatInt(file.Bytes, 10))
			_, err := io.Copy(w, file)
			return err
		})
	})
}

func setProgress(c echo.Context, p analyst.Progress) {
	c.Response().Header().Set("Parlor-Position", strconv.FormatInt(p.Position, 10))
	c.Response().Header().Set("Parlor-Lag", strconv.FormatInt(p.Lag, 10))
}

// sendFile breaks the connection if writing fails half way, so that the client
// cannot take a part of a file for the whole.
func sendFile(c echo.Context, write func(io.Writer) error) error {
	err := write(impatientWriter{c.Response(), time.Now().Add(maxExportTime)})
	if err != nil && c.Response().Committed {
		panic(http.ErrAbortHandler)
	}
	if err != nil {
		c.Response().Header().Del("Content-Type")
		c.Response().Header().Del("Content-Length")
	}
	return err
}

// impatientWriter gives up on a client that reads just fast enough not to count as stalled.
type impatientWriter struct {
	response io.Writer
	end      time.Time
}

func (w impatientWriter) Write(p []byte) (int, error) {
	if time.Now().After(w.end) {
		return 0, os.ErrDeadlineExceeded
	}
	return w.response.Write(p)
}
