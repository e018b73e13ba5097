package simulation

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

func (w *world) changeLook(t *hostedMatch) {
	w.host(t, pick[domain.Command](w,
		room.SetLanguage{Language: pick(w, "", "pt-br", "no such")},
		room.SetLook{Accent: new(pick(w, "", "#F60", "red")), Sponsor: new(pick(w, "", "Prizes by Example"))},
		room.SetLook{SponsorLink: new("example.com")},
		room.SetLogo{Picture: []byte(pick(w, "", "one picture", "another"))},
	))
	w.host(t, pick[domain.Command](w, room.ShareReport{}, room.ShareReport{}, room.RevokeReport{}))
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
		match.CallRoll{}, match.Start{}, match.Pause{}, match.Resume{}, match.Cancel{},
		room.Rename{Player: &p.id}, room.Remove{Player: p.id}, room.Restore{Player: p.id}, room.Lock{},
	}
	w.send(w.request(t, link.Token, pick(w, append(commands, t.game.meddling(w, t)...)...)), nil)
}

// replaceToken has the host replace their token, and whoever kept the old one try it.
func (w *world) replaceToken(t *hostedMatch) {
	old := t.host
	keep := w.chance(0.3)
	w.sendOnce(func(token string) engine.Request {
		return w.request(t, old, room.RotateToken{HostKey: domain.KeyOf(token), Keep: keep})
	}, func(string, []domain.Event) {
		w.send(w.request(t, old, room.Lock{Locked: true}), func(engine.Result) {
			w.t.Fatalf("a replaced token still runs %s", t.roomID())
		})
	})
}
