package democracy

import (
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/webhook"
	"parlor/projections/delivery"
)

// Keys follow from the day and the season, so that a day which a restored backup closes again keeps its id.
var announcer = delivery.Announcer{
	Kind:  democracy.Kind.Name,
	Types: []string{new(democracy.DayClosed).EventType(), new(democracy.SeasonWon).EventType()},
	Announce: func(event domain.Event, m webhook.Message) webhook.Message {
		switch e := event.(type) {
		case *democracy.DayClosed:
			if e.Day.EndsAt.Before(m.At) {
				m.StaleAt = e.Day.EndsAt.Add(webhook.Life)
			}
			if !e.Day.Missed {
				m.Type = "day.closed"
				m.Key = fmt.Sprint("closed-", e.Day.Number)
			}
		case *democracy.SeasonWon:
			m.Type = "season.won"
			m.Key = fmt.Sprint("won-", e.Season)
		}
		return m
	},
	Reminder: func(view domain.View) webhook.Message {
		v := view.(democracy.View)
		if v.Weekend() {
			return webhook.Message{}
		}
		return webhook.Message{Type: "day.closing", Key: fmt.Sprint("closing-", v.Day), StaleAt: v.EndsAt}
	},
	Mention: mention,
	Say:     func(s delivery.Story) (text, path string) { return sayDemocracy(s), "/" + democracy.Alias },
}

func sayDemocracy(s delivery.Story) string {
	switch e := s.Event.(type) {
	case *democracy.DayClosed:
		return sayClose(s, e)
	case *democracy.SeasonWon:
		return s.Say("chat.democracy.won", "Team", e.Winners().Name, "Season", e.Season)
	}
	view := s.View.(democracy.View)
	left := time.Duration(view.RemainingMs) * time.Millisecond
	if left < 45*time.Minute {
		return s.Say("chat.democracy.lastCall")
	}
	return s.Say("chat.democracy.closing", "Count", int(left.Round(time.Hour).Hours()))
}
