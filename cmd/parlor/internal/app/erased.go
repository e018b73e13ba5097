package app

import (
	"parlor/domain/room"
	"parlor/projections/live"
)

// dropErased gets rid of the copies of a room's texts, some of which have just been erased.
// The engine has published the latest match, but not the earlier ones that are out of memory.
func (a *App) dropErased(r *room.Room, sinks []live.Sink) {
	a.replays.Forget(r.ID())
	earlier := r.Matches()[1:]
	if len(earlier) == 0 {
		return
	}
	for _, sink := range sinks {
		sink.Refresh(earlier)
	}
}
