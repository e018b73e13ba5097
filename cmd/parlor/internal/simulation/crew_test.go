package simulation

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
)

func (w *world) changeLook(t *hostedMatch) {
	w.host(t, pick[domain.Command](w,
		match.SetLanguage{Language: pick(w, "", "pt-br", "no such")},
		match.SetLook{Accent: new(pick(w, "", "#F60", "red")), Sponsor: new(pick(w, "", "Prizes by Example"))},
		match.SetLook{SponsorLink: new("example.com")},
		match.SetLogo{Picture: []byte(pick(w, "", "one picture", "another"))},
	))
}

// useCrew makes or revokes a crew link, or has its holder try a command of either role.
func (w *world) useCrew(t *hostedMatch, p *player) {
	if len(t.crew) == 0 || w.chance(0.2) {
		room := t.view.Head().Host.Room
		w.send(t.request(t.host, match.AddCrew{Role: pick(w, match.ByModerator, match.ByStage)}), func(result engine.Result) {
			for _, event := range result.Events {
				t.crew = append(t.crew, event.(*match.CrewAdded).Link(room))
			}
		})
		return
	}
	link := pick(w, t.crew...)
	if w.chance(0.3) {
		w.host(t, match.RevokeCrew{Crew: link.ID})
	}
	commands := []domain.Command{
		match.Start{}, match.Pause{}, match.Resume{}, match.Cancel{},
		match.Rename{Player: p.id}, match.Remove{Player: p.id}, match.Restore{Player: p.id}, match.Lock{},
	}
	w.send(t.request(link.Token, pick(w, append(commands, t.game.meddling(w, t)...)...)), nil)
}
