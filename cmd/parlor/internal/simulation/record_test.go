package simulation

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"hash"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/games"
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
	texts  map[ownedText]fate
	// published is each topic's last version that was published, and shown the last that was published or read.
	published map[string]int64
	shown     map[string]int64
	lastStep  time.Time
	seen      map[string]int
	digest    hash.Hash
}

func newRecord(digest hash.Hash) record {
	return record{
		facts:     facts{},
		spends:    map[string]bool{},
		spent:     map[string]int{},
		texts:     map[ownedText]fate{},
		published: map[string]int64{},
		shown:     map[string]int64{},
		seen:      map[string]int{},
		digest:    digest,
	}
}

func (r *record) noteSpend(reply, account string, points int) {
	if !r.spends[reply] {
		r.spends[reply] = true
		r.spent[account] += points
		r.note(r.spent[account], "spent", account)
	}
}

func (w *world) checkPublished(game domain.Aggregate, now time.Time) {
	mark := game.View(domain.Viewer{}, now).Mark()
	if mark.Topic == "" {
		return
	}
	if mark.Version <= w.shown[mark.Topic] {
		w.t.Errorf("%s publishes version %d after %d", mark.Topic, mark.Version, w.shown[mark.Topic])
	}
	w.published[mark.Topic] = mark.Version
	w.shown[mark.Topic] = mark.Version
}

// checkNobodyTimedOut looks at the first step after an outage.
func (w *world) checkNobodyTimedOut() {
	for _, t := range w.matches {
		if t.view != nil {
			t.game.checkOutage(w, t)
		}
	}
}

func (w *world) factsOf(id string) func(func(engine.Fact, error) bool) {
	stream, err := w.store.Stream(w.t.Context(), id)
	w.check(err)
	return catalog.Facts(w.t.Context(), w.store.Reader, stream, 1)
}

func (w *world) compareWithReplay() {
	for _, t := range w.matches {
		w.compareStream(t.id, t.viewers())
	}
	w.compareDemocracy()
}

func (w *world) describe(game domain.Aggregate, viewer domain.Viewer) string {
	view, err := json.Marshal(game.View(viewer, w.now))
	w.check(err)
	return fmt.Sprintf("%s until %v, ending %q", view, game.Deadline().UTC(), game.Ending())
}

func (w *world) compareStream(id string, viewers []domain.Viewer) {
	replay, err := catalog.Fold(w.t.Context(), w.store.Reader, id)
	w.check(err)
	w.compareFold(replay, viewers)
}

// compareRoom compares all of a room's matches, and reads the room's own stream once.
func (w *world) compareRoom(r *hostedRoom) {
	replay, err := catalog.Fold(w.t.Context(), w.store.Reader, r.roomID())
	w.check(err)
	for _, t := range r.matches {
		w.inspect(t)
		w.check(replay.Switch(w.t.Context(), t.id))
		w.compareFold(replay, r.viewers())
	}
}

// compareFold holds live state against a replay from the first event, and
// against the last view that was published.
func (w *world) compareFold(replay *engine.Fold, viewers []domain.Viewer) {
	id := replay.Stream.ID
	w.check(replay.CatchUp(w.t.Context()))
	w.check(engine.Check(w.t.Context(), w.engine, engine.ID(id), func(live domain.Aggregate, _ time.Time) error {
		for _, viewer := range viewers {
			got := w.describe(live, viewer)
			want := w.describe(replay.Game, viewer)
			if got != want {
				return fmt.Errorf("%s is live\n%s\nand in a replay\n%s", id, got, want)
			}
		}
		if t := w.matchByID[id]; t != nil && t != t.latest() {
			return nil // An earlier match is published only while it is in memory.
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
	bots := map[string]bool{}
	spent := map[string]int{}
	for stream, err := range w.store.Streams(w.t.Context()) {
		w.check(err)
		if stream.Ending == match.Finished && slices.Contains(games.All.MatchNames(), stream.Kind) {
			finished++
		}
		for fact, err := range w.factsOf(stream.ID) {
			w.check(err)
			w.seen["events"]++
			w.seen[stream.Kind+" "+fact.Type]++
			_, _ = fmt.Fprintln(w.digest, fact.Position, fact.Stream, fact.At, fact.Type, string(fact.Data), string(fact.Texts))
			switch e := fact.Event.(type) {
			case *match.MatchCreated:
				if e.Trial && stream.Ending == match.Finished {
					finished-- // The statistics leave it out.
				}
			case *room.Opened:
				logged.note("", "host", e.HostKey)
			case *room.PlayerJoined:
				bots[e.Player] = e.Bot
				if !e.Bot {
					logged.note("", "seat", room.IDOf(stream.ID), e.Key)
				}
			case *room.PlayerRejoined:
				logged.note("", "seat", room.IDOf(stream.ID), e.Key)
			case *room.SeatMoved:
				logged.note("", "seat", room.IDOf(stream.ID), e.Key)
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
	at, err := stats.Compare(ctx, w.dir, games.All.Schema(), w.store.Reader, nil)
	w.check(err)
	var matches int
	w.check(w.stats.Read(ctx, func(tx *sql.Tx) error { return tx.QueryRow("SELECT count(*) FROM matches").Scan(&matches) }))
	if at.Position != int64(w.seen["events"]) || matches != finished {
		w.t.Fatalf("the statistics have %d events and %d matches, and the log %d and %d", at.Position, matches, w.seen["events"], finished)
	}
	w.checkTexts()
}
