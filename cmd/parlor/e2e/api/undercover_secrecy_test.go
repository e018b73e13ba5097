package api_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/undercover"
)

// undercoverTwins are two servers with one history, except for what was dealt.
type undercoverTwins struct {
	t       *testing.T
	servers [2]*apptest.Server
	room    *apptest.UndercoverRoom
	streams [2]*apptest.Stream
	// viewers are the Cookie headers of those who must not tell the twins apart.
	viewers map[string]string
}

// undercoverTwinOf copies a server's log. In the copy the players a and b have each
// other's roles, and the deal has these words and another place in the deck.
func undercoverTwinOf(t *testing.T, s *apptest.Server, a, b string, dealt undercover.Words) *apptest.Server {
	s.Stop()
	defer s.Start()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(s.Options.Data)); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", filepath.Join(dir, "log.db"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec(`DROP TRIGGER events_never_change;
		UPDATE events SET data = json_set(data, '$.role', iif(data ->> 'role' = 'normal', 'undercover', 'normal'))
			WHERE type = 'WordDealt' AND data ->> 'player' IN (?1, ?2);
		UPDATE events SET data = json_set(data, '$.place', 1000) WHERE type = 'WordsChosen';
		UPDATE vault SET texts = CAST(json_object('normal', ?3, 'undercover', ?4) AS BLOB) WHERE subject = 'words'`,
		a, b, dealt.Normal, dealt.Undercover)
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	return apptest.NewServer(t, func(o *app.Options) {
		o.Data = dir
		o.BaseURL = s.Options.BaseURL
	})
}

// same sends a request to both twins, and requires one answer.
func (w undercoverTwins) same(who, method, path, cookies string, body any) apptest.Response {
	w.t.Helper()
	var answers [2]apptest.Response
	for i, s := range w.servers {
		answers[i] = s.Do(method, path, "", body, "Cookie", cookies)
		answers[i].Header.Del("Date")
	}
	if a, b := answers[0], answers[1]; a.Status != b.Status || a.Body != b.Body || fmt.Sprint(a.Header) != fmt.Sprint(b.Header) {
		w.t.Fatalf("%s can tell the games apart by %s %s:\n%d %v %s\n%d %v %s", who, method, path, a.Status, a.Header, a.Body, b.Status, b.Header, b.Body)
	}
	return answers[0]
}

// compare looks at both games in every way there is, as every viewer.
func (w undercoverTwins) compare() {
	w.t.Helper()
	r := w.room
	v := r.View("")
	version := fmt.Sprintf(`"version":%d,`, v.Version)
	if a, b := w.streams[0].Until(version), w.streams[1].Until(version); a != b {
		w.t.Fatalf("the frames differ:\n%s\n%s", a, b)
	}
	for who, cookies := range w.viewers {
		for _, path := range []string{r.API(""), r.API("/poll"), "/play/" + r.ID, "/screen/" + r.ID} {
			w.same(who, http.MethodGet, path, cookies, nil).OK()
		}
		w.same(who, http.MethodGet, r.API("/table"), cookies, nil)
		w.same(who, http.MethodPost, r.API("/here"), cookies, obj{"automatic": true})
		hosts := who == "the playing host" || who == "the admin"
		for _, path := range []string{
			"/control/" + r.ID, "/replay/" + r.ID, r.API("/players"), r.API("/events"),
			r.API(fmt.Sprint("/replay?version=", v.Version)), r.API(fmt.Sprint("/replay?version=", v.Version-1)),
		} {
			if answer := w.same(who, http.MethodGet, path, cookies, nil); (answer.Status == http.StatusOK) != hosts {
				w.t.Fatalf("%s gets %d from %s", who, answer.Status, path)
			}
		}
		for _, path := range []string{"/api/people?q=A", "/admin/people?q=A"} {
			if answer := w.same(who, http.MethodGet, path, cookies, nil); (answer.Status == http.StatusOK) != (who == "the admin") {
				w.t.Fatalf("%s gets %d from %s", who, answer.Status, path)
			}
		}
		for route, body := range map[string]obj{
			"/clue":     {"round": v.Round + 1, "text": otherWord},
			"/vote":     {"round": v.Round, "target": "nobody"},
			"/redeal":   {"words": obj{"normal": otherWord, "undercover": "tea"}},
			"/settings": {"judge": true},
			"/rematch":  {},
		} {
			if answer := w.same(who, http.MethodPost, r.API(route), cookies, body); answer.Status < 400 {
				w.t.Fatalf("%s is not refused %s", who, route)
			}
		}
	}
}

// otherWord is the word that the viewers do not have, in the second twin only.
const otherWord = "a very different word"

func TestUndercoverTwinsLookAlike(t *testing.T) {
	t.Parallel()
	for name, viewerChangesSides := range map[string]bool{"another undercover with another word": false, "the same word on the other side": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t, func(o *app.Options) { o.BaseURL = &url.URL{Scheme: "http", Host: "parlor.example"} })
			r := s.NewUndercover(0, obj{"voteSeconds": 60})
			r.JoinAll = strings.TrimPrefix(r.JoinAll, "http://parlor.example")
			for _, seat := range s.Join(r.Match, "A", "B", "C", "D", "E", "F") {
				r.Tokens[seat.PlayerID] = seat.Token
			}
			normal, hidden := r.AsHost("/start", nil).Sides()
			player := normal[0]
			out := normal[1]
			host := normal[2]
			bystander := normal[3]
			word := r.Words()[player]
			seat := func(id string) string { return "parlor_seat_" + r.ID + "=" + r.Tokens[id] }
			hostCookie := "parlor_host_" + r.ID + "=" + r.Token
			w := undercoverTwins{t: t, room: r, viewers: map[string]string{"a spectator": "", "the admin": "parlor_admin=" + apptest.AdminToken, "a player": seat(player)}}
			if viewerChangesSides {
				w.viewers["the playing host"] = seat(player) + "; " + hostCookie
				w.servers = [2]*apptest.Server{s, undercoverTwinOf(t, s, hidden[0], player, undercover.Words{Normal: otherWord, Undercover: word})}
			} else {
				w.viewers["the playing host"] = seat(host) + "; " + hostCookie
				w.viewers["a player who is out"] = seat(out)
				w.servers = [2]*apptest.Server{s, undercoverTwinOf(t, s, hidden[0], bystander, undercover.Words{Normal: word, Undercover: otherWord})}
			}
			for i, twin := range w.servers {
				w.streams[i] = twin.Stream(r.API("/stream"))
			}
			w.servers[1].Get(r.API(""), r.Tokens[map[bool]string{true: host, false: bystander}[viewerChangesSides]]).OK(otherWord)

			describe := func() {
				for v := r.View(""); v.Phase == undercover.PhaseDescribing; v = r.View("") {
					text := fmt.Sprint("hint-", v.Turn)
					if v.Speaker == player {
						// Their own word is refused in both games, and the other word in neither.
						w.same("a player", http.MethodPost, r.API("/clue"), seat(player), obj{"round": v.Round, "text": word}).Is(400, "own word")
						text = otherWord
					}
					w.same("the speaker", http.MethodPost, r.API("/clue"), seat(v.Speaker), obj{"round": v.Round, "text": text}).OK()
				}
			}
			w.compare()
			describe()
			w.same("a voter", http.MethodPost, r.API("/vote"), seat(player), obj{"round": 1, "target": out}).OK()
			w.compare()
			for _, twin := range w.servers {
				twin.Advance(time.Minute)
			}
			w.compare()
			describe()
			for i, target := range []string{player, host} {
				if viewerChangesSides { // Otherwise the player who is out is a viewer, and knows whom they named.
					w.servers[i].Post(r.API("/suspect"), r.Tokens[out], obj{"target": target}).OK()
				}
				w.servers[i].Post(r.API("/vote"), r.Tokens[bystander], obj{"round": 2, "target": target}).OK()
			}
			w.compare()
			w.same("the host", http.MethodPost, r.API("/pause"), hostCookie, nil).OK()
			w.compare()
		})
	}
}
