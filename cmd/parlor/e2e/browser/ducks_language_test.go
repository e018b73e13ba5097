package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/templates/locale"
)

func TestDucksSpeaksToEachPhoneInItsOwnLanguage(t *testing.T) {
	t.Parallel()
	tags := []string{"es", "ja", "ar"}
	for _, tag := range tags {
		if l := locale.Match(tag); l == nil || l.Say("ducks.phone.in") == locale.English.Say("ducks.phone.in") {
			t.Fatalf("Ducks has no catalog for %s", tag)
		}
	}
	es := locale.Named("es")
	ja := locale.Named("ja")
	ar := locale.Named("ar")
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Happy jiggly quiz", "language": "ar", "prizes": obj{"1": obj{"name": "Laptop"}}})
	s.Post(m.API("/branding"), m.Token, obj{"accent": "#0b3d91", "sponsor": "Prizes by Example", "sponsorLink": "example.com"}).OK()
	s.Post(m.API("/logo"), m.Token, string(apptest.Logo())).OK()
	var phones []*browser.Tab
	for i, name := range []string{"Inés", "さくら", "ليلى"} {
		phone := browser.NewPhone(t).Speak(tags[i]).JoinAs(m.JoinAll, name)
		phones = append(phones, phone.See("#headline", locale.Named(tags[i]).Say("ducks.phone.in")))
	}
	ines := phones[0]
	sakura := phones[1]
	layla := phones[2]
	layla.Wait(`document.dir === "rtl"`).See("#detail", ar.Say("ducks.phone.players", "Count", 3))
	layla.Inspect("ducks-ar-lobby").Fits("the Arabic lobby", "#banner")
	screen := browser.NewPhone(t).Speak("es").Size(1280, 720).Open(m.Screen).Wait(`document.dir === "rtl"`)
	screen.Inspect("show-ar-lobby").Fits("the Arabic projector", ".screen h1, .screen-join, .pond-rules, .languages")

	s.Post(m.API("/start"), m.Token, nil).OK()
	ines.Choose("rock").See("#move", es.Say("ducks.confirmed.rock"))
	sakura.Choose("paper").See("#tally", ja.Say("ducks.chosen", "Count", 2, "Alive", 3))
	layla.Choose("paper").See("#headline", ar.Say("ducks.phone.safe")).Inspect("ducks-ar-safe")
	ines.See("#headline", es.Say("ducks.phone.out")).See("#detail", es.Say("ducks.why.rock-beaten")).Inspect("ducks-es-out")
	screen.See(".why", ar.Say("ducks.why.rock-beaten")).Inspect("show-ar-reveal")

	s.Post(m.API("/language"), m.Token, obj{"language": "ja"}).OK()
	screen.See(".why", ja.Say("ducks.why.rock-beaten")).Wait(`document.dir === "ltr" && document.documentElement.lang === "ja"`)
	ines.Size(320, 600)
	s.Advance(3 * time.Second)
	ines.See("#detail", es.Say("ducks.phone.justOut")).Wait(`(box => box.scrollHeight <= box.clientHeight + 1)(headline.parentElement)`)
	sakura.Choose("rock")
	layla.Choose("scissors").See("#headline", ar.Say("ducks.phone.came", "Place", ar.Ordinal(2), "Of", 3))
	ines.See("#headline", es.Say("ducks.phone.came", "Place", es.Ordinal(3), "Of", 3))
	sakura.See("#headline", ja.Say("ducks.phone.won")).See("#claim", ja.Say("ducks.phone.claim")).Inspect("ducks-ja-won")
	screen.See("#winner", "さくら").Inspect("show-ja-podium")
	screen.Click("#languages summary").Wait(`!` + seen(".languages") + ` && !` + seen("#tools"))

	s.Post(m.API("/erase"), m.Token, obj{}).OK()
	ines.See("#title", es.Say("placeholder.game")).See("#prize-list", es.Say("placeholder.prize"))
	ines.See("#my-name", es.Say("placeholder.player", "Number", "1"))
}
