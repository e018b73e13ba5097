package undercover

import (
	"math/rand/v2"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// asManyHiddenAsFit asks for no number of undercovers and for no Mr. White, so it suits any table.
var asManyHiddenAsFit = Settings{}

func (g *Game) start(env domain.Env) ([]domain.Event, error) {
	actor, err := g.starter(env.By)
	if err != nil {
		return nil, err
	}
	if err := g.CheckNotOver(); err != nil {
		return nil, err
	}
	if g.Started() {
		return nil, nil
	}
	if err := g.checkIntervention(actor, env.Now); err != nil {
		return nil, err
	}
	settings := g.settings
	if actor.By == room.ByPlayer {
		settings = asManyHiddenAsFit // Players cannot change the settings.
	}
	if err := settings.checkPlayers(len(g.available(env.Now))); err != nil {
		return nil, err
	}
	if err := g.checkAllHavePhones(env.Now); err != nil {
		return nil, err
	}
	return g.begin(actor, env)
}

// begin ends the lobby with the first deal.
func (g *Game) begin(actor Actor, env domain.Env) ([]domain.Event, error) {
	events, err := g.deal(actor, g.supplied, env)
	if err != nil {
		return nil, err
	}
	return append([]domain.Event{&match.MatchStarted{By: actor.By}}, events...), nil
}

func (g *Game) redeal(c Redeal, env domain.Env) ([]domain.Event, error) {
	host, err := g.Room.AsHost(env.By)
	if err != nil {
		return nil, err
	}
	supplied, err := g.cleanJudgeWords(c.Words, host.Role)
	if err != nil {
		return nil, err
	}
	named := g.turnAt(c.Turn)
	repeatsTurn := named != nil && named.redealt
	repeatsWords := supplied != nil && g.table.deal > 1 && *supplied == g.words()
	if repeatsTurn || repeatsWords {
		return nil, nil
	}
	if err := g.CheckInPlay(); err != nil {
		return nil, err
	}
	if err := g.checkTurn(c.Turn); err != nil {
		return nil, err
	}
	if g.table.deal >= MaxDeals {
		return nil, domain.Refuse(domain.Conflict, "refusal.tooManyDeals", "Most", MaxDeals)
	}
	if supplied != nil && g.hadPair(supplied.Normal, supplied.Undercover) {
		return nil, domain.BadField("words", "refusal.wordsAlreadyDealt")
	}
	// Ignore the host's number of undercovers: removals may have left too few players
	// for it, and the settings cannot change after the start.
	if err := asManyHiddenAsFit.checkPlayers(len(g.playersToDeal(env.Now))); err != nil {
		return nil, err
	}
	return g.deal(Actor{By: host.Role}, supplied, env)
}

// cleanJudgeWords checks words that come with a redeal or a rematch, if any do.
func (g *Game) cleanJudgeWords(given *Words, by room.Role) (*Words, error) {
	if given == nil {
		return nil, nil //nolint:nilnil // Without words the deal draws from the deck.
	}
	if !g.settings.Judge || by != room.ByHost {
		return nil, errJudgeOnly
	}
	cleaned, err := given.Clean()
	if err != nil {
		return nil, err
	}
	return &cleaned, nil
}

// playersToDeal lists who takes part in a deal. The clock starts a match that has enough seats, and knows
// nothing of who was left out. So those are dealt in if there would be no game without them.
func (g *Game) playersToDeal(now time.Time) []string {
	available := g.available(now)
	if len(available) >= MinPlayers || g.table.deal > 0 {
		return available
	}
	return g.seatedInTime(now)
}

// available lists those who are seated in time and not left out.
func (g *Game) available(now time.Time) []string { return without(g.seatedInTime(now), g.leftOut...) }

// seatedInTime is in order of joining.
func (g *Game) seatedInTime(now time.Time) []string {
	var players []string
	for _, s := range g.Seats {
		if !s.Removed && g.InTime(s, now) {
			players = append(players, s.ID)
		}
	}
	return players
}

// deal draws the speaking order and the roles, each by a lot of its own.
func (g *Game) deal(actor Actor, supplied *Words, env domain.Env) ([]domain.Event, error) {
	random := env.Rand
	order := g.playersToDeal(env.Now)
	if g.settings.OnePhone {
		// Friends who share a phone speak as they sit.
		first := random.IntN(len(order))
		order = slices.Concat(order[first:], order[:first])
	} else {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	if g.Trial() {
		// The visitor speaks first, so that there is something to do at once.
		visitor := max(0, slices.IndexFunc(order, func(id string) bool { return !g.Seat(id).Bot }))
		order[0], order[visitor] = order[visitor], order[0]
	}
	opened := &DealOpened{
		Deal:        g.table.deal + 1,
		Order:       order,
		Actor:       actor,
		Undercovers: g.settings.undercoversAmong(len(order)),
		White:       g.settings.whiteAmong(len(order)),
	}

	chosen, err := g.chooseWords(supplied, random)
	if err != nil {
		return nil, err
	}
	return append([]domain.Event{opened, chosen}, dealRoles(opened, random)...), nil
}

// chooseWords takes a judge's words if there are any, and otherwise a pair from the deck.
func (g *Game) chooseWords(supplied *Words, random *rand.Rand) (*WordsChosen, error) {
	if supplied != nil {
		return &WordsChosen{Normal: supplied.Normal, Undercover: supplied.Undercover}, nil
	}
	return g.draw(random)
}

// dealRoles has each player draw a lot. The lowest lots are the undercovers', and the next is Mr. White's.
func dealRoles(deal *DealOpened, random *rand.Rand) []domain.Event {
	lots := random.Perm(len(deal.Order))
	whiteLot := deal.Undercovers
	if deal.White && lots[0] == whiteLot {
		// Mr. White never speaks first. Any other place is as likely as the next.
		other := 1 + random.IntN(len(lots)-1)
		lots[0], lots[other] = lots[other], lots[0]
	}
	var standbys []int
	if deal.White {
		standbys = random.Perm(len(deal.Order))
	}
	var events []domain.Event
	for i, lot := range lots {
		dealt := &WordDealt{Player: deal.Order[i], Role: Normal}
		if lot < deal.Undercovers {
			dealt.Role = Undercover
		} else if deal.White && lot == whiteLot {
			dealt.Role = White
		}
		if deal.White && dealt.Role != White {
			dealt.Standby = 1 + standbys[i]
		}
		events = append(events, dealt)
	}
	return events
}
