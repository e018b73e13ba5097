package ducks

import (
	"parlor/domain"
	"parlor/domain/match"
)

// Standing is one ranked player.
type Standing struct {
	_    struct{} `schema:"Standing"`
	Rank int      `json:"rank"`
	Named
	Prize   *string `json:"prize" jsonschema:"nullable"`
	Claimed bool    `json:"claimed"`
	Held    bool    `json:"held,omitempty" doc:"The claim waits for its release, and can still be passed on"`
	// PassedOn marks a player whose prize went to someone else.
	PassedOn bool `json:"passedOn,omitempty"`
	// OutIn is the round that put them out, and 0 for whoever was alive at the end.
	OutIn    int  `json:"outIn"`
	TimedOut bool `json:"timedOut"`
	Idle     bool `json:"idle,omitempty" doc:"They never chose, and so rank below all who did, unless they won"`
	// Reference is the host's label on the link that they came by.
	Reference string `json:"reference,omitempty"`
}

// Standings is the ranking of a finished match.
type Standings struct {
	DrawSeed  string     `json:"drawSeed"`
	Standings []Standing `json:"standings"`
}

// Standings ranks a finished match for its host or the admin.
func (g *Game) Standings(v domain.Viewer) (Standings, error) {
	return g.StandingsFrom(v, 0, len(g.ranking))
}

// StandingsFrom is Standings with up to limit of the players.
func (g *Game) StandingsFrom(v domain.Viewer, offset, limit int) (Standings, error) {
	if _, err := g.Room.AsHost(v); err != nil {
		return Standings{}, err
	}
	if err := g.checkFinished(); err != nil {
		return Standings{}, err
	}
	ranking := g.ranking[min(offset, len(g.ranking)):]
	ranking = ranking[:min(limit, len(ranking))]
	all := Standings{DrawSeed: g.draw.Seed, Standings: make([]Standing, len(ranking))}
	for i, seat := range ranking {
		all.Standings[i] = g.standing(seat)
	}
	return all, nil
}

func (g *Game) standing(seat *match.Seat) Standing {
	p := &g.players[seat.Index]
	s := Standing{
		Rank:      p.rank,
		Named:     named(seat),
		Claimed:   p.code != "",
		Held:      g.held(seat),
		PassedOn:  p.passed,
		OutIn:     p.out.round,
		TimedOut:  p.timedOut(),
		Idle:      g.finish.IdleLast && !p.played,
		Reference: seat.View().Reference,
	}
	if prize := g.prizeFor(p.prize); prize != nil {
		s.Prize = new(prize.title())
	}
	return s
}

// CheckClaim tells the host whose claim a code belongs to.
func (g *Game) CheckClaim(v domain.Viewer, code string) (Standing, error) {
	moderator, err := g.Room.AsModerator(v)
	if err != nil {
		return Standing{}, err
	}
	seat, err := g.claimant(code)
	if err != nil {
		return Standing{}, err
	}
	standing := g.standing(seat)
	standing.Reference = moderator.Reference(standing.Reference)
	return standing, nil
}

// Award is a prize as its winner sees it, once claimed.
type Award struct {
	Name   string `json:"name"`
	Link   string `json:"link"`
	Secret string `json:"secret,omitempty"`
	Code   string `json:"code"`
	Held   bool   `json:"held,omitempty" doc:"The link and the secret wait for the host's release, or for a join by the ticket link"`
}

// Award returns the prize that the viewer has claimed, or nil.
func (g *Game) Award(v domain.Viewer) *Award {
	who := g.Identify(v)
	seat := who.Seat
	if seat == nil || g.players[seat.Index].code == "" || !g.Room.KnownToHavePlayed(who.Person, g.ID) {
		return nil
	}
	p := &g.players[seat.Index]
	prize := g.prizeFor(p.prize)
	award := &Award{Name: prize.title(), Code: p.code, Held: g.held(seat)}
	// A rehearsal's prizes are kept for the real game.
	if !award.Held && !g.Rehearsal() {
		award.Link = prize.Link
		award.Secret = prize.secretAt(p.place)
	}
	return award
}
