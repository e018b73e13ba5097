package room

import (
	"errors"
	"slices"

	"parlor/domain"
)

// matches is what a room knows of its matches without reading them. They are numbered from 1.
type matches struct {
	list    []matchRecord
	numbers map[string]int // by id
}

type matchRecord struct {
	id string
	// settings are the room's as the match opened.
	settings  Settings
	erased    bool
	hasResult bool
}

// count is also the number of the latest match.
func (m *matches) count() int { return len(m.list) }

func (m *matches) at(number int) *matchRecord { return &m.list[number-1] }

func (m *matches) add(id string, settings Settings) {
	m.list = append(m.list, matchRecord{id: id, settings: settings})
	m.numbers[id] = m.count()
}

// Latest is the id of the room's latest match.
func (r *Room) Latest() string { return r.matches.at(r.matches.count()).id }

// Matches lists the ids of the room's matches, newest first.
func (r *Room) Matches() []string {
	ids := make([]string, 0, r.matches.count())
	for _, m := range slices.Backward(r.matches.list) {
		ids = append(ids, m.id)
	}
	return ids
}

// Closed reports whether the latest match is erased, and the room's own texts with it.
func (r *Room) Closed() bool {
	return r.matches.count() > 0 && r.matches.at(r.matches.count()).erased
}

var errClosed = domain.Refuse(domain.Gone, "refusal.gameErased")

// Opening is what a match starts from.
type Opening struct {
	// Number counts the room's matches from 1, and Previous is the id of the one before.
	Number   int
	Previous string
	// Roster has those who were in the room, in order of coming in.
	Roster   []Entrant
	Settings Settings
}

// Entrant is someone who has a seat as a match opens.
type Entrant struct {
	ID  string
	Bot bool
}

// Opening is what one of the room's matches started from. It never changes.
// For any other id it is the opening of a first match.
func (r *Room) Opening(match string) Opening {
	number := r.matches.numbers[match]
	if number == 0 {
		return Opening{Number: 1, Settings: r.settings}
	}
	opening := Opening{Number: number, Settings: r.matches.at(number).settings}
	if number > 1 {
		opening.Previous = r.matches.at(number - 1).id
		opening.Roster = r.people.roster(number)
	}
	return opening
}

// OpeningAfter is what the rematch would start from once this event is applied.
func (r *Room) OpeningAfter(e *RematchMade) Opening {
	number := r.matches.count() + 1
	roster := r.people.roster(number)
	if e.WithoutBots {
		roster = slices.DeleteFunc(roster, func(entrant Entrant) bool { return entrant.Bot })
	}
	return Opening{Number: number, Previous: r.Latest(), Roster: roster, Settings: e.after(r.settings)}
}

// Setup is what a new room needs.
type Setup struct {
	HostKey domain.Key
	// Language is a BCP 47 tag, or empty for English.
	Language string
	// CleanNames applies the built-in list of offensive words from the start.
	CleanNames   bool
	OnePrizeEach bool
	// Trusted is set if the operator creates the room.
	Trusted bool
	// Trial is set for a room in which a visitor tries the game.
	Trial *Trial
}

// Open returns the events of a new room, around the one that creates its first match.
func Open(setup Setup, created domain.Event, env domain.Env) ([]domain.Event, error) {
	language, err := cleanLanguage(setup.Language)
	if err != nil {
		return nil, err
	}
	opened := &Opened{
		HostKey:      setup.HostKey,
		Language:     language,
		OnePrizeEach: setup.OnePrizeEach,
		Trusted:      setup.Trusted,
		ScreenSecret: domain.NewCode(env.Rand, secretLength),
	}
	joinAll := newJoinAll(ByHost, env)
	events := []domain.Event{opened, created, joinAll}
	if setup.CleanNames {
		events = append(events, &NamesRuled{Clean: true, By: ByHost})
	}
	if setup.Trial != nil {
		events = append(events, setup.Trial.joins(joinAll, env)...)
	}
	return events, nil
}

// Opened is the first event of every room. Its first match follows.
type Opened struct {
	HostKey domain.Key `json:"hostKey,omitempty"`
	// Language is empty for English.
	Language     string `json:"language,omitempty"`
	OnePrizeEach bool   `json:"onePrizeEach,omitempty"`
	// Trusted lets the room hold more people.
	Trusted      bool   `json:"trusted,omitempty"`
	ScreenSecret string `json:"-"`
}

func (*Opened) EventType() string { return "RoomOpened" }
func (e *Opened) Disclosed() Event {
	return &Opened{Language: e.Language, OnePrizeEach: e.OnePrizeEach}
}
func (*Opened) audit(*Room) error { return nil }

func (e *Opened) Vault() (string, map[string]*string) {
	return ownSubject, map[string]*string{"screenSecret": &e.ScreenSecret}
}

func (e *Opened) apply(r *Room) {
	r.matches.add(r.id, r.settings)
	r.trusted = e.Trusted
	r.keys.host = e.HostKey
	r.setScreenSecret(e.ScreenSecret)
}

// CheckRematch refuses a room that can have no further match.
func (r *Room) CheckRematch() error {
	switch {
	case r.Closed():
		return errClosed
	case r.matches.count() >= MaxMatches:
		return domain.Refuse(domain.Gone, "refusal.tooManyMatches", "Most", MaxMatches)
	}
	return nil
}

// RematchMade names the room's next match, in which everyone who is in the room has a seat.
type RematchMade struct {
	Next string `json:"next"`
	By   Role   `json:"by"`
	// WithoutBots sends the bots away first.
	WithoutBots bool `json:"withoutBots,omitempty"`
	// OnePrizeEach, if set, is the room's rule from the next match on.
	OnePrizeEach *bool `json:"onePrizeEach,omitempty"`
	// Plan is a checksum of what was asked of the next match, if anything was.
	Plan uint16 `json:"plan,omitempty"`
}

// after is the room's settings as the next match opens.
func (e *RematchMade) after(settings Settings) Settings {
	if e.OnePrizeEach != nil {
		settings.OnePrizeEach = *e.OnePrizeEach
	}
	return settings
}

func (*RematchMade) EventType() string  { return "RematchMade" }
func (e *RematchMade) Disclosed() Event { return e }

func (e *RematchMade) apply(r *Room) {
	if e.WithoutBots {
		for _, bot := range slices.Clone(r.people.bots) {
			r.endStay(bot, Left)
		}
	}
	r.settings = e.after(r.settings)
	r.matches.add(e.Next, r.settings)
}

func (e *RematchMade) audit(r *Room) error {
	if r.matches.numbers[e.Next] != 0 {
		return errors.New("the rematch is one of the room's earlier matches")
	}
	return r.CheckRematch()
}
