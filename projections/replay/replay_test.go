package replay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
	democracyproj "parlor/projections/democracy"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/internal/party"
	"parlor/projections/replay"
	undercoverproj "parlor/projections/undercover"
)

func read(t testing.TB, l *replay.Library, id string, use func(h *replay.History)) {
	t.Helper()
	if err := l.Read(t.Context(), id, party.Admin, func(h *replay.History) error {
		use(h)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func text(value any, errs ...error) string {
	data, err := json.Marshal(value)
	if err != nil || len(errs) > 0 && errs[0] != nil {
		panic(fmt.Sprint(err, errs))
	}
	return string(data)
}

// everything is all that a replay shows, by every route.
func everything(t testing.TB, l *replay.Library, id string) string {
	t.Helper()
	var all []string
	read(t, l, id, func(h *replay.History) {
		for v := int64(1); v <= h.Versions(); v++ {
			all = append(all, text(h.Step(v)), text(h.ViewAt(v)))
		}
		all = append(all, text([]any{h.Landmarks(), ducksproj.Survival(h), undercoverproj.Rounds(h), democracyproj.Days(h)}))
		if h.Game() == ducks.Kind.Name {
			for _, seat := range h.Match().Seats {
				all = append(all, text(ducksproj.StoryOf(h, seat.ID, messageID)))
			}
		}
	})
	return strings.Join(all, "\n")
}

func expect(t *testing.T, got string, has, lacks []string) {
	t.Helper()
	for _, want := range has {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %.2000s", want, got)
		}
	}
	for _, secret := range lacks {
		if i := strings.Index(got, secret); i >= 0 {
			t.Errorf("%q shows in …%.300s", secret, got[max(0, i-150):])
		}
	}
}

// screens has, by version, what the projector showed of one stream.
type screens map[int64]string

// watchedSeason notes its public view after each event that the engine applies.
type watchedSeason struct {
	domain.Aggregate
	screens screens
}

func (w watchedSeason) Apply(e domain.Event, at time.Time) {
	w.Aggregate.Apply(e, at)
	w.screens[int64(len(w.screens))+1] = text(w.View(domain.Viewer{}, at))
}

// watchedMatch notes the projector's view as the engine first reaches each version.
type watchedMatch struct {
	match.Game
	screens screens
}

func (w watchedMatch) Apply(e domain.Event, at time.Time) {
	w.Game.Apply(e, at)
	if w.screens[w.Version()] == "" {
		w.screens[w.Version()] = withoutCode(w.View(w.Base().Room.Projector(party.Admin), at))
	}
}

func watch(kind domain.Kind, live map[string]screens) domain.Kind {
	watched := kind
	if kind.Parent == nil {
		watched.New = func(id string) domain.Aggregate {
			live[id] = screens{}
			return watchedSeason{kind.New(id), live[id]}
		}
		return watched
	}
	watched.NewChild = func(parent domain.State, id string) domain.Child {
		if live[id] == nil {
			live[id] = screens{}
		}
		return watchedMatch{kind.NewChild(parent, id).(match.Game), live[id]}
	}
	return watched
}

func withoutCode(view domain.View) string {
	if m, ok := view.(match.View); ok {
		return strings.Replace(text(view), `,"code":"`+m.Head().Code+`"`, "", 1)
	}
	return text(view)
}

func TestReplayAtEachVersionIsWhatWasLive(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			live := map[string]screens{}
			random := rand.New(rand.NewPCG(seed, 1))
			var watchedKinds []domain.Kind
			for _, kind := range party.Games.Kinds() {
				watchedKinds = append(watchedKinds, watch(kind, live))
			}
			p := party.New(t, seed, watchedKinds...)
			l := party.Games.Replays(p.Engine)
			compare := func(id string, versions ...int) {
				read(t, l, id, func(h *replay.History) {
					for _, i := range versions {
						if got, want := text(h.ViewAt(int64(i)+1)), live[id][int64(i)+1]; got != want {
							t.Fatalf("version %d of %s:\nreplay %s\nlive   %s", i+1, id, got, want)
						}
					}
				})
			}
			// While the games run, histories grow bit by bit.
			p.After = func() {
				for id, screens := range live {
					if random.IntN(4) == 0 {
						compare(id, len(screens)-1, random.IntN(len(screens)))
					}
				}
			}
			p.Ducks("Pond").Join(party.Names(12)...).Run(room.FillWithBots{Count: 2}, ducks.Practice{}).Play(true)
			p.Undercover("Den", "tea", "coffee").Join(party.Names(6)...).Play(true).Run(match.Rematch{})
			p.Democracy(3, 25)
			if len(live) < 5 {
				t.Errorf("only %d streams were played, so a rematch or a second season is missing", len(live))
			}
			for id, screens := range live {
				compare(id, random.Perm(len(screens))...)
			}
		})
	}
}

func TestEveryEventTypeHasASentence(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	ids := []string{
		p.Ducks("Pond").Join("Ann", "Bo").Play(false).ID,
		p.Undercover("Den", "tea", "coffee").Join("Ann", "Bo", "Cy").Play(false).ID,
		democracy.StreamID(1),
	}
	p.Democracy(2, 2)
	for i, kind := range []domain.Kind{ducks.Kind, undercover.Kind, democracy.Kind} {
		read(t, l, ids[i], func(h *replay.History) {
			for _, blank := range kind.Events {
				if shown, ok := h.Disclose(blank()); !ok || !strings.HasSuffix(h.Tell(shown, 2), ".") {
					t.Errorf("%s of %s has no sentence", blank().EventType(), kind.Name)
				}
			}
		})
		expect(t, everything(t, l, ids[i]), nil, []string{"%!", "a player", "a team", `"withheld"`})
	}
}

func TestOnlyTheHostAndTheAdminRead(t *testing.T) {
	p := party.New(t, 1)
	m := p.Ducks("Pond").Join("Ann")
	p.Democracy(1, 1)
	p.Send(0, engine.Request{To: engine.OrNew(accounts.Kind, accounts.StreamID), Command: accounts.Open{}})
	l := party.Games.Replays(p.Engine)
	season := democracy.StreamID(1)
	try := func(id string, v domain.Viewer, want domain.Code) {
		t.Helper()
		if err := l.Read(t.Context(), id, v, func(*replay.History) error { return nil }); domain.CodeOf(err) != want || want == "" && err != nil {
			t.Errorf("%s as %v: %v, want %q", id, v, err, want)
		}
	}
	for _, cached := range []int{0, 2} {
		try(m.ID, domain.Viewer{}, domain.Unauthorized)
		try(m.ID, domain.Holder("guess"), domain.Unauthorized)
		try(m.ID, m.Players[0].Viewer, domain.Forbidden)
		try(season, domain.Viewer{}, domain.Unauthorized)
		try(season, party.Member(0), domain.Forbidden)
		try(accounts.StreamID, party.Admin, domain.NotFound)
		try("nothing", party.Admin, domain.NotFound)
		if len(l.Cached()) != cached {
			t.Errorf("%d histories are cached, want %d", len(l.Cached()), cached)
		}
		try(m.ID, party.Host, "")
		try(season, party.Admin, "")
	}
	m.Run(room.RotateToken{HostKey: domain.KeyOf("new")})
	try(m.ID, party.Host, domain.Unauthorized)
	try(m.ID, domain.Holder("new"), "")
}

// Two matches that differ only in a secret must have the same replay.
func TestSecretsMakeNoDifference(t *testing.T) {
	secrets := map[string]func(p *party.Party, variant int) (id string, reveal func()){
		"an open round's choices": func(p *party.Party, variant int) (string, func()) {
			m := p.Ducks("Pond").Join("Ann", "Bo", "Cy").Run(match.Start{})
			for i, player := range []int{0, 1, 0} {
				p.Must(m.ID, m.Players[player].Viewer, ducks.Choose{Round: 1, Choice: string(ducks.Options[i+variant])})
			}
			return m.ID, func() { p.Send(time.Minute) }
		},
		"the words": func(p *party.Party, variant int) (string, func()) {
			m := p.Undercover("Den", []string{"tea", "milk"}[variant], "coffee").Join("Ann", "Bo", "Cy").Run(match.Start{})
			return m.ID, func() { m.Run(match.Cancel{}) }
		},
		"an open ballot": func(p *party.Party, variant int) (string, func()) {
			m := p.Undercover("Den", "tea", "coffee").Join("Ann", "Bo", "Cy").Run(match.Start{}, undercover.Skip{}, undercover.Skip{}, undercover.Skip{})
			p.Must(m.ID, m.Players[0].Viewer, undercover.Vote{Round: 1, Target: m.Players[1+variant].ID})
			return m.ID, func() { m.Run(undercover.CloseVote{}) }
		},
		"an open day's voters": func(p *party.Party, variant int) (string, func()) {
			p.Democracy(0, 0)
			id := democracy.StreamID(1)
			p.Must(id, party.Member(0), democracy.Enrol{})
			p.Must(id, party.Member(1), democracy.Enrol{})
			p.Must(id, party.Member(variant), democracy.CastVote{Shape: domain.Rock})
			return id, func() { p.Send(24 * time.Hour) }
		},
	}
	for name, play := range secrets {
		t.Run(name, func(t *testing.T) {
			var during, after [2]string
			for variant := range 2 {
				p := party.New(t, 7)
				l := party.Games.Replays(p.Engine)
				id, reveal := play(p, variant)
				during[variant] = everything(t, l, id)
				reveal()
				after[variant] = everything(t, l, id)
			}
			if during[0] != during[1] {
				t.Errorf("the secret shows:\n%s\n\n%s", during[0], during[1])
			}
			if after[0] == after[1] {
				t.Error("it does not show once it is no secret")
			}
		})
	}
}

func TestKeysRolesAndSeedsAreAbsent(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	den := p.Undercover("Den", "tea", "coffee").Join(party.Names(5)...).Run(match.Start{}, undercover.Redeal{Words: &undercover.Words{Normal: "comet", Undercover: "meteor"}})
	expect(t, everything(t, l, den.ID), []string{`"withheld":true`}, []string{`"role"`, "coffee", "comet", den.Code})

	pond := p.Ducks("Pond").Join("Ann", "Bo")
	lobby := everything(t, l, pond.ID)
	won := pond.Play(false).Public().(ducks.View)
	claim := p.Must(pond.ID, domain.Holder(won.Winner.Name), ducks.Claim{})[0].(*ducks.PrizeClaimed)
	expect(t, lobby, nil, []string{won.DrawSeed})
	expect(t, everything(t, l, pond.ID),
		[]string{won.DrawSeed, `{"prizes":[{"rank":2,"name":"Golden egg"}]}`, `"name":"Ann"}`, "claims the prize “Golden egg”."},
		[]string{pond.Code, claim.Code, "secret-prize", `ecret"`, `Key"`, `"key"`, string(party.Host.Keys[0]), string(domain.KeyOf("Ann"))})
}

func TestRenamesAndErasuresHoldAtEveryVersion(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Undercover("Den of spies", "tea", "coffee").Join("Rudeword", "Bodil", "Cyrus").Play(false)
	expect(t, everything(t, l, m.ID), []string{"Rudeword joins.", "gives the clue “hint 1”", "coffee"}, nil)
	m.Run(room.Rename{Player: &m.Players[0].ID, Name: "Annika"})
	expect(t, everything(t, l, m.ID), []string{"Annika joins."}, []string{"Rudeword", "Player 1"})
	m.Run(room.ErasePerson{Player: m.Players[1].ID})
	expect(t, everything(t, l, m.ID), []string{"Player 2 gives the clue (erased).", "Cyrus"}, []string{"Bodil"})
	m.Run(room.EraseMatches{})
	expect(t, everything(t, l, m.ID), []string{"Erased game", "Player 3 joins."}, []string{"Annika", "Cyrus", "hint", "coffee", "spies"})
}

func TestStorySettlesADispute(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Pond").Join("Ann", "Annabel", "Cy", "Di", "Ed").Run(match.Start{})
	for _, move := range []string{"0 paper", "1 paper", "2 rock", "0 rock", "3 rock"} {
		p.Must(m.ID, m.Players[move[0]-'0'].Viewer, ducks.Choose{Round: 1, Choice: move[2:]})
	}
	p.Send(10 * time.Second)
	p.Send(3 * time.Second)
	p.Must(m.ID, m.Players[1].Viewer, ducks.Choose{Round: 2, Choice: "rock"})
	p.Must(m.ID, m.Players[0].Viewer, ducks.Choose{Round: 2, Choice: "scissors"})
	p.Send(10 * time.Second)
	read(t, l, m.ID, func(h *replay.History) {
		if found := h.Find("  aNN "); found.Total != 2 || found.Players[0].Name != "Ann" {
			t.Errorf("found %+v", found)
		}
		ann, _ := ducksproj.StoryOf(h, m.Players[0].ID, messageID)
		expect(t, text(ann), []string{
			"Ann went out in round 1. They chose paper, but changed to rock 0.4 s into the round, and the last choice counts. " +
				"ducks.why.rock-beaten", `"cause":"beaten"`, `"afterMs":100`, `"ghost":true`, `"of":5,"tied":3`,
		}, nil)
		lower := 0
		for _, i := range []int{2, 3} {
			if ducks.Lot(ann.Draw.Seed, m.Players[i].ID) < ann.Draw.Lot {
				lower++
			}
		}
		// Ed lasted longer, but never chose.
		if ann.Draw.Place != lower+1 || ann.Draw.Rank != lower+2 {
			t.Errorf("with %d lower lots the draw is %+v", lower, ann.Draw)
		}
		expect(t, text(ducksproj.StoryOf(h, m.Players[4].ID, messageID)), []string{"Ed went out in round 2. No choice was accepted", "ducks.why.duck-crowded"}, nil)
		expect(t, text(ducksproj.StoryOf(h, m.Players[1].ID, messageID)), []string{"Annabel was the last one standing", `"prize":"Golden egg"`}, nil)
		if curve := ducksproj.Survival(h); len(curve) != 3 || curve[0].Alive != 5 || curve[1].Alive != 2 || curve[2].Alive != 1 {
			t.Errorf("the curve is %+v", curve)
		}
		expect(t, h.Sentence(ann.FateVersion), []string{"Round 1 closes with 3 rock, 1 paper, 0 scissors and 1 duck (1 by not choosing): rock loses, so Ann, Cy and Di are out."}, nil)
	})
}

func messageID(id string, _ ...any) string { return id }

func TestRoundsAndDays(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Undercover("Den", "tea", "coffee").Join("Ann", "Bo", "Cy").Run(match.Start{})
	speaker := m.Players[slices.IndexFunc(m.Players, func(p party.Player) bool { return p.ID == m.Public().(undercover.View).Speaker })]
	p.Must(m.ID, speaker.Viewer, undercover.Clue{Round: 1, Text: "warm"})
	m.Run(undercover.Strike{}, undercover.Skip{}, undercover.Skip{}, undercover.Skip{})
	p.Must(m.ID, m.Players[0].Viewer, undercover.Vote{Round: 1, Target: m.Players[1].ID})
	m.Run(undercover.CloseVote{})
	read(t, l, m.ID, func(h *replay.History) {
		expect(t, text(undercoverproj.Rounds(h)), []string{`"text":"warm","struck":true`, `"skipped":true`, `"name":"Ann","target":"Bo"`,
			"The host closes the vote with 2 votes missing: Bo has the most, with 1 vote.", "Bo is out, and was"}, nil)
	})
	p.Democracy(3, 3)
	read(t, l, democracy.StreamID(1), func(h *replay.History) {
		if days, marks := democracyproj.Days(h), h.Landmarks(); len(days) != 2 || days[1].Votes.Total() != 3 || marks[2] != (replay.Landmark{Version: days[1].Version, Label: "Day 3"}) {
			t.Errorf("days %+v, landmarks %+v", days, marks)
		}
	})
}

func TestStepsArePagedAndReadTogether(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	m := p.Ducks("Pond").Join(party.Names(1100)...)
	last := m.Public().Head().Version
	var readers sync.WaitGroup
	for _, after := range []int64{0, 3, last, last + 5} {
		readers.Go(func() {
			want := after
			for step, err := range hostsReader(t, l, m.ID).Steps(after) {
				want++
				if err != nil || step.Version != want {
					t.Errorf("got version %d and %v, want %d", step.Version, err, want)
					return
				}
			}
			if want != max(after, last) {
				t.Errorf("after %d the steps end at %d of %d", after, want, last)
			}
		})
	}
	readers.Wait()
	read(t, l, m.ID, func(h *replay.History) {
		for _, version := range []int64{0, -1, last + 1} {
			if _, err := h.ViewAt(version); domain.CodeOf(err) != domain.Invalid {
				t.Errorf("version %d: %v", version, err)
			}
		}
	})
}

func TestCacheIsBounded(t *testing.T) {
	p := party.New(t, 1)
	l := party.Games.Replays(p.Engine)
	a := p.Ducks("A").ID
	b := p.Ducks("B").ID
	cached := func(want ...string) {
		t.Helper()
		if !slices.Equal(l.Cached(), want) {
			t.Errorf("%d histories are cached, want %v", len(l.Cached()), want)
		}
	}
	read(t, l, a, func(*replay.History) {})
	p.Time = p.Time.Add(replay.CacheLife / 2)
	read(t, l, b, func(*replay.History) {})
	cached(a, b)
	p.Time = p.Time.Add(replay.CacheLife / 2)
	l.Sweep()
	cached(b)
	l.SetMaxBytes(1)
	read(t, l, a, func(*replay.History) {})
	cached(a)
	l.Forget(b)
	cached(a)
	l.Forget(a)
	cached()
}

func hostsReader(t *testing.T, l *replay.Library, id string) replay.Reader {
	return func(read func(*replay.History) error) error { return l.Read(t.Context(), id, party.Host, read) }
}
