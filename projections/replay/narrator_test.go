package replay_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/games"
	"parlor/projections/internal/party"
	"parlor/projections/replay"
)

func TestEveryGameHasANarrator(t *testing.T) {
	for _, game := range games.All {
		n := game.Narrator
		if n.Kind.Name != game.Name {
			t.Fatalf("%s has the narrator of %q", game.Name, n.Kind.Name)
		}
		h := replay.BlankHistory(game.Kind, n)
		strays := maps.Clone(n.Withheld)
		for _, blank := range eventsOf(game.Kind) {
			if !strings.HasSuffix(h.Tell(blank(), 1), ".") {
				t.Errorf("%s of %s has no sentence", blank().EventType(), game.Name)
			}
			delete(strays, blank().EventType())
		}
		if len(strays) > 0 {
			t.Errorf("%s withholds events that it does not have: %v", game.Name, strays)
		}
	}
}

// eventsOf lists a kind's events, with those of its room.
func eventsOf(kind domain.Kind) []func() domain.Event {
	if kind.Parent == nil {
		return kind.Events
	}
	return slices.Concat(kind.Events, kind.Parent.Events)
}

func TestAnUnknownGameIsNamed(t *testing.T) {
	chess := ducks.Kind
	chess.Name = "chess"
	p := party.New(t, 1, chess)
	create := ducks.Create{Setup: match.Setup{Name: "Club", Room: room.Setup{HostKey: party.Host.Keys[0]}}, Pace: ducks.DefaultPace}
	p.Send(0, engine.Request{To: engine.OrNew(chess, "club"), Command: create})
	err := games.All.Replays(p.Engine).Read(t.Context(), "club", party.Admin, nil)
	if err == nil || !strings.Contains(err.Error(), `"chess"`) {
		t.Errorf("got %v", err)
	}
}

func TestLandmarksRunFromTheLobbyToTheEnd(t *testing.T) {
	p := party.New(t, 1)
	l := games.All.Replays(p.Engine)
	p.Democracy(3, 25)
	for id, first := range map[string]string{
		p.Ducks("Pond").Join("Ann", "Bo").Play(false).Run(match.Rematch{}).ID: "Lobby",
		p.Undercover("Den", "tea", "coffee").Run(match.Cancel{}).ID:           "Lobby",
		democracy.StreamID(1): "Day 1",
	} {
		read(t, l, id, func(h *replay.History) {
			marks := h.Landmarks()
			if end := slices.IndexFunc(marks, func(l replay.Landmark) bool { return l.Label == "The end" }); marks[0].Label != first || end != len(marks)-1 {
				t.Errorf("%s has the landmarks %v", h.Game(), marks)
			}
		})
	}
}
