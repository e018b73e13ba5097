package room

import (
	"errors"
	"slices"
	"strings"

	"parlor/domain"
)

// The host's commands for links.
type (
	// MakeLinks makes Count links, or one for each reference that has none.
	MakeLinks struct {
		domain.IsCommand
		Count      int
		Uses       int
		References []string
	}
	// ReissueLinks revokes the links of these references, and makes new ones. The
	// new link for a ticket that was used moves its holder's seat.
	ReissueLinks struct {
		domain.IsCommand
		Uses       int
		References []string
	}
	// RevokeLink closes a link.
	RevokeLink struct {
		domain.IsCommand
		Link string
	}
	// ReplaceCode revokes the link for everybody, and makes a new one with a new code.
	ReplaceCode struct{ domain.IsCommand }
)

func (c MakeLinks) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	references, err := cleanReferences(c.Uses, c.References)
	if err != nil {
		return nil, err
	}
	hasLink := func(reference string) bool { return q.door.linkOf(reference) != nil }
	references = slices.DeleteFunc(references, hasLink)
	if len(c.References) == 0 {
		if c.Count < 1 || c.Count > maxLinksAtOnce {
			return nil, domain.BadField("count", "refusal.countRange", "Most", maxLinksAtOnce)
		}
		references = make([]string, c.Count)
	}
	if err := q.door.checkLinkLimit(len(references)); err != nil {
		return nil, err
	}
	links := make([]*LinkMade, len(references))
	for i := range links {
		links[i] = newLink(c.Uses, by, q.Env)
	}
	// The vault is indexed by these ids, and in a random order each slice of a long list would rewrite most of that index.
	slices.SortFunc(links, func(a, b *LinkMade) int { return strings.Compare(a.Link, b.Link) })
	events := make([]domain.Event, len(links))
	for i, made := range links {
		made.Reference = references[i]
		events[i] = made
	}
	return events, nil
}

func (c ReissueLinks) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	if len(c.References) == 0 {
		return nil, domain.BadField("reference", "api.reissueNeedsReference")
	}
	references, err := cleanReferences(c.Uses, c.References)
	if err != nil {
		return nil, err
	}
	if err := q.door.checkLinkLimit(len(references)); err != nil {
		return nil, err
	}
	var events []domain.Event
	for _, reference := range references {
		made := newLink(c.Uses, by, q.Env)
		made.Reference = reference
		events = append(events, replaceLink(q.door.linkOf(reference), made)...)
	}
	return events, nil
}

// replaceLink returns the events that put a new link in the place of one that may be nil.
func replaceLink(old *link, made *LinkMade) []domain.Event {
	if old == nil {
		return []domain.Event{made}
	}
	if old.Guest {
		return []domain.Event{&GuestReissued{Link: old.Link, By: made.By, Secret: made.Secret}}
	}
	if old.holder != nil {
		made.Uses = 1
		made.Holder = old.holder.ID
	}
	if old.revoked {
		return []domain.Event{made}
	}
	return []domain.Event{&LinkRevoked{Link: old.Link, By: made.By}, made}
}

func (c RevokeLink) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	l, err := q.door.find(c.Link)
	if err != nil || l.revoked {
		return nil, err
	}
	return emit(&LinkRevoked{Link: l.Link, By: by})
}

func (ReplaceCode) decide(q request) ([]domain.Event, error) {
	by, err := q.hostWhileJoinable()
	if err != nil {
		return nil, err
	}
	if err := q.door.checkLinkLimit(1); err != nil {
		return nil, err
	}
	return replaceLink(q.door.joinAll, newJoinAll(by, q.Env)), nil
}

func newLink(uses int, by Role, env domain.Env) *LinkMade {
	return &LinkMade{Link: env.NewID(), Uses: uses, By: by, Secret: domain.NewCode(env.Rand, secretLength)}
}

func newJoinAll(by Role, env domain.Env) *LinkMade {
	made := newLink(0, by, env)
	made.Code = domain.NewCode(env.Rand, CodeLength)
	return made
}

// cleanReferences checks a request for links, and returns each of its references once.
func cleanReferences(uses int, typed []string) ([]string, error) {
	if uses < 0 || uses > maxLinkUses {
		return nil, domain.BadField("uses", "refusal.linkUsesRange", "Most", maxLinkUses)
	}
	if len(typed) > maxLinksAtOnce {
		return nil, domain.BadField("references", "refusal.tooManyReferences", "Number", len(typed), "Most", maxLinksAtOnce)
	}
	var references []string
	seen := map[string]bool{}
	for i, text := range typed {
		reference, err := cleanReference(text)
		if err != nil && len(typed) > 1 {
			return nil, domain.BadField("references", "refusal.badReferenceEntry", "Place", i+1, "Entry", domain.Quote(text), "Cause", err)
		}
		if err != nil {
			return nil, err
		}
		if key := ticketKey(reference); !seen[key] {
			seen[key] = true
			references = append(references, reference)
		}
	}
	return references, nil
}

// cleanReference tidies a host's own label for a link, or refuses it.
func cleanReference(text string) (string, error) {
	text = domain.Trim(text)
	if strings.Contains(text, "\t") {
		return "", domain.BadField("reference", "refusal.referenceHasColumns")
	}
	return domain.RequiredLine("reference", text, maxReferenceLength)
}

func (d *door) checkLinkLimit(more int) error {
	made := len(d.links) - len(d.guests) - d.formerGuests // Guests have a limit of their own.
	if made+more > maxLinks {
		return domain.Refuse(domain.Conflict, "refusal.tooManyLinks", "Most", maxLinks, "Number", made)
	}
	return nil
}

// CodeAlias is the alias of the room that a join code leads to.
func CodeAlias(code string) string { return "code:" + code }

// LinkMade adds a way in. The link with a code is the one for everybody.
type LinkMade struct {
	Link string `json:"link"`
	// Uses is 0 for a link without a limit.
	Uses      int    `json:"uses"`
	Code      string `json:"code,omitempty"`
	By        Role   `json:"by,omitempty"`
	Secret    string `json:"-"`
	Reference string `json:"-"`
	// Holder is the person whose ticket this is from the start, because it replaces theirs.
	Holder string `json:"holder,omitempty"`
	// Guest marks the ticket of someone on the guest list, which may have their Name.
	Guest bool   `json:"guest,omitempty"`
	Name  string `json:"-"`
	// SignIn marks the ticket that stands for an Identity. It has no secret.
	SignIn   bool   `json:"signIn,omitempty"`
	Identity string `json:"-"`
}

func (*LinkMade) EventType() string { return "LinkMade" }
func (e *LinkMade) apply(r *Room)   { r.door.add(&link{LinkMade: *e, holder: r.Person(e.Holder)}) }

func (e *LinkMade) Disclosed() Event {
	return &LinkMade{Link: e.Link, Uses: e.Uses, By: e.By, Reference: e.Reference, Guest: e.Guest, SignIn: e.SignIn}
}

func (e *LinkMade) Vault() (string, map[string]*string) {
	switch {
	case e.SignIn:
		return e.Link, map[string]*string{"identity": &e.Identity}
	case e.Guest:
		return e.Link, map[string]*string{"secret": &e.Secret, "reference": &e.Reference, "name": &e.Name}
	}
	return e.Link, map[string]*string{"secret": &e.Secret, "reference": &e.Reference}
}

func (e *LinkMade) Aliases() []string {
	if e.Code == "" {
		return nil
	}
	return []string{CodeAlias(e.Code)}
}

func (e *LinkMade) audit(r *Room) error {
	switch {
	case r.door.byID[e.Link] != nil:
		return errors.New("the link exists already")
	case r.door.byIdentity[e.Identity] != nil, e.Guest && r.door.guest(e.Reference) != nil:
		return errors.New("one person gets a second personal link")
	case e.Holder != "":
		return r.auditPeople(e.Holder)
	}
	return nil
}

// LinkRevoked closes a link. Those who came by it stay.
type LinkRevoked struct {
	Link string `json:"link"`
	By   Role   `json:"by"`
}

func (*LinkRevoked) EventType() string  { return "LinkRevoked" }
func (e *LinkRevoked) Disclosed() Event { return e }
func (e *LinkRevoked) apply(r *Room)    { r.door.byID[e.Link].revoked = true }

func (e *LinkRevoked) audit(r *Room) error {
	_, err := r.door.find(e.Link)
	return err
}
