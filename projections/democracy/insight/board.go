package insight

import (
	"cmp"
	"slices"

	"parlor/domain/democracy"
)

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

// closedBoards change only at a close. Each selects player_id and value.
var closedBoards = []struct {
	id    string
	unit  string
	query string
}{
	{"earners", "earned", "SELECT player_id, points AS value FROM streaks"},
	{"season", "earned", "SELECT player_id, points AS value FROM _season_points"},
	{"guessers", "won", "SELECT player_id, wins AS value FROM streaks"},
	{"going", "streak", `SELECT player_id, streak AS value FROM streaks
		WHERE last_day = (SELECT day FROM days WHERE NOT missed ORDER BY day DESC LIMIT 1)`},
	{"streaks", "streak", "SELECT player_id, best_streak AS value FROM streaks"},
	{"stubborn", "shapeStreak", "SELECT player_id, best_shape_streak AS value FROM streaks"},
}

func readBoards(r *querier) (all []Board) {
	for _, b := range closedBoards {
		entries := list(r, func(e *Entry) []any { return []any{&e.Account, &e.Value} },
			"SELECT player_id, value FROM ("+b.query+") JOIN players USING (player_id) ORDER BY value DESC, player_id LIMIT ?", boardSize)
		all = appendBoard(all, Board{ID: b.id, Unit: b.unit, Entries: entries})
	}
	return all
}

// LiveBoards are those that a spend or a switch of the open day moves, which the statistics lack until its close.
func LiveBoards(roster []democracy.Colleague) []Board {
	spenders := Board{ID: "spenders", Unit: "spent", Entries: make([]Entry, 0, len(roster))}
	decorated := Board{ID: "decorated", Unit: "tiers", Entries: make([]Entry, 0, len(roster))}
	for _, member := range roster {
		spenders.Entries = append(spenders.Entries, Entry{Account: member.Account, Value: member.Spent})
		decorated.Entries = append(decorated.Entries, Entry{Account: member.Account, Value: member.Tiers})
	}
	return appendBoard(appendBoard(nil, spenders), decorated)
}

// appendBoard ranks a board's best entries, and adds it to a list unless nobody has scored.
func appendBoard(all []Board, b Board) []Board {
	entries := slices.DeleteFunc(b.Entries, func(e Entry) bool { return e.Value == 0 })
	if len(entries) == 0 {
		return all
	}
	b.Entries = Top(entries, boardSize, func(a, b Entry) int { return cmp.Or(b.Value-a.Value, cmp.Compare(a.Account, b.Account)) })
	for i := range b.Entries {
		b.Entries[i].Rank = 1 + slices.IndexFunc(b.Entries, func(e Entry) bool { return e.Value == b.Entries[i].Value })
	}
	return append(all, b)
}

// Top returns the first n of a list in some order, without sorting the rest.
func Top[T any](all []T, n int, compare func(a, b T) int) []T {
	top := make([]T, 0, n+1)
	for _, item := range all {
		if len(top) == n && compare(item, top[n-1]) >= 0 {
			continue
		}
		place, _ := slices.BinarySearchFunc(top, item, compare)
		top = slices.Insert(top, place, item)
		top = top[:min(len(top), n)]
	}
	return top
}
