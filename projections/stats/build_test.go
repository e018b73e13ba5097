package stats_test

import (
	"fmt"
	"testing"

	"parlor/domain/match"
	"parlor/projections/internal/party"
)

// Hosts who pause, remove, strike and redeal at random must never stall the
// projector, and the rows must agree with each other and with a rebuild.
func TestRandomGamesAddUp(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := party.New(t, seed)
			w := &world{TB: t, Harness: p.Harness, log: p.Log()}
			w.start()
			defer w.stop()
			commits := 0
			finished := 0
			p.After = func() {
				commits++
				if commits%37 == 0 {
					w.check(w.stats.Wait(t.Context()))
				}
			}
			for range 3 {
				for _, m := range []*party.Match{p.Ducks("Secret"), p.Undercover("Secret", "tea", "coffee")} {
					if m.Join(party.Names(4+p.Rand.IntN(6))...).Play(true).Public().Head().Phase == match.PhaseFinished {
						finished++
					}
				}
			}
			p.Democracy(4, 8)
			w.expect("SELECT count(*) FROM matches", fmt.Sprint(finished))
			for _, disagreement := range []string{
				`rounds r WHERE (alive, rock, duck, timed_out, eliminated) IS NOT (SELECT count(*), sum(choice = 'rock'), sum(choice = 'duck'), sum(timed_out),
					sum(NOT survived) FROM choices WHERE match_no = r.match_no AND round = r.round AND NOT ghost)`,
				"matches m WHERE game = 'ducks' AND (players, 1) IS NOT (SELECT count(*), sum(won) FROM standings WHERE match_no = m.match_no)",
				"matches m WHERE game = 'undercover' AND undercovers IS NOT (SELECT sum(role = 'undercover') FROM standings WHERE match_no = m.match_no)",
				"ballots b LEFT JOIN standings s ON s.match_no = b.match_no AND s.seat = target_seat WHERE s.role IS NOT target_role OR target_out AND out_round IS NOT round",
				"ballots WHERE ballot > 2",
				"days d WHERE voters IS NOT (SELECT count(*) FROM votes WHERE day = d.day)",
			} {
				w.expect("SELECT count(*) FROM "+disagreement, "0")
			}
			w.equalsRebuild()
		})
	}
}
