package delivery

import (
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/webhook"
)

// announcers is this layer's table of games. A game that is played in matches
// needs an entry only to name its winners.
var announcers = []announcer{ducksAnnouncer, undercoverAnnouncer, democracyAnnouncer}

// announcer is what a game tells the world.
type announcer struct {
	kind string
	// types are those of the events that announce is given. It gives the message a type, or leaves it without.
	types    []string
	announce func(domain.Event, webhook.Message) webhook.Message
	// reminder is the message for what is open now, stale at its close. It has no type if nothing is.
	reminder func(domain.View) webhook.Message
	// say words a message for a chat, and returns the path that it links to.
	say func(story) (text, path string)
}

// story is what a message is worded from. View is public, and Event is nil in a reminder.
type story struct {
	Words
	Type  string
	Event domain.Event
	View  domain.View
	// Plain makes a person's text harmless in this chat.
	Plain func(string) string
}

const (
	matchStarted  = "match.started"
	matchFinished = "match.finished"
	// finishingType is what every game calls the event that finishes a match.
	finishingType = "MatchFinished"
	// startLife is how long a start is news.
	startLife = time.Hour
)

func announcerOf(kind string) announcer {
	for _, a := range announcers {
		if a.kind == kind {
			return a
		}
	}
	return forMatches(kind, func(story) string { return "" })
}

func followedTypes() []string {
	types := []string{new(room.MatchesErased).EventType()}
	for _, a := range announcers {
		types = append(types, a.types...)
	}
	return types
}

// forMatches announces a match's start and finish. Winners words the finish, or returns "" for plain words.
func forMatches(kind string, winners func(story) string) announcer {
	return announcer{
		kind:  kind,
		types: []string{new(match.MatchStarted).EventType(), finishingType},
		announce: func(event domain.Event, m webhook.Message) webhook.Message {
			if _, ok := event.(*match.MatchStarted); ok {
				m.Type, m.StaleAt = matchStarted, m.At.Add(startLife)
			} else if event.EventType() == finishingType {
				m.Type = matchFinished
			}
			return m
		},
		say: func(s story) (text, path string) {
			head := s.View.(match.View).Head()
			if s.Type == matchStarted {
				text = s.Say("chat.started", "Match", s.match(), "Count", head.Players)
			} else if text = winners(s); text == "" {
				text = s.Say("chat.finished", "Match", s.match())
			}
			return text, "/screen/" + head.ID
		},
	}
}

// match is the match's name.
func (s story) match() string { return s.Plain(s.View.(match.View).Head().Name) }
