package democracy

import (
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
)

// voter is one player's rows of streaks and _season_points.
type voter struct {
	insight.Habits
	id              string
	wins            int
	spent           int
	lastDay         int
	lastShape       string
	lastPoints      int
	streak          int
	bestStreak      int
	shapeStreak     int
	bestShapeStreak int
	seasonPoints    int
	// unsaved is set while the file has older values.
	unsaved bool
}

// add counts a vote.
func (v *voter) add(b democracy.Ballot, day int) {
	nextDay := b.Streak > 1
	sameShape := b.ShapeStreak > 1
	switch v.lastPoints {
	case democracy.WinPoints:
		v.AfterWin.Add(nextDay, sameShape)
	case democracy.LossPoints:
		v.AfterLoss.Add(nextDay, sameShape)
	}
	if b.Points == democracy.WinPoints {
		v.wins++
	}
	v.Shapes[slices.Index(domain.Shapes[:], b.Shape)]++
	v.Points += b.Points
	v.seasonPoints += b.Points
	v.lastDay = day
	v.lastShape = string(b.Shape)
	v.lastPoints = b.Points
	v.streak = b.Streak
	v.bestStreak = max(v.bestStreak, b.Streak)
	v.shapeStreak = b.ShapeStreak
	v.bestShapeStreak = max(v.bestShapeStreak, b.ShapeStreak)
	v.unsaved = true
}

// row is in the order of the columns of streaks.
func (v *voter) row() []any {
	return []any{
		v.id,
		v.Votes(), v.Shapes[0], v.Shapes[1], v.Shapes[2],
		v.wins, v.Points, v.spent,
		v.lastDay, v.lastShape, v.lastPoints,
		v.streak, v.bestStreak,
		v.shapeStreak, v.bestShapeStreak,
		v.AfterWin.Days, v.AfterWin.Stayed,
		v.AfterLoss.Days, v.AfterLoss.Stayed,
	}
}

// voters are all who have voted. They are kept in memory, so that a rebuild
// writes each one's rows once for many days, and never reads them back.
type voters struct {
	byID map[string]*voter
	// all is in no order until inOrder sorts it.
	all []*voter
}

// loadVoters reads them from the file, once.
func (r *recorder) loadVoters(w *stats.Write) *voters {
	if r.voters != nil {
		return r.voters
	}
	r.voters = &voters{byID: map[string]*voter{}}
	const query = `SELECT player_id, rock, paper, scissors, wins, s.points, spent,
		last_day, last_shape, last_points, streak, best_streak, shape_streak, best_shape_streak,
		after_win, stayed_after_win, after_loss, stayed_after_loss, coalesce(p.points, 0)
		FROM streaks s LEFT JOIN _season_points p USING (player_id)`
	var v voter
	fields := []any{
		&v.id,
		&v.Shapes[0], &v.Shapes[1], &v.Shapes[2],
		&v.wins, &v.Points, &v.spent,
		&v.lastDay, &v.lastShape, &v.lastPoints,
		&v.streak, &v.bestStreak,
		&v.shapeStreak, &v.bestShapeStreak,
		&v.AfterWin.Days, &v.AfterWin.Stayed,
		&v.AfterLoss.Days, &v.AfterLoss.Stayed,
		&v.seasonPoints,
	}
	w.Each(query, fields, func() { *r.voters.of(v.id) = v })
	return r.voters
}

// of returns a player's voter, and adds one who is new.
func (vs *voters) of(player string) *voter {
	v := vs.byID[player]
	if v == nil {
		v = &voter{id: player}
		vs.byID[player] = v
		vs.all = append(vs.all, v)
	}
	return v
}

// inOrder lists the voters by id, so that no result depends on when they were loaded.
func (vs *voters) inOrder() []*voter {
	slices.SortFunc(vs.all, func(a, b *voter) int { return strings.Compare(a.id, b.id) })
	return vs.all
}

// isRegular reports whether a player has voted often enough to be compared.
func (vs *voters) isRegular(player string) bool {
	v := vs.byID[player]
	return v != nil && v.Votes() >= insight.MinVotes
}

func (vs *voters) spend(player string, points int) {
	if v := vs.byID[player]; v != nil {
		v.spent += points
		v.unsaved = true
	}
}

func (vs *voters) openSeason(w *stats.Write) {
	w.Exec("DELETE FROM _season_points")
	for _, v := range vs.all {
		v.seasonPoints = 0
	}
}

// save writes one table after the other, which lets their rows share statements.
func (vs *voters) save(w *stats.Write) {
	unsaved := slices.DeleteFunc(slices.Clone(vs.inOrder()), func(v *voter) bool { return !v.unsaved })
	for _, v := range unsaved {
		v.unsaved = false
		w.InsertOr("REPLACE", "streaks", v.row()...)
	}
	if w.Comparing() {
		return
	}
	for _, v := range unsaved {
		w.InsertOr("REPLACE", "_season_points", v.id, v.seasonPoints)
	}
}
