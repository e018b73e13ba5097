package api_test

import (
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestCrewLinksOutliveARematchAndAreRevokedSingly(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/crew"), m.Token, obj{"role": "host"}).Is(400, `"field":"role"`)
	first := s.NewCrew(m, "moderator")
	second := s.NewCrew(m, "moderator")
	stage := s.NewCrew(m, "stage")
	seats := s.Join(m, "Ada", "Bo", "Rude")
	s.Post(m.API("/remove"), first.Token, obj{"playerId": seats[2].PlayerID}).OK()
	s.Post(m.API("/start"), stage.Token, nil).OK()
	s.Get(m.API(""), stage.Token).OK(`"role":"stage"`).Lacks(`"host"`, m.Code)

	next := rematchOf(s, m)
	s.Restart()
	s.Get(next.API("/players"), first.Token).OK("Ada")
	_, secret, _ := strings.Cut(first.Token, ".")
	s.RequireErasure(func() { s.Post(next.API("/crew/revoke"), m.Token, obj{"id": first.ID}).OK() }, secret)
	s.Post(next.API("/crew/revoke"), m.Token, obj{"id": first.ID}).OK()
	s.Post(next.API("/crew/revoke"), m.Token, obj{"id": "nobody"}).Is(404)
	for _, in := range []apptest.Match{m, next} {
		s.Get(in.API("/players"), first.Token).Is(401)
		s.Get(in.API("/players"), second.Token).OK()
	}
	s.Get(next.API("/crew"), m.Token).OK(second.Token, stage.Token).Lacks(first.ID)
	s.ReplayEverything(m.ID, m.Token).OK("A moderator removes Rude.", "A stage hand starts the game.", "The host revokes a crew link.").
		Lacks(strings.TrimPrefix(stage.Token, m.ID+"."))

	s.Post(m.API("/erase"), m.Token, nil).OK()
	s.Get(m.API("/players"), second.Token).OK().Lacks("Ada")
	s.Post(next.API("/cancel"), m.Token, nil).OK()
	s.Post(next.API("/erase"), m.Token, nil).OK()
	s.Get(m.API("/players"), second.Token).Is(401)
	s.Verify()
}

func TestTheCrewSeesNoSecret(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, body := range []obj{
		{"name": "Draw", "prizes": obj{"1": obj{"name": "Game", "link": "https://example.com/zyxvoucher"}}},
		{"name": "Words", "game": "undercover", "judge": true, "words": obj{"normal": "zyxcoffee", "undercover": "zyxtea"}},
	} {
		m := s.NewMatch(body)
		crew := map[string]apptest.Crew{"moderator": s.NewCrew(m, "moderator"), "stage": s.NewCrew(m, "stage")}
		s.Join(m, "Ada", "Bo", "Cy")
		for _, action := range []string{"/start", "/pause", "/resume"} {
			for role, link := range crew {
				for _, path := range []string{m.API(""), "/" + role + "/" + m.ID, "/play/" + m.ID, "/screen/" + m.ID} {
					s.Get(path, link.Token).OK().Lacks("zyx", m.Token, m.JoinAll)
				}
			}
			s.Post(m.API(action), crew["stage"].Token, nil).OK()
		}
	}
	s.Verify()
}

func TestAModeratorCannotSeatAJudge(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Words", "game": "undercover"})
	seat := obj{"playerId": apptest.Decode[apptest.Seat](s.Post(m.JoinAll, m.Token, obj{"name": "Host"})).PlayerID}
	s.Post(m.API("/remove"), m.Token, seat).OK()
	s.Post(m.API("/settings"), m.Token, obj{"judge": true}).OK()
	s.Post(m.API("/restore"), s.NewCrew(m, "moderator").Token, seat).Is(409, "judge")
}
