package matchtest

import (
	"reflect"
	"slices"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// Refold audits and applies a stored log in its order, as verification does.
func (d *Driver[G]) Refold(log []Record) (*Driver[G], error) {
	d.t.Helper()
	again := NewDriver[G](d.t, d.kind, 0)
	again.Now = d.Now
	again.Log = log
	for _, record := range log {
		if err := again.apply(record.Stream, d.Decode(record), record.At); err != nil {
			return nil, err
		}
	}
	return again, nil
}

// RecordsOf lists what a match is folded from: its own records, and the room's that lie after its first.
func (d *Driver[G]) RecordsOf(id string) []Record {
	first := slices.IndexFunc(d.Log, func(record Record) bool { return record.Stream == id })
	return slices.DeleteFunc(slices.Clone(d.Log[first:]), func(record Record) bool {
		return record.Stream != id && record.Stream != room.StreamID(FirstMatch)
	})
}

// Load folds one match on the room as it stands now, as the engine does after a restart.
func (d *Driver[G]) Load(id string) G {
	d.t.Helper()
	game := d.Blank(id)
	for _, record := range d.RecordsOf(id) {
		game.Apply(d.Decode(record), record.At)
	}
	return game
}

// CheckRefold requires the stored log to pass its audit, and to show the admin
// and these viewers what the live room and its matches do.
func (d *Driver[G]) CheckRefold(viewers ...domain.Viewer) {
	d.t.Helper()
	again, err := d.Refold(d.Log)
	if err != nil {
		d.t.Fatalf("in the stored log, %v", err)
	}
	d.checkSame("the room", d.showRoom(again.Room), d.showRoom(d.Room))
	for i, game := range d.Games {
		live := d.showMatch(game, viewers)
		d.checkSame("a verified match", d.showMatch(again.Games[i], viewers), live)
		d.checkSame("a loaded match", d.showMatch(again.Load(game.Base().ID), viewers), live)
	}
}

func (d *Driver[G]) checkSame(what string, stored, live []any) {
	d.t.Helper()
	for i := range live {
		if !reflect.DeepEqual(stored[i], live[i]) {
			d.t.Fatalf("%s differs.\nlive:   %s\nstored: %s", what, Encode(live[i]), Encode(stored[i]))
		}
	}
}

func (d *Driver[G]) showRoom(r *room.Room) []any {
	host := d.asAdmin(r)
	return []any{host.Links(), host.FindGuests("", ""), host.Crew(), host.ScreenToken(), r.Look(), r.Matches(), r.PeopleIn()}
}

func (d *Driver[G]) showMatch(game G, viewers []domain.Viewer) []any {
	shown := []any{game.Deadline().UTC(), d.RosterOf(game), game.View(Admin, d.Now)}
	for _, viewer := range viewers {
		shown = append(shown, game.View(viewer, d.Now))
	}
	return shown
}

// RosterOf lists all of a match's players as the host sees them, newest first.
func (d *Driver[G]) RosterOf(game G) []match.SeatView {
	m := game.Base()
	return m.Roster(room.Moderator(d.asAdmin(m.Room)), "", 0, room.MaxPeople).Players
}

// AsHost reads what only the host may see of the room.
func (d *Driver[G]) AsHost() room.Host { return d.asAdmin(d.Room) }

func (d *Driver[G]) asAdmin(r *room.Room) room.Host {
	host, err := r.AsHost(Admin)
	if err != nil {
		d.t.Fatal(err)
	}
	return host
}
