package analyst

import (
	"slices"

	"parlor/http/internal/web"
	"parlor/projections/analyst"
)

// Routes are the analysts' API and page, and the operator's for their tokens.
func (s *Area) Routes() []web.Route {
	return slices.Concat(s.statsRoutes(), s.tokenRoutes(), s.pageRoutes())
}

// selectionQuery describes the parameters that Service.Select reads.
type selectionQuery struct {
	Filters map[string]string `json:"filters" doc:"COLUMN=VALUE, which may be repeated for any of several values. The endings __gt, __gte, __lt, __lte and __not compare instead, and __null takes true or false. A row must pass every filter."`
	Cursor  string            `json:"cursor" doc:"From a page of the same table"`
}

type pageQuery struct {
	selectionQuery
	Limit int `json:"limit" jsonschema:"minimum=1,maximum=1000,default=100"`
}

type exportQuery struct {
	selectionQuery
	Limit int `json:"limit" jsonschema:"minimum=1" doc:"Without it every row is sent"`
}

func (s *Area) statsRoutes() []web.Route {
	table := map[string]string{"table": "A table's name, such as matches"}
	page := web.JSON(analyst.Page{})
	page.Description = "A page may be short, or empty, before the last"
	routes := []web.Route{
		{
			Pattern: "GET /api/stats",
			Summary: "The tables of the statistics, and example questions",
			Handler: web.Read(s.listTables).Compressed(),
		},
		{
			Pattern: "POST /api/stats/sql",
			Summary: "Runs one SQLite query on the statistics",
			Description: "It may read the listed tables for 2 seconds. A mistake is 400 with SQLite's own message; so is anything but a " +
				"read, and a query that meets the limit on time, memory or value size. 503 if no turn comes free.",
			Handler: web.Command(s.runSQL).Compressed(),
		},
		{
			Pattern: "GET /api/stats/:table",
			Summary: "A page of a table, in the order of its key",
			Params:  table,
			Query:   pageQuery{},
			Handler: web.Raw(s.readTable, page).Compressed(),
		},
		{
			Pattern: "GET /api/stats/:table.csv",
			Summary: "Streams a table as CSV",
			Description: "The headers Parlor-Position and Parlor-Lag say how far the statistics had got. " +
				"A failure half way breaks the connection.",
			Params:  table,
			Query:   exportQuery{},
			Handler: web.Raw(nil, web.CSV),
		},
		{
			Pattern:     "GET /api/stats/:table.ndjson",
			Summary:     "Streams a table as one JSON object on each line",
			Description: "It has the same headers as the CSV.",
			Params:      table,
			Query:       exportQuery{},
			Handler:     web.Raw(nil, web.File(ndjsonType, "")),
		},
		{
			Pattern: "GET /api/stats.db",
			Summary: "All tables as of one moment, as a SQLite file",
			Handler: web.Raw(s.downloadStats, web.File(sqliteType, "")),
		},
	}
	for i := range routes {
		routes[i].Access = web.Analyst | web.Admin
		routes[i].Guard = s.requireAnalyst
	}
	return routes
}

func (s *Area) tokenRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "GET /api/analysts",
			Access:  web.Admin,
			Summary: "The analyst tokens that are valid, oldest first",
			Handler: web.Read(s.analysts).Compressed(),
		},
		{
			Pattern:     "POST /api/analysts",
			Access:      web.Admin,
			Summary:     "Issues a token that reads the statistics",
			Description: "The token cannot be looked up later.",
			Handler:     web.Command(s.issueAnalyst).Keyed(),
		},
		{
			Pattern: "POST /api/analysts/:id/revoke",
			Access:  web.Admin,
			Summary: "Ends an analyst token, and erases its label",
			Handler: web.Read(s.revokeAnalyst),
		},
	}
}

// pageRoutes have no Access, because each shows a stranger the form to sign in.
func (s *Area) pageRoutes() []web.Route {
	return []web.Route{
		{Pattern: "GET " + analystPath, Handler: web.Raw(s.showQuery)},
		{Pattern: "POST " + analystPath, Handler: web.Raw(s.showQuery)},
		{Pattern: "POST " + analystPath + "/signin", Handler: web.Raw(s.signInAnalystByForm)},
		{Pattern: "POST " + analystPath + "/signout", Handler: web.Raw(s.signOut)},
		{Pattern: "GET " + tokensPath, Handler: web.Raw(s.showTokens)},
		{Pattern: "POST " + tokensPath, Handler: web.Raw(s.issueAnalystByForm)},
	}
}
