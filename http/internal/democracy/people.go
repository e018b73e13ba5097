package democracy

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// maxNamed is how many people one list names. The rest are counted.
const maxNamed = 100

var catalog = engine.NewCatalog(democracy.Kind)

// people is who plays this season. It tells nothing of the open day's votes.
type people struct {
	Season   int      `json:"season"`
	Teams    [2]squad `json:"teams"`
	CalledIt nameList `json:"calledIt"`
}

type squad struct {
	ID string `json:"id"`
	nameList
}

type nameList struct {
	Members []person `json:"members"`
	// More counts those left out.
	More int `json:"more"`
}

type person struct {
	account  string
	Username string `json:"username"`
	spending
}

// spending is what someone has spent for one team.
type spending struct {
	Boosted   int `json:"boosted"`
	Sabotaged int `json:"sabotaged"`
}

func (s spending) total() int { return s.Boosted + s.Sabotaged }

// ledger follows the running season's stream, and adds up who spent what.
type ledger struct {
	mu      sync.Mutex
	season  int
	version int64
	spent   map[[2]string]spending // by account and team
	// people has no usernames, and is nil once anything but a vote has happened since it was made.
	people *people
}

func (l *ledger) read(ctx context.Context, e *engine.Engine, view democracy.View) (people, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.season != view.Season {
		l.season, l.version, l.spent, l.people = view.Season, 0, map[[2]string]spending{}, nil
	}
	if err := l.catchUp(ctx, e); err != nil {
		return people{}, err
	}
	if l.people == nil {
		var roster []democracy.Colleague
		err := e.Read(ctx, engine.ID(democracy.StreamID(l.season)), func(game domain.Aggregate, _ time.Time) error {
			roster = game.(*democracy.Game).Roster()
			return nil
		})
		if err != nil {
			return people{}, err
		}
		l.people = l.group(roster, view.Teams)
	}
	return *l.people, nil
}

func (l *ledger) catchUp(ctx context.Context, e *engine.Engine) error {
	for rec, err := range e.Log().Events(ctx, democracy.StreamID(l.season), l.version+1) {
		if err != nil {
			return err
		}
		if rec.Type == new(democracy.PointsSpent).EventType() {
			event, err := catalog.Decode(democracy.Kind.Name, rec)
			if err != nil {
				return err
			}
			l.add(event.(*democracy.PointsSpent))
		}
		if l.version = rec.Version; rec.Type != new(democracy.VoteCast).EventType() {
			l.people = nil
		}
	}
	return nil
}

func (l *ledger) add(e *democracy.PointsSpent) {
	key := [2]string{e.Account, e.Team}
	spent := l.spent[key]
	if e.Action == democracy.Boost {
		spent.Boosted += e.Points
	} else {
		spent.Sabotaged += e.Points
	}
	l.spent[key] = spent
}

func (l *ledger) group(roster []democracy.Colleague, teams [2]democracy.Team) *people {
	byTeam, calledIt := map[string][]person{}, []person{}
	for _, c := range roster {
		p := person{account: c.Account, spending: l.spent[[2]string{c.Account, c.Team}]}
		byTeam[c.Team] = append(byTeam[c.Team], p)
		if c.CalledIt {
			calledIt = append(calledIt, p)
		}
	}
	all := &people{Season: l.season, CalledIt: shortList(calledIt)}
	for i, team := range teams {
		all.Teams[i] = squad{ID: team.ID, nameList: shortList(byTeam[team.ID])}
	}
	return all
}

// shortList keeps the biggest spenders, and then the longest-standing members.
func shortList(members []person) nameList {
	slices.SortFunc(members, func(a, b person) int { return cmp.Or(b.total()-a.total(), cmp.Compare(a.account, b.account)) })
	named := min(len(members), maxNamed)
	return nameList{Members: slices.Clone(members[:named]), More: len(members) - named}
}

// readPeople looks the usernames up for each request, so that a deleted one is in no cache.
func (s *server) readPeople(c echo.Context, view democracy.View) (*people, error) {
	all, err := s.ledger.read(web.Context(c), s.Engine, view)
	if err != nil {
		return nil, err
	}
	lists := []*nameList{&all.Teams[0].nameList, &all.Teams[1].nameList, &all.CalledIt}
	err = s.accounts.Read(c, func(names *accounts.Game, _ time.Time) {
		for _, list := range lists {
			named := []person{}
			for _, p := range list.Members {
				if p.Username = names.Username(p.account); p.Username != "" {
					named = append(named, p)
				}
			}
			list.Members = named
		}
	})
	for _, list := range lists {
		slices.SortFunc(list.Members, func(a, b person) int {
			return cmp.Or(b.total()-a.total(), cmp.Compare(domain.SearchKey(a.Username), domain.SearchKey(b.Username)))
		})
	}
	return &all, err
}

// maySeeNames is true for members and the operator.
func (s *server) maySeeNames(c echo.Context, f frame) bool { return f.View.You != nil || s.IsAdmin(c) }

func (s *server) sendPeople(c echo.Context, f frame) error {
	if !s.maySeeNames(c, f) {
		return accounts.ErrSignedOut
	}
	all, err := s.readPeople(c, f.View)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, all)
}
