package scripts_test

import (
	"encoding/json"
	"fmt"
	"html"
	"testing"

	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
)

// ducksPage is a player's page. In place of drawing, it keeps its state in the global "drawn".
type ducksPage struct {
	*page
	version int
}

// newDucks opens the page of a living player in the lobby, or in a round that has begun.
func newDucks(t *testing.T, phase string, round int) *ducksPage {
	t.Helper()
	d := &ducksPage{}
	state := `{"view": ` + d.view(phase, round, `, "you": {"playerId": "ada", "status": "alive", "streak": 0}`) + `}`
	d.page = newPage(t, "ducks/play.js", `<div id="game" data-state="`+html.EscapeString(state)+`"><div class="options">
		<p data-option="rock"><button>Rock</button></p><p data-option="paper"><button>Paper</button></p>
		<p data-option="scissors"><button>Scissors</button></p><p data-option="duck"><button>Duck</button></p>
	</div></div>`, "ducks/draw.js", "export const draw = (state) => (window.drawn = structuredClone(state));")
	return d
}

// view returns the next version of the view, with more fields after a comma.
func (d *ducksPage) view(phase string, round int, more string) string {
	d.version++
	return fmt.Sprintf(`{"id": "m", "version": %d, "players": 1000, "phase": %q, "round": %d%s}`, d.version, phase, round, more)
}

func (d *ducksPage) show(phase string, round int, more string) {
	d.t.Helper()
	d.do(`document.dispatchEvent(new CustomEvent("live:view", {detail: ` + d.view(phase, round, more) + `}))`)
}

// result is the field of a view that says which option a round put out.
func result(round int, out string, practice bool) string {
	return fmt.Sprintf(`, "lastRound": {"round": %d, "out": [%q], "practice": %t}`, round, out, practice)
}

func (d *ducksPage) press(option string) {
	d.t.Helper()
	d.do(`$("[data-option=` + option + `] button").click()`)
}

func (d *ducksPage) expectChoice(round int, option string) *request {
	d.t.Helper()
	return d.expect("POST /api/matches/m/choice").sent(fmt.Sprintf(`{"round":%d,"choice":%q}`, round, option))
}

// fateIs checks the player's status, the round and the option that put them out, and their streak.
func (d *ducksPage) fateIs(want string) {
	d.t.Helper()
	d.is(`(({unsure, you}) => unsure ? "unsure" : [you.status, you.outIn, you.outWith, you.streak].filter(Boolean).join(" "))(drawn)`, want)
}

// asksAndLearns checks that the page is unsure, waits its turn in the crowd, and takes the server's word.
func (d *ducksPage) asksAndLearns(phase string, round int, more string) {
	d.t.Helper()
	d.fateIs("unsure")
	d.advance(199)
	d.quiet()
	d.advance(1)
	you := `, "you": {"playerId": "ada", "status": "ghost", "outIn": 1, "outWith": "paper", "streak": 0}`
	d.expect("GET /api/matches/m").answer(200, d.view(phase, round, more+you))
	d.fateIs("ghost 1 paper")
}

const done = `{"ok": true}`

func TestAPlayerWorksOutTheirFateWithoutAsking(t *testing.T) {
	t.Parallel()
	d := newDucks(t, "lobby", 0)
	for i, c := range []struct {
		choice, out string
		practice    bool
		fate        string
	}{
		{"rock", "rock", true, "alive"},
		{"rock", "paper", false, "alive"},
		{"", "rock", false, "alive"}, // No choice is a duck.
		{"paper", "paper", false, "ghost 4 paper"},
		{"rock", "paper", false, "ghost 4 paper 1"},
		{"duck", "rock", false, "ghost 4 paper 2"},
		{"", "rock", false, "ghost 4 paper"},
		{"rock", "duck", false, "ghost 4 paper 1"},
		{"rock", "rock", false, "ghost 4 paper"},
	} {
		round := i + 1
		lastRound := result(i+1, c.out, c.practice)
		d.show("choosing", round, "")
		if c.choice != "" {
			d.press(c.choice)
			d.expectChoice(round, c.choice).answer(200, done)
		}
		d.show("results", round, lastRound)
		d.show("results", round, lastRound) // A result counts once, however often it is sent.
		d.fateIs(c.fate)
	}
	d.advance(60_000)
	d.quiet()
}

func TestThePageGivesEachFate(t *testing.T) {
	t.Parallel()
	for _, fate := range duckstest.Fates(t) {
		t.Run(fate.Name, func(t *testing.T) {
			d := newDucks(t, "lobby", 0)
			for i, round := range fate.Rounds {
				d.playRound(i+1, round)
			}
			d.advance(60_000)
			d.quiet()
		})
	}
}

// playRound makes the player's move, shows the public result, and checks what the page makes of it.
func (d *ducksPage) playRound(number int, round duckstest.Round) {
	d.t.Helper()
	d.show("choosing", number, "")
	if choice := string(round.Choice()); choice != "" {
		d.press(choice)
		d.expectChoice(number, choice).answer(200, done)
	}
	round.Result.Round = number
	public := d.field("lastRound", round.Result) + d.field("losing", round.Losing)
	d.show("results", number, public)
	if round.PageAsks {
		d.fateIs("unsure")
		d.advance(200)
		d.expect("GET /api/matches/m").answer(200, d.view("results", number, public+d.field("you", round.You)))
	}
	d.is("drawn.unsure", "false")
	var you ducks.You
	if err := json.Unmarshal([]byte(d.Eval("JSON.stringify(drawn.you)")), &you); err != nil {
		d.t.Fatal(err)
	}
	if got := duckstest.StandingOf(you); got != round.You {
		d.t.Fatalf("after round %d the player is %+v, want %+v", number, got, round.You)
	}
}

// field writes one more field of a view.
func (d *ducksPage) field(name string, value any) string {
	d.t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		d.t.Fatal(err)
	}
	return fmt.Sprintf(", %q: %s", name, data)
}

func TestAPlayerWhoDoesNotChooseGoesOutWithTheDucks(t *testing.T) {
	t.Parallel()
	d := newDucks(t, "lobby", 0)
	d.show("results", 1, result(1, "duck", false))
	d.fateIs("ghost 1")
}

func TestTheLastPressCounts(t *testing.T) {
	t.Parallel()
	d := newDucks(t, "lobby", 0)
	d.show("choosing", 1, "")
	d.press("rock")
	d.press("duck")
	d.press("paper")
	first := d.expectChoice(1, "rock")
	d.quiet()
	first.answer(200, done)
	d.is("[drawn.you.choice, drawn.sending.choice]", "rock,paper")
	d.expectChoice(1, "paper").answer(200, done)
	d.show("results", 1, result(1, "rock", false))
	d.fateIs("alive")
}

func TestAPlayerAsksWhenTheyCannotKnow(t *testing.T) {
	t.Parallel()
	paperOut := result(1, "paper", false)
	t.Run("the page was loaded during the round", func(t *testing.T) {
		d := newDucks(t, "choosing", 1)
		d.show("results", 1, paperOut)
		d.asksAndLearns("results", 1, paperOut)
	})
	t.Run("the move is unanswered", func(t *testing.T) {
		d := newDucks(t, "lobby", 0)
		d.show("choosing", 1, "")
		d.press("paper")
		d.expectChoice(1, "paper")
		d.show("results", 1, paperOut)
		d.asksAndLearns("results", 1, paperOut)
	})
	t.Run("an earlier try may have arrived late", func(t *testing.T) {
		d := newDucks(t, "lobby", 0)
		d.show("choosing", 1, "")
		d.press("paper")
		d.expectChoice(1, "paper").answer(502, "Bad gateway")
		d.press("rock")
		d.advance(2000)
		d.expectChoice(1, "rock").answer(200, done)
		d.show("results", 1, paperOut)
		d.asksAndLearns("results", 1, paperOut)
	})
	t.Run("a round's result was missed", func(t *testing.T) {
		d := newDucks(t, "lobby", 0)
		d.show("results", 2, result(2, "rock", false))
		d.asksAndLearns("results", 2, result(2, "rock", false))
	})
	t.Run("only the server knows the rank", func(t *testing.T) {
		d := newDucks(t, "lobby", 0)
		d.show("finished", 1, paperOut)
		d.asksAndLearns("finished", 1, paperOut)
	})
}

func TestARefusalGoesWithItsCause(t *testing.T) {
	t.Parallel()
	d := newDucks(t, "lobby", 0)
	d.show("choosing", 1, "")
	d.press("rock")
	d.expectChoice(1, "rock").answer(409, `{"error": {"code": "conflict", "text": "The game is paused."}}`)
	d.expect("GET /api/matches/m").answer(200, d.view("paused", 1, ""))
	d.is("[drawn.problem, drawn.moved]", "The game is paused.,true")
	d.show("choosing", 1, "")
	d.do(`document.dispatchEvent(new Event("seat:changed"))`)
	d.expect("GET /api/matches/m").answer(200, d.view("choosing", 1, `, "you": {"playerId": "ada", "status": "alive"}`))
	d.is("[drawn.problem, drawn.moved]", ",false")
}
