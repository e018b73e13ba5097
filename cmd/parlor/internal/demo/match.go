package demo

import (
	"crypto/rand"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
)

// room is a match with its host and its players by id.
type room struct {
	ref     engine.Ref
	host    domain.Viewer
	ids     []string
	players map[string]domain.Viewer
}

// secret makes a token that the seed does not give away, and nobody keeps.
func secret() domain.Viewer { return domain.Holder(rand.Text()) }

// gather creates a match, seats its players and starts it.
func (s *simulation) gather(kind domain.Kind, title string, players int, create func(match.Setup) domain.Command) room {
	id := domain.Env{Now: s.clock, Rand: s.random}.NewID()
	r := room{ref: engine.OrNew(kind, id), host: secret(), players: map[string]domain.Viewer{}}
	setup := match.Setup{Name: fmt.Sprintf("Simulated %s %d", title, s.matches+1), HostKey: r.host.Keys[0]}
	s.step(engine.Request{To: r.ref, By: r.host, Command: create(setup)})
	lobby := view[match.View](s, r.ref, r.host)
	if s.err != nil {
		return r
	}
	s.clock = s.clock.Add(s.between(10*time.Second, time.Minute))
	joins, first := make([]engine.Request, players), s.random.IntN(100)
	for i := range joins {
		by := secret()
		keys := match.Keys{Token: by.Keys[0], Recovery: secret().Keys[0]}
		joins[i] = engine.Request{To: r.ref, By: by, Command: match.Join{Secret: lobby.Head().Code, Name: nickname(first + i), Keys: keys}}
	}
	for i, result := range s.step(joins...) {
		player := result.Events[0].(*match.PlayerJoined).Player
		r.ids, r.players[player] = append(r.ids, player), joins[i].By
	}
	s.clock = s.clock.Add(s.between(5*time.Second, 30*time.Second))
	// The seed would give the room's code away, so nobody else may come in.
	s.step(engine.Request{To: r.ref, By: r.host, Command: match.Lock{Locked: true}}, engine.Request{To: r.ref, By: r.host, Command: match.Start{}})
	return r
}

func (s *simulation) playDucks() {
	players := 6 + s.random.IntN(1+s.random.IntN(max(1, s.Players)))
	r := s.gather(ducks.Kind, "Ducks", players, func(setup match.Setup) domain.Command {
		return ducks.Create{Setup: setup, Pace: ducks.DefaultPace, Prizes: []ducks.Prize{{Rank: 1, Name: "A golden duck", Link: "https://example.com/duck"}}}
	})
	for s.err == nil {
		switch v := view[ducks.View](s, r.ref, r.host); v.Phase {
		case match.PhaseFinished:
			return
		case match.PhasePaused:
			s.step(engine.Request{To: r.ref, By: r.host, Command: match.Resume{}})
		case ducks.PhaseChoosing:
			s.chooseDucks(r, v.Round)
		default:
			s.clock = s.clock.Add(time.Duration(v.RemainingMs) * time.Millisecond)
			s.step()
		}
	}
}

// chooseDucks plays a round in a few waves. Some ghosts play on, and a few of
// the living are too slow.
func (s *simulation) chooseDucks(r room, round int) {
	var waves [4][]engine.Request
	for _, id := range r.ids {
		by := r.players[id]
		you := view[ducks.View](s, r.ref, by).You
		if you == nil || s.chance(0.04) || you.Status == ducks.Ghost && s.chance(0.7) {
			continue
		}
		choice := []string{"rock", "paper", "scissors", "duck"}[s.weighted(34, 29, 25, 12)]
		wave := s.weighted(3, 4, 2, 1)
		waves[wave] = append(waves[wave], engine.Request{To: r.ref, By: by, Command: ducks.Choose{Round: round, Choice: choice}})
	}
	for _, wave := range waves {
		s.clock = s.clock.Add(s.between(900*time.Millisecond, 2200*time.Millisecond))
		for _, result := range s.try(wave...) {
			if domain.CodeOf(result.Err) != domain.Conflict { // A ghost may come after the round has closed.
				s.fail(result.Err)
			}
		}
		if view[ducks.View](s, r.ref, r.host).Phase != ducks.PhaseChoosing {
			return
		}
	}
	s.clock = s.clock.Add(time.Duration(view[ducks.View](s, r.ref, r.host).RemainingMs) * time.Millisecond)
	s.step()
}

// These clues are model-written, and vague enough for any word.
var clues = []string{"I saw one lately", "everybody knows it", "not for everyone", "hard to miss", "my aunt has opinions", "comes in several kinds", "older than you think"}

func (s *simulation) playUndercover() {
	r := s.gather(undercover.Kind, "Undercover", 4+s.random.IntN(7), func(setup match.Setup) domain.Command {
		return undercover.Create{Setup: setup, Choices: undercover.Choices{Settings: undercover.Settings{Judge: true}}}
	})
	for s.err == nil {
		v := view[undercover.View](s, r.ref, r.host)
		s.clock = s.clock.Add(s.between(3*time.Second, 15*time.Second))
		switch v.Phase {
		case undercover.PhaseDescribing:
			clue := undercover.Clue{Round: v.Round, Turn: v.Turn, Text: pick(s, clues)}
			for _, result := range s.try(engine.Request{To: r.ref, By: r.players[v.Speaker], Command: clue}) {
				if domain.CodeOf(result.Err) != domain.Invalid { // It used the speaker's word, and they try another.
					s.fail(result.Err)
				}
			}
		case undercover.PhaseVoting:
			s.accuse(r, v)
		default:
			return
		}
	}
}

// accuse casts about half of the missing votes. The judge's view shows the
// roles, which stands in for a nose for odd clues.
func (s *simulation) accuse(r room, v undercover.View) {
	roles := map[string]undercover.Role{}
	for _, seat := range v.Seats {
		roles[seat.PlayerID] = seat.Role
	}
	var votes []engine.Request
	for _, seat := range v.Seats {
		if !seat.Alive || seat.Voted || s.chance(0.5) {
			continue
		}
		var suspects []string
		for _, id := range v.Candidates {
			if id != seat.PlayerID {
				suspects = append(suspects, id)
			}
			if roles[id] != seat.Role {
				suspects = append(suspects, id)
			}
		}
		vote := undercover.Vote{Round: v.Round, Turn: v.Turn, Target: pick(s, suspects)}
		votes = append(votes, engine.Request{To: r.ref, By: r.players[seat.PlayerID], Command: vote})
	}
	s.step(votes...)
}
