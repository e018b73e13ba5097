package verify

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/enginetest"
)

// league is the smallest parent. Its events number themselves.
type league struct{ notices int }

type posted struct {
	Number int
	// Next ends the latest heat, and names the one that follows.
	Next string
	// Laps is how many events the latest heat has had of its own.
	Laps int
}

func (*posted) EventType() string { return "Posted" }

func (l *league) Apply(domain.Event, time.Time) { l.notices++ }

func (l *league) Audit(e domain.Event, _ time.Time) error {
	if e.(*posted).Number != l.notices+1 {
		return errors.New("the notice is out of turn")
	}
	return nil
}

// heat is the smallest child. Its events say how many notices it has seen.
type heat struct {
	domain.Child // for the methods that no test calls

	id, next      string
	notices, laps int
}

type lapped struct {
	Notices int
	After   string
}

func (*lapped) EventType() string { return "Lapped" }

type decision domain.Decision

func (decision) Command() {}

func (*heat) Decide(cmd domain.Command, _ domain.Env) (domain.Decision, error) {
	d, _ := cmd.(decision)
	return domain.Decision(d), nil
}

func (h *heat) Apply(event domain.Event, _ time.Time) {
	e, ok := event.(*posted)
	if !ok {
		h.laps++
		return
	}
	h.notices++
	if h.next == "" {
		h.next = e.Next
	}
}

func (h *heat) Audit(event domain.Event, _ time.Time) error {
	switch e := event.(type) {
	case *lapped:
		if e.Notices != h.notices {
			return errors.New("the lap miscounts the notices")
		}
	case *posted:
		if h.next == "" && e.Laps != h.laps {
			return errors.New("the notice miscounts the laps")
		}
	}
	return nil
}

func (h *heat) AuditSuccessor(e domain.Event) error {
	if e.(*lapped).After != h.id {
		return errors.New("it follows another heat")
	}
	return nil
}

func (h *heat) Ending() string {
	if h.next == "" {
		return ""
	}
	return "finished"
}

func (h *heat) Successor() string        { return h.next }
func (h *heat) Version() int64           { return int64(h.notices + h.laps) }
func (*heat) Deadline() time.Time        { return time.Time{} }
func (*heat) Started() bool              { return true }
func (*heat) Exempt([]domain.Event) bool { return true }

var heatKind = domain.Kind{
	Name:   "heat",
	Events: []func() domain.Event{domain.Blank[lapped]},
	Parent: &domain.ParentKind{
		Name:     "league",
		Events:   []func() domain.Event{domain.Blank[posted]},
		New:      func(string) domain.State { return new(league) },
		StreamID: func(string) string { return "league" },
	},
	NewChild: func(_ domain.State, id string) domain.Child { return &heat{id: id} },
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// playLeague stores three heats. The positions are:
//
//	league  1   3   5     8
//	a         2         7
//	b             4
//	c                 6     9
func playLeague(t *testing.T) *enginetest.Harness {
	h := enginetest.New(t, time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC), engine.Config{Catalog: engine.NewCatalog(heatKind)})
	run := func(to engine.Ref, next *domain.Successor, events ...domain.Event) {
		h.Advance(time.Second)
		h.Do(to, domain.Viewer{}, decision{Events: events, Next: next})
	}
	run(engine.OrNew(heatKind, "a"), nil, &posted{Number: 1}, &lapped{})
	run(engine.ID("a"), &domain.Successor{ID: "b", Events: []domain.Event{&lapped{After: "a"}}}, &posted{Number: 2, Next: "b", Laps: 1})
	run(engine.ID("b"), &domain.Successor{ID: "c", Events: []domain.Event{&lapped{After: "b"}}}, &posted{Number: 3, Next: "c", Laps: 1})
	run(engine.ID("a"), nil, &lapped{Notices: 2})
	run(engine.ID("c"), nil, &posted{Number: 4, Laps: 1}, &lapped{Notices: 1})
	return h
}

func TestFindingsInAFamily(t *testing.T) {
	set := func(position int, field, value string) string {
		return fmt.Sprintf("UPDATE events SET data = json_set(data, '$.%s', %s) WHERE position = %d;", field, value, position)
	}
	for name, c := range map[string]struct{ tamper, want string }{
		"none":                     {"", ""},
		"in the parent":            {set(5, "Number", "9"), "league@5"},
		"in a child's late event":  {set(7, "Notices", "1"), "a@7"},
		"in two children":          {set(9, "Notices", "5") + set(2, "Notices", "5"), "a@2 c@9"},
		"a child's, in the parent": {set(8, "Laps", "5"), "c@8"},
		"in a successor":           {set(6, "After", "'a'"), "c@6"},
		"a lost successor":         {set(3, "Next", "'x'"), "a@3"},
		"two open at once":         {set(5, "Next", "''"), "b@4"},
		"a parent's version":       {"UPDATE streams SET parent_version = 1 WHERE id = 'b'", "b@4"},
		"an ending":                {"UPDATE streams SET ending = 'lost' WHERE id = 'b'", "b@5"},
		"a parent that has ended":  {"UPDATE streams SET ending = 'lost' WHERE id = 'league'", "league@8"},
		"an orphan":                {"UPDATE streams SET parent = 'x' WHERE id = 'c'", "b@5 c@0"},
		"a parent that is plain":   {"UPDATE streams SET is_parent = 0", "a@0 b@0 c@0 league@0"},
	} {
		t.Run(name, func(t *testing.T) {
			league := playLeague(t)
			log := league.Store.Reader
			db := must(sql.Open("sqlite", eventstore.DSN(filepath.Join(league.Dir, eventstore.FileName), "")))
			defer db.Close()
			must(db.Exec("DROP TRIGGER events_never_change;" + c.tamper))
			heats := engine.NewCatalog(heatKind)
			report := must(All(t.Context(), log, heats, nil))
			var found []string
			for _, f := range report.Findings {
				found = append(found, fmt.Sprint(f.Stream, "@", f.Position))
			}
			if strings.Join(found, " ") != c.want {
				t.Errorf("got %v, want %s", report.Findings, c.want)
			}
			if c.want == "" && (report.Streams != 4 || report.Events != 9) {
				t.Errorf("the report is %+v", report)
			}
			if alone := must(Family(t.Context(), log, heats, "b")); (len(alone.Findings) == 0) != (c.want == "") {
				t.Errorf("the family alone has %v", alone.Findings)
			}
		})
	}
}
