package match

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Phase is where a match stands. Each game adds the phases of its rounds.
type Phase string

// The phases that every match has.
const (
	PhaseLobby     Phase = "lobby"
	PhasePaused    Phase = "paused"
	PhaseFinished  Phase = Finished
	PhaseCancelled Phase = Cancelled
)

// Header is the part of a view that every match has.
type Header struct {
	ID          string `json:"id" jsonschema:"required"`
	Game        string `json:"game" jsonschema:"required"`
	Name        string `json:"name" jsonschema:"required"`
	Version     int64  `json:"version" jsonschema:"required"`
	Phase       Phase  `json:"phase" jsonschema:"required"`
	Players     int    `json:"players" jsonschema:"required" doc:"Without those who are absent"`
	Bots        int    `json:"bots,omitempty"`
	Rehearsal   bool   `json:"rehearsal,omitempty" doc:"Bots take part, or did at the start"`
	Trial       bool   `json:"trial,omitempty" doc:"A rehearsal that a visitor began with Try it. It has no host."`
	RemainingMs int64  `json:"remainingMs" jsonschema:"required" doc:"The time left in this phase; 0 without a timer"`
	// Intro, StartingTime and NeedsPlayers are sent in the lobby only, to keep
	// the frames of a running match small.
	Intro        string      `json:"intro,omitempty" doc:"In the lobby"`
	StartingTime time.Time   `json:"startingTime,omitzero" doc:"In the lobby"`
	NeedsPlayers int         `json:"needsPlayers,omitempty" doc:"In the lobby"`
	Locked       bool        `json:"locked,omitempty"`
	Reason       Reason      `json:"reason,omitempty" jsonschema:"enum=asked,enum=abandoned,enum=nobody left,enum=taken down" doc:"Why it was cancelled"`
	Next         string      `json:"next,omitempty" doc:"The id of the rematch"`
	Previous     string      `json:"previous,omitempty" doc:"The id of the match that this is a rematch of"`
	SeatChanges  SeatChanges `json:"seatChanges,omitzero" doc:"Counts renames, removals and other changes to single seats. When it grows, a player's own view may be out of date."`
	Placeholders bool        `json:"placeholders,omitempty" doc:"An erasure has reached this match, so a name such as Player 3 may be a placeholder, which a client can translate"`
	Language     string      `json:"language,omitempty" doc:"A BCP 47 tag; without it, en"`
	Roll         *RollView   `json:"roll,omitempty" doc:"While anyone is absent, or may become so"`
	OnePrizeEach bool        `json:"onePrizeEach,omitempty"`
	Record       *room.Tally `json:"record,omitempty" doc:"For a player who has played, in the room's latest match: their row in its table"`
	// Look is for pages. Frames carry only LookChanges, which tells a page to ask again.
	Look        room.Look `json:"-"`
	LookChanges int       `json:"lookChanges,omitempty" doc:"Grows when the logo, the colour or the sponsor's line changes"`
	Crew        *CrewView `json:"crew,omitempty" doc:"For a moderator or a stage hand"`
	Entry       room.Mode `json:"entry,omitempty" jsonschema:"enum=guests,enum=signIn" doc:"Left out while anyone may join"`
	Host        *HostView `json:"host,omitempty" doc:"For the host and the admin"`
	Code        string    `json:"code,omitempty" doc:"The join code, for the host and the projector"`
	// Crowd is that of the game's Rules.
	Crowd int `json:"-"`
}

// BotsWanted is how many bots a rehearsal has: enough for the settings, and for a game worth watching.
func (h Header) BotsWanted() int {
	return min(room.MaxBots, max(RehearsalBots, h.Crowd, h.Bots+h.NeedsPlayers))
}

// View is the view of any match.
type View interface {
	domain.View
	Head() Header
}

// Head implements View.
func (h Header) Head() Header { return h }

// Over reports whether the match is finished or cancelled.
func (h Header) Over() bool { return h.Phase == PhaseFinished || h.Phase == PhaseCancelled }

// MarkAt returns the view's mark. Its beat changes with the phase, the timer and a
// rematch, and with the game's own beat, such as its round's number.
func (h Header) MarkAt(beat string) domain.Mark {
	timed := ""
	if h.RemainingMs > 0 {
		timed = "timed"
	}
	return domain.Mark{
		Topic:   h.ID,
		Version: h.Version,
		Beat:    string(h.Phase) + "/" + timed + "/" + h.Next + "/" + beat,
	}
}

// HostView is what only the host and the admin see.
type HostView struct {
	_              struct{}  `schema:"HostView"`
	Room           string    `json:"room"`
	ExpiresAt      time.Time `json:"expiresAt,omitzero" doc:"When an idle lobby and its links are cancelled"`
	GeneratedNames bool      `json:"generatedNames"`
	DenyList       []string  `json:"denyList,omitempty"`
	Links          int       `json:"links"`
	Erased         bool      `json:"erased,omitempty"`
	WholeWords     bool      `json:"wholeWords,omitempty"`
	CleanNames     bool      `json:"cleanNames,omitempty"`
	AutoPaused     bool      `json:"autoPaused,omitempty" doc:"The match paused because nobody was playing"`
}

// CrewView is what a moderator or a stage hand sees beyond the public view.
type CrewView struct {
	Role     room.Role `json:"role" jsonschema:"enum=moderator,enum=stage"`
	Settings HostView  `json:"settings"`
}

// Title is the match's name, or a placeholder once it is erased.
func (m *Match) Title() string {
	if m.created.Name == "" {
		return "Erased game"
	}
	return m.created.Name
}

// Intro is the host's text for those who are about to join.
func (m *Match) Intro() string { return m.created.Intro }

// StartingTime is when the match was last planned to start, or the zero time.
func (m *Match) StartingTime() time.Time { return m.created.StartingTime }

// Look is the room's look, unless this match is erased.
func (m *Match) Look() room.Look {
	if m.Erased() {
		return room.Look{}
	}
	return m.Room.Look()
}

// JoinAll is the link for everybody, for whoever may see it. It is empty for anyone
// else, and while it lets nobody into this match.
func (m *Match) JoinAll(who Who, now time.Time) room.JoinAll {
	joinAll := m.Room.JoinAll(who.Who)
	if joinAll.Code == "" || m.CheckJoinable(now) != nil {
		return room.JoinAll{}
	}
	return joinAll
}

// Header builds the shared part of a view. Playing and deadline are the phase
// and the timer of the game's round, and are ignored while there is none.
func (m *Match) Header(who Who, playing Phase, deadline, now time.Time) Header {
	h := Header{
		ID:           m.ID,
		Game:         m.rules.Game,
		Name:         m.Title(),
		Version:      m.version,
		Players:      m.CountPresent(now),
		Roll:         m.rollView(now),
		OnePrizeEach: m.settings.OnePrizeEach,
		Bots:         m.bots,
		Rehearsal:    m.Rehearsal(),
		Trial:        m.Trial(),
		Crowd:        m.rules.Crowd,
		Locked:       m.settings.Locked,
		Reason:       m.reason,
		Next:         m.next,
		Previous:     m.previous,
		SeatChanges:  m.changes.view(),
		Placeholders: m.Erased() || m.peopleErased,
		Language:     m.settings.Language,
		Look:         m.Look(),
		LookChanges:  m.lookChanges,
		Code:         m.JoinAll(who, now).Code,
	}
	switch {
	case m.ending != "":
		h.Phase = Phase(m.ending)
	case m.Paused:
		h.Phase = PhasePaused
	case playing != "" && playing != PhaseLobby:
		h.Phase = playing
		h.RemainingMs = domain.RemainingMs(deadline, now)
	default:
		m.showLobby(&h, now)
	}
	if who.Person != nil && who.Person.Tally().Played > 0 && m.next == "" {
		h.Record = new(who.Person.Tally())
	}
	if m.settings.Entry != room.EntryOpen {
		h.Entry = m.settings.Entry
	}
	switch {
	case who.Runs():
		h.Host = new(m.hostView())
	case who.Moderator:
		h.Crew = &CrewView{Role: room.ByModerator, Settings: m.hostView()}
	case who.Stage:
		h.Crew = &CrewView{Role: room.ByStage, Settings: m.hostView()}
	}
	return h
}

func (m *Match) showLobby(h *Header, now time.Time) {
	h.Phase = PhaseLobby
	h.Intro = m.created.Intro
	h.StartingTime = m.created.StartingTime
	h.NeedsPlayers = max(0, m.rules.MinPlayers-h.Players)
	// A match that is days ahead has a countdown too, although nobody has answered for it yet.
	if h.NeedsPlayers > 0 || m.StartsAt().IsZero() {
		h.RemainingMs = domain.RemainingMs(m.wantedStart, now)
	} else {
		h.RemainingMs = domain.RemainingMs(m.StartsAt(), now)
	}
}

func (m *Match) hostView() HostView {
	names := m.settings.Names
	v := HostView{
		Room:           m.Room.ID(),
		GeneratedNames: names.Generated,
		DenyList:       slices.Clone(names.DenyList),
		Links:          m.settings.Links,
		Erased:         m.erased,
		WholeWords:     names.WholeWords,
		CleanNames:     names.Clean,
		AutoPaused:     m.Paused && m.autoPaused,
	}
	if !m.Started() {
		v.ExpiresAt = domain.Stamp(m.AbandonedAt())
	}
	return v
}
