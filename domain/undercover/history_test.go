package undercover

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

var update = flag.Bool("update", false, "rewrite testdata/golden.log")

// everything plays a judged match and its rematch, which together hold every
// event of the game.
func everything(t *testing.T) *party {
	r := started(t, 7, Choices{Settings: Settings{VoteSeconds: 30}, Words: coffee, Deck: deckOf(t, 3)})
	r.do(host, Redeal{})
	r.Wait(IdleLimit)
	r.do(r.tokens[r.ids[0]], Skip{})
	r.describe()
	r.do(host, Strike{})
	normals := r.living(Normal)
	r.tie(normals[0], normals[1])
	r.describe()
	r.vote(normals[2], normals[0])
	r.Wait(30 * time.Second)
	r.do(host, room.Remove{Player: normals[1]})
	r.finish()
	r.do(host, Rematch{Lobby: true})
	r.do(host, Configure{Patch: Patch(`{"judge": false, "spoken": false, "undercovers": null, "turnSeconds": 0, "voteSeconds": 0, "deck": "", "difficulty": ""}`)})
	r.join(host)
	return r
}

func TestStoredEventsArePinned(t *testing.T) {
	r := everything(t)
	var lines []string
	seen := map[string]bool{}
	for _, s := range slices.Concat(r.Log, slices.Concat(everyOption(t)...)) {
		seen[s.Type] = true
		lines = append(lines, s.Type+" "+s.Data+" "+s.Subject+" "+matchtest.Encode(s.Texts))
	}
	for _, blank := range Kind.Events[len(match.NewKind(rules, nil).Events):] {
		if !seen[blank().EventType()] {
			t.Errorf("the golden log has no %s", blank().EventType())
		}
	}
	const path = "testdata/golden.log"
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(strings.TrimSpace(string(want)), "\n") {
		if i >= len(lines) || line != lines[i] {
			t.Fatalf("line %d of %s is no longer written:\n%s", i+1, path, line)
		}
	}
	equal(r, "length", len(got), len(want))
}

func TestAuditCatchesTampering(t *testing.T) {
	r := everything(t)
	log := r.Log
	if _, err := r.Refold(log); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ event, old, new string }{
		{"DealOpened", `"undercovers":1`, `"undercovers":2`},
		{"DealOpened", `"order":["`, `"order":["X`},
		{"WordsChosen", `"custom"`, `"english"`},
		{"WordDealt", `"normal"`, `"undercover"`},
		{"WordDealt", `"undercover"`, `"normal"`},
		{"ClueAsked", `"player":"`, `"player":"X`},
		{"ClueGiven", `"player":"`, `"player":"X`},
		{"ClueGiven", `"turn":`, `"turn":9`},
		{"TurnSkipped", `"by":"player"`, `"by":""`},
		{"ClueStruck", `"again":true`, `"again":false`},
		{"BallotOpened", `"ballot":2`, `"ballot":1`},
		{"VoteCast", `"target":"`, `"target":"X`},
		{"VoteCast", `"player":"`, `"player":"X`},
		{"BallotClosed", `":1,"0`, `":2,"0`},
		{"BallotClosed", `,"by":"host"`, ``},
		{"RoundClosed", `"role":"normal"`, `"role":"undercover"`},
		{"PlayerDropped", `"normal"`, `"undercover"`},
		{"MatchFinished", `"winner":"normal"`, `"winner":"undercover"`},
		{"MatchFinished", `"points":1`, `"points":9`},
	} {
		i := slices.IndexFunc(log, func(s matchtest.Record) bool { return s.Type == c.event && strings.Contains(s.Data, c.old) })
		tampered := slices.Clone(log)
		tampered[i].Data = strings.Replace(log[i].Data, c.old, c.new, 1)
		if _, err := r.Refold(tampered); err == nil {
			t.Errorf("the audit accepts %s with %s for %s", c.event, c.new, c.old)
		}
	}
	dealt := slices.IndexFunc(log, func(s matchtest.Record) bool { return s.Type == "DealOpened" })
	finished := slices.IndexFunc(log, func(s matchtest.Record) bool { return s.Type == "MatchFinished" })
	for i := dealt; i < finished; i++ {
		if _, err := r.Refold(slices.Delete(slices.Clone(log), i, i+1)); err == nil {
			t.Errorf("the audit does not miss event %d, %s", i, log[i].Type)
		}
	}
}

func (r *party) disclosed() string {
	var lines []string
	for _, s := range r.RecordsOf(r.game.ID) {
		if e, ok := r.game.Disclose(r.Decode(s)); ok {
			lines = append(lines, matchtest.Encode(matchtest.NewRecord(s.Stream, e, s.At)))
		} else {
			lines = append(lines, s.Type)
		}
	}
	return strings.Join(lines, "\n")
}

// A twin of a match has other words, another undercover and another open vote.
// Whoever may know none of that must not be able to tell the two apart.
func TestTwinsLookAlike(t *testing.T) {
	r := started(t, 7, Choices{})
	normals := r.living(Normal)
	hidden := r.living(Undercover)[0]
	out := normals[0]
	player := normals[1]
	swapped := normals[2]
	r.voteOut(out)
	r.describe()
	r.vote(normals[3], player)
	late := r.join(public)

	log := slices.Clone(r.Log)
	for i, s := range log {
		switch e := r.Decode(s).(type) {
		case *WordsChosen:
			e.Undercover = "a much longer word"
			e.Place++
			log[i] = matchtest.NewRecord(s.Stream, e, s.At)
		case *WordDealt:
			if e.Player == hidden || e.Player == swapped {
				e.Role = map[Role]Role{Normal: Undercover, Undercover: Normal}[e.Role]
			}
			log[i] = matchtest.NewRecord(s.Stream, e, s.At)
		case *VoteCast:
			if e.Round == 2 {
				e.Target = swapped
			}
			log[i] = matchtest.NewRecord(s.Stream, e, s.At)
		}
	}
	refolded, err := r.Refold(log)
	if err != nil {
		t.Fatal(err)
	}
	twin := &party{T: t, Driver: refolded, game: refolded.Latest()}
	playingHost := domain.Viewer{Keys: slices.Concat(host.Keys, r.tokens[player].Keys)}
	for _, v := range []domain.Viewer{public, admin, host, playingHost, r.tokens[player], r.tokens[out], r.tokens[late]} {
		equal(r, "view", matchtest.Encode(twin.view(v)), matchtest.Encode(r.view(v)))
	}
	equal(r, "disclosed events", twin.disclosed(), r.disclosed())
	if matchtest.Encode(twin.view(r.tokens[hidden])) == matchtest.Encode(r.view(r.tokens[hidden])) {
		t.Error("the twins do not differ")
	}
	r.do(host, CloseVote{})
	r.finish()
	if word := r.game.words().Undercover; !strings.Contains(r.disclosed(), word) {
		t.Errorf("the end does not disclose %q", word)
	}
}

func TestOnlyTheJudgeSeesAll(t *testing.T) {
	r := started(t, 5, Choices{Words: coffee})
	r.describe()
	r.vote(r.ids[0], r.ids[1])
	v := r.view(host)
	equal(r, "the judge's view", []any{v.Words, v.Seats[0].Vote, v.Seats[0].Role}, []any{coffee, r.ids[1], r.game.table.roles[r.ids[0]]})
	for _, viewer := range []domain.Viewer{public, admin, domain.Holder(r.AsHost().ScreenToken())} {
		for _, secret := range []string{"coffee", `"tea"`, `"role"`, `"vote"`} {
			if seen := matchtest.Encode(r.view(viewer)) + r.disclosed(); strings.Contains(seen, secret) {
				t.Errorf("%+v sees %s", viewer, secret)
			}
		}
	}
}
