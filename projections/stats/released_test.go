package stats_test

import (
	"slices"
	"strings"
	"testing"

	"parlor/projections/internal/party"
)

// Analysts' scripts read SELECT * and CSV by position.
func TestReleasedColumnsKeepTheirPlaces(t *testing.T) {
	columns := map[string][]string{}
	for _, table := range party.Games.Schema().Tables {
		columns[table.Name] = table.ColumnNames()
	}
	for table, released := range map[string]string{
		"matches": `match_no id game created_at started_at finished_at duration_seconds players bots latecomers rounds
			round_seconds result_seconds prizes undercovers judged spoken turn_seconds vote_seconds winner
			finish_within_seconds idle_rounds_out cue_rounds decided_by out_of_time room room_place`,
		"rounds": `match_no round opened_at duration_ms alive rock paper scissors duck timed_out shape_out ducks_out eliminated
			void`,
		"choices":    `match_no round seat choice timed_out ghost bot void response_ms changes survived`,
		"standings":  `match_no seat rank role out_round won removed bot`,
		"word_pairs": `match_no normal_word undercover_word winner`,
		"ballots":    `match_no round ballot seat role target_seat target_role target_out response_ms`,
		"days": `day season date zone opened_at closed_at closed_early missed voters rock paper scissors rock_points
			paper_points scissors_points winner`,
		"votes":    `day player_id season team shape points won voted_at weekday`,
		"spends":   `spend_no day season player_id team action points spent_at`,
		"switches": `switch_no day season player_id team forfeited switched_at`,
		"seasons":  `season team1_name team2_name first_day opened_at last_day won_at winner team1_score team2_score target`,
		"scores":   `day season team1_score team2_score target`,
		"marks":    `day hour at season rock paper scissors team1_score team2_score`,
		"streaks": `player_id votes rock paper scissors wins points spent last_day last_shape last_points streak best_streak
			shape_streak best_shape_streak after_win stayed_after_win after_loss stayed_after_loss`,
		"accolades": `day player_id accolade tier earned_at`,
		"players":   `player_id joined_on favourite_colour favourite_season likes_spicy pineapple_on_pizza`,
	} {
		got := columns[table]
		want := strings.Fields(released)
		if !slices.Equal(got[:min(len(got), len(want))], want) {
			t.Errorf("%s has the columns %v, which must begin with %v", table, got, want)
		}
	}
}
