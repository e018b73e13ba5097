package democracy

import (
	"cmp"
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
	Say: func(s delivery.Story) (text, path string) { return sayDemocracy(s), "/" + democracy.Alias },
}

func sayDemocracy(s delivery.Story) string {
	switch e := s.Event.(type) {
	case *democracy.DayClosed:
		result := cmp.Or(string(e.Fight.Winner), "draw")
		if e.Fight.Votes.Total() == 0 {
			result = "empty"
		}
		return s.Say("chat.democracy.day."+result, "Day", e.Day.Number) + "\n" + s.Say("chat.democracy.standing",
			"Rock", e.Fight.Votes.Rock, "Paper", e.Fight.Votes.Paper, "Scissors", e.Fight.Votes.Scissors,
			"Team", e.Teams[0].Name, "Score", e.Teams[0].Score, "Rival", e.Teams[1].Name, "RivalScore", e.Teams[1].Score)
	case *democracy.SeasonWon:
		winner := e.Teams[0]
		if winner.ID != e.Winner {
			winner = e.Teams[1]
		}
		return s.Say("chat.democracy.won", "Team", winner.Name, "Season", e.Season)
	}
	view := s.View.(democracy.View)
	left := time.Duration(view.RemainingMs) * time.Millisecond
	if left < 45*time.Minute {
		return s.Say("chat.democracy.lastCall")
	}
	return s.Say("chat.democracy.closing", "Count", int(left.Round(time.Hour).Hours()))
}
