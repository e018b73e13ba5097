package engine

import (
	"fmt"
	"testing"
	"time"

	"parlor/domain"
)

const ticketSize = int64(len(`{"add":1}`)) + 250

func TestParkedFamiliesAreNotReadUntilTheyAreNeeded(t *testing.T) {
	const year = 360 * 24 * time.Hour
	r := newFixture(t)
	r.ok(inRound("parked", append(tickets(3), &joined{}, &noted{Alarm: year})...), inRound("playing", &noted{Alarm: time.Hour}))
	inMemory := func(when string, want bool) {
		t.Helper()
		if got := r.residency.families["parked"].latest != nil; got != want || r.residency.families["playing"].latest == nil || (r.Usage().Open > 3*ticketSize) != want {
			t.Fatalf("%s: in memory: %t, with %+v", when, got, r.Usage())
		}
	}
	check(t, r.restart())
	r.ok()
	inMemory("after a start", false)
	if summary, err := r.Log().Summary(t.Context(), "club:parked"); err != nil || !summary.ParkedUntil.Equal(r.Now().Add(year)) {
		t.Fatalf("the summary is %+v: %v", summary, err)
	}
	r.wantSum("parked", 3)
	inMemory("after a read", true)
	r.advance(parkedLife)
	r.tidy(t.Context())
	inMemory("after a while", false)
	r.advance(year - parkedLife)
	r.wantRings("parked", 1)
}

func TestEndedFamiliesLeaveMemoryBySize(t *testing.T) {
	r := newFixture(t)
	for i := range 12 {
		r.ok(inRound(fmt.Sprint(i), append(tickets(9), &joined{}, &noted{Ending: "cancelled"})...))
	}
	check(t, r.restart())
	if len(r.residency.families) > 0 {
		t.Fatal("a start reads ended families")
	}
	r.residency.ended.maxSize = 25 * ticketSize
	for i := range 12 {
		r.wantSum(fmt.Sprint(i), 9)
		if len(r.residency.families) > 2*2 {
			t.Fatalf("%d parents and children are known", len(r.residency.families))
		}
	}
}

func TestBounds(t *testing.T) {
	for name, c := range map[string]struct {
		bounds Bounds
		want   error
	}{
		"room":  {Bounds{Room: 10 * ticketSize}, errRoomFull},
		"open":  {Bounds{Open: 10*ticketSize*4/3 + 1}, errShareFull},
		"daily": {Bounds{Daily: 10*ticketSize*4/3 + 1}, errShareFull},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t, func(r *fixture) { r.cfg.Bounds = c.bounds })
			ticket := func(id string) Request { return inLatest(id, tickets(1)...) }
			end := &noted{Ending: "cancelled"}
			trusted := inRound("trusted", tickets(20)...)
			trusted.Trusted = true
			operator := ticket("a")
			operator.By = domain.Viewer{Admin: true}
			r.ok(trusted, inRound("a", tickets(10)...))
			r.refused(c.want, ticket("a"))
			r.refused(c.want, inLatest("a", &joined{}))
			r.refused(c.want, playAgain("a", "next", &noted{Rang: true}))
			r.ok(ticket("trusted"), playAgain("trusted", "again", tickets(1)...), operator, inLatest("a", &noted{Rang: true}))
			r.wantSum("a", 11)
			if r.Usage().Refused != 3 {
				t.Errorf("the usage is %+v", r.Usage())
			}
			r.advance(24 * time.Hour)
			check(t, r.restart())
			r.step([]Request{ticket("a"), ticket("trusted"), inLatest("a", end)}, c.want)
			r.advance(day)
			r.ok(from("host", inRound("b", tickets(6)...)), inRound("b", end))
			r.refused(c.want, playAgain("b", "c", tickets(4)...))
			r.ok(playAgain("b", "c", tickets(3)...))
			r.refused(c.want, ticket("c"))
		})
	}
}

func TestFamilyTakesOnePlaceAmongTheOpen(t *testing.T) {
	r := newFixture(t, func(r *fixture) { r.cfg.MaxOpen = 1 })
	r.ok(inRound("a", &joined{}, &noted{}), playAgain("a", "b", &noted{}))
	r.refused(errTooManyOpen, inRound("other", &noted{}))
	r.ok(inRound("b", &noted{Ending: "finished"}))
	r.ok(inRound("other", &noted{}))
	r.refused(errTooManyOpen, playAgain("a", "c", &noted{}))
}

func from(address string, req Request) Request {
	req.By.Address = address
	return req
}

func TestPlayBeyondAShareGoesOnWithoutStayingInMemory(t *testing.T) {
	const rooms, start = 6, 2 * time.Hour
	bound := 30 * ticketSize
	r := newFixture(t, func(r *fixture) { r.cfg.Bounds.Open = bound })
	for i := range rooms {
		r.ok(from("hog", inRound(fmt.Sprint(i), append(tickets(9), &joined{}, &noted{Alarm: start})...)))
	}
	for i := range rooms {
		r.ok(inLatest(fmt.Sprint(i), &noted{Rang: true}, &noted{Alarm: time.Minute}))
	}
	for range 2 {
		loaded := 0
		for i := range rooms {
			if r.residency.families[fmt.Sprint(i)].latest != nil {
				loaded++
			}
		}
		if loaded > 3 {
			t.Errorf("%d rooms are in memory, with %+v", loaded, r.Usage())
		}
		check(t, r.restart())
		r.ok()
	}
	r.ok(from("other", inRound("other", tickets(2)...)))
	r.advance(time.Hour)
	for i := range rooms {
		r.wantRings(fmt.Sprint(i), 2)
	}
}

func TestAnOwnerEvictsItsOwnFamiliesFirst(t *testing.T) {
	r := newFixture(t, func(r *fixture) { r.cfg.Bounds.Open = 40 * ticketSize })
	lobby := append(tickets(9), &joined{}, &noted{Alarm: 2 * time.Hour})
	r.ok(from("other", inRound("other", lobby...)))
	for i := range 8 {
		r.ok(from("hog", inRound(fmt.Sprint(i), lobby...)))
	}
	if r.residency.families["other"].latest == nil || r.Usage().Open > r.cfg.Bounds.Open {
		t.Errorf("the other's lobby is evicted, or too much is in memory: %+v", r.Usage())
	}
}

func TestAnOwnerIsForgottenADayAfterTheEnd(t *testing.T) {
	r := newFixture(t, func(r *fixture) { r.cfg.Bounds.Daily = 20 * ticketSize })
	owner := func() string {
		t.Helper()
		summary, err := r.Log().Summary(t.Context(), "club:a")
		check(t, err)
		return summary.Owner
	}
	r.ok(from("first", inRound("a", tickets(6)...)), from("player", inLatest("a", tickets(6)...)))
	r.ok(inLatest("a", &noted{Ending: "cancelled"}))
	check(t, r.restart())
	r.refused(errShareFull, from("first", inRound("b", tickets(6)...)))
	if owner() != r.cfg.Store.OwnerOf("first") {
		t.Errorf("the owner is %q", owner())
	}
	r.advance(day)
	r.tidy(t.Context())
	if owner() != "" {
		t.Error("the owner is still stored")
	}
	r.ok(from("first", inRound("b", tickets(6)...)))
	r.advance(day)
	r.ok(from("second", playAgain("a", "again", tickets(1)...)))
	if owner() != r.cfg.Store.OwnerOf("second") {
		t.Errorf("the next owner is %q", owner())
	}
}
