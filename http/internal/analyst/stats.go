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

const (
	ndjsonType = "application/x-ndjson"
	sqliteType = "application/vnd.sqlite3"
)

var exportTypes = map[analyst.Format]string{analyst.CSV: web.CSVType, analyst.NDJSON: ndjsonType}

type tableList struct {
	Tables    []stats.Table   `json:"tables"`
	Examples  []stats.Example `json:"examples"`
	Simulated bool            `json:"simulated" doc:"The history began with parlor demo"`
	analyst.Progress
}

func (s *Area) listTables(c echo.Context) (tableList, error) {
	return tableList{
		Tables:    s.Stats.Schema().Tables,
		Examples:  s.Stats.Schema().Examples,
		Simulated: s.holdsSimulatedPlay(c),
		Progress:  s.service.Progress(web.Context(c)),
	}, nil
}

// holdsSimulatedPlay reports whether parlor demo filled the data folder.
func (s *Area) holdsSimulatedPlay(c echo.Context) bool {
	return slices.ContainsFunc(s.games, func(g web.Game) bool { return g.Simulated != nil && g.Simulated(c) })
}

type sqlRequest struct {
	SQL string `json:"sql" jsonschema:"required" doc:"At most 32 KiB"`
}

func (s *Area) runSQL(c echo.Context, req sqlRequest) (analyst.Result, error) {
	return s.service.Query(web.Context(c), req.SQL)
}

// readTable serves the exports too, because a route's parameter cannot have an ending.
func (s *Area) readTable(c echo.Context) error {
	// Echo drops a parameter that it cannot read, which would drop a filter in silence.
	parameters, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return domain.Refuse(domain.Invalid, "api.filtersNotEncoded", "Cause", fmt.Sprintf("%.80s", err.Error()))
	}
	table, ending, isFile := strings.Cut(strings.ToLower(c.Param("table")), ".")
	selection, err := s.service.Select(table, parameters)
	if err != nil {
		return err
	}
	if isFile {
		return s.exportTable(c, selection, analyst.Format(ending))
	}
	page, err := s.service.Page(web.Context(c), selection)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

func (s *Area) exportTable(c echo.Context, selection analyst.Selection, format analyst.Format) error {
	if exportTypes[format] == "" {
		return domain.Refuse(domain.NotFound, "api.badExportFormat")
	}
	web.Download(c, exportTypes[format], selection.Table()+"."+string(format))
	setProgress(c, s.service.Progress(web.Context(c)))
	return sendFile(c, func(w io.Writer) error { return s.service.Export(web.Context(c), selection, format, w) })
}

func (s *Area) downloadStats(c echo.Context) error {
	return sendFile(c, func(w io.Writer) error {
		return s.service.Download(web.Context(c), func(file analyst.Download) error {
			web.Download(c, sqliteType, stats.FileName)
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
	err := write(impatientWriter{response: c.Response(), end: time.Now().Add(maxExportTime)})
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
