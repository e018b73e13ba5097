package api_test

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

	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/games"
	"parlor/projections/stats"
)

func analystSQL(c *apptest.Client, token, query string) apptest.Response {
	c.T.Helper()
	return c.Post("/api/stats/sql", token, obj{"sql": query})
}

// startPrivateMatch starts a match of three, whose first round is open.
func startPrivateMatch(c *apptest.Client) (apptest.Match, []apptest.Seat) {
	c.T.Helper()
	m := c.NewMatch(obj{"name": "Private Title", "prizes": obj{"1": obj{"name": "Private Prize", "link": "https://example.com/Private"}}})
	seats := c.Join(m, "Private Ada", "Private Bob", "Private Cy")
	c.Post(m.API("/start"), m.Token, nil).OK()
	return m, seats
}

// finishPrivateMatch plays a match to its end, and waits for the statistics.
func finishPrivateMatch(s *apptest.Server) apptest.Match {
	s.T.Helper()
	m, seats := startPrivateMatch(s.Client)
	s.PlayRound(m, 1, seats, "paper", "rock", "rock")
	s.WaitForStats()
	return m
}

func TestAnalystTokensAreIssuedAndRevoked(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Get("/api/analysts", apptest.AdminToken).OK(`"analysts":[]`)
	s.Post("/api/analysts", apptest.AdminToken, obj{"label": " "}).Is(http.StatusBadRequest, "label is empty")
	key := []string{"Idempotency-Key", "a-key-of-22-characters"}
	ada := apptest.Decode[apptest.AnalystToken](s.Post("/api/analysts", apptest.AdminToken, obj{"label": "Ada"}, key...))
	s.Post("/api/analysts", apptest.AdminToken, obj{"label": "Ada"}, key...).OK(ada.Token)
	bob := s.NewAnalyst("Bob")
	m, seats := startPrivateMatch(s.Client)
	s.Restart()
	s.Get("/api/analysts", apptest.AdminToken).OK(ada.ID, "Bob").Lacks(ada.Token, bob.Token)

	signIn := s.Get(ada.URL+"&example=opening", "").Is(http.StatusSeeOther)
	cookie, _, _ := strings.Cut(signIn.Header.Get("Set-Cookie"), ";")
	if signIn.Header.Get("Location") != "/analyst?example=opening" || !strings.Contains(signIn.Header.Get("Set-Cookie"), "HttpOnly") {
		t.Errorf("signing in gave %v", signIn.Header)
	}
	reads := func(status int, token string, headers ...string) {
		t.Helper()
		for _, path := range []string{"/analyst", "/api/stats", "/api/stats.db", "/api/stats/days", "/api/stats/days.csv", "/api/stats/days.ndjson"} {
			s.Get(path, token, headers...).Is(status)
		}
		s.Post("/api/stats/sql", token, obj{"sql": "SELECT 1"}, headers...).Is(status)
		s.Post("/analyst", token, "sql=SELECT+1&format=csv", headers...).Is(status)
	}
	reads(http.StatusOK, apptest.AdminToken)
	reads(http.StatusOK, ada.Token)
	reads(http.StatusOK, "", "Cookie", cookie)
	for _, token := range []string{"", "guess", m.Token, seats[0].Token} {
		reads(http.StatusUnauthorized, token)
	}
	s.Get("/api/analysts", ada.Token).Is(http.StatusUnauthorized).Lacks("Bob")
	s.Get("/admin/analysts", "", "Cookie", cookie).Is(http.StatusUnauthorized).Lacks("Bob")
	s.Post("/admin/analysts", "", "label=Friend", "Cookie", cookie).Is(http.StatusUnauthorized)
	s.Post("/api/analysts", ada.Token, obj{"label": "Friend"}).Is(http.StatusUnauthorized)
	s.Post("/api/analysts/"+bob.ID+"/revoke", ada.Token, nil).Is(http.StatusUnauthorized)

	s.Post("/api/analysts/unknown/revoke", apptest.AdminToken, nil).Is(http.StatusNotFound)
	for range 2 {
		s.Post("/api/analysts/"+ada.ID+"/revoke", apptest.AdminToken, nil).OK()
	}
	reads(http.StatusUnauthorized, ada.Token)
	reads(http.StatusUnauthorized, "", "Cookie", cookie)
	s.Get(ada.URL, "").Is(http.StatusUnauthorized, "may have been revoked").Lacks(ada.Token)
	reads(http.StatusOK, bob.Token)
	if strings.Contains(s.Logs.String(), ada.Token) {
		t.Error("the token is in the server's log")
	}
}

func TestAnalystsReadFinishedMatchesOnly(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	token := s.NewAnalyst("Ada").Token
	finished := finishPrivateMatch(s)
	running, seats := startPrivateMatch(s.Client)
	s.PlayRound(running, 1, seats, "scissors")
	s.WaitForStats()
	position := fmt.Sprint(s.App.Stats.Status().Position)
	progress := `"position":` + position + `,"lag":0`

	s.Get("/api/stats", token).OK(`"name":"matches"`, `"description"`, `"columns":[{"name":"match_no"`, `"examples"`, `"simulated":false`, progress)
	analystSQL(s.Client, token, "SELECT id, choice, count(*) n FROM matches JOIN choices USING (match_no) GROUP BY choice; -- all").OK(
		fmt.Sprintf(`{"columns":["id","choice","n"],"rows":[[%[1]q,"paper",1],[%[1]q,"rock",2]],"truncated":false,%s}`, stats.OpaqueID(finished.ID), progress))
	analystSQL(s.Client, token, "SELECT nope FROM matches").Is(http.StatusBadRequest, `"message":"no such column: nope"`)

	type page struct {
		Rows [][]any
		Next *string
	}
	first := apptest.Decode[page](s.Get("/api/stats/choices?choice=rock&limit=1", token).OK(progress))
	second := apptest.Decode[page](s.Get("/api/stats/choices?choice=rock&limit=1&cursor="+*first.Next, token))
	if got := fmt.Sprint(first.Rows[0][:4], second.Rows[0][:4], second.Next); got != "[1 1 2 rock] [1 1 3 rock] <nil>" {
		t.Errorf("the pages hold %s", got)
	}
	csv := s.Get("/api/stats/choices.csv?survived=true", token).OK("\ufeffmatch_no,round,seat,choice,", "\r\n1,1,1,paper,").Lacks("rock")
	if h := csv.Header; h.Get("Parlor-Position") != position || !strings.HasPrefix(h.Get("Content-Type"), "text/csv") || !strings.Contains(h.Get("Content-Disposition"), "choices.csv") {
		t.Errorf("the CSV has the headers %v", h)
	}
	s.Get("/api/stats/matches.ndjson", token).OK(`{"match_no":1,"id":"` + stats.OpaqueID(finished.ID))
	s.Get("/api/stats/choices.csv?chioce=rock", token).Is(http.StatusBadRequest, "chioce is not a column")
	s.Get("/api/stats/choices?choice=100%", token).Is(http.StatusBadRequest, "not URL-encoded")
	s.Get("/api/stats/choices.xlsx", token).Is(http.StatusNotFound, ".csv or .ndjson")
	s.Get("/api/stats/events", token).Is(http.StatusNotFound, "matches, rounds")

	secrets := []string{"Private", running.ID, finished.ID, finished.Token, finished.Code, token}
	for _, table := range games.All.Schema().Tables {
		s.Get("/api/stats/"+table.Name+".ndjson", token).OK().Lacks(append(secrets, `:"scissors"`)...)
	}
	path := filepath.Join(t.TempDir(), "stats.db")
	if err := os.WriteFile(path, []byte(s.Get("/api/stats.db", token).OK().Lacks(secrets...).Body), 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var got string
	if err := db.QueryRow("SELECT id || ' ' || position FROM matches, _checkpoint").Scan(&got); err != nil || got != stats.OpaqueID(finished.ID)+" "+position {
		t.Errorf("the download holds %q, %v", got, err)
	}
}

func TestAnAnalystsIDOpensOnlyTheOperatorsReplay(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	token := s.NewAnalyst("Ada").Token
	finished, seats := startPrivateMatch(s.Client)
	s.PlayRound(finished, 1, seats, "paper", "rock", "rock")
	s.WaitForStats()
	id := apptest.Decode[struct{ Rows [][]string }](analystSQL(s.Client, token, "SELECT id FROM matches")).Rows[0][0]
	api := "/api/matches/" + id
	replays := []string{"/replay/" + id, api + "/events", api + "/replay?version=1", api + "/story?playerId=" + seats[0].PlayerID}

	for _, path := range append([]string{"/play/" + id, api}, replays...) {
		for _, stranger := range []string{"", token, finished.Token} {
			if reply := s.Get(path, stranger).Lacks("Private", finished.ID); reply.Status < http.StatusBadRequest {
				t.Errorf("%s answers %d", path, reply.Status)
			}
		}
	}
	analystSQL(s.Client, token, "SELECT * FROM _match_ids").Is(http.StatusBadRequest).Lacks(finished.ID)
	analystSQL(s.Client, token, "SELECT count(*) FROM matches JOIN _match_ids USING (id)").Is(http.StatusBadRequest)

	for _, path := range replays {
		s.Get(path, apptest.AdminToken).OK()
	}
	s.Get("/replay/"+id, apptest.AdminToken).OK("Private", finished.ID)
	s.Get(api, apptest.AdminToken).Is(http.StatusNotFound)
	s.Get("/replay/"+stats.OpaqueID("none"), apptest.AdminToken).Is(http.StatusNotFound)
}

func TestAnalystSQLIsRefusedOrStoppedWhileARoundGoesOn(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it waits for a query to be stopped")
	s := apptest.NewServer(t)
	token := s.NewAnalyst("Ada").Token
	finishPrivateMatch(s)
	m, seats := startPrivateMatch(s.Client)
	watcher := s.Stream(m.API("/stream"))
	round := 0
	elsewhere := t.TempDir()
	playOn := func() {
		round++
		s.PlayRound(m, round, seats, "rock", "rock", "rock")
		s.Advance(3 * time.Second)
		watcher.Until(fmt.Sprintf(`"round":%d,`, round+1))
	}
	const endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
	for query, message := range map[string]string{
		"DELETE FROM matches":                         "may only read",
		"UPDATE standings SET rank = 1 RETURNING *":   "may only read",
		"ATTACH '" + s.Options.Data + "/log.db' AS l": "may only read",
		"PRAGMA query_only = 0":                       "may only read",
		"VACUUM INTO '" + elsewhere + "/copy.db'":     "may only read",
		"SELECT 1; DELETE FROM matches":               "second statement",
		"SELECT randomblob(1000000000)":               "too big",
		"SELECT hex(zeroblob(60000))":                 "too big",
	} {
		analystSQL(s.Client, token, query).Is(http.StatusBadRequest, message)
		playOn()
	}
	analystSQL(s.Client, token, endless+"SELECT n FROM r").OK(`[1000]],"truncated":true`)

	// The second has a row at once. Together they take every place for a query.
	queries := []string{endless + "SELECT count(*) FROM r", endless + "SELECT n FROM r WHERE n = 1"}
	replies := make(chan apptest.Response, len(queries))
	before := round
	var asking sync.WaitGroup
	for _, query := range queries {
		asking.Go(func() {
			reply, err := s.Try(http.MethodPost, "/api/stats/sql", token, obj{"sql": query})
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
	asking.Wait()
	if t.Failed() {
		return
	}
	for range queries {
		(<-replies).Is(http.StatusBadRequest, "ran for over 2 seconds")
	}
	// A round that had to wait for the queries would be the only one.
	if round-before < 2 {
		t.Errorf("%d rounds were played while the queries ran", round-before)
	}

	s.PlayRound(m, round+1, seats, "rock", "paper", "rock")
	s.Get(m.API(""), "").OK(`"phase":"finished"`)
	apptest.Eventually(t, "the match to be counted", func() bool {
		return strings.Contains(analystSQL(s.Client, token, "SELECT count(*), sum(rank) FROM standings JOIN matches USING (match_no)").Body, "[[6,12]]")
	})
	if files, _ := os.ReadDir(elsewhere); len(files) > 0 {
		t.Errorf("a query wrote %v", files)
	}
}

func TestAnalystPageDrawsAnyResultAsText(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	page := func(query string) apptest.Response {
		return s.Get("/analyst?sql="+url.QueryEscape(query), apptest.AdminToken)
	}
	page(`SELECT '<img src=x>' AS "<script>a", 1 AS "<script>b" UNION SELECT '</textarea><img src=x>', 2`).OK("<svg role=\"img\"").Lacks("<img", "<script>")
	page("SELECT <img src=x>").Is(http.StatusBadRequest, "syntax error").Lacks("<img")
	page("").Is(http.StatusBadRequest, "is empty")
	for _, values := range []string{"(1, 1e308), (2, -1e308)", "(1, 1e18), (2, 1e18)", "(1, 5), (2, 2e15)"} {
		page("VALUES " + values).OK("too large for a chart").Lacks(`class="chart"`)
	}
	for _, values := range []string{"(1, 1e-320), (2, 0)", "(1, 0), (2, 0)", "(NULL, NULL), ('a', 1)", "(x'00', 1e15), (1e999, -1e15)"} {
		page("VALUES "+values).OK(`class="chart"`).Lacks("NaN", "Inf%")
	}
	page("VALUES ('a', 'b'), ('c', 'd')").OK("2 rows").Lacks(`class="chart"`)
	s.Post("/analyst", apptest.AdminToken, "format=csv&sql="+url.QueryEscape("SELECT '=鸭' AS a, -1 AS b")).OK("\ufeffa,b\r\n'=鸭,-1\r\n")
}
