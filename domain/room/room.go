// Package room is what lasts from one match to the next: the host's token, the
// crew, the door, the rules for names, the look, and the people.
//
// A room has a stream of its own, which is the parent of its matches' streams. Each
// part of it has a file with its commands, its events, and how each event is folded,
// audited and disclosed.
//
// The words used here:
//
//	key        the hash of a token or a recovery code. A link's key is the GuestKey of its reference.
//	in         said of a person who has joined, and has neither left nor been removed since
//	link       a way in, with a secret. A shared link has many uses.
//	ticket     a link of one use, which belongs to one person, its holder
//	reference  the host's label on a link, such as an email address or a ticket number
//	guest      a ticket that is on the guest list
//	door       all of a room's links
//	arrival    someone who has opened a link, and has not joined by it yet
//	admission  the links that a person came in by
//	stay       the matches from a person's coming in to their going
//	weak       said of evidence that someone else could have shown, such as a typed reference
//	freed      said of a person whom the host has parted from a guest's ticket, as not being that guest
//	crew       moderators and stage hands, who each hold a token from the host
//	closed     said of a room whose latest match is erased
package room

import (
	"errors"
	"strings"
	"time"

	"parlor/domain"
)

const streamPrefix = "room:"

// Kind describes a room's stream to the engine.
var Kind = &domain.ParentKind{
	Name:     "room",
	New:      func(stream string) domain.State { return New(IDOf(stream)) },
	StreamID: StreamID,
	Events: []func() domain.Event{
		domain.Blank[Opened],
		domain.Blank[RematchMade],
		domain.Blank[ResultRecorded],
		domain.Blank[TokenRotated],
		domain.Blank[AccessReset],
		domain.Blank[CrewAdded],
		domain.Blank[CrewRevoked],
		domain.Blank[ReportShared],
		domain.Blank[ReportRevoked],
		domain.Blank[LanguageSet],
		domain.Blank[LobbyLocked],
		domain.Blank[EntrySet],
		domain.Blank[NamesRuled],
		domain.Blank[LookSet],
		domain.Blank[LogoSet],
		domain.Blank[LinkMade],
		domain.Blank[LinkRevoked],
		domain.Blank[GuestsListed],
		domain.Blank[TicketListed],
		domain.Blank[GuestFreed],
		domain.Blank[GuestReissued],
		domain.Blank[GuestsReplaced],
		domain.Blank[PlayerJoined],
		domain.Blank[PlayerRejoined],
		domain.Blank[SeatMoved],
		domain.Blank[TapUndone],
		domain.Blank[PlayerRenamed],
		domain.Blank[PlayersRemoved],
		domain.Blank[PlayerRestored],
		domain.Blank[PeopleErased],
		domain.Blank[MatchesErased],
	},
}

// StreamID is the id of a room's stream. The room's own id is that of its first match.
func StreamID(room string) string { return streamPrefix + room }

// IDOf is the id of the room that has this stream.
func IDOf(stream string) string { return strings.TrimPrefix(stream, streamPrefix) }

// Room is the fold of a room's stream.
type Room struct {
	id       string
	trusted  bool
	keys     roomKeys
	settings Settings
	matches  matches
	people   people
	table    table
	names    nameRegistry
	door     door
	crew     crew
	look     lookEvents

	takenDown bool
}

// New returns a room before its first event.
func New(id string) *Room {
	r := &Room{
		id:       id,
		settings: Settings{Entry: EntryOpen},
		matches:  matches{numbers: map[string]int{}},
		table:    newTable(),
		door:     newDoor(),
		crew:     crew{revoked: map[string]bool{}},
	}
	r.names = nameRegistry{people: &r.people, lastSuffix: map[string]int{}}
	return r
}

// ID is the id of the room, and of its first match.
func (r *Room) ID() string { return r.id }

// Trusted reports whether the operator created the room.
func (r *Room) Trusted() bool { return r.trusted }

// Prepared reports whether the host has given the room guests, tickets or a look.
func (r *Room) Prepared() bool { return r.HasTickets() || r.Look() != Look{} }

// HasTickets reports whether the host has made a ticket, for a guest or not.
func (r *Room) HasTickets() bool { return r.door.hasTickets }

// Event is an event of a room's stream.
type Event interface {
	domain.Event
	// Disclosed is what a replay may show of the event: no key, secret or code.
	Disclosed() Event
	apply(r *Room)
	audit(r *Room) error
}

// Apply implements domain.State. An event that changes only the settings has nothing to do in its own apply.
func (r *Room) Apply(event domain.Event, _ time.Time) {
	r.settings.Apply(event)
	event.(Event).apply(r)
}

// Audit implements domain.State.
func (r *Room) Audit(event domain.Event, _ time.Time) error {
	_, opens := event.(*Opened)
	isFirst := r.matches.count() == 0
	if opens != isFirst {
		return errors.New("a room begins with RoomOpened, and has it once")
	}
	return event.(Event).audit(r)
}

// Command is a command about a room or one of its people.
type Command interface {
	domain.Command
	decide(q request) ([]domain.Event, error)
}

// Current is what a room asks of its latest match before it decides.
type Current interface {
	// CheckJoinable refuses a match that nobody can join any more.
	CheckJoinable(now time.Time) error
	// CheckPlaces refuses a match that has no place for so many more players.
	CheckPlaces(more int) error
	// CheckInLobby refuses a match that has started or is over.
	CheckInLobby() error
	Started() bool
	Ending() string
	// TakesSeats reports whether comings and goings still show in the match.
	TakesSeats() bool
	// CameLate reports whether a player took their seat after the start.
	CameLate(player string) bool
	// HasTexts reports whether the match holds anything that a player wrote.
	HasTexts(player string) bool
}

// request is all that a command is decided on: the room, its latest match, and who asks when.
type request struct {
	*Room
	domain.Env
	match Current
}

// Decide turns a command into events, or refuses it. It changes nothing.
func (r *Room) Decide(cmd Command, match Current, env domain.Env) ([]domain.Event, error) {
	return cmd.decide(request{Room: r, Env: env, match: match})
}

// hostWhileJoinable refuses everyone but the host and the admin, and them too
// once nobody can join any more.
func (q request) hostWhileJoinable() (Role, error) {
	host, err := q.AsHost(q.By)
	if err != nil {
		return "", err
	}
	if err := q.match.CheckJoinable(q.Now); err != nil {
		return "", err
	}
	return host.Role, nil
}

// moderatorWhileJoinable is hostWhileJoinable for a command that a moderator may send too.
func (q request) moderatorWhileJoinable() (Role, error) {
	moderator, err := q.AsModerator(q.By)
	if err != nil {
		return "", err
	}
	if err := q.match.CheckJoinable(q.Now); err != nil {
		return "", err
	}
	return moderator.Role, nil
}

func emit(events ...domain.Event) ([]domain.Event, error) { return events, nil }
