package stats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"parlor/domain/accounts"
	"parlor/eventstore"
)

func (b *builder) recordAccount(w *write, rec eventstore.Record) {
	b.changedAt = rec.Position
	switch e := w.decode(accounts.Kind.Name, rec).(type) {
	case *accounts.AccountCreated:
		w.exec("INSERT INTO players (player_id, joined_on) VALUES (?, ?)", e.Account, rec.At.Format(time.DateOnly))
	case *accounts.ProfileSaved:
		p := e.Profile
		w.exec(`UPDATE players SET age_band = ?, region = ?, favourite_colour = ?, favourite_season = ?,
			likes_spicy = ?, pineapple_on_pizza = ? WHERE player_id = ?`,
			orNull(ageBand(p.BirthDate, rec.At)), orNull(region(p.TimeZone)), orNull(p.Colour), orNull(p.Season),
			orNull(p.Spicy), orNull(p.Pineapple), e.Account)
		if b.zones != nil {
			b.zones[e.Account] = p.TimeZone
		}
		// Always recompute: the earlier zone is already erased, so it cannot be compared.
		b.updateLocalTimes(w, e.Account, p.TimeZone)
		b.needsTruncate = b.needsTruncate || e.Revision > 1
	case *accounts.AccountDeleted:
		// A rebuild finds the profile erased, so the rows must end as if it had never been saved.
		w.exec("DELETE FROM players WHERE player_id = ?", e.Account)
		delete(b.zones, e.Account)
		b.updateLocalTimes(w, e.Account, "")
		b.needsRewrite = true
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
func (b *builder) loadZones(w *write, before int64) {
	if b.zones != nil {
		return
	}
	b.zones = map[string]string{}
	for rec, err := range b.log.Events(w.ctx, accounts.StreamID, 1) {
		if w.fail(err) || rec.Position >= before {
			return
		}
		if rec.Type != "ProfileSaved" {
			continue
		}
		if e, ok := w.decode(accounts.Kind.Name, rec).(*accounts.ProfileSaved); ok {
			b.zones[e.Account] = e.Profile.TimeZone
		}
	}
}

// location reads a zone that this machine does not know as UTC.
func (b *builder) location(zone string) *time.Location {
	if b.locations[zone] == nil {
		loaded, _ := time.LoadLocation(zone)
		b.locations[zone] = cmp.Or(loaded, time.UTC)
	}
	return b.locations[zone]
}

// localTime is the ISO weekday and the hour in the player's zone, or else the server's.
func (b *builder) localTime(at time.Time, playerZone, serverZone string) (weekday, hour int) {
	at = at.In(b.location(cmp.Or(playerZone, serverZone)))
	return (int(at.Weekday())+6)%7 + 1, at.Hour()
}

// updateLocalTimes works out the local times of a player's votes again, so that a zone
// that is taken out of a profile leaves no trace.
func (b *builder) updateLocalTimes(w *write, player, zone string) {
	if w.err != nil {
		return
	}
	rows, err := w.tx.QueryContext(w.ctx, "SELECT day, unixepoch(voted_at), zone FROM votes JOIN days USING (day) WHERE player_id = ?", player)
	if w.fail(err) {
		return
	}
	defer rows.Close()
	type vote struct{ day, weekday, hour int }
	var votes []vote
	for rows.Next() {
		var v vote
		var seconds int64
		var serverZone string
		if w.fail(rows.Scan(&v.day, &seconds, &serverZone)) {
			return
		}
		v.weekday, v.hour = b.localTime(time.Unix(seconds, 0), zone, serverZone)
		votes = append(votes, v)
	}
	w.fail(rows.Err())
	for _, v := range votes {
		w.exec("UPDATE votes SET weekday = ?, local_hour = ? WHERE day = ? AND player_id = ?", v.weekday, v.hour, v.day, player)
	}
}
