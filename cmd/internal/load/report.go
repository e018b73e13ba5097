package load

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// Report is the outcome of a run.
type Report struct {
	Players int `json:"players"`
	Matches int `json:"matches"`
	// Won is how many matches were played to a winner.
	Won int `json:"won"`
	// Rounds and Moves are totals over all matches. Moves are those acknowledged.
	Rounds         int     `json:"rounds"`
	Moves          int     `json:"moves"`
	SeatingSeconds float64 `json:"seatingSeconds"`
	PlaySeconds    float64 `json:"playSeconds"`
	// AgainSeconds runs from Play again until the last phone is live in the rematch.
	AgainSeconds float64 `json:"againSeconds,omitempty"`
	// MoveMs runs from when a bot meant to move to the reply, and ResultMs from
	// a round's close, by the server's clock, to its last player.
	MoveMs   Spread `json:"moveMs"`
	ResultMs Spread `json:"resultMs"`
	Troubles
	// Returns counts the dropped streams by the round that was open when they were back, 0 for none.
	Returns    map[int]int `json:"returns,omitempty"`
	LastReturn time.Time   `json:"lastReturn,omitzero"`
	// Wrong counts what the server lost or miscounted, and Problems has the first few.
	Wrong    int      `json:"wrong"`
	Problems []string `json:"problems,omitempty"`
	Servers  []Cost   `json:"servers,omitempty"`
}

// Troubles are what players would notice.
type Troubles struct {
	// Late is the moves that were refused because their round had closed.
	Late int `json:"lateMoves"`
	// Retries is the requests that were repeated after a 503 or a broken connection.
	Retries       int `json:"retries"`
	Dropped       int `json:"droppedStreams"`
	MissedResults int `json:"missedResults"`
	Backwards     int `json:"versionsBackwards"`
}

// Spread sums up durations, in milliseconds.
type Spread struct {
	Median float64 `json:"median"`
	P99    float64 `json:"p99"`
	Max    float64 `json:"max"`
}

// Cost is what a run took of one process. CPU is counted from the start of play.
type Cost struct {
	Name       string  `json:"name"`
	CPUSeconds float64 `json:"cpuSeconds"`
	// EmptyBytes and PeakBytes are the resident set before the run, and at its largest.
	EmptyBytes int64 `json:"emptyBytes"`
	PeakBytes  int64 `json:"peakBytes"`
}

func spreadOf(durations []time.Duration) Spread {
	if len(durations) == 0 {
		return Spread{}
	}
	slices.Sort(durations)
	at := func(percent int) float64 {
		return float64(durations[min(len(durations)*percent/100, len(durations)-1)].Microseconds()) / 1000
	}
	return Spread{Median: at(50), P99: at(99), Max: at(100)}
}

func (r *Report) add(seen *observations) {
	r.Late += seen.Late
	r.Retries += seen.Retries
	r.Dropped += seen.Dropped
	r.MissedResults += seen.MissedResults
	r.Backwards += seen.Backwards
	for round, bots := range seen.Returns {
		if r.Returns == nil {
			r.Returns = map[int]int{}
		}
		r.Returns[round] += bots
	}
	if seen.LastReturn.After(r.LastReturn) {
		r.LastReturn = seen.LastReturn
	}
}

func (r *Report) addProblem(problem string) {
	const mostShown = 10
	r.Wrong++
	if len(r.Problems) < mostShown {
		r.Problems = append(r.Problems, problem)
	}
}

// Correct reports that nothing was lost, miscounted or shown out of order.
func (r Report) Correct() bool { return r.Wrong == 0 && r.Backwards == 0 }

// KeptUp reports that every player could make every move, and saw every result on one stream.
func (r Report) KeptUp() bool { return r.Late == 0 && r.Dropped == 0 && r.MissedResults == 0 }

// Verdict says in a sentence how the run went.
func (r Report) Verdict() string {
	switch {
	case !r.Correct():
		return "The server lost, miscounted or misordered something."
	case !r.KeptUp():
		return "Nothing was lost, but not every player kept up: try fewer players or longer rounds."
	}
	return "Every acknowledged move was counted, and every player kept up."
}

// MicrosPerMove is a process's CPU time for each acknowledged move, broadcasts included.
func (r Report) MicrosPerMove(c Cost) float64 { return c.CPUSeconds * 1e6 / float64(max(1, r.Moves)) }

// KiBPerPlayer is how far a process grew for each player.
func (r Report) KiBPerPlayer(c Cost) float64 {
	return float64(c.PeakBytes-c.EmptyBytes) / 1024 / float64(r.Players)
}

// WriteTable writes the report for people.
func (r Report) WriteTable(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) } // Flush reports.
	row("Players\t%d, seated in %.1f s", r.Players, r.SeatingSeconds)
	row("Matches\t%d, of which %d played to a winner, in %.0f s", r.Matches, r.Won, r.PlaySeconds)
	row("Rounds checked\t%d", r.Rounds)
	row("Moves acknowledged\t%d", r.Moves)
	row("Lost or miscounted\t%d", r.Wrong)
	row("Moves too late\t%d", r.Late)
	row("Requests repeated\t%d", r.Retries)
	row("Streams dropped\t%d", r.Dropped)
	row("Results missed\t%d", r.MissedResults)
	row("Versions going back\t%d", r.Backwards)
	row("Move to reply\tmedian %.1f ms, 99%% %.0f ms, longest %.0f ms", r.MoveMs.Median, r.MoveMs.P99, r.MoveMs.Max)
	row("Result to last player\tmedian %.0f ms, longest %.0f ms", r.ResultMs.Median, r.ResultMs.Max)
	if r.AgainSeconds > 0 {
		row("Play again\tthe last phone was live after %.1f s", r.AgainSeconds)
	}
	for _, c := range r.Servers {
		row("Cost of %s\t%.1f CPU-s (%.0f µs a move), %d MiB at most (%.1f KiB a player)",
			c.Name, c.CPUSeconds, r.MicrosPerMove(c), c.PeakBytes>>20, r.KiBPerPlayer(c))
	}
	row("\n%s", r.Verdict())
	for _, problem := range r.Problems {
		row("  %s", problem)
	}
	return w.Flush()
}
