package democracy

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
)

// recordDay records all that has happened since the previous close.
func (r *recorder) recordDay(w *stats.Write, closing eventstore.Record) {
	e, ok := w.Decode(democracy.Kind.Name, closing).(*democracy.DayClosed)
	if !ok {
		return
	}
	closedAt := e.Next.Since()
	marks, after, err := openDay(w.Ctx, w.Tx(), e.Day, r.location(e.Day.Zone), closedAt)
	if w.Fail(err) {
		return
	}
	r.recordMoves(w, e, marks, max(after, r.through), closing.Position)
	for _, m := range marks.close(closedAt) {
		insertMark(w, e.Day.Number, m)
	}
	insertDay(w, e, closedAt)
	r.recordVotes(w, e)
	recordScores(w, e.Day.Number, e.Season, e.Teams, e.Target)
	if !w.Comparing() {
		r.loadZones(w, closing.Position)
		r.recordGroups(w, e)
	}
	r.recordedThrough(w, closing, e.Day.Number)
}

func insertMark(w *stats.Write, day int, m insight.Mark) {
	w.Insert("marks",
		day, m.Hour, stats.Stamp(m.At), m.Season,
		m.Votes.Rock, m.Votes.Paper, m.Votes.Scissors,
		m.Scores[0], m.Scores[1],
	)
}

func insertDay(w *stats.Write, e *democracy.DayClosed, closedAt time.Time) {
	closedEarly := e.By != ""
	votes := e.Fight.Votes
	points := e.Fight.Points
	w.Insert("days",
		e.Day.Number, e.Season, e.Day.Date, e.Day.Zone,
		stats.Stamp(e.Day.StartsAt), stats.Stamp(closedAt), closedEarly, e.Day.Missed,
		votes.Total(), votes.Rock, votes.Paper, votes.Scissors,
		points.Rock, points.Paper, points.Scissors,
		stats.OrNull(e.Fight.Winner),
	)
}

// recordMoves records the events within a day, and shows them to its marks.
// The close lists the votes, so their own events are not read.
func (r *recorder) recordMoves(w *stats.Write, e *democracy.DayClosed, marks *markTracker, after, through int64) {
	r.lastSpend = w.Number("SELECT coalesce(max(spend_no), 0) FROM spends")
	unseen := e.Ballots
	// The accolades wait, so that the spends between them can share statements.
	var accolades []engine.Fact
	// A day is soon read, and the driver would watch the context anew for each row.
	ctx := context.WithoutCancel(w.Ctx)
	for fact, err := range dayFacts(ctx, w.Log, after, through, "PointsSpent", "TeamSwitched", "AccoladeEarned", "SeasonWon", "SeasonOpened") {
		if w.Fail(err) {
			return
		}
		unseen = marks.seeBallots(unseen, fact.At)
		marks.see(fact.Event, fact.At)
		if _, ok := fact.Event.(*democracy.AccoladeEarned); ok {
			accolades = append(accolades, fact)
		} else {
			r.recordEvent(w, fact.Event, fact.Record, e.Day.Number)
		}
	}
	for _, ballot := range unseen {
		marks.seeBallot(ballot)
	}
	for _, fact := range accolades {
		r.recordEvent(w, fact.Event, fact.Record, e.Day.Number)
	}
}

// dayFacts yields the events of some types within a day. They
// may lie in the streams of several seasons. An error is the last thing yielded.
func dayFacts(ctx context.Context, log *eventstore.Reader, after, through int64, types ...string) iter.Seq2[engine.Fact, error] {
	return func(yield func(engine.Fact, error) bool) {
		for rec, err := range log.After(ctx, after, through, types...) {
			fact := engine.Fact{Record: rec}
			if err == nil {
				if !strings.HasPrefix(rec.Stream, democracy.Alias) {
					continue // Another game may use the same type of event.
				}
				fact.Event, err = catalog.Decode(democracy.Kind.Name, rec)
			}
			if !yield(fact, err) || err != nil {
				return
			}
		}
	}
}

// recordAfterClose records what a close leads to (accolades, a season won, the
// next one opened) without waiting a day. Such events follow the close with no
// gap in the log. Any others stem from a move of the open day, and wait for it.
func (r *recorder) recordAfterClose(w *stats.Write, rec eventstore.Record) {
	through := r.through
	day := r.closedDay
	if through == 0 { // Nothing has been recorded since the file was opened.
		through = w.Number("SELECT after FROM _democracy")
		day = int(w.Number("SELECT coalesce(max(day), 0) FROM days"))
	}
	opensFirstSeason := through == 0
	if opensFirstSeason || through == rec.Position-1 {
		r.recordEvent(w, w.Decode(democracy.Kind.Name, rec), rec, day)
		r.recordedThrough(w, rec, day)
	}
}

func (r *recorder) recordEvent(w *stats.Write, event domain.Event, rec eventstore.Record, day int) {
	switch e := event.(type) {
	case *democracy.PointsSpent:
		r.lastSpend++
		w.Insert("spends", r.lastSpend, day, e.Season, e.Account, teamNumber(e.Team), string(e.Action), e.Points, stats.Stamp(rec.At))
		r.loadVoters(w).spend(e.Account, e.Points)
	case *democracy.TeamSwitched:
		w.Exec("INSERT INTO switches VALUES ((SELECT coalesce(max(switch_no), 0) + 1 FROM switches), ?, ?, ?, ?, ?, ?)",
			day, e.Season, e.Account, teamNumber(e.To), e.Forfeited, stats.Stamp(rec.At))
	case *democracy.AccoladeEarned:
		// A member who left and joined again starts afresh, and may earn a tier twice in one day.
		w.InsertOr("IGNORE", "accolades", day, e.Account, string(e.Accolade), e.Tier, stats.Stamp(rec.At))
	case *democracy.SeasonWon:
		w.Exec("UPDATE seasons SET last_day = ?, won_at = ?, winner = ? WHERE season = ?", day, stats.Stamp(rec.At), teamNumber(e.Winner), e.Season)
		recordScores(w, day, e.Season, e.Teams, e.Target)
	case *democracy.SeasonOpened:
		r.loadVoters(w).openSeason(w)
		w.Insert("seasons", e.Season, e.Teams[0].Name, e.Teams[1].Name, e.Day.Number, stats.Stamp(rec.At), nil, nil, nil, 0, 0, e.Target)
	}
}

func recordScores(w *stats.Write, day, season int, teams [2]democracy.Team, target int) {
	w.Exec("REPLACE INTO scores VALUES (?, ?, ?, ?, ?)", day, season, teams[0].Score, teams[1].Score, target)
	w.Exec("UPDATE seasons SET team1_score = ?, team2_score = ?, target = ? WHERE season = ?", teams[0].Score, teams[1].Score, target, season)
}

func (r *recorder) recordVotes(w *stats.Write, e *democracy.DayClosed) {
	zone := r.location(e.Day.Zone)
	voters := r.loadVoters(w)
	for _, place := range byAccount(e.Ballots) {
		v := e.Ballots[place]
		// Beside the vote's time, the voter's own weekday would show how far their clock is from UTC.
		weekday := isoWeekday(v.At.In(zone))
		won := v.Points > 0 && v.Shape == e.Fight.Winner
		team := stats.OrNull(int64(teamNumber(v.Team)))
		w.Insert("votes", e.Day.Number, v.Account, e.Season, team, string(v.Shape), v.Points, won, stats.Stamp(v.At), weekday, place+1)
		voters.of(v.Account).add(v, e.Day.Number)
	}
}

// byAccount lists the places of ballots in the order of the tables' keys, in which each page is written only once.
func byAccount(ballots []democracy.Ballot) []int {
	places := make([]int, len(ballots))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return strings.Compare(ballots[a].Account, ballots[b].Account) })
	return places
}

// teamNumber turns an id such as "3a" or "3b" into 1 or 2, and no id into 0.
func teamNumber(id string) int {
	switch {
	case id == "":
		return 0
	case strings.HasSuffix(id, "a"):
		return 1
	}
	return 2
}
