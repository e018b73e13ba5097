package conformance_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"

	"parlor/cmd/parlor/internal/apptest"
)

var cardPattern = regexp.MustCompile(`<h2><a href="(/[^"#]*)[^>]*>(.*?)</a></h2>`)

// startPath is where the game's card on the main page leads.
func (f *fixture) startPath() string {
	f.T.Helper()
	for _, card := range cardPattern.FindAllStringSubmatch(f.Get("/", "").OK().Body, -1) {
		if path, title := card[1], card[2]; html.UnescapeString(title) == f.game.Title {
			return path
		}
	}
	f.T.Fatalf("the main page has no card for %s", f.game.Title)
	return ""
}

// everythingFor is the game's view and each of its live pages that a token opens.
func (f *fixture) everythingFor(token string) (replies []apptest.Response) {
	f.T.Helper()
	paths := []string{f.ViewPath, f.startPath()}
	if f.game.InMatches() {
		paths = append(paths, "/play/"+f.ID, "/screen/"+f.ID)
		if token == f.Token || token == admin {
			paths = append(paths, "/control/"+f.ID)
		}
	}
	for _, path := range paths {
		replies = append(replies, f.Get(path, token).OK())
	}
	return replies
}

// unescaped lets a search find a text in HTML as it would in JSON.
func unescaped(r apptest.Response) apptest.Response {
	r.Body = html.UnescapeString(r.Body)
	return r
}

func checkPages(f *fixture) {
	f.Get("/rules", "").OK(`id="` + f.game.Name + `"`)
	f.Get("/credits", "").OK()
	f.Get("/admin", admin).OK("/replay/" + f.ID)
	if f.game.InMatches() {
		f.Get("/", "").OK(`<option value="` + f.game.Name + `"`)
		f.Get("/admin", "", "Cookie", "parlor_host_"+f.ID+"="+f.Token).OK(matchName, "/replay/"+f.ID)
		f.Get(f.JoinAll, "").OK(matchName, `name="name"`)
		f.Get("/control/"+f.ID, f.Token).OK(append(f.names, matchName)...)
		f.Get("/screen/"+f.ID, f.Token).OK(matchName, `id="code"`)
		f.Get("/play/"+f.ID, f.Seats[0].Token).OK(matchName)
	}
	drawAll := func() {
		for _, token := range f.viewers() {
			f.everythingFor(token)
		}
		f.Get("/replay/"+f.ID, f.Token).OK()
	}
	drawAll()
	f.playOpening(drawAll)
	f.finish()
	drawAll()
}

func checkSecrecy(f *fixture) {
	f.playOpening(func() {
		secrets := f.Secrets()
		requireHidden := func(token string, replies ...apptest.Response) {
			for _, secret := range secrets {
				if slices.Contains(secret.KnownTo, token) {
					continue
				}
				for _, reply := range replies {
					unescaped(reply).Lacks(secret.Text)
				}
			}
		}
		for _, token := range f.viewers() {
			requireHidden(token, f.everythingFor(token)...)
		}
		// Replays, projectors, streams and polls keep every secret, whoever asks for them.
		shared := []apptest.Response{f.ReplayEverything(f.ID, f.Token), f.currentFrame(), f.Get(f.ViewPath+"/poll", f.Seats[0].Token).OK()}
		if f.game.InMatches() {
			shared = append(shared, f.Get("/screen/"+f.ID, f.Token).OK())
		}
		requireHidden("", shared...)
	})
}

// currentFrame is the public view as the stream carries it.
func (f *fixture) currentFrame() apptest.Response {
	f.T.Helper()
	reply := f.Get(f.ViewPath, "")
	stream := f.Stream(f.ViewPath + "/stream")
	defer stream.Close()
	version := apptest.Decode[struct{ Version int }](reply).Version
	reply.Request += "/stream"
	reply.Body = stream.Until(fmt.Sprintf(`"version":%d,`, version)).Data
	return reply
}
