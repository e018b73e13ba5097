package http

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/projections/analyst"
	"parlor/projections/stats"
)

// maxExportTime is how long a client may keep one of the few turns for exports.
const maxExportTime = time.Hour

var exportTypes = map[analyst.Format]string{analyst.CSV: csvType, analyst.NDJSON: "application/x-ndjson"}

func (s *Server) statsRoutes() {
	s.echo.GET("/api/stats", s.listTables, s.onlyAnalysts)
	s.echo.GET("/api/stats.db", s.downloadStats, s.onlyAnalysts)
	s.echo.GET("/api/stats/:table", s.readTable, s.onlyAnalysts)
	s.echo.POST("/api/stats/sql", s.runSQL, s.onlyAnalysts)
}

func (s *Server) listTables(c echo.Context) error {
	return c.JSON(http.StatusOK, struct {
		Tables    []stats.Table     `json:"tables"`
		Examples  []analyst.Example `json:"examples"`
		Simulated bool              `json:"simulated"`
		analyst.Progress
	}{stats.Tables, analyst.Examples, s.holdsSimulatedPlay(c), s.desk.Progress(contextOf(c))})
}

// holdsSimulatedPlay reports whether parlor demo filled the data folder.
func (s *Server) holdsSimulatedPlay(c echo.Context) bool {
	view, err := s.seasonView(c, nil)
	return err == nil && view.Simulated
}

func (s *Server) runSQL(c echo.Context) error {
	body, _, err := readJSON[struct {
		SQL string `json:"sql"`
	}](c)
	if err != nil {
		return err
	}
	result, err := s.desk.Query(contextOf(c), body.SQL)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

// readTable serves the exports too, because a route's parameter cannot have an ending.
func (s *Server) readTable(c echo.Context) error {
	// Echo drops a parameter that it cannot read, which would drop a filter in silence.
	parameters, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return domain.Refuse(domain.Invalid, "the filters are not URL-encoded: %.80s", err.Error())
	}
	table, ending, isFile := strings.Cut(strings.ToLower(c.Param("table")), ".")
	selection, err := analyst.Select(table, parameters)
	if err != nil {
		return err
	}
	if isFile {
		return s.exportTable(c, selection, analyst.Format(ending))
	}
	page, err := s.desk.Page(contextOf(c), selection)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

func (s *Server) exportTable(c echo.Context, selection analyst.Selection, format analyst.Format) error {
	if exportTypes[format] == "" {
		return domain.Refuse(domain.NotFound, "a table can be had as .csv or .ndjson, and all of them as /api/stats.db")
	}
	download(c, exportTypes[format], selection.Table()+"."+string(format))
	setProgress(c, s.desk.Progress(contextOf(c)))
	return sendFile(c, func(w io.Writer) error { return s.desk.Export(contextOf(c), selection, format, w) })
}

func (s *Server) downloadStats(c echo.Context) error {
	return sendFile(c, func(w io.Writer) error {
		return s.desk.Download(contextOf(c), func(file analyst.Download) error {
			download(c, "application/vnd.sqlite3", stats.FileName)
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
