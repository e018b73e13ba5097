package migrate

import (
	"cmp"

	"parlor/domain/room"
)

// settings has what a rematch's copies of the settings repeat.
type settings struct {
	locked bool
	mode   room.Mode
	names  *room.NamesRuled
	look   *room.LookSet
	logo   *room.LogoSet
}

// changeSettings tells a copy by its changing nothing, or by its being nobody's doing.
func (t *translation) changeSettings(e *oldEvent) {
	s := &t.settings
	copied := e.By == ""
	switch {
	case e.kind == "LanguageSet":
		t.add(e, &room.LanguageSet{Language: e.Language, By: e.By})
	case e.kind == "LobbyLocked" && e.Locked != s.locked:
		s.locked = e.Locked
		t.add(e, &room.LobbyLocked{Locked: e.Locked, By: e.By})
	case e.kind == "EntrySet" && e.Mode != s.mode:
		s.mode = e.Mode
		t.add(e, &room.EntrySet{Mode: e.Mode, By: e.By})
	case e.kind == "NamesRuled" && copied && s.names != nil:
		s.names.DenyList = cmp.Or(e.texts.DenyList, s.names.DenyList)
	case e.kind == "NamesRuled":
		s.names = &room.NamesRuled{
			Generated:  e.Generated,
			WholeWords: e.WholeWords,
			Clean:      e.CleanNames,
			By:         e.By,
			DenyList:   e.texts.DenyList,
		}
		t.add(e, s.names)
	case e.kind == "LookSet":
		t.setLook(e)
	case e.kind == "LogoSet":
		t.setLogo(e)
	}
}

func (t *translation) setLook(e *oldEvent) {
	s := &t.settings
	if e.By != "" || s.look == nil {
		s.look = &room.LookSet{Accent: e.Accent, By: e.By}
		t.add(e, s.look)
	}
	if e.texts.Sponsor != "" {
		s.look.Sponsor = e.texts.Sponsor
		s.look.SponsorLink = e.texts.SponsorLink
	}
}

func (t *translation) setLogo(e *oldEvent) {
	s := &t.settings
	if s.logo != nil && e.By != "" {
		s.logo.Picture = "" // A room may have had thousands, and they are large.
	}
	if e.By != "" || s.logo == nil {
		s.logo = &room.LogoSet{Logo: e.Logo, By: e.By}
		t.add(e, s.logo)
	}
	s.logo.Picture = cmp.Or(e.texts.Picture, s.logo.Picture)
}

type crewLink struct {
	added   *room.CrewAdded
	revoked *entry
}

func (t *translation) addCrew(e *oldEvent) {
	l := t.crew[e.Crew]
	if l == nil {
		l = &crewLink{added: &room.CrewAdded{Crew: e.Crew, Role: e.Role, Number: e.Number, By: e.By}}
		t.crew[e.Crew] = l
		t.add(e, l.added)
	}
	l.added.Secret = cmp.Or(e.texts.Secret, l.added.Secret)
}

// revokeCrew keeps the latest match's event, or else the first: a revocation holds even if it was left half done.
func (t *translation) revokeCrew(m *oldMatch, e *oldEvent) {
	l := t.crew[e.Crew]
	switch {
	case l == nil:
		t.leaveOut(e, "it names no crew link")
		return
	case t.latest.erased, l.revoked != nil && m != t.latest:
		return
	case l.revoked != nil:
		l.revoked.event = nil
	}
	l.revoked = t.add(e, &room.CrewRevoked{Crew: e.Crew, By: e.By})
}
