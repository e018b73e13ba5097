package stats_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	democracyproj "parlor/projections/democracy"
	"parlor/projections/internal/party"
)

// dump is every row that tells of play.
func (w *world) dump() string {
	var all []string
	for _, table := range party.Games.Schema().Tables {
		all = append(all, w.rows("SELECT * FROM "+table.Name))
	}
	return strings.Join(all, "\n")
}

func TestADayEntersWhenItCloses(t *testing.T) {
	w := newWorld(t)
	tokyo := w.signUp("Secret1", accounts.Profile{TimeZone: "Asia/Tokyo", BirthDate: "1997-03-27", Email: "Secret@example.com", Spicy: "yes", Colour: "red"})
	home := w.signUp("Secret2", accounts.Profile{})
	third := w.signUp("Secret3", accounts.Profile{})
	before := w.dump()
	w.Advance(2 * time.Hour)
	w.vote(home, domain.Rock)
	w.vote(third, domain.Rock)
	w.Advance(15 * time.Hour)
	w.vote(tokyo, domain.Scissors)
	if w.dump() != before {
		t.Error("an open day changed the file")
	}
	marks, err := democracyproj.OpenMarks(t.Context(), w.stats, w.today(admin), w.Time)
	if err != nil || len(marks) != 4 || marks[3].Hour != 16 || marks[3].Votes != (democracy.Tally{Rock: 2}) {
		t.Errorf("the open day's marks are %+v, %v", marks, err)
	}
	w.midnight()

	w.expect("SELECT * FROM days", "1 1 2027-03-26 Europe/Berlin 2027-03-26T00:00:00.000Z 2027-03-26T23:00:00.000Z 0 0 3 2 0 1 1 5 2 paper")
	w.expect("SELECT shape, points, won, weekday FROM votes ORDER BY voted_at", "rock 1 0 5 | rock 1 0 5 | scissors 2 0 5")
	w.expect("SELECT hour, rock, scissors FROM marks", "4 2 0 | 8 2 0 | 12 2 0 | 16 2 0 | 20 2 1 | 24 2 1")
	w.expect("SELECT day, accolade, count(*) FROM accolades", "1 firstVote 3")
	w.expect("SELECT * FROM players WHERE likes_spicy NOT NULL", tokyo.Account+" 2027-03-26 red - yes -")
	for _, secret := range []string{"Secret", "Tokyo", "1997"} {
		if w.holds(secret) {
			t.Errorf("the file holds %q", secret)
		}
	}

	w.midnight()
	w.midnight()
	w.expect("SELECT substr(at, 12, 2) FROM marks WHERE day = 3", "02 | 06 | 10 | 14 | 18 | 22")
	w.Advance(9 * time.Hour)
	w.Do(season, admin, democracy.CloseDay{Day: 4})
	w.midnight()
	w.expect("SELECT day, closed_early, group_concat(hour) FROM marks JOIN days USING (day) WHERE day > 3 GROUP BY day", "4 1 4,8,24 | 5 0 12,16,20,24")
	w.equalsRebuild()
}

func TestStreaksAndStaying(t *testing.T) {
	w := newWorld(t)
	a := w.signUp("a1", accounts.Profile{})
	b := w.signUp("b1", accounts.Profile{})
	c := w.signUp("c1", accounts.Profile{})
	// Three rocks earn 1 each. Beside one paper, two rocks beat the absent scissors.
	for _, shape := range []domain.Shape{domain.Rock, domain.Rock, domain.Paper, "", domain.Paper} {
		if shape != "" {
			w.vote(a, shape)
		}
		w.vote(b, domain.Rock)
		w.vote(c, domain.Rock)
		w.midnight()
	}
	w.expect("SELECT group_concat(points) FROM votes WHERE player_id = ?", "1,1,2,2", a.Account)
	w.expect("SELECT group_concat(points) FROM votes WHERE player_id = ?", "1,1,5,1,5", b.Account)
	w.expect("SELECT * FROM streaks WHERE player_id = ?", a.Account+" 4 2 2 0 0 6 0 5 paper 2 1 3 1 2 0 0 2 1", a.Account)
	w.expect("SELECT * FROM streaks WHERE player_id = ?", b.Account+" 5 5 0 0 2 13 0 5 rock 5 5 5 5 5 1 1 3 3", b.Account)
}

// earn has one player vote alone, for a point a day, while the target of 21 falls by 3.
func earn(w *world, days int) (domain.Viewer, int) {
	by := w.signUp("solo", accounts.Profile{})
	for range days {
		w.vote(by, domain.Rock)
		w.midnight()
	}
	return by, 1 + strings.Index("ab", w.today(by).You.Team[1:])
}

func TestASeasonWonInMidDayWaitsForTheClose(t *testing.T) {
	w := newWorld(t)
	by, team := earn(w, 6)
	before := w.dump()
	w.vote(by, domain.Paper)
	w.Advance(time.Hour)
	w.Do(season, by, democracy.Spend{Points: 2, Action: democracy.Boost})
	w.Advance(4 * time.Hour)
	w.Do(season, by, democracy.Spend{Points: 1, Action: democracy.Boost})
	rival := "2a"
	if w.today(by).You.Team == rival {
		rival = "2b"
	}
	w.Do(season, by, democracy.Switch{Team: rival})
	if w.dump() != before {
		t.Error("an open day changed the file")
	}
	w.stop() // What is held back must survive a restart.
	w.start()
	w.midnight()
	w.expect("SELECT season, first_day, last_day, winner, team1_score + team2_score FROM seasons", fmt.Sprintf("1 1 7 %d 3 | 2 7 - - 0", team))
	w.expect("SELECT season, team1_score + team2_score, target FROM scores WHERE day = 7", "1 3 3 | 2 0 18")
	w.expect("SELECT hour, season, paper, team1_score + team2_score FROM marks WHERE day = 7 AND hour < 12", "4 1 1 2 | 8 2 1 0")
	w.expect("SELECT spend_no, day, season, team, action, points FROM spends", fmt.Sprintf("1 7 1 %d boost 2 | 2 7 1 %[1]d boost 1", team))
	w.expect("SELECT day, season, forfeited, (SELECT spent FROM streaks) FROM switches", "7 2 0 3")
	w.expect("SELECT season, shape FROM votes WHERE day = 7", "2 paper")
	w.expect("SELECT accolade FROM accolades WHERE day = 7", "seasonWins | spending | switching | votingStreak")
	w.equalsRebuild()
}

func TestASeasonWonAtTheCloseEntersAtOnce(t *testing.T) {
	w := newWorld(t)
	by, team := earn(w, 5)
	w.Do(season, by, democracy.Spend{Points: 4, Action: democracy.Boost})
	w.midnight()
	w.expect("SELECT season, first_day, last_day, winner FROM seasons", fmt.Sprintf("1 1 6 %d | 2 7 - -", team))
	w.expect("SELECT day FROM accolades WHERE accolade = 'seasonWins'", "6")
	w.midnight()
	w.equalsRebuild()
}

func TestADeletedAccountLeavesOnlyItsVotes(t *testing.T) {
	w := newWorld(t)
	gone := w.signUp("gone", accounts.Profile{TimeZone: "Antarctica/Troll", Colour: "purple"})
	mover := w.signUp("mover", accounts.Profile{TimeZone: "Asia/Tokyo"})
	w.vote(gone, domain.Rock)
	w.vote(mover, domain.Paper)
	w.midnight()
	if !w.holds("purple") {
		t.Fatal("the answer never entered")
	}
	w.vote(gone, domain.Rock)
	w.Do(people, mover, accounts.SaveProfile{Profile: accounts.Profile{TimeZone: "America/Lima"}})
	w.equalsRebuild()
	w.stop()
	w.delete(gone)
	w.check(w.compare()) // The file is behind the deletion.
	w.start()
	w.midnight()
	if w.holds("purple") || w.holds("Antarctica") {
		t.Error("a deleted account's answers are still in the file")
	}
	w.expect("SELECT shape, team IS NULL FROM votes ORDER BY shape, day", "paper 0 | rock 0 | rock 1")
	w.expect("SELECT player_id FROM players", mover.Account)
	w.equalsRebuild()
}

func TestAClearedAnswerLeavesNoMark(t *testing.T) {
	w := newWorld(t)
	ann := w.signUp("ann", accounts.Profile{TimeZone: "Asia/Tokyo", Colour: "purple"})
	w.vote(ann, domain.Rock)
	w.midnight()
	w.expect("SELECT answer FROM _traits", "Asia")
	w.stop()
	w.Do(people, ann, accounts.SaveProfile{})
	w.check(w.compare()) // The file is behind the save, which has erased the zone.
	w.start()
	w.expect("SELECT count(*) FROM _traits", "0")
	if w.holds("purple") {
		t.Error("a cleared answer is still in the file")
	}
	w.equalsRebuild()
}

func TestTotalsCarryOnAfterARestart(t *testing.T) {
	w := newWorld(t)
	members := w.signUpMany("member", 7, inTokyo)
	for day := range 4 {
		w.everyoneVotes(members[:4+day], day/2)
		w.midnight()
		w.check(w.stats.Wait(t.Context()))
		w.stop()
		w.start()
	}
	w.expect("SELECT sum(votes) FROM streaks", "22")
	w.expect("SELECT count(*) FROM streaks JOIN _season_points USING (player_id, points)", "7")
	w.equalsRebuild()
}
