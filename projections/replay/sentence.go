package replay

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/prose"
	"parlor/domain/room"
)

// Sentence says in plain words what happened at a version, which must exist.
// It is written from the disclosed event alone, and so holds no secret.
func (h *History) Sentence(version int64) string {
	f := h.facts[version-1]
	shown, ok := h.present.Disclose(f.event)
	if !ok {
		return cmp.Or(h.narrator.withheld[f.event.EventType()], "Something happens that is still secret.")
	}
	return h.tell(shown, version)
}

func (h *History) tell(e domain.Event, version int64) string {
	return cmp.Or(h.narrator.sentence(h, e, version), h.tellEntry(e), h.tellMatch(e), tellSetup(e))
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
		return fmt.Sprintf("“%s” is created%s.", h.Match().Title(), when(e.Previous != "", " as a rematch"))
	case *room.LinkMade:
		uses := either(e.Uses == 0, "any number of players", prose.Count(e.Uses, "player"))
		if e.By == "" {
			return fmt.Sprintf("A link for %s comes over from the previous match.", uses)
		}
		return fmt.Sprintf("%s makes a link for %s.", actor(e.By), uses)
	case *room.LinkRevoked:
		return actor(e.By) + " revokes a link."
	case *room.PlayerJoined:
		return h.tellJoin(e)
	case *room.SeatMoved:
		return h.name(e.Player) + " moves to another browser with a recovery code."
	case *room.PlayerRenamed:
		if e.By == room.ByPlayer {
			return h.name(e.Player) + " changes their own name."
		}
		return fmt.Sprintf("%s renames the player who is now %s.", actor(e.By), h.name(e.Player))
	case *room.PlayersRemoved:
		if e.By == room.ByPlayer {
			return h.names(e.Players) + " leaves the game."
		}
		return fmt.Sprintf("%s removes %s.", actor(e.By), h.names(e.Players))
	case *room.LobbyLocked:
		return actor(e.By) + either(e.Locked, " locks the game, so nobody can join.", " unlocks the game.")
	case *room.NamesRuled:
		denied := strings.Count(e.DenyList, "\n") + 1
		return actor(e.By) + either(e.Generated, " gives out generated names only.",
			" lets players pick their names"+when(e.DenyList != "", ", with "+prose.Count(denied, "word")+" denied")+"."+
				when(e.Clean, " Offensive names are refused."))
	case *room.TokenRotated:
		return actor(e.By) + " replaces the host’s token."
	case *match.StartScheduled:
		if e.StartingTime.IsZero() {
			return actor(e.By) + " clears the starting time."
		}
		return fmt.Sprintf("%s moves the start to %s.", actor(e.By), clock(e.StartingTime))
	case *match.StartAsked:
		return actor(e.By) + " asks to start, and the game waits for more players."
	case *match.MatchStarted:
		return either(e.By == "", "The game starts by itself.", actor(e.By)+" starts the game.")
	case *match.MatchPaused:
		return either(e.By == "", "The game pauses because nobody is playing.", actor(e.By)+" pauses the game.")
	case *match.MatchResumed:
		return actor(e.By) + " resumes the game."
	case *match.TimersRestarted:
		return "The server is back from an interruption, and the timer starts afresh."
	case *match.MatchCancelled:
		if e.By != "" {
			return actor(e.By) + " cancels the game."
		}
		return "The game is cancelled because " + either(e.Reason == match.NobodyLeft, "nobody is left.", "it was abandoned.")
	case *room.RematchMade:
		return actor(e.By) + " starts a rematch."
	case *match.TextsErased:
		return actor(e.By) + either(e.Player == "", " erases the game’s names and texts.", " erases the name and texts of "+h.name(e.Player)+".")
	}
	return ""
}

func (h *History) tellJoin(e *room.PlayerJoined) string {
	seat, name := h.Match().Seat(e.Player), h.name(e.Player)
	switch {
	case e.RestoredBy != "":
		return fmt.Sprintf("%s gives %s their seat back.", actor(e.RestoredBy), name)
	case e.Carried:
		return name + " keeps a seat from the previous match."
	case e.Bot:
		return name + ", a bot, is given a seat."
	case seat != nil && seat.Late:
		return name + " joins after the start" + h.narrator.lateJoin + "."
	}
	return name + " joins."
}

// name is a player's name as it is now.
func (h *History) name(player string) string {
	if seat := h.Match().Seat(player); seat != nil {
		return seat.Name()
	}
	return "a player"
}

// names lists a few players, and counts many.
func (h *History) names(players []string) string {
	const most = 5
	if len(players) > most {
		return prose.Count(len(players), "player")
	}
	names := make([]string, len(players))
	for i, id := range players {
		names[i] = h.name(id)
	}
	return list(names)
}

// actor names whoever acted, capitalised to begin a sentence.
func actor(by room.Role) string {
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

func list[T ~string](items []T) string {
	if len(items) == 0 {
		return "nobody"
	}
	text := string(items[0])
	for i, item := range items[1:] {
		text += either(i == len(items)-2, " and ", ", ") + string(item)
	}
	return text
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func when(condition bool, text string) string { return either(condition, text, "") }

func clock(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") }
