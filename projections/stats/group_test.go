package stats_test

import (
	"fmt"
	"testing"

	"parlor/domain"
	"parlor/domain/accounts"
)

var (
	inTokyo = accounts.Profile{TimeZone: "Asia/Tokyo", BirthDate: "1992-01-01"}
	inLima  = accounts.Profile{TimeZone: "America/Lima", BirthDate: "1950-01-01"}
)

func (w *world) signUpMany(name string, n int, profile accounts.Profile) (members []domain.Viewer) {
	for i := range n {
		members = append(members, w.signUp(fmt.Sprint(name, i), profile))
	}
	return members
}

func TestPersonalAnswersAreCountedInFives(t *testing.T) {
	w := newWorld(t)
	const groups = "SELECT * FROM age_bands UNION ALL SELECT * FROM regions"
	tokyo := w.signUpMany("tokyo", 9, inTokyo)
	w.signUpMany("lima", 4, inLima)
	w.midnight()
	w.expect(groups, "30s 5 | Asia 5")
	w.equalsRebuild()

	// No change by fewer than five members shows, though each would cross a multiple of five.
	w.signUp("fifth", inLima)
	w.midnight()
	w.signUp("tenth", inTokyo)
	w.midnight()
	w.expect(groups, "30s 5 | Asia 5")
	for _, member := range tokyo {
		w.Do(people, member, accounts.SaveProfile{Profile: accounts.Profile{TimeZone: "Asia/Seoul", BirthDate: "1992-01-01", Spicy: "yes"}})
	}
	w.delete(tokyo[0])
	w.stop() // The changes that wait must survive a restart.
	w.start()
	w.midnight()
	w.expect(groups, "30s 5 | Asia 5")

	w.signUpMany("late", 2, inTokyo)
	w.midnight()
	w.expect(groups, "30s 10 | 60 and over 5 | America 5 | Asia 10")
	w.equalsRebuild()
}

func TestLocalHoursShowNoRareClock(t *testing.T) {
	w := newWorld(t)
	const hours = "SELECT * FROM local_hours"
	tokyo := w.signUpMany("tokyo", 6, inTokyo)
	home := w.signUpMany("home", 4, accounts.Profile{})
	lima := w.signUp("lima", inLima)
	w.stop() // The zones must come back from the log.
	w.start()
	// It is Friday: 01:00 on the server's clock, 09:00 in Tokyo, and still Thursday in Lima.
	w.everyoneVotes(append(append(tokyo, home...), lima), 1)
	w.midnight()
	w.expect(hours, "5 1 5 | 5 9 5")
	w.expect("SELECT DISTINCT weekday FROM votes", "5")

	// Four people are no group, however often they vote in an hour. A fifth on another day makes one.
	for range 2 {
		w.everyoneVotes(home, 2)
		for range 7 {
			w.midnight()
		}
	}
	w.expect(hours, "5 1 5 | 5 9 5")
	w.vote(lima, domain.Rock)
	w.midnight()
	w.expect(hours, "5 1 5 | 5 9 5 | 6 0 5")

	for range 90 {
		w.midnight()
	}
	w.expect(hours, "")
}

func TestAgeIsComparedWithPlayOnlyWhenAGroupHasChanged(t *testing.T) {
	w := newWorld(t)
	const comparedOn = "SELECT day FROM _comparisons WHERE trait = 'age_band'"
	play := func(members []domain.Viewer, days int) {
		for range days {
			w.everyoneVotes(members, 1)
			w.midnight()
		}
	}
	members := append(w.signUpMany("tokyo", 6, inTokyo), w.signUpMany("lima", 6, inLima)...)
	play(members, 2)
	w.expect(comparedOn, "")
	play(members, 1)
	w.expect(comparedOn, "3")

	// With the same answers, it waits for a week and for five members' votes.
	play(members, 6)
	w.expect(comparedOn, "3")
	play(members, 1)
	w.expect(comparedOn, "10")
	play(members[:4], 7)
	w.expect(comparedOn, "10")

	// A changed answer, a deletion and two newcomers are four members. Someone who has not played is none.
	w.Do(people, members[0], accounts.SaveProfile{Profile: inLima})
	w.delete(members[1])
	w.signUp("idle", inLima)
	members = append(members[2:], w.signUpMany("new", 2, inTokyo)...)
	play(members, 3)
	w.expect(comparedOn, "10")
	w.Do(people, members[0], accounts.SaveProfile{})
	w.midnight()
	w.expect(comparedOn, "21")
}
