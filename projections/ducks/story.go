package ducks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/prose"
	"parlor/domain/room"
	"parlor/projections/replay"
)

// Story is one player's match of Ducks.
type Story struct {
	_ struct{} `schema:"Story"`
	match.SeatView
	// Fate says how their match went, and FateVersion is the moment that decided it.
	Fate        string       `json:"fate"`
	FateVersion int64        `json:"fateVersion"`
	Rounds      []StoryRound `json:"rounds"`
	// Draw is there once the match has finished, for a player with a rank.
	Draw *Draw `json:"draw,omitempty" doc:"Once finished. place is the player's among the tied who went out alike, or were still in at the finish."`
	// Notes are what else happened to their seat, such as a move to another browser.
	Notes []replay.Note `json:"notes"`
}

// StoryRound is a round that the player was alive for, or chose in as a ghost.
type StoryRound struct {
	Round    int  `json:"round"`
	Practice bool `json:"practice,omitempty"`
	Ghost    bool `json:"ghost,omitempty"`
	// Choices are all that the server accepted. The last one counts.
	Choices []Choice `json:"choices" doc:"The last one counts. While the round is open they have no choice."`
	// Version is that of the round's close, or of its opening if it has not closed.
	Version int64         `json:"version"`
	Result  *ducks.Result `json:"result,omitempty" doc:"As lastRound in the view"`
	Out     bool          `json:"out,omitempty"`
	Verdict string        `json:"verdict" doc:"For people to read. Its wording may change."`
	Cause   ducks.Cause   `json:"cause,omitempty" doc:"Why the choice that counted lost, if it did"`
	Timing  string        `json:"timing,omitempty" doc:"When and why the round closed, and any pause, for people to read"`
}

// Title names the round.
func (r StoryRound) Title() string {
	if r.Practice {
		return "Practice"
	}
	return fmt.Sprintf("Round %d", r.Round)
}

// Silence is what is said of a round without a choice.
func (r StoryRound) Silence() string {
	if r.Result == nil {
		return "No choice"
	}
	return "No choice was accepted"
}

// Choice is one press. It has no Option while its round is open.
type Choice struct {
	Version int64        `json:"version"`
	Option  ducks.Option `json:"choice,omitempty"`
	At      time.Time    `json:"at"`
	AfterMs int64        `json:"afterMs"`
}

// Title names the option.
func (c Choice) Title() string { return prose.Capital(cmp.Or(string(c.Option), "still secret")) }

// After is how long after the round's opening the choice came.
func (c Choice) After() string { return seconds(c.AfterMs) }

// Draw is a player's rank, and the draw's part in it.
type Draw struct {
	Rank int `json:"rank"`
	Of   int `json:"of"`
	// Tied is how many went out alike, or were alive at the finish, this player included, and Place is theirs among those.
	Tied  int    `json:"tied"`
	Place int    `json:"place"`
	Seed  string `json:"seed"`
	Lot   string `json:"lot"`
	Prize string `json:"prize,omitempty"`
	Alive bool   `json:"alive,omitempty" doc:"The tie was among those who were still in at the finish"`
	Idle  bool   `json:"idle,omitempty" doc:"The player never chose"`
}

// StoryOf tells one player's match of Ducks. say words the message that told them why a choice lost.
func StoryOf(h *replay.History, player string, say func(id string, values ...any) string) (Story, error) {
	game, ok := h.Present().(*ducks.Game)
	if !ok {
		return Story{}, domain.Refuse(domain.Conflict, "api.storiesDucksOnly")
	}
	seat, err := game.RequireSeat(player)
	if err != nil {
		return Story{}, err
	}
	t := storyBuilder{History: h, say: say, story: Story{SeatView: seat.View(), Rounds: []StoryRound{}}}
	for version, f := range h.Facts() {
		t.read(f, version)
	}
	t.endRound()
	t.story.Draw = drawOf(game, seat)
	return t.story, nil
}

// storyBuilder follows one player through the events.
type storyBuilder struct {
	*replay.History
	say    func(id string, values ...any) string
	story  Story
	round  *StoryRound // the open one
	living bool

	pace      ducks.Pace
	fullRound bool // the open round runs its whole time
	openedMs  int64
	pausedMs  int64
	breaks    string // the open round's pauses and outages
}

func (t *storyBuilder) read(f replay.Fact, version int64) {
	me := t.story.PlayerID
	name := t.story.Name
	mine := false
	switch e := f.Event.(type) {
	case *ducks.ChoiceMade:
		if e.Player == me && t.round != nil {
			shown, _ := t.Disclose(e)
			choice := Choice{
				Version: version,
				Option:  shown.(*ducks.ChoiceMade).Choice,
				At:      f.At(),
				AfterMs: intoRound(t.History, version),
			}
			t.round.Choices = append(t.round.Choices, choice)
			t.round.Ghost = e.Ghost
		}
	case *ducks.RoundOpened:
		t.dropRound("The start of the game cut this round short.")
		t.openedMs = f.Ms
		t.fullRound = t.pace.FullRounds
		t.breaks = ""
		t.round = &StoryRound{
			Round:    e.Round,
			Practice: e.Practice,
			Version:  version,
			Choices:  []Choice{},
			Verdict:  "The round has not closed.",
		}
	case *ducks.RoundClosed:
		t.closeRound(e, version, f.Ms)
	case *ducks.PaceSet:
		t.pace = e.Pace
	case *match.MatchPaused:
		t.pausedMs = f.Ms
	case *match.MatchResumed:
		t.breaks += fmt.Sprintf(" It was paused from %s to %s, and no choice is accepted in a pause.",
			seconds(t.pausedMs-t.openedMs), seconds(f.Ms-t.openedMs))
	case *match.TimersRestarted:
		t.breaks += fmt.Sprintf(" Its timer started again at %s, after an outage.", seconds(f.Ms-t.openedMs))
	case *match.MatchCreated:
		if t.keptSeat() {
			t.sitDown(version)
			t.note(version, name+" keeps a seat from the previous match.")
		}
	case *room.PlayerJoined:
		mine = t.arrive(e.Player, version)
	case *room.PlayerRejoined:
		mine = t.arrive(e.Player, version)
	case *room.PlayerRestored:
		mine = t.arrive(e.Player, version)
	case *room.PlayersRemoved:
		mine = slices.Contains(e.Players, me)
		if mine && !t.AfterEnd(version) {
			t.living = false
			removed := fmt.Sprintf("%s removed %s, who has no rank.", replay.Actor(e.By), name)
			left := e.By == room.ByPlayer || e.By == ""
			t.setFate(version, replay.Either(left, name+" left the game, and has no rank.", removed))
		}
	case *ducks.MatchFinished:
		t.dropRound("The game finished during this round, so it did not count.")
		switch {
		case t.living && e.Draw:
			t.setFate(version, name+" was still in at the finish, and "+replay.Either(e.Winner(t.Match()) == me, "won by the draw.", "the draw picked another winner."))
		case t.living && wonByRemoval(t.History):
			t.setFate(version, name+" was the last one left after a removal, and won.")
		case t.living:
			t.setFate(version, name+" was the last one standing, and won.")
		}
	case *match.MatchCancelled:
		t.dropRound("The game was cancelled during this round.")
		if t.living {
			t.setFate(version, name+" was still in when the game was cancelled.")
		}
	case *room.SeatMoved:
		mine = e.Player == me
	case *room.PlayerRenamed:
		mine = e.Player == me
	case *room.PeopleErased:
		mine = slices.Contains(e.Players, me)
	case *ducks.PrizeClaimed:
		mine = e.Player == me
	case *ducks.PrizeReleased:
		mine = e.Player == me
	case *ducks.PrizePassed:
		mine = e.From == me || e.To == me
	}
	if mine {
		t.note(version, t.Sentence(version))
	}
}

func (t *storyBuilder) note(version int64, sentence string) {
	t.story.Notes = append(t.story.Notes, replay.Note{Version: version, Sentence: sentence})
}

// keptSeat reports whether the player was in the room as the match opened.
func (t *storyBuilder) keptSeat() bool {
	m := t.Match()
	return slices.ContainsFunc(m.Room.Opening(m.ID).Roster, func(e room.Entrant) bool { return e.ID == t.story.PlayerID })
}

// arrive takes in that someone has come into the room, and reports whether it is the story's player.
func (t *storyBuilder) arrive(player string, version int64) bool {
	if player != t.story.PlayerID {
		return false
	}
	if !t.AfterEnd(version) {
		t.sitDown(version)
	}
	return true
}

func (t *storyBuilder) sitDown(version int64) {
	t.living = !t.AfterStart(version)
	t.setFate(version, t.story.Name+replay.Either(t.living, " is still in the game.", " joined after the start, and so is a ghost without a rank."))
}

func (t *storyBuilder) setFate(version int64, fate string) {
	t.story.Fate = fate
	t.story.FateVersion = version
}

func (t *storyBuilder) endRound() {
	if t.round != nil && (t.living || len(t.round.Choices) > 0) {
		t.story.Rounds = append(t.story.Rounds, *t.round)
	}
	t.round = nil
}

// dropRound ends a round that will never close, if one is open.
func (t *storyBuilder) dropRound(verdict string) {
	if t.round != nil {
		t.round.Verdict = verdict
	}
	t.endRound()
}

func (t *storyBuilder) closeRound(e *ducks.RoundClosed, version, ms int64) {
	r := t.round
	if r == nil {
		return
	}
	var last Choice
	if len(r.Choices) > 0 {
		last = r.Choices[len(r.Choices)-1]
	}
	option := cmp.Or(last.Option, ducks.Duck)
	r.Version = version
	r.Result = &e.Result
	r.Out = t.living && t.isAmongLosers(e)
	r.Timing = fmt.Sprintf("The round closed after %s, %s.%s", seconds(ms-t.openedMs),
		replay.Either(e.TimedOut == 0 && !t.fullRound, "as soon as every living player had chosen", "when its time was up"), t.breaks)
	why := "They had stopped choosing, and in this game idle players go out."
	r.Cause = e.Losing()[option]
	if e.IsOut(option) {
		why = t.say(fmt.Sprintf("ducks.why.%s-%s", option, r.Cause))
	}
	switch {
	case r.Out:
		r.Verdict = sentences("Out.", why)
	case !t.living && !r.Ghost:
		r.Verdict = "Removed before the round closed."
	case r.Ghost || r.Practice:
		r.Verdict = replay.Either(r.Cause != "", "Would have been out.", "Would have been safe.")
	default:
		r.Verdict = "Safe" + replay.When(e.Void, ": everyone was a duck") + "."
	}
	if r.Out {
		t.setFate(version, sentences(fmt.Sprintf("%s went out in round %d.", t.story.Name, r.Round), tellChoices(r.Choices), why, r.Timing))
	}
	t.endRound()
	t.living = t.living && !r.Out
}

func (t *storyBuilder) isAmongLosers(e *ducks.RoundClosed) bool {
	for _, seat := range e.Losers(t.Match()) {
		if seat.ID == t.story.PlayerID {
			return true
		}
	}
	return false
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

// tellChoices says what the server accepted from a player in one round.
func tellChoices(choices []Choice) string {
	n := len(choices)
	switch n {
	case 0:
		return "No choice was accepted before the round closed, and no choice is a duck."
	case 1:
		return fmt.Sprintf("The only choice that was accepted was %s, %s into the round.", choices[0].Option, choices[0].After())
	}
	var earlier []string
	for _, choice := range choices[:n-1] {
		earlier = append(earlier, string(choice.Option))
	}
	return fmt.Sprintf("They chose %s, but changed to %s %s into the round, and the last choice counts.",
		strings.Join(earlier, ", then "), choices[n-1].Option, choices[n-1].After())
}

func drawOf(game *ducks.Game, seat *match.Seat) *Draw {
	own, ranked := game.TieOf(seat)
	if !ranked {
		return nil
	}
	view := game.View(domain.Viewer{}, game.EndedAt).(ducks.View)
	draw := &Draw{
		Rank:  own.Rank,
		Of:    view.Ranked,
		Tied:  own.Tied,
		Place: own.Place,
		Seed:  view.DrawSeed,
		Lot:   ducks.Lot(view.DrawSeed, seat.ID),
		Alive: own.OutIn == 0,
		Idle:  own.Idle,
	}
	if own.Prize != nil {
		draw.Prize = *own.Prize
	}
	return draw
}
