package api_test

import (
	"reflect"
	"sync"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/undercover"
)

func TestChangesOfUndercoversSettingsAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	changes := []obj{{"spoken": true}, {"mrWhite": true}, {"undercovers": 2}, {"turnSeconds": 30}, {"voteSeconds": 45}, {"difficulty": "hard"}}
	want := undercover.Settings{Spoken: true, MrWhite: true, Undercovers: 2, TurnSeconds: 30, VoteSeconds: 45, Difficulty: "hard", Deck: "custom"}
	for range 5 {
		r := s.NewUndercover(0, obj{})
		var senders sync.WaitGroup
		for _, change := range changes {
			senders.Go(func() { r.Post(r.API("/settings"), r.Token, change) })
		}
		senders.Go(func() { r.Post(r.API("/deck"), r.Token, "tea,coffee\ncat,dog\n") })
		senders.Wait()
		if got := r.View("").Settings; !reflect.DeepEqual(got, want) {
			t.Fatalf("settings %+v, want %+v", got, want)
		}
	}
}

func TestANullLeavesUndercoversSettingsAsTheyAre(t *testing.T) {
	t.Parallel()
	r := apptest.NewServer(t).NewUndercover(0, obj{"roundSeconds": 20, "voteSeconds": 0, "spoken": true, "categories": []string{"Food"}})
	r.AsHost("/settings", obj{"spoken": nil, "turnSeconds": nil, "categories": nil, "deck": nil})
	r.Post(r.API("/settings"), r.Token, obj{"spoken": "yes"}).Is(400, "spoken must be true or false")
	r.Post(r.API("/settings"), r.Token, obj{"spokn": true}).Is(400, "is not a field")
	want := undercover.Settings{Spoken: true, TurnSeconds: 20, Deck: "english", Categories: []string{"Food"}}
	if got := r.View("").Settings; !reflect.DeepEqual(got, want) {
		t.Errorf("settings %+v, want %+v", got, want)
	}
}
