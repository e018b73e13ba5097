package webhooks_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"parlor/cmd/parlor/internal/apptest"
)

func TestTheFinishNamesEveryPrizesWinner(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{
		"1":  obj{"name": "Laptop @all", "link": "https://example.org/hidden", "secret": "KEY-1"},
		"70": obj{"name": "Sticker"},
	}})
	var names []string
	for i := range 72 {
		names = append(names, fmt.Sprintf("Player with a long name %03d", i))
	}
	s.Join(m, names...)
	listenAs := func(format string) *receiver { return listen(s.Client, m.API("/webhooks"), m.Token, format) }
	standard := listenAs("standard")
	teams := listenAs("teams")
	discord := listenAs("discord")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/finish"), m.Token, nil).OK()
	ranked := apptest.Decode[struct{ Standings []struct{ Name string } }](s.Get(m.API("/standings"), m.Token)).Standings

	for r, first := range map[*receiver]string{standard: `"prize":"Laptop @all"`, teams: "Laptop ＠all: " + ranked[0].Name} {
		r.next()
		body := r.next(first, "Sticker").body
		for i, standing := range ranked {
			if named := strings.Contains(body, standing.Name); named != (i < 70) {
				t.Errorf("rank %d is named: %t, in %s", i+1, named, body)
			}
		}
		if strings.Contains(body, "KEY-1") || strings.Contains(body, "example.org/hidden") {
			t.Errorf("the finish tells a secret: %s", body)
		}
	}
	discord.next()
	text := discord.chat()
	if len(utf16.Encode([]rune(text))) > 2000 || !strings.Contains(text, "The draw decided") || !strings.Contains(text, ranked[50].Name) {
		t.Errorf("Discord gets %s", text)
	}
}
