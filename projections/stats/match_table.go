package stats

import (
	"strings"

	"parlor/domain/games"
)

var (
	matchNoColumn = column("match_no", Integer, "The match, as numbered in matches.")
	seatColumn    = column("seat", Integer, "The player within the match, from 1 in order of joining.")
)

// matchesTable is shared by every game that is played in matches.
func matchesTable() Table {
	var titles []string
	for _, game := range games.All() {
		if game.InMatches() {
			titles = append(titles, game.Title)
		}
	}
	return Table{
		Name:        "matches",
		Description: "One row for each finished match of " + strings.Join(titles, " or ") + ", with its settings. Cancelled matches are left out.",
		Key:         []string{"match_no"},
		Columns:     matchColumns,
	}
}

// matchColumns are in the order of SELECT * and of exports, which scripts read by
// position, so a new one goes last. A column that only one game fills is optional.
var matchColumns = []Column{
	column("match_no", Integer, "From 1, in order of finishing. The other tables of matches join on it."),
	column("id", Text, "The id that the API and the replay viewer use."),
	column("game", Text, strings.Join(games.MatchNames(), " or ")+"."),
	column("created_at", Text, "When the match was made."),
	column("started_at", Text, "When its first round began."),
	column("finished_at", Text, "When it ended."),
	column("duration_seconds", Real, "From start to finish, pauses included."),
	column("players", Integer, "How many played from the start, bots included."),
	column("bots", Integer, "How many of the players were bots."),
	column("latecomers", Integer, "How many joined after the start."),
	column("rounds", Integer, "How many rounds were played, void ones included and practice left out."),
	optional("round_seconds", Integer, "Ducks: the time to choose, as set at the start."),
	optional("result_seconds", Integer, "Ducks: the pause for results, as set at the start."),
	optional("prizes", Integer, "Ducks: how many different prizes were offered."),
	optional("undercovers", Integer, "Undercover: how many had the other word."),
	optional("judged", Integer, "Undercover: 1 if a judge chose the words."),
	optional("spoken", Integer, "Undercover: 1 if clues were spoken aloud, 0 if typed."),
	optional("turn_seconds", Integer, "Undercover: the time for a clue, or 0 for no timer."),
	optional("vote_seconds", Integer, "Undercover: the time for a vote, or 0 for no timer."),
	optional("winner", Text, "Undercover: normal, undercover or white, or NULL if nobody won. For Ducks see standings."),
	optional("finish_within_seconds", Integer, "Ducks: the time slot as set at the start, or NULL without one."),
	optional("idle_rounds_out", Integer, "Ducks: the rounds without a choice that put a player out, as set at the start, or NULL."),
	optional("cue_rounds", Integer, "Ducks: 1 if rounds waited for the host's cue, as set at the start."),
	optional("decided_by", Text, "Ducks: play, removal (of the last rival) or draw (among the living)."),
	optional("out_of_time", Integer, "Ducks: 1 if the time slot led to the draw, 0 if the host did or there was none."),
	column("room", Text, "The same for a match and all its rematches: the id of the first, which has no row if it was cancelled."),
	column("room_place", Integer, "From 1, among the room's finished matches in order."),
}

// standingsTable is shared by the games that call insertStanding.
var standingsTable = Table{
	Name:        "standings",
	Description: "One row for each player who was in a finished match of either game from its start.",
	Key:         []string{"match_no", "seat"},
	Columns: []Column{
		matchNoColumn,
		seatColumn,
		optional("rank", Integer, "Ducks: from 1 for the winner, or NULL for a removed player."),
		optional("role", Text, "Undercover: normal, undercover or white."),
		optional("out_round", Integer, "The round in which the player went out, or NULL if they never did."),
		column("won", Integer, "1 for the winner of Ducks, and for everyone on the winning side of Undercover."),
		column("removed", Integer, "1 if the host removed the player."),
		column("bot", Integer, "1 for a bot."),
	},
}
