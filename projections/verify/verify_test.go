package verify

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/internal/party"
)

var catalog = engine.NewCatalog(party.Kinds...)

func play(p *party.Party, meddling bool) {
	pond := p.Ducks("Pond").Join(party.Names(8)...).Run(ducks.Practice{}).Play(meddling)
	pond.Run(room.Rename{Player: &pond.Players[0].ID}).Rematch().Run(room.EraseMatches{Match: pond.ID})
	den := p.Undercover("Den", "tea", "coffee").Join(party.Names(5)...).Play(meddling)
	den.Run(room.ErasePerson{Player: den.Players[0].ID}, match.Rematch{})
	p.Democracy(3, 25)
}

func TestAnHonestLogAgreesWhileItGrows(t *testing.T) {
	p := party.New(t, 1)
	if _, err := Log(t.Context(), p.Log(), catalog, nil); err != nil {
		t.Fatalf("an empty log: %v", err)
	}
	played := make(chan struct{})
	done := make(chan struct{})
	go func() {
		defer close(done)
		for last := false; !last; {
			select {
			case <-played:
				last = true
			default:
			}
			report, err := Log(t.Context(), p.Log(), catalog, nil)
			if head, _ := p.Log().Head(t.Context()); err != nil || last && (report.Events != head || report.Streams < 5) {
				t.Errorf("%+v of %d events, %v", report, head, err)
				return
			}
		}
	}()
	defer func() {
		close(played)
		<-done
	}()
	play(p, true)
}

func open(t *testing.T, dir string) *sql.DB {
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(dir, eventstore.FileName), "_pragma=synchronous(OFF)"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func copyOf(t *testing.T, from *sql.DB) string {
	dir := t.TempDir()
	if _, err := from.Exec("VACUUM INTO ?", filepath.Join(dir, eventstore.FileName)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func check(t *testing.T, dir string) error {
	log, err := eventstore.OpenReader(dir)
	if err != nil {
		return err
	}
	defer log.Close()
	_, err = Log(t.Context(), log, catalog, nil)
	return err
}

func TestTamperingIsFound(t *testing.T) {
	p := party.New(t, 1)
	play(p, false)
	honest := open(t, p.Dir)
	first := func(kind, eventType string) string {
		return fmt.Sprintf("(SELECT min(position) FROM events e JOIN streams s ON s.id = e.stream WHERE kind = '%s' AND type = '%s')", kind, eventType)
	}
	set := func(path, value string) string {
		return "UPDATE events SET data = json_set(data, '$." + path + "', " + value + ") WHERE position = :at"
	}
	const itsStream = "(SELECT stream FROM events WHERE position = :at)"
	ranked := first("ducks", "MatchFinished")
	for name, c := range map[string]struct{ at, tamper, says string }{
		"a round's counts":   {first("ducks", "RoundClosed"), set("counts.rock", "99"), "the moves give"},
		"the draw's seed":    {first("ducks", "DrawSealed"), set("seed", "'LUCKY'"), "committed to"},
		"the ranking":        {ranked, set("ranking[1]", "data ->> '$.ranking[2]', '$.ranking[2]', data ->> '$.ranking[1]'"), "ranking"},
		"a choice":           {first("ducks", "RoundClosed"), "UPDATE events SET data = json_set(data, '$.choice', 'duck') WHERE type = 'ChoiceMade'", "the moves give"},
		"who is voted out":   {first("undercover", "BallotClosed"), set("leaders", "json('[\"X\"]')"), "the rules give"},
		"the winning side":   {first("undercover", "MatchFinished"), set("points", "50"), "the rules give"},
		"a room's scores":    {first("undercover", "RoomCarried"), set("scores", "json('{}')"), "scores do not carry on"},
		"a day's points":     {first("democracy", "DayClosed"), set("ballots[0].points", "9"), "the moves give"},
		"a spend":            {first("democracy", "PointsSpent"), set("teams[0].score", "20"), "the moves give"},
		"a season's start":   {"(SELECT position FROM events WHERE stream = 'democracy-2' AND version = 1)", set("members[0].record.votes", "500"), "the moves give"},
		"a lost successor":   {first("room", "RematchMade"), set("next", "'X'"), "does not take over"},
		"an erasure":         {first("room", "PeopleErased"), set("links", "json('[\"X\"]')"), "names no link"},
		"broken JSON":        {first("ducks", "ChoiceMade"), "UPDATE events SET data = '{' WHERE position = :at", "damaged"},
		"an unknown type":    {first("ducks", "ChoiceMade"), "UPDATE events SET type = 'Bribed' WHERE position = :at", "unknown"},
		"a deleted event":    {first("ducks", "ChoiceMade"), "DELETE FROM events WHERE position = :at", "is missing"},
		"a skipped version":  {first("room", "MatchesErased"), "UPDATE events SET version = version + 1 WHERE position = :at", "is missing before it"},
		"a stream's ending":  {ranked, "UPDATE streams SET ending = '' WHERE id = " + itsStream, "table of streams"},
		"a stream's base":    {"(SELECT max(position) FROM events)", "UPDATE streams SET base = 2 WHERE id = " + itsStream, "from version 2"},
		"an unlisted game":   {"1", "DELETE FROM streams WHERE id = " + itsStream, "not in the table of streams"},
		"a stolen alias":     {"(SELECT max(position) FROM events WHERE type = 'SeasonOpened')", "UPDATE aliases SET stream = 'democracy-1' WHERE alias = 'democracy'", "table of aliases"},
		"a planted alias":    {"0", "INSERT INTO aliases VALUES ('code:X', 'democracy-1')", "none of its events claims"},
		"the earlier of two": {ranked, "UPDATE events SET data = json_set(data, '$.ranking[0]', 'X', '$.points', 50) WHERE type = 'MatchFinished'", "ranking"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, honest)
			db := open(t, dir)
			var at int64
			if err := db.QueryRow("SELECT " + c.at).Scan(&at); err != nil {
				t.Fatal(err)
			}
			if _, err := db.Exec("DROP TRIGGER events_never_change; DROP TRIGGER events_never_go;"+c.tamper, sql.Named("at", at)); err != nil {
				t.Fatal(err)
			}
			err := check(t, dir)
			if f, ok := errors.AsType[*Finding](err); !ok || f.Position != at || !strings.Contains(f.Error(), c.says) {
				t.Errorf("got %v, want event %d and %q", err, at, c.says)
			}
		})
	}
	t.Run("a damaged file", func(t *testing.T) {
		dir := copyOf(t, honest)
		path := filepath.Join(dir, eventstore.FileName)
		data, _ := os.ReadFile(path)
		clear(data[len(data)/2:][:8192])
		if err := errors.Join(os.WriteFile(path, data, 0o600), check(t, dir)); !errors.Is(err, eventstore.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	})
}

// brittle is a match that panics at its finish.
type brittle struct{ match.Game }

func (b brittle) Apply(e domain.Event, at time.Time) {
	if _, ok := e.(*ducks.MatchFinished); ok {
		panic("no winner")
	}
	b.Game.Apply(e, at)
}

func TestAPanicIsAFinding(t *testing.T) {
	p := party.New(t, 1)
	p.Ducks("Pond").Join("Ann", "Bo").Play(false)
	kind := ducks.Kind
	kind.NewChild = func(parent domain.State, id string) domain.Child {
		return brittle{ducks.Kind.NewChild(parent, id).(match.Game)}
	}
	_, err := Log(t.Context(), p.Log(), engine.NewCatalog(kind), nil)
	f, ok := errors.AsType[*Finding](err)
	if !ok || !strings.Contains(f.Error(), "MatchFinished") || !strings.Contains(f.Error(), "cannot take it in") {
		t.Errorf("got %v", err)
	}
}
