package room_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestNamesAreUnique(t *testing.T) {
	f := newFixture(t)
	long := strings.Repeat("x", domain.MaxNameLength)
	ada := f.Join("  Ada ")
	second := f.Join("ADA")
	f.Join("ada")
	f.Join(long)
	f.Join(long)
	f.WantNames("Ada", "ADA 2", "ada 3", long, long[2:]+" 2")

	f.Twice(host, room.Rename{Player: &ada.ID, Name: "Bo"})
	f.Twice(host, room.Rename{Player: &second.ID, Name: "bo"})
	f.Twice(host, room.Rename{Player: &ada.ID, Name: "BO"})
	f.WantNames("BO", "bo 2", "ada 3", long, long[2:]+" 2")
	generated := f.Twice(host, room.Rename{Player: &ada.ID}).Events[0].(*room.PlayerRenamed)
	matchtest.Equal(t, "a rename to nothing is generated", generated.Generated && ada.Name() == generated.Name, true)
}

func TestRulesForNames(t *testing.T) {
	f := newFixture(t)
	code := f.Code()
	f.Refused(public, room.Join{Secret: code, Name: " \u200b"}, domain.Invalid, "name is empty")
	ada := f.Join("Ada")
	goose := f.Join("Mother Goose")
	f.Twice(host, room.RuleNames{DenyList: []string{"goose, swan"}})
	if ada.Name() != "Ada" || strings.Contains(goose.Name(), "Goose") {
		t.Errorf("the deny list leaves %q and %q", ada.Name(), goose.Name())
	}
	for _, name := range []string{"GOOSE", "g00se", "G.o o-se", "Göose", "Black Swan", "$w4n"} {
		f.Refused(public, room.Join{Secret: code, Name: name}, domain.Invalid, "not allowed")
	}
	kept := goose.Name()
	f.Twice(host, room.RuleNames{Generated: true})
	bo := f.Join("Bo")
	if bo.Name() == "Bo" || ada.Name() == "Ada" || goose.Name() != kept {
		t.Errorf("generated names leave %q, %q and %q", bo.Name(), ada.Name(), goose.Name())
	}
}

func TestCleanNamesFollowTheLanguageAndARematch(t *testing.T) {
	f := newFixture(t)
	rude := f.Join("sh1thead")
	ada := f.Join("Ada")
	f.Twice(host, room.RuleNames{Clean: new(true)})
	matchtest.Equal(t, "the rude name is kept", rude.Name() == "sh1thead", false)
	f.Do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.Refused(ada.Viewer, room.Rename{Name: "f u c k"}, domain.Invalid, "not allowed")
	f.Do(host, room.SetLanguage{Language: "de"})
	f.Win(ada)
	f = f.PlayAgain()
	f.Refused(public, room.Join{Secret: f.Code(), Name: "Arschloch"}, domain.Invalid, "not allowed")
	f.Twice(host, room.RuleNames{Clean: new(false)})
	f.Join("Arschloch")
}

func TestWhatADenyListMatches(t *testing.T) {
	for _, c := range []struct {
		entry           string
		wholeWords      bool
		refused, seated []string
	}{
		{"s&m", false, []string{"S&M", "I like s & m"}, []string{"Smith", "Chris Moore"}},
		{"ass", false, []string{"a s s", "Cassandra", "Mr A.S.S"}, []string{"Thomas Scott", "thomas.scott"}},
		{"ass", true, []string{"ass", "BigAss", "big_a$$", "a s s", "ASS69"}, []string{"Cassandra", "CASSANDRA", "ThomasScott", "Assad"}},
		{"*ass*", true, []string{"Cassandra"}, []string{"Thomas Scott"}},
		{"ass*", true, []string{"Assad"}, []string{"Bass"}},
		{"ばか", true, []string{"大バカ者"}, []string{"はか"}},
		{"ёж", true, []string{"Злой ЕЖ"}, []string{"Ежи"}},
	} {
		f := newFixture(t)
		f.Twice(host, room.RuleNames{DenyList: []string{c.entry}, WholeWords: c.wholeWords})
		for _, name := range slices.Concat(c.refused, c.seated) {
			_, err := f.Decide(room.Join{Secret: f.Code(), Name: name}, f.Env(public))
			matchtest.Equal(t, fmt.Sprintf("the refusal of %q by %q", name, c.entry), err != nil, slices.Contains(c.refused, name))
		}
	}
}

func BenchmarkDenyList(b *testing.B) {
	f := matchtest.NewBlank(b, matchtest.Rules)
	f.Room.Apply(&room.Opened{}, f.Now)
	for i := range 100_000 {
		f.Room.Apply(&room.PlayerJoined{Player: fmt.Sprint(i), Naming: room.Naming{Name: fmt.Sprint("Guest Number ", i)}}, matchtest.Noon)
	}
	for _, size := range []int{1, 1000} {
		var list []string
		for i := range size {
			list = append(list, fmt.Sprintf("%c%c%dx", 'a'+i%26, 'a'+i/26%26, i))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if _, err := room.Moderator(f.AsHost()).PreviewNames(room.RuleNames{DenyList: list}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestLookAlikesAreNumbered(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"Alex", "Alex\u2800", "\u0410lex", "AIex", "Alec"} {
		f.Join(name)
	}
	f.WantNames("Alex", "Alex\u2800 2", "\u0410lex 3", "AIex 4", "Alec")
}

func TestAPlayerRenamesAndLeaves(t *testing.T) {
	f := newFixture(t)
	ticket := f.MakeLink(1, "ticket")
	ada := f.JoinBy(ticket.Secret, "Adda")
	bo := f.Join("Bo")
	f.Do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.Refused(ada.Viewer, room.Rename{Name: "Goose"}, domain.Invalid, "not allowed")
	for _, name := range []string{"bo", "A", "B", "C", "Ada"} {
		f.Twice(ada.Viewer, room.Rename{Name: name})
	}
	f.Refused(ada.Viewer, room.Rename{Name: "D"}, domain.Conflict, "5 times")
	f.Do(host, room.Rename{Player: &bo.ID, Name: "Bob"})
	f.Refused(bo.Viewer, room.Rename{Name: "Bo"}, domain.Forbidden, "only the host")

	f.Twice(ada.Viewer, room.Leave{})
	f.Refused(host, room.Restore{Player: ada.ID}, domain.Conflict, "one who left")
	f.Refused(public, room.Recover{Recovery: ada.Keys.Recovery}, domain.NotFound, "recovery code")
	back := f.JoinBy(ticket.Secret, "Ada")
	f.WantNames("Bob", "Ada")
	f.Win(back)
	f.Refused(back.Viewer, room.Rename{Name: "Late"}, domain.Gone, "finished")
	f.PlayAgain().Refused(bo.Viewer, room.Rename{Name: "Bo"}, domain.Forbidden, "only the host")
}
