package ducks_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/room"
)

func TestATakenNameGetsANumber(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	long := strings.Repeat("語", 32)
	var got []string
	for _, name := range []string{"Alex", "alex", "Alex 3", " ALEX ", "Alex 2", long, long} {
		got = append(got, tb.joinAs(name))
	}
	equal(t, "the names", fmt.Sprintf("%q", got[:5]), `["Alex" "alex 2" "Alex 3" "ALEX 4" "Alex 2 2"]`)
	equal(t, "a long name's length", utf8.RuneCountInString(got[6]), 32)
	equal(t, "a long name's end", got[6][len(got[6])-2:], " 2")
}

func TestBotsHaveNamesOfTheirOwn(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.twice(host, room.FillWithBots{Count: 20})
	equal(t, "the seats", len(tb.game.Seats), 20)
	for _, seat := range tb.game.Seats {
		equal(t, "the words in "+seat.Name(), len(strings.Fields(seat.Name())), 2)
	}
}

func TestTheDenyListSeesThroughDisguises(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.joinAs("Mr Goose")
	tb.joinAs("Ada")
	tb.twice(host, room.RuleNames{DenyList: []string{" goose ", ""}})
	if name := tb.you(0).Name; strings.Contains(name, "Goose") || tb.you(1).Name != "Ada" {
		t.Fatalf("the names are %q and %q", name, tb.you(1).Name)
	}
	for _, name := range []string{"GOOSE", "g.o.o.s.e", "G00se", "g+o~o=s^e", "góóse", "ｇｏｏｓｅ", "go\u200dose"} {
		tb.refused(domain.Invalid, "not allowed", domain.Viewer{}, tb.joining(name))
	}
}

func TestADenyListAsPeoplePasteIt(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.twice(host, room.RuleNames{DenyList: []string{"goose, mute swan;", "heron\tstork\r"}})
	equal(t, "the entries", fmt.Sprintf("%q", tb.view(host).Host.DenyList), `["goose" "mute swan" "heron" "stork"]`)
	tb.refused(domain.Invalid, `"grebegrebe`, host, room.RuleNames{DenyList: []string{"goose", strings.Repeat("grebe", 7)}})
	tb.refused(domain.Invalid, "has 1001 entries", host, room.RuleNames{DenyList: []string{strings.Repeat("a,", 1001)}})
}

func TestGeneratedNamesReplaceTypedOnes(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.joinAs("typed")
	tb.twice(host, room.RuleNames{Generated: true})
	names := map[string]bool{tb.you(0).Name: true}
	for range 500 {
		names[tb.joinAs("typed")] = true
	}
	equal(t, "distinct names", len(names), 501)
	equal(t, "a typed name among them", strings.Contains(fmt.Sprint(names), "typed"), false)
}

func TestARenameHoldsInTheHistory(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.joinAs("Rude")
	joined := tb.Decode(tb.Log[len(tb.Log)-1])
	tb.joinAs("Ada")
	tb.twice(host, room.Rename{Player: new(tb.you(0).PlayerID), Name: "ada"})
	shown, _ := tb.game.Disclose(joined)
	equal(t, "the name in the history", shown.(*room.PlayerJoined).Name, "ada 2")
	equal(t, "a freed name", tb.joinAs("Rude"), "Rude")
}

func TestErasureLeavesPlaceholders(t *testing.T) {
	tb := started(t, 2, prizes...)
	tb.refused(domain.Conflict, "still on", host, room.EraseMatches{})
	tb.twice(host, room.ErasePerson{Player: tb.you(1).PlayerID})
	equal(t, "the names", tb.you(0).Name+", "+tb.you(1).Name, "P0, Player 2")
	tb.play("pr")
	tb.twice(host, room.EraseMatches{})
	v := tb.view(player(0))
	equal(t, "the texts", v.Name+", "+v.Winner.Name+", "+v.You.Prize, "Erased game, Player 1, Erased prize")
	tb.refused(domain.Gone, "erased", player(0), ducks.Claim{})
}
