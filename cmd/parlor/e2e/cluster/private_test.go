package cluster_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestPrivateResults(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	edge := newEdge(s).awaitRelay(1)
	m := s.NewJudgedUndercover()
	seats := s.Join(m, "Zeldina", "Bartholomew", "Cyrille")
	s.PlayUndercoverWithNamedClues(m, seats)
	other := s.PlayDuel("Unwatched")
	texts := []string{"Den of spies", "Zeldina", "lighthouse", "Unwatched"}

	s.Advance(59 * time.Minute)
	held := s.Stream(m.API("/stream"))
	heldAtEdge := edge.Stream(m.API("/stream"))
	held.Until("Zeldina")
	heldAtEdge.Until("Zeldina")
	s.Advance(time.Minute)
	for _, c := range []*apptest.Client{s.Client, edge.Client} {
		for _, m := range []apptest.Match{m, other} {
			for _, path := range []string{m.API(""), m.API("/poll"), "/play/" + m.ID, "/screen/" + m.ID} {
				c.Get(path, "").OK("Erased game").Lacks(texts...)
			}
			c.Stream(m.API("/stream")).Until("Erased game")
		}
		c.Get(other.JoinAll, "").Lacks(texts...)
		c.Get(m.API(""), seats[1].Token).OK("Zeldina")
		c.Get("/play/"+m.ID, m.Token).OK("Zeldina")
	}
	s.Post(m.API("/rename"), m.Token, apptest.Obj{"playerId": seats[0].PlayerID, "name": "Zeldina II"}).OK()
	s.Get(m.API("/poll"), "").OK().Lacks(texts...)
}
