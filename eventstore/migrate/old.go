package migrate

import (
	"encoding/json"
	"errors"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// The kinds of stream that were matches.
const (
	ducksKind      = "ducks"
	undercoverKind = "undercover"
)

// These are lists for SQL.
const (
	matchKinds = "('" + ducksKind + "', '" + undercoverKind + "')"
	// replacedTypes are the events of a match that are translated or dropped. Any other is copied.
	replacedTypes = `('MatchCreated', 'RematchMade', 'TokenRotated', 'CrewAdded', 'CrewRevoked',
		'LanguageSet', 'LobbyLocked', 'EntrySet', 'NamesRuled', 'LookSet', 'LogoSet',
		'LinkMade', 'LinkRevoked', 'TicketListed', 'GuestFreed', 'GuestReissued', 'GuestErased',
		'PlayerJoined', 'SeatMoved', 'PlayerRenamed', 'PlayersRemoved', 'TextsErased')`
	// lifecycleTypes are copied, but the translation depends on them.
	lifecycleTypes = "('MatchStarted', 'MatchFinished', 'MatchCancelled', 'TimersRestarted')"
)

// oldEvent is one of a match's events in format 1 or 2, of the types listed above.
type oldEvent struct {
	position int64
	id       string
	stream   string
	version  int64
	kind     string
	at       time.Time
	oldFields
	texts oldTexts
}

// oldFields has the fields of all those types together. No name had two meanings.
type oldFields struct {
	By room.Role `json:"by"`

	Room         string     `json:"room"`
	Previous     string     `json:"previous"`
	Next         string     `json:"next"`
	StartingTime time.Time  `json:"startingTime"`
	HostKey      domain.Key `json:"hostKey"`

	Language   string    `json:"language"`
	Locked     bool      `json:"locked"`
	Mode       room.Mode `json:"mode"`
	WholeWords bool      `json:"wholeWords"`
	CleanNames bool      `json:"cleanNames"`
	Accent     string    `json:"accent"`
	Logo       string    `json:"logo"`

	Crew   string    `json:"crew"`
	Role   room.Role `json:"role"`
	Number int       `json:"number"`

	Link    string   `json:"link"`
	Links   []string `json:"links"`
	Uses    int      `json:"uses"`
	Used    int      `json:"used"`
	Code    string   `json:"code"`
	Revoked bool     `json:"revoked"`
	Guest   bool     `json:"guest"`
	SignIn  bool     `json:"signIn"`
	Renamed bool     `json:"renamed"`

	Player      string     `json:"player"`
	Players     []string   `json:"players"`
	Via         string     `json:"via"`
	Key         domain.Key `json:"key"`
	RecoveryKey domain.Key `json:"recoveryKey"`
	Bot         bool       `json:"bot"`
	Carried     bool       `json:"carried"`
	RestoredBy  room.Role  `json:"restoredBy"`
	Rejoined    bool       `json:"rejoined"`
	NameFixed   bool       `json:"nameFixed"`
	Suffix      int        `json:"suffix"`
	Generated   bool       `json:"generated"`

	Ticket string `json:"ticket"`
	// Reissued has ids of links, with spaces between.
	Reissued string `json:"reissued"`
}

// oldTexts is the same for their parts in the vault.
type oldTexts struct {
	Name         string `json:"name"`
	Intro        string `json:"intro"`
	ScreenSecret string `json:"screenSecret"`
	Secret       string `json:"secret"`
	Reference    string `json:"reference"`
	Identity     string `json:"identity"`
	DenyList     string `json:"denyList"`
	Sponsor      string `json:"sponsor"`
	SponsorLink  string `json:"sponsorLink"`
	Picture      string `json:"picture"`
}

var (
	errUnreadableData  = errors.New("its data cannot be read")
	errUnreadableTexts = errors.New("its vault entry cannot be read")
)

func (e *oldEvent) decodeData(schema int, data []byte) error {
	if schema != 1 || json.Unmarshal(data, &e.oldFields) != nil {
		e.oldFields = oldFields{}
		return errUnreadableData
	}
	return nil
}

func (e *oldEvent) decodeTexts(texts []byte) error {
	if texts != nil && json.Unmarshal(texts, &e.texts) != nil {
		e.texts = oldTexts{}
		return errUnreadableTexts
	}
	return nil
}

func (e *oldEvent) fault(problem string) Fault {
	return Fault{Position: e.position, Stream: e.stream, Version: e.version, Type: e.kind, Problem: problem}
}
