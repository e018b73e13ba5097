package replay_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/internal/party"
	"parlor/projections/live"
	"parlor/projections/replay"
)

func storyOf(t *testing.T, l *replay.Library, m *party.Match, player int) ducksproj.Story {
	t.Helper()
	var story ducksproj.Story
	read(t, l, m.ID, func(h *replay.History) {
		var err error
		story, err = ducksproj.StoryOf(h, m.Players[player].ID, messageID)
		if err != nil {
			t.Fatal(err)
		}
	})
	return story
}

func expectStory(t *testing.T, story ducksproj.Story, fate string, notes ...string) {
	t.Helper()
	same := slices.EqualFunc(story.Notes, notes, func(n replay.Note, want string) bool { return n.Sentence == want })
	if story.Fate != fate || !same {
		t.Errorf("got %q with %v, want %q with %q", story.Fate, story.Notes, fate, notes)
	}
}

// win plays a round in which one player beats all the others, and so ends the match.
func win(m *party.Match, winner int) {
	for i, p := range m.Players {
		choice := "rock"
		if i == winner {
			choice = "paper"
		}
		m.Send(0, engine.Request{To: engine.ID(m.ID), By: p.Viewer, Command: ducks.Choose{Round: 1, Choice: choice}})
	}
	m.Send(time.Minute)
}

func TestASeatThatIsKeptIsNotedAtTheFirstStep(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Pond").Join("Ann", "Bo").Play(false).Rematch().Join("Cy")
	ann := storyOf(t, l, m, 0)
	expectStory(t, ann, "Ann is still in the game.", "Ann keeps a seat from the previous match.")
	if ann.Notes[0].Version != 1 || ann.FateVersion != 1 {
		t.Errorf("got %+v", ann)
	}
	expectStory(t, storyOf(t, l, m, 2), "Cy is still in the game.", "Cy joins.")
}

func TestAWinnerWhoLeftAndCameBackIsFoundOnce(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Pond").Join("Ann", "Bo")
	p.Must(m.ID, m.Players[0].Viewer, room.Leave{})
	m.Rejoin(m.Players[0])
	win(m.Run(match.Start{}), 0)
	ann := storyOf(t, l, m, 0)
	expectStory(t, ann, "Ann was the last one standing, and won.", "Ann joins.", "Ann leaves the game.", "Ann joins.")
	if ann.Removed || ann.Draw == nil || ann.Draw.Rank != 1 {
		t.Errorf("got %+v", ann)
	}
	read(t, l, m.ID, func(h *replay.History) {
		if found := h.Find("ann"); found.Total != 1 || found.Players[0].Removed {
			t.Errorf("found %+v", found)
		}
	})
}

func TestSomeoneRestoredInPlayIsALatecomer(t *testing.T) {
	p := party.New(t, 1)
	m := p.Ducks("Pond").Join("Ann", "Bo", "Cy")
	cy := m.Players[2].ID
	win(m.Run(match.Start{}, room.Remove{Player: cy}, room.Restore{Player: cy}), 0)
	story := storyOf(t, party.Games.Replays(p.Engine), m, 2)
	expectStory(t, story, "Cy joined after the start, and so is a ghost without a rank.",
		"Cy joins.", "The host removes Cy.", "The host gives Cy their seat back after the start, as a ghost.")
	if !story.Late || story.Draw != nil {
		t.Errorf("got %+v", story)
	}
}

func TestARemovalAfterTheFinishChangesNoFate(t *testing.T) {
	p := party.New(t, 1)
	m := p.Ducks("Pond").Join("Ann", "Bo")
	win(m.Run(match.Start{}), 0)
	m.Run(room.Remove{Player: m.Players[0].ID}, room.Restore{Player: m.Players[0].ID})
	expectStory(t, storyOf(t, party.Games.Replays(p.Engine), m, 0), "Ann was the last one standing, and won.",
		"Ann joins.", "The host removes Ann.", "The host lets Ann back into the room.")
}

func TestAnEarlierMatchHasOnlyTheStepsThatConcernIt(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	first := p.Ducks("Pond").Join("Rudeword", "Bodil").Play(false)
	second := first.Rematch()
	expect(t, everything(t, l, first.ID), []string{"Rudeword joins."}, nil)
	second.Join("Newcomer").Run(room.Lock{Locked: true})
	expect(t, everything(t, l, first.ID), nil, []string{"Newcomer", "locks"})

	second.Run(room.Rename{Player: &first.Players[0].ID, Name: "Annika"}, room.ErasePerson{Player: first.Players[1].ID})
	expect(t, everything(t, l, first.ID),
		[]string{"Annika joins.", "The host renames the player who is now Annika.", "The host erases the name and texts of Player 2."},
		[]string{"Rudeword", "Bodil", "Newcomer"})
	read(t, l, first.ID, func(h *replay.History) {
		if want := first.Public().Head().Version; h.Versions() != want {
			t.Errorf("there are %d steps for a view of version %d", h.Versions(), want)
		}
	})
}

func TestAnErasedMatchShowsNothingThatItsRoomKeeps(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	first := p.Ducks("Pond").Join("Annika", "Bodil").Run(
		room.MakeLinks{References: []string{"ticket-17"}, Uses: 1},
		room.RuleNames{DenyList: []string{"goose"}},
		room.SetLook{Sponsor: new("Acme")},
	).Play(false)
	second := first.Rematch()
	texts := []string{"Annika", "Bodil", "ticket-17", "goose", "Acme"}
	expect(t, everything(t, l, first.ID), texts, nil)

	second.Run(room.EraseMatches{Match: first.ID})
	expect(t, everything(t, l, first.ID), []string{"Player 1 joins.", "The host erases the game’s names and texts."}, texts)
	expect(t, everything(t, l, second.ID), []string{"Annika"}, []string{"erases"})
	read(t, l, first.ID, func(h *replay.History) {
		view, err := h.ViewAt(h.Versions() - 1)
		if err != nil || view.(match.View).Head().Look != (room.Look{}) {
			t.Errorf("got %+v, %v", view, err)
		}
	})
}

func TestNoSentenceNamesAGuestOrAnIdentity(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Pond").Join("Ann")
	m.Run(room.AddGuests{Guests: []room.Guest{{Reference: "ann@example.com"}, {Reference: "zed@example.com", Name: "Zed"}}})
	m.Run(room.SetEntry{Mode: room.EntryGuests})
	p.Must(m.ID, m.Players[0].Viewer, room.Join{Secret: m.Code, Reference: "ann@example.com", Keys: room.Keys{Token: "a", Recovery: "b"}})
	m.Run(room.EraseGuest{Reference: "zed@example.com"}, room.SetEntry{Mode: room.EntrySignIn})
	identity := room.Identity{Issuer: "https://example.com", Subject: "subject-7"}
	p.Must(m.ID, domain.Viewer{}, room.Join{Secret: m.Code, Name: "Bo", Identity: identity, Keys: room.Keys{Token: "c", Recovery: "d"}})
	var told []string
	read(t, l, m.ID, func(h *replay.History) {
		for version := range h.Facts() {
			told = append(told, h.Sentence(version))
		}
	})
	expect(t, text(told), []string{"Ann joins again with a ticket", "The host erases a guest from the list.", "Bo joins."}, []string{"example.com", "Zed", "subject-7"})
}

func TestAccessToAnEarlierMatchFollowsTheRoom(t *testing.T) {
	p := party.New(t, 1)
	first := p.Ducks("Pond").Join("Ann", "Bo").Play(false)
	first.Rematch().Run(room.RotateToken{HostKey: domain.KeyOf("new")})
	l := party.Games.Replays(p.Engine)
	nothing := func(*replay.History) error { return nil }
	if err := l.Read(t.Context(), first.ID, party.Host, nothing); domain.CodeOf(err) != domain.Unauthorized || len(l.Cached()) > 0 {
		t.Errorf("the old token gives %v, and %d histories are cached", err, len(l.Cached()))
	}
	if err := l.Read(t.Context(), first.ID, domain.Holder("new"), nothing); err != nil {
		t.Error(err)
	}
	if err := l.Read(t.Context(), room.StreamID(first.ID), party.Admin, nothing); domain.CodeOf(err) != domain.NotFound {
		t.Errorf("the room's own stream gives %v", err)
	}
}

func TestForgetDropsAWholeRoom(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	first := p.Ducks("Pond").Run(match.Cancel{})
	other := p.Ducks("Other")
	for _, m := range []*party.Match{first, first.Rematch(), other} {
		read(t, l, m.ID, func(*replay.History) {})
	}
	l.Forget(first.ID)
	if len(l.Cached()) != 1 || l.Cached()[0] != other.ID {
		t.Errorf("%d histories are cached, want only the other room's", len(l.Cached()))
	}
}

// skipping is a match that is created as a migration would store it.
type skipping struct {
	match.Game
	versions int64
}

func (s skipping) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	decision, err := s.Game.Decide(cmd, env)
	for _, event := range decision.Events {
		if created, ok := event.(*match.MatchCreated); ok {
			created.SkippedVersions = s.versions
		}
	}
	return decision, err
}

func TestSkippedVersionsStandForTheFirstStep(t *testing.T) {
	const first = 41
	kind := ducks.Kind
	kind.NewChild = func(parent domain.State, id string) domain.Child {
		return skipping{ducks.Kind.NewChild(parent, id).(match.Game), first - 1}
	}
	p := party.New(t, 1, kind)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Pond").Join("Ann", "Bo")
	win(m.Run(match.Start{}), 0)
	read(t, l, m.ID, func(h *replay.History) {
		if h.First() != first || h.Landmarks()[0].Version != first || h.Versions() != m.Public().Head().Version {
			t.Errorf("the steps run from %d to %d, with the landmarks %v", h.First(), h.Versions(), h.Landmarks())
		}
		for _, version := range []int64{1, first - 1, first} {
			expect(t, text(h.Step(version)), []string{`{"version":41,"type":"MatchCreated"`}, nil)
			expect(t, text(h.ViewAt(version)), []string{`"version":41,`}, nil)
		}
		expect(t, text(h.ViewAt(first+1)), []string{`"version":42,`}, nil)
	})
	expectStory(t, storyOf(t, l, m, 0), "Ann was the last one standing, and won.", "Ann joins.")
	want := int64(first)
	for step, err := range hostsReader(t, l, m.ID).Steps(0) {
		if err != nil || step.Version != want {
			t.Fatalf("got version %d and %v, want %d", step.Version, err, want)
		}
		want++
	}
	if want != m.Public().Head().Version+1 {
		t.Errorf("the steps end before %d", want)
	}
}

func TestAPlaceholderIsErasedAndLeavesTheRoomAlone(t *testing.T) {
	p := party.New(t, 1)
	first := p.Ducks("Pond").Join("Annika", "Bodil")
	win(first.Run(match.Start{}), 0)
	first.Rematch()
	version := first.Public().Head().Version
	game, err := live.NewViews(live.Config{Engine: p.Engine, Catalog: party.Games.Catalog()}).Placeholder(t.Context(), first.ID, version)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, text(game.View(domain.Viewer{}, p.Time)), []string{"Erased game", "Player 1"}, []string{"Annika", "Pond", "Golden egg"})
	if name := game.Base().Room.Person(first.Players[0].ID).Name(); name != "" || game.Version() != version+1 {
		t.Errorf("the copy of version %d has version %d, and holds the name %q", version, game.Version(), name)
	}
	expect(t, text(first.Public()), []string{"Annika"}, nil)
}

func TestALongGuestListWeighsOnItsReplay(t *testing.T) {
	const listed = 5000
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Hall")
	guests := make([]room.Guest, listed)
	for i := range guests {
		guests[i].Reference = strconv.Itoa(i)
	}
	m.Run(room.AddGuests{Guests: guests})
	if large, err := l.IsLarge(t.Context(), m.ID, party.Host); err != nil || !large {
		t.Errorf("it is not large (%v)", err)
	}
	l.SetMaxBytes(listed * 300) // A guest takes more.
	small := p.Ducks("Pond")
	read(t, l, m.ID, func(*replay.History) {})
	read(t, l, small.ID, func(*replay.History) {})
	if cached := l.Cached(); len(cached) != 1 || cached[0] != small.ID {
		t.Errorf("%d histories are cached, want only the small one", len(cached))
	}
}
