package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"parlor/domain"
	"parlor/eventstore"
)

// playRounds leaves a restarted engine with a club whose rounds are named from "0".
func (r *fixture) playRounds(count int) {
	requests := []Request{inRound("0", &noted{})}
	for i := 1; i < count; i++ {
		requests = append(requests, playAgain("0", fmt.Sprint(i), &noted{Add: i}))
	}
	r.ok(requests...)
	check(r.t, r.restart())
}

func TestLatestLoadsNoEarlierChild(t *testing.T) {
	r := newFixture(t)
	r.playRounds(3)
	r.ok(inLatest("0", &joined{}), inLatest("1", &noted{}), inRound("2", &noted{}))
	r.wantMade("0", "2")
	r.ok(inRound("1", &noted{Add: 10}))
	r.wantSum("1", 11)
	r.wantMade("0", "2", "1")
}

func TestOnlyAFewEarlierChildrenStay(t *testing.T) {
	const rounds = 3 * maxEarlier
	r := newFixture(t)
	r.playRounds(rounds)
	var claims []Request
	for i := range rounds {
		claims = append(claims, inRound(fmt.Sprint(i), &noted{Add: 100}))
	}
	r.ok(claims...)
	r.ok(inLatest("0", &noted{}))
	f := r.residency.families["club:0"]
	for i := range rounds {
		r.wantSum(fmt.Sprint(i), 100+i)
		if len(f.earlier) > maxEarlier {
			t.Fatalf("%d earlier children are in memory", len(f.earlier))
		}
	}
	r.advance(endedLife)
	r.tidy(t.Context())
	if len(f.earlier)+len(r.residency.withEarlier) > 0 || f.latest == nil {
		t.Errorf("%d idle children are in memory", len(f.earlier))
	}
}

func TestReadingAnEarlierChildStallsNoMove(t *testing.T) {
	for _, joins := range []int{1, maxCatchUp + 1} {
		t.Run(fmt.Sprint(joins, " joins"), func(t *testing.T) {
			r := newFixture(t)
			r.playRounds(2)
			folding := make(chan struct{})
			resumed := make(chan struct{})
			resume := sync.OnceFunc(func() { close(resumed) })
			defer resume()
			r.inspect(Latest("0"), func(latest *round) {
				latest.club.onApply = func() {
					close(folding)
					<-resumed
				}
			})
			r.run()
			var readers sync.WaitGroup
			for range 8 {
				readers.Go(func() {
					view, err := View[domain.View](t.Context(), r.Engine, ID("0"), domain.Viewer{})
					if err != nil || view.(tally).Applied != 2+joins {
						t.Errorf("the earlier child is %+v: %v", view, err)
					}
				})
			}
			<-folding
			move := append(slices.Repeat([]domain.Event{&joined{}}, joins), &noted{Add: 1})
			check(t, r.Do(t.Context(), inLatest("0", move...)).Err)
			r.wantSum("1", 2)
			resume()
			readers.Wait()
			r.wantMade("0", "1", "0")
		})
	}
}

func TestUnreadableEarlierChildSparesTheLatest(t *testing.T) {
	for data, want := range map[string]error{`{`: eventstore.ErrDamaged, `{"poison":true}`: errQuarantined} {
		t.Run(data, func(t *testing.T) {
			r := newFixture(t)
			r.playRounds(2)
			r.sql(`DROP TRIGGER events_never_change; UPDATE events SET data = '` + data + `' WHERE stream = '0'`)
			r.wantError(ID("0"), want)
			r.ok(inLatest("0", &noted{}))
		})
	}
}

// Children outnumber the places for them, so they are dropped and read again
// while their parent grows and commits fail.
func TestEarlierChildrenMissNoEvent(t *testing.T) {
	const rounds, clients, each = 3 * maxEarlier, 8, 60
	r := newFixture(t)
	r.playRounds(rounds)
	r.sql("CREATE TRIGGER flaky BEFORE INSERT ON events WHEN random() % 50 = 0 BEGIN SELECT RAISE(FAIL, 'flaky'); END")
	r.run()
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for n := range each {
				err := r.Do(t.Context(), inRound(fmt.Sprint((client+n)%rounds), &noted{}, &joined{})).Err
				if err != nil && !errors.Is(err, errNotSaved) && !errors.Is(err, errBusy) {
					t.Error(err)
				}
				if _, err := View[domain.View](t.Context(), r.Engine, ID(fmt.Sprint(client*n%rounds)), domain.Viewer{}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	r.stopRun()
	r.wantSum("0", 0)
	f := r.residency.families["club:0"]
	for _, s := range append(slices.Clone(f.earlier), f.latest) {
		fold, err := r.cfg.Catalog.Fold(t.Context(), r.Log(), s.info.ID)
		check(t, err)
		check(t, fold.CatchUp(t.Context()))
		if !slices.Equal(s.game.(*round).seen, fold.Game.(*round).seen) {
			t.Errorf("round %s differs from the log", s.info.ID)
		}
	}
}
