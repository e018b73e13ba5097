// Parlor-load plays matches of Ducks against a Parlor server, checks every
// round, and reports what it took.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
)

const usage = `parlor-load plays real matches of Ducks, each bot with a stream of its own, and
checks every round against the moves that were acknowledged. Without --url it
starts a server of its own on loopback, with a temporary data folder.

Examples:
  parlor-load --players 5000 --phones --tls
  parlor-load --players 10000
  parlor-load --players 10000 --matches 1000 --json report.json
  parlor-load --url http://127.0.0.1:8001,http://127.0.0.1:8002 --players 30000 --processes 3 --sources 3

It exits with 0 if all was well, 1 if not, and 2 for a mistake in the flags.

Flags:
`

type settings struct {
	load.Options
	parlor string
	dir    string
	json   string
	tls    bool
}

func main() {
	load.ServeCrowd()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, out, log io.Writer) int {
	complain := func(status int, err error) int {
		_, _ = fmt.Fprintln(log, "parlor-load:", err)
		return status
	}
	s, err := parse(args, out)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return complain(2, err)
	}
	s.Progress = showProgress(log, s.Players)
	report, err := s.play(ctx)
	if err == nil {
		err = s.write(report, out)
	}
	if err != nil {
		return complain(1, err)
	}
	if !report.Correct() || !report.KeptUp() {
		return 1
	}
	return 0
}

func parse(args []string, help io.Writer) (s settings, err error) {
	s.Options = load.Defaults()
	flags := flag.NewFlagSet("parlor-load", flag.ContinueOnError)
	sites := flags.String("url", "", "comma-separated `URLs` of a running server or its edges; the matches stay in its log")
	remote := flags.Bool("allow-remote", false, "let --url name a machine other than this one")
	flags.StringVar(&s.HostingToken, "hosting-token", "", "the `token` that the server wants for creating a match")
	flags.StringVar(&s.parlor, "parlor", "", "the `program` to start (default: the parlor beside this program, or one built from the checkout)")
	flags.StringVar(&s.dir, "dir", "", "the `folder` for that server's data, on the disk to be measured (default: the system's temporary folder)")
	flags.BoolVar(&s.Phones, "phones", false, "make each bot a whole phone, which loads the pages, has its own connections and follows Play again")
	flags.IntVar(&s.Connections, "connections", s.Connections, "how many connections a phone opens over HTTP/1.1; browsers open up to 6")
	flags.BoolVar(&s.tls, "tls", false, "start the server with a certificate")
	flags.BoolVar(&s.HTTP2, "http2", false, "speak HTTP/2 in place of HTTP/1.1; without --url it implies --tls")
	flags.Func("ca", "a PEM `file` of the authority that vouches for --url (default: the system's)", func(file string) (err error) {
		s.Authority, err = os.ReadFile(file) //nolint:gosec // The user names the file.
		return err
	})
	flags.IntVar(&s.Players, "players", s.Players, "how many bots play, in all")
	flags.IntVar(&s.Matches, "matches", s.Matches, "how many matches they are spread over")
	flags.IntVar(&s.Rounds, "rounds", s.Rounds, "cancel a match after this many rounds (default: play to the winner)")
	flags.IntVar(&s.RoundSeconds, "round-seconds", s.RoundSeconds, "the length of a round")
	flags.IntVar(&s.ResultSeconds, "result-seconds", s.ResultSeconds, "the pause between rounds")
	flags.DurationVar(&s.Think, "think", 0, "the span over which the bots move (default: half a round)")
	flags.IntVar(&s.Processes, "processes", s.Processes, "how many processes share the bots, each with its own limit on open files")
	flags.IntVar(&s.Pool, "pool", s.Pool, "how many connections each process has for POSTs")
	flags.IntVar(&s.Sources, "sources", s.Sources, "connect from this many addresses, 127.0.0.1 and up, each with its own ports")
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "decides the bots' choices")
	flags.DurationVar(&s.Timeout, "timeout", s.Timeout, "give up after this long")
	flags.StringVar(&s.json, "json", "", "also write the report as JSON to this `file`; with - print only that")
	flags.SetOutput(io.Discard)
	err = flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		_, _ = io.WriteString(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
	} else if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag", flags.Arg(0))
	}
	if err != nil {
		return s, err
	}
	if s.Think == 0 {
		s.Think = time.Duration(s.RoundSeconds) * time.Second / 2
	}
	s.Sites, err = load.ParseSites(*sites, *remote)
	if err != nil {
		return s, err
	}
	if s.tls && len(s.Sites) > 0 {
		return s, errors.New("--tls is for a server that parlor-load starts; with --url, write https://")
	}
	return s, s.Check()
}

func (s settings) play(ctx context.Context) (report load.Report, _ error) {
	if len(s.Sites) > 0 {
		return load.Run(ctx, s.Options)
	}
	dir, err := os.MkdirTemp(s.dir, "parlor-load-")
	if err != nil {
		return report, err
	}
	defer os.RemoveAll(dir)
	program, err := child.FindParlor(ctx, s.parlor, dir)
	if err != nil {
		return report, err
	}
	args := []string{"serve", "--data", filepath.Join(dir, "data")}
	if s.tls || s.HTTP2 {
		certificate, err := child.NewCertificate(dir)
		if err != nil {
			return report, err
		}
		args = append(args, certificate.Flags()...)
		s.Authority = certificate.PEM
	}
	server, err := child.Parlor(ctx, "the server", "", program, args...)
	if err != nil {
		return report, err
	}
	defer server.Stop()
	s.Sites = []*url.URL{server.Site}
	s.Servers = []*child.Process{server}
	return load.Run(ctx, s.Options)
}

func (s settings) write(report load.Report, out io.Writer) error {
	data, err := json.MarshalIndent(report, "", "  ")
	data = append(data, '\n')
	if err != nil {
		return err
	}
	if s.json == "-" {
		_, err = out.Write(data)
		return err
	}
	err = report.WriteTable(out)
	if err == nil && s.json != "" {
		err = os.WriteFile(s.json, data, 0o600) //nolint:gosec // The user names the file.
	}
	return err
}

// showProgress writes a line each second of seating, and one for each round.
func showProgress(log io.Writer, players int) func(load.Progress) {
	var shown load.Progress
	shownAt := time.Now()
	return func(p load.Progress) {
		switch {
		case p.Round > shown.Round:
			_, _ = fmt.Fprintf(log, "round %d, %d moves so far\n", p.Round, p.Moves)
		case p.Seated > shown.Seated && (p.Seated == int64(players) || time.Since(shownAt) > time.Second):
			_, _ = fmt.Fprintf(log, "%d of %d seated\n", p.Seated, players)
		default:
			return
		}
		shown = p
		shownAt = time.Now()
	}
}
