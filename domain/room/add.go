package room

import "parlor/domain"

// FillWithBots adds bots to a lobby until it has Count of them.
type FillWithBots struct {
	domain.IsCommand
	Count int
}

func (c FillWithBots) decide(q request) ([]domain.Event, error) {
	if _, err := q.AsHost(q.By); err != nil {
		return nil, err
	}
	if c.Count < 1 || c.Count > MaxBots {
		return nil, domain.BadField("count", "refusal.countRange", "Most", MaxBots)
	}
	if err := q.match.CheckInLobby(); err != nil {
		return nil, err
	}
	missing := c.Count - len(q.people.bots)
	if err := q.match.CheckPlaces(missing); err != nil {
		return nil, err
	}
	if err := q.checkPeopleLimit(missing); err != nil {
		return nil, err
	}
	return newBots(missing, q.names.batch(), q.Env), nil
}

func newBots(count int, names *nameBatch, env domain.Env) []domain.Event {
	var events []domain.Event
	order := env.Rand.Perm(len(botNames))
	for i := range count {
		naming := names.unique("Bot "+botNames[order[i%len(order)]], true)
		events = append(events, &PlayerJoined{Player: env.NewID(), Bot: true, Naming: naming})
	}
	return events
}

// Trial is one visitor among bots, in a room that has no host.
type Trial struct {
	Visitor Keys
	Bots    int
}

// joins seats the visitor under a made-up name, by the link for everybody, and then the bots.
func (t Trial) joins(joinAll *LinkMade, env domain.Env) []domain.Event {
	registry := newNameRegistry()
	names := registry.batch()
	visitor := &PlayerJoined{
		Player:      env.NewID(),
		Way:         Way{Link: joinAll.Link},
		Key:         t.Visitor.Token,
		RecoveryKey: t.Visitor.Recovery,
		Naming:      names.unique(generatedName(env.Rand), true),
	}
	return append([]domain.Event{visitor}, newBots(t.Bots, names, env)...)
}

// AddByName returns the events that bring in someone who shares the host's phone, and so
// has no token. If the host has removed such a person of that name, it is they who come back.
// The caller has checked who asks.
func (r *Room) AddByName(typed string, match Current, env domain.Env) ([]domain.Event, error) {
	q := request{Room: r, Env: env, match: match}
	if err := match.CheckJoinable(env.Now); err != nil {
		return nil, err
	}
	naming, err := q.assignName(typed)
	if err != nil {
		return nil, err
	}
	for _, p := range r.people.list {
		if p.Phoneless() && p.Restorable() && domain.Fold(p.Name()) == domain.Fold(naming.typed()) {
			return q.restore(p, ByHost)
		}
	}
	if err := match.CheckPlaces(1); err != nil {
		return nil, err
	}
	if err := r.checkPeopleLimit(1); err != nil {
		return nil, err
	}
	return emit(&PlayerJoined{Player: env.NewID(), Naming: naming})
}
