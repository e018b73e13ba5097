package http

import (
	"cmp"
	"slices"

	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/templates"
)

// undercoverScene is a view arranged for drawing. It is made from the view
// alone, so a page cannot show more than its viewer's view does.
type undercoverScene struct {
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

func newUndercoverScene(v undercover.View) undercoverScene {
	const tints = 5
	scene := undercoverScene{View: v}
	byID := map[string]*scenePlayer{}
	for i, seat := range v.Seats {
		p := &scenePlayer{
			SeatView: seat, Tint: i % tints, Place: cmp.Or(slices.Index(v.Order, seat.PlayerID)+1, i+1),
			Me: v.You != nil && v.You.PlayerID == seat.PlayerID, Speaking: seat.PlayerID == v.Speaker,
			Candidate: slices.Contains(v.Candidates, seat.PlayerID),
		}
		byID[p.PlayerID], scene.Table = p, append(scene.Table, p)
	}
	slices.SortFunc(scene.Table, func(a, b *scenePlayer) int { return a.Place - b.Place })
	scene.Ranking = slices.SortedStableFunc(slices.Values(scene.Table), func(a, b *scenePlayer) int { return b.Score - a.Score })
	scene.Speaking = byID[v.Speaker]
	if v.You != nil {
		scene.Me, scene.MyVote = byID[v.You.PlayerID], byID[v.You.Vote]
	}
	for _, p := range scene.Table {
		if p.Target = byID[p.Vote]; p.Alive && !p.Voted {
			scene.YetToVote = append(scene.YetToVote, p)
		}
		if v.Over() && p.Role == undercover.Undercover {
			scene.Hidden = append(scene.Hidden, p)
		}
	}
	for _, round := range v.Rounds {
		for _, clue := range round.Clues {
			p := byID[clue.PlayerID]
			p.Clues = append(p.Clues, sceneClue{ClueView: clue, Round: round.Round, Name: p.Name})
		}
		for i := range round.Ballots {
			scene.Tallies = append(scene.Tallies, tallyOf(round, i, byID))
		}
	}
	if slices.Reverse(scene.Tallies); len(scene.Tallies) > 0 && v.Phase != undercover.PhaseVoting {
		scene.News = &scene.Tallies[0]
	}
	return scene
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
func (s undercoverScene) Timer() int {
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

// undercoverPage is a scene with what a player or the host can do in it.
type undercoverPage struct {
	undercoverScene
	API, Recovery string
	// InControl is set on the control page, which has some buttons of its own.
	InControl bool
	// Judging is set for the judge, and Hosting for the host whether judge or not.
	Judging, Hosting bool
	// IdleInMs is how long until the viewer may step in, and Stalled says that they may.
	IdleInMs int64
	Stalled  bool
}

func newUndercoverPage(v visit) undercoverPage {
	view := v.View.(undercover.View)
	p := undercoverPage{undercoverScene: newUndercoverScene(view), API: "/api/matches/" + view.ID, Recovery: v.Recovery, Hosting: v.who().Host}
	p.Judging = p.Hosting && view.Settings.Judge && p.Me == nil
	if p.Me != nil && p.Me.Alive && !view.Over() && view.Host == nil {
		// IdleAt is cut to the millisecond, so the button waits for the next one.
		p.IdleInMs = max(0, view.IdleAt.Sub(v.Now).Milliseconds()+1)
		if p.Stalled = !v.Now.Before(view.IdleAt); p.Stalled {
			p.IdleInMs = 0
		}
	}
	return p
}

// MayVote reports whether the open ballot is waiting for the viewer.
func (p undercoverPage) MayVote() bool {
	return p.Phase == undercover.PhaseVoting && p.Me != nil && p.Me.Alive && !p.Me.Voted
}

// Strikable lists the clues that the host can strike, newest first.
func (p undercoverPage) Strikable() []sceneClue {
	var clues []sceneClue
	for _, player := range p.Table {
		clues = append(clues, player.Clues...)
	}
	clues = slices.DeleteFunc(clues, func(c sceneClue) bool { return c.Skipped || c.Struck })
	slices.SortFunc(clues, func(a, b sceneClue) int { return b.Turn - a.Turn })
	return clues
}

// Warnings are the word rules that the judge's words seem to break.
func (p undercoverPage) Warnings() []words.Warning {
	if !p.Judging || p.Words == nil {
		return nil
	}
	return words.Check(p.Words.Normal, p.Words.Undercover)
}

// Form fills in the lobby's settings.
func (p undercoverPage) Form() settingsForm {
	return settingsForm{Settings: p.Settings, HostDeck: p.HostDeck}
}

func (p undercoverPage) as(template string) templates.Page {
	page := templates.Page{Body: templates.Part{Name: template, Data: p}, Styles: []string{"undercover.css"}, Scripts: []string{"undercover.js"}}
	if p.Host != nil {
		page.Scripts = append(page.Scripts, "undercover-host.js")
	}
	return page
}

func undercoverPlay(v visit) templates.Page {
	page := newUndercoverPage(v).as("undercover-play")
	page.Bare = true
	return page
}

func undercoverPanel(v visit) templates.Page {
	p := newUndercoverPage(v)
	p.InControl = true
	page := p.as("undercover-panel")
	page.Scripts = append(page.Scripts, "deck.js")
	return page
}

func undercoverStage(v match.View) templates.Page {
	view := v.(undercover.View)
	view.You = nil // A stage speaks to the room, whoever opened it.
	return templates.Page{
		Body:   templates.Part{Name: "undercover-stage", Data: newUndercoverScene(view)},
		Styles: []string{"undercover.css", "undercover-stage.css"},
	}
}
