package undercover

import (
	"math/rand/v2"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func (g *Game) start(env domain.Env) ([]domain.Event, error) {
	actor, err := g.starter(env.By)
	if err != nil {
		return nil, err
	}
	if err := g.Running(); err != nil || g.Started() {
		return nil, err
	}
	if err := g.mayIntervene(actor, env.Now); err != nil {
		return nil, err
	}
	settings := g.settings
	if actor.By == room.ByPlayer {
		// Players cannot change the settings, so they get as many hidden players as fit.
		settings = Settings{}
	}
	if err := settings.checkPlayers(len(g.present())); err != nil {
		return nil, err
	}
	return g.begin(actor, env.Rand)
}

// begin ends the lobby with the first deal.
func (g *Game) begin(actor Actor, random *rand.Rand) ([]domain.Event, error) {
	events, err := g.deal(actor, g.supplied, random)
	return append([]domain.Event{&match.MatchStarted{By: actor.By}}, events...), err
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
	if t := g.turnAt(c.Turn); t != nil && t.redealt || supplied != nil && g.table.deal > 1 && *supplied == g.words() {
		return nil, nil
	}
	if err := g.InPlay(); err != nil {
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
	if err := (Settings{}).checkPlayers(len(g.playing())); err != nil {
		return nil, err
	}
	return g.deal(Actor{By: host.Role}, supplied, env.Rand)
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
	return &cleaned, err
}

// playing lists who takes part in a deal. A starting time counts seats, so those
// who were left out are dealt in if there is no game without them.
func (g *Game) playing() []string {
	if present := g.present(); len(present) >= MinPlayers || g.table.deal > 0 {
		return present
	}
	return g.seatedInTime()
}

// present lists those who are seated in time and not left out.
func (g *Game) present() []string { return without(g.seatedInTime(), g.leftOut...) }

// seatedInTime is in order of joining.
func (g *Game) seatedInTime() []string {
	var players []string
	for _, s := range g.Seats {
		if !s.Removed && !s.Late {
			players = append(players, s.ID)
		}
	}
	return players
}

// deal draws the speaking order and the roles, each by a shuffle of its own.
func (g *Game) deal(actor Actor, supplied *Words, random *rand.Rand) ([]domain.Event, error) {
	order := g.playing()
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	opened := &DealOpened{
		Deal: g.table.deal + 1, Order: order, Actor: actor,
		Undercovers: g.settings.undercoversAmong(len(order)), White: g.settings.whiteAmong(len(order)),
	}

	var chosen *WordsChosen
	var err error
	if supplied != nil {
		chosen = &WordsChosen{Normal: supplied.Normal, Undercover: supplied.Undercover}
	} else if chosen, err = g.draw(random); err != nil {
		return nil, err
	}

	events := []domain.Event{opened, chosen}
	lots, whiteLot := random.Perm(len(order)), opened.Undercovers
	if opened.White && lots[0] == whiteLot {
		// Mr. White never speaks first. Any other place is as likely as the next.
		other := 1 + random.IntN(len(lots)-1)
		lots[0], lots[other] = lots[other], lots[0]
	}
	var standbys []int
	if opened.White {
		standbys = random.Perm(len(order))
	}
	for i, lot := range lots {
		dealt := &WordDealt{Player: order[i], Role: Normal}
		if lot < opened.Undercovers {
			dealt.Role = Undercover
		} else if opened.White && lot == whiteLot {
			dealt.Role = White
		}
		if opened.White && dealt.Role != White {
			dealt.Standby = 1 + standbys[i]
		}
		events = append(events, dealt)
	}
	return events, nil
}
