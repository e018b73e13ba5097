package apptest

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// ReplayLine is one event of a history.
type ReplayLine struct {
	Version  int
	Type     string
	At       time.Time
	Data     Obj
	Sentence string
}

// ReplayLines reads a history, and requires that each line is complete.
func (c *Client) ReplayLines(path, token string) []ReplayLine {
	c.T.Helper()
	var lines []ReplayLine
	r := c.Get(path, token).OK()
	for text := range strings.Lines(r.Body) {
		var line ReplayLine
		if err := json.Unmarshal([]byte(text), &line); err != nil || line.Data == nil || line.At.IsZero() || line.Sentence == "" {
			c.T.Fatalf("%s has the line %q: %v", path, text, err)
		}
		lines = append(lines, line)
	}
	if got := r.Header.Get("Content-Type"); got != "application/x-ndjson" {
		c.T.Fatalf("%s is %s", path, got)
	}
	return lines
}

// ReplayEverything is every listing, view and page of a history.
func (c *Client) ReplayEverything(id, token string) Response {
	c.T.Helper()
	all := c.Get("/api/matches/"+id+"/events", token).OK()
	all.Body += c.Get("/replay/"+id, token).OK().Body
	for _, line := range c.ReplayLines("/api/matches/"+id+"/events", token) {
		all.Body += c.Get(fmt.Sprintf("/api/matches/%s/replay?version=%d", id, line.Version), token).OK().Body
		all.Body += c.Get(fmt.Sprintf("/replay/%s?only=moment&version=%d", id, line.Version), token, "Parlor-Fragment", "1").OK().Body
	}
	return all
}
