package democracy

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/http/internal/account"
	"parlor/http/internal/web"
)

// diaryPageDays is how many days one page of a player's history spans.
const diaryPageDays = 60

// diaryDay is what a player did on one closed day.
type diaryDay struct {
	Day       int              `json:"day"`
	Date      string           `json:"date" jsonschema:"format=date"`
	Votes     democracy.Tally  `json:"votes"`
	Vote      *diaryVote       `json:"vote,omitempty"`
	Moves     []democracy.Move `json:"moves,omitempty"`
	Accolades []diaryAccolade  `json:"accolades,omitempty"`
	Ends      []seasonEnd      `json:"-"`
}

type diaryVote struct {
	Shape  domain.Shape `json:"shape"`
	Points int          `json:"points"`
	At     time.Time    `json:"at"`
}

type diaryAccolade struct {
	ID   democracy.Accolade `json:"id"`
	Tier int                `json:"tier"`
}

// diaryQuery lists a player's doings between two days in one form: a kind, a
// word, a number and a time.
const diaryQuery = `
SELECT day, date, rock, paper, scissors, kind, word, number, at FROM (
  SELECT day, 'vote' AS kind, shape AS word, points AS number, voted_at AS at, 0 AS n FROM votes ` + ownDays + `
  UNION ALL SELECT day, 'move', action, points, spent_at, spend_no FROM spends ` + ownDays + `
  UNION ALL SELECT day, 'move', 'switch', forfeited, switched_at, switch_no FROM switches ` + ownDays + `
  UNION ALL SELECT day, 'accolade', accolade, tier, earned_at, tier FROM accolades ` + ownDays + `
) JOIN days USING (day)
ORDER BY at, n`

// ownDays names each day, so that SQLite seeks the player within it and reads nobody else's rows.
const ownDays = "WHERE player_id = ?1 AND day IN (SELECT day FROM days WHERE day BETWEEN ?2 AND ?3)"

// readDiary lists the closed days on which a player did something or one of their seasons ended, newest first.
func (s *server) readDiary(c echo.Context, account string, first, last int, ends []seasonEnd) ([]*diaryDay, error) {
	days := map[int]*diaryDay{}
	ctx := web.Context(c)
	err := s.Stats.Read(ctx, func(tx *sql.Tx) error {
		if err := scanDiary(ctx, tx, days, account, first, last); err != nil {
			return err
		}
		return addEnds(ctx, tx, days, ends)
	})
	if err != nil {
		return nil, s.statsUnreadable(c, err)
	}
	list := slices.AppendSeq([]*diaryDay{}, maps.Values(days))
	slices.SortFunc(list, func(a, b *diaryDay) int { return b.Day - a.Day })
	return list, nil
}

// addEnds puts each season's end on its day, which it adds if the player did nothing then.
func addEnds(ctx context.Context, tx *sql.Tx, days map[int]*diaryDay, ends []seasonEnd) error {
	for _, end := range ends {
		day := days[end.LastDay]
		if day == nil {
			day = &diaryDay{Day: end.LastDay}
			row := tx.QueryRowContext(ctx, "SELECT date, rock, paper, scissors FROM days WHERE day = ?", end.LastDay)
			err := row.Scan(&day.Date, &day.Votes.Rock, &day.Votes.Paper, &day.Votes.Scissors)
			if errors.Is(err, sql.ErrNoRows) {
				continue // The day is still open.
			}
			if err != nil {
				return err
			}
		}
		day.Ends = append(day.Ends, end)
		days[end.LastDay] = day
	}
	return nil
}

func scanDiary(ctx context.Context, tx *sql.Tx, days map[int]*diaryDay, account string, first, last int) error {
	rows, err := tx.QueryContext(ctx, diaryQuery, account, first, last)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row diaryDay
		var kind, word, stamp string
		var n int
		err := rows.Scan(&row.Day, &row.Date, &row.Votes.Rock, &row.Votes.Paper, &row.Votes.Scissors, &kind, &word, &n, &stamp)
		if err != nil {
			return err
		}
		at, err := time.Parse(time.RFC3339, stamp)
		if err != nil {
			return err
		}
		if days[row.Day] == nil {
			days[row.Day] = &row
		}
		day := days[row.Day]
		switch kind {
		case "vote":
			day.Vote = &diaryVote{Shape: domain.Shape(word), Points: n, At: at}
		case "move":
			day.Moves = append(day.Moves, democracy.Move{Action: democracy.Action(word), Points: n, At: at})
		default:
			day.Accolades = append(day.Accolades, diaryAccolade{ID: democracy.Accolade(word), Tier: n})
		}
	}
	return rows.Err()
}

type diaryPage struct {
	frame
	Days []*diaryDay
	// Vote is today's, if it is cast.
	Vote domain.Shape
	// Today lists the seasons that have ended on the open day.
	Today []seasonEnd
	// Older is the last day of the page before, or 0.
	Older  int
	Latest bool
	// Behind says that the statistics may lack the latest days.
	Behind bool
}

func (s *server) showDiary(c echo.Context, f frame) error {
	last, err := web.Number("until", c.QueryParam("until"), f.View.Day)
	if err != nil {
		return err
	}
	last = min(last, f.View.Day)
	data := diaryPage{
		frame:  f,
		Older:  max(0, last-diaryPageDays),
		Latest: last == f.View.Day,
		Behind: s.AwaitStats(c) != nil,
	}
	ends, err := s.endsBetween(c, f.Account, f.View, data.Older+1, last)
	if err != nil {
		return err
	}
	data.Days, err = s.readDiary(c, f.Account.ID, data.Older+1, last, ends)
	if err != nil {
		return err
	}
	data.Today = slices.DeleteFunc(ends, func(end seasonEnd) bool { return end.LastDay != f.View.Day })
	if joined, err := s.joinedOn(c, f.Account.ID); err == nil && data.Older < joined {
		data.Older = 0
	}
	if vote := f.View.You.Vote; vote != nil {
		data.Vote = *vote
	}
	p := page(web.Say(c, "democracy.tab.history"), "democracy-history", data)
	p.Scripts = []string{"democracy/dates.js"}
	return s.Render(c, p)
}

// joinedOn is the day that was open, or next to open, when an account was made.
func (s *server) joinedOn(c echo.Context, account string) (int, error) {
	return readValue[int](web.Context(c), s.Stats, "SELECT coalesce(max(day), 1) FROM _joined WHERE player_id = ?", account)
}

// accountData is what is kept about a player, but for hashes.
type accountData struct {
	_          struct{}             `schema:"AccountData"`
	Account    *accounts.Account    `json:"account"`
	Democracy  *democracy.You       `json:"democracy"`
	Days       []*diaryDay          `json:"days" doc:"The closed days on which the account did something, newest first"`
	Seasons    []seasonEnd          `json:"seasons,omitempty" doc:"The seasons that ended with the account in them, oldest first"`
	Identities []account.TitledLink `json:"identities,omitempty" doc:"The sign-ins that are linked to the account"`
}

func (s *server) downloadAccount(c echo.Context) error {
	me := account.Me(c)
	view, err := s.seasonView(c, me)
	if err != nil {
		return err
	}
	if err := s.AwaitStats(c); err != nil {
		return domain.Refuse(domain.Unavailable, "refusal.historyCatchingUp")
	}
	days, err := s.readDiary(c, me.ID, 1, view.Day, nil)
	if err != nil {
		return err
	}
	ends, err := s.endsBetween(c, me, view, 1, view.Day)
	if err != nil {
		return err
	}
	ways, err := s.accounts.WaysIn(c, me)
	if err != nil {
		return err
	}
	web.Download(c, "application/json", "parlor-my-data.json")
	data := accountData{Account: me, Democracy: view.You, Days: days, Seasons: ends, Identities: ways.Links}
	return c.JSONPretty(http.StatusOK, data, "  ")
}
