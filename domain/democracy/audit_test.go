package democracy

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"parlor/domain"
)

var update = flag.Bool("update", false, "rewrite the golden log")

const goldenLog = "testdata/golden.log"

// The golden log is stored data: it must keep its form, and keep passing audit.
func TestGoldenLog(t *testing.T) {
	players := []string{"ann", "bob", "cat"}
	tb := newTable(t, "UTC", "2027-01-08 09:00", 1, players...)
	tb.must(admin, MarkSimulated{})
	tb.day(players, "r")
	tb.must(as("ann"), CastVote{Shape: domain.Rock})
	tb.must(admin, CloseDay{Day: 2})
	tb.must(as("ann"), Switch{Team: tb.rival("ann").ID})
	tb.must(as("cat"), Leave{})
	tb.env.Zone = mustZone(t, "Europe/Berlin")
	tb.must(admin, domain.Interrupted{})
	for range 3 {
		tb.day(players, "r")
	}
	tb.advanceTo(tb.env.Now.Add(36 * time.Hour))
	tb.must(as("bob"), CastVote{Shape: domain.Paper})
	tb.commit(domain.Emit(&SeasonRestated{tb.game.standing()}))
	tb.must(as("ann"), Spend{Points: 3, Action: Boost})
	tb.must(as("ann"), Acknowledge{Season: 1})
	tb.must(admin, weekdays)
	for len(eventsOf[*DayOpened](tb)) == 0 {
		tb.midnight()
	}

	var got strings.Builder
	for _, en := range tb.log {
		fmt.Fprintln(&got, en.stream, en.at.UTC().Format(time.RFC3339), en.event.EventType(), encode(en.event))
	}
	if *update {
		if err := os.WriteFile(goldenLog, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, "log", got.String(), readGolden(t))
	for _, blank := range Kind.Events {
		if name := blank().EventType(); !strings.Contains(got.String(), " "+name+" ") {
			t.Errorf("the golden log has no %s", name)
		}
	}
	if err := auditLog(t, readGolden(t)); err != nil {
		t.Error(err)
	}
}

func readGolden(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(goldenLog)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func auditLog(t *testing.T, log string) error {
	stream := StreamID(1)
	game := new(Game)
	for line := range strings.Lines(log) {
		parts := strings.SplitN(line, " ", 4)
		at, _ := time.Parse(time.RFC3339, parts[1])
		e := decode(t, parts[2], parts[3])
		if parts[0] != stream {
			if err := game.AuditSuccessor(e); err != nil {
				return err
			}
			stream = parts[0]
			game = new(Game)
		}
		if err := game.Audit(e, at); err != nil {
			return err
		}
		game.Apply(e, at)
	}
	return nil
}

func TestAuditCatchesTampering(t *testing.T) {
	golden := readGolden(t)
	// Each case changes the first line that holds its marker: from becomes to,
	// or without a from the line is there that many times.
	for _, c := range []struct {
		marker, from, to string
		times            int
	}{
		{"SeasonOpened", `"target":21`, `"target":3`, 1},
		{"MemberJoined", "", "", 2},
		{"VoteCast", `"rock"`, `"paper"`, 1},
		{"VoteCast", `"ann"`, `"zed"`, 1},
		{"VoteCast", "", "", 2},
		{"VoteCast", "", "", 0},
		{"DayClosed", `"points":1,`, `"points":5,`, 1},
		{"DayClosed", `"target":18`, `"target":17`, 1},
		{"DayClosed", " 2027-01-09T00", " 2027-01-08T20", 1},
		{"DayClosed", "", "", 2},
		{"AccoladeEarned", `"firstVote"`, `"loneWins"`, 1},
		{"AccoladeEarned", "", "", 0},
		{"TeamSwitched", `"forfeited":2`, `"forfeited":0`, 1},
		{"MemberLeft", `"forfeited":0`, `"forfeited":1`, 1},
		{"DayMoved", `"number":3`, `"number":4`, 1},
		{"SeasonRestated", `"points":3`, `"points":30`, 1},
		{"PointsSpent", `"balance":0`, `"balance":3`, 1},
		{"PointsSpent", `"points":3`, `"points":4`, 1},
		{"PointsSpent", "", "", 0},
		{"SeasonWon", `"reset":0`, `"reset":1`, 1},
		{"SeasonWon", "", "", 0},
		{`"lastSeason"`, `"paper"`, `"rock"`, 1},
		{`"lastSeason"`, `"spent":3`, `"spent":300`, 1},
	} {
		for line := range strings.Lines(golden) {
			if strings.Contains(line, c.marker) {
				changed := strings.Repeat(strings.Replace(line, c.from, c.to, 1), c.times)
				if auditLog(t, strings.Replace(golden, line, changed, 1)) == nil {
					t.Errorf("%+v went unnoticed", c)
				}
				break
			}
		}
		if !strings.Contains(golden, c.marker) {
			t.Errorf("no line holds %s", c.marker)
		}
	}
}
