package engine

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

func TestFamilyKeepsTheOrderOfItsEvents(t *testing.T) {
	r := newFixture(t)
	results := r.ok(
		inRound("a", &tidied{}, &noted{}, &joined{Member: "ada", Alias: "code"}),
		inLatest("a", &said{}, &joined{Member: "bo"}, &noted{}),
		playAgain("a", "b", &noted{}, &joined{Member: "cy"}),
		Request{To: ID("a"), Command: emit(&said{})},
		inLatest("a", &noted{}),
	)
	if len(results[0].Events) != 3 || len(r.commits) != 1 {
		t.Errorf("the first result has %d events, after %d commits", len(results[0].Events), len(r.commits))
	}
	var order []string
	for rec, err := range r.Log().After(t.Context(), 0, 99) {
		check(t, err)
		order = append(order, fmt.Sprint(rec.Stream, rec.Version))
	}
	if got := strings.Join(order, " "); got != "club:a1 a1 club:a2 a2 club:a3 a3 club:a4 b1 club:a5 a4 b2" {
		t.Errorf("the log has %s", got)
	}
	for range 2 {
		r.wantSeen(ID("a"), "a: Noted Joined Said Joined Noted MovedOn Joined Said")
		for _, ref := range []Ref{ID("b"), ID("club:a"), Latest("a"), Latest("b"), Latest("club:a"), Alias("code")} {
			r.wantSeen(ref, "b: Noted Joined Noted")
		}
		check(t, r.restart())
	}
	family, err := r.Log().Family(t.Context(), "club:a")
	check(t, err)
	if a, b := family.Children[0], family.Children[1]; a.ParentVersion != 1 || a.Ending != "superseded" || b.ParentVersion != 4 || b.Ending != "" {
		t.Errorf("the children are %+v", family.Children)
	}
}

func TestLatestOfAPlainStreamIsThatStream(t *testing.T) {
	r := newFixture(t)
	r.ok(add("a", 1), inLatest("a", &noted{Add: 2}))
	r.wantSum("a", 3)
	r.wantError(Latest("b"), ErrNoStream)
}

func TestDecisionThatFailsAddsNoStream(t *testing.T) {
	r := newFixture(t)
	r.ok(inRound("a", &noted{}), to("other", emit(&noted{Alias: "taken"})))
	for _, request := range []Request{
		inRound("b", &joined{}),
		inRound("b", &noted{}, &joined{Alias: "taken"}),
		playAgain("a", "b", &noted{}, &unlisted{}),
		playAgain("a", "b", &noted{Alias: "taken"}),
		playAgain("a", "b", &joined{}),
		playAgain("a", "a", &noted{}),
		playAgain("a", "other", &noted{}),
	} {
		if r.Step(t.Context(), r.Now(), request)[0].Err == nil {
			t.Fatal("it was accepted")
		}
		r.wantError(Latest("b"), ErrNoStream)
		r.wantError(ID("club:b"), ErrNoStream)
		r.wantSeen(Latest("a"), "a: Noted")
	}
}

func TestFailedCommitLeavesTheFamilyAsItWas(t *testing.T) {
	var p published
	r := newFixture(t, p.listen)
	r.ok(inRound("a", &noted{}))
	p.want(r, "a")
	batch := []Request{playAgain("a", "b", &noted{}, &forgot{}), inRound("new", &joined{}, &noted{})}
	repair := r.breakWrites("streams")
	r.step(batch, errNotSaved, errNotSaved)
	r.wantSeen(Latest("a"), "a: Noted")
	r.wantError(ID("b"), ErrNoStream)
	r.wantError(ID("new"), ErrNoStream)
	p.want(r, "")
	repair()
	r.ok(batch[0])
	r.wantSeen(ID("b"), "b: Noted Forgot")
	p.want(r, "a b erased")
}

func TestChildrenArePublishedWhenTheirVersionChanges(t *testing.T) {
	var p published
	r := newFixture(t, p.listen)
	r.ok(inRound("a", &noted{}), playAgain("a", "b", &noted{}))
	p.want(r, "a b")
	r.ok(inLatest("a", &noted{}))
	p.want(r, "b")
	r.ok(inRound("a", &noted{}))
	p.want(r, "a")
	r.ok(inLatest("a", &tidied{}))
	p.want(r, "")
	r.ok(inLatest("a", &joined{}))
	p.want(r, "a b")
	check(t, r.restart())
	r.ok(inLatest("a", &forgot{}))
	p.want(r, "b erased")
}

func TestPanicQuarantinesTheWholeFamily(t *testing.T) {
	stayOpen := commandFunc(func(*counter) (domain.Decision, error) {
		return domain.Decision{Next: &domain.Successor{ID: "c", Events: tickets(1)}}, nil
	})
	for name, request := range map[string]Request{
		"in a successor":   playAgain("a", "c", &noted{Poison: true}),
		"two open at once": {To: Latest("a"), Command: stayOpen},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t)
			r.ok(inRound("a", &noted{}), playAgain("a", "b", &noted{}))
			r.refused(errQuarantined, request)
			r.wantError(ID("a"), errQuarantined)
			r.wantError(ID("b"), errQuarantined)
			check(t, r.restart())
			r.wantSeen(Latest("a"), "b: Noted")
		})
	}
}

func (r *fixture) filesHold(text string) bool {
	files, err := filepath.Glob(filepath.Join(r.dir, eventstore.FileName+"*"))
	check(r.t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		check(r.t, err)
		if bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func TestErasureLeavesNoByteInTheFamily(t *testing.T) {
	for name, c := range map[string]struct {
		members  int
		byStream bool
		sliced   bool
	}{
		"one member":    {members: 1},
		"many members":  {members: eventstore.SliceEvents + 1, sliced: true},
		"small streams": {members: 1, byStream: true},
		"big streams":   {members: 2500, byStream: true, sliced: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t)
			erasure := &forgot{}
			var events []domain.Event
			for i := range c.members {
				member := fmt.Sprint(i)
				erasure.Members = append(erasure.Members, member)
				events = append(events, &said{Member: member, Text: "gone-text"}, &joined{Member: member, Name: "gone-name"})
			}
			if c.byStream {
				erasure = &forgot{Rounds: []string{"a", "club:a"}}
			}
			r.ok(inRound("a", events...), playAgain("a", "b", &said{Member: "kept", Text: "kept-text"}))
			r.ok(inRound("other", &said{Member: "0", Text: "other-text"}))
			check(t, r.restart())
			if c.sliced {
				repair := r.breakWrites("staged")
				r.refused(errNotSaved, inLatest("a", erasure))
				repair()
			} else {
				r.breakWrites("staged")
			}
			if !r.filesHold("gone-text") {
				t.Fatal("the texts are gone too early")
			}
			r.ok(inLatest("a", erasure))
			r.wantMade("a", "b")
			if r.filesHold("gone-") || !r.filesHold("kept-text") || !r.filesHold("other-text") {
				t.Error("the erasure left a text, or took another")
			}
		})
	}
}

func TestLargeDecisionThatIsCutShort(t *testing.T) {
	const count = eventstore.SliceEvents + 1
	for table, c := range map[string]struct {
		sum       int
		published string
	}{"staged": {0, ""}, "events": {count, "a b erased"}} {
		t.Run(table, func(t *testing.T) {
			var p published
			r := newFixture(t, p.listen)
			r.ok(inRound("a", &noted{}, &joined{Alias: "code"}))
			p.want(r, "a")
			repair := r.breakWrites(table)
			r.refused(errNotSaved, playAgain("a", "b", append(tickets(count), &noted{Alarm: time.Hour})...))
			r.wantError(ID("b"), ErrNoStream)
			repair()
			r.advance(0)
			p.want(r, c.published)
			if view, err := View[domain.View](t.Context(), r.Engine, Alias("code"), domain.Viewer{}); err != nil || view.(tally).Sum != c.sum {
				t.Fatalf("the club shows %v: %v", view, err)
			}
			r.advance(time.Hour)
			if c.sum > 0 {
				r.wantRings("b", 1)
			}
		})
	}
}

func TestFoldMergesAndExtends(t *testing.T) {
	r := newFixture(t)
	r.ok(inRound("a", &tidied{}, &noted{}, &joined{Member: "ada", Name: "Ada"}), playAgain("a", "b", &noted{}), inRound("a", &said{}))
	fold, err := r.cfg.Catalog.Fold(t.Context(), r.Log(), "a")
	check(t, err)
	if fold.Parent.(*club).names["ada"] != "Ada" || len(fold.Game.(*round).seen) != 0 {
		t.Fatalf("a new fold is %+v", fold)
	}
	for fact, err := range fold.Advance(t.Context()) {
		check(t, err)
		if fact.Stream == "club:a" {
			break
		}
	}
	r.ok(inLatest("a", &joined{Member: "bo", Name: "Bo"}, &noted{}))
	check(t, fold.CatchUp(t.Context()))
	r.wantSeen(ID("a"), "a: "+strings.Join(fold.Game.(*round).seen, " "))
	if blank := fold.Blank().(*round); len(blank.seen) != 0 || blank.club.names["bo"] != "Bo" {
		t.Errorf("a blank game is %+v", blank)
	}
	if _, err := r.cfg.Catalog.Fold(t.Context(), r.Log(), "club:a"); !errors.Is(err, eventstore.ErrNotFound) {
		t.Errorf("folding a parent: %v", err)
	}
}
