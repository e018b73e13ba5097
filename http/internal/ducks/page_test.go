package ducks

import (
	"io"
	"testing"

	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/http/internal/lobby"
	"parlor/templates/locale"
)

func BenchmarkPlayPage(b *testing.B) {
	visit := lobby.Visit{Game: ducks.Kind.New("match").(match.Game), Recovery: "ABCDEFGH", View: ducks.View{
		Header: match.Header{ID: "match", Name: "Prize draw", Phase: match.PhaseLobby, Players: 2000, Intro: "Last one standing wins"},
		Pace:   ducks.DefaultPace, Prizes: []ducks.PrizeView{{From: 1, Rank: 1, Name: "Laptop"}},
		You: &ducks.You{PlayerID: "player", Name: "Ada", Status: ducks.Alive},
	}}
	for _, l := range locale.All() {
		b.Run(l.Tag, func(b *testing.B) {
			render := func() {
				page := play(visit)
				page.Language = l.Tag
				if err := page.Render(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
			render() // The first use parses the templates.
			b.ReportAllocs()
			for b.Loop() {
				render()
			}
		})
	}
}
