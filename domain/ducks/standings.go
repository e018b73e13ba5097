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
		OutIn:     p.out.round(),
		TimedOut:  p.timedOut(),
		Idle:      g.ranksAsIdle(p),
		Reference: seat.View().Reference,
	}
	if prize := g.prizeFor(p.prize); prize != nil {
		s.Prize = new(prize.title())
	}
	return s
}

// Tie is a ranked player among those who went out alike, or were all alive at the finish.
type Tie struct {
	Standing
	// Tied counts them with the player, and Place is the player's among them.
	Tied  int
	Place int
}

// TieOf reports false for a player without a rank. The caller checks who asks.
func (g *Game) TieOf(seat *match.Seat) (Tie, bool) {
	own := &g.players[seat.Index]
	if own.rank == 0 {
		return Tie{}, false
	}
	tie := Tie{Standing: g.standing(seat)}
	for i := range g.players {
		p := &g.players[i]
		alike := p.out.round() == own.out.round() && p.timedOut() == own.timedOut() && g.ranksAsIdle(p) == g.ranksAsIdle(own)
		if p.rank == 0 || !alike {
			continue
		}
		tie.Tied++
		if p.rank <= own.rank {
			tie.Place++
		}
	}
	return tie, true
}

func (g *Game) ranksAsIdle(p *player) bool { return g.finish.IdleLast && !p.played }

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
