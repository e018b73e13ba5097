package undercover

import (
	"cmp"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// The commands of a game on one phone. The host's token stands for whoever holds it.
type (
	// CreateOnePhone opens a match for these players, in their order of sitting, and deals at once.
	CreateOnePhone struct {
		Create
		Names []string
		// Lobby holds the deal back, so that the host can supply a deck.
		Lobby bool
	}
	// AddPlayer seats someone by name. A name that has a seat already is refused, so that a retry seats nobody twice.
	AddPlayer struct {
		domain.IsCommand
		Name string
	}
	// Look hands a player the phone, after which Card gives their word.
	Look struct {
		domain.IsCommand
		Player string
	}
	// Pass takes the phone back from a player who has looked.
	Pass struct {
		domain.IsCommand
		Player string
	}
	// CallVote records a spoken vote. It names a Player, or says that Nobody is out.
	CallVote struct {
		domain.IsCommand
		Turn   int
		Player string
		Nobody bool
	}
)

// WordShown lets a player see their word until they pass the phone on.
type WordShown struct {
	Player string `json:"player"`
	// Again marks every look but their first.
	Again bool `json:"again,omitempty"`
	// Language is the translation that the player reads, if the deal has any.
	Language string `json:"language,omitempty"`
}

// PhonePassed hides a player's word.
type PhonePassed struct {
	Player string `json:"player"`
}

// VoteCalled closes a ballot that was taken aloud.
type VoteCalled struct {
	Round int    `json:"round"`
	Turn  int    `json:"turn"`
	Out   string `json:"out,omitempty"`
}

// Card is what a player was dealt.
type Card struct {
	Word  string `json:"word,omitempty"`
	White bool   `json:"white,omitempty"`
}

// phone is the state of the one phone in the present deal.
type phone struct {
	holder string
	looks  map[string]int
}

func (g *Game) applyPhone(event domain.Event) {
	switch e := event.(type) {
	case *DealOpened:
		g.phone = phone{looks: map[string]int{}}
	case *WordShown:
		g.phone.holder = e.Player
		g.phone.looks[e.Player]++
	case *PhonePassed:
		g.phone.holder = ""
	case *PlayerDropped:
		if g.phone.holder == e.Player {
			g.phone.holder = ""
		}
	}
}

// passTo is who holds the phone, or else the first to wait for it.
func (g *Game) passTo() string { return cmp.Or(g.phone.holder, g.yetToLook("")) }

// yetToLook is the first to join of those who have not seen their word on the one phone, apart from one player.
func (g *Game) yetToLook(except string) string {
	if !g.settings.OnePhone {
		return ""
	}
	for _, s := range g.Seats {
		if s.ID != except && !s.Removed && g.table.isAlive(s.ID) && g.phone.looks[s.ID] == 0 {
			return s.ID
		}
	}
	return ""
}

// Card gives the host the card of the player who holds the phone, and otherwise an empty one.
func (g *Game) Card(v domain.Viewer, player string) Card {
	if player != g.phone.holder || !g.Identify(v).Host {
		return Card{}
	}
	return g.cardOf(player, v.Language)
}

var (
	errOnePhone    = domain.Refuse(domain.Conflict, "refusal.cluesAreSpoken")
	errNotOnePhone = domain.Refuse(domain.Conflict, "api.notOnePhone")
	errPhoneBots   = domain.Refuse(domain.Conflict, "refusal.noBotsOnOnePhone")
)

// asPhone refuses everyone but the host of a game on one phone. The admin does not hold it.
func (g *Game) asPhone(v domain.Viewer) error {
	host, err := g.Room.AsHost(v)
	switch {
	case err != nil:
		return err
	case host.Role != room.ByHost:
		return domain.Refuse(domain.Forbidden, "refusal.hostPhoneOnly")
	case !g.settings.OnePhone:
		return errNotOnePhone
	}
	return nil
}

func (g *Game) createOnePhone(c CreateOnePhone, env domain.Env) ([]domain.Event, error) {
	c.Settings.OnePhone = true
	fewest := c.Settings.fewestPlayers()
	if len(c.Names) < fewest || len(c.Names) > MaxPlayers {
		return nil, domain.BadField("names", "refusal.nameCountRange", "Least", fewest, "Most", MaxPlayers, "Number", len(c.Names))
	}
	events, err := g.create(c.Create, env)
	if err != nil {
		return nil, err
	}
	// The deal depends on the joins, and those on each other, so they are tried on a room of their own.
	draft := newGame(match.New(g.ID, rules, room.New(g.ID), g.Room.Opening(g.ID)))
	draft.applyDraft(events, env.Now)
	for i, name := range c.Names {
		if _, err := domain.CleanName("name", name); err != nil {
			return nil, domain.BadField("names", "refusal.badNameEntry", "Place", i+1, "Entry", domain.Quote(name), "Cause", err)
		}
		joined, err := draft.Room.AddByName(name, &draft.Match, env)
		if err != nil {
			return nil, err
		}
		draft.applyDraft(joined, env.Now)
		events = append(events, joined...)
	}
	if c.Lobby {
		return events, nil
	}
	dealt, err := draft.begin(Actor{By: room.ByHost}, env)
	if err != nil {
		return nil, err
	}
	return append(events, dealt...), nil
}

// applyDraft folds events into a game and its room, which the engine does not know of.
func (g *Game) applyDraft(events []domain.Event, at time.Time) {
	for _, e := range events {
		if _, ofRoom := e.(room.Event); ofRoom {
			g.Room.Apply(e, at)
		}
		g.Apply(e, at)
	}
}

func (g *Game) addPlayer(c AddPlayer, env domain.Env) ([]domain.Event, error) {
	if err := g.asPhone(env.By); err != nil {
		return nil, err
	}
	name, err := domain.CleanName("name", c.Name)
	if err != nil {
		return nil, err
	}
	isNamesake := func(s *match.Seat) bool { return !s.Removed && domain.Fold(s.Name()) == domain.Fold(name) }
	if slices.ContainsFunc(g.Seats, isNamesake) {
		return nil, domain.Refuse(domain.Conflict, "refusal.namesakeSeated", "Name", name)
	}
	return g.Room.AddByName(name, &g.Match, env)
}

// checkAllHavePhones refuses to deal a word that its player has no phone to see.
func (g *Game) checkAllHavePhones(now time.Time) error {
	for _, s := range g.Seats {
		if !g.settings.OnePhone && !s.Removed && g.InTime(s, now) && s.Person().Phoneless() {
			return domain.Refuse(domain.Conflict, "refusal.yetToTap", "Name", s.Name())
		}
	}
	return nil
}

func (g *Game) look(c Look, env domain.Env) ([]domain.Event, error) {
	if err := cmp.Or(g.asPhone(env.By), g.CheckInPlay()); err != nil {
		return nil, err
	}
	if c.Player != "" && c.Player == g.phone.holder {
		return nil, nil
	}
	if err := g.checkLook(c.Player); err != nil {
		return nil, err
	}
	return []domain.Event{g.wordShown(c.Player, g.translationFor(env.By))}, nil
}

func (g *Game) wordShown(player, language string) *WordShown {
	return &WordShown{Player: player, Again: g.phone.looks[player] > 0, Language: language}
}

func (g *Game) checkLook(player string) error {
	switch {
	case !g.settings.OnePhone:
		return errNotOnePhone
	case !g.table.isAlive(player):
		return domain.BadField("playerId", "api.notStillIn")
	case g.phone.holder != "":
		return domain.Refuse(domain.Conflict, "refusal.phoneInUse")
	case g.table.step == guessing:
		return domain.Refuse(domain.Conflict, "refusal.noWordDuringGuess")
	}
	return nil
}

func (g *Game) pass(c Pass, env domain.Env) ([]domain.Event, error) {
	if err := cmp.Or(g.asPhone(env.By), g.CheckInPlay()); err != nil {
		return nil, err
	}
	switch {
	case g.phone.looks[c.Player] == 0:
		return nil, domain.Refuse(domain.Conflict, "refusal.wordNotSeen")
	case c.Player != g.phone.holder:
		return nil, nil
	}
	return []domain.Event{&PhonePassed{Player: c.Player}}, nil
}

func (g *Game) callVote(c CallVote, env domain.Env) ([]domain.Event, error) {
	if err := g.asPhone(env.By); err != nil {
		return nil, err
	}
	if c.Nobody == (c.Player != "") {
		return nil, domain.BadField("playerId", "api.outMissing")
	}
	// The call for a turn of clues is in the ballot that follows it.
	if c.Turn != 0 && (g.wasCalled(c.Turn, c.Player) || g.wasCalled(c.Turn+1, c.Player)) {
		return nil, nil
	}
	t := &g.table
	if t.step != describing {
		if err := cmp.Or(g.checkStep(voting, c.Turn), g.checkCall(c.Player)); err != nil {
			return nil, err
		}
		return []domain.Event{&VoteCalled{Round: t.round, Turn: t.turn, Out: c.Player}}, nil
	}
	if err := cmp.Or(g.checkStep(describing, c.Turn), g.checkCall(c.Player)); err != nil {
		return nil, err
	}
	// Ending the clues opens a ballot, which is the next turn.
	events := t.withConsequences(t.endClues(Actor{By: room.ByHost}))
	return append(events, &VoteCalled{Round: t.round, Turn: t.turn + 1, Out: c.Player}), nil
}

// wasCalled reports whether a turn closed its round with this player out or, for "", with nobody out.
func (g *Game) wasCalled(number int, out string) bool {
	ballot := g.turnAt(number)
	return ballot != nil && ballot.result != nil && ballot.result.Out == out
}

func (g *Game) checkCall(out string) error {
	switch {
	case !g.settings.OnePhone:
		return errNotOnePhone
	case out != "" && !g.table.isAlive(out):
		return domain.BadField("playerId", "api.notStillIn")
	case g.passTo() != "":
		return domain.Refuse(domain.Conflict, "refusal.wordsNotAllSeen")
	}
	return nil
}
