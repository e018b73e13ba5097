package match_test

import (
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestCreate(t *testing.T) {
	f := matchtest.NewBlank(t, matchtest.Rules)
	at := func(d time.Duration) matchtest.Create {
		return matchtest.Create{Setup: match.Setup{Name: "Friday", StartingTime: matchtest.Noon.Add(d)}}
	}
	f.Refused(host, matchtest.Create{}, domain.Invalid, "name is empty")
	f.Refused(host, at(-2*time.Minute), domain.Invalid, "in the past")
	f.Refused(host, at(367*24*time.Hour), domain.Invalid, "more than a year")
	f.Do(host, at(-30*time.Second))
	f.Refused(host, at(0), domain.Conflict, "already exists")
}

func TestStartWaitsForEnoughPlayers(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	f.Twice(host, match.Start{})
	f.Jump(time.Hour)
	matchtest.Equal(t, "the players needed", f.Head(public).NeedsPlayers, 1)
	f.Refused(ada.Viewer, matchtest.Press{}, domain.Conflict, "not started")
	f.Join("Bo")
	matchtest.Equal(t, "the wait after the last join", f.Head(public).RemainingMs, 10_000)
	f.Jump(10 * time.Second)
	matchtest.Equal(t, "the phase", f.Head(public).Phase, matchtest.PhaseRacing)
	matchtest.Equal(t, "who is late", [2]bool{ada.Late, f.Join("Cy").Late}, [2]bool{false, true})
	f.Repeat(host, match.Start{})
	f.Refused(host, room.FillWithBots{Count: 1}, domain.Conflict, "already started")
}

func TestScheduledStart(t *testing.T) {
	f := newFixture(t)
	f.Join("Ada")
	f.Join("Bo")
	f.Twice(host, match.Schedule{StartingTime: matchtest.Noon.Add(time.Minute)})
	f.Twice(host, match.Schedule{})
	f.Jump(time.Hour)
	f.Twice(host, match.Schedule{StartingTime: f.Now.Add(48 * time.Hour)})
	f.Jump(48*time.Hour - time.Second)
	matchtest.Equal(t, "the phase a second early", f.Head(public).Phase, match.PhaseLobby)

	// The starting time passes while the server is down.
	f.Now = f.Now.Add(time.Hour)
	f.Do(public, domain.Interrupted{})
	matchtest.Equal(t, "the wait after an outage", f.Head(public).RemainingMs, 10_000)
	f.Jump(10 * time.Second)
	matchtest.Equal(t, "the phase", f.Head(public).Phase, matchtest.PhaseRacing)
	f.Refused(host, match.Schedule{}, domain.Conflict, "already started")
}

func TestPauseAndCancel(t *testing.T) {
	f := newFixture(t)
	f.Do(host, room.FillWithBots{Count: 2})
	code := f.Code()
	f.Refused(host, match.Pause{}, domain.Conflict, "not started")
	f.Do(host, match.Start{})
	matchtest.Equal(t, "an outage's event", f.Do(public, domain.Interrupted{}).Events[0].EventType(), "TimersRestarted")
	f.Twice(host, match.Pause{})
	matchtest.Equal(t, "the phase", f.Head(public).Phase, match.PhasePaused)
	f.Repeat(public, domain.Interrupted{})
	f.Twice(host, match.Resume{})
	matchtest.Equal(t, "the phase", f.Head(public).Phase, matchtest.PhaseRacing)
	f.Twice(host, match.Cancel{})
	matchtest.Equal(t, "the phase", f.Head(public).Phase, match.PhaseCancelled)
	matchtest.Equal(t, "the reason", f.Head(public).Reason, match.Asked)
	f.Refused(public, room.Join{Secret: code, Name: "Ada"}, domain.Gone, "cancelled")
}

func TestAbandonment(t *testing.T) {
	for _, started := range []bool{false, true} {
		f := newFixture(t)
		f.Jump(time.Hour)
		f.Do(host, room.FillWithBots{Count: 2})
		if started {
			f.Do(host, match.Start{})
		}
		f.Jump(match.Lifetime - time.Second)
		matchtest.Equal(t, "the ending a second early", f.Ending(), "")
		f.Jump(time.Second)
		matchtest.Equal(t, "the reason", f.Head(public).Reason, match.Abandoned)
	}
}

func TestOnlyARoomThatStaysOpenTakesJoinsAfterTheFinish(t *testing.T) {
	for _, staysOpen := range []bool{false, true} {
		changed := matchtest.Rules
		changed.StaysOpen = staysOpen
		f := matchtest.New(t, changed)
		code := f.Head(host).Code
		f.Join("Ada")
		f.Win(f.Join("Bo"))
		if staysOpen {
			f.Join("Cy")
			f.Jump(match.Lifetime)
		}
		f.Refused(public, room.Join{Secret: code, Name: "Di"}, domain.Gone, "finished")
		matchtest.Equal(t, "the code on show", f.Head(host).Code, "")
	}
}

func TestRematchKeepsTheRoom(t *testing.T) {
	f := newFixture(t)
	code := f.Code()
	ticket := f.MakeLink(2, "pair")
	ada := f.JoinBy(ticket.Secret, "Ada")
	f.Do(host, room.Remove{Player: f.Join("Bo").ID})
	f.Do(host, room.FillWithBots{Count: 1})
	f.Do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.Do(host, room.Lock{Locked: true})
	f.Refused(host, match.Rematch{}, domain.Conflict, "still on")
	f.Win(ada)

	next := f.PlayAgain()
	matchtest.Equal(t, "the room and the previous match", [2]string{next.Head(host).Host.Room, next.Previous()}, [2]string{f.ID, f.ID})
	matchtest.Equal(t, "the next match", f.Head(public).Next, next.ID)
	f.Refused(public, room.Join{Secret: code, Name: "Cy"}, domain.Gone, domain.ErrMoved.Error())
	next.WantNames("Ada")
	matchtest.Equal(t, "Ada's seat", next.Identify(ada.Viewer).Seat, next.Seats[0])
	next.Refused(public, room.Join{Secret: code, Name: "Cy"}, domain.Conflict, "locked")
	next.Do(host, room.Lock{})
	next.Refused(public, room.Join{Secret: code, Name: "Goose"}, domain.Invalid, "not allowed")
	// Ada does not use her link a second time.
	next.JoinBy(ticket.Secret, "Cy")
	next.Refused(public, room.Join{Secret: ticket.Secret, Name: "Di"}, domain.Gone, "used up")
}

func TestOnlyARehearsalLeavesTheStartingTime(t *testing.T) {
	for bots, want := range map[bool]time.Time{true: matchtest.Noon.Add(time.Hour), false: {}} {
		f := newFixture(t)
		f.Do(host, match.Schedule{StartingTime: matchtest.Noon.Add(time.Hour)})
		f.Join("Bo")
		if bots {
			f.Do(host, room.FillWithBots{Count: 1})
		}
		f.Win(f.Join("Ada"))
		matchtest.Equal(t, "the next starting time", f.PlayAgain().Head(public).StartingTime, want)
	}
}

func TestALobbyWithSomethingToLoseLastsAYear(t *testing.T) {
	for name, prepare := range map[string]func(*matchtest.Fixture){
		"a ticket": func(f *matchtest.Fixture) { f.MakeLink(1, "ada@example.org") },
		"a look":   func(f *matchtest.Fixture) { f.Do(host, room.SetLook{Accent: new("#123456")}) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			prepare(f)
			f.Jump(match.LongLifetime - time.Second)
			matchtest.Equal(t, "the ending a second early", f.Ending(), "")
			f.Jump(time.Second)
			matchtest.Equal(t, "the reason", f.Head(public).Reason, match.Abandoned)
		})
	}
}
