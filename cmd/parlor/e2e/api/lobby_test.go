package api_test

import (
	"net/http"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestNullNeverWidensACommand(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	s.Post(m.API("/names"), m.Token, obj{"denyList": []string{"goose"}}).OK()
	for route, field := range map[string]string{"/lock": "locked", "/names": "denyList", "/links": "reference"} {
		s.Post(m.API(route), m.Token, obj{field: nil}).Is(http.StatusBadRequest, field+" is null")
	}
	s.Post(m.API("/links"), m.Token, obj{"references": nil}).Is(http.StatusBadRequest, "references is null")
	s.Get(m.API(""), m.Token).OK("goose", `"links":1`).Lacks("locked")
	s.Post(m.API("/links"), m.Token, obj{"count": 2, "reference": nil}).OK()

	s.Post(m.API("/cancel"), m.Token, nil).OK()
	s.Post(m.API("/erase"), m.Token, obj{"playerId": nil}).Is(http.StatusBadRequest, "playerId is null")
	s.Post(m.API("/erase"), m.Token, obj{"playerId": nil, "room": true}).Is(http.StatusBadRequest, "playerId is null")
	s.Post(m.API("/erase"), m.Token, obj{"playerId": 7}).Is(http.StatusBadRequest, "playerId must be a string")
	s.Post(m.API("/erase"), m.Token, obj(nil)).Is(http.StatusBadRequest, "must be a JSON object")
	s.Get(m.API(""), "").OK("Friday")
}
