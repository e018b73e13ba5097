package simulation

import (
	"slices"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
)

type voter struct{ account, username string }

func (v *voter) viewer() domain.Viewer { return domain.Viewer{Account: v.account} }

func (v *voter) request(cmd domain.Command) engine.Request {
	return engine.Request{To: engine.Alias(democracy.Alias), Command: cmd, By: v.viewer()}
}

func (w *world) openDemocracy() {
	for _, result := range w.engine.Step(w.t.Context(), w.now,
		engine.Request{To: engine.OrNew(accounts.Kind, accounts.StreamID), Command: accounts.Open{}},
		engine.Request{To: engine.OrNew(democracy.Kind, democracy.StreamID(1)), Command: democracy.Open{}},
	) {
		w.check(result.Err)
	}
}

func (w *world) playDemocracy() {
	if w.calm {
		return
	}
	if len(w.voters) < 6 && w.chance(0.2) {
		w.signUp()
	}
	season := w.view(engine.Alias(democracy.Alias), domain.Viewer{}).(democracy.View)
	if w.chance(0.12) {
		w.send(engine.Request{To: engine.Alias(democracy.Alias), Command: democracy.CloseDay{Day: season.Day}, By: admin}, nil)
	}
	if w.chance(0.03) {
		calendar := democracy.SetCalendar{}
		if !season.Weekdays {
			calendar.Weekend = democracy.DaySet(1 + season.Day*37%126)
			calendar.DayEnds = democracy.TimeOfDay(season.Day % 3 * 495)
		}
		w.send(engine.Request{To: engine.Alias(democracy.Alias), Command: calendar, By: admin}, nil)
	}
	for _, v := range w.voters {
		if w.chance(0.4) {
			w.takePart(v, w.view(engine.Alias(democracy.Alias), v.viewer()).(democracy.View))
		}
	}
}

func (w *world) signUp() {
	name := w.personal("user")
	cmd := accounts.SignUp{Username: name, PasswordHash: "hash"}
	if w.chance(0.5) {
		cmd.Invite = w.invite()
	}
	w.send(engine.Request{To: engine.ID(accounts.StreamID), Command: cmd}, func(result engine.Result) {
		v := &voter{account: result.Events[0].(*accounts.AccountCreated).Account, username: name}
		w.voters = append(w.voters, v)
		w.note("", "account", v.account)
		w.noteText(v.account+" name", name)
	})
}

// invite races an invitation, and perhaps its revocation, with the sign-up that uses it.
func (w *world) invite() domain.Key {
	code := w.unique("invite")
	w.send(asOperator(accounts.IssueInvite{Code: code, Uses: 1}), func(result engine.Result) {
		if len(result.Events) > 0 && w.chance(0.5) {
			w.send(asOperator(accounts.RevokeInvite{Invite: result.Events[0].(*accounts.InviteIssued).Invite}), nil)
		}
	})
	return domain.KeyOf(code)
}

func asOperator(cmd domain.Command) engine.Request {
	return engine.Request{To: engine.ID(accounts.StreamID), Command: cmd, By: admin}
}

func (w *world) takePart(v *voter, season democracy.View) {
	own := engine.Request{To: engine.ID(accounts.StreamID), By: v.viewer()}
	switch {
	case season.You == nil:
		w.send(v.request(democracy.Enrol{}), nil)
	case season.You.Vote == nil || w.chance(0.05):
		shape := pick(w, domain.Rock, domain.Rock, domain.Paper, domain.Scissors)
		w.send(v.request(democracy.CastVote{Shape: shape, Day: season.Day}), func(engine.Result) { w.note(shape, "vote", season.Day, v.account) })
	case season.You.Acknowledged < season.Season-1 && w.chance(0.5):
		w.send(v.request(democracy.Acknowledge{Season: season.Season - 1}), nil)
	case w.chance(w.spending):
		spend := democracy.Spend{Points: pick(w, 1, season.You.Points, season.You.Points), Action: pick(w, democracy.Boost, democracy.Boost, democracy.Sabotage)}
		w.sendOnce(func(string) engine.Request { return v.request(spend) }, func(token string, _ []domain.Event) {
			w.noteSpend(token, v.account, spend.Points)
		})
	case w.chance(0.03):
		w.send(v.request(democracy.Switch{Team: pick(w, season.Teams[:]...).ID}), nil)
	case w.chance(0.05):
		profile := accounts.Profile{Email: w.personal("mail") + "@example.org", Colour: pick(w, accounts.Colours...), TimeZone: pick(w, "", "Asia/Tokyo")}
		own.Command = accounts.SaveProfile{Profile: profile}
		w.send(own, func(engine.Result) {
			w.noteErased(v.account + " profile")
			w.noteText(v.account+" profile", profile.Email)
		})
	case w.chance(0.03): //nolint:gocritic // Each call draws anew.
		w.linkIdentity(v)
	case w.chance(0.02):
		w.send(asOperator(accounts.SetAdmission{MembersOnly: w.chance(0.7)}), nil)
	case w.chance(0.02): //nolint:gocritic // Each call draws anew.
		name := w.personal("user")
		w.send(asOperator(accounts.Rename{Username: v.username, To: name}), func(engine.Result) {
			v.username = name
			w.noteText(v.account+" name "+name, name)
		})
	case w.chance(0.01):
		own.Command = accounts.Delete{Checked: accounts.Credentials{Account: v.account, PasswordHash: "hash"}}
		own = pick(w, own, asOperator(accounts.Remove{Account: v.account}))
		w.send(v.request(democracy.Leave{}), nil)
		w.send(own, func(engine.Result) {
			w.noteErased(v.account + " ")
			w.voters = slices.DeleteFunc(w.voters, func(other *voter) bool { return other == v })
		})
	}
}

func (w *world) compareDemocracy() {
	viewers := []domain.Viewer{{}}
	for _, v := range w.voters {
		viewers = append(viewers, v.viewer())
	}
	season, err := w.store.Resolve(w.t.Context(), democracy.Alias)
	w.check(err)
	w.compareStream(season, viewers)
	w.compareStream(accounts.StreamID, viewers)
}

// noteDemocracy restates an event as takePart noted it. spent adds up each account's points.
func (f facts) noteDemocracy(event domain.Event, spent map[string]int) {
	switch e := event.(type) {
	case *accounts.AccountCreated:
		f.note("", "account", e.Account)
	case *democracy.VoteCast:
		f.note(e.Shape, "vote", e.Day, e.Account)
	case *democracy.PointsSpent:
		spent[e.Account] += e.Points
		f.note(spent[e.Account], "spent", e.Account)
	}
}
