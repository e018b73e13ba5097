package room

import (
	"fmt"
	"slices"

	"parlor/domain"
)

// crew holds the crew's links that work, and the ids of the others.
type crew struct {
	open    []crewLink
	revoked map[string]bool
	// lastNumber is the highest number given out.
	lastNumber int
}

type crewLink struct {
	CrewLink
	key domain.Key
}

// CrewLink is a crew link as the host sees it.
type CrewLink struct {
	ID     string `json:"id"`
	Role   Role   `json:"role" jsonschema:"enum=moderator,enum=stage"`
	Number int    `json:"number" doc:"Tells the links apart on the control page"`
	Token  string `json:"token"`
}

// Crew lists the crew links that work, oldest first.
func (h Host) Crew() []CrewLink {
	var links []CrewLink
	for _, l := range h.room.crew.open {
		links = append(links, l.CrewLink)
	}
	return links
}

func (c *crew) roleOf(key domain.Key) Role {
	for _, l := range c.open {
		if l.key == key {
			return l.Role
		}
	}
	return ""
}

func (c *crew) has(id string) bool {
	return slices.ContainsFunc(c.open, func(l crewLink) bool { return l.ID == id })
}

func (c *crew) revoke(id string) {
	c.revoked[id] = true
	c.open = slices.DeleteFunc(c.open, func(l crewLink) bool { return l.ID == id })
}

// AddCrew makes a link for a moderator or a stage hand. It works after a finish too, when there are claims to check.
type AddCrew struct {
	domain.IsCommand
	Role Role
}

func (c AddCrew) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil {
		return nil, err
	}
	if err := q.checkNewCrew(c.Role); err != nil {
		return nil, err
	}
	return emit(&CrewAdded{
		Crew:   q.NewID(),
		Role:   c.Role,
		Number: q.crew.lastNumber + 1,
		By:     host.Role,
		Secret: domain.NewCode(q.Rand, secretLength),
	})
}

func (r *Room) checkNewCrew(role Role) error {
	switch {
	case role != ByModerator && role != ByStage:
		return domain.BadField("role", "api.badCrewRole", "Text", domain.Quote(role))
	case r.Closed():
		return errClosed
	case len(r.crew.open) >= maxCrew:
		return domain.Refuse(domain.Conflict, "refusal.tooManyCrewLinks", "Most", maxCrew)
	}
	return nil
}

// CrewAdded makes a link for one of the crew.
type CrewAdded struct {
	Crew string `json:"crew"`
	Role Role   `json:"role"`
	// Number tells the links of a room apart, and counts from 1.
	Number int    `json:"number"`
	By     Role   `json:"by"`
	Secret string `json:"-"`
}

func (*CrewAdded) EventType() string     { return "CrewAdded" }
func (e *CrewAdded) audit(r *Room) error { return r.checkNewCrew(e.Role) }

func (e *CrewAdded) Disclosed() Event {
	return &CrewAdded{Crew: e.Crew, Role: e.Role, Number: e.Number, By: e.By}
}

func (e *CrewAdded) Vault() (string, map[string]*string) {
	return e.Crew, map[string]*string{"secret": &e.Secret}
}

// Link is the crew link as the host of this room sees it.
func (e *CrewAdded) Link(room string) CrewLink {
	return CrewLink{ID: e.Crew, Role: e.Role, Number: e.Number, Token: room + "." + e.Secret}
}

func (e *CrewAdded) apply(r *Room) {
	added := crewLink{CrewLink: e.Link(r.id)}
	if e.Secret != "" { // Without its secret, the token would be the room's id and a dot.
		added.key = domain.KeyOf(added.Token)
	}
	r.crew.open = append(r.crew.open, added)
	r.crew.lastNumber = max(r.crew.lastNumber, e.Number)
}

// RevokeCrew closes one crew link.
type RevokeCrew struct {
	domain.IsCommand
	Crew string
}

func (c RevokeCrew) decide(q request) ([]domain.Event, error) {
	host, err := q.AsHost(q.By)
	if err != nil || q.crew.revoked[c.Crew] {
		return nil, err
	}
	if !q.crew.has(c.Crew) {
		return nil, domain.Refuse(domain.NotFound, "api.noSuchCrewLink")
	}
	return emit(&CrewRevoked{Crew: c.Crew, By: host.Role})
}

// CrewRevoked closes a crew link, and wipes its secret.
type CrewRevoked struct {
	Crew string `json:"crew"`
	By   Role   `json:"by"`
}

func (*CrewRevoked) EventType() string        { return "CrewRevoked" }
func (e *CrewRevoked) Disclosed() Event       { return e }
func (e *CrewRevoked) Erases() domain.Erasure { return domain.Wipe(e.Crew) }
func (e *CrewRevoked) apply(r *Room)          { r.crew.revoke(e.Crew) }

func (e *CrewRevoked) audit(r *Room) error {
	if !r.crew.has(e.Crew) {
		return fmt.Errorf("crew link %s is not open", e.Crew)
	}
	return nil
}

// CrewIsFull reports whether a link must be revoked before another is made.
func (h Host) CrewIsFull() bool { return len(h.room.crew.open) >= maxCrew }
