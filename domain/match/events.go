package match

import (
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// sharedEvents are those that every match can hold.
var sharedEvents = []func() domain.Event{
	domain.Blank[MatchCreated],
	domain.Blank[DetailsChanged],
	domain.Blank[RollCalled],
	domain.Blank[PresenceNoted],
	domain.Blank[StartScheduled],
	domain.Blank[StartAsked],
	domain.Blank[MatchStarted],
	domain.Blank[MatchPaused],
	domain.Blank[MatchResumed],
	domain.Blank[TimersRestarted],
	domain.Blank[MatchCancelled],
}

// MatchCreated is the first event of every match. Whoever is in the room then has a seat.
type MatchCreated struct {
	Game         string    `json:"game"`
	Room         string    `json:"room"`
	Previous     string    `json:"previous,omitempty"`
	StartingTime time.Time `json:"startingTime,omitzero"`
	// PreviousEndedAt tells whether a start comes after a break (see afterBreak). Older logs lack it, and deal everybody in.
	PreviousEndedAt time.Time `json:"previousEndedAt,omitzero"`
	// AfterRealMatch says that the room has finished a match that was no rehearsal.
	AfterRealMatch bool `json:"afterRealMatch,omitempty"`
	// Trial says that a visitor is trying the game among bots. It has no host, and starts by itself.
	Trial bool `json:"trial,omitempty"`
	// SkippedVersions is how many versions come before this event's. A view's version
	// never falls, so a match that is stored anew in fewer events starts higher.
	SkippedVersions int64  `json:"skippedVersions,omitempty"`
	Name            string `json:"-"`
	Intro           string `json:"-"`
}

// StartScheduled moves the starting time. Without one the host starts the match.
type StartScheduled struct {
	StartingTime time.Time `json:"startingTime,omitzero"`
	By           room.Role `json:"by,omitempty"`
}

// StartAsked is a host's start that has to wait for more players.
type StartAsked struct {
	By room.Role `json:"by"`
}

// MatchStarted ends the lobby.
type MatchStarted struct {
	By room.Role `json:"by,omitempty"`
}

// MatchPaused stops the timers: at the host's word, or because nobody plays.
type MatchPaused struct {
	By room.Role `json:"by,omitempty"`
}

// MatchResumed goes on with a fresh timer.
type MatchResumed struct {
	By room.Role `json:"by"`
}

// TimersRestarted gives a fresh timer after an outage.
type TimersRestarted struct{}

// MatchCancelled ends a match without a winner.
type MatchCancelled struct {
	Reason Reason    `json:"reason"`
	By     room.Role `json:"by,omitempty"`
}

// Reason says why a match was cancelled.
type Reason string

// The reasons for cancelling.
const (
	Asked      Reason = "asked"
	Abandoned  Reason = "abandoned"
	NobodyLeft Reason = "nobody left"
	TakenDown  Reason = "taken down"
)

func (*MatchCreated) EventType() string    { return "MatchCreated" }
func (*StartScheduled) EventType() string  { return "StartScheduled" }
func (*StartAsked) EventType() string      { return "StartAsked" }
func (*MatchStarted) EventType() string    { return "MatchStarted" }
func (*MatchPaused) EventType() string     { return "MatchPaused" }
func (*MatchResumed) EventType() string    { return "MatchResumed" }
func (*TimersRestarted) EventType() string { return "TimersRestarted" }
func (*MatchCancelled) EventType() string  { return "MatchCancelled" }

func (e *MatchCreated) Vault() (string, map[string]*string) {
	return "", map[string]*string{"name": &e.Name, "intro": &e.Intro}
}
