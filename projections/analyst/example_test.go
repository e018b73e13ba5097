package analyst_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/enginetest"
	"parlor/http/games"
	"parlor/projections/analyst"
)

var (
	host  = domain.Holder("host")
	setup = match.Setup{Name: "Example", Room: room.Setup{HostKey: host.Keys[0]}}
)

func player(i int) domain.Viewer { return domain.Holder(fmt.Sprint("player", i)) }

func (f *fixture) start(ref engine.Ref, create domain.Command, players int) (ids []string) {
	code := f.Do(ref, host, create)[2].(*room.LinkMade).Code
	for i := range players {
		keys := room.Keys{Token: player(i).Keys[0], Recovery: domain.KeyOf(fmt.Sprint("recovery", i))}
		ids = append(ids, f.Do(ref, domain.Viewer{}, room.Join{Secret: code, Name: "Player", Keys: keys})[0].(*room.PlayerJoined).Player)
	}
	f.Do(ref, host, match.Start{})
	return ids
}

// playDucks has three hasty rocks lose to two slow papers, beside one player who is asleep.
func (f *fixture) playDucks() {
	ref := engine.OrNew(ducks.Kind, "ducks")
	f.start(ref, ducks.Create{Setup: setup, Pace: ducks.DefaultPace}, 6)
	choose := func(round, first int, choices ...string) {
		for i, choice := range choices {
			f.Do(ref, player(first+i), ducks.Choose{Round: round, Choice: choice})
		}
	}
	choose(1, 0, "rock", "rock", "rock")
	f.Advance(2 * time.Second)
	choose(1, 3, "paper", "paper")
	f.Advance(8 * time.Second)
	f.Advance(3 * time.Second)
	choose(2, 2, "duck", "paper", "scissors", "scissors") // The duck is a ghost.
	f.Advance(3 * time.Second)
	choose(3, 4, "scissors", "scissors")
	f.Advance(3 * time.Second)
	choose(4, 4, "scissors", "paper")
}

// playUndercover has two of three players vote the third out.
func (f *fixture) playUndercover(normal, other string, caught bool) {
	ref := engine.OrNew(undercover.Kind, normal)
	ids := f.start(ref, undercover.Create{Setup: setup, Choices: undercover.Choices{Words: &undercover.Words{Normal: normal, Undercover: other}}}, 3)
	seats := enginetest.View[undercover.View](f.Harness, ref, host).Seats
	out := slices.IndexFunc(seats, func(s undercover.SeatView) bool { return (s.Role == undercover.Undercover) == caught })
	for range ids {
		f.Do(ref, host, undercover.Skip{})
	}
	innocent := slices.IndexFunc(ids, func(id string) bool {
		return id != ids[out] && seats[slices.Index(ids, id)].Role != undercover.Undercover
	})
	for i := range ids {
		target := ids[out]
		if i == out {
			target = ids[innocent]
		}
		f.Do(ref, player(i), undercover.Vote{Round: 1, Target: target})
	}
}

// playDemocracy has three vote rock in the morning, and a pineapple lover vote
// scissors at noon, for two days. On the third only points are spent.
func (f *fixture) playDemocracy() {
	admin := domain.Viewer{Admin: true}
	people := engine.OrNew(accounts.Kind, accounts.StreamID)
	season := engine.Alias(democracy.Alias)
	f.Do(people, admin, accounts.Open{})
	f.Do(engine.OrNew(democracy.Kind, democracy.StreamID(1)), admin, democracy.Open{})
	var voters []domain.Viewer
	for i, pineapple := range []string{"no", "no", "", "yes"} {
		by := domain.Viewer{Account: f.Do(people, admin, accounts.SignUp{Username: fmt.Sprint("voter", i), PasswordHash: "hash"})[0].(*accounts.AccountCreated).Account}
		f.Do(season, by, democracy.Enrol{})
		f.Do(people, by, accounts.SaveProfile{Profile: accounts.Profile{Pineapple: pineapple}})
		voters = append(voters, by)
	}
	for range 2 {
		for i, shape := range []domain.Shape{domain.Rock, domain.Rock, domain.Rock, domain.Scissors} {
			f.Do(season, voters[i], democracy.CastVote{Shape: shape})
			f.Advance(time.Hour)
		}
		f.Advance(20 * time.Hour)
	}
	team := func(by domain.Viewer) string {
		return enginetest.View[democracy.View](f.Harness, season, by).You.Team
	}
	rival := voters[slices.IndexFunc(voters, func(by domain.Viewer) bool { return team(by) != team(voters[3]) })]
	f.Do(season, rival, democracy.Spend{Points: 2, Action: democracy.Boost})
	f.Do(season, voters[3], democracy.Spend{Points: 1, Action: democracy.Sabotage})
	f.Do(season, voters[3], democracy.Spend{Points: 3, Action: democracy.Boost})
	f.Advance(24 * time.Hour)
}

// voteTogether has five newcomers vote within an hour, which is enough for local_hours.
func (f *fixture) voteTogether() {
	people := engine.OrNew(accounts.Kind, accounts.StreamID)
	season := engine.Alias(democracy.Alias)
	for i := range 5 {
		created := f.Do(people, domain.Viewer{Admin: true}, accounts.SignUp{Username: fmt.Sprint("newcomer", i), PasswordHash: "hash"})
		by := domain.Viewer{Account: created[0].(*accounts.AccountCreated).Account}
		f.Do(season, by, democracy.Enrol{})
		f.Do(season, by, democracy.CastVote{Shape: domain.Paper})
	}
	f.Advance(24 * time.Hour)
}

func TestExamplesFindWhatWasPlayed(t *testing.T) {
	f := newFixture(t)
	for _, example := range games.All.Schema().Examples {
		f.ask(example.SQL) // A new server has no rows.
	}
	f.playDucks()
	f.playUndercover("tea", "coffee", true)
	f.playUndercover("coffee", "tea", false)
	f.playUndercover("cat", "dog", false)
	f.playDemocracy()
	f.check(f.stats.Wait(t.Context()))
	answers := map[string]string{
		"opening":   `rock 60 3 ; paper 40 2`,
		"safest":    `no choice 100 1 ; scissors 100 5 ; paper 50 4 ; rock 0 3`,
		"repeat":    `paper 50 2 ; scissors 75 4`,
		"haste":     `0 50 10 ; 2 100 2`,
		"survival":  `1 6 3 ; 2 3 1 ; 3 2 0 ; 4 2 1`,
		"length":    `up to 10 players 4 4 0.3 1`,
		"pace":      `paper 1000 2000 1155 ; rock 0 0 0 ; scissors 0 0 0`,
		"rooms":     `1 100 1 ducks ; 1 100 3 undercover`,
		"balance":   `3 players, 1 undercover 66.7 3`,
		"pairs":     `cat / dog 100 1 ; coffee / tea 50 2`,
		"suspicion": `1 33.3 6`,
		"turnout":   `1 4 4 ; 2 4 4 ; 3 0 2.7`,
		"late":      `quarter 1 1 2 ; quarter 2 1 2 ; quarter 3 1 2 ; quarter 4 2 2`,
		"sabotage":  `\D+ 0 2 1 ; \D+ 25 4 1|\D+ 25 4 1 ; \D+ 0 2 1`,
		"pineapple": `no 0 2 ; unanswered 0 1 ; yes 100 1`,
		"clock":     `(\d 0 ; ){9}9 5( ; \d+ 0){14}`,
	}
	for _, example := range games.All.Schema().Examples {
		if example.ID == "clock" {
			f.voteTogether()
			f.check(f.stats.Wait(t.Context()))
		}
		result := f.ask(example.SQL)
		got := regexp.MustCompile(`\|`).ReplaceAllString(line(result.Rows), ";")
		if want, ok := answers[example.ID]; !ok || !regexp.MustCompile("^("+want+")$").MatchString(got) {
			t.Errorf("%s\n got %s\nwant %s", example.Question, got, want)
		}
		if result.Position == 0 || result.Progress != (analyst.Progress{Position: f.stats.Status().Position}) {
			t.Errorf("%s is as of %+v", example.ID, result.Progress)
		}
	}
}
