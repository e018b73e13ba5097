package admin

import (
	"fmt"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/prose"
	"parlor/http/config"
	"parlor/http/internal/web"
	"parlor/projections/index"
)

// restartTime is how much free time a safe restart needs before the next match.
const restartTime = 15 * time.Minute

// status is what an operator wants to know before a restart.
type status struct {
	_ struct{} `schema:"Status"`
	config.Installation
	index.Activity
	Streams       int  `json:"streams" jsonschema:"required" doc:"The pages that follow a game on this server, without those on edges"`
	SafeToRestart bool `json:"safeToRestart" jsonschema:"required" doc:"No match is running, and none starts within 15 minutes"`
}

func (s *Area) deskRoutes() []web.Route {
	return []web.Route{{
		Pattern:     "GET /api/status",
		Access:      web.Admin,
		Summary:     "What is being played, what starts soon, and how the server is doing",
		Description: "Each list has at most 100 matches.",
		Handler:     web.Read(s.readStatus).Compressed(),
	}}
}

func (s *Area) readStatus(c echo.Context) (status, error) {
	activity, err := s.Index.Activity(web.Context(c), s.Engine)
	if err != nil {
		return status{}, err
	}
	soon := s.Engine.Now().Add(restartTime)
	startsSoon := len(activity.Upcoming) > 0 && activity.Upcoming[0].StartingTime.Before(soon)
	installation := s.Installation()
	streams := s.Hub.Streams()
	for _, node := range installation.Cluster {
		streams += node.Streams
	}
	return status{
		Installation:  installation,
		Activity:      activity,
		Streams:       streams,
		SafeToRestart: activity.Matches == 0 && !startsSoon,
	}, nil
}

// desk is the status on the operator's page.
type desk struct {
	status
	games web.Games
}

// Verdict says whether to restart, and why.
func (d desk) Verdict() string {
	switch {
	case d.SafeToRestart:
		return "A restart is safe: no match is being played or about to start."
	case d.Matches > 0:
		return fmt.Sprintf("A restart would interrupt %s in %s.", prose.Count(d.Players, "player"), prose.Count(d.Matches, "game"))
	}
	return "Wait with a restart: a match is about to start."
}

// deskList is one of the desk's lists of matches.
type deskList struct {
	ID      string
	Heading string
	Rows    []deskRow
}

type deskRow struct {
	index.Active
	Game web.Game
}

// Crowd says how many are in a match, if that is known.
func (r deskRow) Crowd() string {
	if r.Players == nil {
		return ""
	}
	return prose.Count(*r.Players, "player")
}

// Lists leaves out those that are empty.
func (d desk) Lists() ([]deskList, error) {
	var lists []deskList
	for _, part := range []struct {
		id      string
		heading string
		matches []index.Active
	}{
		{"running", "Being played", d.Running},
		{"upcoming", "Starting soon", d.Upcoming},
		{"waiting", "Lobbies with players", d.Waiting},
	} {
		list := deskList{ID: part.id, Heading: part.heading}
		for _, active := range part.matches {
			game, err := d.games.Named(active.Game)
			if err != nil {
				return nil, err
			}
			list.Rows = append(list.Rows, deskRow{Active: active, Game: game})
		}
		if len(list.Rows) > 0 {
			lists = append(lists, list)
		}
	}
	return lists, nil
}

// StateOf words how a cluster's node is doing.
func (desk) StateOf(node config.Node) string {
	switch {
	case node.Leader:
		return "Leads"
	case !node.Up:
		return "Away"
	}
	return "Follows, " + prose.Count(int(node.Lag), "commit") + " behind"
}

// DiskUse words the log's size and the free space.
func (d desk) DiskUse() string {
	used := "The log takes " + size(d.Disk.LogBytes)
	if d.Disk.FreeBytes == nil {
		return used
	}
	return used + ", and " + size(*d.Disk.FreeBytes) + " are free"
}

func size(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
