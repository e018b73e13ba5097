package match

import (
	"slices"
	"time"

	"parlor/domain"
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
	Look        Look `json:"-"`
	LookChanges int  `json:"lookChanges,omitempty"`
	// Crew is for a moderator and a stage hand.
	Crew *CrewView `json:"crew,omitempty"`
	// Entry is left out while anyone may join.
	Entry Mode `json:"entry,omitempty"`
	// Host is for the host and the admin.
	Host *HostView `json:"host,omitempty"`
	// Code is the join code, for them and for the projector.
	Code string `json:"code,omitempty"`
}

// BotsWanted is how many bots a rehearsal has: enough for the settings, and for a game worth watching.
func (h Header) BotsWanted() int { return min(maxBots, max(RehearsalBots, h.Bots+h.NeedsPlayers)) }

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
	return domain.Mark{Topic: h.ID, Version: h.Version, Beat: string(h.Phase) + "/" + timed + "/" + h.Next + "/" + beat}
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

// Title is the match's name, or a placeholder once it is erased.
func (m *Match) Title() string {
	if m.created.Name == "" {
		return "Erased game"
	}
	return m.created.Name
}

// Header builds the shared part of a view. Playing and deadline are the phase
// and the timer of the game's round, and are ignored while there is none.
func (m *Match) Header(who Who, playing Phase, deadline, now time.Time) Header {
	h := Header{
		ID: m.ID, Game: m.rules.Game, Name: m.Title(), Version: m.Version, Players: m.Players, Bots: m.bots,
		Locked: m.locked, Reason: m.reason, Next: m.next, Previous: m.Previous(), SeatChanges: m.changes,
		Language: m.created.Language, Look: m.Look(), LookChanges: m.look.changes,
	}
	switch {
	case m.ending != "":
		h.Phase = Phase(m.ending)
	case m.Paused:
		h.Phase = PhasePaused
	case playing != "" && playing != PhaseLobby:
		h.Phase, h.RemainingMs = playing, domain.RemainingMs(deadline, now)
	default:
		h.Phase, h.Intro, h.StartingTime = PhaseLobby, m.created.Intro, m.created.StartingTime
		h.NeedsPlayers = max(0, m.rules.MinPlayers-m.Players)
		if h.RemainingMs = domain.RemainingMs(m.StartsAt(), now); h.NeedsPlayers > 0 {
			h.RemainingMs = domain.RemainingMs(m.wantedStart, now)
		}
	}
	if m.entry.mode != EntryOpen {
		h.Entry = m.entry.mode
	}
	if m.showsCode(who, now) {
		h.Code = m.joinAll.Code
	}
	if who.Runs() || who.Moderator || who.Stage {
		h.Host = &HostView{
			Room: m.Room(), GeneratedNames: m.names.generated, DenyList: slices.Clone(m.names.denyList),
			Links: len(m.links), Erased: m.erased, WholeWords: m.names.wholeWords, AutoPaused: m.Paused && m.autoPaused,
			CleanNames: m.names.clean,
		}
		if !m.Started() {
			h.Host.ExpiresAt = domain.Stamp(m.AbandonedAt())
		}
	}
	if h.Host != nil && !who.Runs() {
		h.Host, h.Crew = nil, &CrewView{Role: ByStage, Settings: *h.Host}
		if who.Moderator {
			h.Crew.Role = ByModerator
		}
	}
	return h
}

// JoinSecret is the secret of the link for everybody, for whoever may see its
// code. It is empty for anyone else, and once that link is closed.
func (m *Match) JoinSecret(v domain.Viewer, now time.Time) string {
	if !m.showsCode(m.Identify(v), now) {
		return ""
	}
	return m.joinAll.Secret
}

func (m *Match) showsCode(who Who, now time.Time) bool {
	return (who.Runs() || who.Screen) && m.joinAll != nil && !m.joinAll.Revoked && m.checkJoinable(now) == nil
}

// LinkView is a link as the host sees it.
type LinkView struct {
	ID        string `json:"id"`
	Secret    string `json:"-"`
	Reference string `json:"reference,omitempty"`
	Uses      int    `json:"uses"`
	Used      int    `json:"used"`
	Revoked   bool   `json:"revoked"`
	// JoinAll marks a link for everybody, which has a join code as its alias.
	JoinAll bool `json:"joinAll,omitempty"`
}

// View is the link as it stood when it was made.
func (e *LinkMade) View() LinkView {
	return LinkView{ID: e.Link, Secret: e.Secret, Reference: e.Reference, Uses: e.Uses, Used: e.Used, Revoked: e.Revoked, JoinAll: e.Code != ""}
}

// Links lists the links for the host, oldest first: all of them, or those
// with the given references, in that order.
func (m *Match) Links(v domain.Viewer, references ...string) ([]LinkView, error) {
	if _, err := m.AsHost(v); err != nil {
		return nil, err
	}
	var views []LinkView
	for _, text := range references {
		if reference, err := cleanReference(text); err == nil && m.linkOf(reference) != nil {
			views = append(views, m.linkOf(reference).View())
		}
	}
	if len(references) == 0 {
		for _, l := range m.links {
			views = append(views, l.View())
		}
	}
	return views, nil
}

// SeatView is a seat as the host sees it.
type SeatView struct {
	PlayerID  string `json:"playerId"`
	Name      string `json:"name"`
	LinkID    string `json:"linkId,omitempty"`
	Reference string `json:"reference,omitempty"`
	Bot       bool   `json:"bot,omitempty"`
	Late      bool   `json:"late,omitempty"`
	Removed   bool   `json:"removed,omitempty"`
	// Left marks a player who is removed at their own wish.
	Left bool `json:"left,omitempty"`
}

// View is the seat as the host sees it.
func (s *Seat) View() SeatView {
	v := SeatView{PlayerID: s.ID, Name: s.Name(), Bot: s.Bot, Late: s.Late, Removed: s.Removed, Left: s.left}
	if s.link != nil {
		v.LinkID, v.Reference = s.link.Link, s.link.Reference
	}
	if s.via != nil && v.Reference == "" {
		v.LinkID = s.via.Link
	}
	return v
}

// Roster is one page of a match's seats.
type Roster struct {
	Total   int        `json:"total"`
	Players []SeatView `json:"players"`
}

// Roster lists seats for the host, newest first. It finds what FindSeats does, and
// puts an exact reference before the rest.
func (m *Match) Roster(v domain.Viewer, search string, offset, limit int) (Roster, error) {
	if _, err := m.AsModerator(v); err != nil {
		return Roster{}, err
	}
	seats := m.findSeats(newFinder[*Seat](search), slices.Backward(m.Seats))
	roster := Roster{Total: len(seats), Players: []SeatView{}}
	for i := max(0, offset); i < len(seats) && len(roster.Players) < limit; i++ {
		roster.Players = append(roster.Players, seats[i].View())
	}
	return roster, nil
}
