package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/tour"
)

const (
	// flatGrowth is the most that a cost may grow while its answer does not. Caches and the collector take that much.
	flatGrowth = 2
	// noiseMs is what the server's own timers and collector may add to one request.
	noiseMs   = 2
	tourReads = 5
	demoDays  = 30
)

// routeCosts are the samples of one program at one size, by the cases' names.
type routeCosts struct {
	cpu  map[string]samples
	last map[string]tour.Cost
}

func (b *bench) routes(ctx context.Context) ([]line, error) {
	own := *b
	own.repeats = min(b.repeats, 2)
	own.seed = cmp.Or(b.seed, uint64(time.Now().Unix())) //nolint:gosec // It is after 1970.
	b.say("  --seed %d", own.seed)
	var usual, large, baseline routeCosts
	err := own.alternate(
		func() error { return own.tour(ctx, max(tour.MinPlayers, b.players/10), &usual) },
		func() error { return own.tour(ctx, max(tour.MinPlayers, b.players), &large) },
		own.onBaseline(func(other *bench) error { return other.tour(ctx, max(tour.MinPlayers, b.players), &baseline) }),
	)
	if err != nil {
		return nil, err
	}
	var lines []line
	for _, c := range tour.Cases {
		l := routeLine(c, usual, large)
		if len(l.Samples) == 0 {
			lines = append(lines, l)
			continue
		}
		lines = append(lines, l.besideBaseline(baseline.cpu[c.Name()])...)
	}
	return lines, nil
}

// routeLine holds a case's cost to the growth of its answer, or of its input if that is its job.
func routeLine(c tour.Case, usual, large routeCosts) line {
	name := c.Name()
	from, playedUsual := usual.last[name]
	to, playedLarge := large.last[name]
	if !playedUsual || !playedLarge {
		return report(name).must("is answered", false)
	}
	growth := max(1, float64(to.Bytes)/float64(max(1, from.Bytes)))
	if c.Whole {
		growth = 10
	}
	measure := fmt.Sprintf("%s: ms for %d bytes (%d sent)", name, to.Bytes, to.Sent)
	l := compare(measure, large.cpu[name], fmt.Sprint("usual, ", from.Bytes, " bytes"), usual.cpu[name])
	most := flatGrowth * growth
	return l.must(fmt.Sprintf("at most %.0f×", most), l.Samples.median() <= most*l.Against.median()+noiseMs)
}

// tour plays every case once, on a new server.
func (b *bench) tour(ctx context.Context, players int, into *routeCosts) error {
	demo, err := b.demo(ctx, players)
	if err != nil {
		return err
	}
	outside, err := tour.NewOutside(time.Now)
	if err != nil {
		return err
	}
	defer outside.Close()
	token := rand.Text()
	serve := func(dir, address string) (*child.Process, error) {
		return child.Parlor(ctx, "origin", address, b.parlor, "serve", "--data", dir, "--admin-token", token,
			"--trusted-proxies", "127.0.0.1", "--webhook-allow", "127.0.0.1/32",
			"--oidc-issuer", outside.URL, "--oidc-client-id", tour.ClientID, "--oidc-client-secret", "any")
	}
	s, err := b.launch(func(dir, address string) (*child.Process, error) {
		if err := os.CopyFS(dir, os.DirFS(demo)); err != nil {
			return nil, err
		}
		return serve(dir, address)
	})
	if err != nil {
		return err
	}
	defer s.stop()
	site := tour.Site{
		URL:        s.Site.String(),
		AdminToken: token,
		Outside:    outside,
		CPU:        func() time.Duration { return s.CPUWhenIdle() },
		Restart: func() error {
			s.Stop()
			restarted, err := serve(s.dir, s.Site.Host)
			if err == nil {
				s.Process = restarted
			}
			return err
		},
	}
	costs, failures := tour.Run(ctx, site, tour.Options{Players: players, Seed: b.seed, Reads: tourReads})
	into.add(costs)
	if b.parlor == b.baseline {
		b.say("  the baseline cannot play %d of the cases", len(failures))
		return nil
	}
	for _, failure := range failures {
		b.say("  %v", failure)
	}
	return ctx.Err()
}

func (r *routeCosts) add(costs map[string]tour.Cost) {
	if r.cpu == nil {
		r.cpu = map[string]samples{}
	}
	r.last = costs
	for name, cost := range costs {
		r.cpu[name] = append(r.cpu[name], milliseconds(cost.CPU))
	}
}

// demo returns a folder that the program has filled, with three members of Democracy for ten players.
func (b *bench) demo(ctx context.Context, players int) (string, error) {
	dir := filepath.Join(b.dir, fmt.Sprintf("demo-%d-%t", players, b.parlor == b.baseline))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	out, err := exec.CommandContext(ctx, b.parlor, "demo", "--data", dir, "--seed", fmt.Sprint(b.seed), //nolint:gosec // The caller names the program.
		"--days", fmt.Sprint(demoDays), "--players", fmt.Sprint(players*3/10), "--matches", fmt.Sprint(players/500)).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("parlor demo: %w: %s", err, out)
	}
	return dir, nil
}
