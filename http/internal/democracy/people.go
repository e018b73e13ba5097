package democracy

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/democracy/insight"
)

// maxNamed is how many people one list names. The rest are counted.
const maxNamed = 100

var catalog = engine.NewCatalog(democracy.Kind)

// people is who plays this season. It tells nothing of the open day's votes.
type people struct {
	_ struct{} `schema:"DemocracyPeople"`

	Season   int      `json:"season"`
	Teams    [2]squad `json:"teams"`
	CalledIt nameList `json:"calledIt" doc:"Those who voted for the winning shape on the day that closed last"`

	// viewer is the member who asks, if one does.
	viewer person
}

type squad struct {
	ID string `json:"id"`
	nameList
}

type nameList struct {
	Members []person `json:"members" doc:"Up to 100, the biggest spenders first. A member who belongs on the list is among them."`
	More    int      `json:"more" doc:"How many are left out"`
}

type person struct {
	account  string
	Username string `json:"username"`
	spending
}

// spending is what someone has spent for one team.
type spending struct {
	Boosted   int `json:"boosted" doc:"Points spent this season, for the team that they are on"`
	Sabotaged int `json:"sabotaged"`
}

func (s spending) total() int { return s.Boosted + s.Sabotaged }

type spender struct {
	account string
	team    string
}

// ledger follows the running season's stream, and adds up who spent what.
type ledger struct {
	mu      sync.Mutex
	season  int
	version int64
	spent   map[spender]spending
	// people has no usernames, and is nil once a close or a change of the teams has outdated it.
	people *people
	// calledIt has all who belong on people's list of that name.
	calledIt map[string]bool
}

// read takes the viewer's account, or "" for someone who is no member.
func (l *ledger) read(ctx context.Context, e *engine.Engine, view democracy.View, account string) (people, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.season != view.Season {
		l.season = view.Season
		l.version = 0
		l.spent = map[spender]spending{}
		l.people = nil
	}
	if err := l.catchUp(ctx, e); err != nil {
		return people{}, err
	}
	if l.people == nil {
		roster, err := readRoster(ctx, e, l.season)
		if err != nil {
			return people{}, err
		}
		l.people = l.group(roster, view.Teams)
	}
	all := *l.people
	if view.You != nil {
		all.viewer = person{account: account, spending: l.spent[spender{account: account, team: view.You.Team}]}
	}
	return all, nil
}

func readRoster(ctx context.Context, e *engine.Engine, season int) ([]democracy.Colleague, error) {
	return engine.Read(ctx, e, engine.ID(democracy.StreamID(season)), func(game *democracy.Game, _ time.Time) ([]democracy.Colleague, error) {
		return game.Roster(), nil
	})
}

func (l *ledger) catchUp(ctx context.Context, e *engine.Engine) error {
	for rec, err := range e.Log().Events(ctx, democracy.StreamID(l.season), l.version+1) {
		if err != nil {
			return err
		}
		switch rec.Type {
		case new(democracy.PointsSpent).EventType():
			event, err := catalog.Decode(democracy.Kind.Name, rec)
			if err != nil {
				return err
			}
			l.add(event.(*democracy.PointsSpent))
		case new(democracy.VoteCast).EventType(), new(democracy.AccoladeEarned).EventType(), new(democracy.SeasonAcknowledged).EventType():
		default:
			l.people = nil
		}
		l.version = rec.Version
	}
	return nil
}

func (l *ledger) add(e *democracy.PointsSpent) {
	key := spender{account: e.Account, team: e.Team}
	spent := l.spent[key]
	if e.Action == democracy.Boost {
		spent.Boosted += e.Points
	} else {
		spent.Sabotaged += e.Points
	}
	l.spent[key] = spent
	if l.people == nil {
		return
	}
	p := person{account: e.Account, spending: spent}
	for i, team := range l.people.Teams {
		if team.ID == e.Team {
			l.people.Teams[i].nameList = team.raising(p)
		}
	}
	if l.calledIt[e.Account] {
		l.people.CalledIt = l.people.CalledIt.raising(p)
	}
}

func (l *ledger) group(roster []democracy.Colleague, teams [2]democracy.Team) *people {
	byTeam := map[string][]person{}
	calledIt := []person{}
	l.calledIt = map[string]bool{}
	for _, c := range roster {
		p := person{account: c.Account, spending: l.spent[spender{account: c.Account, team: c.Team}]}
		byTeam[c.Team] = append(byTeam[c.Team], p)
		if c.CalledIt {
			calledIt = append(calledIt, p)
			l.calledIt[c.Account] = true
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
	named := insight.Top(members, maxNamed, func(a, b person) int { return cmp.Or(b.total()-a.total(), cmp.Compare(a.account, b.account)) })
	return nameList{Members: named, More: len(members) - len(named)}
}

// raising returns the list after someone who belongs on it has spent more.
func (l nameList) raising(p person) nameList {
	others := slices.DeleteFunc(slices.Clone(l.Members), func(named person) bool { return named.account == p.account })
	l.Members = shortList(append(others, p)).Members
	return l
}

// including returns the list with someone who belongs on it, in place of its last if it has no room.
func (l nameList) including(p person) nameList {
	if l.More > 0 && !slices.ContainsFunc(l.Members, func(named person) bool { return named.account == p.account }) {
		l.Members = append(slices.Clone(l.Members[:len(l.Members)-1]), p)
	}
	return l
}

// readPeople looks the usernames up for each request, so that a deleted one is in no cache.
func (s *server) readPeople(c echo.Context, f frame) (*people, error) {
	all, err := s.ledger.read(web.Context(c), s.Engine, f.View, f.accountID())
	if err != nil {
		return nil, err
	}
	if you := f.View.You; you != nil {
		own := &all.Teams[f.side()]
		own.nameList = own.including(all.viewer)
		if you.Yesterday != "" && you.Yesterday == f.View.Yesterday.Winner {
			all.CalledIt = all.CalledIt.including(all.viewer)
		}
	}
	lists := []*nameList{&all.Teams[0].nameList, &all.Teams[1].nameList, &all.CalledIt}
	var ids []string
	for _, list := range lists {
		for _, p := range list.Members {
			ids = append(ids, p.account)
		}
	}
	usernames, err := s.accounts.Usernames(c, ids)
	if err != nil {
		return nil, err
	}
	for _, list := range lists {
		list.Members = withUsernames(list.Members, usernames)
	}
	return &all, nil
}

// withUsernames returns a sorted copy without those whose accounts are deleted.
func withUsernames(members []person, usernames map[string]string) []person {
	named := []person{}
	for _, p := range members {
		p.Username = usernames[p.account]
		if p.Username != "" {
			named = append(named, p)
		}
	}
	slices.SortFunc(named, func(a, b person) int {
		return cmp.Or(b.total()-a.total(), cmp.Compare(domain.SearchKey(a.Username), domain.SearchKey(b.Username)))
	})
	return named
}

// maySeeNames is true for members and the operator.
func (s *server) maySeeNames(c echo.Context, f frame) bool { return f.View.You != nil || s.IsAdmin(c) }

func (s *server) listPeople(c echo.Context) (*people, error) {
	f, err := s.frameOf(c, "")
	if err != nil {
		return nil, err
	}
	if !s.maySeeNames(c, f) {
		return nil, accounts.ErrSignedOut
	}
	return s.readPeople(c, f)
}
