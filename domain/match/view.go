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
	ID      string `json:"id"`
	Game    string `json:"game"`
	Name    string `json:"name"`
	Version int64  `json:"version"`
	Phase   Phase  `json:"phase"`
	Players int    `json:"players"`
	Bots    int    `json:"bots,omitempty"`
	// RemainingMs is the time left in this phase, and 0 if it has no timer.
	RemainingMs int64 `json:"remainingMs"`
	// Intro, StartingTime and NeedsPlayers are sent in the lobby only, to keep
	// the frames of a running match small.
	Intro        string      `json:"intro,omitempty"`
	StartingTime time.Time   `json:"startingTime,omitzero"`
	NeedsPlayers int         `json:"needsPlayers,omitempty"`
	Locked       bool        `json:"locked,omitempty"`
	Reason       Reason      `json:"reason,omitempty"`
	Next         string      `json:"next,omitempty"`
	Previous     string      `json:"previous,omitempty"`
	SeatChanges  SeatChanges `json:"seatChanges,omitzero"`
	// Language is left out for English.
	Language string `json:"language,omitempty"`
	// Look is for pages. Frames carry only LookChanges, which tells a page to ask again.
	Look        room.Look `json:"-"`
	LookChanges int       `json:"lookChanges,omitempty"`
	// Crew is for a moderator and a stage hand.
	Crew *CrewView `json:"crew,omitempty"`
	// Entry is left out while anyone may join.
	Entry room.Mode `json:"entry,omitempty"`
	// Host is for the host and the admin.
	Host *HostView `json:"host,omitempty"`
	// Code is the join code, for them and for the projector.
	Code string `json:"code,omitempty"`
}

// BotsWanted is how many bots a rehearsal has: enough for the settings, and for a game worth watching.
func (h Header) BotsWanted() int { return min(room.MaxBots, max(RehearsalBots, h.Bots+h.NeedsPlayers)) }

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
	Room string `json:"room"`
	// ExpiresAt is when an idle lobby is cancelled, and its links stop working.
	ExpiresAt      time.Time `json:"expiresAt,omitzero"`
	GeneratedNames bool      `json:"generatedNames"`
	DenyList       []string  `json:"denyList,omitempty"`
	Links          int       `json:"links"`
	Erased         bool      `json:"erased,omitempty"`
	WholeWords     bool      `json:"wholeWords,omitempty"`
	CleanNames     bool      `json:"cleanNames,omitempty"`
	// AutoPaused says that the match paused by itself, because nobody was playing.
	AutoPaused bool `json:"autoPaused,omitempty"`
}

// CrewView is what a moderator or a stage hand sees beyond the public view.
type CrewView struct {
	Role     room.Role `json:"role"`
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
		ID:          m.ID,
		Game:        m.rules.Game,
		Name:        m.Title(),
		Version:     m.version,
		Players:     m.Players,
		Bots:        m.bots,
		Locked:      m.settings.Locked,
		Reason:      m.reason,
		Next:        m.next,
		Previous:    m.previous,
		SeatChanges: m.changes.view(),
		Language:    m.settings.Language,
		Look:        m.Look(),
		LookChanges: m.lookChanges,
		Code:        m.JoinAll(who, now).Code,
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
	h.NeedsPlayers = max(0, m.rules.MinPlayers-m.Players)
	if h.NeedsPlayers > 0 {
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
