package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestUnsavedAnswersBelongToTheirAccount(t *testing.T) {
	t.Parallel()
	const (
		field    = "#answers [name=firstName]"
		typed    = `document.querySelector("` + field + `")?.value`
		noTrace  = `location.pathname === "/democracy" && !JSON.stringify(sessionStorage).includes("Unsaved")`
		logInBob = `fetch("/democracy/logout", {method: "POST"})
			.then(() => fetch("/democracy/login", {method: "POST", body: new URLSearchParams({username: "bob", password: "` +
			apptest.VoterPassword + `"})}))
			.then(reply => String(reply.status))`
	)
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("ann", "bob")
	s.Post("/api/account/profile", voters[1], apptest.Obj{"firstName": "Robert"}).OK()
	profile := s.URL + "/democracy/profile"
	tab := browser.NewPhone(t)
	typeAs := func(username string) {
		tab.Open(profile).SubmitLogin(username, apptest.VoterPassword).See("h1", username)
		tab.Fill(field, "Unsaved").Reload().Wait(typed + ` === "Unsaved"`)
	}

	typeAs("ann")
	tab.Click("#logout").Wait(noTrace)

	// Bob logs in elsewhere in the browser, and the open page follows.
	typeAs("ann")
	tab.Eval(logInBob)
	s.PlayDay(voters, "rock", "rock")
	tab.See("h1", "bob").Wait(typed + ` === "Robert"`).Click("#logout").Wait(noTrace)

	// Back leads to the form, which the browser would fill as it was left.
	typeAs("ann")
	tab.Click("#logout").Wait(noTrace)
	tab.Eval(logInBob)
	tab.Eval(`String(history.back())`)
	tab.See("h1", "bob").Wait(`document.readyState === "complete"`).Wait(typed + ` === "Robert"`)

	tab.Fill(field, "Unsaved").Eval(`String(window.confirm = () => true)`)
	tab.Click("#delete-account summary").Fill("#delete-account [name=password]", apptest.VoterPassword)
	tab.Click("#delete-account button").Wait(noTrace)
}
