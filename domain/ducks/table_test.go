package ducks_test

import (
	"strconv"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

var host = domain.Holder("host")

func player(i int) domain.Viewer { return domain.Holder("player " + strconv.Itoa(i)) }

// table plays one match of a room.
type table struct {
	*matchtest.Driver[*ducks.Game]
	t      *testing.T
	game   *ducks.Game
	joined int
}

func newTable(t *testing.T, seed uint64, create ducks.Create) *table {
	t.Helper()
	driver := matchtest.NewDriver[*ducks.Game](t, ducks.Kind, seed)
	tb := &table{Driver: driver, t: t, game: driver.Latest()}
	create.Name = "Friday draw"
	create.Room.HostKey = host.Keys[0]
	if create.Pace == (ducks.Pace{}) {
		create.Pace = ducks.DefaultPace
	}
	tb.must(host, create)
	return tb
}

// playAgain returns a table for the room's next match.
func (tb *table) playAgain() *table {
	tb.t.Helper()
	tb.must(host, match.Rematch{})
	return &table{Driver: tb.Driver, t: tb.t, game: tb.Latest(), joined: tb.joined}
}

// started is a table whose first round is open.
func started(t *testing.T, players int, prizes ...ducks.Prize) *table {
	t.Helper()
	tb := newTable(t, 1, ducks.Create{Prizes: prizes})
	tb.join(players)
	tb.must(host, match.Start{})
	return tb
}

func (tb *table) do(by domain.Viewer, cmd domain.Command) (domain.Decision, error) {
	tb.t.Helper()
	d, err := tb.Send(tb.game, by, cmd)
	tb.Wait(0)
	return d, err
}

func (tb *table) must(by domain.Viewer, cmd domain.Command) domain.Decision {
	tb.t.Helper()
	d, err := tb.do(by, cmd)
	if err != nil {
		tb.t.Fatalf("%#v: %v", cmd, err)
	}
	return d
}

// twice also checks that a repeat succeeds and changes nothing.
func (tb *table) twice(by domain.Viewer, cmd domain.Command) {
	tb.t.Helper()
	tb.must(by, cmd)
	if again := tb.must(by, cmd); len(again.Events) > 0 {
		tb.t.Fatalf("repeating %#v led to %s", cmd, again.Events[0].EventType())
	}
}

func (tb *table) refused(code domain.Code, cause string, by domain.Viewer, cmd domain.Command) {
	tb.t.Helper()
	if _, err := tb.do(by, cmd); domain.CodeOf(err) != code || !strings.Contains(err.Error(), cause) {
		tb.t.Fatalf("%#v: %v, want %s with %q", cmd, err, code, cause)
	}
}

func (tb *table) joining(name string) room.Join {
	keys := room.Keys{Token: player(tb.joined).Keys[0], Recovery: domain.KeyOf("recovery " + strconv.Itoa(tb.joined))}
	return room.Join{Secret: tb.view(host).Code, Name: name, Keys: keys}
}

func (tb *table) joinAs(name string) string {
	tb.t.Helper()
	tb.must(domain.Viewer{}, tb.joining(name))
	tb.joined++
	return tb.you(tb.joined - 1).Name
}

func (tb *table) join(count int) {
	tb.t.Helper()
	for range count {
		tb.joinAs("P" + strconv.Itoa(tb.joined))
	}
}

func (tb *table) view(v domain.Viewer) ducks.View { return tb.game.View(v, tb.Now).(ducks.View) }

func (tb *table) you(i int) ducks.You { return *tb.view(player(i)).You }

// play takes one letter for each player: r, p, s, d, or - for no choice.
func (tb *table) play(letters string) {
	tb.t.Helper()
	round := tb.view(host).Round
	for i, letter := range letters {
		if choice := map[rune]string{'r': "rock", 'p': "paper", 's': "scissors", 'd': "duck"}[letter]; choice != "" {
			tb.twice(player(i), ducks.Choose{Round: round, Choice: choice})
		}
	}
}

func (tb *table) expect(phase match.Phase, round, alive int) {
	tb.t.Helper()
	if v := tb.view(host); v.Phase != phase || v.Round != round || v.Alive != alive {
		tb.t.Fatalf("%s in round %d with %d alive, want %s, %d, %d", v.Phase, v.Round, v.Alive, phase, round, alive)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}
