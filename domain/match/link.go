package match

import (
	"cmp"
	"strings"
	"time"

	"parlor/domain"
)

// checkJoinable refuses a match that nobody can join any more.
func (m *Match) checkJoinable(now time.Time) error {
	if m.rules.StaysOpen && m.ending == Finished && m.next == "" && !m.erased && now.Sub(m.EndedAt) < Lifetime {
		return nil
	}
	return m.Running()
}

// ErrNoSuchLink refuses a secret or a code that was never given out.
var ErrNoSuchLink = domain.Refuse(domain.NotFound, "no game has that link or code; check it and try again")

// linkFor finds the link that a secret or a code opens.
func (m *Match) linkFor(secret string, now time.Time) (*link, error) {
	if err := m.checkJoinable(now); err != nil {
		return nil, err
	}
	l := m.linkBySecret[secret]
	switch {
	case l == nil:
		return nil, ErrNoSuchLink
	case l.closedTo(secret):
		return nil, domain.Refuse(domain.Gone, "the host has revoked this link")
	case l.Guest && l.usedUp():
		return nil, errRemoved
	case l.usedUp():
		return nil, domain.Refuse(domain.Gone, "this link has been used up")
	case m.locked:
		return nil, domain.Refuse(domain.Conflict, "the host has locked this game, so nobody can join right now")
	case m.full():
		return nil, m.errFull()
	}
	return l, nil
}

// closedTo reports whether a secret that led to the link is revoked or replaced.
func (l *link) closedTo(secret string) bool {
	return l.Revoked || secret != l.Secret && secret != l.Code
}

// linkOf finds a reference's link: a guest's in any letter case, and any other as it was written.
func (m *Match) linkOf(reference string) *link {
	return cmp.Or(m.guest(reference), m.linkByReference[reference])
}

func newLink(uses int, by Role, env domain.Env) *LinkMade {
	return &LinkMade{Link: env.NewID(), Uses: uses, By: by, Secret: domain.NewCode(env.Rand, secretLength)}
}

func newJoinAll(by Role, env domain.Env) *LinkMade {
	l := newLink(0, by, env)
	l.Code = domain.NewCode(env.Rand, CodeLength)
	return l
}

func (m *Match) reissueLinks(c ReissueLinks, by Role, env domain.Env) ([]domain.Event, error) {
	if len(c.References) == 0 {
		return nil, domain.BadField("reference", "is needed to reissue a link")
	}
	made, err := m.makeLinks(MakeLinks{Uses: c.Uses, References: c.References}, true, by, env)
	var revoked []domain.Event
	for i, event := range made {
		l := event.(*LinkMade)
		if old := m.linkOf(l.Reference); old != nil && old.Guest {
			made[i] = &GuestReissued{Link: old.Link, By: by, Secret: l.Secret}
		} else if old != nil && !old.Revoked {
			revoked = append(revoked, &LinkRevoked{Link: old.Link, By: by})
		}
	}
	return append(revoked, made...), err
}

// makeLinks passes over the references that have a link, unless anew is set.
func (m *Match) makeLinks(c MakeLinks, anew bool, by Role, env domain.Env) ([]domain.Event, error) {
	if err := m.checkJoinable(env.Now); err != nil {
		return nil, err
	}
	switch {
	case c.Uses < 0 || c.Uses > maxLinkUses:
		return nil, domain.BadField("uses", "must be from 1 to %d, or 0 for no limit", maxLinkUses)
	case len(c.References) > maxLinksAtOnce:
		return nil, domain.BadField("references", "has %d entries; the most at once is %d", len(c.References), maxLinksAtOnce)
	case len(c.References) == 0 && (c.Count < 1 || c.Count > maxLinksAtOnce):
		return nil, domain.BadField("count", "must be from 1 to %d", maxLinksAtOnce)
	}
	references, err := m.referencesToLink(c, anew)
	if err != nil {
		return nil, err
	}
	if err := m.checkLinkLimit(len(references)); err != nil {
		return nil, err
	}
	events := make([]domain.Event, len(references))
	for i, reference := range references {
		l := newLink(c.Uses, by, env)
		l.Reference, events[i] = reference, l
	}
	return events, nil
}

// referencesToLink has one entry for each link to make: an empty one for a
// link without a reference.
func (m *Match) referencesToLink(c MakeLinks, anew bool) ([]string, error) {
	if len(c.References) == 0 {
		return make([]string, c.Count), nil
	}
	var unused []string
	seen := map[string]bool{}
	for i, text := range c.References {
		reference, err := cleanReference(text)
		if err != nil && len(c.References) > 1 {
			return nil, domain.BadField("references", "has a fault in entry %d, %.40q: the %s", i+1, text, err)
		} else if err != nil {
			return nil, err
		}
		if !seen[reference] && (anew || m.linkOf(reference) == nil) {
			unused = append(unused, reference)
		}
		seen[reference] = true
	}
	return unused, nil
}

// cleanReference tidies a host's own label for a link, or refuses it.
func cleanReference(text string) (string, error) {
	if strings.Contains(strings.TrimSpace(text), "\t") {
		return "", domain.BadField("reference", "has several columns; paste only the one that tells the tickets apart")
	}
	return domain.RequiredLine("reference", text, maxReferenceLength)
}

func (m *Match) checkLinkLimit(count int) error {
	if made := len(m.links) - len(m.entry.guests); made+count > maxLinks {
		return domain.Refuse(domain.Conflict, "a match can have %d links, and this one has %d", maxLinks, made)
	}
	return nil
}

func (m *Match) findLink(id string) (*link, error) {
	if l := m.linkByID[id]; l != nil {
		return l, nil
	}
	return nil, domain.Refuse(domain.NotFound, "linkId names no link of this match")
}

func (m *Match) revokeLink(c RevokeLink, by Role, env domain.Env) ([]domain.Event, error) {
	l, err := m.findLink(c.Link)
	if err != nil {
		return nil, err
	}
	return eventUnless(l.Revoked, &LinkRevoked{Link: l.Link, By: by}), m.checkJoinable(env.Now)
}

func (m *Match) replaceCode(by Role, env domain.Env) ([]domain.Event, error) {
	if err := m.checkJoinable(env.Now); err != nil {
		return nil, err
	}
	revoked := eventUnless(m.joinAll.Revoked, &LinkRevoked{Link: m.joinAll.Link, By: by})
	return append(revoked, newJoinAll(by, env)), m.checkLinkLimit(1)
}
