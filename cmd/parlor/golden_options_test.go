package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"

	"parlor/cmd/parlor/internal/apptest"
)

// goldenOptions is what people hold of the games' options. Folders of format 1 have none.
type goldenOptions struct {
	// Show is a match of Ducks that waits for a cue, and White one of Undercover that waits for a guess.
	Show, White      apptest.Match
	Guests           []apptest.Seat
	Stage, Invite    string
	MrWhite, TheWord string
}

const goldenSecret = "KEY-1234"

func joinAsGuest(s *apptest.Server, m apptest.Match, reference string) apptest.Response {
	link, _ := url.Parse(m.JoinAll)
	return s.Post(link.RequestURI(), "", obj{"reference": reference})
}

func (k *goldenKeys) playOptions(s *apptest.Server) {
	type secret struct{ Token, Code string }
	m := s.NewMatch(obj{
		"name": "Show", "language": "es", "cleanNames": true, "finishWithinSeconds": 7200, "idleRoundsOut": 2, "cueRounds": true,
		"prizes": obj{"3": obj{"name": "Game", "secret": goldenSecret}},
	})
	o := &goldenOptions{Show: m}
	s.Post(m.API("/branding"), m.Token, obj{"accent": "#0033cc", "sponsor": "By Example"}).OK()
	s.Post(m.API("/logo"), m.Token, string(apptest.Logo())).OK()
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\n1,Ida\n2,Jo\n3,Kim\n4,Lu\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	for _, reference := range []string{"1", "2", "3"} {
		o.Guests = append(o.Guests, apptest.Decode[apptest.Seat](joinAsGuest(s, m, reference)))
	}
	s.Post(m.API("/remove"), m.Token, obj{"playerId": o.Guests[2].PlayerID}).OK()
	s.Post(m.API("/restore"), m.Token, obj{"playerId": o.Guests[2].PlayerID}).OK()
	o.Stage = apptest.Decode[secret](s.Post(m.API("/crew"), m.Token, obj{"role": "stage"})).Token
	s.Post(m.API("/start"), o.Stage, nil).OK()
	s.PlayRound(m, 1, o.Guests, "paper", "paper", "rock")

	r := s.NewUndercover(6, obj{"mrWhite": true, "deck": "world"}).AsHost("/start", nil)
	holders := map[string]int{}
	for player, word := range r.Words() {
		if holders[word]++; word == "" {
			o.MrWhite = player
		} else if holders[word] > 1 {
			o.TheWord = word
		}
	}
	r.VoteOut(o.MrWhite)
	o.White, o.MrWhite = r.Match, r.Tokens[o.MrWhite]

	o.Invite = apptest.Decode[secret](s.Post("/api/invites", apptest.AdminToken, nil)).Code
	// That lobby never starts, so nothing is posted.
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	s.Post(k.Lobby.API("/webhooks"), k.Lobby.Token, obj{"url": receiver.URL, "format": "slack"}).OK()
	k.Options = o
}

func (k *goldenKeys) goOnWithOptions(s *apptest.Server) {
	o := k.Options
	if o == nil {
		return
	}
	s.Get("/screen/"+o.Show.ID, "").OK(`lang="es"`, "By Example")
	joinAsGuest(s, o.Show, "1").Is(http.StatusConflict)
	s.Get(o.Show.API("/guests"), o.Show.Token).OK(`"listed":4,"in":3`, "Lu")
	s.Post(o.Show.API("/next"), o.Stage, obj{"round": 2}).OK()
	s.Post(o.Show.API("/finish"), o.Stage, nil).OK()
	s.Get(o.Show.API(""), "").OK(`"decidedBy":"draw"`)
	s.Post(o.Show.API("/claim"), o.Guests[0].Token, nil).OK(goldenSecret)

	s.Post(o.White.API("/guess"), o.MrWhite, obj{"text": o.TheWord}).OK()
	s.Get(o.White.API(""), "").OK(`"winner":"white"`)

	s.Get("/api/invites", apptest.AdminToken).OK(o.Invite)
	s.Get(k.Lobby.API("/webhooks"), k.Lobby.Token).OK(`"format":"slack"`)
}
