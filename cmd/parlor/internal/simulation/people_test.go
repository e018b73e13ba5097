package simulation

import (
	"slices"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// people is the simulation's own account of who is who in a room. It follows
// from what each of them showed at the door, and not from whom the room took them for.
type people struct {
	players []*player
	byKey   map[domain.Key]*player
	// tickets are by their reference or their subject.
	tickets  map[string]*ticket
	bySecret map[string]*ticket
	byLink   map[string]*ticket
}

func newPeople() people {
	return people{
		byKey:    map[domain.Key]*player{},
		tickets:  map[string]*ticket{},
		bySecret: map[string]*ticket{},
		byLink:   map[string]*ticket{},
	}
}

// player is one person. Someone who was added by name has no token.
type player struct {
	id      string
	token   string
	name    string
	status  room.Status
	matches []*hostedMatch
	ticket  *ticket
	// freedFrom is the guest that they were last parted from.
	freedFrom *ticket
}

// ticket is a guest, a link of one use or an identity, however often it is reissued.
type ticket struct {
	// label is its reference or its subject, and owner is its name among the record's texts.
	label    string
	owner    string
	signIn   bool
	secret   string
	reissued bool
	holder   *player
	// holders has everyone who has ever had it.
	holders []*player
}

// player returns nil for a bot.
func (all *people) player(id string) *player {
	for _, p := range all.players {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (all *people) giveToken(p *player, token string) {
	delete(all.byKey, domain.KeyOf(p.token))
	p.token = token
	all.byKey[domain.KeyOf(token)] = p
}

// ticketFor returns the ticket of a reference or a subject, and makes one if there is none.
func (w *world) ticketFor(r *hostedRoom, text string) *ticket {
	label := erasable.FindString(text)
	if r.tickets[label] == nil {
		r.tickets[label] = &ticket{label: label, owner: w.unique("ticket")}
		w.noteText(r.tickets[label].owner, label)
	}
	return r.tickets[label]
}

// follow keeps the account up to date with a request that has succeeded.
func (w *world) follow(request engine.Request, result engine.Result, reply string) {
	t := w.matchByID[request.To.ID()]
	if t == nil {
		return
	}
	r := t.hostedRoom
	changed := len(result.Events) > 0
	if _, ok := request.Command.(room.Command); ok && changed && t != r.latest() {
		w.seen["command by an earlier match's id"]++
	}
	switch c := request.Command.(type) {
	case room.Join:
		if changed {
			w.followJoin(r, c, request.By, result, reply)
		}
	case room.RotateToken:
		if changed {
			r.host = reply
		}
	case room.SetEntry:
		r.entry = c.Mode
	case room.FreeGuest:
		w.followFreeing(r.tickets[erasable.FindString(c.Reference)])
	case room.ErasePerson:
		w.seen["person erased"]++
		w.erasePerson(r, r.player(c.Player))
	case room.EraseGuest:
		w.seen["guest erased"]++
		w.eraseHolders(r, r.tickets[erasable.FindString(c.Reference)])
	case room.EraseMatches:
		w.eraseMatches(r, c.Match)
	case match.TakeDown:
		w.seen["room taken down"]++
		w.eraseMatches(r, "")
	}
	for _, event := range result.Events {
		w.followEvent(r, event)
	}
}

// followJoin wants one ticket to be one person, and a browser too until it shows a second ticket.
func (w *world) followJoin(r *hostedRoom, c room.Join, by domain.Viewer, result engine.Result, token string) {
	shown, way := w.ticketShown(r, c)
	var p *player
	for _, key := range by.Keys {
		p = r.byKey[key]
	}
	switch {
	case c.Player != "":
		p = r.player(c.Player)
		shown = nil
		way = "tap"
	case shown != nil && shown.holder != nil:
		p = shown.holder
	case shown != nil && p != nil && p.ticket != nil:
		p = nil
	default:
		way = "token"
	}
	id := joinedAs(result.Events)
	switch {
	case r.player(id) != p:
		w.t.Fatalf("%+v in %s is taken for %s, and is %+v", c, r.roomID(), id, p)
	case p == nil:
		p = &player{id: id}
		r.players = append(r.players, p)
	case p.status == room.In:
		w.seen["move by "+way]++
	default:
		w.seen["return by "+way]++
	}
	r.giveToken(p, token)
	if shown != nil {
		p.ticket = shown
		shown.holder = p
		shown.holders = append(shown.holders, p)
	}
}

// ticketShown returns the ticket that a join brings, if any, and how it was shown.
func (w *world) ticketShown(r *hostedRoom, c room.Join) (*ticket, string) {
	switch opened := r.bySecret[c.Secret]; {
	case opened != nil && opened.reissued:
		return opened, "reissued ticket"
	case opened != nil:
		return opened, "ticket"
	case r.entry == room.EntryGuests && c.Reference != "":
		return w.ticketFor(r, c.Reference), "reference"
	case r.entry == room.EntrySignIn && c.Identity.Subject != "":
		identity := w.ticketFor(r, c.Identity.Subject)
		identity.signIn = true
		return identity, "identity"
	}
	return nil, ""
}

func joinedAs(events []domain.Event) string {
	for _, event := range events {
		switch e := event.(type) {
		case *room.PlayerJoined:
			return e.Player
		case *room.PlayerRejoined:
			return e.Player
		case *room.SeatMoved:
			return e.Player
		}
	}
	return ""
}

func (w *world) followFreeing(guest *ticket) {
	if guest.holder == nil {
		return
	}
	guest.holder.ticket = nil
	guest.holder.freedFrom = guest
	guest.holder = nil
}

// followEvent takes in what only a reply can tell: ids, secrets, the names that were given, and who went.
func (w *world) followEvent(r *hostedRoom, event domain.Event) {
	switch e := event.(type) {
	case *room.RematchMade:
		w.seen[r.game.kind.Name+" rematch"]++
		w.openMatch(r, e.Next)
	case *room.TapUndone:
		p := r.player(e.Player)
		delete(r.byKey, domain.KeyOf(p.token))
		p.token = ""
	case *room.CrewAdded:
		r.crew = append(r.crew, e.Link(r.roomID()))
	case *room.LinkMade:
		w.followLink(r, e)
	case *room.GuestsListed:
		for made := range e.Links() {
			w.followLink(r, &made)
		}
	case *room.TicketListed:
		w.noteText(r.byLink[e.Link].owner, e.Name)
	case *room.GuestsReplaced:
		for _, id := range e.Erased {
			w.eraseTicket(r, r.byLink[id])
		}
	case *room.GuestReissued:
		r.issue(r.byLink[e.Link], e.Secret)
	case *room.PlayerJoined:
		if e.Bot {
			return
		}
		if e.Key == "" {
			r.players = append(r.players, &player{id: e.Player})
		}
		r.arrive(r.player(e.Player))
		w.rename(r.player(e.Player), e.Name)
	case *room.PlayerRejoined:
		r.arrive(r.player(e.Player))
	case *room.PlayerRestored:
		r.arrive(r.player(e.Player))
	case *room.PlayerRenamed:
		w.rename(r.player(e.Player), e.Name)
	case *room.PlayersRemoved:
		w.followRemoval(r, e)
	}
}

func (w *world) followLink(r *hostedRoom, e *room.LinkMade) {
	r.links = append(r.links, e.Link)
	switch {
	case e.SignIn:
	case e.Uses == 1:
		k := w.ticketFor(r, e.Reference)
		r.byLink[e.Link] = k
		r.issue(k, e.Secret)
		w.noteText(k.owner, e.Name)
	default:
		r.secret = e.Secret
	}
}

func (all *people) issue(k *ticket, secret string) {
	k.reissued = k.secret != ""
	k.secret = secret
	all.bySecret[secret] = k
}

func (r *hostedRoom) arrive(p *player) {
	p.status = room.In
	if !slices.Contains(p.matches, r.latest()) {
		p.matches = append(p.matches, r.latest())
	}
}

func (w *world) followRemoval(r *hostedRoom, e *room.PlayersRemoved) {
	for _, id := range e.Players {
		switch p := r.player(id); {
		case p == nil:
		case e.By == room.ByPlayer:
			w.seen["person left"]++
			p.status = room.Left
		default:
			w.seen["person removed"]++
			p.status = room.Removed
		}
	}
}

// rename wants the name that a person had before to be gone.
func (w *world) rename(p *player, name string) {
	w.noteErased(p.id + " name")
	w.noteText(p.id+" name", name)
	p.name = name
}
