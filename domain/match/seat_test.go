package match_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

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
		f := newFixture(t, rules)
		f.twice(host, room.RuleNames{DenyList: []string{c.entry}, WholeWords: c.wholeWords})
		for _, name := range slices.Concat(c.refused, c.seated) {
			_, err := f.decide(public, room.Join{Secret: f.head(host).Code, Name: name})
			equal(t, fmt.Sprintf("the refusal of %q by %q", name, c.entry), err != nil, slices.Contains(c.refused, name))
		}
	}
}

func BenchmarkDenyList(b *testing.B) {
	m := match.New("first", rules)
	m.Apply(&match.MatchCreated{HostKey: host.Keys[0]}, noon)
	for i := range 100_000 {
		m.Apply(&room.PlayerJoined{Player: fmt.Sprint(i), Naming: room.Naming{Name: fmt.Sprint("Guest Number ", i)}}, noon)
	}
	for _, size := range []int{1, 1000} {
		var list []string
		for i := range size {
			list = append(list, fmt.Sprintf("%c%c%dx", 'a'+i%26, 'a'+i/26%26, i))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if _, err := m.PreviewNames(host, room.RuleNames{DenyList: list}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestLookAlikesAreNumbered(t *testing.T) {
	f := newFixture(t, rules)
	for _, name := range []string{"Alex", "Alex\u2800", "\u0410lex", "AIex", "Alec"} {
		f.join(name)
	}
	f.wantNames("Alex", "Alex\u2800 2", "\u0410lex 3", "AIex 4", "Alec")
}

func TestAPlayerRenamesAndLeaves(t *testing.T) {
	f := newFixture(t, rules)
	ticket := f.makeLink(1, "ticket")
	ada, bo := f.joinBy(ticket.Secret, "Adda"), f.join("Bo")
	f.do(host, room.RuleNames{DenyList: []string{"goose"}})
	f.refused(ada.viewer, match.RenameSelf{Name: "Goose"}, domain.Invalid, "not allowed")
	for _, name := range []string{"bo", "A", "B", "C", "Ada"} {
		f.twice(ada.viewer, match.RenameSelf{Name: name})
	}
	f.refused(ada.viewer, match.RenameSelf{Name: "D"}, domain.Conflict, "5 times")
	f.do(host, room.Rename{Player: bo.ID, Name: "Bob"})
	f.refused(bo.viewer, match.RenameSelf{Name: "Bo"}, domain.Forbidden, "only the host")

	f.twice(ada.viewer, room.Leave{})
	f.refused(host, room.Restore{Player: ada.ID}, domain.Conflict, "one who left")
	f.refused(public, room.Recover{Recovery: ada.keys.Recovery}, domain.NotFound, "recovery code")
	back := f.joinBy(ticket.Secret, "Ada")
	f.wantNames("Ada", "Bob", "Ada")
	f.finish(back)
	f.refused(back.viewer, match.RenameSelf{Name: "Late"}, domain.Gone, "finished")
	f.rematch().refused(bo.viewer, match.RenameSelf{Name: "Bo"}, domain.Forbidden, "only the host")
}

func TestARemovedPlayerComesBack(t *testing.T) {
	f := newFixture(t, rules)
	ticket, fresh := f.makeLink(1, "old"), f.makeLink(1, "fresh")
	ada, bo := f.joinBy(ticket.Secret, "Ada"), f.join("Bo")
	f.do(host, room.Remove{Player: ada.ID})
	hosting, code := domain.Viewer{Keys: slices.Concat(ada.viewer.Keys, host.Keys)}, f.head(host).Code
	equal(t, "who stays in the removed seat", [4]bool{
		f.KeepsSeat(ada.viewer, ticket.Secret), f.KeepsSeat(ada.viewer, code), f.KeepsSeat(ada.viewer, fresh.Secret), f.KeepsSeat(hosting, code),
	}, [4]bool{true, true, false, false})

	f.refused(ada.viewer, room.Restore{Player: ada.ID}, domain.Forbidden, "only the host")
	f.twice(host, room.Restore{Player: ada.ID})
	roster, _ := f.Roster(host, "", 0, 10)
	equal(t, "the seats", roster.Total, 2)
	equal(t, "the restored seat", roster.Players[0], match.SeatView{PlayerID: ada.ID, Name: "Ada", LinkID: ticket.ID, Reference: "old"})
	f.do(host, match.Start{})
	f.do(host, room.Remove{Player: bo.ID})
	f.refused(host, room.Restore{Player: bo.ID}, domain.Conflict, "already started")
	f.do(ada.viewer, press{})
}

func TestSearchesPutAnExactReferenceFirst(t *testing.T) {
	f := newFixture(t, rules)
	for i, reference := range []string{"12", "2", "20"} {
		f.joinBy(f.makeLink(1, reference).Secret, []string{"Ada", "José", "Cy"}[i])
	}
	for _, search := range []string{"2", "Jose"} {
		roster, _ := f.Roster(host, search, 0, 1)
		equal(t, "the roster's first for "+search, roster.Players[0].Name, "José")
		equal(t, "a replay's first for "+search, f.FindSeats(search)[0].Name(), "José")
	}
	links, _ := f.FindLinks(host, "2")
	equal(t, "the first link", links[0].Reference, "2")
	links, _ = f.FindLinks(host, "https://example.com/j/first/"+links[1].Secret)
	equal(t, "the link with an address", links[0].Reference, "20")
}

func TestOnlyARehearsalLeavesTheStartingTime(t *testing.T) {
	for bots, want := range map[bool]time.Time{true: noon.Add(time.Hour), false: {}} {
		f := newFixture(t, rules)
		f.do(host, match.Schedule{StartingTime: noon.Add(time.Hour)})
		if f.join("Bo"); bots {
			f.do(host, room.FillWithBots{Count: 1})
		}
		f.finish(f.join("Ada"))
		equal(t, "the next starting time", f.rematch().head(public).StartingTime, want)
	}
}
