package simulation

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"hash"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/games"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/projections/stats"
	"parlor/projections/verify"
)

// facts maps what a move was about, such as a player's choice in a round, to its value.
type facts map[string]string

func (f facts) note(value any, about ...any) { f[fmt.Sprintln(about...)] = fmt.Sprint(value) }

// record is what clients were told. It is kept from their own commands and
// from whether those succeeded, so it does not rest on what the engine stored.
type record struct {
	facts
	spends map[string]bool // by reply
	spent  map[string]int  // by account
	// texts has the owner of each erasable text, or "" once it was erased.
	texts     map[string]string
	published map[string]int64 // the version of each topic
	lastStep  time.Time
	seen      map[string]int
	digest    hash.Hash
}

func newRecord(digest hash.Hash) record {
	return record{
		facts: facts{}, spends: map[string]bool{}, spent: map[string]int{}, texts: map[string]string{},
		published: map[string]int64{}, seen: map[string]int{}, digest: digest,
	}
}

func (r *record) noteSpend(reply, account string, points int) {
	if !r.spends[reply] {
		r.spends[reply] = true
		r.spent[account] += points
		r.note(r.spent[account], "spent", account)
	}
}

func (r *record) noteText(owner, text string) { r.texts[erasable.FindString(text)] = owner }

func (r *record) noteErased(ownerPrefix string) {
	for text, owner := range r.texts {
		if strings.HasPrefix(owner, ownerPrefix) {
			r.texts[text] = ""
		}
	}
}

var erasable = regexp.MustCompile(`(clue|user|mail)\d+q`)

func (w *world) checkPublished(game domain.Game, now time.Time) {
	mark := game.View(domain.Viewer{}, now).Mark()
	if mark.Topic != "" && mark.Version <= w.published[mark.Topic] {
		w.t.Errorf("%s publishes version %d after %d", mark.Topic, mark.Version, w.published[mark.Topic])
	}
	w.published[mark.Topic] = mark.Version
}

// checkNobodyTimedOut looks at the first step after an outage.
func (w *world) checkNobodyTimedOut() {
	for _, t := range w.matches {
		if t.view != nil {
			t.game.checkOutage(w, t)
		}
	}
}

func (w *world) factsOf(id string, from int64) func(func(engine.Fact, error) bool) {
	stream, err := w.store.Stream(w.t.Context(), id)
	w.check(err)
	return catalog.Facts(w.t.Context(), w.store.Reader, stream, from)
}

func (w *world) compareWithReplay() {
	for _, t := range w.matches {
		w.compareStream(t.id, t.viewers())
	}
	w.compareDemocracy()
}

// compareStream holds live state against a replay from the first event, and
// against the last view that was published.
func (w *world) compareStream(id string, viewers []domain.Viewer) {
	stream, err := w.store.Stream(w.t.Context(), id)
	w.check(err)
	replay, err := catalog.New(stream)
	w.check(err)
	for fact, err := range w.factsOf(id, 1) {
		w.check(err)
		replay.Apply(fact.Event, fact.At)
	}
	describe := func(game domain.Game, viewer domain.Viewer) string {
		view, err := json.Marshal(game.View(viewer, w.now))
		w.check(err)
		return fmt.Sprintf("%s until %v, ending %q", view, game.Deadline().UTC(), game.Ending())
	}
	w.check(w.engine.Read(w.t.Context(), engine.ID(id), func(live domain.Game, _ time.Time) error {
		for _, viewer := range viewers {
			if got, want := describe(live, viewer), describe(replay, viewer); got != want {
				return fmt.Errorf("%s is live\n%s\nand in a replay\n%s", id, got, want)
			}
		}
		if mark := live.View(domain.Viewer{}, w.now).Mark(); mark.Topic != "" && mark.Version != w.published[mark.Topic] {
			return fmt.Errorf("%s is at version %d, and was last published at %d", id, mark.Version, w.published[mark.Topic])
		}
		return nil
	}))
}

// logged reads the log into the terms of the record.
func (w *world) logged() (logged facts, finished int) {
	logged = facts{}
	bots, spent := map[string]bool{}, map[string]int{}
	for stream, err := range w.store.Streams(w.t.Context()) {
		if w.check(err); stream.Ending == match.Finished && slices.Contains(games.MatchNames(), stream.Kind) {
			finished++
		}
		for fact, err := range w.factsOf(stream.ID, 1) {
			w.check(err)
			w.seen["events"]++
			w.seen[stream.Kind+" "+fact.Type]++
			_, _ = fmt.Fprintln(w.digest, fact.Position, fact.Stream, fact.At, fact.Type, string(fact.Data), string(fact.Texts))
			switch e := fact.Event.(type) {
			case *match.MatchCreated:
				if e.Previous == "" {
					logged.note("", "host", e.HostKey)
				}
			case *room.PlayerJoined:
				if bots[e.Player] = e.Bot; !e.Bot && !e.Carried && e.RestoredBy == "" {
					logged.note("", "seat", stream.ID, e.Key)
				}
			case *room.SeatMoved:
				logged.note("", "seat", stream.ID, e.Key)
			}
			for _, game := range matchGames {
				if m, ok := game.move(stream.ID, fact.Event); ok && !bots[m.player] {
					logged.note(m.value, append(m.about, m.player)...)
				}
			}
			logged.noteDemocracy(fact.Event, spent)
		}
	}
	return logged, finished
}

func (w *world) checkLog() {
	ctx := w.t.Context()
	logged, finished := w.logged()
	for _, about := range slices.Sorted(maps.Keys(w.facts)) {
		if got, ok := logged[about]; !ok || got != w.facts[about] {
			w.t.Fatalf("acknowledged: %s%q\nin the log: %q, %t", about, w.facts[about], got, ok)
		}
		delete(logged, about)
	}
	if len(logged) > 0 {
		w.t.Fatalf("the log has moves that were refused: %v", logged)
	}
	_, err := verify.Log(ctx, w.store.Reader, catalog, nil)
	w.check(err)

	w.check(w.stats.Wait(ctx))
	at, err := stats.Compare(ctx, w.dir, w.store.Reader, nil)
	w.check(err)
	var matches int
	w.check(w.stats.Read(ctx, func(tx *sql.Tx) error { return tx.QueryRow("SELECT count(*) FROM matches").Scan(&matches) }))
	if at.Position != int64(w.seen["events"]) || matches != finished {
		w.t.Fatalf("the statistics have %d events and %d matches, and the log %d and %d", at.Position, matches, w.seen["events"], finished)
	}
	w.checkTexts()
}

// checkTexts wants every erased text gone from the folder, and every other one in the log.
func (w *world) checkTexts() {
	w.stopStats()
	w.check(w.store.Tidy(w.t.Context(), w.now))
	files, err := filepath.Glob(filepath.Join(w.dir, "*.db*"))
	w.check(err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		w.check(err)
		for _, text := range erasable.FindAll(data, -1) {
			if owner, ok := w.texts[string(text)]; ok && owner == "" {
				w.t.Fatalf("%s was erased, and is still in %s", text, filepath.Base(file))
			}
		}
	}
	for rec, err := range w.store.After(w.t.Context(), 0, int64(w.seen["events"])) {
		w.check(err)
		delete(w.texts, string(erasable.Find(rec.Texts)))
	}
	for text, owner := range w.texts {
		if w.seen["erased text"]++; owner != "" {
			w.t.Fatalf("%s of %s is lost, although nobody erased it", text, owner)
		}
	}
}
