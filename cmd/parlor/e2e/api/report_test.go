package api_test

import (
	"net/http"
	"path"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func shareReport(s *apptest.Server, m apptest.Match) string {
	s.T.Helper()
	return apptest.Decode[struct{ URL string }](s.Post(m.API("/report"), m.Token, nil).OK()).URL
}

func TestTheReportNamesOnlyWinnersAndFollowsClaimsAndErasure(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	prizes := obj{"1": obj{"name": "Golden mug", "secret": "KEY-ONE", "link": "https://shop.example/redeem"}}
	first := s.NewMatch(obj{"name": "Opening day", "resultSeconds": 0, "prizes": prizes})
	s.Post(first.API("/guests?reference=Badge&name=Name"), first.Token, guestExport).OK()
	s.Post(first.API("/branding"), first.Token, obj{"sponsor": "Pond <b>Ltd"}).OK()
	report := shareReport(s, first)
	s.Get(report, "").OK("No game has finished yet", "Pond &lt;b&gt;Ltd")
	ada := joinBy(s, ticketFor(s, first, obj{"reference": "BADGE-ONE"}), "", obj{})
	bo := joinBy(s, ticketFor(s, first, obj{"reference": "BADGE-TWO"}), "", obj{})
	s.PlayOneRound(first, ada, bo)
	second := nextMatch(s, first, obj{"name": "Closing day"})

	s.Get(report, "").OK(`id="invited">3<`, `id="came">2<`, `id="played">2<`, `id="claims">0<`, "Opening day", "Quillfeather", "Golden mug", "<svg").
		Lacks("Marblewick", "Thistledown", "Closing day")
	code := apptest.Decode[struct{ Code string }](s.Post(first.API("/claim"), ada.Token, nil).OK()).Code
	s.Get(report, "").OK(`id="claims">1<`).Lacks("BADGE", "KEY-ONE", "shop.example", code, first.Code, first.Token, ada.PlayerID)
	_, secret := path.Split(report)
	s.Get(first.API("/events"), first.Token).OK("sponsor’s report").Lacks(secret)
	s.Get(second.API(""), ada.Token).OK().Lacks(secret)

	s.Post(second.API("/erase"), first.Token, obj{"playerId": ada.PlayerID}).OK()
	s.Get(report, "").OK("Player 1", "Golden mug").Lacks("Quillfeather")
	s.Post(first.API("/erase"), first.Token, nil).OK()
	s.Get(report, "").OK(`id="claims">1<`).Lacks("Opening day", "Golden mug")
	s.Post(second.API("/cancel"), first.Token, nil).OK()
	s.RequireErasure(func() { s.Post(second.API("/erase"), first.Token, nil).OK() }, secret)
	s.Get(report, "").Is(http.StatusNotFound)
	s.Post(second.API("/report"), first.Token, nil).Is(http.StatusGone)
	s.Verify()
}

func TestTheReportLeavesOutRehearsals(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Dry run"})
	s.Join(m, "Ada")
	s.Post(m.API("/bots"), m.Token, obj{"count": 3}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/finish"), m.Token, nil).OK()
	s.Get(shareReport(s, m), "").OK(`id="came">1<`, `id="played">0<`).Lacks("Dry run")
}

func TestAReportsLinkEndsWhenItIsRevokedOrTheTokenIsReplaced(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	played := apptest.Undercover.Open(s.Client, obj{"name": "Game night"}).Start()
	played.PlayToEnd()
	m := played.Match
	report := shareReport(s, m)
	if again := shareReport(s, m); again != report {
		t.Errorf("a second press gives %s, not %s", again, report)
	}
	s.Get(report, "").OK("Game night", "Winners").Lacks(`id="invited"`)
	s.Get(report+"X", "").Is(http.StatusNotFound)
	s.Post(m.API("/report/revoke"), m.Token, nil).OK(`"url":""`)
	s.Get(report, m.Token).Is(http.StatusNotFound)

	report = shareReport(s, m)
	m.Token = apptest.Decode[apptest.Match](s.Post(m.API("/rotate-token"), m.Token, obj{"keep": true})).Token
	s.Restart()
	s.Get(report, "").OK()
	s.Post(m.API("/rotate-token"), m.Token, nil).OK()
	s.Get(report, "").Is(http.StatusNotFound)
	s.Verify()
}

func TestARoomThatIsTakenDownHasNoReport(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.PlayDuel("Final")
	report := shareReport(s, m)
	s.Get(report, "").OK("Final")
	s.Post(m.API("/take-down"), apptest.AdminToken, nil).OK()
	s.Get(report, "").Is(http.StatusNotFound).Lacks("Final")
	s.Post(m.API("/report"), m.Token, nil).Is(http.StatusGone)
}
