package simulation

import (
	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/eventstore/engine"
)

// linkIdentity races a link with a login by it, and perhaps ends it again.
func (w *world) linkIdentity(v *voter) {
	identity := accounts.Identity{Issuer: w.unique("issuer"), Subject: w.personal("subject")}
	checked := accounts.Credentials{Account: v.account, PasswordHash: "hash"}
	own := func(cmd domain.Command) engine.Request {
		return engine.Request{To: engine.ID(accounts.StreamID), By: v.viewer(), Command: cmd}
	}
	w.send(own(accounts.LinkIdentity{Checked: checked, Identity: identity}), func(result engine.Result) {
		if len(result.Events) == 0 {
			return
		}
		link := result.Events[0].(*accounts.IdentityLinked).Link
		w.noteText(v.account+" link "+link, identity.Subject)
		if w.chance(0.5) {
			w.send(own(accounts.UnlinkIdentity{Checked: checked, Link: link}), func(engine.Result) { w.noteErased(v.account + " link " + link) })
		}
	})
	w.send(own(accounts.LogInByIdentity{Identity: identity, Session: domain.KeyOf(w.unique("session"))}), nil)
}
