package api_test

import (
	"net/http"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestANameFromTheOnePhoneIsTappedAndTakenBackThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Post("/api/newMatch", "", obj{"name": "Night", "game": "undercover", "lobby": true}).Is(http.StatusBadRequest, "lobby goes with names")
	r := s.NewUndercover(0, obj{"onePhone": true, "names": []string{"Ada", "Bob", "<i>Cy</i>"}, "lobby": true})
	r.AsHost("/settings", obj{"onePhone": false})
	ada := obj{"playerId": r.View("").Seats[0].PlayerID}
	s.Get(r.JoinAll, "").OK("Tap your name", "Ada", "&lt;i&gt;Cy")
	s.Get("/screen/"+r.ID, "").OK("On your own phone, tap your name").Lacks("Scan", `id="code"`)

	r.AsHost("/lock", obj{"locked": true})
	s.Post(r.JoinAll, "", ada).Is(http.StatusConflict, "locked")
	r.AsHost("/lock", obj{"locked": false})
	seat := apptest.Decode[apptest.Seat](s.Post(r.JoinAll, "", ada).OK(`"name":"Ada"`))
	s.Get(r.JoinAll, "").OK("Bob").Lacks(">Ada<")
	s.Post(r.API("/start"), r.Token, nil).Is(http.StatusConflict, "Bob has no phone")

	s.Restart()
	r.AsHost("/undo-tap", ada)
	s.Post(r.API("/leave"), seat.Token, nil).Is(http.StatusUnauthorized)
	s.Get(r.API("/events"), r.Token).OK("Ada taps their name", "takes the name Ada back")
	s.Verify()
}
