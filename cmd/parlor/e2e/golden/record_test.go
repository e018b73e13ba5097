package golden_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// recordFile has what the build that wrote a folder showed of it, or for format 1 what 9a24fd4 did.
const recordFile = "shown.json.gz"

// answer is the successful reply to one GET.
type answer struct {
	Path, Token string
	// Route is the kind of reply, such as "view", "story" or "stats/matches".
	Route string
	// Latest is the same path in the room's latest match.
	Latest string `json:",omitempty"`
	Body   obj
}

func TestFoldersShowWhatTheyShowed(t *testing.T) {
	t.Parallel()
	eachFolder(t, func(t *testing.T, f folder) {
		s := f.serve(t)
		f.requireAsRecorded(t, s)
		s.Restart()
		f.requireAsRecorded(t, s)
	})
}

func (f folder) requireAsRecorded(t *testing.T, s *apptest.Server) {
	t.Helper()
	s.WaitForStats()
	record := f.readRecord(t)
	c := newComparison(record)
	for _, was := range record {
		body, ok := ask(s, was.Path, was.Token)
		if !ok {
			t.Errorf("GET %s with the token %q is refused: %v", was.Path, was.Token, body)
			continue
		}
		if found := c.differences(was, body); len(found) > 0 {
			t.Errorf("GET %s with the token %q:\n%s", was.Path, was.Token, strings.Join(found[:min(len(found), 10)], "\n"))
		}
	}
}

// ask returns a reply without the server's address, and whether it is a success.
// A logo is given by the hash of its picture, and a table's rows by the names of their columns.
func ask(s *apptest.Server, path, token string) (obj, bool) {
	s.T.Helper()
	reply := s.Get(path, token)
	var body obj
	if err := json.Unmarshal([]byte(strings.ReplaceAll(reply.Body, s.URL, "")), &body); err != nil {
		s.T.Fatalf("GET %s: %v", path, err)
	}
	if logo, ok := body["logo"].(string); ok {
		body["logo"] = fmt.Sprintf("%x", sha256.Sum256([]byte(s.Get(logo, token).OK().Body)))
	}
	if columns, ok := body["columns"].([]any); ok {
		body = obj{"rows": namedRows(columns, body["rows"].([]any)), "next": body["next"]}
	}
	return body, reply.Status == http.StatusOK
}

func namedRows(columns, rows []any) []any {
	named := []any{}
	for _, row := range rows {
		cells := obj{}
		for i, cell := range row.([]any) {
			cells[columns[i].(string)] = cell
		}
		named = append(named, cells)
	}
	return named
}

func (f folder) readRecord(t *testing.T) []answer {
	t.Helper()
	text, err := gzip.NewReader(bytes.NewReader(readFile(t, f.path(recordFile))))
	check(t, err)
	var record []answer
	check(t, json.NewDecoder(text).Decode(&record))
	return record
}

// roomToken finds the tokens of hosts, crew, projectors and players in a folder's keys.
var roomToken = regexp.MustCompile(`\b[0-9A-Z]{26}\.[0-9A-Z]+`)

// recorder collects the answers of a server.
type recorder struct {
	server  *apptest.Server
	tokens  []string
	answers []answer
}

func (f folder) writeRecord(t *testing.T) {
	tokens := roomToken.FindAllString(string(readFile(t, f.path(keysFile))), -1)
	slices.Sort(tokens)
	r := recorder{server: f.serve(t), tokens: slices.Compact(tokens)}
	list := r.add(answer{Route: "list", Path: "/api/matches?limit=200", Token: apptest.AdminToken})
	for _, id := range column(list["games"], "id") {
		if !strings.HasPrefix(id, "democracy") {
			r.addMatch(id)
		}
	}
	keys := readKeys[struct {
		Analyst string
		Voters  []string
	}](t, f)
	for _, token := range append(keys.Voters, "") {
		r.add(answer{Route: "democracy", Path: "/api/democracy", Token: token})
		r.add(answer{Route: "account", Path: "/api/account/data", Token: token})
	}
	stats, _ := ask(r.server, "/api/stats", keys.Analyst)
	for _, table := range column(stats["tables"], "name") {
		page := r.add(answer{Route: "stats/" + table, Path: "/api/stats/" + table + "?limit=1000", Token: keys.Analyst})
		if page["next"] != nil {
			t.Fatalf("the table %s has more than one page", table)
		}
	}

	var file bytes.Buffer
	text := gzip.NewWriter(&file)
	check(t, json.NewEncoder(text).Encode(r.answers))
	check(t, text.Close())
	check(t, os.WriteFile(f.path(recordFile), file.Bytes(), 0o644))
}

// add records a reply unless it is a refusal, and returns its body.
func (r *recorder) add(a answer) obj {
	body, ok := ask(r.server, a.Path, a.Token)
	if ok {
		a.Body = body
		r.answers = append(r.answers, a)
	}
	return body
}

func (r *recorder) addMatch(id string) {
	path := "/api/matches/" + id
	public := r.add(answer{Route: "view", Path: path})
	var host string
	for _, token := range r.tokens {
		view, ok := ask(r.server, path, token)
		if !ok || reflect.DeepEqual(view, public) {
			continue // The token has no part in this match.
		}
		r.add(answer{Route: "view", Path: path, Token: token})
		if view["host"] != nil {
			host = token
		}
	}
	if host == "" {
		r.server.T.Fatalf("the keys have no token of the host of %s", id)
	}
	for _, route := range []string{"links", "guests", "crew", "branding"} {
		r.add(answer{Route: route, Path: path + "/" + route, Token: host, Latest: r.latest(path) + "/" + route})
	}
	r.add(answer{Route: "standings", Path: path + "/standings", Token: host})
	roster := r.add(answer{Route: "players", Path: path + "/players", Token: host})
	for _, player := range column(roster["players"], "playerId") {
		r.add(answer{Route: "story", Path: path + "/story?playerId=" + player, Token: host})
	}
}

// latest follows the rematches of a match to the path of the last.
func (r *recorder) latest(path string) string {
	view, _ := ask(r.server, path, "")
	if next, ok := view["next"].(string); ok {
		return r.latest("/api/matches/" + next)
	}
	return path
}

// column returns one text from each object of a list.
func column(list any, field string) []string {
	var texts []string
	items, _ := list.([]any)
	for _, item := range items {
		texts = append(texts, item.(obj)[field].(string))
	}
	return texts
}
