package simulation

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

// hostedRoom is a room as its host and its people know it.
type hostedRoom struct {
	game matchGame
	host string
	// size is how many players the host waits for, and planned how many matches they mean to play.
	size    int
	planned int
	// matches are in the order of play.
	matches []*hostedMatch
	// secret is that of the newest link that many share.
	secret string
	links  []string
	crew   []room.CrewLink
	entry  room.Mode
	// references and subjects are so few that people often come twice.
	references []string
	subjects   []string
	people
}

func (r *hostedRoom) roomID() string { return r.matches[0].id }

func (r *hostedRoom) latest() *hostedMatch { return r.matches[len(r.matches)-1] }

func (r *hostedRoom) viewers() []domain.Viewer {
	viewers := []domain.Viewer{{}, admin, domain.Holder(r.host)}
	for _, p := range r.players {
		viewers = append(viewers, domain.Holder(p.token))
	}
	for _, l := range r.crew {
		viewers = append(viewers, domain.Holder(l.Token))
	}
	return viewers
}

func (w *world) create() {
	setup := match.Setup{Name: "Party", Intro: "Welcome"}
	if w.chance(0.3) {
		setup.StartingTime = w.now.Add(w.upTo(20 * time.Second))
	}
	setup.Room.OnePrizeEach = w.chance(0.5)
	game := pick(w, matchGames...)
	create := game.create(w)
	isTrial := len(w.rooms)%8 == 7
	w.sendOnce(func(token string) engine.Request {
		setup.Room.HostKey = domain.KeyOf(token)
		if isTrial {
			setup.Room.Trial = &room.Trial{Visitor: keysOf(visitorToken(token)), Bots: 4}
		}
		return engine.Request{To: engine.OrNew(game.kind, "match-"+token), Command: create(setup)}
	}, func(token string, events []domain.Event) {
		w.note("", "host", domain.KeyOf(token))
		if isTrial {
			w.note("", "seat", "match-"+token, domain.KeyOf(visitorToken(token)))
		}
		if len(events) > 0 {
			w.openRoom(game, token, events)
		}
	})
}

// visitorToken is that of the one person in a trial.
func visitorToken(host string) string { return "visitor-" + host }

func (w *world) openRoom(game matchGame, host string, events []domain.Event) {
	r := &hostedRoom{
		game:    game,
		host:    host,
		size:    3 + w.rand.IntN(7),
		planned: pick(w, 1, 3, 20),
		entry:   room.EntryOpen,
		people:  newPeople(),
	}
	for range 6 {
		r.references = append(r.references, w.personal("badge"))
		r.subjects = append(r.subjects, w.personal("subject"))
	}
	w.rooms = append(w.rooms, r)
	w.openMatch(r, "match-"+host)
	if id := joinedAs(events); id != "" {
		w.seen["trial"]++
		visitor := &player{id: id}
		r.players = append(r.players, visitor)
		r.giveToken(visitor, visitorToken(host))
	}
	for _, event := range events {
		w.followEvent(r, event)
	}
}

func (w *world) openMatch(r *hostedRoom, id string) {
	t := &hostedMatch{hostedRoom: r, id: id, claimed: map[string]bool{}}
	r.matches = append(r.matches, t)
	w.matches = append(w.matches, t)
	w.matchByID[id] = t
	for _, p := range r.players {
		if p.status == room.In {
			p.matches = append(p.matches, t)
		}
	}
	if len(r.matches) == 6 {
		w.seen["room of many matches"]++
	}
}

// request sends a command about the room by the id of any of its matches, as an old page would.
func (w *world) request(t *hostedMatch, token string, cmd domain.Command) engine.Request {
	to := engine.ID(t.id)
	if _, ok := cmd.(room.Command); ok {
		to = engine.Latest(pick(w, t.matches...).id)
	}
	return engine.Request{To: to, Command: cmd, By: domain.Holder(token)}
}

func (w *world) host(t *hostedMatch, cmd domain.Command) { w.send(w.request(t, t.host, cmd), nil) }

// sendThen goes on once a command has succeeded, unless the world has grown calm by then.
func (w *world) sendThen(request engine.Request, next func()) {
	w.send(request, func(engine.Result) {
		if !w.calm {
			next()
		}
	})
}

// revisit turns to a match that is over, whether its room plays on or has long been left.
func (w *world) revisit() {
	if len(w.rooms) == 0 {
		return
	}
	r := pick(w, w.rooms...)
	if len(w.matches) > 0 && w.chance(0.8) {
		r = pick(w, w.matches...).hostedRoom
	}
	t := pick(w, r.matches...)
	if slices.Contains(w.matches, t) {
		return
	}
	w.inspect(t)
	switch w.rand.IntN(20) {
	case 0:
		w.host(t, room.EraseMatches{Match: t.id})
	case 1:
		w.host(t, room.EraseMatches{})
	case 2:
		w.meddle(t)
	case 3, 4:
		w.changePeople(t)
	case 5:
		w.compareStream(t.id, t.viewers())
	default:
		t.game.afterEnd(w, t)
	}
}
