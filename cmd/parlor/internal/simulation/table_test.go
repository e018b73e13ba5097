package simulation

import (
	"time"

	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// plan is what a host asks of a rematch, which is mostly nothing.
func (w *world) plan() match.Plan {
	if w.chance(0.5) {
		return match.Plan{}
	}
	return match.Plan{
		Details:      match.Details{Name: pick(w, nil, new("Day 2"), new("Day 3")), Intro: pick(w, nil, new("Welcome back"))},
		StartingTime: pick(w, time.Time{}, w.now.Add(w.upTo(10*time.Second))),
		OnePrizeEach: pick(w, nil, new(true), new(false)),
	}
}

func (w *world) answerRoll(t *hostedMatch) {
	for _, p := range t.players {
		if w.chance(0.3) {
			w.send(w.request(t, p.token, match.Here{Automatic: w.chance(0.5)}), nil)
		}
	}
}

// checkTable holds a room's table against what its matches show.
func (w *world) checkTable(r *hostedRoom) {
	finished := 0
	prizes := map[string]int{}
	for _, t := range r.matches {
		w.check(engine.Check(w.t.Context(), w.engine, engine.ID(t.id), func(game match.Game, _ time.Time) error {
			if game.Ending() != match.Finished || game.Base().Rehearsal() {
				return nil
			}
			finished++
			played, ok := game.(*ducks.Game)
			if !ok {
				return nil
			}
			all, err := played.Standings(admin)
			for _, standing := range all.Standings {
				if standing.Prize != nil {
					prizes[standing.PlayerID]++
				}
			}
			return err
		}))
	}
	table, err := engine.Read(w.t.Context(), w.engine, engine.Latest(r.roomID()), func(game match.Game, _ time.Time) (room.Table, error) {
		return game.Base().Room.Table(admin, 0, len(r.players))
	})
	w.check(err)
	if table.Matches != finished || table.Total != len(r.players) {
		w.t.Fatalf("%s has %d finished matches and %d people, and its table is %+v", r.roomID(), finished, len(r.players), table)
	}
	for _, row := range table.People {
		if row.Prizes != prizes[row.PlayerID] {
			w.t.Fatalf("%+v of %s holds %d prizes", row, r.roomID(), prizes[row.PlayerID])
		}
	}
}
