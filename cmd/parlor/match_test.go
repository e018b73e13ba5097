package main

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

type madeLinks struct {
	Links []struct{ ID, URL, Reference string }
}

func TestNewMatchNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	for body, cause := range map[string]string{
		``:                                       "name is empty",
		`[]`:                                     "must be a JSON object",
		`{"name": "A"`:                           "not valid JSON",
		`{"name": "A"} {}`:                       "more text",
		"{\"name\": \"\xff\"}":                   "not UTF-8",
		`{"name": 7}`:                            `"name must be a string`,
		`{"name": "A", "startTime": "x"}`:        `startTime\" is not a field`,
		`{"name": "A", "game": "chess"}`:         "game must be",
		`{"name": "A", "roundSeconds": 1}`:       "roundSeconds must be from 2 to 120",
		`{"name": "A", "roundSeconds": "9"}`:     `"roundSeconds must be a whole number`,
		`{"name": "A", "resultSeconds": 31}`:     "resultSeconds must be from 0 to 30",
		`{"name": "A", "prizes": {"first": {}}}`: "keyed by rank",
		`{"name": "A", "prizes": {"1": "Mug"}}`:  "prizes must each be an object",
		`{"name": "A", "prizes": {"1": {}}}`:     "prizes.1.name is empty",
		`{"name": "A", "prizes": {"1": {"name": "B"}, "01": {"name": "C"}}}`:        "rank 1 twice",
		`{"name": "A", "prizes": {"1": {"name": "B", "link": "javascript:fun()"}}}`: "prizes.1.link must be a web address",
		`{"name": "A", "startingTime": "2027-01-08T11:58:00Z"}`:                     "startingTime is in the past",
		`{"name": "A", "startingTime": "2027-01-08T18:00"}`:                         "ambiguous",
		`{"name": "` + strings.Repeat("n", 101) + `"}`:                              "the most is 100",
	} {
		s.post("/api/newMatch", "", body).is(400, `"code":"invalid"`, cause)
	}
	s.post("/api/newMatch", "", obj{"name": "A", "intro": strings.Repeat("x", 300_000)}).is(413, "256 KiB")
	s.post("/api/newMatch", "", "\ufeff"+`{"name": "A", "game": " Ducks", "startingTime": "2027-01-08T11:59:30Z"}`, "Content-Type", "application/x-www-form-urlencoded").ok()
	s.get("/api/newMatch", "").is(405, `"error"`, "takes POST only")
	s.get("/api/nothing", "").is(404, `"error"`)
}

func TestALinkIsSpentByJoiningAlone(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	link := decode[madeLinks](s.post("/api/newLink", m.Token, obj{"uses": 3})).Links[0]
	for _, suffix := range []string{"", "/", "?utm_source=mail", "&utm_source=mail", ")."} {
		s.get(link.URL+suffix, "").ok("Join game")
		s.do(http.MethodHead, link.URL+suffix, "", nil).ok()
	}
	s.post(link.URL, "", obj{"name": " "}).is(400, "name is empty")
	statuses := make([]int, 20)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() {
			r, _ := s.try(http.MethodPost, link.URL, "", obj{"name": "Alex"})
			statuses[i] = r.status
		})
	}
	racing.Wait()
	if all := fmt.Sprint(statuses); strings.Count(all, "200") != 3 || strings.Count(all, "410") != 17 {
		t.Fatalf("twenty joins on three uses gave %s", all)
	}
	s.get(m.api("/players?search=ALEX+3"), m.Token).ok(`"total":1`, "Alex 3")
	s.post(m.api("/remove"), m.Token, obj{"linkId": link.ID}).ok()
	s.get(m.api(""), "").ok(`"players":0`)
}

func TestTheCodeIsAnAliasOfTheLinkForEverybody(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	typed := " " + strings.ToLower(m.Code[:3]) + " " + m.Code[3:]
	s.get(s.get("/player?code="+url.QueryEscape(typed), "").is(303).header.Get("Location"), "").ok("Draw")
	s.post("/join/"+url.PathEscape(typed), "", obj{"name": "Ada"}).ok()
	s.get("/player?code=AAAAAA", "").is(404, `value="AAAAAA"`)

	s.post(m.api("/lock"), m.Token, nil).ok()
	s.post(m.JoinAll, "", obj{"name": "Bob"}).is(409, "locked")
	s.post(m.api("/lock"), m.Token, obj{"locked": false}).ok()
	s.post(m.api("/revoke"), m.Token, obj{"linkId": decode[madeLinks](s.get(m.api("/links"), m.Token)).Links[0].ID}).ok()
	s.post(m.JoinAll, "", obj{"name": "Bob"}).is(410, "revoked")
	s.post("/join/"+m.Code, "", obj{"name": "Bob"}).is(410, "revoked")
	s.get("/screen/"+m.ID, m.Token).ok().lacks("QR code")
	s.post(m.api("/replace-code"), m.Token, nil).ok()
	s.post("/join/"+decode[hosted](s.get(m.api(""), m.Token)).Code, "", obj{"name": "Bob"}).ok()
}

func TestTenThousandTicketsKeepTheirReferences(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	references := []string{"=HYPERLINK(1)"}
	for len(references) < 10_000 {
		references = append(references, fmt.Sprintf("guest%d@example.com", len(references)))
	}
	s.post("/api/newLink", m.Token, obj{"references": append(references, "one more")}).is(400, "the most at once is 10000")
	s.post("/api/newLink", m.Token, obj{"count": 0}).is(400, "count")
	links := decode[madeLinks](s.post("/api/newLink", m.Token, obj{"references": references})).Links
	again := decode[madeLinks](s.post("/api/newLink", m.Token, obj{"references": []string{" guest7@example.com", "new", "new"}})).Links
	if len(links) != 10_000 || again[0] != links[7] || again[1] != again[2] {
		t.Fatalf("%d links; %v, then %v", len(links), links[7], again)
	}
	s.post(links[7].URL, "", obj{"name": "Ada"}).ok()
	s.post(links[7].URL, "", obj{"name": "Ada"}).is(410, "used up")
	csv := s.get(m.api("/links.csv"), m.Token).ok("'=HYPERLINK(1),", "guest7@example.com,"+links[7].URL+",1,1,").lacks(m.JoinAll).body
	if rows := strings.Count(csv, "\r\n"); rows != 10_002 {
		t.Errorf("the CSV has %d rows", rows)
	}
}

func TestARefusedReferenceCanBeFoundInItsList(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	for body, cause := range map[string]string{
		`{"references": ["T-1", "T-2\tAda"]}`: `entry 2, \"T-2\\tAda\": the reference has several columns`,
		`{"references": ["T-1", "T-2", " "]}`: `entry 3, \" \": the reference is empty`,
		`{"reference": ""}`:                   "reference is empty",
	} {
		s.post("/api/newLink", m.Token, body).is(400, cause)
	}
	s.get(m.api(""), m.Token).ok(`"links":1}`)
	s.post("/api/newLink", m.Token, obj{"references": []string{"\ufeffT-1\t\r"}}).ok(`"reference":"T-1"`)
}

func TestAnIdempotencyKeyGetsTheFirstReplyForTenMinutes(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	const header, key = "Idempotency-Key", "0123456789abcdefghijkl"
	m := decode[hosted](s.post("/api/newMatch", "", obj{"name": "Draw"}, header, key))
	links := s.post("/api/newLink", m.Token, nil, header, key).ok()
	ticket := decode[madeLinks](links).Links[0].URL
	joined := s.post(ticket, "", obj{"name": "Ada"}, header, key).ok().body
	s.restart()
	s.post("/api/newMatch", "", obj{"name": "Draw"}, header, key).ok(m.Token)
	s.post("/api/newLink", m.Token, nil, header, key).ok(links.body)
	s.post(ticket, "", obj{"name": "Ada"}, header, key).ok(joined)
	s.post(ticket, "", obj{"name": "Eve"}, header, key).is(409, "different body")
	s.post(m.JoinAll, "", obj{"name": "Ada"}, header, "short").is(400, "22")
	s.post("/api/newLink", s.newMatch(obj{"name": "Other"}).Token, nil, header, key).ok().lacks(ticket)
	s.get(m.api(""), "").ok(`"players":1`)
	s.advance(10 * time.Minute)
	s.post(ticket, "", obj{"name": "Ada"}, header, key).is(410)
}

func TestNewTokensReplaceOldOnesAcrossTheRoom(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	ada := s.join(m, "Rude")[0]
	s.post(m.api("/cancel"), m.Token, nil).ok()
	next := hosted{ID: decode[struct{ Next string }](s.post(m.api("/rematch"), m.Token, nil)).Next}

	s.post(next.api("/recover"), "", obj{"code": "AAAAAAAA"}).is(404)
	moved := decode[seat](s.post(next.api("/recover"), "", obj{"code": strings.ToLower(ada.RecoveryCode)}))
	s.post(next.api("/recover"), "", obj{"code": ada.RecoveryCode}).is(404)
	rotated := decode[hosted](s.post(next.api("/rotate-token"), m.Token, nil))
	s.post(next.api("/rename"), rotated.Token, obj{"playerId": ada.PlayerID, "name": "Ada"}).ok()
	for _, match := range []hosted{m, next} {
		s.get(match.api(""), ada.Token).ok().lacks(`"you"`)
		s.get(match.api(""), moved.Token).ok(ada.PlayerID, `"name":"Ada"`)
		s.get(match.api("/players"), m.Token).is(401)
		s.get(match.api("/players"), rotated.Token).ok().lacks("Rude")
	}
	s.get(m.Control, "").is(401)
}

func TestTheCurlExampleWorks(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	page := strings.NewReplacer("&#39;", "'", "&#34;", `"`).Replace(s.get("/control/"+m.ID, m.Token).ok().body)
	example := regexp.MustCompile(`curl -X POST (\S+) -H '(\S+): ([^']+)' -H '(\S+): ([^']+)' -d '([^']+)'`).FindStringSubmatch(page)
	if example == nil || len(decode[madeLinks](s.post(example[1], "", example[6], example[2:6]...)).Links) != 3 {
		t.Fatalf("the example is %q", example)
	}
	if open := strings.Count(s.get("/control/"+m.ID, m.Token).ok().body, "<details open>"); open != 1 {
		t.Errorf("%d links are unfolded, want the newest", open)
	}
}

func TestTheControlPageShowsAStartThatWaitsForPlayers(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	s.post(m.api("/start"), m.Token, nil).ok()
	s.get("/control/"+m.ID, m.Token).ok("starts by itself", "Wait for me").lacks("Start now")
	s.post(m.api("/postpone"), m.Token, obj{}).ok()
	s.get("/control/"+m.ID, m.Token).ok(`big">Start now`).lacks("starts by itself")

	room := s.newUndercover(2, nil)
	s.get("/control/"+room.ID, room.Token).ok("disabled>Start now").lacks("real prizes")
	s.get("/control/"+room.ID, "").is(401, `href="/signin">Operator sign-in`)
}

func TestHostingCanBeRestrictedAndOpenMatchesAreLimited(t *testing.T) {
	t.Parallel()
	const token = "a-token-for-those-who-host"
	s := newServer(t, func(o *options) { o.hostingToken, o.maxOpenMatches = token, 2 })
	body := obj{"name": "Draw"}
	s.post("/api/newMatch", "", body).is(401, "hosting token")
	s.post("/", "", "name=Draw&game=ducks").is(401, "hosting needs a token").lacks("Create game")
	cookie, _, _ := strings.Cut(s.get("/signin?token="+token, "").is(303).header.Get("Set-Cookie"), ";")
	s.get("/", "", "Cookie", cookie).ok("Create game")
	m := decode[hosted](s.post("/api/newMatch", token, body))
	s.get(m.api("/players"), token).is(401)
	s.join(m, "Ada")
	s.post("/api/newMatch", adminToken, body).ok()
	if r := s.post("/api/newMatch", token, body).is(503, "as many open games"); r.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.post(m.api("/cancel"), m.Token, nil).ok()
	s.post("/api/newMatch", token, body).ok()
}

func TestLinksFollowTheBaseURLOrATrustedProxy(t *testing.T) {
	t.Parallel()
	forwarded := []string{"X-Forwarded-Host", "games.example.org", "X-Forwarded-Proto", "https"}
	direct := newServer(t)
	direct.post("/api/newMatch", "", obj{"name": "A"}, forwarded...).ok(direct.url + "/j/").lacks("example.org")
	proxied := newServer(t, func(o *options) { o.trustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	m := decode[hosted](proxied.post("/api/newMatch", "", obj{"name": "A"}, forwarded...).ok("https://games.example.org/j/"))
	proxied.get("/control/"+m.ID, m.Token).ok("phones cannot open")
	proxied.get("/control/"+m.ID, m.Token, forwarded...).ok().lacks("phones cannot open")
	if cookie := proxied.get("/control/"+m.ID+"?token="+m.Token, "", forwarded...).header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("behind HTTPS the cookie is %s", cookie)
	}
	based := newServer(t, func(o *options) { o.baseURL = &url.URL{Scheme: "https", Host: "parlor.example.org"} })
	based.post("/api/newMatch", "", obj{"name": "A"}).ok("https://parlor.example.org/control/")
}
