package room

import (
	"slices"
	"strings"

	"parlor/domain"
)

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
	// PeopleIn is for pages. It counts those who came by the link and are in.
	PeopleIn int `json:"-"`
}

// View is the link as it stood when it was made.
func (e *LinkMade) View() LinkView {
	return LinkView{ID: e.Link, Secret: e.Secret, Reference: e.Reference, Uses: e.Uses, JoinAll: e.Code != ""}
}

func (l *link) view() LinkView {
	v := l.View()
	v.Used = l.used
	v.PeopleIn = l.people()
	v.Revoked = l.revoked
	return v
}

// Links lists all the links, oldest first.
func (h Host) Links() []LinkView { return h.LinksFrom(0, len(h.room.door.links)) }

// LinksFrom lists up to limit of Links. A link never changes its place in that list.
func (h Host) LinksFrom(offset, limit int) []LinkView {
	links := h.room.door.links
	links = links[min(offset, len(links)):]
	views := make([]LinkView, min(limit, len(links)))
	for i := range views {
		views[i] = links[i].view()
	}
	return views
}

// LinksByID lists the links that have these ids, in their order.
func (h Host) LinksByID(ids []string) []LinkView {
	var views []LinkView
	for _, id := range ids {
		if l := h.room.door.byID[id]; l != nil {
			views = append(views, l.view())
		}
	}
	return views
}

// LinksOf lists the links of some references, in their order.
func (h Host) LinksOf(references []string) []LinkView {
	var views []LinkView
	for _, text := range references {
		reference, err := cleanReference(text)
		if err != nil {
			continue
		}
		if l := h.room.door.linkOf(reference); l != nil {
			views = append(views, l.view())
		}
	}
	return views
}

// FindLinks finds links by their reference, their id or their whole address, newest first.
func (h Host) FindLinks(search string) []LinkView {
	lastSegment := search[strings.LastIndex(search, "/")+1:]
	secret := strings.TrimSpace(lastSegment)
	if l := h.room.door.bySecret[secret]; l != nil {
		return []LinkView{l.view()}
	}
	finder := domain.NewFinder[*link](search)
	for _, l := range slices.Backward(h.room.door.links) {
		finder.Offer(l, l.Link, l.Reference, "")
	}
	var views []LinkView
	for _, l := range finder.Results() {
		views = append(views, l.view())
	}
	return views
}

// JoinAll is the link for everybody, and its short code.
type JoinAll struct {
	Secret string
	Code   string
}

// JoinAll is for the host, the admin and the projector. It is empty for anyone
// else, and while the link is revoked.
func (r *Room) JoinAll(who Who) JoinAll {
	l := r.door.joinAll
	allowed := who.Runs() || who.Screen
	if !allowed || l == nil || l.revoked {
		return JoinAll{}
	}
	return JoinAll{Secret: l.Secret, Code: l.Code}
}
