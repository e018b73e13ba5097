package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

type replayLine struct {
	Version  int
	Type     string
	At       time.Time
	Data     obj
	Sentence string
}

func (c *client) replayLines(path, token string) []replayLine {
	c.t.Helper()
	var lines []replayLine
	r := c.get(path, token).ok()
	for text := range strings.Lines(r.body) {
		var line replayLine
		if err := json.Unmarshal([]byte(text), &line); err != nil || line.Data == nil || line.At.IsZero() || line.Sentence == "" {
			c.t.Fatalf("%s has the line %q: %v", path, text, err)
		}
		lines = append(lines, line)
	}
	if got := r.header.Get("Content-Type"); got != "application/x-ndjson" {
		c.t.Fatalf("%s is %s", path, got)
	}
	return lines
}

// replayEverything is every listing, view and page of a history.
func (c *client) replayEverything(id, token string) response {
	c.t.Helper()
	all := c.get("/api/matches/"+id+"/events", token).ok()
	all.body += c.get("/replay/"+id, token).ok().body
	for _, line := range c.replayLines("/api/matches/"+id+"/events", token) {
		all.body += c.get(fmt.Sprintf("/api/matches/%s/replay?version=%d", id, line.Version), token).ok().body
		all.body += c.get(fmt.Sprintf("/replay/%s?only=moment&version=%d", id, line.Version), token, "Parlor-Fragment", "1").ok().body
	}
	return all
}

// replayedDucks is a finished match in which Ada pressed paper, and then rock.
func (s *server) replayedDucks() (hosted, []seat) {
	s.t.Helper()
	m := s.newMatch(obj{"name": "Friday draw", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/redeem"}}})
	seats := s.join(m, "Ada", "Adam", "<i>Cy</i>", "Di", "Ed")
	s.post(m.api("/practice"), m.Token, nil).ok()
	s.playRound(m, 1, seats, "rock", "rock", "rock", "rock", "paper")
	s.post(m.api("/start"), m.Token, nil).ok()
	s.advance(1200 * time.Millisecond)
	s.playRound(m, 2, seats, "paper", "paper", "paper")
	s.advance(3 * time.Second)
	s.playRound(m, 2, seats, "rock", "", "", "rock")
	s.advance(6 * time.Second)
	s.advance(3 * time.Second)
	s.playRound(m, 3, seats, "", "scissors", "paper")
	s.advance(10 * time.Second)
	s.advance(3 * time.Second)
	s.get(m.api(""), "").ok(`"phase":"finished"`)
	return m, seats
}

// replayedUndercover is a finished match of three, with one clue each and one vote.
func (s *server) replayedUndercover(m hosted, seats []seat) {
	s.t.Helper()
	s.post(m.api("/start"), m.Token, nil).ok()
	for range seats {
		speaker := decode[struct{ Speaker string }](s.get(m.api(""), "")).Speaker
		for _, p := range seats {
			if p.PlayerID == speaker {
				s.post(m.api("/clue"), p.Token, obj{"round": 1, "text": "hint-of-" + p.Name}).ok()
			}
		}
	}
	for i, target := range []int{1, 0, 0} {
		s.post(m.api("/vote"), seats[i].Token, obj{"round": 1, "target": seats[target].PlayerID}).ok()
	}
}

func (s *server) replayedRoom() hosted {
	s.t.Helper()
	return s.newMatch(obj{"name": "Den of spies", "intro": "Bring biscuits", "game": "undercover", "words": obj{"normal": "lighthouse", "undercover": "watchtower"}})
}

func TestReplayRoutes(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m, seats := s.replayedDucks()
	claim := decode[struct{ Code string }](s.post(m.api("/claim"), seats[1].Token, nil))
	lines := s.replayLines(m.api("/events"), m.Token)
	for i, line := range lines {
		if line.Version != i+1 {
			t.Fatalf("line %d has version %d", i+1, line.Version)
		}
	}
	if version := decode[struct{ Version int }](s.get(m.api(""), "")).Version; len(lines) != version || lines[0].Data["name"] != "Friday draw" {
		t.Errorf("%d lines for version %d begin with %+v", len(lines), version, lines[0])
	}
	if some := s.replayLines(m.api("/events?after=3&limit=2"), adminToken); len(some) != 2 || some[0].Version != 4 {
		t.Errorf("after 3 come %+v", some)
	}
	s.get(m.api("/replay"), m.Token).ok(`"phase":"finished"`)
	s.get(m.api("/replay?version=6"), m.Token).ok(`"phase":"lobby"`, `"players":1,`, `"version":6,`)
	s.get(m.api("/story?playerId="+seats[0].PlayerID), m.Token).ok(`"choice":"paper"`, `"afterMs":4200`, "changed to rock")
	s.replayEverything(m.ID, m.Token).ok("&lt;i&gt;Cy").lacks("<i>Cy", m.Code, claim.Code, "example.com/redeem", m.Token, seats[0].Token)

	for _, query := range []string{"/replay?version=0", "/replay?version=999", "/replay?version=x", "/events?after=-1"} {
		s.get(m.api(query), m.Token).is(http.StatusBadRequest, `"field"`)
	}
	s.get(m.api("/story?playerId=x"), m.Token).is(http.StatusNotFound)
	other := s.newMatch(obj{"name": "Another"})
	for _, path := range []string{m.api("/events"), m.api("/replay"), m.api("/story"), "/replay/" + m.ID, "/replay/" + m.ID + "?only=moment"} {
		s.get(path, "").is(http.StatusUnauthorized).lacks("Ada")
		s.get(path, other.Token).is(http.StatusUnauthorized)
		s.get(path, seats[0].Token).is(http.StatusForbidden)
	}
	s.get("/api/matches/democracy-1/events", m.Token).is(http.StatusForbidden)
	for _, id := range []string{"accounts", "operator", "nothing"} {
		s.get("/api/matches/"+id+"/events", adminToken).is(http.StatusNotFound, `"error"`)
	}
}

func TestReplayWithholdsAnOpenRound(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Running"})
	seats := s.join(m, "Ada", "Bob")
	s.post(m.api("/start"), m.Token, nil).ok()
	s.playRound(m, 1, seats, "scissors")
	secret := []string{"chooses scissors", `"choice":"scissors"`, "&#34;choice&#34;", `"seed"`, "Scissors</a>"}
	s.replayEverything(m.ID, adminToken).ok("stays secret until it closes").lacks(secret...)
	s.get("/replay/"+m.ID+"?search=ada", adminToken).ok("Still secret").lacks(secret...)
	s.playRound(m, 1, seats, "", "paper")
	all := s.replayEverything(m.ID, adminToken)
	all.body += s.get("/replay/"+m.ID+"?search=ada", adminToken).body
	all.ok(secret...)
}

// A replay also stops between the events of one command, where no live page ever does.
func TestReplayDrawsEveryStepOfAnUnrulyGame(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.replayedRoom()
	seats := s.join(m, "Ada", "Bob", "Cy", "Di", "Ed", "Flo", "Gil", "Hal")
	host := func(route string, body obj) { s.post(m.api(route), m.Token, body).ok() }
	host("/start", nil)
	speaker := decode[struct{ Speaker string }](s.get(m.api(""), "")).Speaker
	s.post(m.api("/clue"), seats[slices.IndexFunc(seats, func(p seat) bool { return p.PlayerID == speaker })].Token, obj{"round": 1, "text": "tall"}).ok()
	host("/strike", nil)
	host("/pause", nil)
	host("/resume", nil)
	s.join(m, "Late")
	host("/remove", obj{"playerId": seats[7].PlayerID})
	host("/redeal", obj{"words": obj{"normal": "glacier", "undercover": "iceberg"}})
	for decode[struct{ Phase string }](s.get(m.api(""), "")).Phase != "voting" {
		host("/skip", obj{"turn": decode[struct{ Turn int }](s.get(m.api(""), "")).Turn})
	}
	s.post(m.api("/vote"), seats[0].Token, obj{"round": 1, "target": seats[1].PlayerID}).ok()
	secrets := []string{"lighthouse", "watchtower", "glacier", "iceberg", "Ada votes for Bob", "is dealt the undercover word"}
	s.replayEverything(m.ID, m.Token).ok("The host strikes a clue", "The host deals again").lacks(secrets...)
	host("/cancel", nil)
	s.replayEverything(m.ID, adminToken).ok(secrets...)
}

func TestAdminListsGames(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	mine, theirs := s.newMatch(obj{"name": "Mine <b>"}), s.newMatch(obj{"name": "Theirs"})
	s.post(mine.api("/cancel"), mine.Token, nil).ok()
	next := decode[struct{ Next string }](s.post(mine.api("/rematch"), mine.Token, nil)).Next
	cookies := "parlor_host_" + mine.ID + "=" + mine.Token + "; parlor_host_" + theirs.ID + "=" + theirs.ID + ".guess; parlor_host_x=y"
	s.get("/admin", "", "Cookie", cookies).ok("Mine &lt;b&gt;", "/replay/"+mine.ID, "/replay/"+next).lacks("Theirs", "All games", "democracy-1")
	s.get("/admin?search=Theirs", "").ok("Host a game").lacks("Theirs", "Mine")
	s.get("/admin", adminToken).ok("Theirs", "Mine", "/replay/democracy-1")

	s.get("/api/matches", mine.Token).is(http.StatusUnauthorized)
	s.get("/api/matches?search="+theirs.Code, adminToken).ok(`"name":"Theirs"`).lacks("Mine")
	s.get("/api/matches?game=chess", adminToken).is(http.StatusBadRequest, "game must be one of")
	page := decode[struct{ Next string }](s.get("/api/matches?limit=2", adminToken).ok(next, theirs.ID).lacks(mine.ID))
	s.get("/api/matches?limit=2&cursor="+page.Next, adminToken).ok(mine.ID, "democracy-1").lacks(theirs.ID, `"next"`)
}
