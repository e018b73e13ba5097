package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"parlor/cmd/internal/child"
)

// run is one use of Run.
type run struct {
	Options
	host    *Host
	matches []Match

	mu sync.Mutex
	// updates has each crowd's latest.
	updates []update
	updated chan struct{}
}

// Run plays the matches to their ends. What the server got wrong is in the
// report; an error means that the run could not be completed.
func Run(ctx context.Context, o Options) (report Report, err error) {
	if err := o.Check(); err != nil {
		return report, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("the run was not over after --timeout %s", o.Timeout))
	defer cancel()
	r := &run{
		Options: o,
		host:    NewHost(o.Sites[0], o.Access),
		matches: make([]Match, o.Matches),
		updates: make([]update, o.Processes),
		updated: make(chan struct{}, 1),
	}
	defer r.host.Close()
	defer func() {
		if err != nil {
			r.cancelMatches(ctx, r.matches)
		}
	}()
	report = Report{Players: o.Players, Matches: o.Matches}
	if err := r.play(ctx, &report); err != nil {
		return report, err
	}
	return report, r.verify(ctx, &report)
}

// eachMatch runs a host's request for every match, a few at a time.
func (r *run) eachMatch(ctx context.Context, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(hostRequests)
	for i := range r.matches {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

func (r *run) play(ctx context.Context, report *Report) error {
	empty := r.usages()
	err := r.eachMatch(ctx, func(ctx context.Context, i int) (err error) {
		// A round that closed with its last living player's move would leave ghosts out.
		r.matches[i], err = r.host.Create(ctx, r.HostingToken, Pace{
			RoundSeconds:  r.RoundSeconds,
			ResultSeconds: r.ResultSeconds,
			FullRounds:    true,
		})
		return err
	})
	if err != nil {
		return err
	}
	began := time.Now()
	stopCrowds := r.startCrowds(ctx)
	defer stopCrowds()
	if err := r.await(ctx, func(p Progress, _ bool) bool { return p.Seated == int64(r.Players) }); err != nil {
		return err
	}
	report.SeatingSeconds = time.Since(began).Seconds()
	began = time.Now()
	seated := r.usages()
	if err := r.eachMatch(ctx, func(ctx context.Context, i int) error { return r.host.Tell(ctx, r.matches[i], "/start") }); err != nil {
		return err
	}
	if err := r.await(ctx, func(_ Progress, over bool) bool { return over }); err != nil {
		return err
	}
	report.PlaySeconds = time.Since(began).Seconds()
	played := r.usages()
	if r.Phones {
		if err := r.playAgain(ctx, report); err != nil {
			return err
		}
	}
	for i, last := range r.usages() {
		if last.Peak > 0 {
			report.Servers = append(report.Servers, Cost{
				Name:       r.Servers[i].Name,
				CPUSeconds: (played[i].CPU - seated[i].CPU).Seconds(),
				EmptyBytes: empty[i].Resident,
				PeakBytes:  last.Peak,
			})
		}
	}
	return nil
}

// playAgain times the phones' way into the rematches, and then cancels those.
func (r *run) playAgain(ctx context.Context, report *Report) error {
	began := time.Now()
	rematches := make([]Match, len(r.matches))
	err := r.eachMatch(ctx, func(ctx context.Context, i int) (err error) {
		rematches[i], err = r.host.PlayAgain(ctx, r.matches[i])
		return err
	})
	if err == nil {
		err = r.await(ctx, func(p Progress, _ bool) bool {
			report.AgainSeconds = time.UnixMicro(p.LastLive).Sub(began).Seconds()
			return p.Followed == int64(r.Players)
		})
	}
	r.cancelMatches(ctx, rematches)
	return err
}

func (r *run) usages() (usages []child.Usage) {
	for _, server := range r.Servers {
		usages = append(usages, server.Usage())
	}
	return usages
}

// startCrowds starts the crowds, and returns how to end them.
func (r *run) startCrowds(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	o := crowdConfig{
		Access:      r.Access,
		Phones:      r.Phones,
		Connections: r.Connections,
		Matches:     r.matches,
		Rounds:      r.Rounds,
		Think:       r.Think,
		Pool:        r.Pool,
		Sources:     r.Sources,
		Seed:        r.Seed,
	}
	for _, site := range r.Sites {
		o.Sites = append(o.Sites, site.String())
	}
	play := runCrowd
	if r.Processes > 1 {
		play = runCrowdProcess
	}
	var crowds sync.WaitGroup
	for i := range r.Processes {
		part := o
		part.From = r.Players * i / r.Processes
		part.To = r.Players * (i + 1) / r.Processes
		crowds.Go(func() { play(ctx, part, func(u update) { r.setUpdate(i, u) }) })
	}
	return func() {
		cancel()
		crowds.Wait()
	}
}

func (r *run) setUpdate(crowd int, u update) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := r.updates[crowd]; last.Error == "" {
		u.Observations = cmp.Or(u.Observations, last.Observations)
		r.updates[crowd] = u
	}
	select {
	case r.updated <- struct{}{}:
	default:
	}
}

func (r *run) await(ctx context.Context, reached func(p Progress, over bool) bool) error {
	for {
		select {
		case <-r.updated:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		r.mu.Lock()
		updates := slices.Clone(r.updates)
		r.mu.Unlock()
		sum := Progress{}
		over := true
		for _, u := range updates {
			if u.Error != "" {
				return errors.New(u.Error)
			}
			sum = Progress{
				Seated:   sum.Seated + u.Seated,
				Round:    max(sum.Round, u.Round),
				Moves:    sum.Moves + u.Moves,
				Followed: sum.Followed + u.Followed,
				LastLive: max(sum.LastLive, u.LastLive),
			}
			over = over && u.Observations != nil
		}
		if r.Progress != nil {
			r.Progress(sum)
		}
		if reached(sum, over) {
			return nil
		}
	}
}

// cancelMatches tries to leave no match running on the server.
func (r *run) cancelMatches(ctx context.Context, matches []Match) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_ = r.eachMatch(ctx, func(ctx context.Context, i int) error {
		if matches[i].ID != "" {
			_ = r.host.Tell(ctx, matches[i], "/cancel") // It may be over already.
		}
		return nil
	})
}
