package admin

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/index"
	"parlor/templates"
)

func (s *Area) peopleRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET /admin/people", Access: web.Admin, Handler: web.Page(s.showPeople)},
		{
			Pattern: "GET /api/people",
			Access:  web.Admin,
			Summary: "Finds people in all rooms, with guests who never joined",
			Description: "Rooms are searched newest first. A page lists at most 100 people and reads about 250,000 of the rooms' events or guests, " +
				"so a search may give a short or empty page that still has `next`.",
			Query:   peopleQuery{},
			Handler: web.Read(s.findPeople).Compressed(),
		},
		{
			Pattern:     "POST /api/people/erase",
			Access:      web.Admin,
			Summary:     "Erases people whom a search has found, each in every match of their room",
			Description: "Each is one commit. After a failure, send the same request again.",
			Handler:     web.Command(s.erasePeople),
		},
	}
}

type peopleQuery struct {
	Q      string `json:"q" jsonschema:"required,maxLength=300" doc:"Part of a name or of a reference"`
	Cursor string `json:"cursor" doc:"The field next of the page before"`
}

func (s *Area) findPeople(c echo.Context) (found index.People, _ error) {
	job := s.NewJob(c, "people")
	job.Large = true
	err := s.Work(c, job, func() (err error) {
		found, err = s.Index.FindPeople(web.Context(c), c.QueryParam("q"), c.QueryParam("cursor"))
		return err
	})
	return found, err
}

// peoplePage is the search, and the form that erases what it has found.
type peoplePage struct {
	peopleQuery
	Found index.People
}

func (s *Area) showPeople(c echo.Context) (templates.Page, error) {
	data := peoplePage{peopleQuery: peopleQuery{Q: c.QueryParam("q"), Cursor: c.QueryParam("cursor")}}
	if data.Q != "" {
		var err error
		data.Found, err = s.findPeople(c)
		if err != nil {
			return templates.Page{}, err
		}
	}
	return templates.Page{
		Title:       "Find a person",
		Body:        templates.Part{Name: "admin-people", Data: data},
		Styles:      []string{"admin/admin.css"},
		Scripts:     []string{"admin/people.js"},
		EnglishOnly: true,
	}, nil
}

type erasePeopleBody struct {
	People []personToErase `json:"people" jsonschema:"required,maxItems=100" doc:"Entries as GET /api/people lists them"`
}

// personToErase has all the fields of a person who was found, so that one can be sent back as it is.
type personToErase struct {
	MatchID    string `json:"matchId" jsonschema:"required"`
	PlayerID   string `json:"playerId"`
	Reference  string `json:"reference" doc:"Counts only without playerId"`
	Name       string `json:"name" doc:"Ignored"`
	ListedName string `json:"listedName" doc:"Ignored"`
	MatchName  string `json:"matchName" doc:"Ignored"`
}

func (s *Area) erasePeople(c echo.Context, body erasePeopleBody) (web.Done, error) {
	if len(body.People) == 0 || len(body.People) > index.MaxPeople {
		return web.Done{}, domain.BadField("people", "api.peopleToErase", "Most", index.MaxPeople)
	}
	defer s.AwaitErasure(c)
	for _, person := range body.People {
		if err := s.erasePerson(c, person); err != nil {
			return web.Done{}, err
		}
	}
	return web.Done{}, nil
}

func (s *Area) erasePerson(c echo.Context, person personToErase) error {
	request := engine.Request{To: engine.Latest(person.MatchID), By: s.Viewer(c)}
	if person.PlayerID != "" {
		request.Command = room.ErasePerson{Player: person.PlayerID}
		return s.Engine.Do(web.Context(c), request).Err
	}
	if person.Reference == "" {
		return domain.BadField("reference", "refusal.empty")
	}
	request.Command = room.EraseGuest{Reference: person.Reference, IfAny: true}
	return s.Engine.Do(web.Context(c), request).Err
}
