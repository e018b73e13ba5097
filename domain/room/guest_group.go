package room

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

const (
	// minGroupedList is the length from which a list's new guests are stored in groups. An event
	// for each would be half of what a long import costs: see BenchmarkImport in e2e/api.
	minGroupedList = 100
	// maxGroup keeps a group's texts short, since erasing one guest rewrites them.
	maxGroup = 250
	// placeMark parts the group's id from the place in it, in the id of a grouped guest's link.
	placeMark = "-"
)

// GuestsListed makes the tickets of a group of new guests, as a LinkMade for each would.
type GuestsListed struct {
	Group string `json:"group"`
	Count int    `json:"count"`
	By    Role   `json:"by"`
	// Tickets has each guest's secret, reference and name, with tabs between them.
	// One text for each guest lets the vault erase them alone.
	Tickets []string `json:"-"`
}

func (*GuestsListed) EventType() string { return "GuestsListed" }

func (e *GuestsListed) Disclosed() Event {
	return &GuestsListed{Group: e.Group, Count: e.Count, By: e.By}
}

func (e *GuestsListed) Vault() (string, map[string]*string) {
	if e.Tickets == nil && e.hasValidCount() {
		e.Tickets = make([]string, e.Count) // The event is being read, and the vault fills these.
	}
	fields := make(map[string]*string, len(e.Tickets))
	for place := range e.Tickets {
		fields[strconv.Itoa(place)] = &e.Tickets[place]
	}
	return e.Group, fields
}

func (e *GuestsListed) hasValidCount() bool { return e.Count > 0 && e.Count <= maxGroup }

// add puts a guest at the end of the group, and returns the id of their link.
func (e *GuestsListed) add(guest Guest, secret string) string {
	e.Tickets = append(e.Tickets, secret+"\t"+guest.Reference+"\t"+guest.Name)
	e.Count++
	return e.linkAt(e.Count - 1)
}

func (e *GuestsListed) linkAt(place int) string { return e.Group + placeMark + strconv.Itoa(place) }

// Links yields the tickets that it makes. An erased one has no texts.
func (e *GuestsListed) Links() iter.Seq[LinkMade] {
	return func(yield func(LinkMade) bool) {
		for place := range min(e.Count, maxGroup) {
			made := LinkMade{Link: e.linkAt(place), Uses: 1, By: e.By, Guest: true}
			if place < len(e.Tickets) {
				var guest string
				made.Secret, guest, _ = strings.Cut(e.Tickets[place], "\t")
				made.Reference, made.Name, _ = strings.Cut(guest, "\t")
			}
			if !yield(made) {
				return
			}
		}
	}
}

func (e *GuestsListed) apply(r *Room) {
	for made := range e.Links() {
		made.apply(r)
	}
}

func (e *GuestsListed) audit(r *Room) error {
	if !e.hasValidCount() {
		return fmt.Errorf("a group has %d guests", e.Count)
	}
	seen := map[string]bool{}
	for made := range e.Links() {
		if err := made.audit(r); err != nil {
			return err
		}
		key := GuestKey(made.Reference)
		if key != "" && seen[key] {
			return errors.New("a group has one guest twice")
		}
		seen[key] = true
	}
	return nil
}

// groupedFields says where the vault has the texts of those links that were made in a group.
func groupedFields(links []string) map[string][]string {
	fields := map[string][]string{}
	for _, id := range links {
		if group, place, isGrouped := strings.Cut(id, placeMark); isGrouped {
			fields[group] = append(fields[group], place)
		}
	}
	return fields
}
