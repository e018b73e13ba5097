package match_test

import (
	"fmt"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestEachViewerSeesOnlyTheirPart(t *testing.T) {
	f := newFixture(t)
	for name, c := range map[string]struct {
		viewer     domain.Viewer
		code, runs bool
	}{
		"the public": {viewer: public}, "a stranger": {viewer: stranger}, "a player": {viewer: f.Join("Ada").Viewer},
		"the projector": {domain.Holder(f.AsHost().ScreenToken()), true, false},
		"the host":      {host, true, true}, "the admin": {admin, true, true},
	} {
		head := f.Head(c.viewer)
		_, linksErr := f.Room.AsHost(c.viewer)
		_, rosterErr := f.Room.AsModerator(c.viewer)
		matchtest.Equal(t, "the code and the link, for "+name, [2]bool{head.Code != "", f.JoinAll(f.Identify(c.viewer), f.Now).Secret != ""}, [2]bool{c.code, c.code})
		matchtest.Equal(t, "the host's view, links and roster, for "+name,
			[3]bool{head.Host != nil, linksErr == nil, rosterErr == nil}, [3]bool{c.runs, c.runs, c.runs})
	}
}

func TestOnlyANewPhaseIsANewBeat(t *testing.T) {
	f := newFixture(t)
	mark := func() domain.Mark { return f.View(public, matchtest.Noon).Mark() }
	empty := mark()
	f.Do(host, room.FillWithBots{Count: 2})
	matchtest.Equal(t, "the mark after two joins", mark(), domain.Mark{Topic: f.ID, Version: empty.Version + 2, Beat: empty.Beat})
	f.Do(host, match.Start{})
	matchtest.Equal(t, "the beat changes at the start", mark().Beat != empty.Beat, true)
	matchtest.Equal(t, "the intro after the start", f.Head(public).Intro, "")
}

func TestRoster(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	f.JoinBy(f.MakeLink(1, "Row 7").Secret, "Bo")
	f.Join("Adam")
	for _, c := range []struct {
		search        string
		offset, limit int
		want          string
	}{
		{"", 0, 10, "3 Adam Bo Ada"}, {"", 1, 1, "3 Bo"}, {" ADA ", 0, 10, "2 Adam Ada"},
		{"row 7", 0, 10, "1 Bo"}, {ada.ID, 0, 10, "1 Ada"}, {"zed", 0, 10, "0"},
	} {
		roster := f.Roster(room.Moderator(f.AsHost()), c.search, c.offset, c.limit)
		got := fmt.Sprint(roster.Total)
		for _, seat := range roster.Players {
			got += " " + seat.Name
		}
		matchtest.Equal(t, "the roster for "+c.search, got, c.want)
	}
}

func TestSearchesPutAnExactReferenceFirst(t *testing.T) {
	f := newFixture(t)
	for i, reference := range []string{"12", "2", "20"} {
		f.JoinBy(f.MakeLink(1, reference).Secret, []string{"Ada", "José", "Cy"}[i])
	}
	for _, search := range []string{"2", "Jose"} {
		roster := f.Roster(room.Moderator(f.AsHost()), search, 0, 1)
		matchtest.Equal(t, "the roster's first for "+search, roster.Players[0].Name, "José")
		matchtest.Equal(t, "a replay's first for "+search, f.FindSeats(search)[0].Name(), "José")
	}
	links := f.AsHost().FindLinks("2")
	matchtest.Equal(t, "the first link", links[0].Reference, "2")
	links = f.AsHost().FindLinks("https://example.com/j/first/" + links[1].Secret)
	matchtest.Equal(t, "the link with an address", links[0].Reference, "20")
}
