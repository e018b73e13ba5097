package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"golang.org/x/term"

	"parlor/cmd/parlor/internal/app/tokenfile"
	"parlor/domain"
	"parlor/eventstore"
)

// linkPatience is how long operator-link waits for a running server.
const linkPatience = 30 * time.Second

var operatorLinkCommand = command{
	name:     "operator-link",
	summary:  "prints a new link that signs the operator in, and ends the last; also while a server runs",
	examples: []string{"parlor operator-link --data ./parlor-data"},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var dir string
		home := &url.URL{Scheme: "http", Host: "localhost:8000"}
		dataFlag(flags, &dir)
		urlFlag(flags, &home, "base-url", "the `URL` that the link starts with if no server runs (default http://localhost:8000)")
		return func(ctx context.Context, con console) error { return operatorLink(ctx, dir, home.String(), con) }
	},
}

func operatorLink(ctx context.Context, dir, home string, con console) error {
	if _, err := eventstore.FormatOf(dir); err != nil {
		return err
	}
	running, err := isServed(dir)
	if err != nil {
		return err
	}
	token := rand.Text()
	if err := tokenfile.Request(dir, domain.KeyOf(token)); err != nil {
		return err
	}
	if !running {
		_, _ = fmt.Fprintln(con.err, "No server is running. This link works once one starts, unless it is given --admin-token.")
		con.printf("%s\n", signInLink(home, token))
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, linkPatience)
	defer cancel()
	reply, err := tokenfile.Await(ctx, dir, domain.KeyOf(token))
	if err != nil {
		return fmt.Errorf("the process that is using %s has not answered; try again once the server is ready", dir)
	}
	if reply.Refusal != "" {
		return errors.New(reply.Refusal)
	}
	con.printf("%s\n", signInLink(reply.Home, token))
	return nil
}

func signInLink(home, token string) string { return home + "/signin?token=" + token }

// isServed reports whether another process holds a data folder.
func isServed(dir string) (bool, error) {
	lock, err := eventstore.Lock(dir)
	if errors.Is(err, eventstore.ErrLocked) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	return false, lock.Close()
}

// isTerminal tells a person's screen from a file or a pipe, which may be kept for others to read.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) //nolint:gosec // A descriptor fits.
}
