package apptest

import (
	"slices"
	"time"

	"parlor/domain/ducks"
)

const ducksPrizeLink = "https://example.com/secret-prize"

// Ducks puts out the last living seat in each round, so the first seat wins.
var Ducks = register(Driver{
	Game:    ducks.Kind.Name,
	Players: 3,
	Create: CreateMatch(Obj{
		"name": "Friday draw", "resultSeconds": 0,
		"prizes": Obj{"1": Obj{"name": "Laptop", "link": ducksPrizeLink}},
	}),
	Seat:      JoinMatch,
	Start:     StartMatch,
	Moves:     ducksMoves,
	Secrets:   ducksSecrets,
	HostTexts: []string{"Laptop", ducksPrizeLink},
})

// ducksSecrets has the choices of the first round only: later ones read like those that are known.
func ducksSecrets(t *Table) []Secret {
	t.T.Helper()
	secrets, choosers := []Secret{{Text: ducksPrizeLink}, {Text: "drawSeed"}}, map[string][]string{}
	for _, seat := range t.Seats {
		v := Decode[struct {
			Round int
			You   struct{ Choice string }
		}](t.Get(t.ViewPath, seat.Token))
		if v.Round == 1 && v.You.Choice != "" {
			choosers[v.You.Choice] = append(choosers[v.You.Choice], seat.Token)
			secrets = append(secrets, Secret{Text: seat.Name + " chooses " + v.You.Choice})
		}
	}
	for choice, tokens := range choosers {
		secrets = append(secrets, Secret{Text: `"choice":"` + choice, KnownTo: tokens})
	}
	return secrets
}

func ducksMoves(t *Table) (moves []Move) {
	t.T.Helper()
	for _, seat := range t.Seats {
		v := Decode[ducks.View](t.Get(t.ViewPath, seat.Token))
		if v.Phase != ducks.PhaseChoosing {
			return nil
		}
		if v.You.Status != ducks.Alive {
			continue
		}
		choice := "paper"
		if len(moves) == v.Alive-1 {
			choice = "rock"
		}
		moves = append(moves, ducksChoice(t.Match, seat, v.Round, choice))
	}
	return moves
}

func ducksChoice(m Match, by Seat, round int, choice string) Move {
	return Move{Path: m.API("/choice"), By: by, Body: Obj{"round": round, "choice": choice}}
}

// PlayDuel plays a match of two to its end.
func (c *Client) PlayDuel(name string) Match {
	c.T.Helper()
	return Ducks.Open(c, Obj{"name": name}, "Ada", "Bo").Start().PlayToEnd().Match
}

// PlayRound has each seat make the choice at its index; "" makes none.
func (c *Client) PlayRound(m Match, round int, seats []Seat, choices ...string) {
	c.T.Helper()
	for i, choice := range choices {
		if choice != "" {
			c.Play(ducksChoice(m, seats[i], round, choice))
		}
	}
}

// PlayDisputedDucks is a finished match in which Ada pressed paper, and then rock.
func (s *Server) PlayDisputedDucks() (Match, []Seat) {
	s.T.Helper()
	m := s.NewMatch(Obj{"name": "Friday draw", "prizes": Obj{"1": Obj{"name": "Laptop", "link": "https://example.com/redeem"}}})
	seats := s.Join(m, "Ada", "Adam", "<i>Cy</i>", "Di", "Ed")
	s.Post(m.API("/practice"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "rock", "rock", "rock", "rock", "paper")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Advance(1200 * time.Millisecond)
	s.PlayRound(m, 2, seats, "paper", "paper", "paper")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 2, seats, "rock", "", "", "rock")
	s.Advance(6 * time.Second)
	s.Advance(3 * time.Second)
	s.PlayRound(m, 3, seats, "", "scissors", "paper")
	s.Advance(10 * time.Second)
	s.Advance(3 * time.Second)
	s.Get(m.API(""), "").OK(`"phase":"finished"`)
	return m, seats
}

// PlayOneRound plays a match of Ducks in which the first seat beats all the others at once.
func (c *Client) PlayOneRound(m Match, seats ...Seat) {
	c.T.Helper()
	c.Post(m.API("/start"), m.Token, nil).OK()
	c.PlayRound(m, 1, seats, append([]string{"paper"}, slices.Repeat([]string{"rock"}, len(seats)-1)...)...)
	c.Get(m.API(""), "").OK(`"phase":"finished"`)
}
