package ducks

import (
	"strings"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/projections/delivery"
)

// namesPerLine keeps lines short, because a chat that takes only so much is sent whole lines.
const namesPerLine = 10

func newAnnouncer() delivery.Announcer {
	announcer := delivery.ForMatches(ducks.Kind.Name, announceFinish)
	announcer.Awards = func(game domain.Aggregate) any {
		awards := game.(*ducks.Game).Awards()
		if len(awards.PrizeWinners) == 0 {
			return nil
		}
		return awards
	}
	return announcer
}

func announceFinish(s delivery.Story) string {
	v := s.View.(ducks.View)
	if v.Winner == nil {
		return ""
	}
	lines := []string{announceWinner(s, v)}
	if awards, ok := s.Awards.(ducks.Awards); ok {
		lines = append(lines, announceAwards(s, awards)...)
	}
	return strings.Join(lines, "\n")
}

func announceWinner(s delivery.Story, v ducks.View) string {
	name := s.Plain(v.Winner.Name)
	finished := s.Say("chat.finished", "Match", s.Match())
	switch v.DecidedBy {
	case ducks.ByDraw:
		return finished + " " + s.Say("ducks.phone.winsDraw", "Name", name)
	case ducks.ByRemoval:
		return finished + " " + s.Say("ducks.phone.wins", "Name", name) + " " + s.Say("ducks.byRemoval")
	default:
		return s.Say("chat.ducks.won", "Match", s.Match(), "Name", name)
	}
}

// announceAwards has a line for each prize, which runs on into further lines if it has many winners.
func announceAwards(s delivery.Story, awards ducks.Awards) []string {
	var lines []string
	prize := 0
	inLine := 0
	for _, winner := range awards.PrizeWinners {
		name := s.Plain(winner.Name)
		switch {
		case winner.PrizeRank != prize:
			lines = append(lines, "🏆 "+s.Plain(winner.Prize)+": "+name)
			prize = winner.PrizeRank
			inLine = 1
		case inLine == namesPerLine:
			lines = append(lines, "· "+name)
			inLine = 1
		default:
			lines[len(lines)-1] += " · " + name
			inLine++
		}
	}
	if awards.UnnamedWinners > 0 {
		lines = append(lines, s.Say("ducks.moreWinners", "Number", awards.UnnamedWinners))
	}
	return lines
}
