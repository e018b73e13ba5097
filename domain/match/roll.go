package match

import (
	"container/list"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// presenceLife is how long a join or an answer shows that someone is present. It matters only
// after a break, which is a start longer than this after the end of the match before.
const presenceLife = time.Hour

// answerEvery is how soon a player's next answer is worth an event.
const answerEvery = time.Minute

// The commands of the roll.
type (
	// CallRoll makes everyone absent until they say that they are here. A stage hand may send it.
	CallRoll struct{ domain.IsCommand }
	// Here says that the sender is present or, from the host, that Player is.
	Here struct {
		domain.IsCommand
		Player string
		// Automatic marks what a visible page says by itself, without a press.
		Automatic bool
	}
)

// RollCalled forgets who has joined or answered so far.
type RollCalled struct {
	By room.Role `json:"by"`
}

// PresenceNoted is a player's answer. After the start it makes an absent player a latecomer.
type PresenceNoted struct {
	Player string    `json:"player"`
	By     room.Role `json:"by"`
}

func (*RollCalled) EventType() string    { return "RollCalled" }
func (*PresenceNoted) EventType() string { return "PresenceNoted" }

// roll is who is present in a lobby.
type roll struct {
	calls int
	// answered has the seats that have joined or answered since the last call, oldest answer first.
	// It is nil until there is one.
	answered *list.List
	// everyone says that all are present, as they are around one phone.
	everyone bool
	// absent counts those who were absent at the start, and have neither come nor been removed.
	absent int
}

func (r *roll) note(s *Seat, at time.Time) {
	r.forget(s)
	if r.answered == nil {
		r.answered = list.New()
	}
	s.answeredAt = at.Unix()
	s.answer = r.answered.PushBack(s)
	s.everAnswered = true
}

func (r *roll) forget(s *Seat) {
	if s.answer != nil {
		r.answered.Remove(s.answer)
		s.answer = nil
	}
}

// oldest returns the answer that lapses first, or nil.
func (r *roll) oldest() *list.Element {
	if r.answered == nil {
		return nil
	}
	return r.answered.Front()
}

// sinceAnswer counts whole seconds, which are the same live and read back from the log.
func (s *Seat) sinceAnswer(at time.Time) time.Duration {
	return time.Duration(at.Unix()-s.answeredAt) * time.Second
}

func seatOf(answer *list.Element) *Seat { return answer.Value.(*Seat) }

// afterBreak reports whether a start at this time is dealt only to those who have joined or answered lately.
func (m *Match) afterBreak(at time.Time) bool {
	ended := m.created.PreviousEndedAt
	return !ended.IsZero() && domain.Stamp(at).Sub(ended) > presenceLife
}

// takesRoll reports whether a start at this time needs answers.
func (m *Match) takesRoll(at time.Time) bool {
	return !m.roll.everyone && (m.roll.calls > 0 || m.afterBreak(at))
}

// lapsed reports whether a seat's answer is too old to count for a start at this time.
func (m *Match) lapsed(s *Seat, at time.Time) bool {
	return m.afterBreak(at) && s.sinceAnswer(at) > presenceLife
}

// rollTime is the moment as of which presence is judged. A start by the clock that
// is carried out late still goes to those who were present when it was due.
func (m *Match) rollTime(now time.Time) time.Time {
	if start := m.StartsAt(); Due(start, now) {
		return later(start, m.ChangedAt)
	}
	return now
}

func (m *Match) attendsAt(s *Seat, at time.Time) bool {
	if s.Bot || !m.takesRoll(at) {
		return true
	}
	return s.answer != nil && !m.lapsed(s, at)
}

// InTime reports whether a seat was there at the start or, in a lobby, would be at a start now.
func (m *Match) InTime(s *Seat, now time.Time) bool {
	if m.Started() || m.ending != "" {
		return !s.Late
	}
	return m.attendsAt(s, m.rollTime(now))
}

// CountPresent counts the players without those who are absent.
func (m *Match) CountPresent(now time.Time) int {
	if m.Started() || m.ending != "" {
		return m.Players - m.roll.absent
	}
	at := m.rollTime(now)
	if !m.takesRoll(at) {
		return m.Players
	}
	if m.roll.answered == nil {
		return m.bots
	}
	// Each event drops the answers that have lapsed, so few are passed over here.
	present := m.bots + m.roll.answered.Len()
	for answer := m.roll.oldest(); answer != nil && m.lapsed(seatOf(answer), at); answer = answer.Next() {
		present--
	}
	return present
}

// enoughAt reports whether a start at this time would have enough players.
// It is asked after every command, so it looks at the newest few answers only.
func (m *Match) enoughAt(at time.Time) bool {
	if !m.takesRoll(at) {
		return m.Players >= m.rules.MinPlayers
	}
	missing := m.rules.MinPlayers - m.bots
	if m.roll.answered == nil {
		return missing <= 0
	}
	for answer := m.roll.answered.Back(); answer != nil && missing > 0; answer = answer.Prev() {
		if m.lapsed(seatOf(answer), at) {
			break
		}
		missing--
	}
	return missing <= 0
}

// NoteAllPresent is for a game's Apply, when it begins or ceases to be played on one phone.
func (m *Match) NoteAllPresent(all bool) {
	wasReady := m.enoughAt(m.ChangedAt)
	m.roll.everyone = all
	m.noteReadiness(wasReady)
}

func (m *Match) noteReadiness(wasReady bool) {
	if !wasReady && m.enoughAt(m.ChangedAt) {
		m.readyAt = m.ChangedAt
	}
}

// asksPresence reports whether an answer in the lobby may matter, now or later.
func (m *Match) asksPresence() bool {
	return !m.roll.everyone && (m.roll.calls > 0 || !m.created.PreviousEndedAt.IsZero())
}

// arrive notes that someone has joined or answered.
func (m *Match) arrive(s *Seat) {
	switch {
	case s == nil || s.Removed || s.Bot || m.ending != "":
	case !m.Started():
		m.roll.note(s, m.ChangedAt)
	case s.Absent:
		s.Absent = false
		m.roll.absent--
	}
}

func (m *Match) applyRollCall() {
	m.roll.calls++
	for m.roll.oldest() != nil {
		m.roll.forget(seatOf(m.roll.oldest()))
	}
}

func (m *Match) dropLapsedAnswers() {
	for m.roll.oldest() != nil && m.lapsed(seatOf(m.roll.oldest()), m.ChangedAt) {
		m.roll.forget(seatOf(m.roll.oldest()))
	}
}

// closeRoll makes those who are absent at the start late, and returns them.
func (m *Match) closeRoll(now time.Time) []*Seat {
	at := m.rollTime(now)
	var absent []*Seat
	for _, s := range m.Seats {
		if !s.Removed && !m.attendsAt(s, at) {
			s.Late = true
			s.Absent = true
			s.missedStart = true
			absent = append(absent, s)
		}
		s.answer = nil
	}
	m.roll.answered = nil
	m.roll.absent = len(absent)
	return absent
}

func (m *Match) callRoll(env domain.Env) ([]domain.Event, error) {
	by, err := m.Room.AsStage(env.By)
	if err != nil {
		return nil, err
	}
	if err := m.CheckInLobby(); err != nil {
		return nil, err
	}
	if m.roll.calls > 0 && m.roll.oldest() == nil {
		return nil, nil // Nobody has answered the last call, so this is its repeat.
	}
	return []domain.Event{&RollCalled{By: by}}, nil
}

func (m *Match) here(c Here, env domain.Env) ([]domain.Event, error) {
	seat, by, err := m.Answering(c.Player, env.By)
	if err != nil || !m.awaitsAnswer(seat, env.Now) {
		return nil, err
	}
	return []domain.Event{&PresenceNoted{Player: seat.ID, By: by}}, nil
}

// Answering is the seat that a Here is about, and the role in which it was sent.
func (m *Match) Answering(player string, v domain.Viewer) (*Seat, room.Role, error) {
	who := m.Identify(v)
	forAnother := player != "" || (who.Runs() && who.Seat == nil)
	if !forAnother {
		seat, err := m.AsPlayer(v)
		if err != nil {
			return nil, "", err
		}
		return seat, room.ByPlayer, nil
	}
	host, err := m.Room.AsHost(v)
	if err != nil {
		return nil, "", err
	}
	seat, err := m.RequireSeat(player)
	if err != nil {
		return nil, "", err
	}
	return seat, host.Role, nil
}

func (m *Match) awaitsAnswer(s *Seat, now time.Time) bool {
	switch {
	case s.Removed || s.Bot || m.ending != "":
		return false
	case m.Started():
		return s.Absent
	}
	return m.asksPresence() && (s.answer == nil || s.sinceAnswer(now) >= answerEvery)
}

func (m *Match) auditPresence(e *PresenceNoted, at time.Time) error {
	if seat := m.Seat(e.Player); seat == nil || !m.awaitsAnswer(seat, at) {
		return fmt.Errorf("no answer is awaited from player %s", e.Player)
	}
	return nil
}

// RollView tells a player's page to say that it is here. static/lobby/here.js does that.
type RollView struct {
	Calls int `json:"calls" doc:"How often the roll has been called"`
	// Open is set half an hour before answers are needed, so that pages have answered by then.
	Open   bool `json:"open" doc:"Players who are here should say so"`
	Absent int  `json:"absent" doc:"How many more have a seat, but do not count as players"`
}

// rollView is nil while nobody can be absent.
func (m *Match) rollView(now time.Time) *RollView {
	if m.ending != "" || !m.asksPresence() || (m.Started() && m.roll.absent == 0) {
		return nil
	}
	return &RollView{
		Calls:  m.roll.calls,
		Open:   m.takesRoll(now.Add(presenceLife / 2)),
		Absent: m.Players - m.CountPresent(now),
	}
}
