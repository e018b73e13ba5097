package match

import (
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Create returns the first events of a room and its first match. The game adds its settings.
func (m *Match) Create(setup Setup, env domain.Env) ([]domain.Event, error) {
	if m.version > 0 {
		return nil, domain.Refuse(domain.Conflict, "api.matchExists")
	}
	name, intro, err := Details{Name: &setup.Name, Intro: &setup.Intro}.over("", "")
	if err != nil {
		return nil, err
	}
	if err := checkStartingTime(setup.StartingTime, env.Now); err != nil {
		return nil, err
	}
	created := &MatchCreated{
		Game:         m.rules.Game,
		Room:         m.ID,
		Trial:        setup.Room.Trial != nil,
		StartingTime: setup.StartingTime.UTC(),
		Name:         name,
		Intro:        intro,
	}
	return room.Open(setup.Room, created, env)
}

func checkStartingTime(t, now time.Time) error {
	switch {
	case t.IsZero():
		return nil
	case now.Sub(t) > lateTolerance:
		there := now.In(t.Location()).Format("2006-01-02 15:04")
		return domain.BadField("startingTime", "refusal.startInPast", "Time", there, "Zone", t.Location())
	case t.Sub(now) > maxLeadTime:
		return domain.BadField("startingTime", "refusal.startTooFar")
	}
	return nil
}

func (m *Match) schedule(c Schedule, env domain.Env) ([]domain.Event, error) {
	host, err := m.Room.AsHost(env.By)
	if err != nil {
		return nil, err
	}
	if err := m.CheckInLobby(); err != nil {
		return nil, err
	}
	if c.StartingTime.Equal(m.created.StartingTime) && c.StartingTime.Equal(m.wantedStart) {
		return nil, nil
	}
	if err := checkStartingTime(c.StartingTime, env.Now); err != nil {
		return nil, err
	}
	return []domain.Event{&StartScheduled{StartingTime: c.StartingTime.UTC(), By: host.Role}}, nil
}

// Start answers the host's Start. It returns MatchStarted if play begins now,
// and the game then adds its first round. With too few players it returns
// StartAsked instead, and StartsAt follows once there are enough.
func (m *Match) Start(env domain.Env) (events []domain.Event, begins bool, err error) {
	by, err := m.Room.AsStage(env.By)
	if err != nil {
		return nil, false, err
	}
	if err := m.CheckNotOver(); err != nil || m.Started() {
		return nil, false, err
	}
	if m.CountPresent(env.Now) >= m.rules.MinPlayers {
		return []domain.Event{&MatchStarted{By: by}}, true, nil
	}
	if m.WaitingForPlayers(env.Now) {
		return nil, false, nil
	}
	return []domain.Event{&StartAsked{By: by}}, false, nil
}

// WaitingForPlayers reports whether only a lack of players holds a lobby's start back.
func (m *Match) WaitingForPlayers(now time.Time) bool {
	return !m.wantedStart.IsZero() && !m.wantedStart.After(now) && m.CountPresent(now) < m.rules.MinPlayers
}

// StartsAt is when the lobby starts by itself, or the zero time.
func (m *Match) StartsAt() time.Time {
	if m.Trial() && m.CheckInLobby() == nil && m.enoughAt(m.ChangedAt) {
		return m.ChangedAt // A trial starts at once.
	}
	if m.ending != "" || m.Started() || m.wantedStart.IsZero() {
		return time.Time{}
	}
	start := m.wantedStart
	if !m.readyAt.Before(start) {
		start = m.readyAt.Add(startGrace) // The start had to wait for players.
	}
	if !m.enoughAt(later(start, m.ChangedAt)) {
		return time.Time{}
	}
	return start
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// AbandonedAt is when an idle match ends, or the zero time for one that is over.
func (m *Match) AbandonedAt() time.Time {
	switch {
	case m.ending != "":
		return time.Time{}
	case m.Started():
		return m.activeAt.Add(Lifetime)
	case m.wantedStart.After(m.ChangedAt):
		return m.wantedStart.Add(m.lobbyLifetime())
	}
	return m.ChangedAt.Add(m.lobbyLifetime())
}

func (m *Match) lobbyLifetime() time.Duration {
	if m.hasPrizes || m.created.AfterRealMatch || m.Room.Prepared() {
		return LongLifetime
	}
	return Lifetime
}

// NoteActivity is for a game's Apply, at a move that somebody made. What timers
// do is no activity, or a deserted match could keep itself going.
func (m *Match) NoteActivity(at time.Time) { m.activeAt = at }

// NotePrizes is for a game's Apply, when its prizes change.
func (m *Match) NotePrizes(offered bool) { m.hasPrizes = offered }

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
	if m.ending != "" || Due(m.AbandonedAt(), now) {
		return domain.Decision{}
	}
	var events []domain.Event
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
