package apptest

import (
	"fmt"
	"maps"
	"slices"

	"parlor/domain/undercover"
)

// Undercover votes out the first candidate in each round. The host supplies the
// words, because one from the deck could be on a page by chance.
var Undercover = register(Driver{
	Game:    undercover.Kind.Name,
	Players: 3,
	Create: CreateMatch(Obj{
		"name": "Game night", "game": undercover.Kind.Name,
		"words": Obj{"normal": "marmalade", "undercover": "chutney"},
	}),
	Seat:        JoinMatch,
	Start:       StartMatch,
	Moves:       undercoverMoves,
	Secrets:     undercoverSecrets,
	PlayerTexts: []string{"hint-"},
	HostTexts:   []string{"marmalade", "chutney"},
})

func undercoverMoves(t *Table) []Move {
	t.T.Helper()
	r := undercoverRoom(t)
	switch v := r.View(""); v.Phase {
	case undercover.PhaseDescribing:
		return []Move{r.clue(v)}
	case undercover.PhaseVoting:
		return r.votesAgainst(v, v.Candidates[0])
	default:
		return nil
	}
}

// undercoverSecrets gives each word to those who hold it, and to a host who judges.
func undercoverSecrets(t *Table) (secrets []Secret) {
	t.T.Helper()
	r, holders := undercoverRoom(t), map[string][]string{}
	for id, word := range r.Words() {
		holders[word] = append(holders[word], r.Tokens[id])
	}
	var judge []string
	if r.View("").Settings.Judge {
		judge = []string{t.Token}
	}
	for word, tokens := range holders {
		secrets = append(secrets, Secret{Text: word, KnownTo: append(tokens, judge...)})
	}
	if v := r.View(""); v.Round == 1 && v.Phase == undercover.PhaseVoting {
		for _, seat := range t.Seats {
			secrets = append(secrets, Secret{Text: seat.Name + " votes for "})
		}
	}
	return append(secrets, Secret{Text: `"role":"`, KnownTo: judge})
}

// UndercoverRoom is a match of Undercover in which a test decides who is voted out.
type UndercoverRoom struct {
	*Client
	Match
	Tokens map[string]string // by player id
	// Clue, if set, writes the speaker's clue in place of "hint-TURN".
	Clue func(undercover.View) string
}

func undercoverRoom(t *Table) *UndercoverRoom {
	r := &UndercoverRoom{Client: t.Client, Match: t.Match, Tokens: map[string]string{}}
	for _, seat := range t.Seats {
		r.Tokens[seat.PlayerID] = seat.Token
	}
	return r
}

// NewUndercover creates a match that deals from the deck, unless fields has words,
// and seats so many players.
func (c *Client) NewUndercover(players int, fields Obj) *UndercoverRoom {
	c.T.Helper()
	driver := Undercover
	driver.Players, driver.Create = players, CreateMatch(Obj{"name": "Game night", "game": driver.Game})
	return undercoverRoom(driver.Open(c, fields))
}

// AsHost sends a command of the host's, which must succeed.
func (r *UndercoverRoom) AsHost(route string, body Obj) *UndercoverRoom {
	r.T.Helper()
	r.Post(r.API(route), r.Token, body).OK()
	return r
}

// View reads the match as a token's holder sees it.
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

// Vote casts one vote.
func (r *UndercoverRoom) Vote(voter, target string) {
	r.T.Helper()
	r.Play(r.ballot(r.View(""), voter, target))
}

func (r *UndercoverRoom) move(route, player string, body Obj) Move {
	return Move{Path: r.API(route), By: Seat{PlayerID: player, Token: r.Tokens[player]}, Body: body}
}

func (r *UndercoverRoom) clue(v undercover.View) Move {
	text := fmt.Sprint("hint-", v.Turn)
	if r.Clue != nil {
		text = r.Clue(v)
	}
	return r.move("/clue", v.Speaker, Obj{"round": v.Round, "turn": v.Turn, "text": text})
}

func (r *UndercoverRoom) ballot(v undercover.View, voter, target string) Move {
	return r.move("/vote", voter, Obj{"round": v.Round, "turn": v.Turn, "target": target})
}

// votesAgainst has all who have yet to vote choose the target, who chooses someone else.
func (r *UndercoverRoom) votesAgainst(v undercover.View, target string) (moves []Move) {
	for _, seat := range v.Seats {
		choice := target
		if seat.PlayerID == target {
			choice = v.Candidates[slices.IndexFunc(v.Candidates, func(id string) bool { return id != target })]
		}
		if seat.Alive && !seat.Voted {
			moves = append(moves, r.ballot(v, seat.PlayerID, choice))
		}
	}
	return moves
}

// playWithoutTurn leaves out the field "turn", which the API does not require of players.
func (r *UndercoverRoom) playWithoutTurn(moves ...Move) {
	r.T.Helper()
	for _, move := range moves {
		delete(move.Body, "turn")
		r.Play(move)
	}
}

// Describe has each speaker give a clue, until the vote opens.
func (r *UndercoverRoom) Describe() {
	r.T.Helper()
	for v := r.View(""); v.Phase == undercover.PhaseDescribing; v = r.View("") {
		r.playWithoutTurn(r.clue(v))
	}
}

// VoteOut plays the rest of a round, which puts the target out.
func (r *UndercoverRoom) VoteOut(target string) {
	r.T.Helper()
	r.Describe()
	r.playWithoutTurn(r.votesAgainst(r.View(""), target)...)
}

// NewJudgedUndercover creates a match with an intro and the host's own words.
func (s *Server) NewJudgedUndercover() Match {
	s.T.Helper()
	return s.NewUndercover(0, Obj{
		"name": "Den of spies", "intro": "Bring biscuits",
		"words": Obj{"normal": "lighthouse", "undercover": "watchtower"},
	}).Match
}

// PlayUndercoverWithNamedClues plays a match of three to its end. Each gives the
// clue "hint-of-NAME", and the first seat is voted out.
func (s *Server) PlayUndercoverWithNamedClues(m Match, seats []Seat) {
	s.T.Helper()
	r := undercoverRoom(&Table{Client: s.Client, Match: m, Seats: seats})
	r.Clue = func(v undercover.View) string {
		return "hint-of-" + seats[slices.IndexFunc(seats, func(s Seat) bool { return s.PlayerID == v.Speaker })].Name
	}
	r.AsHost("/start", nil).VoteOut(seats[0].PlayerID)
}
