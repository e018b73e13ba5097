package insight

// boardSize is how many players a leaderboard lists.
const boardSize = 10

// Board is a leaderboard. Deleted accounts are on none.
type Board struct {
	// ID names the board, and Unit what its values count.
	ID      string
	Unit    string
	Entries []Entry
}

// Entry is a place on a board. Equal values share a rank. It has no name,
// which the page looks up as it renders.
type Entry struct {
	Rank    int
	Account string
	Value   int
}

// boards each select player_id and value.
var boards = []struct {
	id    string
	unit  string
	query string
}{
	{"earners", "earned", "SELECT player_id, points AS value FROM streaks"},
	{"season", "earned", `SELECT player_id, sum(points) AS value FROM votes
		WHERE day >= (SELECT first_day FROM seasons ORDER BY season DESC LIMIT 1) GROUP BY 1`},
	{"guessers", "won", "SELECT player_id, wins AS value FROM streaks"},
	{"going", "streak", `SELECT player_id, streak AS value FROM streaks
		WHERE last_day = (SELECT day FROM days WHERE NOT missed ORDER BY day DESC LIMIT 1)`},
	{"streaks", "streak", "SELECT player_id, best_streak AS value FROM streaks"},
	{"stubborn", "shapeStreak", "SELECT player_id, best_shape_streak AS value FROM streaks"},
	{"spenders", "spent", "SELECT player_id, spent AS value FROM streaks"},
	{"decorated", "tiers", "SELECT player_id, count(*) AS value FROM accolades GROUP BY 1"},
}

func readBoards(r *querier) (all []Board) {
	for _, b := range boards {
		entries := list(r, func(e *Entry) []any { return []any{&e.Rank, &e.Account, &e.Value} },
			"SELECT rank() OVER (ORDER BY value DESC), player_id, value FROM ("+b.query+
				") JOIN players USING (player_id) WHERE value > 0 ORDER BY value DESC, player_id LIMIT ?", boardSize)
		if entries != nil {
			all = append(all, Board{ID: b.id, Unit: b.unit, Entries: entries})
		}
	}
	return all
}
