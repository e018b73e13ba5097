package democracy

import (
	"database/sql"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
)

var (
	shapeEmoji  = map[domain.Shape]string{domain.Rock: "✊", domain.Paper: "✋", domain.Scissors: "✌️", "": "➖"}
	pointsEmoji = map[int]string{5: "🟩", 2: "🟨", 1: "🟥", 0: "⬜"}
)

// week is a member's latest closed days, as a line of shapes over a line of
// results. The open day is not in it.
type week struct {
	First, Last, Points int
	Shapes, Results     string
	URL                 string
}

// readWeek returns nil if the member has not voted in those days, or the statistics cannot tell.
func (s *server) readWeek(c echo.Context, f frame) *week {
	days := 7
	if f.View.Weekdays {
		days = 5
	}
	w := &week{First: max(1, f.View.Day-days), Last: f.View.Day - 1, URL: s.Base(c) + basePath}
	if f.View.You == nil || f.View.You.Record.LastDay < w.First || s.Stats.Status().Lag > farBehindEvents {
		return nil
	}
	ctx := web.Context(c)
	err := s.awaitDay(c, w.Last)
	if err == nil {
		err = s.Stats.Read(ctx, func(tx *sql.Tx) error {
			for day := w.First; day <= w.Last; day++ {
				var shape domain.Shape
				var points int
				row := tx.QueryRowContext(ctx, "SELECT coalesce(max(shape), ''), coalesce(max(points), 0) FROM votes WHERE day = ? AND player_id = ?",
					day, f.Account.ID)
				if err := row.Scan(&shape, &points); err != nil {
					return err
				}
				w.Shapes, w.Results, w.Points = w.Shapes+shapeEmoji[shape], w.Results+pointsEmoji[points], w.Points+points
			}
			return nil
		})
	}
	if err != nil {
		return nil // The vote must not wait for the statistics, which repair themselves.
	}
	return w
}

// awaitDay waits for the statistics only if they lack a day that has closed.
func (s *server) awaitDay(c echo.Context, day int) error {
	var recorded bool
	err := s.Stats.Read(web.Context(c), func(tx *sql.Tx) error {
		return tx.QueryRowContext(web.Context(c), "SELECT count(*) FROM days WHERE day = ?", day).Scan(&recorded)
	})
	if err != nil || recorded {
		return err
	}
	return s.AwaitStats(c)
}
