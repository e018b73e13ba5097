package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestMembersOnlyDemocracy(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Democracy = "members" })
	admin := apptest.AdminToken
	signUp := func(name, invite string) apptest.Response {
		return s.Post("/api/accounts", "", obj{"username": name, "password": apptest.VoterPassword, "invite": invite})
	}
	type invite struct{ ID, Code, URL string }
	one := apptest.Decode[invite](s.Post("/api/invites", admin, nil))
	many := apptest.Decode[invite](s.Post("/api/invites", admin, obj{"uses": 0}))
	s.Get(one.URL, "").OK(one.Code)
	signUp("Annabel", strings.ToLower(one.Code)+" ").OK()
	ann := apptest.Decode[struct{ Token string }](signUp("Annabel", one.Code)).Token
	signUp("Bobbie", one.Code).Is(http.StatusGone, "used up")
	s.Get(one.URL, "").Is(http.StatusGone, "used up")
	if taken, free := signUp("Annabel", ""), signUp("Bobbie", "wrong"); taken.Is(http.StatusForbidden).Body != free.Body {
		t.Error("a stranger can tell which usernames exist")
	}
	signUp("Bobbie", many.URL).OK()
	s.Restart()
	s.Get("/api/invites", admin).OK(many.URL, `"used":1`).Lacks(one.Code)
	s.RequireErasure(func() { s.Post("/api/invites/revoke", admin, obj{"id": many.ID}).OK() }, many.Code)
	signUp("Cat", many.Code).Is(http.StatusGone)

	s.PlayDay([]string{ann}, "rock")
	s.WaitForStats()
	for _, route := range s.App.Site.Routes() {
		if route.Method == http.MethodGet && !strings.Contains(route.Path, ":") && !strings.HasSuffix(route.Path, "/stream") {
			s.Get(route.Path, "").Lacks("Annabel", "Bobbie")
		}
	}
	requireRedirect(t, s.Get("/democracy/statistics", ""), "/democracy/login?to=%2Fdemocracy%2Fstatistics")
	s.Get("/privacy", "").OK("Visitors see no usernames")
	s.Get("/democracy/statistics", ann).OK("Annabel", `rel="manifest"`)
	s.Get("/democracy/statistics", admin).OK("Annabel")
	s.Stream("/api/democracy/stream").Until(`"day":2`)
	s.Verify()
}

func TestMembersOnlyLastsUntilTheOperatorOpensTheGame(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Democracy = "members" })
	for _, start := range []struct {
		flag   string
		status int
	}{
		{"", http.StatusSeeOther}, {"off", http.StatusNotFound}, {"", http.StatusSeeOther}, {"open", http.StatusOK}, {"", http.StatusOK},
	} {
		s.Options.Democracy = start.flag
		s.Restart()
		s.Get("/democracy/statistics", "").Is(start.status)
	}
	s.Verify()
}

func TestDemocracyOffKeepsItsData(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ann := s.RegisterVoters("Ann")
	s.PlayDay(ann, "rock")
	s.Options.Democracy = "off"
	s.Restart()
	for _, path := range []string{"/democracy", "/democracy/signup", "/democracy/statistics", "/api/democracy", "/api/democracy/poll"} {
		s.Get(path, ann[0]).Is(http.StatusNotFound)
	}
	s.Post("/api/accounts", "", obj{"username": "Bob", "password": apptest.VoterPassword}).Is(http.StatusNotFound)
	s.Get("/admin", apptest.AdminToken).OK().Lacks("/democracy/admin")
	s.Get("/replay/democracy-1", apptest.AdminToken).OK()
	s.Options.Democracy = "open"
	s.Restart()
	s.Get("/api/democracy", ann[0]).OK(`"points":1`)
}

// The clocks of New York go forward on Sunday 14 March 2027.
func TestWeeksOfTheWeekdaysCalendar(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it plays for weeks")
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	noon := func(day int) time.Time { return time.Date(2027, 3, day, 12, 0, 0, 0, zone) }
	s := apptest.NewServer(t, func(o *app.Options) {
		o.Zone = zone
		o.Weekdays = true
	})
	s.Stop()
	clock := s.Clock
	s.Options.Data = t.TempDir() // The game starts afresh in March.
	clock.Add(noon(1).Sub(clock.Now()))
	s.Start()
	voters := s.RegisterVoters("Ann", "Bob", "Cat", "Dan", "Eve")
	visit := func(date, day, streak int) {
		t.Helper()
		s.Advance(noon(date).Sub(clock.Now()))
		for _, voter := range voters {
			s.Post("/api/democracy/vote", voter, obj{"shape": "rock"}).OK()
		}
		v := s.DemocracyView(voters[0])
		if v.Day != day || v.You.Streak != streak || !v.EndsAt.Equal(noon(date).Add(12*time.Hour)) || day > 1 && v.Target != 105-3*(day-1) {
			t.Fatalf("on %d March: day %d until %s, streak %d, target %d", date, v.Day, v.EndsAt, v.You.Streak, v.Target)
		}
	}
	for date := 1; date <= 5; date++ {
		visit(date, date, date)
	}
	s.Advance(24 * time.Hour)
	s.Restart()
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "rock"}).Is(http.StatusConflict, "Monday")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 1, "action": "boost"}).OK(`"opensAt":"2027-03-08T05:00:00Z"`)
	s.Get("/democracy", voters[0]).OK("No vote at the weekend", "Boost my team")
	s.Get("/democracy/data", "").OK("The weekend")
	for date := 8; date <= 11; date++ {
		visit(date, date-2, date-2)
	}

	// An outage from Thursday to Tuesday misses Friday and Monday.
	s.Stop()
	clock.Add(noon(16).Sub(clock.Now()))
	s.Start()
	for date := 16; date <= 19; date++ {
		visit(date, date-4, date-6)
	}

	// Off on Saturday, on again on Sunday: Sunday's votes become Monday's.
	s.Advance(24 * time.Hour)
	s.Options.Weekdays = false
	s.Restart()
	visit(20, 16, 14)
	visit(21, 17, 15)
	s.Options.Weekdays = true
	s.Restart()
	visit(22, 17, 15)
	visit(23, 18, 16)
	s.Post("/api/stats/sql", apptest.AdminToken, obj{"sql": "SELECT closed_at FROM days WHERE day = 5"}).OK("2027-03-06T05:00:00")
	s.Verify()
}

// The test's clock begins on Friday 8 January at noon.
func TestAClosingHourKeepsTheMarksOnTheClock(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ann := s.RegisterVoters("Ann")[0]
	s.Advance(24 * time.Hour)
	s.Options.Weekdays = true
	s.Options.Calendar.Weekend = 1 << time.Monday
	s.Options.Calendar.DayEnds = 16*60 + 30
	s.Restart()
	s.Get("/api/democracy", "").OK(`"endsAt":"2027-01-09T16:30:00Z"`, `"dayEnds":"16:30"`, `"weekend":"mon"`)
	s.Get("/democracy/faq", "").OK("16:30", "<li>Mon</li>").Lacks("midnight")
	s.Advance(9 * time.Hour)
	s.Post("/api/democracy/vote", ann, obj{"shape": "rock"}).OK(`"date":"2027-01-10"`)
	s.Advance(4 * time.Hour)
	s.WaitForStats()
	s.Get("/democracy/data", "").OK(">20:00<", ">00:00<", ">Now<")
	s.Advance(16 * time.Hour)
	s.Get("/democracy", ann).OK("The polls open again on Tuesday.")
	s.Advance(48 * time.Hour)
	const query = `SELECT date, substr(opened_at, 9, 8), group_concat(hour || '=' || marks.rock, ' ' ORDER BY at) FROM days JOIN marks USING (day) GROUP BY day`
	s.Post("/api/stats/sql", apptest.AdminToken, obj{"sql": query}).OK(
		`["2027-01-08","08T12:00","16=0 20=0 24=0"]`,
		`["2027-01-09","09T00:00","4=0 8=0 12=0 16=0 24=0"]`,
		`["2027-01-10","09T16:30","20=0 0=1 4=1 8=1 12=1 16=1 24=1"]`,
		`["2027-01-12","12T00:00","4=0 8=0 12=0 16=0 24=0"]`,
	)
	s.Verify()
}
