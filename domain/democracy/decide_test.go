package democracy

import (
	"strings"
	"testing"
	"time"

	"parlor/domain"
)

func TestRefusalsAndRepeats(t *testing.T) {
	players := []string{"ann", "bob", "cat"}
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tb.day(players, "rrs") // Rock fights paper, which has no votes, and loses.
	tb.must(as("ann"), CastVote{Shape: " Paper "})
	ann := as("ann")
	nobody := domain.Viewer{}
	for _, c := range []struct {
		name string
		by   domain.Viewer
		cmd  domain.Command
		code domain.Code
		says string
	}{
		{"same vote", ann, CastVote{Shape: domain.Paper}, "", ""},
		{"same vote with its day", ann, CastVote{Shape: domain.Paper, Day: 2}, "", ""},
		{"retry of yesterday's vote", as("bob"), CastVote{Shape: domain.Rock, Day: 1}, "", ""},
		{"other vote", ann, CastVote{Shape: domain.Rock}, domain.Conflict, "final"},
		{"vote that lost the race with midnight", as("bob"), CastVote{Shape: domain.Paper, Day: 1}, domain.Conflict, "day 2"},
		{"vote for tomorrow", as("bob"), CastVote{Shape: domain.Paper, Day: 3}, domain.Conflict, "day 2"},
		{"secret shape", as("bob"), CastVote{Shape: "duck"}, domain.Invalid, "shape"},
		{"vote by nobody", nobody, CastVote{Shape: domain.Rock}, domain.Unauthorized, "log in"},
		{"vote by a stranger", as("zed"), CastVote{Shape: domain.Rock}, domain.Forbidden, "no team"},
		{"spend nothing", ann, Spend{Action: Boost}, domain.Invalid, "points"},
		{"spend a debt", ann, Spend{Points: -1, Action: Sabotage}, domain.Invalid, "points"},
		{"spend too much", ann, Spend{Points: 2, Action: Boost}, domain.Conflict, "you have 1"},
		{"sabotage below zero", ann, Spend{Points: 1, Action: Sabotage}, domain.Conflict, "below 0"},
		{"bribe", ann, Spend{Points: 1, Action: "bribe"}, domain.Invalid, "action"},
		{"switch to own team", ann, Switch{Team: tb.view("ann").You.Team}, "", ""},
		{"switch to another season", ann, Switch{Team: "2a"}, domain.Invalid, "team"},
		{"enrol again", ann, Enrol{}, "", ""},
		{"leave without joining", as("zed"), Leave{}, "", ""},
		{"open again", admin, Open{}, "", ""},
		{"close by a player", ann, CloseDay{Day: 2}, domain.Forbidden, "admin"},
		{"close by nobody", nobody, CloseDay{Day: 2}, domain.Unauthorized, "admin"},
		{"close no day", admin, CloseDay{}, domain.Invalid, "day"},
		{"close tomorrow", admin, CloseDay{Day: 3}, domain.Conflict, "day 3"},
		{"mark by a player", ann, MarkSimulated{}, domain.Forbidden, "admin"},
		{"another game's move", ann, domain.IsCommand{}, domain.Conflict, "not a move"},
	} {
		n, err := tb.do(c.by, c.cmd)
		if n != 0 || domain.CodeOf(err) != c.code || err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %d events and %v, want none and %s %q", c.name, n, err, c.code, c.says)
		}
	}
}

func TestNoVoteCountsAfterMidnight(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, "ann")
	tb.env.Now = tb.game.Deadline()
	_, err := tb.do(as("ann"), CastVote{Shape: domain.Rock})
	equal(t, "code", domain.CodeOf(err), domain.Unavailable)
}

func TestSpendsCannotOverdraw(t *testing.T) {
	players := crowd(3)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tb.day(players, "rps")
	me := as(players[0])
	spend := Spend{Points: 1, Action: Boost}
	tb.must(me, spend)
	_, err := tb.do(me, Spend{Points: 2, Action: Boost})
	equal(t, "spending the old balance", domain.CodeOf(err), domain.Conflict)
	equal(t, "points", tb.view(players[0]).You.Points, 1)
}

func TestSwitchingForfeitsAndIsBounded(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, "ann")
	tb.day([]string{"ann"}, "r")
	for range maxSwitchesPerDay {
		tb.must(as("ann"), Switch{Team: tb.rival("ann").ID})
	}
	equal(t, "forfeited", eventsOf[*TeamSwitched](tb)[0].Forfeited, 1)
	equal(t, "points", tb.view("ann").You.Points, 0)
	_, err := tb.do(as("ann"), Switch{Team: tb.rival("ann").ID})
	equal(t, "one more", domain.CodeOf(err), domain.TooMany)
	tb.midnight()
	tb.must(as("ann"), Switch{Team: tb.rival("ann").ID})
}

func TestALeaversVoteCountsButEarnsNothing(t *testing.T) {
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, "ann")
	tb.must(as("ann"), CastVote{Shape: domain.Rock})
	tb.must(as("ann"), Leave{})
	tb.midnight()
	closed := eventsOf[*DayClosed](tb)[0]
	equal(t, "votes", closed.Fight.Votes, Tally{Rock: 1})
	equal(t, "points", closed.Ballots[0].Points, 0)
}

func TestTheFallingTargetWinsAtACloseUnlessTied(t *testing.T) {
	players := crowd(2)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	for range 4 {
		tb.day(players, "rr")
	}
	for _, p := range players {
		tb.must(as(p), Spend{Points: 3, Action: Boost})
	}
	for range 20 {
		tb.midnight()
	}
	equal(t, "season and target at a tie", [2]int{tb.view("").Season, tb.view("").Target}, [2]int{1, 3})
	old := tb.game
	winner := tb.view(players[0]).You.Team
	tb.must(as(players[1]), CastVote{Shape: domain.Paper})
	spend := Spend{Points: 1, Action: Sabotage}
	tb.must(as(players[0]), spend)

	v := tb.view(players[1])
	equal(t, "winner", v.LastSeason.Winner, winner)
	equal(t, "season, points", [2]int{v.Season, v.You.Points}, [2]int{2, 0})
	equal(t, "the vote that stands", *v.You.Vote, domain.Paper)
	_, err := old.Decide(Enrol{}, tb.env)
	equal(t, "the old stream", err, domain.ErrMoved)
	equal(t, "its ending", old.Ending(), "finished")
	equal(t, "its deadline", old.Deadline(), time.Time{})

	for range 3 {
		tb.day(players, "r-")
	}
	tb.must(as(players[0]), Spend{Points: 3, Action: Boost})
	for range 20 {
		tb.midnight()
	}
	equal(t, "season after the target fell to the score", tb.view("").Season, 3)
}

func TestAccolades(t *testing.T) {
	players := crowd(5)
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tiers := func() map[Accolade]int {
		held := map[Accolade]int{}
		for _, p := range tb.view(players[0]).You.Accolades {
			held[p.ID] = p.Tier
		}
		return held
	}
	tb.must(as(players[0]), CastVote{Shape: domain.Rock})
	equal(t, "after one vote", tiers(), map[Accolade]int{FirstVote: 1})
	for range 7 {
		tb.day(players, "rppss")
	}
	tb.must(as(players[0]), Spend{Points: 25, Action: Boost})
	tb.must(as(players[0]), Switch{Team: tb.rival(players[0]).ID})
	equal(t, "after a week", tiers(), map[Accolade]int{
		FirstVote: 1, VotingStreak: 2, ShapeStreak: 2, RockWins: 2, LoneWins: 2, Spending: 2, Switching: 1,
	})
	tb.day(players, "p")
	r := tb.view(players[0]).You.Record
	equal(t, "streaks after a change of shape", [2]int{r.Streak, r.ShapeStreak}, [2]int{8, 1})
}
