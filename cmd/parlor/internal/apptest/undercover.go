package apptest

import (
	"fmt"
	"maps"
	"slices"

	"parlor/domain/undercover"
)

// PlayUndercoverWithNamedClues is a finished match of three, with one clue each and one vote.
func (s *Server) PlayUndercoverWithNamedClues(m Match, seats []Seat) {
	s.T.Helper()
	s.Post(m.API("/start"), m.Token, nil).OK()
	for range seats {
		speaker := Decode[struct{ Speaker string }](s.Get(m.API(""), "")).Speaker
		for _, p := range seats {
			if p.PlayerID == speaker {
				s.Post(m.API("/clue"), p.Token, Obj{"round": 1, "text": "hint-of-" + p.Name}).OK()
			}
		}
	}
	for i, target := range []int{1, 0, 0} {
		s.Post(m.API("/vote"), seats[i].Token, Obj{"round": 1, "target": seats[target].PlayerID}).OK()
	}
}

func (s *Server) NewJudgedUndercover() Match {
	s.T.Helper()
	return s.NewMatch(Obj{"name": "Den of spies", "intro": "Bring biscuits", "game": "undercover", "words": Obj{"normal": "lighthouse", "undercover": "watchtower"}})
}

// UndercoverRoom plays Undercover through the API, as its players would.
type UndercoverRoom struct {
	*Client
	Match
	Tokens map[string]string // by player id
}

func (c *Client) NewUndercover(players int, fields Obj) *UndercoverRoom {
	c.T.Helper()
	body := Obj{"name": "Game night", "game": "undercover"}
	maps.Copy(body, fields)
	r := &UndercoverRoom{Client: c, Match: c.NewMatch(body), Tokens: map[string]string{}}
	for i := range players {
		s := c.Join(r.Match, fmt.Sprint("Friend ", i+1))[0]
		r.Tokens[s.PlayerID] = s.Token
	}
	return r
}

func (r *UndercoverRoom) AsHost(route string, body Obj) *UndercoverRoom {
	r.T.Helper()
	r.Post(r.API(route), r.Token, body).OK()
	return r
}

func (r *UndercoverRoom) View(token string) undercover.View {
	r.T.Helper()
	return Decode[undercover.View](r.Get(r.API(""), token))
}

// Words asks every player for their word.
func (r *UndercoverRoom) Words() map[string]string {
	r.T.Helper()
	all := map[string]string{}
	for id, token := range r.Tokens {
		all[id] = r.View(token).You.Word
	}
	return all
}

// Sides tells the sides apart as the players could, by comparing their words.
func (r *UndercoverRoom) Sides() (normal, hidden []string) {
	r.T.Helper()
	holders, all := map[string][]string{}, r.Words()
	for _, id := range r.View("").Order {
		holders[all[id]] = append(holders[all[id]], id)
	}
	groups := slices.SortedFunc(maps.Values(holders), func(a, b []string) int { return len(b) - len(a) })
	if len(groups) != 2 {
		r.T.Fatalf("the deal has %d different words", len(groups))
	}
	return groups[0], groups[1]
}

func (r *UndercoverRoom) Describe() {
	r.T.Helper()
	for v := r.View(""); v.Phase == undercover.PhaseDescribing; v = r.View("") {
		r.Post(r.API("/clue"), r.Tokens[v.Speaker], Obj{"round": v.Round, "text": fmt.Sprint("hint-", v.Turn)}).OK()
	}
}

func (r *UndercoverRoom) Vote(voter, target string) {
	r.T.Helper()
	v := r.View("")
	r.Post(r.API("/vote"), r.Tokens[voter], Obj{"round": v.Round, "turn": v.Turn, "target": target}).OK()
}

func (r *UndercoverRoom) VoteOut(target string) {
	r.T.Helper()
	r.Describe()
	v := r.View("")
	for _, s := range v.Seats {
		choice := target
		if s.PlayerID == target {
			choice = v.Candidates[slices.IndexFunc(v.Candidates, func(id string) bool { return id != target })]
		}
		if s.Alive && !s.Voted {
			r.Post(r.API("/vote"), r.Tokens[s.PlayerID], Obj{"round": v.Round, "target": choice}).OK()
		}
	}
}
