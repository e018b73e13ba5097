package match

import (
	"fmt"
	"slices"

	"parlor/domain"
)

// maxCrew bounds the crew links that work at one time.
const maxCrew = 20

// The roles of the crew.
const (
	ByModerator Role = "moderator"
	ByStage     Role = "stage"
)

// Commands for the host and the admin.
type (
	// AddCrew makes a link for a moderator or a stage hand.
	AddCrew struct {
		domain.Is
		Role Role
	}
	// RevokeCrew closes one crew link.
	RevokeCrew struct {
		domain.Is
		Crew string
	}
)

// CrewAdded makes a link for one of the crew.
type CrewAdded struct {
	Crew string `json:"crew"`
	Role Role   `json:"role"`
	// Number tells the links of a room apart, and counts from 1.
	Number int    `json:"number"`
	By     Role   `json:"by,omitempty"`
	Secret string `json:"-"`
}

// CrewRevoked closes a crew link, and wipes its secret.
type CrewRevoked struct {
	Crew string `json:"crew"`
	By   Role   `json:"by"`
}

func (*CrewAdded) EventType() string   { return "CrewAdded" }
func (*CrewRevoked) EventType() string { return "CrewRevoked" }

func (e *CrewAdded) Vault() (string, map[string]*string) {
	return e.Crew, map[string]*string{"secret": &e.Secret}
}

func (e *CrewRevoked) Erases() ([]string, bool) { return []string{e.Crew}, false }

// crewState holds the links that work, and what is left of the others.
type crewState struct {
	open    []crewLink
	revoked map[string]bool
	// last is the highest number given out.
	last int
}

type crewLink struct {
	CrewAdded
	key domain.Key
}

// CrewView is what a moderator or a stage hand sees beyond the public view.
type CrewView struct {
	Role     Role     `json:"role"`
	Settings HostView `json:"settings"`
}

// CrewLink is a crew link as the host sees it.
type CrewLink struct {
	ID     string `json:"id"`
	Role   Role   `json:"role"`
	Number int    `json:"number"`
	Token  string `json:"token"`
}

// Link is the crew link as the host of this room sees it.
func (e *CrewAdded) Link(room string) CrewLink {
	return CrewLink{ID: e.Crew, Role: e.Role, Number: e.Number, Token: room + "." + e.Secret}
}

// Crew lists the crew links that work, oldest first, for the host.
func (m *Match) Crew(v domain.Viewer) ([]CrewLink, error) {
	if _, err := m.AsHost(v); err != nil {
		return nil, err
	}
	var links []CrewLink
	for _, l := range m.crew.open {
		links = append(links, l.Link(m.Room()))
	}
	return links, nil
}

func (c *crewState) roleOf(key domain.Key) Role {
	for _, l := range c.open {
		if l.Secret != "" && l.key == key {
			return l.Role
		}
	}
	return ""
}

func (c *crewState) has(id string) bool {
	return slices.ContainsFunc(c.open, func(l crewLink) bool { return l.Crew == id })
}

func (m *Match) addCrew(c AddCrew, by Role, env domain.Env) ([]domain.Event, error) {
	added := &CrewAdded{Crew: env.NewID(), Role: c.Role, Number: m.crew.last + 1, By: by, Secret: domain.NewCode(env.Rand, secretLength)}
	return []domain.Event{added}, m.checkNewCrew(c.Role)
}

// checkNewCrew allows a link after the finish, when there are claims to check.
func (m *Match) checkNewCrew(role Role) error {
	switch {
	case role != ByModerator && role != ByStage:
		return domain.BadField("role", `must be "moderator" or "stage", not %.40q`, role)
	case m.next != "":
		return domain.ErrMoved
	case m.erased:
		return domain.Refuse(domain.Gone, "this game was erased; create a new one")
	case len(m.crew.open) >= maxCrew:
		return domain.Refuse(domain.Conflict, "a game can have %d crew links; revoke one first", maxCrew)
	}
	return nil
}

func (m *Match) revokeCrew(c RevokeCrew, by Role) ([]domain.Event, error) {
	if !m.crew.has(c.Crew) && !m.crew.revoked[c.Crew] {
		return nil, domain.Refuse(domain.NotFound, "id names no crew link of this match")
	}
	return eventUnless(m.crew.revoked[c.Crew], &CrewRevoked{Crew: c.Crew, By: by}), nil
}

func (c *crewState) add(e *CrewAdded, room string) {
	c.open, c.last = append(c.open, crewLink{*e, domain.KeyOf(e.Link(room).Token)}), max(c.last, e.Number)
}

func (c *crewState) revoke(id string) {
	if c.revoked == nil {
		c.revoked = map[string]bool{}
	}
	c.revoked[id] = true
	c.open = slices.DeleteFunc(c.open, func(l crewLink) bool { return l.Crew == id })
}

func (c *crewState) erase() {
	for len(c.open) > 0 {
		c.revoke(c.open[0].Crew)
	}
}

// carried is the events that give a rematch the same crew.
func (c *crewState) carried() []domain.Event {
	var events []domain.Event
	for _, l := range c.open {
		l.By = ""
		events = append(events, &l.CrewAdded)
	}
	return events
}

func (m *Match) auditRevoked(e *CrewRevoked) error {
	if !m.crew.has(e.Crew) {
		return fmt.Errorf("crew link %s is not open", e.Crew)
	}
	return nil
}
