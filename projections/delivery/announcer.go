package delivery

import (
	"cmp"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/webhook"
)

// Announcer is what a game tells the world. A game that is played in matches needs
// one only to name its winners.
type Announcer struct {
	Kind string
	// Types are those of the events that Announce is given. It gives the message a type, or leaves it without.
	Types    []string
	Announce func(domain.Event, webhook.Message) webhook.Message
	// Reminder is the message for what is open now, stale at its close. It has no type if nothing is.
	Reminder func(domain.View) webhook.Message
	// Mention, if set, says whom a message names where its webhook allows names, or returns nil. The game is
	// as the event left it. The map has each account's username now, and lacks those that are deleted.
	Mention func(event domain.Event, game domain.Aggregate, usernames map[string]string) any
	// Awards, if set, returns who has won the prizes of a game as an event left it, or nil.
	Awards func(domain.Aggregate) any
	// Say words a message for a chat, and returns the path that it links to.
	Say func(Story) (text, path string)
}

// Story is what a message is worded from. View is public, and Event is nil in a reminder.
type Story struct {
	Words
	Type  string
	Event domain.Event
	View  domain.View
	// People is what the announcer's Mention returned, if it was asked.
	People any
	// Awards is what the announcer's Awards returned.
	Awards any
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

func (c *Courier) announcerOf(kind string) Announcer {
	for _, a := range c.Announcers {
		if a.Kind == kind {
			return a
		}
	}
	return ForMatches(kind, func(Story) string { return "" })
}

func (c *Courier) followedTypes() []string {
	types := []string{new(room.MatchesErased).EventType(), new(room.AccessReset).EventType()}
	for _, a := range c.Announcers {
		types = append(types, a.Types...)
	}
	return types
}

// ForMatches announces a match's start and finish. Winners words the finish, or returns "" for plain words.
func ForMatches(kind string, winners func(Story) string) Announcer {
	return Announcer{
		Kind:  kind,
		Types: []string{new(match.MatchStarted).EventType(), finishingType},
		Announce: func(event domain.Event, m webhook.Message) webhook.Message {
			if _, ok := event.(*match.MatchStarted); ok {
				m.Type = matchStarted
				m.StaleAt = m.At.Add(startLife)
			} else if event.EventType() == finishingType {
				m.Type = matchFinished
			}
			return m
		},
		Say: func(s Story) (text, path string) {
			head := s.View.(match.View).Head()
			path = "/screen/" + head.ID
			if s.Type == matchStarted {
				return s.Say("chat.started", "Match", s.Match(), "Count", head.Players), path
			}
			return cmp.Or(winners(s), s.Say("chat.finished", "Match", s.Match())), path
		},
	}
}

// Match is the match's name.
func (s Story) Match() string { return s.Plain(s.View.(match.View).Head().Name) }
