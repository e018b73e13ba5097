package undercover

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

var (
	host   = domain.Holder("host")
	admin  = domain.Viewer{Admin: true}
	public = domain.Viewer{}
	setup  = match.Setup{Name: "Friday", Room: room.Setup{HostKey: host.Keys[0]}}
	coffee = &Words{Normal: "coffee", Undercover: "tea"}
)

// party plays a room's matches. Its commands go to game, which follows each rematch.
type party struct {
	*testing.T
	*matchtest.Driver[*Game]
	game   *Game
	code   string
	ids    []string // in order of joining
	tokens map[string]domain.Viewer
}

func blankParty(t *testing.T, seed uint64) *party {
	driver := matchtest.NewDriver[*Game](t, Kind, seed)
	return &party{T: t, Driver: driver, game: driver.Latest(), tokens: map[string]domain.Viewer{}}
}

func newParty(t *testing.T, seed uint64, players int, choices Choices) *party {
	t.Helper()
	r := blankParty(t, seed)
	r.do(public, Create{Setup: setup, Choices: choices})
	r.code = r.view(host).Code
	for range players {
		r.join(public)
	}
	return r
}

func started(t *testing.T, players int, choices Choices) *party {
	t.Helper()
	r := newParty(t, 1, players, choices)
	r.do(host, match.Start{})
	return r
}

func (r *party) joining() room.Join {
	token := fmt.Sprint("token", len(r.ids))
	keys := room.Keys{Token: domain.KeyOf(token), Recovery: domain.KeyOf("recover " + token)}
	return room.Join{Secret: r.code, Name: fmt.Sprint("P", len(r.ids)), Keys: keys}
}

func (r *party) join(by domain.Viewer) string {
	r.Helper()
	c := r.joining()
	id := r.do(by, c)[0].(*room.PlayerJoined).Player
	r.ids = append(r.ids, id)
	r.tokens[id] = domain.Viewer{Keys: []domain.Key{c.Keys.Token}}
	return id
}

func (r *party) try(by domain.Viewer, c domain.Command) ([]domain.Event, error) {
	r.Helper()
	decision, err := r.Send(r.game, by, c)
	if decision.Next != nil {
		r.game = r.Latest()
	}
	return decision.Events, err
}

func (r *party) do(by domain.Viewer, c domain.Command) []domain.Event {
	r.Helper()
	events, err := r.try(by, c)
	if err != nil {
		r.Fatalf("%T%+v: %v", c, c, err)
	}
	return events
}

func (r *party) refuses(by domain.Viewer, c domain.Command, code domain.Code, part string) {
	r.Helper()
	if _, err := r.try(by, c); domain.CodeOf(err) != code || !strings.Contains(err.Error(), part) {
		r.Fatalf("%T%+v: got %q (%v), want %q with %q", c, c, domain.CodeOf(err), err, code, part)
	}
}

func (r *party) repeats(by domain.Viewer, c domain.Command) {
	r.Helper()
	if events := r.do(by, c); len(events) > 0 {
		r.Fatalf("the repeat of %T%+v led to %s", c, c, events[0].EventType())
	}
}

// replaysAlike folds the stored log, and compares it with the live games.
func (r *party) replaysAlike() {
	r.Helper()
	r.CheckRefold(r.viewers()...)
}

func (r *party) viewers() []domain.Viewer {
	viewers := []domain.Viewer{public, host, admin}
	for _, id := range r.ids {
		viewers = append(viewers, r.tokens[id])
	}
	return viewers
}

func (r *party) view(v domain.Viewer) View { return r.game.View(v, r.Now).(View) }

func (r *party) living(role Role) []string { return r.game.table.side(r.game.table.alive, role) }

// describe gives clues until the ballot opens, and returns who spoke.
func (r *party) describe() (speakers []string) {
	r.Helper()
	for v := r.view(public); v.Phase == PhaseDescribing; v = r.view(public) {
		r.do(r.tokens[v.Speaker], Clue{Round: v.Round, Text: fmt.Sprint("clue ", v.Turn)})
		speakers = append(speakers, v.Speaker)
	}
	return speakers
}

func (r *party) vote(player, target string) {
	r.Helper()
	r.do(r.tokens[player], Vote{Round: r.view(public).Round, Target: target})
}

// voteOut plays the rest of a round in which everyone else votes for the target.
func (r *party) voteOut(target string) {
	r.Helper()
	r.describe()
	others := without(r.game.table.alive, target)
	r.vote(target, without(r.view(public).Candidates, target)[0])
	for _, id := range others {
		r.vote(id, target)
	}
}

// tie plays to a ballot in which two players vote for each other, and closes it.
func (r *party) tie(a, b string) {
	r.Helper()
	r.describe()
	r.vote(a, b)
	r.vote(b, a)
	r.do(host, CloseVote{})
}

func (r *party) finish() {
	r.Helper()
	for !r.view(public).Over() {
		r.voteOut(r.living(Undercover)[0])
	}
}

func (r *party) seat(id string) SeatView {
	seats := r.view(public).Seats
	return seats[slices.IndexFunc(seats, func(s SeatView) bool { return s.PlayerID == id })]
}

func equal[T any](r *party, what string, got, want T) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}
