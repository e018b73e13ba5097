package conformance_test

import (
	"fmt"
	"regexp"
	"strings"

	"parlor/cmd/parlor/internal/apptest"
)

var (
	liveStage   = regexp.MustCompile(`(?s)id="stage">(.*)<div class="screen-tools`)
	replayStage = regexp.MustCompile(`(?s)id="replay-screen"[^>]*data-version="(\d+)">(.*)<section class="card replay-around"`)
	tags        = regexp.MustCompile(`<[^>]*>`)
)

// sight is what the audience saw after a command. A game without a projector has only the version.
type sight struct {
	version int
	words   string
}

// wordsOf is the text of some HTML.
func wordsOf(html string) string {
	return strings.Join(strings.Fields(tags.ReplaceAllString(html, " ")), " ")
}

func (f *fixture) look() sight {
	f.server.Advance(0)
	seen := sight{version: len(f.ReplayLines(f.API("/events"), f.Token))}
	if f.game.InMatches() {
		seen.words = wordsOf(liveStage.FindStringSubmatch(f.Get("/screen/"+f.ID, f.Token).OK().Body)[1])
	}
	return seen
}

// checkScreens steps through every version of a whole game. Each sentence must stand over
// what the projector showed once the command that it tells of was done.
func checkScreens(f *fixture) {
	sights := []sight{f.look()}
	lobby := sights[0].version
	f.Start()
	sights = append(sights, f.look())
	for moves := f.Moves(); len(moves) > 0; moves = f.Moves() {
		for _, move := range moves {
			f.Play(move)
			sights = append(sights, f.look())
		}
	}
	for _, line := range f.ReplayLines(f.API("/events"), f.Token)[lobby-1:] {
		for sights[0].version < line.Version {
			sights = sights[1:]
		}
		f.requireScreen(line, sights[0])
	}
}

func (f *fixture) requireScreen(line apptest.ReplayLine, want sight) {
	path := fmt.Sprintf("/replay/%s?only=moment&version=%d", f.ID, line.Version)
	page := f.Get(path, f.Token, "Parlor-Fragment", "1").OK()
	unescaped(page).OK(line.Sentence)
	screen := replayStage.FindStringSubmatch(page.Body)
	if screen[1] != fmt.Sprint(want.version) {
		f.T.Errorf("%q stands over version %s, but its command ended at %d", line.Sentence, screen[1], want.version)
	}
	if got := wordsOf(screen[2]); f.game.InMatches() && got != want.words {
		f.T.Errorf("%q stands over\n%s\nbut the projector showed\n%s", line.Sentence, got, want.words)
	}
}
