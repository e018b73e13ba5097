package match

import (
	"encoding/json"
	"hash/crc32"
	"math"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Plan is how the next match differs from the one before.
type Plan struct {
	Details
	// StartingTime is zero for a match that the host starts.
	StartingTime time.Time
	// OnePrizeEach, if set, changes the room's rule.
	OnePrizeEach *bool
	// Extra stands for what else the game is asked for. It only tells one plan from another.
	Extra string
}

// IsZero reports whether the plan asks for nothing.
func (p Plan) IsZero() bool { return p == Plan{} }

// checksum tells a repeat of a plan from another plan, and is 0 only for none. It is
// too short to give the plan's texts away once they are erased.
func (p Plan) checksum() (uint16, error) {
	if p.IsZero() {
		return 0, nil
	}
	p.StartingTime = p.StartingTime.UTC()
	encoded, err := json.Marshal(p)
	if err != nil {
		return 0, err
	}
	return 1 + uint16(crc32.ChecksumIEEE(encoded)%math.MaxUint16), nil
}

// Rematch opens the room's next match. After a rehearsal it keeps a
// starting time that is still to come. The game has checked who asks, and appends its own
// events to Decision.Next, which is nil if the rematch was made already.
func (m *Match) Rematch(by room.Role, plan Plan, keepBots bool, env domain.Env) (domain.Decision, error) {
	checksum, err := plan.checksum()
	if err != nil {
		return domain.Decision{}, err
	}
	if m.next != "" && checksum != 0 && checksum != m.nextPlan {
		// Treating this as a repeat would silently drop the plan.
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.rematchAlreadyOpen")
	}
	if m.next != "" {
		return domain.Decision{}, nil
	}
	if m.ending == "" {
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.stillOn")
	}
	if err := m.Room.CheckRematch(); err != nil {
		return domain.Decision{}, err
	}
	name, intro, err := plan.over(m.created.Name, m.created.Intro)
	if err != nil {
		return domain.Decision{}, err
	}
	if err := checkStartingTime(plan.StartingTime, env.Now); err != nil {
		return domain.Decision{}, err
	}
	created := &MatchCreated{
		Game:           m.rules.Game,
		Room:           m.Room.ID(),
		Previous:       m.ID,
		StartingTime:   plan.StartingTime.UTC(),
		Name:           name,
		Intro:          intro,
		AfterRealMatch: m.roomHasPlayed(),
		Trial:          m.Trial(),
	}
	if !m.Trial() { // A trial starts at once, for the visitor who has asked for it.
		created.PreviousEndedAt = domain.Stamp(m.EndedAt)
	}
	if plan.StartingTime.IsZero() {
		created.StartingTime = m.KeptStartingTime(env.Now)
	}
	made := &room.RematchMade{Next: env.NewID(), By: by, WithoutBots: !keepBots, OnePrizeEach: plan.OnePrizeEach, Plan: checksum}
	return domain.Decision{
		Events: []domain.Event{made},
		Next:   &domain.Successor{ID: made.Next, Events: []domain.Event{created}},
	}, nil
}

// KeptStartingTime is a rehearsal's starting time if that is still to come, and otherwise zero.
func (m *Match) KeptStartingTime(now time.Time) time.Time {
	if m.Rehearsal() && m.created.StartingTime.After(now) {
		return m.created.StartingTime
	}
	return time.Time{}
}

// roomHasPlayed reports whether this match or an earlier one finished, and was no rehearsal.
func (m *Match) roomHasPlayed() bool {
	return m.created.AfterRealMatch || (m.ending == Finished && !m.Rehearsal())
}

// Preview is the match that a decision of Rematch would open, before its first event.
// A game can fold Decision.Next into it, and decide what follows.
func (m *Match) Preview(rematch domain.Decision) Match {
	made := rematch.Events[0].(*room.RematchMade)
	return New(made.Next, m.rules, m.Room, m.Room.OpeningAfter(made))
}
