package match

import (
	"time"

	"parlor/domain"
)

// Events lists the events that every match can hold.
var Events = []func() domain.Event{
	domain.Blank[MatchCreated], domain.Blank[LinkMade], domain.Blank[LinkRevoked],
	domain.Blank[PlayerJoined], domain.Blank[SeatMoved], domain.Blank[PlayerRenamed], domain.Blank[PlayersRemoved],
	domain.Blank[LobbyLocked], domain.Blank[NamesRuled], domain.Blank[TokenRotated],
	domain.Blank[StartScheduled], domain.Blank[StartAsked], domain.Blank[MatchStarted],
	domain.Blank[MatchPaused], domain.Blank[MatchResumed], domain.Blank[TimersRestarted], domain.Blank[MatchCancelled],
	domain.Blank[RematchMade], domain.Blank[TextsErased],
	domain.Blank[EntrySet], domain.Blank[TicketListed], domain.Blank[GuestFreed], domain.Blank[GuestReissued], domain.Blank[GuestErased],
	domain.Blank[LanguageSet], domain.Blank[LookSet], domain.Blank[LogoSet], domain.Blank[CrewAdded], domain.Blank[CrewRevoked],
}

// Role says who did something. It is empty when the server did.
type Role string

// The roles that act on a match.
const (
	ByHost   Role = "host"
	ByAdmin  Role = "admin"
	ByPlayer Role = "player"
)

// MatchCreated is the first event of every match.
type MatchCreated struct {
	Game string `json:"game"`
	// Room is the id of the first match in a chain of rematches.
	Room         string     `json:"room"`
	Previous     string     `json:"previous,omitempty"`
	StartingTime time.Time  `json:"startingTime,omitzero"`
	HostKey      domain.Key `json:"hostKey,omitempty"`
	Name         string     `json:"-"`
	Intro        string     `json:"-"`
	ScreenSecret string     `json:"-"`
	// Language is empty for English.
	Language string `json:"language,omitempty"`
}

// LinkMade adds a way in. The link with a code is the one for everybody.
type LinkMade struct {
	Link string `json:"link"`
	// Uses is 0 for a link without a limit.
	Uses      int    `json:"uses"`
	Code      string `json:"code,omitempty"`
	Used      int    `json:"used,omitempty"` // in earlier matches of the room
	Revoked   bool   `json:"revoked,omitempty"`
	By        Role   `json:"by,omitempty"`
	Secret    string `json:"-"`
	Reference string `json:"-"`
	// Guest marks the ticket of someone on the guest list, which may have their Name.
	Guest bool   `json:"guest,omitempty"`
	Name  string `json:"-"`
	// SignIn marks the link that stands for an Identity. It has no secret.
	SignIn   bool   `json:"signIn,omitempty"`
	Identity string `json:"-"`
}

// LinkRevoked closes a link. Seats taken through it stay.
type LinkRevoked struct {
	Link string `json:"link"`
	By   Role   `json:"by"`
}

// PlayerJoined gives someone a seat.
type PlayerJoined struct {
	Player      string     `json:"player"`
	Link        string     `json:"link,omitempty"`
	Key         domain.Key `json:"key,omitempty"`
	RecoveryKey domain.Key `json:"recoveryKey,omitempty"`
	Bot         bool       `json:"bot,omitempty"`
	// Carried marks a seat kept from the previous match. It spends no link.
	Carried bool `json:"carried,omitempty"`
	// RestoredBy marks a removed player who is seated again, with the same id and keys.
	// It spends no link, and to a game it is a join like any other.
	RestoredBy Role `json:"restoredBy,omitempty"`
	// NameFixed marks a name that the player may not change.
	NameFixed bool `json:"nameFixed,omitempty"`
	// Via is the shared link that a guest or an identity came by. Link is then their own.
	Via string `json:"via,omitempty"`
	Naming
}

// Naming is a name as it was given out.
type Naming struct {
	Name string `json:"-"`
	// Suffix is the number added to a name that was taken.
	Suffix    int  `json:"suffix,omitempty"`
	Generated bool `json:"generated,omitempty"`
}

// SeatMoved hands a seat to a new token, after a recovery code was shown.
type SeatMoved struct {
	Player      string     `json:"player"`
	Key         domain.Key `json:"key,omitempty"`
	RecoveryKey domain.Key `json:"recoveryKey,omitempty"`
	// Rejoined marks a move by signing in, or by a guest's ticket, in place of the code.
	Rejoined bool `json:"rejoined,omitempty"`
}

// PlayerRenamed replaces a name, and wipes the old one from the vault.
type PlayerRenamed struct {
	Player string `json:"player"`
	By     Role   `json:"by"`
	Naming
}

// PlayersRemoved takes seats away. By a player, it is that player leaving.
type PlayersRemoved struct {
	Players []string `json:"players"`
	By      Role     `json:"by"`
}

// LobbyLocked stops joins, or allows them again.
type LobbyLocked struct {
	Locked bool `json:"locked"`
	By     Role `json:"by"`
}

// NamesRuled sets which names the match accepts.
type NamesRuled struct {
	Generated  bool `json:"generated"`
	WholeWords bool `json:"wholeWords,omitempty"`
	Clean      bool `json:"cleanNames,omitempty"`
	By         Role `json:"by,omitempty"`
	// DenyList has one entry a line.
	DenyList string `json:"-"`
}

// TokenRotated replaces the host's token.
type TokenRotated struct {
	HostKey domain.Key `json:"hostKey,omitempty"`
	By      Role       `json:"by"`
}

// StartScheduled moves the starting time. Without one the host starts the match.
type StartScheduled struct {
	StartingTime time.Time `json:"startingTime,omitzero"`
	By           Role      `json:"by,omitempty"`
}

// StartAsked is a host's start that has to wait for more players.
type StartAsked struct {
	By Role `json:"by"`
}

// MatchStarted ends the lobby.
type MatchStarted struct {
	By Role `json:"by,omitempty"`
}

// MatchPaused stops the timers: at the host's word, or because nobody plays.
type MatchPaused struct {
	By Role `json:"by,omitempty"`
}

// MatchResumed goes on with a fresh timer.
type MatchResumed struct {
	By Role `json:"by"`
}

// TimersRestarted gives a fresh timer after an outage.
type TimersRestarted struct{}

// MatchCancelled ends a match without a winner.
type MatchCancelled struct {
	Reason Reason `json:"reason"`
	By     Role   `json:"by,omitempty"`
}

// Reason says why a match was cancelled.
type Reason string

// The reasons for cancelling.
const (
	Asked      Reason = "asked"
	Abandoned  Reason = "abandoned"
	NobodyLeft Reason = "nobody left"
)

// RematchMade names the match that takes over the room.
type RematchMade struct {
	Next string `json:"next"`
	By   Role   `json:"by"`
}

// TextsErased wipes one player's name and texts or, without a player, all.
type TextsErased struct {
	Player string `json:"player,omitempty"`
	// Ticket is the player's single-use link, whose reference may name them.
	Ticket string `json:"ticket,omitempty"`
	// Reissued has the ids of other links with that reference, with spaces between.
	Reissued string `json:"reissued,omitempty"`
	By       Role   `json:"by,omitempty"`
}

// TextsOf is the vault subject for what a player wrote. Their name has their
// id as its subject, so that a rename wipes the name alone.
func TextsOf(player string) string { return "texts:" + player }

// RoomAlias is the alias of a room's latest match.
func RoomAlias(room string) string { return "room:" + room }

// CodeAlias is the alias of the latest match that a join code leads to.
func CodeAlias(code string) string { return "code:" + code }

func (*MatchCreated) EventType() string    { return "MatchCreated" }
func (*LinkMade) EventType() string        { return "LinkMade" }
func (*LinkRevoked) EventType() string     { return "LinkRevoked" }
func (*PlayerJoined) EventType() string    { return "PlayerJoined" }
func (*SeatMoved) EventType() string       { return "SeatMoved" }
func (*PlayerRenamed) EventType() string   { return "PlayerRenamed" }
func (*PlayersRemoved) EventType() string  { return "PlayersRemoved" }
func (*LobbyLocked) EventType() string     { return "LobbyLocked" }
func (*NamesRuled) EventType() string      { return "NamesRuled" }
func (*TokenRotated) EventType() string    { return "TokenRotated" }
func (*StartScheduled) EventType() string  { return "StartScheduled" }
func (*StartAsked) EventType() string      { return "StartAsked" }
func (*MatchStarted) EventType() string    { return "MatchStarted" }
func (*MatchPaused) EventType() string     { return "MatchPaused" }
func (*MatchResumed) EventType() string    { return "MatchResumed" }
func (*TimersRestarted) EventType() string { return "TimersRestarted" }
func (*MatchCancelled) EventType() string  { return "MatchCancelled" }
func (*RematchMade) EventType() string     { return "RematchMade" }
func (*TextsErased) EventType() string     { return "TextsErased" }

func (e *MatchCreated) Vault() (string, map[string]*string) {
	return "", map[string]*string{"name": &e.Name, "intro": &e.Intro, "screenSecret": &e.ScreenSecret}
}

func (e *LinkMade) Vault() (string, map[string]*string) {
	switch {
	case e.SignIn:
		return e.Link, map[string]*string{"identity": &e.Identity}
	case e.Guest:
		return e.Link, map[string]*string{"secret": &e.Secret, "reference": &e.Reference, "name": &e.Name}
	}
	return e.Link, map[string]*string{"secret": &e.Secret, "reference": &e.Reference}
}

func (e *PlayerJoined) Vault() (string, map[string]*string) {
	return e.Player, map[string]*string{"name": &e.Name}
}

func (e *PlayerRenamed) Vault() (string, map[string]*string) {
	return e.Player, map[string]*string{"name": &e.Name}
}

func (e *NamesRuled) Vault() (string, map[string]*string) {
	return "", map[string]*string{"denyList": &e.DenyList}
}

func (e *PlayerRenamed) Erases() ([]string, bool) { return []string{e.Player}, false }

func (e *TextsErased) Erases() ([]string, bool) {
	if e.Player == "" {
		return nil, true
	}
	return append([]string{e.Player, TextsOf(e.Player)}, e.tickets()...), false
}

func (e *MatchCreated) Aliases() []string { return []string{RoomAlias(e.Room)} }

func (e *LinkMade) Aliases() []string {
	if e.Code == "" {
		return nil
	}
	return []string{CodeAlias(e.Code)}
}
