package demo

import (
	"crypto/rand"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

// matchGames has a line for each game of which the demo plays matches.
var matchGames = []func(*simulation){
	(*simulation).playDucks,
	(*simulation).playUndercover,
}

// playMatches plays one match of each game.
func (s *simulation) playMatches() {
	for _, play := range matchGames {
		play(s)
	}
	s.matches++
}

// startedMatch is a match with its host and its players by id.
type startedMatch struct {
	ref     engine.Ref
	host    domain.Viewer
	ids     []string
	players map[string]domain.Viewer
}

// secret makes a token that the seed does not give away, and nobody keeps.
func secret() domain.Viewer { return domain.Holder(rand.Text()) }

// startMatch creates a match, seats its players and starts it.
func (s *simulation) startMatch(kind domain.Kind, title string, players int, create func(match.Setup) domain.Command) startedMatch {
	id := domain.Env{Now: s.Time, Rand: s.random}.NewID()
	r := startedMatch{ref: engine.OrNew(kind, id), host: secret(), players: map[string]domain.Viewer{}}
	setup := match.Setup{
		Name: fmt.Sprintf("Simulated %s %d", title, s.matches+1),
		Room: room.Setup{HostKey: r.host.Keys[0]},
	}
	s.Step(engine.Request{To: r.ref, By: r.host, Command: create(setup)})
	lobby := sim.View[match.View](s.Harness, r.ref, r.host)
	if s.Err() != nil {
		return r
	}
	s.Time = s.Time.Add(s.between(10*time.Second, time.Minute))
	joins := make([]engine.Request, players)
	first := s.random.IntN(100)
	for i := range joins {
		by := secret()
		keys := room.Keys{Token: by.Keys[0], Recovery: secret().Keys[0]}
		joins[i] = engine.Request{
			To:      r.ref,
			By:      by,
			Command: room.Join{Secret: lobby.Head().Code, Name: nickname(first + i), Keys: keys},
		}
	}
	for i, result := range s.Step(joins...) {
		player := result.Events[0].(*room.PlayerJoined).Player
		r.ids = append(r.ids, player)
		r.players[player] = joins[i].By
	}
	s.Time = s.Time.Add(s.between(5*time.Second, 30*time.Second))
	// The seed would give the room's code away, so nobody else may come in.
	s.Step(
		engine.Request{To: r.ref, By: r.host, Command: room.Lock{Locked: true}},
		engine.Request{To: r.ref, By: r.host, Command: match.Start{}},
	)
	return r
}

// The parts of usernames are model-written.
var (
	firstParts = []string{
		"amber", "brisk", "cedar", "dusty", "fuzzy", "ginger", "hazel", "inky", "lucky", "mossy", "nifty",
		"pepper", "quiet", "rusty", "sunny", "tidy", "umber", "vivid", "windy", "zesty",
	}
	lastParts = []string{
		"acorn", "beetle", "cloud", "dingo", "ember", "finch", "goose", "heron", "kettle", "lark", "moth",
		"newt", "pebble", "quill", "robin", "sprout", "thistle",
	}
)

// nickname differs for every n, because the lists' lengths share no factor.
func nickname(n int) string {
	name := firstParts[n%len(firstParts)] + "_" + lastParts[n%len(lastParts)]
	if lap := n / (len(firstParts) * len(lastParts)); lap > 0 {
		name += fmt.Sprint(lap + 1)
	}
	return name
}
