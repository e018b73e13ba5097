package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// tenKeys is a day's prize, for its first ten places.
func tenKeys(day int) obj {
	var keys []string
	for i := range 10 {
		keys = append(keys, fmt.Sprintf("KEY-%d-%d", day, i))
	}
	return obj{"10": obj{"name": "A year of Pond Cloud, with all its extras", "secrets": keys}}
}

func TestThreeDaysOfAConference(t *testing.T) {
	t.Parallel()
	const invited, crowdSize, absentees = 45, 39, 5
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Day 1", "resultSeconds": 0, "onePrizeEach": true, "prizes": tenKeys(1)})
	s.Post(m.API("/branding"), m.Token, obj{"accent": "#0b6e99", "sponsor": "Prizes by Pond Cloud"}).OK()
	s.Post(m.API("/logo"), m.Token, string(apptest.Logo())).OK()
	export := "Name,Surname,Email,Status\nAda,Lovelace,ada@example.org,paid\nRita,Refund,rita@example.org,refunded\n"
	for i := range invited - 1 {
		export += fmt.Sprintf("Maximiliane,Wolfeschlegel-No%02d,guest%02d@example.org,paid\n", i, i)
	}
	host := browser.NewPhone(t).Open(m.Control).Click("#who-joins > summary").Click("#guest-import summary")
	host.Fill("#add-guests textarea", export).Click("#add-guests button")
	host.See("#guest-preview", "45 guests found").Click("#add-guests-use").See("#add-guests", "45 new guests")

	ada := browser.NewPhone(t).Open(m.JoinAll).Fill("[name=reference]", "ada@example.org").Fill("[name=name]", "Ada").Click("button.primary")
	ada.Wait(`location.pathname.startsWith("/play/")`)
	var crowd []apptest.Seat
	for _, guest := range apptest.Decode[struct{ Guests []struct{ URL string } }](s.Get(m.API("/guests?search=guest&limit=100"), m.Token)).Guests[:crowdSize] {
		crowd = append(crowd, apptest.Decode[apptest.Seat](s.Post(guest.URL, "", obj{}).OK()))
	}

	won := map[string]bool{}  // by name
	keys := map[string]bool{} // that were handed out
	present := crowd
	for day := 1; day <= 3; day++ {
		if day > 1 {
			ada.Open(s.URL + "/rules") // An open game page would follow the rematch, and answer the roll at once.
			m.ID = apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, obj{"name": fmt.Sprint("Day ", day)}).OK()).Next
			s.Post(m.API("/prizes"), m.Token, obj{"prizes": tenKeys(day)}).OK()
			s.Advance(23 * time.Hour)
			host.Open(s.URL+"/control/"+m.ID).Click("#roll-call button").See("#absent", "40")
			ada.Open(s.URL + "/play/" + m.ID) // Her page answers by itself.
			present = slices.Delete(slices.Clone(crowd), (day-2)*absentees, (day-1)*absentees)
			for _, seat := range present {
				s.Post(m.API("/here"), seat.Token, nil).OK()
			}
			host.Wait(`/\b5$/.test(document.getElementById("absent").textContent.replace(/\D+$/, ""))`)
		}
		host.Click("#start button")
		ada.Choose("paper")
		s.PlayRound(m, 1, present, slices.Repeat([]string{"rock"}, len(present))...)
		host.See("#rank-1", "Ada")
		s.Get(m.API(""), "").OK(`"duck":0`, fmt.Sprintf(`"ranked":%d`, len(present)+1))

		if day == 1 {
			ada.Click("#claim").Wait(browser.Shown("#prize-held"))
			host.Fill("#check-claim [name=code]", ada.Eval(`document.getElementById("claim-code").textContent`)).Click("#release")
			ada.See("#secret", "KEY-1-")
		}
		type standing struct{ PlayerID, Name, Prize string }
		for _, winner := range apptest.Decode[struct{ Standings []standing }](s.Get(m.API("/standings"), m.Token)).Standings {
			if winner.Prize == "" {
				continue
			}
			if won[winner.Name] {
				t.Errorf("%s wins again on day %d", winner.Name, day)
			}
			won[winner.Name] = true
			// On the last day everyone has left for the train.
			if at := slices.IndexFunc(present, func(seat apptest.Seat) bool { return seat.PlayerID == winner.PlayerID }); at >= 0 && day < 3 {
				keys[apptest.Decode[struct{ Secret string }](s.Post(m.API("/claim"), present[at].Token, nil).OK()).Secret] = true
			}
		}
	}
	if len(won) != 30 || len(keys) != 19 {
		t.Errorf("%d people have won, and the crowd has claimed %d different keys", len(won), len(keys))
	}

	host.Click("#report summary").Click("#share-report button").Wait(browser.Shown("#revoke-report")).Inspect("control-report")
	link := host.Eval(`document.querySelector("#revoke-report a").href`)
	sponsor := browser.NewPhone(t).Open(link)
	for id, want := range map[string]int{"invited": invited, "came": crowdSize + 1, "played": crowdSize + 1, "prizes-won": 30, "claims": 20} {
		if got := sponsor.Text("#" + id); got != strconv.Itoa(want) {
			t.Errorf("the report has %s for %s, want %d", got, id, want)
		}
	}
	sponsor.See("main", "Prizes by Pond Cloud").See("main", "Day 3").Inspect("report")
	page := s.Get(link, "").OK().Lacks("example.org", "KEY-")
	for _, seat := range crowd {
		if !won[seat.Name] {
			page.Lacks(seat.Name)
		}
	}
	sponsor.Size(720, 1000).ForPrint("report-print")

	host.Click("#revoke-report button").Wait(browser.Shown("#share-report"))
	s.Get(link, "").Is(http.StatusNotFound)
	s.Verify()
}
