package cluster_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/match"
	"parlor/eventstore"
)

func TestAnErasureIsSeenThroughAnEdge(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	e := newEdge(s).awaitRelay(1)
	room := s.NewJudgedUndercover()
	seats := s.Join(room, "Zebedee", "Bob", "Cy")
	stream := e.Stream(room.API("/stream"))
	stream.Until("Zebedee")
	e.Get(room.API("/poll"), "").OK("Zebedee")

	s.Post(room.API("/erase"), room.Token, obj{"playerId": seats[0].PlayerID}).OK()
	stream.Until("Player 1")
	for _, path := range []string{room.API(""), room.API("/poll"), "/play/" + room.ID} {
		e.Get(path, seats[1].Token).OK("Bob").Lacks("Zebedee")
	}
}

// playOn opens so many matches after one that is over that the engine drops it from memory.
func playOn(s *apptest.Server, m apptest.Match) apptest.Match {
	for range 5 {
		s.Post(m.API("/rematch"), m.Token, nil).OK()
		m.ID = apptest.Decode[match.Header](s.Get(m.API(""), "")).Next
		s.Post(m.API("/cancel"), m.Token, nil).OK()
	}
	return m
}

func TestAnEarlierMatchThatIsWatchedLosesAnOldName(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	s := apptest.NewServer(t, viaNATS(b.addr))
	e := newEdge(s).awaitRelay(1)
	first := apptest.Ducks.Open(s.Client, nil, "Zebedee", "Bob").Start().PlayToEnd()
	atOrigin := s.Stream(first.API("/stream"))
	atEdge := e.Stream(first.API("/stream"))
	atOrigin.Until("Zebedee")
	atEdge.Until("Zebedee")
	apptest.Eventually(t, "the edge's subscription", func() bool { return b.subscribers(first.ID) == 1 })
	requireName := func(name, old string) {
		t.Helper()
		began := time.Now()
		s.Get(first.API("/poll"), "").OK(name).Lacks(old)
		atOrigin.Until(name)
		atEdge.Until(name)
		// An edge checks its frames every half minute anyway.
		if took := time.Since(began); took > 15*time.Second {
			t.Errorf("the streams showed %s for %v", old, took)
		}
		e.Get(first.API("/poll"), "").OK(name).Lacks(old)
	}

	winner := first.Seats[0].PlayerID
	latest := playOn(s, first.Match)
	s.Post(latest.API("/rename"), latest.Token, obj{"playerId": winner, "name": "Dougal"}).OK()
	requireName("Dougal", "Zebedee")
	latest = playOn(s, latest)
	s.Post(latest.API("/erase"), latest.Token, obj{"playerId": winner}).OK()
	requireName("Player 1", "Dougal")
}

func TestAnErasureDuringABackup(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	during := t.TempDir()
	after := t.TempDir()
	names := []string{"Zebedee", "Ermintrude"}
	s.Join(m, names...)
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	backUp := func(to string) error {
		_, err := eventstore.Backup(t.Context(), s.Options.Data, to)
		return err
	}
	s.RequireErasure(func() {
		// A backup this small may be over before the erasure, so a read stays open as a long one's would.
		for range s.App.Store.Events(t.Context(), m.ID, 1) {
			done := make(chan error)
			go func() { done <- backUp(during) }()
			s.Post(m.API("/erase"), m.Token, nil).OK()
			s.Get(m.API("/events"), m.Token).OK().Lacks(names...)
			for _, err := range []error{<-done, backUp(after)} {
				if err != nil {
					t.Fatal(err)
				}
			}
			break
		}
		s.Advance(time.Minute)
	}, names...)
	if found := apptest.TextsOnDisk(t, during, names...); len(found) == 1 {
		t.Errorf("the backup holds half of the erasure: %v", found)
	}
	if found := apptest.TextsOnDisk(t, after, names...); len(found) > 0 {
		t.Errorf("a backup begun after the erasure holds %v", found)
	}
	s.Options.Data = during
	s.Restart()
	s.Verify()
}
