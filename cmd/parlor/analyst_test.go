package main

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/projections/stats"
)

type analystToken struct{ ID, Label, Token, URL string }

func (c *client) newAnalyst(label string) analystToken {
	c.t.Helper()
	return decode[analystToken](c.post("/api/analysts", adminToken, obj{"label": label}))
}

func (c *client) analystSQL(token, query string) response {
	c.t.Helper()
	return c.post("/api/stats/sql", token, obj{"sql": query})
}

// analystMatch starts a match of three, whose first round is open.
func (c *client) analystMatch() (hosted, []seat) {
	c.t.Helper()
	m := c.newMatch(obj{"name": "Private Title", "prizes": obj{"1": obj{"name": "Private Prize", "link": "https://example.com/Private"}}})
	seats := c.join(m, "Private Ada", "Private Bob", "Private Cy")
	c.post(m.api("/start"), m.Token, nil).ok()
	return m, seats
}

// analystHistory plays a match to its end, and waits for the statistics.
func (s *server) analystHistory() hosted {
	s.t.Helper()
	m, seats := s.analystMatch()
	s.playRound(m, 1, seats, "paper", "rock", "rock")
	s.statsCatchUp()
	return m
}

func TestAnalystTokensAreIssuedAndRevoked(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.get("/api/analysts", adminToken).ok(`"analysts":[]`)
	s.post("/api/analysts", adminToken, obj{"label": " "}).is(http.StatusBadRequest, "label is empty")
	key := []string{"Idempotency-Key", "a-key-of-22-characters"}
	ada := decode[analystToken](s.post("/api/analysts", adminToken, obj{"label": "Ada"}, key...))
	s.post("/api/analysts", adminToken, obj{"label": "Ada"}, key...).ok(ada.Token)
	bob := s.newAnalyst("Bob")
	m, seats := s.analystMatch()
	s.restart()
	s.get("/api/analysts", adminToken).ok(ada.ID, "Bob").lacks(ada.Token, bob.Token)

	signIn := s.get(ada.URL+"&example=opening", "").is(http.StatusSeeOther)
	cookie, _, _ := strings.Cut(signIn.header.Get("Set-Cookie"), ";")
	if signIn.header.Get("Location") != "/analyst?example=opening" || !strings.Contains(signIn.header.Get("Set-Cookie"), "HttpOnly") {
		t.Errorf("signing in gave %v", signIn.header)
	}
	reads := func(status int, token string, headers ...string) {
		t.Helper()
		for _, path := range []string{"/analyst", "/api/stats", "/api/stats.db", "/api/stats/days", "/api/stats/days.csv", "/api/stats/days.ndjson"} {
			s.get(path, token, headers...).is(status)
		}
		s.post("/api/stats/sql", token, obj{"sql": "SELECT 1"}, headers...).is(status)
		s.post("/analyst", token, "sql=SELECT+1&format=csv", headers...).is(status)
	}
	reads(http.StatusOK, adminToken)
	reads(http.StatusOK, ada.Token)
	reads(http.StatusOK, "", "Cookie", cookie)
	for _, token := range []string{"", "guess", m.Token, seats[0].Token} {
		reads(http.StatusUnauthorized, token)
	}
	s.get("/api/analysts", ada.Token).is(http.StatusUnauthorized).lacks("Bob")
	s.get("/admin/analysts", "", "Cookie", cookie).is(http.StatusUnauthorized).lacks("Bob")
	s.post("/admin/analysts", "", "label=Friend", "Cookie", cookie).is(http.StatusUnauthorized)
	s.post("/api/analysts", ada.Token, obj{"label": "Friend"}).is(http.StatusUnauthorized)
	s.post("/api/analysts/"+bob.ID+"/revoke", ada.Token, nil).is(http.StatusUnauthorized)

	s.post("/api/analysts/unknown/revoke", adminToken, nil).is(http.StatusNotFound)
	for range 2 {
		s.post("/api/analysts/"+ada.ID+"/revoke", adminToken, nil).ok()
	}
	reads(http.StatusUnauthorized, ada.Token)
	reads(http.StatusUnauthorized, "", "Cookie", cookie)
	s.get(ada.URL, "").is(http.StatusUnauthorized, "may have been revoked").lacks(ada.Token)
	reads(http.StatusOK, bob.Token)
	if strings.Contains(s.logs.String(), ada.Token) {
		t.Error("the token is in the server's log")
	}
}

func TestAnalystsReadFinishedMatchesOnly(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	token, finished := s.newAnalyst("Ada").Token, s.analystHistory()
	running, seats := s.analystMatch()
	s.playRound(running, 1, seats, "scissors")
	s.statsCatchUp()
	position := fmt.Sprint(s.app.stats.Status().Position)
	progress := `"position":` + position + `,"lag":0`

	s.get("/api/stats", token).ok(`"name":"matches"`, `"description"`, `"columns":[{"name":"match_no"`, `"examples"`, `"simulated":false`, progress)
	s.analystSQL(token, "SELECT id, choice, count(*) n FROM matches JOIN choices USING (match_no) GROUP BY choice; -- all").ok(
		fmt.Sprintf(`{"columns":["id","choice","n"],"rows":[[%[1]q,"paper",1],[%[1]q,"rock",2]],"truncated":false,%s}`, finished.ID, progress))
	s.analystSQL(token, "SELECT nope FROM matches").is(http.StatusBadRequest, `"message":"no such column: nope"`)

	type page struct {
		Rows [][]any
		Next *string
	}
	first := decode[page](s.get("/api/stats/choices?choice=rock&limit=1", token).ok(progress))
	second := decode[page](s.get("/api/stats/choices?choice=rock&limit=1&cursor="+*first.Next, token))
	if got := fmt.Sprint(first.Rows[0][:4], second.Rows[0][:4], second.Next); got != "[1 1 2 rock] [1 1 3 rock] <nil>" {
		t.Errorf("the pages hold %s", got)
	}
	csv := s.get("/api/stats/choices.csv?survived=true", token).ok("\ufeffmatch_no,round,seat,choice,", "\r\n1,1,1,paper,").lacks("rock")
	if h := csv.header; h.Get("Parlor-Position") != position || !strings.HasPrefix(h.Get("Content-Type"), "text/csv") || !strings.Contains(h.Get("Content-Disposition"), "choices.csv") {
		t.Errorf("the CSV has the headers %v", h)
	}
	s.get("/api/stats/matches.ndjson", token).ok(`{"match_no":1,"id":"` + finished.ID)
	s.get("/api/stats/choices.csv?chioce=rock", token).is(http.StatusBadRequest, "chioce is not a column")
	s.get("/api/stats/choices?choice=100%", token).is(http.StatusBadRequest, "not URL-encoded")
	s.get("/api/stats/choices.xlsx", token).is(http.StatusNotFound, ".csv or .ndjson")
	s.get("/api/stats/events", token).is(http.StatusNotFound, "matches, rounds")

	secrets := []string{"Private", running.ID, finished.Token, finished.Code, token}
	for _, table := range stats.Tables {
		s.get("/api/stats/"+table.Name+".ndjson", token).ok().lacks(append(secrets, `:"scissors"`)...)
	}
	path := filepath.Join(t.TempDir(), "stats.db")
	if err := os.WriteFile(path, []byte(s.get("/api/stats.db", token).ok().lacks(secrets...).body), 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var got string
	if err := db.QueryRow("SELECT id || ' ' || position FROM matches, _checkpoint").Scan(&got); err != nil || got != finished.ID+" "+position {
		t.Errorf("the download holds %q, %v", got, err)
	}
}

func TestAnalystSQLIsRefusedOrStoppedWhileARoundGoesOn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	token := s.newAnalyst("Ada").Token
	s.analystHistory()
	m, seats := s.analystMatch()
	watcher, round, elsewhere := s.stream(m.api("/stream")), 0, t.TempDir()
	playOn := func() {
		round++
		s.playRound(m, round, seats, "rock", "rock", "rock")
		s.advance(3 * time.Second)
		watcher.until(fmt.Sprintf(`"round":%d,`, round+1))
	}
	const endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
	for query, message := range map[string]string{
		"DELETE FROM matches":                         "may only read",
		"UPDATE standings SET rank = 1 RETURNING *":   "may only read",
		"ATTACH '" + s.options.data + "/log.db' AS l": "may only read",
		"PRAGMA query_only = 0":                       "may only read",
		"VACUUM INTO '" + elsewhere + "/copy.db'":     "may only read",
		"SELECT 1; DELETE FROM matches":               "second statement",
		"SELECT randomblob(1000000000)":               "too big",
		"SELECT hex(zeroblob(60000))":                 "too big",
	} {
		s.analystSQL(token, query).is(http.StatusBadRequest, message)
		playOn()
	}
	s.analystSQL(token, endless+"SELECT n FROM r").ok(`[1000]],"truncated":true`)

	// The second has a row at once. Together they take every turn that there is.
	queries := []string{endless + "SELECT count(*) FROM r", endless + "SELECT n FROM r WHERE n = 1"}
	replies, before := make(chan response, len(queries)), round
	var asking sync.WaitGroup
	for _, query := range queries {
		asking.Go(func() {
			reply, err := s.try(http.MethodPost, "/api/stats/sql", token, obj{"sql": query})
			if err != nil {
				t.Error(err)
			}
			replies <- reply
		})
	}
	const mostRounds = 50
	for len(replies) == 0 && round < before+mostRounds {
		playOn()
	}
	if asking.Wait(); t.Failed() {
		return
	}
	for range queries {
		(<-replies).is(http.StatusBadRequest, "ran for over 2 seconds")
	}
	// A round that had to wait for the queries would be the only one.
	if round-before < 2 {
		t.Errorf("%d rounds were played while the queries ran", round-before)
	}

	s.playRound(m, round+1, seats, "rock", "paper", "rock")
	s.get(m.api(""), "").ok(`"phase":"finished"`)
	eventually(t, "the match to be counted", func() bool {
		return strings.Contains(s.analystSQL(token, "SELECT count(*), sum(rank) FROM standings JOIN matches USING (match_no)").body, "[[6,12]]")
	})
	if files, _ := os.ReadDir(elsewhere); len(files) > 0 {
		t.Errorf("a query wrote %v", files)
	}
}

func TestAnalystPageDrawsAnyResultAsText(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	page := func(query string) response { return s.get("/analyst?sql="+url.QueryEscape(query), adminToken) }
	page(`SELECT '<img src=x>' AS "<script>a", 1 AS "<script>b" UNION SELECT '</textarea><img src=x>', 2`).ok("<svg role=\"img\"").lacks("<img", "<script>")
	page("SELECT <img src=x>").is(http.StatusBadRequest, "syntax error").lacks("<img")
	page("").is(http.StatusBadRequest, "is empty")
	for _, values := range []string{"(1, 1e308), (2, -1e308)", "(1, 1e-320), (2, 0)", "(1, 0), (2, 0)", "(NULL, NULL), ('a', 1)", "(x'00', 1e15), (1e999, -1e15)"} {
		page("VALUES "+values).ok(`class="chart"`).lacks("NaN", "Inf%")
	}
	page("VALUES ('a', 'b'), ('c', 'd')").ok("2 rows").lacks(`class="chart"`)
	s.post("/analyst", adminToken, "format=csv&sql="+url.QueryEscape("SELECT '=鸭' AS a, -1 AS b")).ok("\ufeffa,b\r\n'=鸭,-1\r\n")
}
