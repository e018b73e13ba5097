package browser_test

import (
	"bytes"
	"image/png"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestAnEndedSessionOffersALink(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := s.RegisterVoters("Ann")[0]
	phone := loggedInPhone(t, s, "Ann").Open(s.URL + "/democracy/profile")
	s.Post("/api/account/password", me, obj{"password": apptest.VoterPassword, "newPassword": "battery staple"}).OK()
	phone.Fill("[name=firstName]", "Annabel").Click("#answers button").Click("#answers .error a").See("h1", "Log in")
	phone.SubmitLogin("Ann", "battery staple").Wait(`document.querySelector("[name=firstName]")?.value === "Annabel"`)
}

func TestDemocracyGoesOnAHomeScreen(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Get("/democracy", "").OK(`<link rel="manifest" href="/democracy/manifest.webmanifest">`)
	manifest := apptest.Decode[struct{ Icons []struct{ Src, Sizes string } }](s.Get("/democracy/manifest.webmanifest", ""))
	icon, err := png.DecodeConfig(bytes.NewBufferString(s.Get(manifest.Icons[0].Src, "").OK().Body))
	if err != nil || icon.Width != 512 || manifest.Icons[0].Sizes != "512x512" {
		t.Errorf("the icon is %+v: %v", icon, err)
	}
}

func TestNoPageOffersDemocracyWhenItIsOff(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Democracy = "off" })
	for _, path := range []string{"/", "/rules", "/admin", "/player"} {
		s.Get(path, "").OK("Parlor").Lacks("emocracy", "Login")
	}
}
