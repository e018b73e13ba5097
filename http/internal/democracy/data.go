package democracy

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
	democracyproj "parlor/projections/democracy"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
	"parlor/templates"
	"parlor/templates/locale"
)

// dataPages are Democracy's public history and statistics. What they draw is
// kept until the statistics change, so that a request costs little.
type dataPages struct {
	*server
	report cache[int64, *drawings[drawnReport]]
	// lastReport is guarded by report.
	lastReport insight.Report
	history    cache[historyKey, *drawings[drawnHistory]]
	boards     cache[int64, []insight.Board]
	marks      cache[marksKey, []insight.Mark]
}

type historyKey struct {
	revision int64
	season   int
}

type marksKey struct {
	revision int64
	day      int
	// date is that of the clock, which is read a little behind the day.
	date int
	mark int
}

// dataHeader is what both pages begin with.
type dataHeader struct {
	frame
	// Behind is set while the statistics are far behind the log, as in a rebuild.
	Behind bool
}

// farBehindEvents is more than the projector falls behind a busy server.
const farBehindEvents = 50_000

func (d *dataPages) header(f frame) dataHeader {
	return dataHeader{frame: f, Behind: d.Stats.Status().Lag > farBehindEvents}
}

// statsUnreadable turns a fault in the statistics into a 503, because they repair themselves.
func (s *server) statsUnreadable(c echo.Context, err error) error {
	if web.Context(c).Err() == nil {
		s.Log.Warn("cannot read the statistics", "error", err)
	}
	return domain.Refuse(domain.Unavailable, "refusal.statisticsUnreadable")
}

func (d *dataPages) show(c echo.Context, title string, body templates.Part) error {
	p := page(web.Say(c, title), body.Name, body.Data)
	p.Wide = true
	p.Styles = append(p.Styles, "chart.css", "democracy/data.css")
	p.Scripts = []string{"democracy/dates.js"}
	return d.Render(c, p)
}

type historyPage struct {
	dataHeader
	drawnHistory
	// OpenMarks are today's, and are shown beside the latest day only.
	OpenMarks []insight.Mark
}

func (d *dataPages) showHistory(c echo.Context, f frame) error {
	day, err := web.Number("day", c.QueryParam("day"), f.View.Day)
	if err != nil {
		return err
	}
	if day < 1 || day > f.View.Day {
		return domain.Refuse(domain.NotFound, "refusal.noSuchDay", "Day", day, "Today", f.View.Day)
	}
	if day >= f.View.Day-1 {
		day = latestDay
	}
	page := historyPage{dataHeader: d.header(f)}
	ctx := web.Context(c)
	drawn, err := d.historyOf(ctx, day, f.View)
	if err != nil {
		return d.statsUnreadable(c, err)
	}
	if day == latestDay {
		page.OpenMarks, err = d.openMarks(ctx, f.View)
		if err != nil {
			return d.statsUnreadable(c, err)
		}
	}
	page.drawnHistory = drawn.in(web.Language(c))
	return d.show(c, "democracy.data.title", templates.Part{Name: "data-history", Data: page})
}

// latestDay asks for the day that closed last.
const latestDay = 0

// historyOf caches the latest day only. An older one is a few short index scans.
func (d *dataPages) historyOf(ctx context.Context, day int, today democracy.View) (*drawings[drawnHistory], error) {
	read := func(ctx context.Context) (*drawings[drawnHistory], error) {
		history, err := readStats(ctx, d.Stats, func(tx *sql.Tx) (insight.History, error) { return insight.ReadHistory(ctx, tx, day) })
		if err != nil {
			return nil, err
		}
		if err := d.addWins(ctx, &history, today); err != nil {
			return nil, err
		}
		return newDrawings(func(l *locale.Language) drawnHistory { return drawHistory(l, history) }), nil
	}
	if day != latestDay {
		return read(ctx)
	}
	return d.history.get(ctx, historyKey{revision: d.Stats.Status().Revision, season: today.Season}, read)
}

func (d *dataPages) readReport(ctx context.Context) (*drawings[drawnReport], error) {
	report, err := readStats(ctx, d.Stats, func(tx *sql.Tx) (insight.Report, error) { return insight.ReadReport(ctx, tx, d.lastReport) })
	if err != nil {
		return nil, err
	}
	d.lastReport = report
	return newDrawings(func(l *locale.Language) drawnReport { return drawReport(l, report) }), nil
}

func (d *dataPages) openMarks(ctx context.Context, today democracy.View) ([]insight.Mark, error) {
	// A move that is being committed may carry a time just before the mark.
	now := d.Engine.Now().Add(-5 * time.Second).In(d.Engine.Zone())
	key := marksKey{
		revision: d.Stats.Status().Revision,
		day:      today.Day,
		date:     now.YearDay(),
		mark:     now.Hour() / democracyproj.MarkHours,
	}
	return d.marks.get(ctx, key, func(ctx context.Context) ([]insight.Mark, error) {
		return democracyproj.OpenMarks(ctx, d.Stats, today, now)
	})
}

type statisticsPage struct {
	dataHeader
	drawnReport
	// Usernames are looked up for each request, so that a deleted one is in no cache.
	Usernames map[string]string
}

func (d *dataPages) showStatistics(c echo.Context, f frame) (err error) {
	if d.membersOnly && !d.maySeeNames(c, f) {
		return account.RedirectToLogin(c, basePath+"/login")
	}
	page := statisticsPage{dataHeader: d.header(f)}
	drawn, err := d.report.get(web.Context(c), d.Stats.Status().Revision, d.readReport)
	if err != nil {
		return d.statsUnreadable(c, err)
	}
	page.drawnReport = drawn.in(web.Language(c))
	if won := f.View.LastSeason; won != nil && won.Day == f.View.Day {
		// The statistics take in a win when its day closes. Until then their latest season is the one that has ended.
		page.Boards = slices.DeleteFunc(slices.Clone(page.Boards), func(b insight.Board) bool { return b.ID == "season" })
	}
	live, err := d.liveBoards(web.Context(c), f.View)
	if err != nil {
		return err
	}
	page.Boards = slices.Concat(page.Boards, live)
	var ids []string
	for _, board := range page.Boards {
		for _, entry := range board.Entries {
			ids = append(ids, entry.Account)
		}
	}
	page.Usernames, err = d.accounts.Usernames(c, ids)
	if err != nil {
		return err
	}
	return d.show(c, "democracy.stats.title", templates.Part{Name: "data-statistics", Data: page})
}

func (d *dataPages) liveBoards(ctx context.Context, today democracy.View) ([]insight.Board, error) {
	// The key rises with every event but a vote, which moves no board.
	return d.boards.get(ctx, today.Version-int64(today.Votes.Total()), func(ctx context.Context) ([]insight.Board, error) {
		roster, err := readRoster(ctx, d.Engine, today.Season)
		if err != nil {
			return nil, err
		}
		return insight.LiveBoards(roster), nil
	})
}

// readStats returns what a function makes of one snapshot of the statistics.
func readStats[T any](ctx context.Context, from *stats.Projector, read func(*sql.Tx) (T, error)) (T, error) {
	var value T
	err := from.Read(ctx, func(tx *sql.Tx) (err error) {
		value, err = read(tx)
		return err
	})
	return value, err
}

// readValue runs a query of the statistics that gives one value.
func readValue[T any](ctx context.Context, from *stats.Projector, query string, args ...any) (T, error) {
	return readStats(ctx, from, func(tx *sql.Tx) (T, error) {
		var value T
		err := tx.QueryRowContext(ctx, query, args...).Scan(&value)
		return value, err
	})
}
