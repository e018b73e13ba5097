package match

import (
	"parlor/domain"
	"parlor/domain/room"
)

// DetailsSubject is the vault subject of a match's later names and intros. The newest stands.
const DetailsSubject = "details"

// Details change a match's texts. One that is nil stays as it is.
type Details struct {
	Name  *string
	Intro *string
}

// over returns a name and an intro with the details in their place.
func (d Details) over(name, intro string) (newName, newIntro string, err error) {
	if d.Name != nil {
		name, err = domain.RequiredLine("name", *d.Name, maxNameLength)
		if err != nil {
			return "", "", err
		}
	}
	if d.Intro != nil {
		intro, err = domain.CleanText("intro", *d.Intro, maxIntroLength)
		if err != nil {
			return "", "", err
		}
	}
	return name, intro, nil
}

// ChangeDetails renames a match or changes its intro, in the lobby.
type ChangeDetails struct {
	domain.IsCommand
	Details
}

func (m *Match) changeDetails(c ChangeDetails, env domain.Env) ([]domain.Event, error) {
	host, err := m.Room.AsHost(env.By)
	if err != nil {
		return nil, err
	}
	if err := m.CheckInLobby(); err != nil {
		return nil, err
	}
	name, intro, err := c.over(m.created.Name, m.created.Intro)
	if err != nil {
		return nil, err
	}
	if name == m.created.Name && intro == m.created.Intro {
		return nil, nil
	}
	return []domain.Event{&DetailsChanged{By: host.Role, Name: name, Intro: intro}}, nil
}

// DetailsChanged replaces a match's name and its intro.
type DetailsChanged struct {
	By    room.Role `json:"by"`
	Name  string    `json:"-"`
	Intro string    `json:"-"`
}

func (*DetailsChanged) EventType() string { return "DetailsChanged" }

func (e *DetailsChanged) Vault() (string, map[string]*string) {
	return DetailsSubject, map[string]*string{"name": &e.Name, "intro": &e.Intro}
}
