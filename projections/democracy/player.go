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
	switch e := w.Decode(accounts.Kind.Name, rec).(type) {
	case *accounts.AccountCreated:
		w.Exec("INSERT INTO players (player_id, joined_on) VALUES (?, ?)", e.Account, rec.At.Format(time.DateOnly))
		w.Exec("INSERT INTO _joined SELECT ?, coalesce(max(day), 0) + 1 FROM days", e.Account)
	case *accounts.ProfileSaved:
		w.Changed(rec)
		p := e.Profile
		w.Exec("UPDATE players SET favourite_colour = ?, favourite_season = ?, likes_spicy = ?, pineapple_on_pizza = ? WHERE player_id = ?",
			stats.OrNull(p.Colour), stats.OrNull(p.Season), stats.OrNull(p.Spicy), stats.OrNull(p.Pineapple), e.Account)
		r.recordTraits(w, e.Account, ageBand(p.BirthDate, rec.At), region(p.TimeZone))
		if r.zones != nil {
			r.zones[e.Account] = p.TimeZone
		}
		if e.Revision > 1 {
			w.Exec("DELETE FROM _hour_voters WHERE player_id = ?", e.Account) // They tell of the zone that is replaced.
			w.ValuesErased()
		}
	case *accounts.AccountDeleted:
		w.Changed(rec)
		w.Exec("UPDATE _democracy SET deletions = deletions + 1")
		w.Exec("DELETE FROM players WHERE player_id = ?", e.Account)
		w.Exec("DELETE FROM _joined WHERE player_id = ?", e.Account)
		r.recordTraits(w, e.Account, "", "")
		w.Exec("DELETE FROM _hour_voters WHERE player_id = ?", e.Account)
		delete(r.zones, e.Account)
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
