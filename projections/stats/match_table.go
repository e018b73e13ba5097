package stats

import (
	"slices"
	"strings"
)

// The columns by which a game's tables join matches and standings.
var (
	MatchNoColumn = Required("match_no", Integer, "The match, as numbered in matches.")
	SeatColumn    = Required("seat", Integer, "The player within the match, from 1 in order of joining.")
)

// matchesTable is shared by every game that is played in matches.
func matchesTable(sources []Source) Table {
	var names, titles []string
	var columns []Column
	for _, source := range sources {
		if source.Finish != nil {
			names = append(names, source.Kind.Name)
			titles = append(titles, source.Title)
			columns = append(columns, source.MatchColumns...)
		}
	}
	columns = append(sharedMatchColumns(names), columns...)
	slices.SortStableFunc(columns, func(a, b Column) int { return placeInMatches(a) - placeInMatches(b) })
	return Table{
		Name:        "matches",
		Description: "One row for each finished match of " + strings.Join(titles, " or ") + ", with its settings. Cancelled matches are left out.",
		Key:         []string{"match_no"},
		Columns:     columns,
	}
}

// releasedMatchColumns is the order of SELECT * and of exports, which scripts read
// by position. Any other column comes after these.
var releasedMatchColumns = strings.Fields(`
	match_no id game created_at started_at finished_at duration_seconds players bots latecomers rounds
	round_seconds result_seconds prizes undercovers judged spoken turn_seconds vote_seconds winner
	finish_within_seconds idle_rounds_out cue_rounds decided_by out_of_time room room_place`)

func placeInMatches(c Column) int {
	if i := slices.Index(releasedMatchColumns, c.Name); i >= 0 {
		return i
	}
	return len(releasedMatchColumns)
}

func sharedMatchColumns(gameNames []string) []Column {
	return []Column{
		Required("match_no", Integer, "From 1, in order of finishing. The other tables of matches join on it."),
		Required("id", Text, "An opaque id. It opens nothing but the operator's replay."),
		Required("game", Text, strings.Join(gameNames, " or ")+"."),
		Required("created_at", Text, "When the match was made."),
		Required("started_at", Text, "When its first round began."),
		Required("finished_at", Text, "When it ended."),
		Required("duration_seconds", Real, "From start to finish, pauses included."),
		Required("players", Integer, "How many played from the start, bots included."),
		Required("bots", Integer, "How many of the players were bots."),
		Required("latecomers", Integer, "How many joined after the start."),
		Required("rounds", Integer, "How many rounds were played, void ones included and practice left out."),
		Required("room", Text, "The same for a match and all its rematches: the opaque id of the first, which has no row if it was cancelled."),
		Required("room_place", Integer, "From 1, among the room's finished matches in order."),
	}
}

// StandingsTable is shared by the games that call InsertStanding.
var StandingsTable = Table{
	Name:        "standings",
	Description: "One row for each player who was in a finished match from its start.",
	Key:         []string{"match_no", "seat"},
	Columns: []Column{
		MatchNoColumn,
		SeatColumn,
		Optional("rank", Integer, "In a game with ranks: from 1 for the winner, or NULL for a removed player."),
		Optional("role", Text, "In a game that deals roles, the player's."),
		Optional("out_round", Integer, "The round in which the player went out, or NULL if they never did."),
		Required("won", Integer, "1 for a winner, and for everyone on a winning side."),
		Required("removed", Integer, "1 if the host removed the player."),
		Required("bot", Integer, "1 for a bot."),
	},
}
