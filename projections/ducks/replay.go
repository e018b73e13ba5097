package ducks

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/prose"
	"parlor/projections/replay"
)

var narrator = replay.Narrator{
	Kind:      ducks.Kind,
	Sentence:  tell,
	Landmark:  landmark,
	Automatic: automatic,
	Moves:     []domain.Event{new(ducks.ChoiceMade)},
	LateJoin:  ", as a ghost",
	Encode:    encode,
	Screen: func(game domain.Aggregate, at time.Time) domain.View {
		// Ask as the admin, because an erasure wipes the projector's token.
		v := game.View(domain.Viewer{Admin: true}, at).(ducks.View)
		v.Host = nil
		v.Code = ""
		return v
	},
}

func automatic(event domain.Event) bool {
	switch e := event.(type) {
	case *ducks.DrawSealed, *ducks.SecretsCarried, *ducks.RoundClosed, *ducks.PracticeEnded:
		return true
	case *ducks.PaceSet:
		return e.By == ""
	case *ducks.PrizesOffered:
		return e.By == ""
	case *ducks.ArrivalsShown:
		return e.By == ""
	case *ducks.RoundOpened:
		return e.By == ""
	case *ducks.MatchFinished:
		return e.By == ""
	}
	return false
}

func landmark(event domain.Event) string {
	switch e := event.(type) {
	case *ducks.RoundOpened:
		return prose.Capital(roundName(e.Round, e.Practice))
	case *ducks.RoundClosed:
		return prose.Capital(roundName(e.Round, e.Practice)) + " result"
	}
	return ""
}

func tell(h *replay.History, event domain.Event, version int64) string {
	switch e := event.(type) {
	case *ducks.DrawSealed:
		return "The draw that breaks ties is sealed" + replay.When(e.Seed == "", ", and its seed stays secret until the finish") + "."
	case *ducks.PaceSet:
		return fmt.Sprintf("%s rounds of %s%s, with %s for results.%s", replay.Either(e.By == "", "The game has", replay.Actor(e.By)+" sets"),
			prose.Count(e.RoundSeconds, "second"), replay.When(e.FullRounds, " that never end early"), prose.Count(e.ResultSeconds, "second"), tellOptions(e.Pace))
	case *ducks.PrizesOffered:
		return fmt.Sprintf("%s offers %s.", replay.Either(e.By == "", "The game", replay.Actor(e.By)), prose.Count(len(e.Prizes), "prize"))
	case *ducks.SecretsCarried:
		return "The keys that nobody has won are kept for the host to offer again."
	case *ducks.RoundOpened:
		shortened := replay.When(e.Seconds > 0, ", shortened to "+prose.Count(e.Seconds, "second")+" to fit the time slot")
		if e.By != "" && !e.Practice {
			return fmt.Sprintf("%s opens round %d%s.", replay.Actor(e.By), e.Round, shortened)
		}
		return prose.Capital(roundName(e.Round, e.Practice)) + " opens" + shortened + "."
	case *ducks.ArrivalsShown:
		return replay.Either(e.By == "", "The game", replay.Actor(e.By)) + replay.Either(e.Names, " shows", " hides") + " the names of arrivals on the projector."
	case *ducks.ChoiceMade:
		who := h.Name(e.Player) + replay.When(e.Ghost, ", a ghost,")
		after := seconds(intoRound(h, version))
		if e.Choice == "" {
			return fmt.Sprintf("%s chooses %s into round %d, and the choice stays secret until it closes.", who, after, e.Round)
		}
		return fmt.Sprintf("%s chooses %s, %s into round %d.", who, e.Choice, after, e.Round)
	case *ducks.RoundClosed:
		return fmt.Sprintf("%s closes with %s: %s.", prose.Capital(roundName(e.Round, e.Practice)), tellCounts(e.Result), tellLosers(h, e))
	case *ducks.PracticeEnded:
		return "Practice is over, and everyone is back in the lobby."
	case *ducks.MatchFinished:
		winner := h.Name(e.Winner(h.Match()))
		if e.Abandoned {
			return "Nobody has played for a day, and the draw among the living makes " + winner + " the winner."
		}
		if e.Draw {
			return replay.Either(e.By == "", "The time slot runs out", replay.Actor(e.By)+" finishes the game") + ", and the draw among the living makes " + winner + " the winner."
		}
		if wonByRemoval(h) {
			return winner + " is the last one left after a removal, and wins."
		}
		return winner + " is the last one standing, and wins."
	case *ducks.PrizeClaimed:
		return fmt.Sprintf("%s claims %s.", h.Name(e.Player), prize(h, e.Prize))
	case *ducks.PrizeReleased:
		return fmt.Sprintf("%s releases %s to %s.", replay.Actor(e.By), prize(h, e.Prize), h.Name(e.Player))
	case *ducks.PrizePassed:
		return fmt.Sprintf("%s passes %s from %s to %s.", replay.Actor(e.By), prize(h, e.Prize), h.Name(e.From), h.Name(e.To))
	}
	return ""
}

func wonByRemoval(h *replay.History) bool { return h.Now().(ducks.View).DecidedBy == ducks.ByRemoval }

func tellOptions(p ducks.Pace) string {
	return replay.When(p.FinishWithinSeconds > 0, " It ends within "+prose.Count(p.FinishWithinSeconds, "second")+" of its start.") +
		replay.When(p.IdleRoundsOut > 0, " Whoever does not choose for "+prose.Count(p.IdleRoundsOut, "round")+" is out.") +
		replay.When(p.CueRounds, " Each round waits for its cue.")
}

func roundName(round int, practice bool) string {
	return fmt.Sprintf("%sround %d", replay.When(practice, "practice "), round)
}

// intoRound is how many milliseconds a choice came after the opening of its
// round, which is the last landmark before it.
func intoRound(h *replay.History, version int64) int64 {
	next := sort.Search(len(h.Landmarks()), func(i int) bool { return h.Landmarks()[i].Version > version })
	return h.FactAt(version).Ms - h.FactAt(h.Landmarks()[next-1].Version).Ms
}

// seconds rounds down, so that a choice just in time never reads as too late.
func seconds(ms int64) string { return fmt.Sprintf("%d.%d s", max(0, ms)/1000, max(0, ms)%1000/100) }

func tellCounts(r ducks.Result) string {
	c := r.Counts
	return fmt.Sprintf("%s rock, %s paper, %s scissors and %s%s", prose.Number(c.Rock), prose.Number(c.Paper), prose.Number(c.Scissors),
		prose.Count(c.Duck, "duck"), replay.When(r.TimedOut > 0, " ("+prose.Number(r.TimedOut)+" by not choosing)"))
}

func tellLosers(h *replay.History, e *ducks.RoundClosed) string {
	losers := replay.List(e.Out) + replay.Either(len(e.Out) == 1, " loses", " lose")
	switch {
	case e.IdleOut > 0:
		losers = replay.When(len(e.Out) > 0, losers+", and ") + prose.Count(e.IdleOut, "player") + replay.Either(e.IdleOut == 1, " has", " have") + " stopped choosing"
	case e.Void:
		return "everyone is a duck, so the round is void"
	case len(e.Out) == 0:
		return "nobody is out"
	case e.Practice:
		return losers + ", but nobody is out in practice"
	}
	if e.EliminatedSeats != nil {
		return losers + ", so " + prose.Count(e.LoserCount(), "player") + " are out"
	}
	return losers + ", so " + h.Names(e.Eliminated) + replay.Either(len(e.Eliminated) == 1, " is out", " are out")
}

func prize(h *replay.History, rank int) string {
	prizes := h.Present().(*ducks.Game).Prizes()
	if i := slices.IndexFunc(prizes, func(p ducks.PrizeView) bool { return p.Rank == rank }); i >= 0 {
		return "the prize “" + prizes[i].Name + "”"
	}
	return "a prize"
}

// encode puts each prize's name beside its rank, where the vault keeps them in one flat list.
func encode(event domain.Event) (json.RawMessage, error) {
	e, ok := event.(*ducks.PrizesOffered)
	if !ok {
		return replay.EncodeEvent(event)
	}
	type prize struct {
		Rank int    `json:"rank"`
		Name string `json:"name,omitempty"`
	}
	prizes := make([]prize, len(e.Prizes))
	for i, p := range e.Prizes {
		prizes[i] = prize{Rank: p.Rank, Name: p.Name}
	}
	return json.Marshal(struct {
		Prizes []prize `json:"prizes"`
		By     string  `json:"by,omitempty"`
	}{prizes, string(e.By)})
}

// Survivors is a point on the survival curve of a match of Ducks.
type Survivors struct {
	// Round is 0 at the start.
	Round   int   `json:"round"`
	Version int64 `json:"version"`
	Alive   int   `json:"alive"`
}

// Survival is how many were alive in the first round that counted, and after
// each one. It is empty until that round has closed.
func Survival(h *replay.History) []Survivors {
	var curve []Survivors
	for i, l := range h.Landmarks() {
		closed, ok := h.FactAt(l.Version).Event.(*ducks.RoundClosed)
		if !ok || closed.Practice {
			continue
		}
		if curve == nil {
			curve = append(curve, Survivors{Version: h.Landmarks()[i-1].Version, Alive: closed.Counts.Total()})
		}
		curve = append(curve, Survivors{
			Round:   closed.Round,
			Version: l.Version,
			Alive:   closed.Counts.Total() - closed.LoserCount(),
		})
	}
	return curve
}
