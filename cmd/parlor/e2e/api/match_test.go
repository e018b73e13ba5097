package api_test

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

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

type madeLinks struct {
	Links []struct{ ID, URL, Reference string }
}

func TestNewMatchNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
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
		s.Post("/api/newMatch", "", body).Is(400, `"code":"invalid"`, cause)
	}
	s.Post("/api/newMatch", "", obj{"name": "A", "intro": strings.Repeat("x", 300_000)}).Is(413, "256 KiB")
	s.Post("/api/newMatch", "", "\ufeff"+`{"name": "A", "game": " Ducks", "startingTime": "2027-01-08T11:59:30Z"}`, "Content-Type", "application/x-www-form-urlencoded").OK()
	s.Get("/api/newMatch", "").Is(405, `"error"`, "takes POST only")
	s.Get("/api/nothing", "").Is(404, `"error"`)
}

func TestALinkIsSpentByJoiningAlone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	link := apptest.Decode[madeLinks](s.Post("/api/newLink", m.Token, obj{"uses": 3})).Links[0]
	for _, suffix := range []string{"", "/", "?utm_source=mail", "&utm_source=mail", ")."} {
		s.Get(link.URL+suffix, "").OK("Join game")
		s.Do(http.MethodHead, link.URL+suffix, "", nil).OK()
	}
	s.Post(link.URL, "", obj{"name": " "}).Is(400, "name is empty")
	statuses := make([]int, 20)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() {
			r, _ := s.Try(http.MethodPost, link.URL, "", obj{"name": "Alex"})
			statuses[i] = r.Status
		})
	}
	racing.Wait()
	if all := fmt.Sprint(statuses); strings.Count(all, "200") != 3 || strings.Count(all, "410") != 17 {
		t.Fatalf("twenty joins on three uses gave %s", all)
	}
	s.Get(m.API("/players?search=ALEX+3"), m.Token).OK(`"total":1`, "Alex 3")
	s.Post(m.API("/remove"), m.Token, obj{"linkId": link.ID}).OK()
	s.Get(m.API(""), "").OK(`"players":0`)
}

func TestTheCodeIsAnAliasOfTheLinkForEverybody(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	typed := " " + strings.ToLower(m.Code[:3]) + " " + m.Code[3:]
	s.Get(s.Get("/player?code="+url.QueryEscape(typed), "").Is(303).Header.Get("Location"), "").OK("Draw")
	s.Post("/join/"+url.PathEscape(typed), "", obj{"name": "Ada"}).OK()
	s.Get("/player?code=AAAAAA", "").Is(404, `value="AAAAAA"`)

	s.Post(m.API("/lock"), m.Token, nil).OK()
	s.Post(m.JoinAll, "", obj{"name": "Bob"}).Is(409, "locked")
	s.Post(m.API("/lock"), m.Token, obj{"locked": false}).OK()
	s.Post(m.API("/revoke"), m.Token, obj{"linkId": apptest.Decode[madeLinks](s.Get(m.API("/links"), m.Token)).Links[0].ID}).OK()
	s.Post(m.JoinAll, "", obj{"name": "Bob"}).Is(410, "revoked")
	s.Post("/join/"+m.Code, "", obj{"name": "Bob"}).Is(410, "revoked")
	s.Get("/screen/"+m.ID, m.Token).OK().Lacks("QR code")
	s.Post(m.API("/replace-code"), m.Token, nil).OK()
	s.Post("/join/"+apptest.Decode[apptest.Match](s.Get(m.API(""), m.Token)).Code, "", obj{"name": "Bob"}).OK()
}

func TestTenThousandTicketsKeepTheirReferences(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it imports thousands")
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	references := []string{"=HYPERLINK(1)"}
	for len(references) < 10_000 {
		references = append(references, fmt.Sprintf("guest%d@example.com", len(references)))
	}
	s.Post("/api/newLink", m.Token, obj{"references": append(references, "one more")}).Is(400, "the most at once is 10000")
	s.Post("/api/newLink", m.Token, obj{"count": 0}).Is(400, "count")
	links := apptest.Decode[madeLinks](s.Post("/api/newLink", m.Token, obj{"references": references})).Links
	again := apptest.Decode[madeLinks](s.Post("/api/newLink", m.Token, obj{"references": []string{" guest7@example.com", "new", "new"}})).Links
	if len(links) != 10_000 || again[0] != links[7] || again[1] != again[2] {
		t.Fatalf("%d links; %v, then %v", len(links), links[7], again)
	}
	s.Post(links[7].URL, "", obj{"name": "Ada"}).OK()
	s.Post(links[7].URL, "", obj{"name": "Ada"}).Is(410, "used up")
	csv := s.Get(m.API("/links.csv"), m.Token).OK("'=HYPERLINK(1),", "guest7@example.com,"+links[7].URL+",1,1,").Lacks(m.JoinAll).Body
	if rows := strings.Count(csv, "\r\n"); rows != 10_002 {
		t.Errorf("the CSV has %d rows", rows)
	}
}

func TestARefusedReferenceCanBeFoundInItsList(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	for body, cause := range map[string]string{
		`{"references": ["T-1", "T-2\tAda"]}`: `entry 2, \"T-2\\tAda\": the reference has several columns`,
		`{"references": ["T-1", "T-2", " "]}`: `entry 3, \" \": the reference is empty`,
		`{"reference": ""}`:                   "reference is empty",
	} {
		s.Post("/api/newLink", m.Token, body).Is(400, cause)
	}
	s.Get(m.API(""), m.Token).OK(`"links":1}`)
	s.Post("/api/newLink", m.Token, obj{"references": []string{"\ufeffT-1\t\r"}}).OK(`"reference":"T-1"`)
}

func TestAnIdempotencyKeyGetsTheFirstReplyForTenMinutes(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	const header, key = "Idempotency-Key", "0123456789abcdefghijkl"
	m := apptest.Decode[apptest.Match](s.Post("/api/newMatch", "", obj{"name": "Draw"}, header, key))
	links := s.Post("/api/newLink", m.Token, nil, header, key).OK()
	ticket := apptest.Decode[madeLinks](links).Links[0].URL
	joined := s.Post(ticket, "", obj{"name": "Ada"}, header, key).OK().Body
	s.Restart()
	s.Post("/api/newMatch", "", obj{"name": "Draw"}, header, key).OK(m.Token)
	s.Post("/api/newLink", m.Token, nil, header, key).OK(links.Body)
	s.Post(ticket, "", obj{"name": "Ada"}, header, key).OK(joined)
	s.Post(ticket, "", obj{"name": "Eve"}, header, key).Is(409, "different body")
	s.Post(m.JoinAll, "", obj{"name": "Ada"}, header, "short").Is(400, "22")
	s.Post("/api/newLink", s.NewMatch(obj{"name": "Other"}).Token, nil, header, key).OK().Lacks(ticket)
	s.Get(m.API(""), "").OK(`"players":1`)
	s.Advance(10 * time.Minute)
	s.Post(ticket, "", obj{"name": "Ada"}, header, key).Is(410)
}

func TestNewTokensReplaceOldOnesAcrossTheRoom(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	ada := s.Join(m, "Rude")[0]
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	next := apptest.Match{ID: apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, nil)).Next}

	s.Post(next.API("/recover"), "", obj{"code": "AAAAAAAA"}).Is(404)
	moved := apptest.Decode[apptest.Seat](s.Post(next.API("/recover"), "", obj{"code": strings.ToLower(ada.RecoveryCode)}))
	s.Post(next.API("/recover"), "", obj{"code": ada.RecoveryCode}).Is(404)
	rotated := apptest.Decode[apptest.Match](s.Post(next.API("/rotate-token"), m.Token, nil))
	s.Post(next.API("/rename"), rotated.Token, obj{"playerId": ada.PlayerID, "name": "Ada"}).OK()
	for _, match := range []apptest.Match{m, next} {
		s.Get(match.API(""), ada.Token).OK().Lacks(`"you"`)
		s.Get(match.API(""), moved.Token).OK(ada.PlayerID, `"name":"Ada"`)
		s.Get(match.API("/players"), m.Token).Is(401)
		s.Get(match.API("/players"), rotated.Token).OK().Lacks("Rude")
	}
	s.Get(m.Control, "").Is(401)
}

func TestARecoveryHoldsInEveryMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	played := s.NewMatch(obj{"name": "Draw"})
	ada := s.Join(played, "Ada", "Bo")[0]
	s.Post(played.API("/start"), played.Token, nil).OK()
	s.Post(played.API("/finish"), played.Token, nil).OK()
	old := played
	old.ID = apptest.Decode[struct{ Next string }](s.Post(played.API("/rematch"), played.Token, nil)).Next
	previous := rematchOf(s, old)
	latest := rematchOf(s, previous)

	moved := apptest.Decode[apptest.Seat](s.Post(latest.API("/recover"), "", obj{"code": ada.RecoveryCode}))
	s.Post(old.API("/recover"), "", obj{"code": ada.RecoveryCode}).Is(404)
	for _, m := range []apptest.Match{played, old, previous, latest} {
		s.Get(m.API(""), ada.Token).OK().Lacks(`"you"`)
		s.Get(m.API(""), moved.Token).OK(`"you"`)
	}

	s.Post(played.API("/recover"), "", obj{"code": moved.RecoveryCode}).OK(`"matchId":"` + played.ID)
	newcomer := s.Join(latest, "Cy")[0]
	s.Post(played.API("/recover"), "", obj{"code": newcomer.RecoveryCode}).OK(`"matchId":"`+latest.ID, `"name":"Cy"`)
}

func TestTheCurlExampleWorks(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	page := strings.NewReplacer("&#39;", "'", "&#34;", `"`).Replace(s.Get("/control/"+m.ID, m.Token).OK().Body)
	example := regexp.MustCompile(`curl -X POST (\S+) -H '(\S+): ([^']+)' -H '(\S+): ([^']+)' -d '([^']+)'`).FindStringSubmatch(page)
	if example == nil || len(apptest.Decode[madeLinks](s.Post(example[1], "", example[6], example[2:6]...)).Links) != 3 {
		t.Fatalf("the example is %q", example)
	}
	if open := strings.Count(s.Get("/control/"+m.ID, m.Token).OK().Body, "<details open>"); open != 1 {
		t.Errorf("%d links are unfolded, want the newest", open)
	}
}

func TestTheControlPageShowsAStartThatWaitsForPlayers(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Get("/control/"+m.ID, m.Token).OK("starts by itself", "Wait for me").Lacks("Start now")
	s.Post(m.API("/postpone"), m.Token, obj{}).OK()
	s.Get("/control/"+m.ID, m.Token).OK(`big">Start now`).Lacks("starts by itself")

	room := s.NewUndercover(2, nil)
	s.Get("/control/"+room.ID, room.Token).OK("disabled>Start now").Lacks("real prizes")
	s.Get("/control/"+room.ID, "").Is(401, `href="/signin?to=%2fcontrol%2f`+room.ID+`">Operator sign-in`)
}

func TestHostingCanBeRestrictedAndOpenMatchesAreLimited(t *testing.T) {
	t.Parallel()
	const token = "a-token-for-those-who-host"
	s := apptest.NewServer(t, func(o *app.Options) {
		o.HostingToken = token
		o.MaxOpenMatches = 2
	})
	body := obj{"name": "Draw"}
	s.Post("/api/newMatch", "", body).Is(401, "hosting token")
	s.Post("/", "", "name=Draw&game=ducks").Is(401, "hosting needs a token").Lacks("Create game")
	cookie, _, _ := strings.Cut(s.Get("/signin?token="+token, "").Is(303).Header.Get("Set-Cookie"), ";")
	s.Get("/", "", "Cookie", cookie).OK("Create game")
	m := apptest.Decode[apptest.Match](s.Post("/api/newMatch", token, body))
	s.Get(m.API("/players"), token).Is(401)
	s.Join(m, "Ada")
	s.Post("/api/newMatch", apptest.AdminToken, body).OK()
	if r := s.Post("/api/newMatch", token, body).Is(503, "as many open games"); r.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	s.Post("/api/newMatch", token, body).OK()
}

func TestLinksFollowTheBaseURLOrATrustedProxy(t *testing.T) {
	t.Parallel()
	forwarded := []string{"X-Forwarded-Host", "games.example.org", "X-Forwarded-Proto", "https"}
	direct := apptest.NewServer(t)
	secured := strings.Replace(direct.URL, "http:", "https:", 1)
	own := apptest.Decode[apptest.Match](direct.Post("/api/newMatch", "", obj{"name": "A"}, forwarded...).OK(secured + "/j/").Lacks("example.org"))
	if cookie := direct.Get("/control/"+own.ID+"?token="+own.Token, "", forwarded...).Header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("behind a proxy that is not listed the cookie is %s", cookie)
	}
	direct.Get("/control/"+own.ID, own.Token).OK().Lacks(secured)
	proxied := apptest.NewServer(t, func(o *app.Options) { o.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	m := apptest.Decode[apptest.Match](proxied.Post("/api/newMatch", "", obj{"name": "A"}, forwarded...).OK("https://games.example.org/j/"))
	proxied.Get("/control/"+m.ID, m.Token).OK("phones cannot open")
	proxied.Get("/control/"+m.ID, m.Token, forwarded...).OK().Lacks("phones cannot open")
	if cookie := proxied.Get("/control/"+m.ID+"?token="+m.Token, "", forwarded...).Header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("behind HTTPS the cookie is %s", cookie)
	}
	based := apptest.NewServer(t, func(o *app.Options) { o.BaseURL = &url.URL{Scheme: "https", Host: "parlor.example.org"} })
	based.Post("/api/newMatch", "", obj{"name": "A"}).OK("https://parlor.example.org/control/")
}
