package undercover

import (
	"fmt"
	"html/template"
	"slices"

	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/http/internal/lobby/costume"
	"parlor/templates/locale"
)

// scene is a view arranged for drawing. It is made from the view
// alone, so a page cannot show more than its viewer's view does.
type scene struct {
	undercover.View
	// Table has the players in speaking order, and Ranking by their score.
	Table   group
	Ranking group
	// Speaking is nil where spoken clues go round without the phones.
	Speaking *scenePlayer
	Me       *scenePlayer
	// Step is the phase that is being played, or that a pause has stopped.
	Step match.Phase
	// ToSpeak have a clue to give before the vote, in their order.
	ToSpeak group
	// Guesser is Mr. White once he is voted out, and MrWhite is him at the end.
	Guesser *scenePlayer
	MrWhite *scenePlayer
	// Holder is who must have the one phone, and NextHolder has it after them.
	Holder     *scenePlayer
	NextHolder *scenePlayer
	// YetToVote and Hidden are who has not voted and, at the end, the undercovers.
	YetToVote group
	Hidden    group
	// Tallies are the counted ballots, newest first. News is the newest, until another ballot opens.
	Tallies []sceneTally
	News    *sceneTally
	// Leaver is the player whose leaving or removal ended the game.
	Leaver *scenePlayer
	// MyVote is the viewer's target in the open ballot.
	MyVote *scenePlayer
	// MySuspect is whom the viewer, who is out, has named during it.
	MySuspect *scenePlayer
	// waiting have a seat, and are not in the deal.
	waiting group
}

type scenePlayer struct {
	undercover.SeatView
	// Place is in the speaking order, from 1.
	Place     int
	Costume   costume.Costume
	Me        bool
	Speaking  bool
	Candidate bool
	Clues     []sceneClue
	// Target is their open vote, which only a judge sees.
	Target *scenePlayer
	// Caught and Wronged are whom they suspected once they were out, rightly and wrongly.
	Caught  group
	Wronged group
}

// group is some players.
type group []*scenePlayer

// dress gives everyone a costume that nobody else has.
func (g group) dress() {
	ids := make([]string, len(g))
	for i, p := range g {
		ids[i] = p.PlayerID
	}
	costumes := costume.Dress(ids)
	for _, p := range g {
		p.Costume = costumes[p.PlayerID]
	}
}

func (g group) where(keep func(*scenePlayer) bool) group {
	return slices.DeleteFunc(slices.Clone(g), func(p *scenePlayer) bool { return !keep(p) })
}

// Names lists them as a language does, each name isolated from the rest.
func (g group) Names(l *locale.Language) template.HTML {
	names := make([]string, len(g))
	for i, p := range g {
		names[i] = "<bdi>" + template.HTMLEscapeString(p.Name) + "</bdi>"
	}
	return template.HTML(l.List(names)) //nolint:gosec // The names are escaped.
}

type sceneClue struct {
	undercover.ClueView
	Round int
	Name  string
	bot   bool
}

type sceneTally struct {
	// Key tells a vote from all others in its room.
	Key   string
	Round int
	// Revote marks the second ballot of a round.
	Revote bool
	// Aloud marks a vote that was called on one phone, and has no Rows.
	Aloud bool
	Rows  []tallyRow
	// Tied says that a revote follows. Out is nil then, and if nobody went out.
	Tied bool
	Out  *scenePlayer
}

type tallyRow struct {
	Player *scenePlayer
	Voters group
	Leads  bool
}

func newScene(v undercover.View) scene {
	s := scene{View: v, Step: stepOf(v)}
	// Spoken clues go turn by turn only for the sake of a timer or a bot.
	needsTurns := !v.Settings.OnePhone && (v.Settings.TurnSeconds > 0 || v.Bots > 0)
	inTurns := !v.Settings.Spoken || needsTurns
	byID := map[string]*scenePlayer{}
	for i, seat := range v.Seats {
		place := slices.Index(v.Order, seat.PlayerID)
		if place < 0 {
			place = i // Before the deal they stand in order of joining.
		}
		p := &scenePlayer{
			SeatView:  seat,
			Place:     place + 1,
			Me:        v.You != nil && v.You.PlayerID == seat.PlayerID,
			Speaking:  inTurns && seat.PlayerID == v.Speaker,
			Candidate: slices.Contains(v.Candidates, seat.PlayerID),
		}
		byID[p.PlayerID] = p
		s.Table = append(s.Table, p)
	}
	for _, seat := range v.Waiting {
		s.waiting = append(s.waiting, &scenePlayer{SeatView: seat, Me: v.You != nil && v.You.PlayerID == seat.PlayerID})
	}
	slices.Concat(s.Table, s.waiting).dress()
	slices.SortFunc(s.Table, func(a, b *scenePlayer) int { return a.Place - b.Place })
	s.Ranking = slices.SortedStableFunc(slices.Values(s.Everyone()), func(a, b *scenePlayer) int { return b.Score - a.Score })
	s.Holder = byID[v.PassTo]
	s.NextHolder = byID[v.PassNext]
	s.Leaver = byID[v.EndedBy]
	if inTurns {
		s.Speaking = byID[v.Speaker]
	}
	if v.Speaker != "" {
		for _, id := range append([]string{v.Speaker}, v.Queue...) {
			s.ToSpeak = append(s.ToSpeak, byID[id])
		}
	}
	if v.Guess != nil {
		s.Guesser = byID[v.Guess.PlayerID]
	}
	if v.You != nil {
		s.Me = byID[v.You.PlayerID]
		s.MyVote = byID[v.You.Vote]
		s.MySuspect = byID[v.You.Suspect]
	}
	for _, p := range s.Table {
		p.Target = byID[p.Vote]
		p.sortSuspects(byID)
		if p.Alive && !p.Voted {
			s.YetToVote = append(s.YetToVote, p)
		}
		if v.Over() && p.Role == undercover.Undercover {
			s.Hidden = append(s.Hidden, p)
		} else if v.Over() && p.Role == undercover.White {
			s.MrWhite = p
		}
	}
	s.addRounds(byID)
	return s
}

func (p *scenePlayer) sortSuspects(byID map[string]*scenePlayer) {
	for _, id := range p.Suspects {
		if suspect := byID[id]; suspect.Role == undercover.Normal {
			p.Wronged = append(p.Wronged, suspect)
		} else {
			p.Caught = append(p.Caught, suspect)
		}
	}
}

func stepOf(v undercover.View) match.Phase {
	switch {
	case v.Phase != match.PhasePaused:
		return v.Phase
	case v.Speaker != "":
		return undercover.PhaseDescribing
	case v.Guess != nil && v.Guess.Result == "":
		return undercover.PhaseGuessing
	}
	return undercover.PhaseVoting
}

func (s *scene) addRounds(byID map[string]*scenePlayer) {
	for _, round := range s.Rounds {
		for _, clue := range round.Clues {
			p := byID[clue.PlayerID]
			p.Clues = append(p.Clues, sceneClue{ClueView: clue, Round: round.Round, Name: p.Name, bot: p.Bot})
		}
		for i := range round.Ballots {
			s.addTally(tallyOf(round, i, byID))
		}
		if round.Closed && len(round.Ballots) == 0 {
			s.addTally(sceneTally{Round: round.Round, Aloud: true, Out: byID[round.Out]})
		}
	}
	slices.Reverse(s.Tallies)
	if len(s.Tallies) > 0 && s.Step != undercover.PhaseVoting {
		s.News = &s.Tallies[0]
	}
}

func (s *scene) addTally(tally sceneTally) {
	tally.Key = fmt.Sprintf("%d-%d-%d-%t", s.Number, s.Deal, tally.Round, tally.Revote)
	s.Tallies = append(s.Tallies, tally)
}

func tallyOf(round undercover.RoundView, index int, byID map[string]*scenePlayer) sceneTally {
	ballot := round.Ballots[index]
	tally := sceneTally{Round: round.Round, Revote: index > 0, Tied: index == 0 && len(ballot.Leaders) > 1}
	if !tally.Tied {
		tally.Out = byID[round.Out]
	}
	for _, vote := range ballot.Votes {
		row := slices.IndexFunc(tally.Rows, func(r tallyRow) bool { return r.Player.PlayerID == vote.Target })
		if row < 0 {
			row = len(tally.Rows)
			tally.Rows = append(tally.Rows, tallyRow{
				Player: byID[vote.Target],
				Leads:  slices.Contains(ballot.Leaders, vote.Target),
			})
		}
		tally.Rows[row].Voters = append(tally.Rows[row].Voters, byID[vote.PlayerID])
	}
	slices.SortStableFunc(tally.Rows, func(a, b tallyRow) int { return len(b.Voters) - len(a.Voters) })
	return tally
}

// Arrivals are the rows whose votes the reveal draws one by one: the largest, in speaking order,
// which does not give the result away.
func (t sceneTally) Arrivals() []tallyRow {
	const most = 5
	rows := slices.Values(t.Rows[:min(most, len(t.Rows))])
	return slices.SortedFunc(rows, func(a, b tallyRow) int { return a.Player.Place - b.Player.Place })
}

// ArrivalMs is the time from one vote's arrival to the next, so that a large room waits no longer.
func (t sceneTally) ArrivalMs() int {
	const allMs = 1800
	const fewest = 5
	votes := 0
	for _, row := range t.Arrivals() {
		votes += len(row.Voters)
	}
	return allMs / max(fewest, votes)
}

// AwaySeats lists those who count as away, whether they were dealt in or not.
func (s scene) AwaySeats() group {
	return s.Everyone().where(func(p *scenePlayer) bool { return p.Away })
}

// Everyone lists all who have a seat: in play, out, late or away.
func (s scene) Everyone() group {
	return slices.Concat(s.Table, s.waiting).where(func(p *scenePlayer) bool { return !p.Removed })
}

// Joining lists those who play from the next game on.
func (s scene) Joining() group {
	return s.waiting.where(func(p *scenePlayer) bool { return !p.Away })
}

// SittingOut lists those who play again only once they are back.
func (s scene) SittingOut() group {
	return s.waiting.where(func(p *scenePlayer) bool { return p.Away })
}

// Untapped lists those who need a phone of their own, and have none.
func (s scene) Untapped() group {
	return s.Everyone().where(func(p *scenePlayer) bool { return p.Phoneless && !s.Settings.OnePhone })
}

// YetToTap lists those of them who hold up the deal.
func (s scene) YetToTap() group {
	return s.Untapped().where(func(p *scenePlayer) bool { return !p.Away })
}

// Tappers lists those who took their name from the one phone to their own.
func (s scene) Tappers() group {
	return s.Everyone().where(func(p *scenePlayer) bool { return p.Tapped })
}

// Suspecters lists those who named a suspect.
func (s scene) Suspecters() group {
	return s.Table.where(func(p *scenePlayer) bool { return len(p.Suspects) > 0 })
}

// Sleuths lists those who named one rightly.
func (s scene) Sleuths() group {
	return s.Table.where(func(p *scenePlayer) bool { return len(p.Caught) > 0 })
}

// Living lists those who are still in, in speaking order.
func (s scene) Living() group {
	return s.Table.where(func(p *scenePlayer) bool { return p.Alive })
}

// Timer is the full length of the running timer, in seconds.
func (s scene) Timer() int {
	if s.Settings.OnePhone {
		return 0
	}
	switch s.Phase {
	case undercover.PhaseVoting:
		return s.Settings.VoteSeconds
	case undercover.PhaseDescribing, undercover.PhaseGuessing:
		return s.Settings.TurnSeconds
	default:
		return 0
	}
}

// LastClue is a player's latest clue, or nil. A projector has room for no more.
func (p *scenePlayer) LastClue() *sceneClue {
	if len(p.Clues) == 0 {
		return nil
	}
	return &p.Clues[len(p.Clues)-1]
}
