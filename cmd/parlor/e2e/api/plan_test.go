package api_test

import (
	"net/http"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAPlanThatComesSecondIsRefusedAndNotDropped(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	dayTwo := obj{"name": "Day 2", "startingTime": "2027-01-09T12:00:00Z"}
	for _, c := range []struct {
		game   string
		first  obj
		second obj
	}{
		{"ducks", obj{}, dayTwo},
		{"ducks", dayTwo, obj{"name": "The final"}},
		{"ducks", obj{}, obj{"prizes": obj{"1": obj{"name": "Hat"}}}},
		{"ducks", obj{"prizes": obj{"1": obj{"name": "Mug"}, "2": obj{"name": "Pen"}}}, obj{"prizes": obj{"1": obj{"name": "Hat"}}}},
		{"undercover", obj{}, dayTwo},
	} {
		m := s.NewMatch(obj{"name": "Day 1", "game": c.game})
		s.Post(m.API("/cancel"), m.Token, nil).OK()
		s.Post(m.API("/rematch"), m.Token, c.first).OK()
		s.Post(m.API("/rematch"), m.Token, c.second).Is(http.StatusConflict, "already opened")
		s.Post(m.API("/rematch"), m.Token, c.first).OK()
		s.Post(m.API("/rematch"), m.Token, nil).OK()
	}
}
