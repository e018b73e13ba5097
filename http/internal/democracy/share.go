package democracy

import (
	"context"
	"database/sql"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
)

var (
	shapeEmoji  = map[domain.Shape]string{domain.Rock: "✊", domain.Paper: "✋", domain.Scissors: "✌️", "": "➖"}
	pointsEmoji = map[int]string{5: "🟩", 2: "🟨", 1: "🟥", 0: "⬜"}
)

// week is a member's latest closed days since they joined, as a line of shapes over
// a line of results. The open day is not in it.
type week struct {
	First   int
	Last    int
	Points  int
	Shapes  string
	Results string
	URL     string
}

// readWeek returns nil if the member has not voted in those days, or the statistics cannot tell.
func (s *server) readWeek(c echo.Context, f frame) *week {
	days := 7 - len(f.View.Calendar.Weekend.Days())
	w := &week{First: max(1, f.View.Day-days), Last: f.View.Day - 1, URL: s.Base(c) + basePath}
	if f.View.You == nil || f.View.You.Record.LastDay < w.First || s.Stats.Status().Lag > farBehindEvents {
		return nil
	}
	// On a fault the week is left out, so that the statistics, which repair themselves, never hold up a vote.
	if err := s.awaitDay(c, w.Last); err != nil {
		return nil
	}
	joined, err := s.joinedOn(c, f.Account.ID)
	if err != nil {
		return nil
	}
	w.First = max(w.First, joined)
	ctx := web.Context(c)
	if err := s.Stats.Read(ctx, func(tx *sql.Tx) error { return w.scan(ctx, tx, f.Account.ID) }); err != nil {
		return nil
	}
	return w
}

func (w *week) scan(ctx context.Context, tx *sql.Tx, account string) error {
	const query = "SELECT coalesce(max(shape), ''), coalesce(max(points), 0) FROM votes WHERE day = ? AND player_id = ?"
	for day := w.First; day <= w.Last; day++ {
		var shape domain.Shape
		var points int
		if err := tx.QueryRowContext(ctx, query, day, account).Scan(&shape, &points); err != nil {
			return err
		}
		w.Shapes += shapeEmoji[shape]
		w.Results += pointsEmoji[points]
		w.Points += points
	}
	return nil
}

// awaitDay waits for the statistics only if they lack a day that has closed.
func (s *server) awaitDay(c echo.Context, day int) error {
	recorded, err := readValue[bool](web.Context(c), s.Stats, "SELECT count(*) FROM days WHERE day = ?", day)
	if err != nil || recorded {
		return err
	}
	return s.AwaitStats(c)
}
