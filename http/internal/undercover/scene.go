package undercover

import (
	"cmp"
	"slices"

	"parlor/domain/undercover"
)

// scene is a view arranged for drawing. It is made from the view
// alone, so a page cannot show more than its viewer's view does.
type scene struct {
	undercover.View
	// Table has the players in speaking order, and Ranking by their score.
	Table, Ranking []*scenePlayer
	Speaking, Me   *scenePlayer
	// YetToVote and Hidden are who has not voted and, at the end, the undercovers.
	YetToVote, Hidden []*scenePlayer
	// Tallies are the counted ballots, newest first. News is the newest, while it is news.
	Tallies []sceneTally
	News    *sceneTally
	// MyVote is the viewer's target in the open ballot.
	MyVote *scenePlayer
}

type scenePlayer struct {
	undercover.SeatView
	// Place is in the speaking order, from 1. Tint picks the player's colour.
	Place, Tint             int
	Me, Speaking, Candidate bool
	Clues                   []sceneClue
	// Target is their open vote, which only a judge sees.
	Target *scenePlayer
}

type sceneClue struct {
	undercover.ClueView
	Round int
	Name  string
}

type sceneTally struct {
	Round, Turn int
	Revote      bool
	Rows        []tallyRow
	// Tied says that a revote follows. Out is nil then, and if nobody went out.
	Tied bool
	Out  *scenePlayer
}

type tallyRow struct {
	Player *scenePlayer
	Voters []*scenePlayer
	Leads  bool
}

func newScene(v undercover.View) scene {
	const tints = 5
	s := scene{View: v}
	byID := map[string]*scenePlayer{}
	for i, seat := range v.Seats {
		p := &scenePlayer{
			SeatView: seat, Tint: i % tints, Place: cmp.Or(slices.Index(v.Order, seat.PlayerID)+1, i+1),
			Me: v.You != nil && v.You.PlayerID == seat.PlayerID, Speaking: seat.PlayerID == v.Speaker,
			Candidate: slices.Contains(v.Candidates, seat.PlayerID),
		}
		byID[p.PlayerID], s.Table = p, append(s.Table, p)
	}
	slices.SortFunc(s.Table, func(a, b *scenePlayer) int { return a.Place - b.Place })
	s.Ranking = slices.SortedStableFunc(slices.Values(s.Table), func(a, b *scenePlayer) int { return b.Score - a.Score })
	s.Speaking = byID[v.Speaker]
	if v.You != nil {
		s.Me, s.MyVote = byID[v.You.PlayerID], byID[v.You.Vote]
	}
	for _, p := range s.Table {
		if p.Target = byID[p.Vote]; p.Alive && !p.Voted {
			s.YetToVote = append(s.YetToVote, p)
		}
		if v.Over() && p.Role == undercover.Undercover {
			s.Hidden = append(s.Hidden, p)
		}
	}
	for _, round := range v.Rounds {
		for _, clue := range round.Clues {
			p := byID[clue.PlayerID]
			p.Clues = append(p.Clues, sceneClue{ClueView: clue, Round: round.Round, Name: p.Name})
		}
		for i := range round.Ballots {
			s.Tallies = append(s.Tallies, tallyOf(round, i, byID))
		}
	}
	if slices.Reverse(s.Tallies); len(s.Tallies) > 0 && v.Phase != undercover.PhaseVoting {
		s.News = &s.Tallies[0]
	}
	return s
}

func tallyOf(round undercover.RoundView, index int, byID map[string]*scenePlayer) sceneTally {
	ballot := round.Ballots[index]
	tally := sceneTally{Round: round.Round, Turn: ballot.Turn, Revote: index > 0, Tied: index == 0 && len(ballot.Leaders) > 1}
	if !tally.Tied {
		tally.Out = byID[round.Out]
	}
	for _, vote := range ballot.Votes {
		row := slices.IndexFunc(tally.Rows, func(r tallyRow) bool { return r.Player.PlayerID == vote.Target })
		if row < 0 {
			row = len(tally.Rows)
			tally.Rows = append(tally.Rows, tallyRow{Player: byID[vote.Target], Leads: slices.Contains(ballot.Leaders, vote.Target)})
		}
		tally.Rows[row].Voters = append(tally.Rows[row].Voters, byID[vote.PlayerID])
	}
	slices.SortStableFunc(tally.Rows, func(a, b tallyRow) int { return len(b.Voters) - len(a.Voters) })
	return tally
}

// Timer is the full length of the running timer, in seconds.
func (s scene) Timer() int {
	switch s.Phase {
	case undercover.PhaseVoting:
		return s.Settings.VoteSeconds
	case undercover.PhaseDescribing:
		return s.Settings.TurnSeconds
	default:
		return 0
	}
}

// LastClue is all of a player's clues that fit on a projector. It may be nil.
func (p *scenePlayer) LastClue() *sceneClue {
	if len(p.Clues) == 0 {
		return nil
	}
	return &p.Clues[len(p.Clues)-1]
}
