package democracy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"parlor/domain/accounts"
	"parlor/eventstore"
	"parlor/projections/stats"
)

func (r *recorder) recordAccount(w *stats.Write, rec eventstore.Record) {
	w.Changed(rec)
	switch e := w.Decode(accounts.Kind.Name, rec).(type) {
	case *accounts.AccountCreated:
		w.Exec("INSERT INTO players (player_id, joined_on) VALUES (?, ?)", e.Account, rec.At.Format(time.DateOnly))
	case *accounts.ProfileSaved:
		p := e.Profile
		w.Exec(`UPDATE players SET age_band = ?, region = ?, favourite_colour = ?, favourite_season = ?,
			likes_spicy = ?, pineapple_on_pizza = ? WHERE player_id = ?`,
			stats.OrNull(ageBand(p.BirthDate, rec.At)), stats.OrNull(region(p.TimeZone)), stats.OrNull(p.Colour), stats.OrNull(p.Season),
			stats.OrNull(p.Spicy), stats.OrNull(p.Pineapple), e.Account)
		if r.zones != nil {
			r.zones[e.Account] = p.TimeZone
		}
		// Always recompute: the earlier zone is already erased, so it cannot be compared.
		r.updateLocalTimes(w, e.Account, p.TimeZone)
		if e.Revision > 1 {
			w.ValuesErased()
		}
	case *accounts.AccountDeleted:
		// A rebuild finds the profile erased, so the rows must end as if it had never been saved.
		w.Exec("DELETE FROM players WHERE player_id = ?", e.Account)
		delete(r.zones, e.Account)
		r.updateLocalTimes(w, e.Account, "")
		w.RowsErased()
	}
}

func ageBand(birthDate string, now time.Time) string {
	born, err := time.Parse(time.DateOnly, birthDate)
	if err != nil {
		return ""
	}
	age := now.Year() - born.Year()
	if born.AddDate(age, 0, 0).After(now) {
		age--
	}
	switch {
	case age < 20:
		return "under 20"
	case age >= 60:
		return "60 and over"
	}
	return strconv.Itoa(age/10*10) + "s"
}

var regions = []string{"Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"}

func region(zone string) string {
	if first, _, _ := strings.Cut(zone, "/"); slices.Contains(regions, first) {
		return first
	}
	return ""
}

// loadZones reads the profiles that were saved before a position, once.
func (r *recorder) loadZones(w *stats.Write, before int64) {
	if r.zones != nil {
		return
	}
	r.zones = map[string]string{}
	for rec, err := range w.Log.Events(w.Ctx, accounts.StreamID, 1) {
		if w.Fail(err) || rec.Position >= before {
			return
		}
		if rec.Type != "ProfileSaved" {
			continue
		}
		if e, ok := w.Decode(accounts.Kind.Name, rec).(*accounts.ProfileSaved); ok {
			r.zones[e.Account] = e.Profile.TimeZone
		}
	}
}

// location reads a zone that this machine does not know as UTC.
func (r *recorder) location(zone string) *time.Location {
	if r.locations[zone] == nil {
		loaded, _ := time.LoadLocation(zone)
		r.locations[zone] = cmp.Or(loaded, time.UTC)
	}
	return r.locations[zone]
}

// localTime is the ISO weekday and the hour in the player's zone, or else the server's.
func (r *recorder) localTime(at time.Time, playerZone, serverZone string) (weekday, hour int) {
	at = at.In(r.location(cmp.Or(playerZone, serverZone)))
	return (int(at.Weekday())+6)%7 + 1, at.Hour()
}

// updateLocalTimes works out the local times of a player's votes again, so that a zone
// that is taken out of a profile leaves no trace.
func (r *recorder) updateLocalTimes(w *stats.Write, player, zone string) {
	if w.Err != nil {
		return
	}
	rows, err := w.Tx.QueryContext(w.Ctx, "SELECT day, unixepoch(voted_at), zone FROM votes JOIN days USING (day) WHERE player_id = ?", player)
	if w.Fail(err) {
		return
	}
	defer rows.Close()
	type vote struct {
		day     int
		weekday int
		hour    int
	}
	var votes []vote
	for rows.Next() {
		var v vote
		var seconds int64
		var serverZone string
		if w.Fail(rows.Scan(&v.day, &seconds, &serverZone)) {
			return
		}
		v.weekday, v.hour = r.localTime(time.Unix(seconds, 0), zone, serverZone)
		votes = append(votes, v)
	}
	w.Fail(rows.Err())
	for _, v := range votes {
		w.Exec("UPDATE votes SET weekday = ?, local_hour = ? WHERE day = ? AND player_id = ?", v.weekday, v.hour, v.day, player)
	}
}
