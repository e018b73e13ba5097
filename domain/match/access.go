package match

import "parlor/domain"

// Who is what a viewer's tokens mean in one match.
type Who struct {
	Host  bool
	Admin bool
	// Screen is the projector, which may show the join code and names.
	Screen bool
	Seat   *Seat
	// Moderator and Stage are the crew. One browser may hold both links.
	Moderator, Stage bool
}

// Runs reports whether the viewer may control the match.
func (w Who) Runs() bool { return w.Host || w.Admin }

// Known reports whether the viewer has any standing in the match.
func (w Who) Known() bool { return w != Who{} }

// Identify works out who a viewer is in this match.
func (m *Match) Identify(v domain.Viewer) Who {
	who := Who{Admin: v.Admin}
	for _, key := range v.Keys {
		if seat := m.seatByKey[key]; seat != nil && !seat.left {
			who.Seat = seat
		} else if key == m.created.HostKey {
			who.Host = true
		} else if m.created.ScreenSecret != "" && key == domain.KeyOf(m.ScreenToken()) {
			who.Screen = true
		} else if role := m.crew.roleOf(key); role != "" {
			who.Moderator, who.Stage = who.Moderator || role == ByModerator, who.Stage || role == ByStage
		}
	}
	return who
}

// ScreenToken is the projector's token. Show it to hosts only.
func (m *Match) ScreenToken() string { return m.Room() + "." + m.created.ScreenSecret }

var errNoHostToken = domain.Refuse(domain.Unauthorized, "that needs the host's token for this match")

// AsHost refuses everyone but the host and the admin.
func (m *Match) AsHost(v domain.Viewer) (Role, error) {
	switch who := m.Identify(v); {
	case who.Host:
		return ByHost, nil
	case who.Admin:
		return ByAdmin, nil
	case who.Known():
		return "", domain.Refuse(domain.Forbidden, "only the host can do that")
	}
	return "", errNoHostToken
}

// AsModerator refuses everyone but a moderator, the host and the admin.
func (m *Match) AsModerator(v domain.Viewer) (Role, error) {
	if who := m.Identify(v); who.Moderator && !who.Runs() {
		return ByModerator, nil
	}
	return m.AsHost(v)
}

// AsStage refuses everyone but a stage hand, the host and the admin.
func (m *Match) AsStage(v domain.Viewer) (Role, error) {
	if who := m.Identify(v); who.Stage && !who.Runs() {
		return ByStage, nil
	}
	return m.AsHost(v)
}

// asSender checks the sender of a command that is the host's, and may be the crew's too.
func (m *Match) asSender(cmd domain.Command, v domain.Viewer) (Role, error) {
	switch cmd.(type) {
	case Rename, Restore, Lock, RuleNames:
		return m.AsModerator(v)
	case Pause, Resume:
		return m.AsStage(v)
	}
	return m.AsHost(v)
}

// AsPlayer refuses everyone without a seat.
func (m *Match) AsPlayer(v domain.Viewer) (*Seat, error) {
	switch who := m.Identify(v); {
	case who.Seat != nil && who.Seat.Removed:
		return nil, errRemoved
	case who.Seat != nil:
		return who.Seat, nil
	case who.Known():
		return nil, domain.Refuse(domain.Forbidden, "only a player can do that")
	}
	return nil, domain.Refuse(domain.Unauthorized, "that needs a player's token for this match")
}

// Running refuses a match that is over.
func (m *Match) Running() error {
	switch {
	case m.next != "":
		return domain.ErrMoved
	case m.ending == Finished:
		return domain.Refuse(domain.Gone, "this game has finished")
	case m.ending == Cancelled:
		return domain.Refuse(domain.Gone, "this game was cancelled")
	}
	return nil
}

// InLobby refuses a match that has started or is over.
func (m *Match) InLobby() error {
	if err := m.Running(); err != nil {
		return err
	}
	if m.Started() {
		return domain.Refuse(domain.Conflict, "this game has already started")
	}
	return nil
}

// InPlay refuses a match that has not started or is over.
func (m *Match) InPlay() error {
	if m.ending == "" && !m.Started() {
		return domain.Refuse(domain.Conflict, "this game has not started yet")
	}
	return m.Running()
}

// SeatNamed is Seat for an id that someone sent, and refuses one that has none.
func (m *Match) SeatNamed(id string) (*Seat, error) {
	if seat := m.seatByID[id]; seat != nil {
		return seat, nil
	}
	return nil, domain.Refuse(domain.NotFound, "playerId names nobody in this match")
}
