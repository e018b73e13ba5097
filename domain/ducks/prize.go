package ducks

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// The limits of prizes. Lengths are in characters.
const (
	MaxPrizes            = 20
	maxPrizeNameLength   = 100
	maxPrizeLinkLength   = 2000
	maxPrizeSecretLength = 500
	// maxSecrets bounds the secrets of all of a match's prizes, and those that it carries.
	maxSecrets = 2000
	// claimCodeLength is the length of the code that a winner shows on stage.
	claimCodeLength = 6
)

func cleanPrizes(offered []Prize) ([]Prize, error) {
	if len(offered) > MaxPrizes {
		return nil, domain.BadField("prizes", "api.tooManyPrizes", "Number", len(offered), "Most", MaxPrizes)
	}
	if countSecrets(offered) > maxSecrets {
		return nil, domain.BadField("prizes", "refusal.tooManySecrets", "Most", maxSecrets)
	}
	prizes := slices.SortedFunc(slices.Values(offered), func(a, b Prize) int { return cmp.Compare(a.Rank, b.Rank) })
	for i, p := range prizes {
		if p.Rank < 1 || p.Rank > maxPlayers {
			return nil, domain.BadField("prizes", "refusal.prizeRankRange", "Rank", p.Rank, "Most", maxPlayers)
		}
		if i > 0 && p.Rank == prizes[i-1].Rank {
			return nil, domain.BadField("prizes", "refusal.prizeRankTwice", "Rank", p.Rank)
		}
		cleaned, err := p.clean()
		if err != nil {
			return nil, err
		}
		prizes[i] = cleaned
	}
	if err := checkSecrets(prizes); err != nil {
		return nil, err
	}
	return prizes, nil
}

// clean checks a prize's texts, and returns it as it is stored.
func (p Prize) clean() (Prize, error) {
	field := fmt.Sprintf("prizes.%d.", p.Rank)
	name, err := domain.RequiredLine(field+"name", p.Name, maxPrizeNameLength)
	if err != nil {
		return Prize{}, err
	}
	link, err := cleanPrizeLink(field+"link", p.Link)
	if err != nil {
		return Prize{}, err
	}
	secret, err := domain.CleanText(field+"secret", p.Secret, maxPrizeSecretLength)
	if err != nil {
		return Prize{}, err
	}
	secrets, err := cleanSecrets(field+"secrets", p.Secrets)
	if err != nil {
		return Prize{}, err
	}
	if len(secrets) > 0 && (secret != "" || p.Shared) {
		return Prize{}, domain.BadField(field+"secrets", "api.secretsNotShared")
	}
	return Prize{
		Rank:        p.Rank,
		Name:        name,
		Link:        link,
		Secret:      secret,
		HasSecret:   secret != "",
		Shared:      p.Shared && secret != "",
		Secrets:     secrets,
		SecretCount: len(secrets),
	}, nil
}

// cleanPrizeLink allows no link at all, for a prize that is handed over on stage.
func cleanPrizeLink(field, text string) (string, error) {
	link, err := domain.CleanLine(field, text, maxPrizeLinkLength)
	if err != nil {
		return "", err
	}
	if link == "" {
		return "", nil
	}
	parsed, err := url.Parse(link)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" {
		return "", domain.BadField(field, "refusal.badWebAddress")
	}
	return strings.ReplaceAll(link, " ", "%20"), nil
}

func (g *Game) offerPrizes(c OfferPrizes, env domain.Env) (domain.Decision, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	prizes, err := cleanPrizes(c.Prizes)
	if err != nil {
		return domain.Decision{}, err
	}
	if reflect.DeepEqual(prizes, g.prizes) || len(prizes)+len(g.prizes) == 0 {
		return domain.Decision{}, nil
	}
	if err := g.CheckInLobby(); err != nil {
		return domain.Decision{}, err
	}
	if err := domain.CheckShown(c.Shown, g.prizesVersion); err != nil {
		return domain.Decision{}, err
	}
	if prizes == nil {
		prizes = []Prize{} // The log has [] for no prizes, not null.
	}
	return domain.Emit(&PrizesOffered{Prizes: prizes, By: host.Role}), nil
}

// Offered returns the prizes with their secrets, so that the host can change them.
// It reports false for anyone else, the admin included, and once the match has started.
func (g *Game) Offered(v domain.Viewer) ([]Prize, bool) {
	if !g.Identify(v).Host || g.CheckInLobby() != nil {
		return nil, false
	}
	return clonePrizes(g.prizes), true
}

// prizeFor returns the prize with the smallest Rank that is at least rank, or nil.
func (g *Game) prizeFor(rank int) *Prize {
	if rank < 1 {
		return nil
	}
	for i := range g.prizes {
		if g.prizes[i].Rank >= rank {
			return &g.prizes[i]
		}
	}
	return nil
}

func (g *Game) checkFinished() error {
	switch g.Ending() {
	case match.Finished:
		return nil
	case match.Cancelled:
		return g.CheckNotOver()
	}
	return domain.Refuse(domain.Conflict, "refusal.notFinished")
}

func (g *Game) mayClaim(p *player) error {
	if err := g.checkFinished(); err != nil {
		return err
	}
	switch {
	case p.passed:
		return domain.Refuse(domain.Gone, "refusal.prizePassedOn")
	case p.prize == 0:
		return domain.Refuse(domain.Forbidden, "refusal.noPrizeToClaim")
	}
	return nil
}

func (g *Game) claim(env domain.Env) (domain.Decision, error) {
	seat, err := g.AsPlayer(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	p := &g.players[seat.Index]
	if err := g.mayClaim(p); err != nil {
		return domain.Decision{}, err
	}
	if !g.Room.KnownToHavePlayed(g.Room.Person(seat.ID), g.ID) {
		return domain.Decision{}, domain.Refuse(domain.Forbidden, "refusal.prizeNeedsTicket")
	}
	if g.prizeFor(p.prize).Name == "" {
		return domain.Decision{}, domain.Refuse(domain.Gone, "refusal.prizesErased")
	}
	if p.code != "" {
		return domain.Decision{}, nil
	}
	code := domain.NewCode(env.Rand, claimCodeLength)
	for g.claims[code] != nil {
		code = domain.NewCode(env.Rand, claimCodeLength)
	}
	held := g.Room.NeedsRelease(seat.Person(), g.ID)
	return domain.Emit(&PrizeClaimed{Player: seat.ID, Prize: p.prize, Code: code, Held: held}), nil
}

func (g *Game) passPrize(c PassPrize, env domain.Env) (domain.Decision, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	if err := g.checkFinished(); err != nil {
		return domain.Decision{}, err
	}
	if g.Seat(c.Player) != nil && g.player(c.Player).passed {
		return domain.Decision{}, nil
	}
	passed, err := g.prizePassed(c.Player, host.Role)
	if err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(passed), nil
}

// prizePassed returns the event that moves a player's prize to the best-ranked player
// without one.
func (g *Game) prizePassed(from string, by room.Role) (*PrizePassed, error) {
	if _, err := g.RequireSeat(from); err != nil {
		return nil, err
	}
	holder := g.player(from)
	switch {
	case holder.prize == 0:
		return nil, domain.Refuse(domain.Conflict, "refusal.playerHasNoPrize")
	case holder.code != "" && !g.held(g.Seat(from)):
		return nil, domain.Refuse(domain.Conflict, "refusal.prizeClaimed")
	}
	for _, seat := range g.ranking {
		p := &g.players[seat.Index]
		if p.prize == 0 && !p.passed && !seat.Bot && !g.HasHadPrize(seat.ID) {
			return &PrizePassed{From: from, To: seat.ID, Prize: holder.prize, By: by}, nil
		}
	}
	return nil, domain.Refuse(domain.Conflict, "refusal.nobodyLeftForPrize")
}
