package room_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

// checkOneSeatEach requires one seat a person in every match, and a latest match that agrees with its room.
func checkOneSeatEach(t *testing.T, f *matchtest.Fixture) {
	t.Helper()
	for _, game := range f.Games {
		seen := map[string]bool{}
		players := 0
		for _, seat := range game.Seats {
			if seat.Replaced && !seat.Removed || !seat.Replaced && seen[seat.ID] {
				t.Fatalf("%s has two seats in match %d", seat.Name(), game.Number)
			}
			seen[seat.ID] = !seat.Replaced
			if !seat.Removed {
				players++
			}
		}
		matchtest.Equal(t, "the players", game.Players, players)
	}
	names := map[string]bool{}
	for person := range room.Moderator(f.AsHost()).People() {
		in := person.Status() == room.In
		seat := f.Latest().Seat(person.ID)
		if f.Latest().Ending() == "" && in != (seat != nil && !seat.Removed) {
			t.Fatalf("the room and its match disagree on whether %s is in", person.Name())
		}
		if !in || person.Name() == "" {
			continue
		}
		if names[person.Name()] {
			t.Fatalf("two people are called %s", person.Name())
		}
		names[person.Name()] = true
	}
}

// crowd sends a room random commands, from people who keep their tokens, tickets and identities.
type crowd struct {
	*matchtest.Fixture
	t    *testing.T
	keys []room.Keys
	// holders has the person whom each reference or identity has let in.
	holders map[string]string
}

func pick[T any](c *crowd, choices ...T) T { return choices[c.Rand.IntN(len(choices))] }

func (c *crowd) anyBrowser() domain.Viewer {
	recent := c.keys[max(0, len(c.keys)-8):]
	return domain.Viewer{Keys: []domain.Key{pick(c, recent...).Token}}
}

func (c *crowd) anyReference() string { return pick(c, "a@example.com", "b@example.com", "T-3") }

func (c *crowd) anyName() string { return pick(c, "Ada", "ada", "Ada 2", "Bo", "") }

func (c *crowd) anyPerson() string {
	ids := []string{"nobody"}
	for person := range room.Moderator(c.AsHost()).People() {
		ids = append(ids, person.ID)
	}
	return pick(c, ids...)
}

func (c *crowd) send(by domain.Viewer, cmd domain.Command) []domain.Event {
	decision, err := c.Send(c.Latest(), by, cmd)
	if err != nil && domain.CodeOf(err) == "" {
		c.t.Fatal(err)
	}
	return decision.Events
}

func (c *crowd) join() {
	join := room.Join{Secret: c.Code(), Name: c.anyName(), Keys: c.NewKeys(), Reference: c.anyReference()}
	join.Identity = room.Identity{Issuer: "issuer", Subject: pick(c, "1", "2"), Name: "Cy"}
	proof := map[room.Mode]string{room.EntryGuests: join.Reference, room.EntrySignIn: join.Identity.Subject}[c.Room.Entry()]
	if tickets := c.AsHost().LinksOf([]string{join.Reference}); len(tickets) > 0 && pick(c, false, true) {
		join.Secret = tickets[0].Secret
		proof = join.Reference
	}
	if len(c.send(pick(c, public, c.anyBrowser()), join)) == 0 {
		return
	}
	c.keys = append(c.keys, join.Keys)
	person := c.Room.Identify(domain.Viewer{Keys: []domain.Key{join.Keys.Token}}).Person
	if holder := c.holders[proof]; proof != "" && holder != "" && holder != person.ID {
		c.t.Fatalf("%q has let in a second person", proof)
	}
	c.holders[proof] = person.ID
}

func (c *crowd) anyHostCommand() domain.Command {
	references := []string{c.anyReference()}
	return pick[domain.Command](c,
		match.Start{},
		match.Rematch{},
		match.Rematch{},
		room.Remove{Player: c.anyPerson()},
		room.Restore{Player: c.anyPerson()},
		room.Rename{Player: new(c.anyPerson()), Name: c.anyName()},
		room.MakeLinks{Uses: 1, References: references},
		room.ReissueLinks{Uses: 1, References: references},
		room.AddGuests{Guests: []room.Guest{{Reference: references[0], Name: c.anyName()}}},
		room.SetEntry{Mode: pick(c, room.EntryOpen, room.EntryOpen, room.EntryGuests, room.EntrySignIn)},
		pick[domain.Command](c, match.Cancel{}, room.FillWithBots{Count: 1}, room.RuleNames{Generated: pick(c, false, true)}),
	)
}

// part does what may give a ticket or an identity to someone new.
func (c *crowd) part() {
	cmd := pick[domain.Command](c,
		room.FreeGuest{Reference: c.anyReference()},
		room.EraseGuest{Reference: c.anyReference()},
		room.ErasePerson{Player: c.anyPerson()},
	)
	if len(c.send(host, cmd)) > 0 {
		clear(c.holders)
	}
}

func (c *crowd) step() {
	switch roll := c.Rand.IntN(100); {
	case roll < 30:
		c.join()
	case roll < 43:
		c.send(c.anyBrowser(), room.Leave{})
	case roll < 50:
		c.send(c.anyBrowser(), pick[domain.Command](c, matchtest.Press{}, matchtest.Press{}, room.Rename{Name: c.anyName()}))
	case roll < 54:
		move := room.Recover{Recovery: pick(c, c.keys...).Recovery, Keys: c.NewKeys(), Match: c.ID}
		if len(c.send(c.anyBrowser(), move)) > 0 {
			c.keys = append(c.keys, move.Keys)
		}
	case roll < 58:
		c.part()
	case roll < 59 && len(c.Games) > 1:
		c.send(host, room.EraseMatches{Match: pick(c, c.Room.Matches()[1:]...)})
	default:
		c.send(host, c.anyHostCommand())
	}
}

func TestEveryoneHasOneSeatWhateverHappens(t *testing.T) {
	seeds := uint64(100)
	if testing.Short() {
		seeds = 20
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f := matchtest.New(t, match.Rules{Game: "race", MinPlayers: 2, MaxPlayers: 12, StaysOpen: seed%2 == 0})
			f.Rand = rand.New(rand.NewPCG(seed, 2))
			c := &crowd{Fixture: f, t: t, keys: []room.Keys{f.NewKeys()}, holders: map[string]string{}}
			for range 200 {
				c.step()
				checkOneSeatEach(t, f)
				checkCounts(t, f)
			}
			f.CheckRefold(c.anyBrowser())
			c.send(host, match.Cancel{})
			c.send(host, room.EraseMatches{Match: f.Room.Latest()})
			f.CheckRefold(c.anyBrowser())
			c.send(host, room.EraseMatches{})
			wantEmptyVault(t, f)
		})
	}
}

// checkCounts holds the counts that the room keeps to what they count.
func checkCounts(t *testing.T, f *matchtest.Fixture) {
	t.Helper()
	host := f.AsHost()
	all := host.FindGuests("", "")
	matchtest.Equal(t, "the guests who are in", all.In, len(host.FindGuests("", "in").Found))
	matchtest.Equal(t, "a page of guests", len(host.GuestsFrom(0, room.MaxGuests).Found), len(all.Found))
	page, total := host.OtherLinks("", 0, room.MaxGuests)
	matchtest.Equal(t, "the other links", total, len(page))
	for _, l := range host.Links() {
		decision, err := f.Latest().Decide(room.Remove{Link: l.ID}, f.Env(domain.Viewer{Admin: true}))
		if err != nil {
			t.Fatal(err)
		}
		removed := 0
		for _, event := range decision.Events {
			if e, ok := event.(*room.PlayersRemoved); ok {
				removed += len(e.Players)
			}
		}
		matchtest.Equal(t, "those who came by a link", l.PeopleIn, removed)
	}
}
