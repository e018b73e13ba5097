package load

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"
)

// matchRecord is one match, as its bots saw it and as the server tells it afterwards.
type matchRecord struct {
	seats   []seat
	results []seenResult
	final   View
	// logged has each player's choices in the server's events, and closed each round's end.
	logged map[move]string
	closed map[int]time.Time
}

type move struct {
	player string
	round  int
}

func (s seat) moveIn(round int) string {
	if round > len(s.Moves) {
		return ""
	}
	return s.Moves[round-1]
}

func (r *run) verify(ctx context.Context, report *Report) error {
	records := make([]matchRecord, len(r.matches))
	var waits, resultDelays []time.Duration
	for _, u := range r.updates {
		for _, s := range u.Observations.Seats {
			records[s.Match].seats = append(records[s.Match].seats, s)
		}
		for i, results := range u.Observations.Results {
			records[i].results = append(records[i].results, results...)
		}
		waits = append(waits, u.Observations.Waits...)
		report.add(u.Observations)
	}
	if err := r.eachMatch(ctx, func(ctx context.Context, i int) error { return records[i].fetch(ctx, r.host, r.matches[i]) }); err != nil {
		return err
	}
	for i := range records {
		rec := &records[i]
		for _, problem := range slices.Concat(rec.checkCounts(), rec.checkLog()) {
			report.addProblem("match " + r.matches[i].ID + ": " + problem)
		}
		if rec.final.Phase == "finished" {
			report.Won++
		} else if r.Rounds == 0 {
			report.addProblem("match " + r.matches[i].ID + " ended without a winner")
		}
		report.Rounds += len(rec.closed)
		resultDelays = append(resultDelays, rec.resultDelays()...)
	}
	report.Moves = len(waits)
	report.MoveMs = spreadOf(waits)
	report.ResultMs = spreadOf(resultDelays)
	return nil
}

func (rec *matchRecord) fetch(ctx context.Context, host *Host, m Match) (err error) {
	rec.final, err = host.View(ctx, m)
	if err != nil {
		return err
	}
	rec.logged = map[move]string{}
	rec.closed = map[int]time.Time{}
	return host.do(ctx, http.MethodGet, m.Path("/events"), m.Token, nil, func(body io.Reader) error {
		lines := json.NewDecoder(body)
		for {
			var event struct {
				Type string
				At   time.Time
				Data struct {
					Player string
					Choice string
					Round  int
				}
			}
			if err := lines.Decode(&event); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return fmt.Errorf("reading the events of match %s: %w", m.ID, err)
			}
			switch event.Type {
			case "ChoiceMade":
				rec.logged[move{event.Data.Player, event.Data.Round}] = event.Data.Choice
			case "RoundClosed":
				rec.closed[event.Data.Round] = event.At
			}
		}
	})
}

// checkCounts follows who is alive, and holds each result that was broadcast
// against the acknowledged moves of the living.
func (rec *matchRecord) checkCounts() (problems []string) {
	living := slices.Clone(rec.seats)
	for round := 1; round <= len(rec.closed); round++ {
		counts := map[string]int{"rock": 0, "paper": 0, "scissors": 0, "duck": 0}
		counted := func(s seat) string { return cmp.Or(s.moveIn(round), "duck") }
		for _, s := range living {
			counts[counted(s)]++
		}
		var result *Result
		for _, seen := range rec.results {
			if seen.Round != round {
				continue
			}
			result = &seen.Result
			if !maps.Equal(seen.Counts, counts) {
				return []string{fmt.Sprintf("round %d was counted as %v, but the acknowledged moves make %v", round, seen.Counts, counts)}
			}
		}
		if result == nil {
			return []string{fmt.Sprintf("no player was sent the result of round %d", round)}
		}
		living = slices.DeleteFunc(living, func(s seat) bool { return slices.Contains(result.Out, counted(s)) })
	}
	if len(living) != rec.final.Alive {
		problems = append(problems, fmt.Sprintf("%d are alive at the end, but the results leave %d", rec.final.Alive, len(living)))
	} else if rec.final.Phase == "finished" && (len(living) != 1 || living[0].PlayerID != rec.final.Winner.PlayerID) {
		problems = append(problems, "the winner is not the last player whom the results leave")
	}
	return problems
}

// checkLog holds every acknowledged move against the server's events. It alone
// covers ghosts, whom no result counts.
func (rec *matchRecord) checkLog() (problems []string) {
	unclaimed := maps.Clone(rec.logged)
	for _, s := range rec.seats {
		for i, choice := range s.Moves {
			if choice == "" {
				continue
			}
			key := move{s.PlayerID, i + 1}
			delete(unclaimed, key)
			if rec.logged[key] != choice {
				const format = "%s's %s in round %d was acknowledged, but the log has %q"
				problems = append(problems, fmt.Sprintf(format, s.PlayerID, choice, key.round, rec.logged[key]))
			}
		}
	}
	for key := range unclaimed {
		const format = "the log has a move by %s in round %d that was refused or never made"
		problems = append(problems, fmt.Sprintf(format, key.player, key.round))
	}
	return problems
}

// resultDelays is how long each result took to reach the last of its players.
func (rec *matchRecord) resultDelays() []time.Duration {
	longest := map[int]time.Duration{}
	for _, seen := range rec.results {
		longest[seen.Round] = max(longest[seen.Round], seen.Last.Sub(rec.closed[seen.Round]))
	}
	return slices.Collect(maps.Values(longest))
}
