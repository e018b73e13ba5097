package democracy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/projections/delivery"
)

const (
	// maxCallers keeps a post within the shortest chat's limit. The rest are counted.
	maxCallers = 15
	topSize    = 5
	barLength  = 10
)

// mentions is whom the post of a close names.
type mentions struct {
	// CalledIt voted for the winning shape, and are in the order in which they did.
	CalledIt []string `json:"calledIt"`
	More     int      `json:"more"`
	Top      []earner `json:"top"`
}

// earner has the points of all seasons. Equal points share a rank.
type earner struct {
	Rank     int    `json:"rank"`
	Username string `json:"username"`
	Points   int    `json:"points"`
}

func mention(event domain.Event, game domain.Aggregate, usernames map[string]string) any {
	closed, ok := event.(*democracy.DayClosed)
	if !ok {
		return nil
	}
	m := mentions{CalledIt: []string{}, Top: topEarners(game.(*democracy.Game).Roster(), usernames)}
	for _, ballot := range closed.Ballots {
		username := usernames[ballot.Account]
		if ballot.Shape != closed.Fight.Winner || username == "" {
			continue
		}
		if len(m.CalledIt) < maxCallers {
			m.CalledIt = append(m.CalledIt, username)
		} else {
			m.More++
		}
	}
	return m
}

func topEarners(roster []democracy.Colleague, usernames map[string]string) []earner {
	roster = slices.DeleteFunc(roster, func(c democracy.Colleague) bool { return c.Earned == 0 || usernames[c.Account] == "" })
	slices.SortFunc(roster, func(a, b democracy.Colleague) int {
		return cmp.Or(b.Earned-a.Earned, cmp.Compare(a.Account, b.Account))
	})
	top := []earner{}
	for _, member := range roster[:min(len(roster), topSize)] {
		rank := 1 + slices.IndexFunc(roster, func(c democracy.Colleague) bool { return c.Earned == member.Earned })
		top = append(top, earner{Rank: rank, Username: usernames[member.Account], Points: member.Earned})
	}
	return top
}

// sayClose is the daily post: the result and why, the race, and whom it may name.
func sayClose(s delivery.Story, e *democracy.DayClosed) string {
	lines := sayFight(s, e)
	lines = append(lines, s.Say("chat.democracy.race", "Target", e.Target))
	for _, team := range e.Teams {
		filled := min(barLength, barLength*team.Score/e.Target)
		bar := strings.Repeat("▰", filled) + strings.Repeat("▱", barLength-filled)
		lines = append(lines, bar+" "+s.Say("chat.democracy.score", "Team", team.Name, "Score", team.Score, "Target", e.Target))
	}
	if people, ok := s.People.(mentions); ok {
		lines = append(lines, sayPeople(s, people)...)
	}
	return strings.Join(lines, "\n")
}

func sayFight(s delivery.Story, e *democracy.DayClosed) []string {
	votes := e.Fight.Votes
	points := e.Fight.Points
	if votes.Total() == 0 {
		return []string{s.Say("chat.democracy.day.empty", "Day", e.Day.Number)}
	}
	story := TellFight(e.Fight)
	return []string{
		s.Say("chat.democracy.day."+cmp.Or(string(e.Fight.Winner), "draw"), "Day", e.Day.Number),
		s.Say("chat.democracy.votes", "Rock", votes.Rock, "Paper", votes.Paper, "Scissors", votes.Scissors),
		s.Say("chat.democracy.why", "Why", s.Say(story.Why), "Headline", s.Say(story.Headline)),
		s.Say("democracy.data.paid", "Rock", points.Rock, "Paper", points.Paper, "Scissors", points.Scissors),
	}
}

func sayPeople(s delivery.Story, people mentions) (lines []string) {
	var callers []string
	for _, username := range people.CalledIt {
		callers = append(callers, s.Plain(username))
	}
	if people.More > 0 {
		callers = append(callers, s.Say("democracy.more", "Count", people.More))
	}
	if callers != nil {
		lines = append(lines, "🎯 "+s.Say("democracy.fight.calledIt"), "· "+strings.Join(callers, " · "))
	}
	if len(people.Top) > 0 {
		lines = append(lines, "🏅 "+s.Say("democracy.board.earners"))
	}
	for _, e := range people.Top {
		// Markdown would renumber a list in which two share a rank.
		lines = append(lines, fmt.Sprintf("%d · %s · %s", e.Rank, s.Plain(e.Username), s.Say("democracy.points", "Count", e.Points)))
	}
	return lines
}
