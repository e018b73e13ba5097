package match

import (
	"strings"
	"time"

	"parlor/domain"
)

// Create returns the first events of a match. The game adds its settings.
func (m *Match) Create(setup Setup, env domain.Env) ([]domain.Event, error) {
	if m.Version > 0 {
		return nil, domain.Refuse(domain.Conflict, "this match already exists")
	}
	name, err := domain.RequiredLine("name", setup.Name, maxNameLength)
	if err != nil {
		return nil, err
	}
	intro, err := domain.CleanText("intro", setup.Intro, maxIntroLength)
	if err != nil {
		return nil, err
	}
	if err := checkStartingTime(setup.StartingTime, env.Now); err != nil {
		return nil, err
	}
	language, err := cleanLanguage(setup.Language)
	if err != nil {
		return nil, err
	}
	created := &MatchCreated{
		Game: m.rules.Game, Room: m.ID, StartingTime: setup.StartingTime.UTC(), HostKey: setup.HostKey,
		Name: name, Intro: intro, Language: language, ScreenSecret: domain.NewCode(env.Rand, secretLength),
	}
	return append([]domain.Event{created, newJoinAll(ByHost, env)}, eventUnless(!setup.CleanNames, &NamesRuled{Clean: true, By: ByHost})...), nil
}

func checkStartingTime(t, now time.Time) error {
	switch {
	case t.IsZero():
		return nil
	case now.Sub(t) > lateTolerance:
		return domain.BadField("startingTime", "is in the past: it is now %s in %s", now.In(t.Location()).Format("2006-01-02 15:04"), t.Location())
	case t.Sub(now) > maxLeadTime:
		return domain.BadField("startingTime", "is more than a year away")
	}
	return nil
}

func (m *Match) schedule(c Schedule, by Role, env domain.Env) ([]domain.Event, error) {
	if m.ending == "" && c.StartingTime.Equal(m.created.StartingTime) && c.StartingTime.Equal(m.wantedStart) && !m.Started() {
		return nil, nil
	}
	if err := m.InLobby(); err != nil {
		return nil, err
	}
	return []domain.Event{&StartScheduled{StartingTime: c.StartingTime.UTC(), By: by}}, checkStartingTime(c.StartingTime, env.Now)
}

// Start answers the host's Start. It returns MatchStarted if play begins now,
// and the game then adds its first round. With too few players it returns
// StartAsked instead, and StartsAt follows once there are enough.
func (m *Match) Start(env domain.Env) (events []domain.Event, begins bool, err error) {
	by, err := m.AsStage(env.By)
	if err != nil {
		return nil, false, err
	}
	if err := m.Running(); err != nil || m.Started() {
		return nil, false, err
	}
	if m.Players >= m.rules.MinPlayers {
		return []domain.Event{&MatchStarted{By: by}}, true, nil
	}
	return eventUnless(m.WaitingForPlayers(env.Now), &StartAsked{By: by}), false, nil
}

// WaitingForPlayers reports whether only a lack of players holds a lobby's start back.
func (m *Match) WaitingForPlayers(now time.Time) bool {
	return !m.wantedStart.IsZero() && !m.wantedStart.After(now) && m.Players < m.rules.MinPlayers
}

// StartsAt is when the lobby starts by itself, or the zero time.
func (m *Match) StartsAt() time.Time {
	if m.ending != "" || m.Started() || m.wantedStart.IsZero() || m.Players < m.rules.MinPlayers {
		return time.Time{}
	}
	if !m.readyAt.Before(m.wantedStart) {
		return m.readyAt.Add(startGrace)
	}
	return m.wantedStart
}

// AbandonedAt is when an unfinished match is cancelled, or the zero time for
// one that is over.
func (m *Match) AbandonedAt() time.Time {
	switch {
	case m.ending != "":
		return time.Time{}
	case m.Started():
		return m.StartedAt.Add(Lifetime)
	case m.wantedStart.After(m.ChangedAt):
		return m.wantedStart.Add(Lifetime)
	}
	return m.ChangedAt.Add(Lifetime)
}

// Abandon returns the cancellation, if it is due. A game's Expire asks first.
func (m *Match) Abandon(now time.Time) (domain.Decision, bool) {
	if !Due(m.AbandonedAt(), now) {
		return domain.Decision{}, false
	}
	return domain.Emit(&MatchCancelled{Reason: Abandoned}), true
}

// Interrupt answers domain.Interrupted. Timed says whether the game has a
// timer running. A start that fell into the outage waits a moment longer, so
// that players can reconnect before their first round.
func (m *Match) Interrupt(timed bool, now time.Time) domain.Decision {
	var events []domain.Event
	if m.ending != "" || Due(m.AbandonedAt(), now) {
		return domain.Decision{}
	}
	if Due(m.StartsAt(), now) {
		events = append(events, &StartScheduled{StartingTime: now.Add(startGrace).UTC()})
	}
	if timed && !m.Paused {
		events = append(events, &TimersRestarted{})
	}
	return domain.Emit(events...)
}

// Due reports whether a deadline is set and has come.
func Due(deadline, now time.Time) bool { return !deadline.IsZero() && !deadline.After(now) }

// Earliest returns the first of the deadlines that are set.
func Earliest(deadlines ...time.Time) time.Time {
	var first time.Time
	for _, t := range deadlines {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// Rehearsal reports whether bots take part, or did at the start.
func (m *Match) Rehearsal() bool { return m.bots > 0 || m.startedWithBots }

// Rematch opens a successor with the same host, crew, look, links, rules for names
// and seats, and after a rehearsal the starting time that is still to come.
// The game has checked who asks, and appends its own events to
// Decision.Next, which is nil if the rematch was made already.
func (m *Match) Rematch(by Role, keepBots bool, env domain.Env) (domain.Decision, error) {
	switch {
	case m.next != "":
		return domain.Decision{}, nil
	case m.ending == "":
		return domain.Decision{}, domain.Refuse(domain.Conflict, "this game is still on")
	case m.erased:
		return domain.Decision{}, domain.Refuse(domain.Gone, "this game was erased; create a new one")
	}
	created := m.created
	if created.Previous = m.ID; !m.Rehearsal() || !created.StartingTime.After(env.Now) {
		created.StartingTime = time.Time{}
	}
	events := []domain.Event{&created}
	if m.names.generated || m.names.clean || len(m.names.denyList) > 0 {
		events = append(events, &NamesRuled{
			Generated: m.names.generated, WholeWords: m.names.wholeWords, Clean: m.names.clean,
			DenyList: strings.Join(m.names.denyList, "\n"),
		})
	}
	events = append(append(events, m.carriedLook()...), m.crew.carried()...)
	if m.locked {
		events = append(events, &LobbyLocked{Locked: true, By: by})
	}
	events = append(events, m.carryEntry()...)
	for _, l := range m.links {
		carried := l.LinkMade
		carried.By = ""
		events = append(events, &carried)
	}
	for _, s := range m.Seats {
		if s.Removed || s.Bot && !keepBots {
			continue
		}
		joined := s.again()
		joined.Carried = true
		events = append(events, joined)
	}
	next := &domain.Successor{ID: env.NewID(), Events: events}
	return domain.Decision{Events: []domain.Event{&RematchMade{Next: next.ID, By: by}}, Next: next}, nil
}
