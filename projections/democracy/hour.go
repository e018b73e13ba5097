package democracy

import (
	"cmp"
	"time"

	"parlor/domain/democracy"
	"parlor/projections/stats"
)

// weekHour is an hour of the week.
type weekHour struct {
	weekday int
	hour    int
}

// isoWeekday is 1 for Monday to 7 for Sunday.
func isoWeekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

// votersByHour sorts a day's voters by their local time. A clock that few share
// is not used: set against votes.voted_at, the counts would show whose it is.
func (r *recorder) votersByHour(e *democracy.DayClosed) map[weekHour][]string {
	local := make([]time.Time, len(e.Ballots))
	sharing := map[int]int{} // by offset from UTC
	for i, ballot := range e.Ballots {
		local[i] = ballot.At.In(r.location(cmp.Or(r.zones[ballot.Account], e.Day.Zone)))
		_, offset := local[i].Zone()
		sharing[offset]++
	}
	voters := map[weekHour][]string{}
	for i, at := range local {
		if _, offset := at.Zone(); sharing[offset] < MinGroup {
			at = at.In(r.location(e.Day.Zone))
		}
		when := weekHour{weekday: isoWeekday(at), hour: at.Hour()}
		voters[when] = append(voters[when], e.Ballots[i].Account)
	}
	return voters
}

func (r *recorder) countHours(w *stats.Write, e *democracy.DayClosed) {
	for when, voters := range r.votersByHour(e) {
		w.Insert("_hour_votes", when.weekday, when.hour, e.Day.Number, len(voters))
		for _, voter := range voters[:min(len(voters), MinGroup)] {
			w.Exec("REPLACE INTO _hour_voters VALUES (?, ?, ?, ?)", when.weekday, when.hour, voter, e.Day.Number)
		}
		w.Exec(`DELETE FROM _hour_voters WHERE weekday = ?1 AND hour = ?2 AND player_id NOT IN (
			SELECT player_id FROM _hour_voters WHERE weekday = ?1 AND hour = ?2 ORDER BY day DESC LIMIT ?3)`, when.weekday, when.hour, MinGroup)
	}
	w.Exec("DELETE FROM _hour_votes WHERE day <= ?", e.Day.Number-HourDays)
	w.Exec("DELETE FROM _hour_voters WHERE day <= ?", e.Day.Number-HourDays)
	w.Exec("DELETE FROM local_hours")
	w.Exec(`INSERT INTO local_hours SELECT weekday, hour, sum(votes) / ?1 * ?1
		FROM (SELECT weekday, hour FROM _hour_voters GROUP BY 1, 2 HAVING count(*) >= ?1) JOIN _hour_votes USING (weekday, hour)
		GROUP BY 1, 2`, MinGroup)
}
