package index

import (
	"context"
	"fmt"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore"
)

// The limits of a search for people.
const (
	// MaxPeople is how many one page lists.
	MaxPeople = 100
	// maxRoomEvents is how many of the rooms' events one page reads before it stops at the end of a room.
	maxRoomEvents = 250_000
	// roomOverhead is about what it costs to open a room, in events.
	roomOverhead = 25
	// bytesPerEvent is how much text counts as one event. A group of guests has that of very many.
	bytesPerEvent = 100
)

// Person is somebody in one room.
type Person struct {
	_          struct{} `schema:"FoundPerson"`
	MatchID    string   `json:"matchId" jsonschema:"required" doc:"The last match of the room that they were in, or else its latest"`
	MatchName  string   `json:"matchName" jsonschema:"required"`
	PlayerID   string   `json:"playerId,omitempty" doc:"Left out for a guest or a ticket that nobody has joined by"`
	Name       string   `json:"name" jsonschema:"required"`
	ListedName string   `json:"listedName,omitempty" doc:"What the guest list calls someone who has joined"`
	Reference  string   `json:"reference,omitempty"`
}

// People is a page of a search, newest room first. Next is the cursor of the page after it.
type People struct {
	People []Person `json:"people" jsonschema:"required"`
	Next   string   `json:"next,omitempty"`
}

// peopleCursor is where a page begins: in a room, after so many of its people. The zero value is the start.
type peopleCursor struct {
	room int64
	skip int
}

func (c peopleCursor) String() string { return fmt.Sprintf("%d.%d", c.room, c.skip) }

func parsePeopleCursor(text string) (peopleCursor, error) {
	var c peopleCursor
	if text == "" {
		return c, nil
	}
	if _, err := fmt.Sscanf(text, "%d.%d", &c.room, &c.skip); err != nil || c.room < 1 || c.skip < 0 {
		return peopleCursor{}, domain.BadField("cursor", "api.badCursor")
	}
	return c, nil
}

// FindPeople looks for a part of a name or of a reference. It reads one room at a time from the log.
func (x *Index) FindPeople(ctx context.Context, search, cursor string) (People, error) {
	return x.findPeople(ctx, search, cursor, maxRoomEvents)
}

func (x *Index) findPeople(ctx context.Context, search, cursor string, budget int64) (People, error) {
	search, err := domain.CleanLine("q", search, MaxSearchLength)
	if err != nil {
		return People{}, err
	}
	if domain.SearchKey(search) == "" {
		return People{}, domain.BadField("q", "refusal.empty")
	}
	from, err := parsePeopleCursor(cursor)
	if err != nil {
		return People{}, err
	}
	filter := eventstore.Filter{Kinds: []string{room.Kind.Name}}
	if from.room > 0 {
		filter.Below = from.room + 1
	}
	page := People{People: []Person{}}
	for l, err := range x.log.Matching(ctx, filter) {
		if err != nil {
			return People{}, err
		}
		at := peopleCursor{room: l.Number}
		if l.Number == from.room {
			at.skip = from.skip
		}
		if budget <= 0 {
			page.Next = at.String()
			break
		}
		traces, textBytes, err := x.tracesIn(ctx, l.ID, search)
		if err != nil {
			return People{}, err
		}
		budget -= max(l.Versions, textBytes/bytesPerEvent) + roomOverhead
		for ; at.skip < len(traces); at.skip++ {
			if len(page.People) == MaxPeople {
				page.Next = at.String()
				return page, nil
			}
			person, err := x.personOf(ctx, traces[at.skip])
			if err != nil {
				return People{}, err
			}
			page.People = append(page.People, person)
		}
	}
	return page, nil
}

// tracesIn searches one room, and says how much text it has.
func (x *Index) tracesIn(ctx context.Context, stream, search string) (_ []room.Trace, textBytes int64, _ error) {
	// A search may span a person's two names, but a word of it cannot.
	word := slices.MaxFunc(strings.Fields(domain.SearchKey(search)), func(a, b string) int { return len(a) - len(b) })
	// Most rooms lack the word, and their texts alone are read several times as fast as they are folded.
	mayHave := false
	for texts, err := range x.log.Texts(ctx, stream) {
		if err != nil {
			return nil, 0, err
		}
		textBytes += int64(len(texts))
		mayHave = mayHave || hasWord(texts, word)
	}
	if !mayHave {
		return nil, textBytes, nil
	}
	// A room has the id of its first match, whose fold begins by reading the whole room.
	fold, err := x.catalog.Fold(ctx, x.log, room.IDOf(stream))
	if err != nil {
		return nil, 0, err
	}
	return fold.Parent.(*room.Room).Traces(search), textBytes, nil
}

// hasWord reports whether an event's texts have a word of a search's key.
func hasWord(texts []byte, word string) bool {
	tokens := fastjson.NewTokenizer(texts)
	for tokens.Next() {
		if !tokens.IsKey && tokens.Value.String() && strings.Contains(domain.WordKey(string(tokens.String())), word) {
			return true
		}
	}
	return tokens.Err != nil // The fold reports the damage.
}

func (x *Index) personOf(ctx context.Context, trace room.Trace) (Person, error) {
	entry, err := x.Get(ctx, trace.Match)
	if err != nil {
		return Person{}, err
	}
	return Person{
		MatchID:    trace.Match,
		MatchName:  entry.Name,
		PlayerID:   trace.Player,
		Name:       trace.Name,
		ListedName: trace.ListedName,
		Reference:  trace.Reference,
	}, nil
}
