package match_test

import (
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func TestCreate(t *testing.T) {
	f := blankFixture(t, rules)
	at := func(d time.Duration) create {
		return create{Setup: match.Setup{Name: "Friday", StartingTime: noon.Add(d)}}
	}
	f.refused(host, create{}, domain.Invalid, "name is empty")
	f.refused(host, at(-2*time.Minute), domain.Invalid, "in the past")
	f.refused(host, at(367*24*time.Hour), domain.Invalid, "more than a year")
	f.do(host, at(-30*time.Second))
	f.refused(host, at(0), domain.Conflict, "already exists")
}

func TestStartWaitsForEnoughPlayers(t *testing.T) {
	f := newFixture(t, rules)
	ada := f.join("Ada")
	f.twice(host, match.Start{})
	f.advance(time.Hour)
	equal(t, "the players needed", f.head(public).NeedsPlayers, 1)
	f.refused(ada.viewer, press{}, domain.Conflict, "not started")
	f.join("Bo")
	equal(t, "the wait after the last join", f.head(public).RemainingMs, 10_000)
	f.advance(10 * time.Second)
	equal(t, "the phase", f.head(public).Phase, phaseRacing)
	equal(t, "who is late", [2]bool{ada.Late, f.join("Cy").Late}, [2]bool{false, true})
	f.repeat(host, match.Start{})
	f.refused(host, room.FillWithBots{Count: 1}, domain.Conflict, "already started")
}

func TestScheduledStart(t *testing.T) {
	f := newFixture(t, rules)
	f.do(host, room.FillWithBots{Count: 2})
	f.twice(host, match.Schedule{StartingTime: noon.Add(time.Minute)})
	f.twice(host, match.Schedule{})
	f.advance(time.Hour)
	f.twice(host, match.Schedule{StartingTime: f.env.Now.Add(48 * time.Hour)})
	f.advance(48*time.Hour - time.Second)
	equal(t, "the phase a second early", f.head(public).Phase, match.PhaseLobby)

	// The starting time passes while the server is down.
	f.env.Now = f.env.Now.Add(time.Hour)
	f.do(public, domain.Interrupted{})
	equal(t, "the wait after an outage", f.head(public).RemainingMs, 10_000)
	f.advance(10 * time.Second)
	equal(t, "the phase", f.head(public).Phase, phaseRacing)
	f.refused(host, match.Schedule{}, domain.Conflict, "already started")
}

func TestPauseAndCancel(t *testing.T) {
	f := newFixture(t, rules)
	f.do(host, room.FillWithBots{Count: 2})
	code := f.head(host).Code
	f.refused(host, match.Pause{}, domain.Conflict, "not started")
	f.do(host, match.Start{})
	equal(t, "an outage's event", f.do(public, domain.Interrupted{}).Events[0].EventType(), "TimersRestarted")
	f.twice(host, match.Pause{})
	equal(t, "the phase", f.head(public).Phase, match.PhasePaused)
	f.repeat(public, domain.Interrupted{})
	f.twice(host, match.Resume{})
	equal(t, "the phase", f.head(public).Phase, phaseRacing)
	f.twice(host, match.Cancel{})
	equal(t, "the phase", f.head(public).Phase, match.PhaseCancelled)
	equal(t, "the reason", f.head(public).Reason, match.Asked)
	f.refused(public, room.Join{Secret: code, Name: "Ada"}, domain.Gone, "cancelled")
}

func TestAbandonment(t *testing.T) {
	for _, started := range []bool{false, true} {
		f := newFixture(t, rules)
		f.advance(time.Hour)
		f.do(host, room.FillWithBots{Count: 2})
		if started {
			f.do(host, match.Start{})
		}
		f.advance(match.Lifetime - time.Second)
		equal(t, "the ending a second early", f.Ending(), "")
		f.advance(time.Second)
		equal(t, "the reason", f.head(public).Reason, match.Abandoned)
	}
}

func TestOnlyARoomThatStaysOpenTakesJoinsAfterTheFinish(t *testing.T) {
	for _, staysOpen := range []bool{false, true} {
		changed := rules
		changed.StaysOpen = staysOpen
		f := newFixture(t, changed)
		code := f.head(host).Code
		f.join("Ada")
		f.finish(f.join("Bo"))
		if staysOpen {
			f.join("Cy")
			f.advance(match.Lifetime)
		}
		f.refused(public, room.Join{Secret: code, Name: "Di"}, domain.Gone, "finished")
		equal(t, "the code on show", f.head(host).Code, "")
	}
}

func TestRematchKeepsTheRoom(t *testing.T) {
	f := newFixture(t, rules)
	code, ticket := f.head(host).Code, f.makeLink(2, "pair")
	ada := f.joinBy(ticket.Secret, "Ada")
	f.do(host, room.Remove{Player: f.join("Bo").ID})
	f.do(host, room.FillWithBots{Count: 1})
	f.do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.do(host, room.Lock{Locked: true})
	f.refused(host, match.Rematch{}, domain.Conflict, "still on")
	f.finish(ada)

	next := f.rematch()
	equal(t, "the room and the previous match", [2]string{next.Room(), next.Previous()}, [2]string{f.ID, f.ID})
	equal(t, "the next match", f.head(public).Next, next.ID)
	f.refused(public, room.Join{Secret: code, Name: "Cy"}, domain.Gone, domain.ErrMoved.Error())
	next.wantNames("Ada")
	equal(t, "Ada's seat", next.Identify(ada.viewer).Seat, next.Seats[0])
	next.refused(public, room.Join{Secret: code, Name: "Cy"}, domain.Conflict, "locked")
	next.do(host, room.Lock{})
	next.refused(public, room.Join{Secret: code, Name: "Goose"}, domain.Invalid, "not allowed")
	// A seat that is carried over does not use its link a second time.
	next.joinBy(ticket.Secret, "Cy")
	next.refused(public, room.Join{Secret: ticket.Secret, Name: "Di"}, domain.Gone, "used up")
}

func TestErasingAPlayer(t *testing.T) {
	f := newFixture(t, rules)
	ticket := f.makeLink(1, "ada@example.com")
	ada, bo := f.joinBy(ticket.Secret, "Ada"), f.join("Bo")
	f.do(host, room.Remove{Player: ada.ID})
	f.join("Cy")
	f.finish(bo)
	next := f.rematch()

	erase, err := f.Erasure(ada.ID)
	equal(t, "the error", err, nil)
	subjects, all := f.twice(host, erase).Events[0].(domain.Eraser).Erases()
	if all || !slices.Equal(subjects, []string{ada.ID, room.TextsOf(ada.ID), ticket.ID}) {
		t.Errorf("the vault loses %q, and everything: %t", subjects, all)
	}
	f.wantNames("Player 1", "Bo", "Cy")
	equal(t, "the seat's reference", ada.View().Reference, "")

	// Ada has no seat in the rematch, but her ticket was carried over.
	next.twice(host, erase)
	if links, err := next.Links(host, "ada@example.com"); err != nil || len(links) > 0 {
		t.Errorf("the rematch still has %+v: %v", links, err)
	}
	f.refused(host, match.Erase{Player: "unknown"}, domain.NotFound, "playerId")
}

func TestErasingAMatch(t *testing.T) {
	f := newFixture(t, rules)
	screen := domain.Holder(f.ScreenToken())
	f.do(host, room.RuleNames{DenyList: []string{"goose"}})
	ada := f.joinBy(f.makeLink(0, "poster").Secret, "Ada")
	f.refused(host, match.Erase{}, domain.Conflict, "still on")
	f.do(host, match.Cancel{})
	erased := f.twice(admin, match.Erase{Retention: true}).Events[0].(*match.TextsErased)
	_, all := erased.Erases()
	equal(t, "the whole vault goes, by nobody's hand", all && erased.By == "", true)
	f.wantNames("Player 1")
	if head := f.head(host); head.Name != "Erased game" || !head.Host.Erased || len(head.Host.DenyList) > 0 {
		t.Errorf("the host sees %q and %+v", head.Name, head.Host)
	}
	equal(t, "the seat's reference", ada.View().Reference, "")
	equal(t, "the projector's standing", f.Identify(screen).Known(), false)
	f.refused(host, match.Rematch{}, domain.Gone, "erased")
	f.refused(host, room.Rename{Player: ada.ID, Name: "Ada"}, domain.Gone, "erased")
}
