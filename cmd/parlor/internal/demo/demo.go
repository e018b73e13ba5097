// Package demo fills an empty data folder with simulated play. Every move is a
// command to the real engine, on a clock that starts in the past.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"parlor/domain"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
	"parlor/http/games"
)

// Options sets the size of a simulation. The same options give the same play.
type Options struct {
	// Days is how many days of Democracy are closed. One more is open at Now.
	Days    int
	Players int
	// Matches is how many matches are played of each of matchGames.
	Matches int
	Seed    uint64
	Now     time.Time
	// Zone is where days end. The default is UTC.
	Zone *time.Location
	// Progress, if set, hears of each closed day.
	Progress func(done, total int64)
}

// The limits of a simulation.
const (
	maxDays    = 3650
	maxPlayers = 10_000
	// maxMatchesPerDay leaves each day the time to play its matches.
	maxMatchesPerDay = 20
)

func (o Options) check() error {
	switch {
	case o.Days < 1 || o.Days > maxDays:
		return fmt.Errorf("days must be from 1 to %d", maxDays)
	case o.Players < 1 || o.Players > maxPlayers:
		return fmt.Errorf("players must be from 1 to %d", maxPlayers)
	case o.Matches < 0 || o.Matches > maxMatchesPerDay*o.Days:
		return fmt.Errorf("matches must be from 0 to %d, which is %d for each day", maxMatchesPerDay*o.Days, maxMatchesPerDay)
	}
	return nil
}

// Standard is what parlor demo makes.
func Standard(now time.Time) Options {
	return Options{Days: 90, Players: 300, Matches: 20, Seed: 1, Now: now}
}

var admin = domain.Viewer{Admin: true}

// Fill writes the log of a simulation into a folder that is missing or empty.
func Fill(ctx context.Context, dir string, o Options) error {
	if err := o.check(); err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; simulated play needs a folder of its own", dir)
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	o.Zone = cmp.Or(o.Zone, time.UTC)
	year, month, day := o.Now.In(o.Zone).Date()
	start := time.Date(year, month, day-o.Days, 3, 0, 0, 0, o.Zone)
	h, err := sim.Open(ctx, dir, start, engine.Config{
		Catalog: games.All.Catalog(),
		Rand:    rand.New(rand.NewPCG(o.Seed, 2)),
		Zone:    o.Zone,
	})
	if err != nil {
		return err
	}
	s := &simulation{Harness: h, Options: o, random: rand.New(rand.NewPCG(o.Seed, 1))}
	s.run()
	return errors.Join(s.Err(), s.Close())
}

// simulation is the script of the simulated players.
type simulation struct {
	*sim.Harness
	Options
	random  *rand.Rand
	voters  []*voter
	matches int
}

func (s *simulation) run() {
	s.openSeason()
	for day := 0; day <= s.Days && s.Err() == nil; day++ {
		// Most come on the first day, and the rest over the first half.
		s.signUp(min(s.Players, s.Players*3/4+s.Players*day/max(1, 2*s.Days)+1))
		s.playDay(day)
		if s.Progress != nil && day < s.Days {
			s.Progress(int64(day+1), int64(s.Days))
		}
	}
}

func (s *simulation) chance(p float64) bool { return s.random.Float64() < p }

// between is a random duration.
func (s *simulation) between(low, high time.Duration) time.Duration {
	return low + time.Duration(s.random.Int64N(int64(high-low)))
}

// weighted picks an index in proportion to its weight.
func (s *simulation) weighted(weights ...float64) int {
	var total float64
	for _, w := range weights {
		total += w
	}
	left := s.random.Float64() * total
	for i, w := range weights {
		left -= w
		if left < 0 {
			return i
		}
	}
	return len(weights) - 1
}

func pick[T any](s *simulation, choices []T) T { return choices[s.random.IntN(len(choices))] }
