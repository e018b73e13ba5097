// Package democracy holds the rules of Democracy: one vote a day, two teams,
// and seasons that end when a team reaches the target.
//
// Each season is a stream. Events name people by opaque account id only.
package democracy

import (
	"strconv"
	"strings"
	"time"

	"parlor/domain"
)

// Alias always names the stream of the running season, and is its live topic.
const Alias = "democracy"

// StreamID is the id of a season's stream. Seasons count from 1.
func StreamID(season int) string { return Alias + "-" + strconv.Itoa(season) }

// SeasonTitle is the name for people of the season with this stream id.
func SeasonTitle(id string) string { return "Democracy, season " + strings.TrimPrefix(id, Alias+"-") }

// Kind describes a season to the engine.
var Kind = domain.Kind{
	Name: "democracy",
	New:  func(string) domain.Aggregate { return new(Game) },
	Events: []func() domain.Event{
		domain.Blank[SeasonOpened],
		domain.Blank[SeasonRestated],
		domain.Blank[SimulationMarked],
		domain.Blank[MemberJoined],
		domain.Blank[MemberLeft],
		domain.Blank[VoteCast],
		domain.Blank[DayClosed],
		domain.Blank[DayMoved],
		domain.Blank[PointsSpent],
		domain.Blank[TeamSwitched],
		domain.Blank[AccoladeEarned],
		domain.Blank[SeasonWon],
		domain.Blank[CalendarSet],
		domain.Blank[DayOpened],
		domain.Blank[SeasonAcknowledged],
	},
}

// SeasonOpened starts a stream, with all that lives on from the last season.
type SeasonOpened struct{ Standing }

// SeasonRestated repeats the state, so that a long season loads quickly.
type SeasonRestated struct{ Standing }

// SimulationMarked says that this data folder holds simulated play.
type SimulationMarked struct {
	By string `json:"by"`
}

// MemberJoined puts an account on a team.
type MemberJoined struct {
	Account string `json:"account"`
	Team    string `json:"team"`
}

// MemberLeft takes an account out of the game. A vote it has cast stays counted.
type MemberLeft struct {
	Account   string `json:"account"`
	Forfeited int    `json:"forfeited"`
}

// VoteCast is a member's vote. Account is secret until the day closes.
type VoteCast struct {
	Account string       `json:"account,omitempty"`
	Day     int          `json:"day"`
	Shape   domain.Shape `json:"shape"`
}

// DayClosed pays a day's voters and opens the next day. It lists every ballot,
// also those cast before the season changed.
type DayClosed struct {
	Season int `json:"season"`
	Day    Day `json:"day"`
	// By is "admin" for a day that was closed early, and empty at its closing hour.
	By      string   `json:"by,omitempty"`
	Fight   Fight    `json:"fight"`
	Ballots []Ballot `json:"ballots"`
	Teams   [2]Team  `json:"teams"`
	// Voters is how many people voted in the last ten closed days.
	Voters int `json:"voters"`
	// Target is the score that wins from now on.
	Target int `json:"target"`
	Next   Day `json:"next"`
}

// Ballot is a vote and what it earned. If the voter left before the close, it
// has no team, points or streaks.
type Ballot struct {
	Vote
	Team   string `json:"team,omitempty"`
	Points int    `json:"points"`
	// Streak and ShapeStreak count days in a row, this one included.
	Streak      int `json:"streak"`
	ShapeStreak int `json:"shapeStreak"`
}

// DayMoved gives the open day another end, because the server's zone or calendar
// was changed or its clock was set far back.
type DayMoved struct {
	Day Day `json:"day"`
}

// PointsSpent moves a score by as many points as the member gave up.
type PointsSpent struct {
	Account string `json:"account"`
	Season  int    `json:"season"`
	Day     int    `json:"day"`
	// Team is the spender's own, whichever score moved.
	Team   string `json:"team"`
	Action Action `json:"action"`
	Points int    `json:"points"`
	// Balance and Teams are as they stand afterwards.
	Balance int     `json:"balance"`
	Teams   [2]Team `json:"teams"`
}

// TeamSwitched moves a member to the other team, at the cost of all their points.
type TeamSwitched struct {
	Account   string `json:"account"`
	Season    int    `json:"season"`
	Day       int    `json:"day"`
	From      string `json:"from"`
	To        string `json:"to"`
	Forfeited int    `json:"forfeited"`
}

// AccoladeEarned awards one tier, counted from 1. Accolades for voting come at
// the day's close: following a vote, they would give its voter away.
type AccoladeEarned struct {
	Account  string   `json:"account"`
	Accolade Accolade `json:"accolade"`
	Tier     int      `json:"tier"`
}

// SeasonWon is the last event of a stream.
type SeasonWon struct {
	Victory
	// Reset is the sum of the unspent points that were lost.
	Reset int `json:"reset"`
	// Next is the stream of the next season.
	Next string `json:"next"`
}

// Victory is how a season ended.
type Victory struct {
	Season int     `json:"season"`
	Day    int     `json:"day" doc:"The day that was open when it ended"`
	Days   int     `json:"days" doc:"The days closed in it"`
	Winner string  `json:"winner" doc:"A team's id"`
	Teams  [2]Team `json:"teams"`
	Target int     `json:"target"`
}

// Standing is the whole state of a season.
type Standing struct {
	// Version is the view's version before the event that holds this.
	Version   int64   `json:"version"`
	Season    int     `json:"season"`
	Simulated bool    `json:"simulated,omitempty"`
	Teams     [2]Team `json:"teams"`
	Target    int     `json:"target"`
	// Closed counts the days closed in this season.
	Closed int `json:"closed"`
	Day    Day `json:"day"`
	// Weekdays, RestDays and DayEnds are the calendar, as in CalendarSet.
	Weekdays bool      `json:"weekdays,omitempty"`
	RestDays DaySet    `json:"restDays,omitempty"`
	DayEnds  TimeOfDay `json:"dayEnds,omitempty"`
	// Weekend says that Day has yet to open.
	Weekend bool `json:"weekend,omitempty"`
	// Votes are the open day's, in the order cast.
	Votes []Vote `json:"votes,omitempty"`
	// Members are ordered by account.
	Members []Member `json:"members,omitempty"`
	// Recent maps whoever voted in the last ten closed days to the latest one.
	Recent     map[string]int `json:"recent,omitempty"`
	Yesterday  Yesterday      `json:"yesterday,omitzero"`
	LastSeason Victory        `json:"lastSeason,omitzero"`
}

// Vote is one vote of the open day.
type Vote struct {
	Account string       `json:"account,omitempty"`
	Shape   domain.Shape `json:"shape"`
	At      time.Time    `json:"at"`
}

// Yesterday is the day that closed last.
type Yesterday struct {
	Day  int    `json:"day"`
	Date string `json:"date" jsonschema:"format=date"`
	Fight
}

// EventType implements domain.Event.
func (*SeasonOpened) EventType() string { return "SeasonOpened" }

// EventType implements domain.Event.
func (*SeasonRestated) EventType() string { return "SeasonRestated" }

// EventType implements domain.Event.
func (*SimulationMarked) EventType() string { return "SimulationMarked" }

// EventType implements domain.Event.
func (*MemberJoined) EventType() string { return "MemberJoined" }

// EventType implements domain.Event.
func (*MemberLeft) EventType() string { return "MemberLeft" }

// EventType implements domain.Event.
func (*VoteCast) EventType() string { return "VoteCast" }

// EventType implements domain.Event.
func (*DayClosed) EventType() string { return "DayClosed" }

// EventType implements domain.Event.
func (*DayMoved) EventType() string { return "DayMoved" }

// EventType implements domain.Event.
func (*PointsSpent) EventType() string { return "PointsSpent" }

// EventType implements domain.Event.
func (*TeamSwitched) EventType() string { return "TeamSwitched" }

// EventType implements domain.Event.
func (*AccoladeEarned) EventType() string { return "AccoladeEarned" }

// EventType implements domain.Event.
func (*SeasonWon) EventType() string { return "SeasonWon" }

// Aliases implements domain.Aliased.
func (*SeasonOpened) Aliases() []string { return []string{Alias} }

// Restates implements domain.Restatement.
func (*SeasonRestated) Restates() {}
