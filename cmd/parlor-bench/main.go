// Parlor-bench measures Parlor against its targets and its peers, on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
)

// benchmark is one experiment, which gives one or more lines of the table.
type benchmark struct {
	name    string
	summary string
	run     func(*bench, context.Context) ([]line, error)
}

var benchmarks = []benchmark{
	{"routes", "the CPU of every route and page, at a usual size and at ten times it", (*bench).routes},
	{"phones", "whole phones over HTTPS: pages, assets, a round and Play again", (*bench).phones},
	{"lan", "the same over plain HTTP", (*bench).plainPhones},
	{"protocols", "whole phones over TLS with HTTP/1.1, against HTTP/2", (*bench).protocols},
	{"broadcast", "a result to every client, and memory for each, against nginx with nchan", (*bench).broadcast},
	{"secure", "the same over TLS 1.3, with HTTP/1.1 and with HTTP/2", (*bench).secure},
	{"choices", "durable choices a second, against an empty Echo handler and Redis", (*bench).choices},
	{"hop", "the origin's and an edge's CPU a move, against the baseline's", (*bench).hop},
	{"batches", "durable moves a second in the edges' batches, against Redis alone and pipelined", (*bench).batches},
	{"match", "one match to its winner, ghosts playing on", (*bench).match},
	{"shapes", "one big match against many of ten, and against one a tenth the size", (*bench).shapes},
	{"neighbours", "the longest wait of a move while another host does something large", (*bench).neighbours},
	{"hostile", "the most memory while one host floods the server, and whether another is refused", (*bench).hostile},
	{"rematch", "what Play again costs in a full hall", (*bench).rematch},
	{"rooms", "a recovery, a rename and an erasure in a room of many matches, against a room of one", (*bench).rooms},
	{"migration", "the first start on an older folder, against the baseline's verify of it", (*bench).migration},
	{"reconnect", "every client coming back after the server is killed", (*bench).reconnect},
	{"rebuild", "rebuilding the statistics of a history, against one a tenth as long", (*bench).rebuild},
	{"finished", "the CPU of a finished match's view and replay, after a restart", (*bench).finished},
	{"audit", "the CPU of verify and rebuild, with as many Democracy members as players", (*bench).audit},
	{"startup", "starting on a history or a season, against one a tenth as long", (*bench).startup},
	{"idle", "starting and idling on an empty folder, against the baseline", (*bench).idle},
	{"cluster", "durable choices a second on three nodes, against one server", (*bench).cluster},
	{"failover", "how long play stands still when a node is killed or stopped", (*bench).failover},
	{"edges", "one match of three times the players, over three edges and NATS", (*bench).edges},
	{"stadium", "three rounds of one match of ten times the players, over six edges", (*bench).stadium},
	{"million", "the life of a match of a hundred times the players, fed in batches without edges", (*bench).million},
}

// bench is a run's settings.
type bench struct {
	players     int
	connections int
	events      int
	days        int
	repeats     int
	rounds      int
	seed        uint64
	settle      time.Duration
	timeout     time.Duration
	parlor      string
	nchan       string
	dir         string
	histories   string
	json        string
	baseline    string
	old         string
	certificate child.Certificate
	chosen      []benchmark
	log         io.Writer
}

func main() {
	load.ServeCrowd()
	serveEmptyEcho()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, out, log io.Writer) int {
	b := &bench{log: log}
	err := b.parse(args, out)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if err != nil {
		b.say("parlor-bench: %v", err)
		return 2
	}
	lines, err := b.measure(ctx)
	err = errors.Join(err, writeTable(out, lines), b.writeJSON(lines))
	if err != nil {
		b.say("parlor-bench: %v", err)
	}
	if err != nil || slices.ContainsFunc(lines, line.missed) {
		return 1
	}
	return 0
}

func (b *bench) say(format string, args ...any) { _, _ = fmt.Fprintf(b.log, format+"\n", args...) }

func (b *bench) parse(args []string, help io.Writer) error {
	flags := flag.NewFlagSet("parlor-bench", flag.ContinueOnError)
	only := flags.String("only", "", "comma-separated `names` of the benchmarks to run (default: all)")
	flags.IntVar(&b.players, "players", 10_000, "the players or clients of a big match")
	flags.IntVar(&b.connections, "connections", 1000, "the connections that send choices")
	flags.IntVar(&b.events, "events", 5_000_000, "the events of the long history")
	flags.IntVar(&b.days, "days", 1000, "the days of the long season")
	flags.IntVar(&b.repeats, "repeats", 5, "how often each side of a comparison is measured")
	flags.IntVar(&b.rounds, "rounds", 0, "end every match after this many rounds")
	flags.Uint64Var(&b.seed, "seed", 0, "the seed of the routes' inputs (default: a new one)")
	flags.DurationVar(&b.settle, "settle", 3*time.Second, "the wait before memory is read")
	flags.DurationVar(&b.timeout, "timeout", time.Hour, "give up after this long")
	flags.StringVar(&b.parlor, "parlor", "", "the `program` to measure (default: the parlor beside this program, or one built from the checkout)")
	flags.StringVar(&b.baseline, "baseline", "", "another parlor `program`, such as an earlier release, to measure in turn with this one")
	flags.StringVar(&b.old, "old", "", "a data `folder` that the baseline wrote, for the benchmarks migration and audit")
	flags.StringVar(&b.nchan, "nchan", "/usr/lib/nginx/modules/ngx_nchan_module.so", "nginx's nchan `module`")
	flags.StringVar(&b.dir, "dir", "", "the `folder` for the servers' data, on the disk to be measured (default: the system's temporary folder)")
	flags.StringVar(&b.histories, "histories", "", "a `folder` that keeps the generated histories for later runs")
	flags.StringVar(&b.json, "json", "", "also write every sample to this `file`")
	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); err != nil {
		if errors.Is(err, flag.ErrHelp) {
			printHelp(help, flags)
		}
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%q is not a flag; choose benchmarks with --only", flags.Arg(0))
	}
	for _, name := range strings.Fields(strings.ReplaceAll(*only, ",", " ")) {
		i := slices.IndexFunc(benchmarks, func(m benchmark) bool { return m.name == name })
		if i < 0 {
			return fmt.Errorf("there is no benchmark %q; see --help", name)
		}
		b.chosen = append(b.chosen, benchmarks[i])
	}
	if b.chosen == nil {
		b.chosen = benchmarks
	}
	return errors.Join(
		load.Within("players", b.players, 20, 20_000),
		load.Within("connections", b.connections, 1, 10_000),
		load.Within("events", b.events, 10_000, 50_000_000),
		load.Within("days", b.days, 10, 10_000),
		load.Within("repeats", b.repeats, 1, 100),
		load.Within("rounds", b.rounds, 0, 1000),
	)
}

func printHelp(out io.Writer, flags *flag.FlagSet) {
	text := "parlor-bench measures Parlor against its targets. It needs Linux, and Debian's nginx,\n" +
		"libnginx-mod-nchan, redis-server and nats-server, which it starts on loopback.\n\nBenchmarks:\n"
	for _, m := range benchmarks {
		text += fmt.Sprintf("  %-10s %s\n", m.name, m.summary)
	}
	_, _ = io.WriteString(out, text+"\nExamples:\n  parlor-bench --json figures.json\n"+
		"  parlor-bench --only broadcast,choices --players 2000\n\n"+
		"It exits with 0 if every target is met, 1 if not, and 2 for a mistake in the flags.\n\nFlags:\n")
	flags.SetOutput(out)
	flags.PrintDefaults()
}

// measure goes on after a benchmark that fails, and returns what it has.
func (b *bench) measure(ctx context.Context) (lines []line, err error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("costs are read from /proc, so this needs Linux; parlor-load runs anywhere")
	}
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	b.dir, err = os.MkdirTemp(b.dir, "parlor-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(b.dir)
	b.parlor, err = child.FindParlor(ctx, b.parlor, b.dir)
	if err != nil {
		return nil, err
	}
	b.certificate, err = child.NewCertificate(b.dir)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, m := range b.chosen {
		if ctx.Err() != nil {
			break
		}
		b.say("%s: %s", m.name, m.summary)
		found, err := m.run(b, ctx)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m.name, err))
			continue
		}
		_ = writeTable(b.log, found) // It is only progress.
		lines = append(lines, found...)
	}
	return lines, errors.Join(append(errs, ctx.Err())...)
}

// alternate takes each measurement in turn, and again, so that a change in the
// machine's speed falls on all of them alike.
func (b *bench) alternate(measurements ...func() error) error {
	for repeat := range b.repeats {
		b.say("  %d of %d", repeat+1, b.repeats)
		for _, measure := range measurements {
			runtime.GC() // No measurement pays for the garbage of the one before.
			if err := measure(); err != nil {
				return err
			}
		}
	}
	return nil
}

// onBaseline is a measurement of the --baseline program. Without one it does nothing.
func (b *bench) onBaseline(measure func(*bench) error) func() error {
	return func() error {
		if b.baseline == "" {
			return nil
		}
		other := *b
		other.parlor = b.baseline
		return measure(&other)
	}
}
