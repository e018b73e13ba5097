package api_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// newBrowser is a client that keeps its cookies.
func newBrowser(s *apptest.Server) *apptest.Client {
	s.T.Helper()
	jar, err := cookiejar.New(nil)
	if err != nil {
		s.T.Fatal(err)
	}
	c := apptest.NewClient(s.T, s.URL)
	c.HTTP.Jar = jar
	return c
}

func pressJoin(c *apptest.Client, link string, form url.Values) apptest.Response {
	c.T.Helper()
	return c.Post(link, "", form.Encode(), "Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html")
}

func TestSomeoneWhoCameByTheCodeBecomesTheirGuest(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	ada := newBrowser(s)
	bo := newBrowser(s)
	pressJoin(ada, m.JoinAll, url.Values{"name": {"Ada"}}).Is(http.StatusSeeOther)
	pressJoin(bo, m.JoinAll, url.Values{"name": {"Bo"}}).Is(http.StatusSeeOther)
	cy := s.Join(m, "Cy")[0]
	s.Post(m.API("/guests?reference=Badge"), m.Token, guestExport).OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()

	pressJoin(ada, m.JoinAll, url.Values{"reference": {"BADGE-0NE"}}).Is(http.StatusNotFound, `value="BADGE-0NE"`)
	byReference := url.Values{"reference": {"BADGE-ONE"}, "name": {"Ada"}, "key": {"the-key-of-adas-own-form"}}
	pressJoin(ada, m.JoinAll, byReference).Is(http.StatusSeeOther)
	pressJoin(ada, m.JoinAll, byReference).Is(http.StatusSeeOther)
	ada.Get(m.API(""), "").OK(`"name":"Ada"`)

	ticket := ticketFor(s, m, obj{"reference": "BADGE-TWO"})
	bo.Get(ticket, "").OK(`id="keeps"`, "Bo")
	pressJoin(bo, ticket, url.Values{}).Is(http.StatusSeeOther)
	bo.Get(ticket, "").Is(http.StatusSeeOther)
	bo.Get(m.API(""), "").OK(`"name":"Bo"`)

	requireSamePerson(t, cy, joinBy(s, m.JoinAll, cy.Token, obj{"reference": "BADGE-THREE", "name": "Cy Thistledown"}))
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada"}).Is(http.StatusConflict, "seat is taken")
	s.Get(m.API("/guests"), m.Token).OK(`"in":3`)
	s.Get(m.API("/players"), m.Token).OK(`"total":3`)
	s.Verify()
}

func TestASecondPressOfJoinFindsTheSeatWhoseReplyWasLost(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	ticket := ticketFor(s, m, obj{"reference": "T-1"})
	form := url.Values{"name": {"Ada"}, "key": {"the-key-of-adas-own-form"}}
	pressJoin(s.Client, ticket, form).Is(http.StatusSeeOther)
	ada := newBrowser(s)
	pressJoin(ada, ticket, form).Is(http.StatusSeeOther)
	ada.Get(m.API(""), "").OK(`"players":1`, `"name":"Ada"`)
}

func TestAClosedLinkLeadsAPlayerToTheirResult(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	seats := s.Join(m, "Ada", "Bo")
	s.PlayOneRound(m, seats...)
	s.Post(m.API("/remove"), m.Token, obj{"playerId": seats[1].PlayerID}).OK()
	s.Get(m.JoinAll, "").Is(http.StatusGone, "has finished")
	for _, seat := range seats {
		if to := s.Get(m.JoinAll, seat.Token).Is(http.StatusSeeOther).Header.Get("Location"); to != "/play/"+m.ID {
			t.Errorf("%s is sent to %s", seat.Name, to)
		}
	}
}
