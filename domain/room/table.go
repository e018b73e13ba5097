package room

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"sync"

	"parlor/domain"
)

// TopPlaces is how many rows of the table anyone in the room may see, beside their own.
const TopPlaces = 10

// Tally is a person's record in a room.
type Tally struct {
	Played int `json:"played"`
	Wins   int `json:"wins"`
	Prizes int `json:"prizes"`
	Points int `json:"points" doc:"In Ducks the rounds survived, and in Undercover the score"`
}

func (t *Tally) add(gain Tally) {
	t.Played += gain.Played
	t.Wins += gain.Wins
	t.Prizes += gain.Prizes
	t.Points += gain.Points
}

// compareTallies puts the better first. Those who have never played come after all who have.
func compareTallies(a, b Tally) int {
	return cmp.Or(
		cmp.Compare(b.Wins, a.Wins),
		cmp.Compare(b.Points, a.Points),
		cmp.Compare(min(b.Played, 1), min(a.Played, 1)),
	)
}

// Tally is their record in the room's finished matches.
func (p *Person) Tally() Tally { return p.tally }

// table is the order of a room's people.
type table struct {
	// matches counts those that have a result.
	matches int
	// people are in order of joining, without the bots.
	people []*Person
	// ranked returns those who had joined by the latest result, best first. It sorts at its first
	// call, so that reading a room from the log costs no sort for each of its matches.
	ranked func() []*Person
}

func newTable() table { return table{ranked: func() []*Person { return nil }} }

func (t *table) reorder() {
	people := t.people
	t.ranked = sync.OnceValue(func() []*Person {
		return slices.SortedFunc(slices.Values(people), func(a, b *Person) int {
			return cmp.Or(compareTallies(a.tally, b.tally), cmp.Compare(a.Number, b.Number))
		})
	})
}

// at returns the person in a row, from 0. Whoever has joined since the latest result is at the end.
func (t *table) at(row int) *Person {
	if ranked := t.ranked(); row < len(ranked) {
		return ranked[row]
	}
	return t.people[row]
}

func (t *table) rowOf(p *Person) TableRow {
	better := sort.Search(len(t.people), func(row int) bool { return compareTallies(t.at(row).tally, p.tally) >= 0 })
	return TableRow{PlayerID: p.ID, Name: cmp.Or(p.Name(), Placeholder(p.Number)), Place: better + 1, Tally: p.tally}
}

// Table is a part of a room's table, by wins and then points.
type Table struct {
	Matches int        `json:"matches" doc:"How many have finished, without rehearsals"`
	Total   int        `json:"total" doc:"How many rows the caller may see, on all pages"`
	People  []TableRow `json:"people"`
}

// TableRow is one person's record.
type TableRow struct {
	PlayerID string `json:"playerId"`
	Name     string `json:"name"`
	Place    int    `json:"place" doc:"From 1. People who are level share one."`
	Tally
}

// Table returns a page of the room's table. The host and the admin see everyone. Anyone else
// with a token of the room sees the top places of those who have played, and their own row.
func (r *Room) Table(v domain.Viewer, offset, limit int) (Table, error) {
	who := r.Identify(v)
	if !who.Known() {
		return Table{}, ErrNoPlayerToken
	}
	total := len(r.table.people)
	at := r.table.at
	if !who.Runs() {
		shown := r.table.topWith(who.Person)
		total = len(shown)
		at = func(row int) *Person { return shown[row] }
	}
	page := Table{Matches: r.table.matches, Total: total, People: []TableRow{}}
	for row := offset; row < total && len(page.People) < limit; row++ {
		page.People = append(page.People, r.table.rowOf(at(row)))
	}
	return page, nil
}

// topWith lists the top places, and then a person who is not among them, if there is one.
func (t *table) topWith(own *Person) []*Person {
	var shown []*Person
	for row := range min(TopPlaces, len(t.people)) {
		if p := t.at(row); p.tally.Played > 0 {
			shown = append(shown, p)
		}
	}
	if own != nil && !slices.Contains(shown, own) {
		shown = append(shown, own)
	}
	return shown
}

// OnePrizeEach reports whether prizes pass over those who hold one of the room.
func (r *Room) OnePrizeEach() bool { return r.settings.OnePrizeEach }

// ResultRecorded enters a match's result in the table, or a later change to it. With it
// the table follows from the room's stream alone.
type ResultRecorded struct {
	Match string `json:"match"`
	Gains []Gain `json:"gains"`
}

// Gain is added to the tally of each of some people. They are named by their Number,
// which takes a fifth of an id's space in a stream that is read whole.
type Gain struct {
	Tally
	People []int `json:"people"`
}

func (*ResultRecorded) EventType() string  { return "ResultRecorded" }
func (e *ResultRecorded) Disclosed() Event { return e }

func (e *ResultRecorded) apply(r *Room) {
	for _, gain := range e.Gains {
		for _, number := range gain.People {
			r.people.list[number-1].tally.add(gain.Tally)
		}
	}
	if record := r.matches.at(r.matches.numbers[e.Match]); !record.hasResult {
		record.hasResult = true
		r.table.matches++
	}
	r.table.reorder()
}

func (e *ResultRecorded) audit(r *Room) error {
	if r.matches.numbers[e.Match] == 0 {
		return errors.New("the result is of no match of the room")
	}
	for _, gain := range e.Gains {
		if slices.ContainsFunc(gain.People, func(number int) bool { return number < 1 || number > len(r.people.list) }) {
			return errors.New("the result names someone who is not of the room")
		}
	}
	return nil
}
