package replay

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/prose"
)

var ducksNarrator = narrator{
	game:     ducks.Kind.Name,
	sentence: (*History).tellDucks,
	landmark: ducksLandmark,
	lateJoin: ", as a ghost",
	encode:   encodeDucks,
	screen: func(game domain.Aggregate, at time.Time) domain.View {
		// Ask as the admin, because an erasure wipes the projector's token.
		v := game.View(domain.Viewer{Admin: true}, at).(ducks.View)
		v.Host, v.Code = nil, ""
		return v
	},
}

func ducksLandmark(event domain.Event) string {
	switch e := event.(type) {
	case *ducks.RoundOpened:
		return prose.Capital(roundName(e.Round, e.Practice))
	case *ducks.RoundClosed:
		return prose.Capital(roundName(e.Round, e.Practice)) + " result"
	}
	return ""
}

func (h *History) tellDucks(event domain.Event, version int64) string {
	switch e := event.(type) {
	case *ducks.DrawSealed:
		return "The draw that breaks ties is sealed" + when(e.Seed == "", ", and its seed stays secret until the finish") + "."
	case *ducks.PaceSet:
		return fmt.Sprintf("%s rounds of %s%s, with %s for results.%s", either(e.By == "", "The game has", actor(e.By)+" sets"),
			prose.Count(e.RoundSeconds, "second"), when(e.FullRounds, " that never end early"), prose.Count(e.ResultSeconds, "second"), tellOptions(e.Pace))
	case *ducks.PrizesOffered:
		return fmt.Sprintf("%s offers %s.", either(e.By == "", "The game", actor(e.By)), prose.Count(len(e.Prizes), "prize"))
	case *ducks.RoundOpened:
		shortened := when(e.Seconds > 0, ", shortened to "+prose.Count(e.Seconds, "second")+" to fit the time slot")
		if e.By != "" && !e.Practice {
			return fmt.Sprintf("%s opens round %d%s.", actor(e.By), e.Round, shortened)
		}
		return prose.Capital(roundName(e.Round, e.Practice)) + " opens" + shortened + "."
	case *ducks.ArrivalsShown:
		return either(e.By == "", "The game", actor(e.By)) + either(e.Names, " shows", " hides") + " the names of arrivals on the projector."
	case *ducks.ChoiceMade:
		who, after := h.name(e.Player)+when(e.Ghost, ", a ghost,"), seconds(h.intoRound(version))
		if e.Choice == "" {
			return fmt.Sprintf("%s chooses %s into round %d, and the choice stays secret until it closes.", who, after, e.Round)
		}
		return fmt.Sprintf("%s chooses %s, %s into round %d.", who, e.Choice, after, e.Round)
	case *ducks.RoundClosed:
		return fmt.Sprintf("%s closes with %s: %s.", prose.Capital(roundName(e.Round, e.Practice)), tellCounts(e.Result), h.tellLosers(e))
	case *ducks.PracticeEnded:
		return "Practice is over, and everyone is back in the lobby."
	case *ducks.MatchFinished:
		winner := h.names(e.Ranking[:min(1, len(e.Ranking))])
		if e.Draw {
			return either(e.By == "", "The time slot runs out", actor(e.By)+" finishes the game") + ", and the draw among the living makes " + winner + " the winner."
		}
		return winner + " is the last one standing, and wins."
	case *ducks.PrizeClaimed:
		return fmt.Sprintf("%s claims %s.", h.name(e.Player), h.prize(e.Prize))
	case *ducks.PrizePassed:
		return fmt.Sprintf("%s passes %s from %s to %s.", actor(e.By), h.prize(e.Prize), h.name(e.From), h.name(e.To))
	}
	return ""
}

func tellOptions(p ducks.Pace) string {
	return when(p.FinishWithinSeconds > 0, " It ends within "+prose.Count(p.FinishWithinSeconds, "second")+" of its start.") +
		when(p.IdleRoundsOut > 0, " Whoever does not choose for "+prose.Count(p.IdleRoundsOut, "round")+" is out.") +
		when(p.CueRounds, " Each round waits for its cue.")
}

func roundName(round int, practice bool) string {
	return fmt.Sprintf("%sround %d", when(practice, "practice "), round)
}

// intoRound is how many milliseconds a choice came after the opening of its
// round, which is the last landmark before it.
func (h *History) intoRound(version int64) int64 {
	next := sort.Search(len(h.landmarks), func(i int) bool { return h.landmarks[i].Version > version })
	return h.factAt(version).ms - h.factAt(h.landmarks[next-1].Version).ms
}

// seconds rounds down, so that a choice just in time never reads as too late.
func seconds(ms int64) string { return fmt.Sprintf("%d.%d s", max(0, ms)/1000, max(0, ms)%1000/100) }

func tellCounts(r ducks.Result) string {
	c := r.Counts
	return fmt.Sprintf("%s rock, %s paper, %s scissors and %s%s", prose.Number(c.Rock), prose.Number(c.Paper), prose.Number(c.Scissors),
		prose.Count(c.Duck, "duck"), when(r.TimedOut > 0, " ("+prose.Number(r.TimedOut)+" by not choosing)"))
}

func (h *History) tellLosers(e *ducks.RoundClosed) string {
	losers := list(e.Out) + either(len(e.Out) == 1, " loses", " lose")
	switch {
	case e.IdleOut > 0:
		losers = when(len(e.Out) > 0, losers+", and ") + prose.Count(e.IdleOut, "player") + either(e.IdleOut == 1, " has", " have") + " stopped choosing"
	case e.Void:
		return "everyone is a duck, so the round is void"
	case len(e.Out) == 0:
		return "nobody is out"
	case e.Practice:
		return losers + ", but nobody is out in practice"
	}
	return losers + ", so " + h.names(e.Eliminated) + either(len(e.Eliminated) == 1, " is out", " are out")
}

func (h *History) prize(rank int) string {
	prizes := h.present.(*ducks.Game).Prizes()
	if i := slices.IndexFunc(prizes, func(p ducks.PrizeView) bool { return p.Rank == rank }); i >= 0 {
		return "the prize “" + prizes[i].Name + "”"
	}
	return "a prize"
}

// encodeDucks puts each prize's name beside its rank, where the vault keeps them in one flat list.
func encodeDucks(event domain.Event) (json.RawMessage, error) {
	e, ok := event.(*ducks.PrizesOffered)
	if !ok {
		return encodeEvent(event)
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
func (h *History) Survival() []Survivors {
	var curve []Survivors
	for i, l := range h.landmarks {
		closed, ok := h.factAt(l.Version).event.(*ducks.RoundClosed)
		if !ok || closed.Practice {
			continue
		}
		if curve == nil {
			curve = append(curve, Survivors{Version: h.landmarks[i-1].Version, Alive: closed.Counts.Total()})
		}
		curve = append(curve, Survivors{Round: closed.Round, Version: l.Version, Alive: closed.Counts.Total() - len(closed.Eliminated)})
	}
	return curve
}
