package api_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// newHall makes a lobby with so many players, and half as many guests.
func newHall(t testing.TB, s *apptest.Server, players int) apptest.Match {
	t.Helper()
	m := s.NewMatch(obj{"name": "Hall", "prizes": obj{"10": obj{"name": "Mug"}}})
	const doors = 100
	var hall sync.WaitGroup
	for door := range doors {
		hall.Go(func() {
			for i := door; i < players; i += doors {
				name := fmt.Sprint("Guest ", i)
				keys := room.Keys{Token: domain.KeyOf(name), Recovery: domain.KeyOf("recover " + name)}
				join := engine.Request{To: engine.Latest(m.ID), Command: room.Join{Secret: m.Code, Name: name, Keys: keys}}
				if err := s.App.Engine.Do(t.Context(), join).Err; err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	hall.Wait()
	var list strings.Builder
	for i := range players / 2 {
		fmt.Fprintf(&list, "B%d,Guest\n", i)
	}
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\n"+list.String()).OK()
	return m
}

// It is not parallel, because it counts the whole program's allocations.
func TestTheControlPagesCopyNoWholeList(t *testing.T) {
	apptest.SkipIfShort(t, "it seats thousands")
	s := apptest.NewServer(t)
	small := newHall(t, s, 200)
	large := newHall(t, s, 5000)
	// The least of some tries is free of the server's other work.
	allocated := func(page string, m apptest.Match) uint64 {
		least := ^uint64(0)
		for range 10 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			s.Get(page+m.ID, m.Token).OK()
			runtime.ReadMemStats(&after)
			least = min(least, after.TotalAlloc-before.TotalAlloc)
		}
		return least
	}
	for _, step := range []string{"/start", "/finish", "/rematch"} {
		s.WaitForStats()
		for _, page := range []string{"/control/", "/moderator/"} {
			few := allocated(page, small)
			many := allocated(page, large)
			if many > few*3/2 {
				t.Errorf("before %s, %s takes %d bytes for 200 players and %d for 5,000", step, page, few, many)
			}
		}
		s.Post(small.API(step), small.Token, nil).OK()
		s.Post(large.API(step), large.Token, nil).OK()
	}
}

func BenchmarkControlPage(b *testing.B) {
	s := apptest.NewServer(b)
	for _, players := range []int{1000, 100_000} {
		m := newHall(b, s, players)
		for _, page := range []string{"control", "moderator"} {
			b.Run(fmt.Sprint(page, "/", players), func(b *testing.B) {
				for b.Loop() {
					s.Get("/"+page+"/"+m.ID, m.Token).OK()
				}
			})
		}
	}
}
