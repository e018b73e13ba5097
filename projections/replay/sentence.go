package replay

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/prose"
	"parlor/domain/room"
)

// Sentence says in plain words what happened at a version, which must exist.
// It is written from the disclosed event alone, and so holds no secret.
func (h *History) Sentence(version int64) string {
	version = max(version, h.first)
	f := h.FactAt(version)
	shown, ok := h.present.Disclose(f.Event)
	if !ok {
		return cmp.Or(h.narrator.Withheld[f.Event.EventType()], "Something happens that is still secret.")
	}
	return h.tell(shown, version)
}

func (h *History) tell(e domain.Event, version int64) string {
	return cmp.Or(h.narrator.Sentence(h, e, version), h.tellMatch(e), h.tellPeople(e, version), tellEntry(e), tellSetup(e))
}

// Note is a sentence and the moment that it tells of.
type Note struct {
	Version  int64  `json:"version"`
	Sentence string `json:"sentence"`
}

// tellMatch tells the events that all matches share.
func (h *History) tellMatch(event domain.Event) string {
	switch e := event.(type) {
	case *match.MatchCreated:
		return fmt.Sprintf("“%s” is created%s.", h.Match().Title(), When(e.Previous != "", " as a rematch")+When(e.Trial, " for a visitor to try"))
	case *match.DetailsChanged:
		return Actor(e.By) + " changes the game’s name or intro."
	case *match.RollCalled:
		return Actor(e.By) + " calls the roll."
	case *match.PresenceNoted:
		return Either(e.By == room.ByPlayer, "", Actor(e.By)+" says that ") + h.Name(e.Player) + " is here."
	case *match.StartScheduled:
		if e.StartingTime.IsZero() {
			return Actor(e.By) + " clears the starting time."
		}
		return fmt.Sprintf("%s moves the start to %s.", Actor(e.By), Clock(e.StartingTime))
	case *match.StartAsked:
		return Actor(e.By) + " asks to start, and the game waits for more players."
	case *match.MatchStarted:
		return Either(e.By == "", "The game starts by itself.", Actor(e.By)+" starts the game.")
	case *match.MatchPaused:
		return Either(e.By == "", "The game pauses because nobody is playing.", Actor(e.By)+" pauses the game.")
	case *match.MatchResumed:
		return Actor(e.By) + " resumes the game."
	case *match.TimersRestarted:
		return "The server is back from an interruption, and the timer starts afresh."
	case *match.MatchCancelled:
		if e.Reason == match.TakenDown {
			return Actor(e.By) + " takes the room down."
		}
		if e.By != "" {
			return Actor(e.By) + " cancels the game."
		}
		return "The game is cancelled because " + Either(e.Reason == match.NobodyLeft, "nobody is left.", "it was abandoned.")
	case *room.RematchMade:
		return Actor(e.By) + " starts a rematch" + When(e.OnePrizeEach != nil && *e.OnePrizeEach, ", with one prize each") + "."
	case *room.ResultRecorded:
		return "The room’s table takes in a result."
	case *room.MatchesErased:
		if slices.Contains(e.Matches, h.Match().ID) {
			return Actor(e.By) + " erases the game’s names and texts."
		}
		return Actor(e.By) + " erases the room’s latest game, which closes the room."
	}
	return ""
}

// unnamed stands for someone who has neither a seat nor a name that may be shown.
const unnamed = "a player"

// Name is a player's name as it is now. A step of the room may be about someone without a seat.
func (h *History) Name(player string) string {
	m := h.Match()
	if seat := m.Seat(player); seat != nil {
		return seat.Name()
	}
	if p := m.Room.Person(player); p != nil && p.Name() != "" && !m.Erased() {
		return p.Name()
	}
	return unnamed
}

// Names lists a few players, and counts many.
func (h *History) Names(players []string) string {
	const most = 5
	if len(players) > most {
		return prose.Count(len(players), "player")
	}
	names := make([]string, len(players))
	for i, id := range players {
		names[i] = h.Name(id)
	}
	return List(names)
}

// Actor names whoever acted, capitalised to begin a sentence.
func Actor(by room.Role) string {
	switch by {
	case room.ByPlayer:
		return "A player"
	case room.ByModerator:
		return "A moderator"
	case room.ByStage:
		return "A stage hand"
	}
	return "The " + cmp.Or(string(by), "server")
}

// List joins items with commas and a last "and".
func List[T ~string](items []T) string {
	if len(items) == 0 {
		return "nobody"
	}
	text := string(items[0])
	for i, item := range items[1:] {
		text += Either(i == len(items)-2, " and ", ", ") + string(item)
	}
	return text
}

// Either picks one of two texts.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// When is a text if a condition holds, and otherwise empty.
func When(condition bool, text string) string { return Either(condition, text, "") }

// Clock writes a time for a sentence.
func Clock(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") }
