package match

import (
	"time"

	"parlor/domain"
)

// Setup is what the Create command of every game has.
type Setup struct {
	Name  string
	Intro string
	// StartingTime is zero for a match that the host starts.
	StartingTime time.Time
	HostKey      domain.Key
	// Language is a BCP 47 tag, or empty for English.
	Language string
	// CleanNames applies the built-in list of offensive words from the start.
	CleanNames bool
}

// Keys are the hashes of a seat's token and recovery code.
type Keys struct{ Token, Recovery domain.Key }

// Commands for anyone.
type (
	// Join takes a seat. Secret is a link's secret or the join code.
	Join struct {
		domain.Is
		Secret string
		Name   string
		Keys   Keys
		// Reference and Identity count where the mode of entry asks for them.
		Reference string
		Identity  Identity
	}
	// Recover moves the seat with this recovery code to new keys.
	Recover struct {
		domain.Is
		Recovery domain.Key
		Keys     Keys
	}
)

// Commands for a player.
type (
	// RenameSelf mends the sender's own name in the lobby.
	RenameSelf struct {
		domain.Is
		Name string
	}
	// Leave gives up the sender's seat.
	Leave struct{ domain.Is }
)

// Commands for the host and the admin. Each game decides Start, Remove and
// Rematch itself, with the help of the methods of the same names.
type (
	// MakeLinks makes Count links, or one for each reference that has none.
	MakeLinks struct {
		domain.Is
		Count      int
		Uses       int
		References []string
	}
	// ReissueLinks revokes the links of these references, and makes new ones.
	ReissueLinks struct {
		domain.Is
		Uses       int
		References []string
	}
	// RevokeLink closes a link.
	RevokeLink struct {
		domain.Is
		Link string
	}
	// ReplaceCode revokes the link for everybody, and makes a new one with a new code.
	ReplaceCode struct{ domain.Is }
	// Rename gives a player a name, or a generated one if Name is empty.
	Rename struct {
		domain.Is
		Player string
		Name   string
	}
	// Remove takes away one player's seat, all that came by one link, or all bots'.
	Remove struct {
		domain.Is
		Player string
		Link   string
		Bots   bool
	}
	// Restore seats a removed player again, in the lobby.
	Restore struct {
		domain.Is
		Player string
	}
	// Lock stops joins, or allows them again.
	Lock struct {
		domain.Is
		Locked bool
	}
	// RuleNames sets which names are accepted, and replaces those that are not.
	RuleNames struct {
		domain.Is
		Generated bool
		DenyList  []string
		// WholeWords finds an entry only as whole words, unless it has a * at that end.
		WholeWords bool
		// Clean turns the built-in list of offensive words on or off. Nil leaves it as it is.
		Clean *bool
		// OnlyClean leaves the other rules as they are.
		OnlyClean bool
	}
	// FillWithBots adds bots to a lobby until it has Count of them.
	FillWithBots struct {
		domain.Is
		Count int
	}
	// RotateToken replaces the host's token.
	RotateToken struct {
		domain.Is
		HostKey domain.Key
	}
	// Schedule moves the starting time, or clears it.
	Schedule struct {
		domain.Is
		StartingTime time.Time
	}
	// Start ends the lobby.
	Start struct{ domain.Is }
	// Pause stops the timers.
	Pause struct{ domain.Is }
	// Resume goes on after a pause.
	Resume struct{ domain.Is }
	// Cancel ends the match without a winner.
	Cancel struct{ domain.Is }
	// Rematch opens a new match with the same room and seats.
	Rematch struct{ domain.Is }
	// Erase wipes one player's name and texts or, without a player, the match's.
	Erase struct {
		domain.Is
		Player string
		// Ticket is the player's single-use link. Its reference is wiped even
		// from a match of the room in which they have no seat.
		Ticket string
		// Reissued has the ids of other links with that reference, with spaces between.
		Reissued string
		// Retention marks an erasure that the server makes by itself.
		Retention bool
	}
)

// Decide handles the commands that mean the same in every game. A game passes
// on whatever is not its own, so any other command is another game's: it gets
// domain.ErrWrongGame, unless the sender's tokens mean nothing in this match.
func (m *Match) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	events, err := m.decide(cmd, env)
	return domain.Emit(events...), err
}

func (m *Match) decide(cmd domain.Command, env domain.Env) ([]domain.Event, error) {
	switch c := cmd.(type) {
	case Join:
		return m.join(c, env)
	case Recover:
		return m.recoverSeat(c)
	case FollowMove:
		return m.followMove(c)
	case RenameSelf:
		return m.renameSelf(c, env)
	case Leave:
		return m.leave(env)
	case SetEntry, AddGuests, FreeGuest, EraseGuest,
		MakeLinks, ReissueLinks, RevokeLink, ReplaceCode, Rename, Restore, Lock, RuleNames, FillWithBots,
		RotateToken, Schedule, Pause, Resume, Cancel, Erase, SetLanguage, SetLook, SetLogo, AddCrew, RevokeCrew:
		return m.decideForHost(cmd, env)
	}
	if !m.Identify(env.By).Known() {
		return nil, errNoHostToken
	}
	return nil, domain.ErrWrongGame
}

func (m *Match) decideForHost(cmd domain.Command, env domain.Env) ([]domain.Event, error) {
	by, err := m.asSender(cmd, env.By)
	if err != nil {
		return nil, err
	}
	switch c := cmd.(type) {
	case MakeLinks:
		return m.makeLinks(c, false, by, env)
	case ReissueLinks:
		return m.reissueLinks(c, by, env)
	case SetEntry:
		return m.setEntry(c, by, env)
	case AddGuests:
		return m.addGuests(c, by, env)
	case FreeGuest:
		return m.freeGuest(c, by, env)
	case EraseGuest:
		return m.eraseGuest(c, by)
	case Restore:
		return m.restore(c, by)
	case RevokeLink:
		return m.revokeLink(c, by, env)
	case ReplaceCode:
		return m.replaceCode(by, env)
	case Rename:
		return m.rename(c, by, env)
	case Lock:
		return eventUnless(m.locked == c.Locked, &LobbyLocked{Locked: c.Locked, By: by}), m.checkJoinable(env.Now)
	case RuleNames:
		return m.ruleNames(c, by, env)
	case FillWithBots:
		return m.fillWithBots(c, env)
	case RotateToken:
		return eventUnless(m.created.HostKey == c.HostKey, &TokenRotated{HostKey: c.HostKey, By: by}), nil
	case Schedule:
		return m.schedule(c, by, env)
	case Pause:
		return eventUnless(m.Paused, &MatchPaused{By: by}), m.InPlay()
	case Resume:
		return eventUnless(!m.Paused, &MatchResumed{By: by}), m.InPlay()
	case Cancel:
		if m.ending == Cancelled {
			return nil, nil
		}
		return []domain.Event{&MatchCancelled{Reason: Asked, By: by}}, m.Running()
	case SetLanguage:
		return m.setLanguage(c, by, env)
	case SetLook:
		return m.setLook(c, by, env)
	case SetLogo:
		return m.setLogo(c, by, env)
	case AddCrew:
		return m.addCrew(c, by, env)
	case RevokeCrew:
		return m.revokeCrew(c, by)
	case Erase:
		return m.eraseTexts(c, by)
	}
	return nil, domain.ErrWrongGame
}

// eventUnless returns the event, or none if the command is a repeat that would change
// nothing.
func eventUnless(repeat bool, e domain.Event) []domain.Event {
	if repeat {
		return nil
	}
	return []domain.Event{e}
}
