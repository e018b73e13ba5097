package cluster_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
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

func TestAnErasureDuringABackup(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m, during, after := s.NewMatch(obj{"name": "Friday"}), t.TempDir(), t.TempDir()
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
