package main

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

	"parlor/domain/undercover"
)

// ucTwins are two servers with one history, except for what was dealt.
type ucTwins struct {
	t       *testing.T
	servers [2]*server
	room    *ucRoom
	streams [2]*frames
	// viewers are the Cookie headers of those who must not tell the twins apart.
	viewers map[string]string
}

// ucTwinOf copies a server's log. In the copy the players a and b have each
// other's roles, and the deal has these words and another place in the deck.
func ucTwinOf(t *testing.T, s *server, a, b string, dealt undercover.Words) *server {
	s.stop()
	defer s.start()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(s.options.data)); err != nil {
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
	return newServer(t, func(o *options) { o.data, o.baseURL = dir, s.options.baseURL })
}

// same sends a request to both twins, and requires one answer.
func (w ucTwins) same(who, method, path, cookies string, body any) response {
	w.t.Helper()
	var answers [2]response
	for i, s := range w.servers {
		answers[i] = s.do(method, path, "", body, "Cookie", cookies)
		answers[i].header.Del("Date")
	}
	if a, b := answers[0], answers[1]; a.status != b.status || a.body != b.body || fmt.Sprint(a.header) != fmt.Sprint(b.header) {
		w.t.Fatalf("%s can tell the games apart by %s %s:\n%d %v %s\n%d %v %s", who, method, path, a.status, a.header, a.body, b.status, b.header, b.body)
	}
	return answers[0]
}

// compare looks at both games in every way there is, as every viewer.
func (w ucTwins) compare() {
	w.t.Helper()
	r := w.room
	v := r.view("")
	version := fmt.Sprintf(`"version":%d,`, v.Version)
	if a, b := w.streams[0].until(version), w.streams[1].until(version); a != b {
		w.t.Fatalf("the frames differ:\n%s\n%s", a, b)
	}
	for who, cookies := range w.viewers {
		for _, path := range []string{r.api(""), r.api("/poll"), "/play/" + r.ID, "/screen/" + r.ID} {
			w.same(who, http.MethodGet, path, cookies, nil).ok()
		}
		hosts := who == "the playing host" || who == "the admin"
		for _, path := range []string{
			"/control/" + r.ID, "/replay/" + r.ID, r.api("/players"), r.api("/events"),
			r.api(fmt.Sprint("/replay?version=", v.Version)), r.api(fmt.Sprint("/replay?version=", v.Version-1)),
		} {
			if answer := w.same(who, http.MethodGet, path, cookies, nil); (answer.status == http.StatusOK) != hosts {
				w.t.Fatalf("%s gets %d from %s", who, answer.status, path)
			}
		}
		for route, body := range map[string]obj{
			"/clue":     {"round": v.Round + 1, "text": ucOtherWord},
			"/vote":     {"round": v.Round, "target": "nobody"},
			"/redeal":   {"words": obj{"normal": ucOtherWord, "undercover": "tea"}},
			"/settings": {"judge": true},
			"/rematch":  {},
		} {
			if answer := w.same(who, http.MethodPost, r.api(route), cookies, body); answer.status < 400 {
				w.t.Fatalf("%s is not refused %s", who, route)
			}
		}
	}
}

// ucOtherWord is the word that the viewers do not have, in the second twin only.
const ucOtherWord = "a very different word"

func TestUndercoverTwinsLookAlike(t *testing.T) {
	t.Parallel()
	for name, viewerChangesSides := range map[string]bool{"another undercover with another word": false, "the same word on the other side": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t, func(o *options) { o.baseURL = &url.URL{Scheme: "http", Host: "parlor.example"} })
			r := s.newUndercover(0, obj{"voteSeconds": 60})
			r.JoinAll = strings.TrimPrefix(r.JoinAll, "http://parlor.example")
			for _, seat := range s.join(r.hosted, "A", "B", "C", "D", "E", "F") {
				r.tokens[seat.PlayerID] = seat.Token
			}
			normal, hidden := r.asHost("/start", nil).sides()
			player, out, host, bystander := normal[0], normal[1], normal[2], normal[3]
			word := r.words()[player]
			seat := func(id string) string { return "parlor_seat_" + r.ID + "=" + r.tokens[id] }
			hostCookie := "parlor_host_" + r.ID + "=" + r.Token
			w := ucTwins{t: t, room: r, viewers: map[string]string{"a spectator": "", "the admin": "parlor_admin=" + adminToken, "a player": seat(player)}}
			if viewerChangesSides {
				w.viewers["the playing host"] = seat(player) + "; " + hostCookie
				w.servers = [2]*server{s, ucTwinOf(t, s, hidden[0], player, undercover.Words{Normal: ucOtherWord, Undercover: word})}
			} else {
				w.viewers["the playing host"], w.viewers["a player who is out"] = seat(host)+"; "+hostCookie, seat(out)
				w.servers = [2]*server{s, ucTwinOf(t, s, hidden[0], bystander, undercover.Words{Normal: word, Undercover: ucOtherWord})}
			}
			for i, twin := range w.servers {
				w.streams[i] = twin.stream(r.api("/stream"))
			}
			w.servers[1].get(r.api(""), r.tokens[map[bool]string{true: host, false: bystander}[viewerChangesSides]]).ok(ucOtherWord)

			describe := func() {
				for v := r.view(""); v.Phase == undercover.PhaseDescribing; v = r.view("") {
					text := fmt.Sprint("hint-", v.Turn)
					if v.Speaker == player {
						// Their own word is refused in both games, and the other word in neither.
						w.same("a player", http.MethodPost, r.api("/clue"), seat(player), obj{"round": v.Round, "text": word}).is(400, "own word")
						text = ucOtherWord
					}
					w.same("the speaker", http.MethodPost, r.api("/clue"), seat(v.Speaker), obj{"round": v.Round, "text": text}).ok()
				}
			}
			w.compare()
			describe()
			w.same("a voter", http.MethodPost, r.api("/vote"), seat(player), obj{"round": 1, "target": out}).ok()
			w.compare()
			for _, twin := range w.servers {
				twin.advance(time.Minute)
			}
			w.compare()
			describe()
			for i, target := range []string{player, host} {
				w.servers[i].post(r.api("/vote"), r.tokens[bystander], obj{"round": 2, "target": target}).ok()
			}
			w.compare()
			w.same("the host", http.MethodPost, r.api("/pause"), hostCookie, nil).ok()
			w.compare()
		})
	}
}
