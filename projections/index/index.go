// Package index lists and searches the matches, seasons and people of a log. It keeps
// no table of its own, so an erased name is gone from it with the commit.
package index

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections"
)

// The limits of a search.
const (
	defaultPageSize = 25
	maxPageSize     = 200
	// MaxSearchLength is in characters, and leaves room for a pasted link.
	MaxSearchLength = 300
	// maxScanned is how many games one page looks through. If that does not
	// fill the page, its cursor goes on from there.
	maxScanned = 20_000
)

// Open is the state of a game that has not ended.
const Open = "open"

var states = []string{Open, match.Finished, match.Cancelled}

// Entry is one match or season.
type Entry struct {
	ID   string `json:"id"`
	Game string `json:"game"`
	Name string `json:"name"`
	// State is open, finished or cancelled.
	State    string    `json:"state" jsonschema:"enum=open,enum=finished,enum=cancelled"`
	OpenedAt time.Time `json:"openedAt"`
	EndedAt  time.Time `json:"endedAt,omitzero"`
	Events   int64     `json:"events"`
	Erased   bool      `json:"erased,omitempty"`
}

// Query asks for one page. An empty field chooses everything.
type Query struct {
	// Search is part of a name, an id, a link that holds an id, or a join code.
	Search string
	Game   string
	State  string
	Cursor string
	Limit  int
}

// Page is some entries, newest first. Next is the cursor of the page after it.
type Page struct {
	Games []Entry `json:"games" jsonschema:"required"`
	Next  string  `json:"next,omitempty"`
}

// Index reads the listings of some games from a log.
type Index struct {
	log     *eventstore.Reader
	games   projections.Games
	catalog *engine.Catalog
}

// New returns the index of a log.
func New(log *eventstore.Reader, games projections.Games) *Index {
	return &Index{log: log, games: games, catalog: games.Catalog()}
}

// List answers a query.
func (x *Index) List(ctx context.Context, q Query) (Page, error) {
	return x.list(ctx, q, maxScanned)
}

func (x *Index) list(ctx context.Context, q Query, mostScanned int) (Page, error) {
	page := Page{Games: []Entry{}}
	filter, err := q.clean(x.games.Names())
	if err != nil {
		return Page{}, err
	}
	named, err := x.lookUp(ctx, filter, q.Search)
	if err != nil {
		return Page{}, err
	}
	// A game found by its id or join code comes first on the first page, however old it is.
	if named.ID != "" && q.Cursor == "" {
		page.Games = append(page.Games, named)
	}
	part := domain.Fold(q.Search)
	scanned := 0
	for l, err := range x.log.Matching(ctx, filter) {
		if err != nil {
			return Page{}, err
		}
		entry := x.entryOf(l)
		wanted := entry.ID != named.ID && !isTrial(l) && strings.Contains(domain.Fold(entry.Name), part)
		scanned++
		if scanned > mostScanned || wanted && len(page.Games) == q.Limit {
			page.Next = strconv.FormatInt(l.Number+1, 10)
			break
		}
		if wanted {
			page.Games = append(page.Games, entry)
		}
	}
	return page, nil
}

// isTrial reports whether a visitor was only trying the game. Such a match is found by its id alone.
func isTrial(l eventstore.Listing) bool {
	var created match.MatchCreated
	return json.Unmarshal(l.Opening, &created) == nil && created.Trial
}

// clean tidies the query, and returns the part of it that SQLite can answer.
func (q *Query) clean(gameNames []string) (f eventstore.Filter, err error) {
	q.Search, err = domain.CleanLine("search", q.Search, MaxSearchLength)
	if err != nil {
		return eventstore.Filter{}, err
	}
	if q.Limit == 0 {
		q.Limit = defaultPageSize
	} else if q.Limit < 0 || q.Limit > maxPageSize {
		return eventstore.Filter{}, domain.BadField("limit", "api.range", "Most", maxPageSize)
	}
	if q.Cursor != "" {
		f.Below, err = strconv.ParseInt(q.Cursor, 10, 64)
		if err != nil || f.Below < 1 {
			return eventstore.Filter{}, domain.BadField("cursor", "api.badCursor")
		}
	}
	f.TextsOf = match.DetailsSubject
	f.Kinds, err = choose("game", q.Game, gameNames)
	if err != nil {
		return eventstore.Filter{}, err
	}
	f.Endings, err = choose("state", q.State, states)
	if err != nil {
		return eventstore.Filter{}, err
	}
	if f.Endings[0] == Open {
		f.Endings[0] = ""
	}
	return f, nil
}

func choose(field, typed string, all []string) ([]string, error) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	switch {
	case typed == "":
		return slices.Clone(all), nil
	case slices.Contains(all, typed):
		return []string{typed}, nil
	}
	return nil, domain.BadField(field, "api.notOneOf", "Choices", strings.Join(all, ", "))
}

// lookUp finds the game whose id or join code is in the search, if there is one.
func (x *Index) lookUp(ctx context.Context, f eventstore.Filter, search string) (Entry, error) {
	const idLength = 26
	ids := []string{strings.ToLower(search)}
	for _, part := range strings.FieldsFunc(search, func(r rune) bool { return strings.ContainsRune("/?#=&. ", r) }) {
		if len(part) == idLength {
			ids = append(ids, strings.ToUpper(part))
		}
	}
	if id, err := x.latestWithCode(ctx, search); err == nil {
		ids = append(ids, id)
	} else if !errors.Is(err, eventstore.ErrNotFound) {
		return Entry{}, err
	}
	f.Below = 0
	for _, id := range ids {
		if id == "" {
			continue
		}
		f.ID = id
		for l, err := range x.log.Matching(ctx, f) {
			if err != nil {
				return Entry{}, err
			}
			return x.entryOf(l), nil
		}
	}
	return Entry{}, nil
}

// latestWithCode returns the id of the latest match in the room that has a join code.
func (x *Index) latestWithCode(ctx context.Context, typed string) (string, error) {
	parent, err := x.log.Resolve(ctx, room.CodeAlias(domain.CleanCode(typed)))
	if err != nil {
		return "", err
	}
	family, err := x.log.Newest(ctx, parent)
	if err != nil {
		return "", err
	}
	return family.Latest().ID, nil
}

// Get describes one match or season.
func (x *Index) Get(ctx context.Context, id string) (Entry, error) {
	if id != "" {
		for l, err := range x.log.Matching(ctx, eventstore.Filter{ID: id, Kinds: x.games.Names(), TextsOf: match.DetailsSubject}) {
			if err != nil {
				return Entry{}, err
			}
			return x.entryOf(l), nil
		}
	}
	return Entry{}, fmt.Errorf("game %q is %w", id, eventstore.ErrNotFound)
}

// Unerased yields the matches that ended before a time and still have their texts.
func (x *Index) Unerased(ctx context.Context, before time.Time) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		filter := eventstore.Filter{Kinds: x.games.MatchNames(), EndedBefore: before}
		for l, err := range x.log.Matching(ctx, filter) {
			if (err != nil || l.Texts != nil) && !yield(l.ID, err) {
				return
			}
		}
	}
}

func (x *Index) entryOf(l eventstore.Listing) Entry {
	e := Entry{ID: l.ID, Game: l.Kind, State: l.Ending, OpenedAt: l.OpenedAt, EndedAt: l.EndedAt, Events: l.Versions}
	if e.State == "" {
		e.State = Open
	}
	// Every listing comes from a filter on the games' names, so its game is known.
	if game, _ := x.games.Named(l.Kind); game.StreamTitle != nil {
		e.Name = game.StreamTitle(l.ID)
		return e
	}
	var texts struct {
		Name string `json:"name"`
	}
	_ = json.Unmarshal(l.Texts, &texts) // Without a name it is listed as erased, and verify reports any damage.
	e.Name = texts.Name
	if e.Name == "" {
		e.Name = new(match.Match).Title()
		e.Erased = true
	}
	return e
}
