package simulation

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func (w *world) changeLook(t *hostedMatch) {
	w.host(t, pick[domain.Command](w,
		room.SetLanguage{Language: pick(w, "", "pt-br", "no such")},
		room.SetLook{Accent: new(pick(w, "", "#F60", "red")), Sponsor: new(pick(w, "", "Prizes by Example"))},
		room.SetLook{SponsorLink: new("example.com")},
		room.SetLogo{Picture: []byte(pick(w, "", "one picture", "another"))},
	))
}

// useCrew makes or revokes a crew link, or has its holder try a command of either role.
func (w *world) useCrew(t *hostedMatch, p *player) {
	if len(t.crew) == 0 || w.chance(0.2) {
		w.host(t, room.AddCrew{Role: pick(w, room.ByModerator, room.ByStage)})
		return
	}
	link := pick(w, t.crew...)
	if w.chance(0.3) {
		w.host(t, room.RevokeCrew{Crew: link.ID})
	}
	commands := []domain.Command{
		match.Start{}, match.Pause{}, match.Resume{}, match.Cancel{},
		room.Rename{Player: &p.id}, room.Remove{Player: p.id}, room.Restore{Player: p.id}, room.Lock{},
	}
	w.send(w.request(t, link.Token, pick(w, append(commands, t.game.meddling(w, t)...)...)), nil)
}
